//! Board sizes and the cells on them.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// The length of a board's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Size(u8);

impl Size {
    /// One column for each letter.
    pub const MAX: usize = 26;

    pub fn get(self) -> usize {
        self.0.into()
    }

    pub fn area(self) -> usize {
        self.get() * self.get()
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.0).flat_map(move |row| (0..self.0).map(move |column| Cell { column, row }))
    }

    pub fn last_cell(self) -> Cell {
        Cell { column: self.0 - 1, row: self.0 - 1 }
    }

    /// Reads a cell such as `c3`, in either letter case.
    pub fn parse_cell(self, text: &str) -> Result<Cell, CellError> {
        let Some((letter, digits)) = text.as_bytes().split_first() else { return Err(CellError::Malformed) };
        if !letter.is_ascii_alphabetic() || digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(CellError::Malformed);
        }
        let column = letter.to_ascii_lowercase() - b'a';
        match text[1..].parse::<u8>() {
            Ok(number) if (1..=self.0).contains(&number) && column < self.0 => {
                Ok(Cell { column, row: number - 1 })
            }
            _ => Err(CellError::OffBoard),
        }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self(11)
    }
}

impl TryFrom<i64> for Size {
    type Error = &'static str;

    fn try_from(size: i64) -> Result<Self, Self::Error> {
        let size = u8::try_from(size).ok().filter(|&size| (1..=Self::MAX).contains(&size.into()));
        size.map(Self).ok_or("expected a board size from 1 to 26")
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<i64>().unwrap_or(0).try_into()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellError {
    Malformed,
    OffBoard,
}

/// A cell that lies on some board. The default is `a1`, top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    column: u8,
    row: u8,
}

impl Cell {
    pub fn column(self) -> usize {
        self.column.into()
    }

    pub fn row(self) -> usize {
        self.row.into()
    }

    /// Its image in the long diagonal.
    pub fn mirrored(self) -> Self {
        Self { column: self.row, row: self.column }
    }

    pub fn letter(self) -> char {
        (b'a' + self.column).into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), self.row + 1)
    }
}
