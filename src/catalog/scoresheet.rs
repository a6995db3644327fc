//! Fills in what a game's record takes from its event's plan.

use std::time::SystemTime;

use super::Plan;
use crate::notations::Scoresheet;
use crate::tournament::{Play, Summary};

impl Plan {
    pub fn scoresheet<'a>(
        &'a self,
        event: &'a str,
        summary: &'a Summary,
        players: [&'a str; 2],
        started: SystemTime,
        plays: &'a [Play],
    ) -> Scoresheet<'a> {
        let fixture = summary.fixture;
        Scoresheet {
            event,
            summary,
            players,
            started,
            plays,
            setup: self.setup(fixture.round),
            opening: self.opening(fixture.round),
            deal: self.seal(fixture.deal(self.seed)),
            control: self.control,
            is_untimed: self.wishes.untimed,
            is_hidden: self.is_hidden(),
        }
    }
}
