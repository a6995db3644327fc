//! Keeps track of the sets that have games still to come.

use foldhash::{HashMap, HashSet};

use super::Standings;
use super::totals::SetPart;
use crate::tournament::matches::Extremes;
use crate::tournament::{Fixture, Summary};

#[derive(Clone, Debug, Default)]
pub struct Sets {
    pub open: HashMap<Fixture, OpenSet>,
    /// In duplicate play, the key of each set that is over.
    over: HashSet<u64>,
    /// With one seat, how many have played each round.
    played_alone: HashMap<u32, usize>,
}

#[derive(Clone, Debug, Default)]
pub struct OpenSet {
    pub games: usize,
    /// For each entrant at the table, in order of entry.
    pub(super) parts: Vec<SetPart>,
    pub extremes: Extremes,
    /// The first game of a pair, if it is to be compared with the second.
    pub first_leg: Option<Box<Summary>>,
}

fn key(fixture: Fixture) -> u64 {
    fixture.deal(0).pair_seed
}

impl Standings {
    pub(super) fn close_set(&mut self, set: Fixture) {
        if self.scheme.seats == 1 {
            *self.sets.played_alone.entry(set.round).or_default() += 1;
        } else if self.scheme.is_duplicate {
            self.sets.over.insert(key(set));
        }
    }

    /// Whether games of this fixture's set are still to come. With one seat, it is whether anyone has yet to play
    /// the round. Only duplicate play remembers its finished sets, so elsewhere a set is open from its first result.
    pub fn is_set_open(&self, fixture: Fixture) -> bool {
        if self.is_closed {
            false
        } else if self.scheme.seats == 1 {
            self.sets.played_alone.get(&fixture.round).is_none_or(|&played| played < self.names.len())
        } else if self.scheme.is_duplicate {
            !self.sets.over.contains(&key(fixture))
        } else {
            self.sets.open.contains_key(&fixture.set())
        }
    }

    /// Whether this game's moves would give away a deal that someone has yet to play.
    pub fn hides_moves(&self, fixture: Fixture) -> bool {
        self.scheme.shares_deals() && self.is_set_open(fixture)
    }
}
