//! Fills in what a game's record takes from its event's plan.

use std::time::SystemTime;

use super::Plan;
use super::notation::Scoresheet;
use crate::game::{Deal, Game, Rules};
use crate::tournament::{Fixture, Play, PlayKind, Summary};

impl Plan {
    /// The deal that a game's plays record. Without one, it is the fixture's first.
    pub fn deal(&self, fixture: Fixture, plays: &[Play]) -> Deal {
        let recorded = plays.first().and_then(|play| play.deal.as_deref().copied());
        recorded.unwrap_or_else(|| self.seal(fixture.deal(self.seed)))
    }

    /// Puts a game's deal into its plays if only this plan knows it, as in folders of format 2.
    pub fn record_deal(&self, fixture: Fixture, plays: &mut Vec<Play>) {
        if self.game_spec.deals_secrets && plays.first().is_some_and(|play| play.kind != PlayKind::Start) {
            let deal = Some(Box::new(self.deal(fixture, plays)));
            plays.insert(0, Play { kind: PlayKind::Start, deal, ..Play::default() });
        }
    }

    /// A recorded game at its start, and the plays that follow.
    pub fn restart<'a>(
        &self,
        rules: &dyn Rules,
        fixture: Fixture,
        plays: &'a [Play],
    ) -> (Box<dyn Game>, &'a [Play]) {
        let mut game = self.start(rules, self.deal(fixture, plays));
        let rest = Play::repeat_start(plays, &mut *game);
        (game, rest)
    }

    pub fn scoresheet<'a>(
        &'a self,
        event: &'a str,
        summary: &'a Summary,
        players: Vec<&'a str>,
        started: SystemTime,
        plays: &'a [Play],
    ) -> Scoresheet<'a> {
        let fixture = summary.fixture;
        let when = |format| {
            jiff::Timestamp::try_from(started)
                .map(|time| time.strftime(format).to_string())
                .unwrap_or_default()
        };
        Scoresheet {
            event,
            summary,
            players,
            date: when("%Y-%m-%d"),
            time: when("%H:%M:%S"),
            plays,
            setup: self.setup(fixture.round),
            opening: self.opening(fixture.round),
            deal: self.deal(fixture, plays),
            control: self.control,
            is_untimed: self.agent_settings.untimed,
            is_hidden: self.is_hidden(),
        }
    }
}
