//! One seat's view of a game.

use std::sync::Arc;

use super::{Game, Seat, Status, Viewer};

/// All of a game that one seat may know. Players get this, never the game.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    game: &'a dyn Game,
    seat: Seat,
}

impl<'a> Sight<'a> {
    pub fn new(game: &'a dyn Game, seat: Seat) -> Self {
        Self { game, seat }
    }

    pub fn seat(self) -> Seat {
        self.seat
    }

    pub fn briefing(self) -> Arc<str> {
        self.game.briefing()
    }

    pub fn moves(self) -> &'a [String] {
        self.game.moves()
    }

    pub fn news(self) -> Option<String> {
        self.game.news(self.seat)
    }

    pub fn view(self) -> String {
        self.game.view(Viewer::Seat(self.seat))
    }

    pub fn choices(self) -> Vec<String> {
        if self.is_to_move() { self.game.choices() } else { Vec::new() }
    }

    pub fn refusal(self) -> Option<&'a str> {
        self.game.refusal().filter(|_| self.is_to_move())
    }

    fn is_to_move(self) -> bool {
        self.game.status() == Status::ToMove(self.seat)
    }

    pub fn vet(self, text: &str) -> Result<String, String> {
        self.game.vet(text)
    }
}
