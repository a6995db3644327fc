//! What the organiser reads: tables and results as text, or the same as JSON Lines.

pub mod check;
mod console;
pub mod csv;
pub mod game;
pub mod json;
pub mod lead;
pub mod machine;
pub mod ranking;
pub mod tables;

pub use self::console::{Console, Style, print};
