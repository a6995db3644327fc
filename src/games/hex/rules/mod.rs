//! Hex in the open, with or without the swap rule.

mod book;
mod position;

use std::sync::Arc;

use clap::ValueEnum;
use serde_json::Value;

pub use self::position::{Position, Swap};
use super::board;
use super::board::{Cell, CellError, Size};
use crate::game::{
    Books, Drawing, Ending, Game, Knowledge, Length, Reason, Rules, Ruling, Seat, Status, Viewer,
};
use crate::util::text::quote;

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    let (size, swap) =
        definition.split_once(' ').map_or((definition, None), |(size, swap)| (size, Some(swap)));
    let swap = swap.map(|swap| Swap::from_str(swap, false)).transpose()?;
    Ok(Arc::new(Hex { position: Position::new(size.parse()?), swap, moves: Vec::new(), is_over: false }))
}

#[derive(Clone)]
struct Hex {
    position: Position,
    /// The form that is allowed.
    swap: Option<Swap>,
    moves: Vec<String>,
    is_over: bool,
}

enum Move {
    Place(Cell),
    Swap(Swap),
}

impl Hex {
    fn size(&self) -> Size {
        self.position.board().size()
    }

    /// The move, or the kind of fault and what is wrong with it.
    fn read_move(&self, text: &str) -> Result<Move, (Reason, &'static str)> {
        if ["swap", "swap-pieces", "swap-sides"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return match self.swap {
                Some(swap) if self.moves.len() == 1 => Ok(Move::Swap(swap)),
                Some(_) => Err((Reason::Illegal, "is allowed only as the second move")),
                None => Err((Reason::Illegal, "is not allowed without --swap")),
            };
        }
        match self.size().parse_cell(text) {
            Ok(cell) if self.position.board().owner(cell).is_some() => Err((Reason::Illegal, "is taken")),
            Ok(cell) => Ok(Move::Place(cell)),
            Err(CellError::OffBoard) => Err((Reason::Illegal, "is off the board")),
            Err(CellError::Malformed) => Err((Reason::Protocol, "is no cell")),
        }
    }

    fn expected(&self) -> String {
        format!("expected an empty cell from a1 to {}", self.size().last_cell())
    }
}

impl Rules for Hex {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(self)
    }

    fn length(&self) -> Length {
        Length { turns: self.size().area() as u32 + u32::from(self.swap.is_some()), is_bound: true }
    }
}

impl Game for Hex {
    fn status(&self) -> Status {
        let colour = self.position.colour();
        if !self.is_over {
            return Status::ToMove(self.position.seat_of(colour));
        }
        let (winner, mut how) =
            (self.position.seat_of(colour.other()), board::JOINED[colour.other()].to_owned());
        if self.position.swap() == Some(Swap::Sides) {
            how += ", after the swap of sides";
        }
        Status::Over(Ending::Won { winner, how })
    }

    fn play(&mut self, text: &str) -> Ruling {
        let stood = match self.read_move(text) {
            Ok(Move::Place(cell)) => {
                let colour = self.position.colour();
                self.position.place(cell);
                self.is_over = self.position.board().is_won_by(colour);
                cell.to_string()
            }
            Ok(Move::Swap(swap)) => {
                self.position.make_swap(swap);
                swap.word().to_owned()
            }
            Err(_) if text.eq_ignore_ascii_case("resign") => return Ruling::resigned(),
            Err((reason, fault)) => {
                return Ruling::Lost(
                    reason,
                    format!("answered {}, which {fault}; {}", quote(text), self.expected()),
                );
            }
        };
        self.moves.push(stood.clone());
        Ruling::Stood(stood)
    }

    fn validate_move(&self, text: &str) -> Result<String, String> {
        self.read_move(text)
            .map(|_| text.to_owned())
            .map_err(|(_, fault)| format!("it {fault}; {}", self.expected()))
    }

    fn choices(&self) -> Vec<String> {
        self.read_move("swap").iter().map(|_| "swap".to_owned()).collect()
    }
}

impl Knowledge for Hex {
    fn briefing(&self) -> Arc<str> {
        self.size().to_string().into()
    }

    fn moves(&self) -> &[String] {
        &self.moves
    }
}

impl Drawing for Hex {
    fn view(&self, viewer: Viewer) -> String {
        let mut text = format!("{}\n{}", self.position.board(), board::LEGEND);
        if let (Viewer::Seat(seat), Some(last)) = (viewer, self.moves.last()) {
            let colour = ["Black", "White"][self.position.seat_of(seat)];
            text += &format!("\nThe last move was {last}. You are {colour}.");
            if seat == Seat::Second && self.read_move("swap").is_ok() {
                text += " You may answer swap.";
            }
        }
        text
    }

    fn board_layout(&self) -> Value {
        self.position.board().board_layout()
    }

    fn picture(&self, _viewer: Viewer) -> Value {
        let mut picture = self.position.board().picture();
        picture["has_changed_sides"] = (self.position.swap() == Some(Swap::Sides)).into();
        picture
    }
}
