//! The mover's chance to win, by its lead and the number of tiles that it cannot see.

use std::fmt::Write;

use super::sheet::{self, Row};
use crate::util::text::quote;

const SPREAD_LIMIT: i32 = 300;
const ROWS: usize = 2 * SPREAD_LIMIT as usize + 1;
const COLUMN_LIMIT: usize = 1000;

pub struct WinTable {
    columns: usize,
    /// The rows go from the greatest lead down.
    chances: Vec<f32>,
}

impl WinTable {
    pub fn built_in() -> Self {
        Self::parse(include_str!("data/winpct.csv")).expect("the built-in table is sound")
    }

    pub fn new(columns: usize, chance: impl Fn(i32, usize) -> f32) -> Self {
        Self {
            columns,
            chances: (0..ROWS * columns)
                .map(|at| chance(SPREAD_LIMIT - (at / columns) as i32, at % columns))
                .collect(),
        }
    }

    /// Reads a heading `,0,1,...`, and then a row for each lead from 300 down to -300.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rows = sheet::rows(text);
        let Row { number, text: heading, cells } = rows.next().ok_or("it is empty")?;
        let columns =
            cells.iter().enumerate().take_while(|(column, cell)| cell.parse() == Ok(*column)).count();
        if columns > COLUMN_LIMIT {
            return Err(format!("line {number}: there are more than {COLUMN_LIMIT} columns"));
        } else if columns == 0 {
            return Err(format!(
                "line {number}: expected the heading ,0,1,2 and so on, not {}; MAGPIE's later tables of counts are not read",
                quote(heading)
            ));
        }
        let mut chances = Vec::new();
        for spread in (-SPREAD_LIMIT..=SPREAD_LIMIT).rev() {
            let Row { number, cells, .. } =
                rows.next().ok_or_else(|| format!("it ends before the row for a lead of {spread}"))?;
            let mut cells = cells.into_iter();
            let is_its_row = cells.next().and_then(sheet::number) == Some(spread);
            let row: Option<Vec<f32>> =
                cells.map(|cell| sheet::number(cell).filter(|chance| (0.0..=1.0).contains(chance))).collect();
            let expected =
                || format!("line {number}: expected {spread} and then {columns} chances from 0 to 1");
            chances.extend(row.filter(|row| is_its_row && row.len() == columns).ok_or_else(expected)?);
        }
        Ok(Self { columns, chances })
    }

    pub fn to_csv(&self) -> String {
        let mut text: String = (0..self.columns).map(|unseen| format!(",{unseen}")).collect();
        for (row, chances) in (0..).zip(self.chances.chunks(self.columns)) {
            let _infallible = write!(text, "\n{}", SPREAD_LIMIT - row);
            text.extend(chances.iter().map(|chance| format!(",{}", (chance * 1e4).round() / 1e4)));
        }
        text + "\n"
    }

    pub fn chance(&self, spread: i32, unseen: usize) -> f32 {
        let row = (SPREAD_LIMIT - spread.clamp(-SPREAD_LIMIT, SPREAD_LIMIT)) as usize;
        self.chances[row * self.columns + unseen.min(self.columns - 1)]
    }
}
