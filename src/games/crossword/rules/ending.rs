//! The ways in which a crossword game ends, and their words.

use super::CHALLENGE;
use crate::util::text::quote;

#[derive(Debug, thiserror::Error)]
pub enum CrosswordEnd {
    #[error("scored {0} to {1}")]
    HigherScore(i32, i32),
    #[error("at {0} points each")]
    EqualScores(i32),
    #[error("played {text}, but {why}")]
    Phony { text: String, why: String },
    #[error("answered `{CHALLENGE}`, but {0}")]
    ChallengeNotAllowed(&'static str),
    #[error("played {}, but {why}", quote(.text))]
    IllegalMove { text: String, why: String },
    #[error("answered {}: {why}", quote(.text))]
    NoMove { text: String, why: String },
}
