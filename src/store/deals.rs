//! Counts how often each game of chance has been dealt, so that nobody gets cards that they have seen.

use std::time::SystemTime;

use super::write::insert_correction;
use super::{CorrectedResult, EventId, Result, Store};
use crate::tournament::{DealNumber, Fixture, GameId, Players};

impl Store {
    /// Gives the number of this fixture's next deal. It is stored before use, so that even a crash cannot repeat it.
    pub fn count_deal(&self, event: EventId, fixture: Fixture) -> Result<DealNumber> {
        let (members, round) = (fixture.set().players, fixture.round);
        let query = "SELECT players, own, shared FROM deals WHERE event = ? AND members = ? AND round = ?";
        let set = self.rows(query, (event, members, round), |row| <(Players, u32, u32)>::try_from(row))?;
        let mut next = DealNumber::default();
        for (players, own, shared) in set {
            let is_own = players == fixture.players;
            next.own = if is_own { own + 1 } else { next.own };
            next.pair = next.pair.max(shared + u32::from(is_own));
        }
        self.database.prepare_cached("INSERT OR REPLACE INTO deals VALUES (?, ?, ?, ?, ?, ?)")?.execute((
            event,
            members,
            round,
            fixture.players,
            next.own,
            next.pair,
        ))?;
        Ok(next)
    }

    /// Voids each game up to `last` whose set has since been given a new deal, and returns those games.
    pub fn void_games_of_old_deals(
        &mut self,
        event: EventId,
        last: GameId,
    ) -> Result<Vec<(GameId, Fixture)>> {
        let query = "SELECT DISTINCT games.id, old.players, old.round
             FROM deals AS new INDEXED BY later_deals CROSS JOIN deals AS old USING (event, members, round)
             CROSS JOIN seats ON seats.event = old.event AND entrant = old.players ->> 0 AND seat = 0
             CROSS JOIN games ON games.id = seats.game AND games.round = old.round
             WHERE new.event = ?1 AND new.shared > 0 AND old.shared < new.shared AND line IS NOT NULL
               AND sequence <= (SELECT sequence FROM games WHERE id = ?2)
               AND old.players = (SELECT json_group_array(entrant ORDER BY seat) FROM seats WHERE game = games.id)
               AND NOT EXISTS (SELECT 1 FROM corrections WHERE game = games.id AND void)";
        let games = self.rows(query, (event, last), |row| {
            row.try_into().map(|(id, players, round)| (id, Fixture { players, round }))
        })?;
        let (transaction, why) = (self.database.transaction()?, "by the hall, since its set was dealt again");
        for &(game, _) in &games {
            insert_correction(&transaction, game, &CorrectedResult::Void, why, SystemTime::now())?;
        }
        transaction.commit()?;
        Ok(games)
    }
}
