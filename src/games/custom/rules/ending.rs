//! The ways to lose a custom game by a move, and their words. The referee program words every other ending.

use crate::util::text::quote;

#[derive(Debug, thiserror::Error)]
pub enum CustomEnd {
    #[error("answered {}, which is no move; {expected}", quote(.text))]
    NoMove { text: String, expected: String },
    #[error("played {}: {why}", quote(.text))]
    IllegalMove { text: String, why: String },
    #[error("was refused {tries} times in one game, last at {}: {why}", quote(.text))]
    TooManyTries { tries: usize, text: String, why: String },
    #[error("played {}, on which nobody ruled", quote(.0))]
    NoRuling(String),
}
