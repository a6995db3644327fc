//! The stones of a game of Hex in the order of play, and who has which colour.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};

/// The second seat's right to take over the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Swap {
    /// The first stone is mirrored in the long diagonal and changes colour
    Pieces,
    /// The players change colours
    Sides,
}

impl Swap {
    /// The move, as it is recorded.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pieces => "swap-pieces",
            Self::Sides => "swap-sides",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        [Self::Pieces, Self::Sides].into_iter().find(|swap| swap.word() == word)
    }
}

impl fmt::Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A colour is named by the seat that has it before any swap.
pub type Colour = Seat;

#[derive(Clone, Debug)]
pub struct Position {
    board: Board,
    stones: Vec<(Colour, Cell)>,
    swap: Option<Swap>,
}

impl Default for Position {
    fn default() -> Self {
        Self::new(Size::default())
    }
}

impl Position {
    pub fn new(size: Size) -> Self {
        Self { board: Board::new(size), stones: Vec::new(), swap: None }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn stones(&self) -> &[(Colour, Cell)] {
        &self.stones
    }

    /// The swap that has been made.
    pub fn swap(&self) -> Option<Swap> {
        self.swap
    }

    /// The colour of the next stone.
    pub fn colour(&self) -> Colour {
        self.stones.last().map_or(Seat::First, |(colour, _)| colour.other())
    }

    /// Who plays `colour` now.
    pub fn seat_of(&self, colour: Colour) -> Seat {
        if self.swap == Some(Swap::Sides) { colour.other() } else { colour }
    }

    pub(super) fn place(&mut self, cell: Cell) {
        self.board.place(cell, self.colour());
        self.stones.push((self.colour(), cell));
    }

    pub(super) fn make_swap(&mut self, swap: Swap) {
        if let (Swap::Pieces, [(colour, cell)]) = (swap, &mut self.stones[..]) {
            (*colour, *cell) = (colour.other(), cell.mirrored());
            self.board = Board::new(self.board.size());
            self.board.place(*cell, *colour);
        }
        self.swap = Some(swap);
    }

    /// Takes a move that has stood.
    pub fn follow(&mut self, text: &str) {
        if let Some(swap) = Swap::from_word(text) {
            self.make_swap(swap);
        } else if let Ok(cell) = self.board.size().parse_cell(text) {
            self.place(cell);
        }
    }
}
