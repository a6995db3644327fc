//! What a check has found out about one agent.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;

use crate::game::clock::Limit;
use crate::game::{Reason, Seat};

/// One thing that an agent must be able to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    Startup,
    Commands,
    FirstSeat,
    SecondSeat,
    LaterSeats,
    Collisions,
    NextGame,
    TimeLimit,
}

impl Trial {
    const ALL: [Self; 8] = [
        Self::Startup,
        Self::Commands,
        Self::FirstSeat,
        Self::SecondSeat,
        Self::LaterSeats,
        Self::Collisions,
        Self::NextGame,
        Self::TimeLimit,
    ];

    pub(super) fn of_seat(seat: Seat) -> Self {
        [Self::FirstSeat, Self::SecondSeat].get(seat as usize).copied().unwrap_or(Self::LaterSeats)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Passed,
    Failed,
    /// A fault, or a resignation, came before it.
    Untried,
}

/// A fault, with all that its author needs to mend it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Finding {
    /// `None` if the fault is the hall's or a referee's.
    #[serde(rename = "check")]
    pub trial: Option<Trial>,
    /// The forfeit that it would be in an event.
    pub reason: Option<Reason>,
    pub detail: String,
    pub sent: Vec<String>,
    pub received: Vec<String>,
    /// What followed those lines without a line end.
    pub unfinished: Option<String>,
    pub stderr: Vec<String>,
    /// What the agent could see, if it was the move that was wrong.
    pub position: Option<String>,
    pub advice: String,
    /// It was late with something for which it had been told no time.
    #[serde(skip)]
    pub(super) was_not_told_time: bool,
}

impl Finding {
    pub(super) fn unplayable(detail: String) -> Self {
        let advice = "Mend that, so that it unpacks, builds and starts as it is handed in".to_owned();
        Self { trial: Some(Trial::Startup), detail, advice, ..Self::default() }
    }

    pub(super) fn void(detail: String) -> Self {
        let advice = "The fault is not the agent's. Check it again once that is mended".to_owned();
        Self { detail, advice, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CheckReport {
    pub name: String,
    /// What people call the game.
    pub game_title: String,
    /// The first fault. Later faults mostly follow from it, so a check ends there.
    pub fault: Option<Finding>,
    /// Sentences on what costs no game, but is worth knowing.
    pub notes: Vec<String>,
    /// `None` if it could not be built or found.
    pub limit: Option<Limit>,
    pub games: u32,
    pub moves: u32,
    pub slowest_move: Duration,
    pub(super) passed: BTreeSet<Trial>,
    pub(super) has_collisions: bool,
    pub(super) seats: usize,
}

impl CheckReport {
    pub(super) fn blank(seats: usize, has_collisions: bool) -> Self {
        Self { has_collisions, seats, ..Self::default() }
    }

    pub fn is_fit(&self) -> bool {
        self.fault.is_none()
    }

    /// Each trial that the game has.
    pub fn marks(&self) -> impl Iterator<Item = (Trial, Mark)> {
        let failed = self.fault.as_ref().and_then(|fault| fault.trial);
        Trial::ALL.into_iter().filter_map(move |trial| match trial {
            _ if failed == Some(trial) => Some((trial, Mark::Failed)),
            _ if self.passed.contains(&trial) => Some((trial, Mark::Passed)),
            Trial::Collisions if !self.has_collisions => None,
            Trial::SecondSeat if self.seats < 2 => None,
            Trial::LaterSeats if self.seats < 3 => None,
            _ => Some((trial, Mark::Untried)),
        })
    }
}
