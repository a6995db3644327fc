//! Stored games in the formats that other programs read.

pub mod course;
pub mod csv;
mod gcg;
mod pgn;
mod sgf;

use std::time::SystemTime;

use crate::catalog::{Notation, Plan};
use crate::tournament::{Play, Summary};

/// One game with all that a record of it says.
pub struct Scoresheet<'a> {
    pub event: &'a str,
    pub plan: &'a Plan,
    pub summary: &'a Summary,
    /// In seat order.
    pub players: [&'a str; 2],
    pub started: SystemTime,
    pub plays: &'a [Play],
}

impl Scoresheet<'_> {
    pub fn write(&self, notation: Notation) -> String {
        match notation {
            Notation::Gcg => gcg::write(self),
            Notation::Pgn => pgn::write(self),
            Notation::Sgf => sgf::write(self),
        }
    }

    /// The start, in UTC.
    fn when(&self, format: &str) -> String {
        jiff::Timestamp::try_from(self.started)
            .map(|time| time.strftime(format).to_string())
            .unwrap_or_default()
    }
}

/// Joins words into lines of at most 80 bytes, where the words allow.
fn wrap(words: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in words {
        // PGN skips a line that starts with `%`, and readers take one with `[` for the next game.
        if width > 0 && width + word.len() >= 80 && !word.starts_with(['%', '[']) {
            text.push('\n');
            width = 0;
        } else if width > 0 {
            text.push(' ');
            width += 1;
        }
        text += &word;
        width += word.len();
    }
    text
}
