//! Kriegspiel Hex: Hex in which a stone is seen only by its owner and by whoever runs into it.

mod drawing;
mod ending;
mod knowledge;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::ending::KhexEnd;
use crate::game::{Ending, Game, Length, Reason, Rules, Ruling, Seat, Status};
use crate::games::hex::board::{Board, Cell, Size};
use crate::games::hex::rules::{HexEnd, MoveError};
use crate::util::short_text::ShortText;

/// How many tries one move may take, for each cell of the board. Beginners guess at random.
const TRIES_PER_CELL: usize = 20;

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    Ok(Arc::new(Khex::new(definition.parse()?)))
}

#[derive(Clone, Debug)]
struct Khex {
    board: Board,
    /// Each seat's own stones and the ones it ran into.
    known: [Board; 2],
    mover: Seat,
    tries: usize,
    winner: Option<Seat>,
    /// Black's first stone will turn out to lie wherever White tries first. Black is never asked for that stone,
    /// because it would then take an empty cell for its own, and could run out of cells to try.
    forces_collision: bool,
}

impl Khex {
    fn new(size: Size) -> Self {
        let board = Board::new(size);
        let known = [board.clone(), board.clone()];
        Self { known, board, mover: Seat::First, tries: 0, winner: None, forces_collision: false }
    }

    fn place(&mut self, cell: Cell) -> Ruling {
        self.board.place(cell, self.mover);
        self.known[self.mover].place(cell, self.mover);
        self.winner = self.board.is_won_by(self.mover).then_some(self.mover);
        self.mover = self.mover.other();
        self.tries = 0;
        Ruling::Stood(ShortText::of(cell))
    }

    fn collide(&mut self, cell: Cell, owner: Seat) -> Ruling {
        let known = &mut self.known[self.mover];
        let revealed = known.owner(cell).is_none();
        known.place(cell, owner);
        Ruling::Again(revealed.then(|| ShortText::of(cell)))
    }

    fn force_collision(&mut self, cell: Cell) -> Ruling {
        self.forces_collision = false;
        self.board.place(cell, Seat::First);
        self.known[Seat::First].place(cell, Seat::First);
        self.collide(cell, Seat::First)
    }
}

impl Rules for Khex {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn start_with_collision(&self) -> Option<Box<dyn Game>> {
        let has_another_cell = self.board.size().area() > 1;
        has_another_cell
            .then(|| Box::new(Self { forces_collision: true, mover: Seat::Second, ..self.clone() }) as _)
    }

    fn length(&self) -> Length {
        Length { turns: self.board.size().area() as u32, is_bound: true }
    }
}

impl Game for Khex {
    fn status(&self) -> Status {
        let Some(winner) = self.winner else { return Status::ToMove(self.mover) };
        Status::Over(Ending::won(winner, HexEnd::Joined(winner)))
    }

    fn play(&mut self, text: &str) -> Ruling {
        if text.eq_ignore_ascii_case("resign") {
            return Ruling::resigned();
        }
        let most_tries = TRIES_PER_CELL * self.board.size().area();
        self.tries += 1;
        if self.tries > most_tries {
            return Ruling::Lost(Reason::Protocol, KhexEnd::TooManyTries(most_tries).into());
        }
        match self.board.size().parse_cell(text).map_err(MoveError::from) {
            Ok(cell) if self.forces_collision => self.force_collision(cell),
            Ok(cell) => match self.board.owner(cell) {
                Some(owner) => self.collide(cell, owner),
                None => self.place(cell),
            },
            Err(error) => {
                let last = self.board.size().last_cell();
                Ruling::Lost(error.reason(), KhexEnd::WrongMove { text: text.to_owned(), error, last }.into())
            }
        }
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        match self.board.size().parse_cell(text) {
            Ok(cell) if self.known[self.mover].owner(cell).is_some() => Err(format!("{cell} is taken")),
            Err(_) if !text.eq_ignore_ascii_case("resign") => {
                Err(format!("expected a cell from a1 to {}, or resign", self.board.size().last_cell()))
            }
            _ => Ok(text.to_ascii_lowercase()),
        }
    }
}
