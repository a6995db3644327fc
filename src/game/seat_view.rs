//! One seat's view of a game.

use std::sync::Arc;

use super::{Game, Seat, Status, Viewer};
use crate::util::short_text::ShortText;

/// What a protocol needs in order to tell an agent where the game stands.
pub trait Knowledge {
    /// What all seats are told before the first move.
    fn briefing(&self) -> Arc<str> {
        Arc::default()
    }

    /// The briefing without anything that is not to be published, such as the organiser's word list.
    fn public_briefing(&self) -> Arc<str> {
        self.briefing()
    }

    /// The moves so far, in a game that hides none of them.
    fn moves(&self) -> &[ShortText] {
        &[]
    }

    /// What `seat` may know of its opponent's last move.
    fn news(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// The moves that are offered to `seat`, which is to move, if its view does not show them.
    fn choices(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }

    /// Why the last try of the seat to move was refused, if the game can say.
    fn refusal(&self) -> Option<&str> {
        None
    }
}

/// All of a game that one seat may know. Players get this, never the game.
#[derive(Clone, Copy)]
pub struct SeatView<'a> {
    game: &'a dyn Game,
    seat: Seat,
}

impl<'a> SeatView<'a> {
    pub fn new(game: &'a dyn Game, seat: Seat) -> Self {
        Self { game, seat }
    }

    pub fn seat(self) -> Seat {
        self.seat
    }

    pub fn briefing(self) -> Arc<str> {
        self.game.briefing()
    }

    pub fn moves(self) -> &'a [ShortText] {
        self.game.moves()
    }

    pub fn news(self) -> Option<String> {
        self.game.news(self.seat)
    }

    pub fn view(self) -> String {
        self.game.view(Viewer::Seat(self.seat))
    }

    pub fn choices(self) -> Vec<String> {
        if self.is_to_move() { self.game.choices(self.seat) } else { Vec::new() }
    }

    pub fn refusal(self) -> Option<&'a str> {
        self.game.refusal().filter(|_| self.is_to_move())
    }

    fn is_to_move(self) -> bool {
        self.game.status() == Status::ToMove(self.seat) || self.game.movers_at_once().contains(&self.seat)
    }

    pub fn validate_move(self, text: &str) -> Result<String, String> {
        self.game.validate_move(self.seat, text)
    }
}
