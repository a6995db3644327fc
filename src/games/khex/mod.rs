//! Kriegspiel Hex: Hex in which a stone is seen only by its owner and by whoever runs into it.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::Deserialize;

use super::hexboard::{Board, Cell, CellError, Size};
use super::{Ending, Game, Reason, Rules, Ruling, Seat, Setup, Status, Viewer};
use crate::base::text::quote;

/// How many tries one move may take, for each cell of the board. Beginners guess at random.
const TRIES_PER_CELL: usize = 20;

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[group(skip)]
pub struct Options {
    /// Hex: the board's side, 1 to 26 [default: 11]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    pub boardsize: Option<Size>,
}

impl Options {
    pub fn setup(&self) -> Setup {
        let size = self.boardsize.unwrap_or_default();
        Setup { title: format!("{size}x{size}"), definition: size.to_string() }
    }
}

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
}

impl Khex {
    fn new(size: Size) -> Self {
        let board = Board::new(size);
        Self { known: [board.clone(), board.clone()], board, mover: Seat::First, tries: 0, winner: None }
    }

    fn expected(&self) -> String {
        format!("expected a cell from a1 to {}", self.board.size().last_cell())
    }

    fn place(&mut self, cell: Cell) -> Ruling {
        self.board.place(cell, self.mover);
        self.known[self.mover].place(cell, self.mover);
        self.winner = self.board.is_won_by(self.mover).then_some(self.mover);
        self.mover = self.mover.other();
        self.tries = 0;
        Ruling::Stood(cell.to_string())
    }

    fn collide(&mut self, cell: Cell, owner: Seat) -> Ruling {
        let known = &mut self.known[self.mover];
        let revealed = known.owner(cell).is_none();
        known.place(cell, owner);
        Ruling::Again(revealed.then(|| cell.to_string()))
    }
}

impl Rules for Khex {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl Game for Khex {
    fn status(&self) -> Status {
        let Some(winner) = self.winner else { return Status::ToMove(self.mover) };
        let how = ["joined top to bottom", "joined left to right"][winner].to_owned();
        Status::Over(Ending::Won { winner, how })
    }

    fn play(&mut self, text: &str) -> Ruling {
        if text.eq_ignore_ascii_case("resign") {
            return Ruling::Lost(Reason::Resign, "resigned".to_owned());
        }
        let most_tries = TRIES_PER_CELL * self.board.size().area();
        self.tries += 1;
        if self.tries > most_tries {
            let why = format!("tried taken cells {most_tries} times in one move; expected an empty cell");
            return Ruling::Lost(Reason::Protocol, why);
        }
        let (reason, fault) = match self.board.size().parse_cell(text) {
            Ok(cell) => match self.board.owner(cell) {
                Some(owner) => return self.collide(cell, owner),
                None => return self.place(cell),
            },
            Err(CellError::OffBoard) => (Reason::Illegal, "is off the board"),
            Err(CellError::Malformed) => (Reason::Protocol, "is no cell"),
        };
        Ruling::Lost(reason, format!("answered {}, which {fault}; {}", quote(text), self.expected()))
    }

    fn vet(&self, text: &str) -> Result<(), String> {
        match self.board.size().parse_cell(text) {
            Ok(cell) if self.known[self.mover].owner(cell).is_some() => Err(format!("{cell} is taken")),
            Err(_) if !text.eq_ignore_ascii_case("resign") => Err(format!("{}, or resign", self.expected())),
            _ => Ok(()),
        }
    }

    fn briefing(&self) -> Arc<str> {
        self.board.size().to_string().into()
    }

    fn view(&self, viewer: Viewer) -> String {
        let board = match viewer {
            Viewer::Seat(seat) => &self.known[seat],
            Viewer::Referee => &self.board,
        };
        format!("{board}\n@ Black joins top to bottom, O White joins left to right")
    }
}
