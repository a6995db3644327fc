//! How a game ends, as data. It is put into words once, when the game's record is closed.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::{Cost, Outcome, Reason, Seat};

/// What ended a game: a value of the game's own enum, or one of the referee's faults. Anything that can be
/// displayed will do. Its words must fit after a player's name, as "gave checkmate" does.
#[derive(Clone)]
pub struct Cause(Arc<dyn Display + Send + Sync>);

impl Cause {
    pub fn words(&self) -> String {
        self.0.to_string()
    }
}

impl<T: Display + Send + Sync + 'static> From<T> for Cause {
    fn from(cause: T) -> Self {
        Self(Arc::new(cause))
    }
}

impl fmt::Debug for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Won { winner: Seat, how: String },
    Lost { loser: Seat, reason: Reason, why: String },
    Drawn { seat: Option<Seat>, reason: Reason, why: String },
}

impl Ending {
    pub fn won(winner: Seat, cause: impl Into<Cause>) -> Self {
        Self::Won { winner, how: cause.into().words() }
    }

    pub fn lost(loser: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self::Lost { loser, reason, why: cause.into().words() }
    }

    /// The words of the cause follow "drawn".
    pub fn drawn(reason: Reason, cause: impl Into<Cause>) -> Self {
        Self::Drawn { seat: None, reason, why: cause.into().words() }
    }

    /// An ending that `seat` brought about and that nobody wins, such as arriving at the goal of the path game.
    pub fn without_winner(seat: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self::Drawn { seat: Some(seat), reason, why: cause.into().words() }
    }

    /// Puts the ending into words.
    pub fn outcome(self, names: [&str; 2], cost: Option<Cost>) -> Outcome {
        let (subject, winner, reason, words) = match self {
            Self::Won { winner, how } => (names[winner], Some(winner), Reason::Rules, how),
            Self::Lost { loser, reason, why } => (names[loser], Some(loser.other()), reason, why),
            Self::Drawn { seat, reason, why } => {
                (seat.map_or("drawn", |seat| names[seat]), None, reason, why)
            }
        };
        Outcome { winner, reason, detail: format!("{subject} {words}"), cost }
    }
}
