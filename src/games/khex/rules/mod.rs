//! Kriegspiel Hex: Hex in which a stone is seen only by its owner and by whoever runs into it.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::Value;

use crate::game::{Drawing, Ending, Game, Knowledge, Length, Reason, Rules, Ruling, Seat, Status, Viewer};
use crate::games::hex::board::{Board, Cell, CellError, JOINED, LEGEND, Size};
use crate::util::text::quote;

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
    /// Black's first stone will turn out to lie wherever White tries first.
    has_ambush: bool,
}

impl Khex {
    fn new(size: Size) -> Self {
        let board = Board::new(size);
        let known = [board.clone(), board.clone()];
        Self { known, board, mover: Seat::First, tries: 0, winner: None, has_ambush: false }
    }

    fn seen_by(&self, viewer: Viewer) -> &Board {
        match viewer {
            Viewer::Seat(seat) => &self.known[seat],
            Viewer::Referee => &self.board,
        }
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

    fn spring_ambush(&mut self, cell: Cell) -> Ruling {
        self.has_ambush = false;
        self.board = Board::new(self.board.size());
        self.board.place(cell, Seat::First);
        self.known[Seat::First] = self.board.clone();
        self.collide(cell, Seat::First)
    }
}

impl Rules for Khex {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn start_with_ambush(&self) -> Option<Box<dyn Game>> {
        Some(Box::new(Self { has_ambush: true, ..self.clone() }))
    }

    fn length(&self) -> Length {
        Length { turns: self.board.size().area() as u32, is_bound: true }
    }
}

impl Game for Khex {
    fn status(&self) -> Status {
        let Some(winner) = self.winner else { return Status::ToMove(self.mover) };
        let how = JOINED[winner].to_owned();
        Status::Over(Ending::Won { winner, how })
    }

    fn play(&mut self, text: &str) -> Ruling {
        if text.eq_ignore_ascii_case("resign") {
            return Ruling::resigned();
        }
        let most_tries = TRIES_PER_CELL * self.board.size().area();
        self.tries += 1;
        if self.tries > most_tries {
            let why = format!("tried taken cells {most_tries} times in one move; expected an empty cell");
            return Ruling::Lost(Reason::Protocol, why);
        }
        let (reason, fault) = match self.board.size().parse_cell(text) {
            Ok(cell) if self.has_ambush && self.mover == Seat::Second => return self.spring_ambush(cell),
            Ok(cell) => match self.board.owner(cell) {
                Some(owner) => return self.collide(cell, owner),
                None => return self.place(cell),
            },
            Err(CellError::OffBoard) => (Reason::Illegal, "is off the board"),
            Err(CellError::Malformed) => (Reason::Protocol, "is no cell"),
        };
        Ruling::Lost(reason, format!("answered {}, which {fault}; {}", quote(text), self.expected()))
    }

    fn validate_move(&self, text: &str) -> Result<String, String> {
        match self.board.size().parse_cell(text) {
            Ok(cell) if self.known[self.mover].owner(cell).is_some() => Err(format!("{cell} is taken")),
            Err(_) if !text.eq_ignore_ascii_case("resign") => Err(format!("{}, or resign", self.expected())),
            _ => Ok(text.to_ascii_lowercase()),
        }
    }
}

impl Knowledge for Khex {
    fn briefing(&self) -> Arc<str> {
        self.board.size().to_string().into()
    }
}

impl Drawing for Khex {
    fn view(&self, viewer: Viewer) -> String {
        format!("{}\n{LEGEND}", self.seen_by(viewer))
    }

    fn board_layout(&self) -> Value {
        self.board.board_layout()
    }

    fn picture(&self, viewer: Viewer) -> Value {
        self.seen_by(viewer).picture()
    }
}
