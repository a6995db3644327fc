//! What one entrant is told of an event.

use super::contender::{Contender, Results};
use crate::game::Seat;
use crate::tournament::{Evidence, GameId, Summary};

/// All that a page is made from. Nothing in it was written by another entrant's agent.
pub struct Portfolio<'a> {
    pub results: &'a Results<'a>,
    pub owner: &'a Contender,
    /// Of all entrants, as this one is to know them.
    pub names: &'a [String],
    pub games: Vec<OwnGame>,
    /// The places in `games` of those that it forfeited, by their reason, the commonest first.
    pub forfeits: Vec<Vec<usize>>,
    pub logs: Vec<Log>,
}

pub struct OwnGame {
    pub summary: Summary,
    /// The id that the page gives it.
    pub shown_id: GameId,
    pub seat: Seat,
}

impl OwnGame {
    pub fn is_forfeited(&self) -> bool {
        self.summary.outcome.forfeited_by() == Some(self.seat)
    }
}

pub struct Log {
    /// Its place in `games`.
    pub game: usize,
    pub evidence: Evidence,
    pub replay: Option<String>,
}
