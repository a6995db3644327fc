//! Hex in the open, with or without the swap rule.

mod book;
mod drawing;
mod ending;
mod knowledge;
mod position;

use std::sync::Arc;

use clap::ValueEnum;

pub use self::ending::{HexEnd, MoveError};
pub use self::position::{Position, Swap};
use super::board::{Cell, Size};
use crate::game::{Books, Ending, Game, Length, Rules, Ruling, Seat, Status};
use crate::util::short_text::ShortText;

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    let (size, swap) =
        definition.split_once(' ').map_or((definition, None), |(size, swap)| (size, Some(swap)));
    let swap = swap.map(|swap| Swap::from_str(swap, false)).transpose()?;
    Ok(Arc::new(Hex { position: Position::new(size.parse()?), swap, moves: Vec::new(), is_over: false }))
}

#[derive(Clone)]
struct Hex {
    position: Position,
    /// The kind of swap that the event allows.
    swap: Option<Swap>,
    moves: Vec<ShortText>,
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

    fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        if ["swap", "swap-pieces", "swap-sides"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            let swap = self.swap.ok_or(MoveError::NoSwapRule)?;
            return if self.moves.len() == 1 {
                Ok(Move::Swap(swap))
            } else {
                Err(MoveError::SwapAtWrongTime)
            };
        }
        let cell = self.size().parse_cell(text)?;
        if self.position.board().owner(cell).is_some() {
            Err(MoveError::Taken)
        } else {
            Ok(Move::Place(cell))
        }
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
        let cause = match self.position.swap() {
            Some(Swap::Sides) => HexEnd::JoinedAfterSwap(colour.other()),
            _ => HexEnd::Joined(colour.other()),
        };
        Status::Over(Ending::won(self.position.seat_of(colour.other()), cause))
    }

    fn play(&mut self, text: &str) -> Ruling {
        let stood = match self.read_move(text) {
            Ok(Move::Place(cell)) => {
                let colour = self.position.colour();
                self.position.place(cell);
                self.is_over = self.position.board().is_won_by(colour);
                ShortText::of(cell)
            }
            Ok(Move::Swap(swap)) => {
                self.position.make_swap(swap);
                swap.word().into()
            }
            Err(_) if text.eq_ignore_ascii_case("resign") => return Ruling::resigned(),
            Err(error) => {
                let cause = HexEnd::WrongMove { text: text.to_owned(), error, last: self.size().last_cell() };
                return Ruling::Lost(error.reason(), cause.into());
            }
        };
        self.moves.push(stood.clone());
        Ruling::Stood(stood)
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        let explain =
            |error| format!("it {error}; expected an empty cell from a1 to {}", self.size().last_cell());
        self.read_move(text).map(|_| text.to_owned()).map_err(explain)
    }
}
