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
pub struct Ending {
    /// The seat that the cause is about. A plain draw is about neither.
    subject: Option<Seat>,
    winner: Option<Seat>,
    reason: Reason,
    cause: Cause,
}

impl Ending {
    pub fn won(winner: Seat, cause: impl Into<Cause>) -> Self {
        Self { winner: Some(winner), ..Self::without_winner(winner, Reason::Rules, cause) }
    }

    pub fn lost(loser: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { winner: Some(loser.other()), ..Self::without_winner(loser, reason, cause) }
    }

    /// The words of the cause follow "drawn".
    pub fn drawn(reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { subject: None, winner: None, reason, cause: cause.into() }
    }

    /// An ending that `seat` brought about and that nobody wins, such as arriving at the goal of the path game.
    pub fn without_winner(seat: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { subject: Some(seat), winner: None, reason, cause: cause.into() }
    }

    /// Puts the ending into words.
    pub fn outcome(self, names: [&str; 2], cost: Option<Cost>) -> Outcome {
        let detail = format!("{} {}", self.subject.map_or("drawn", |seat| names[seat]), self.cause.words());
        Outcome { winner: self.winner, reason: self.reason, detail, cost }
    }
}

impl Outcome {
    /// The seat that `detail` is about, and the words after its name. Only the sentence is stored, so this looks
    /// for the name. If one name begins with the other, the longer one counts.
    pub fn subject(&self, names: [&str; 2]) -> Option<(Seat, &str)> {
        let words_after =
            |seat: Seat| Some((seat, self.detail.strip_prefix(names[seat])?.strip_prefix(' ')?));
        Seat::BOTH.into_iter().filter_map(words_after).min_by_key(|(_, words)| words.len())
    }
}
