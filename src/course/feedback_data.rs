//! The data on one entrant's feedback page.

use std::borrow::Cow;

use super::contender::{Participant, Results};
use crate::game::Seat;
use crate::tournament::{Evidence, GameId, Standings, Summary};

/// Nothing in it was written by another entrant's agent.
pub struct FeedbackData<'a> {
    pub results: &'a Results<'a>,
    /// They include the further games that were played for the owner.
    pub standings: Cow<'a, Standings>,
    pub owner: &'a Participant,
    /// All entrants' names, or their aliases.
    pub names: &'a [String],
    pub games: Vec<OwnGame>,
    /// The indexes in `games` of its forfeits, grouped by reason, with the commonest reason first.
    pub forfeits: Vec<Vec<usize>>,
    pub logs: Vec<Log>,
}

pub struct OwnGame {
    pub summary: Summary,
    /// The id that the page gives it.
    pub shown_id: GameId,
    pub seat: Seat,
    /// Others have yet to play its deal, so its logs are kept back.
    pub is_hidden: bool,
}

impl OwnGame {
    pub fn is_forfeited(&self) -> bool {
        self.summary.outcome.forfeit(self.seat).is_some()
    }
}

pub struct Log {
    /// An index into `games`.
    pub game: usize,
    pub evidence: Evidence,
    pub replay: Option<String>,
}
