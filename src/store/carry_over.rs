//! Starts an event with the games of an earlier one, so that a resubmission replays only its own games.

use std::collections::HashMap;

use super::write::{insert_correction, insert_game_result};
use super::{Change, Result, Store, StoreError, StoredEvent, write};
use crate::tournament::{EntrantId, Fixture, GameId, Players, Submission};

/// An earlier event whose games still hold, except those of the entrants that have changed.
#[derive(Clone)]
pub struct CarryOver {
    pub earlier: StoredEvent,
    /// For the origin of each of its submissions, the origin of the same work today. It is `None` if that has changed.
    pub origins: HashMap<String, Option<String>>,
}

impl Store {
    /// Copies into `event` each game between unchanged entrants that its schedule has, with its corrections.
    /// `submissions` are stored with them, so that no later run can take the games for other programs'.
    pub fn carry_over(
        &mut self,
        CarryOver { earlier, origins }: &CarryOver,
        event: &StoredEvent,
        submissions: Vec<Submission>,
        mut next_game_id: impl FnMut() -> GameId,
    ) -> Result<()> {
        let numbers = new_numbers(earlier, event, origins);
        let mut schedule = event.plan.scheme().schedule(event.entrants.len());
        let transaction = self.database.unchecked_transaction()?;
        self.each_summary(earlier.id, None, |game| {
            let players: Option<Players> = game.fixture.players.iter().map(|&id| numbers[id]).collect();
            let fixture = players.map(|players| Fixture { players, ..game.fixture });
            let Some(fixture) = fixture.filter(|&fixture| schedule.restore(fixture)) else { return Ok(()) };
            let (_, mut record) = self.record(game.id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            (record.summary.id, record.summary.fixture) = (next_game_id(), fixture);
            earlier.plan.record_deal(game.fixture, &mut record.plays);
            insert_game_result(&transaction, event.id, &record)?;
            for correction in self.corrections(game.id)? {
                let (id, reason) = (record.summary.id, &correction.reason);
                insert_correction(&transaction, id, &correction.result, reason, correction.at)?;
            }
            if event.plan.counts_deals() {
                self.count_deal(event.id, fixture)?;
            }
            Ok::<_, StoreError>(())
        })?;
        let withdrawn = earlier.withdrawn.iter().filter_map(|&id| numbers[id]).map(Change::Withdrawn);
        for change in withdrawn.chain([Change::Submitted(submissions)]) {
            write::apply(&transaction, event.id, &change)?;
        }
        Ok(transaction.commit()?)
    }
}

/// The number in `event` of each entrant of `earlier` that has not changed. An agent may be listed several times.
fn new_numbers(
    earlier: &StoredEvent,
    event: &StoredEvent,
    origins: &HashMap<String, Option<String>>,
) -> Vec<Option<EntrantId>> {
    let mut free: Vec<_> = event.entrants.iter().map(|entrant| Some(&entrant.origin)).collect();
    let mut take = |origin: &String| {
        let origin = origins.get(origin).map_or(Some(origin), Option::as_ref)?;
        let id = free.iter().position(|other| *other == Some(origin))?;
        free[id].take().map(|_| id)
    };
    earlier.entrants.iter().map(|entrant| take(&entrant.origin)).collect()
}
