//! The one place that adds an event's stored games up to its standings.

use super::{EventId, Result, Store, StoreError, StoredEvent};
use crate::tournament::{GameId, Pairing, Standings, Summary};

/// What the standings are made of, in the order in which it was stored.
pub enum StoredResult {
    Pairing(Pairing),
    /// A game that counts, with any correction applied.
    Game(Summary),
}

/// How far an event's results have been read, by a reader that keeps up with them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ResultsCursor {
    last_pairing: i64,
    pub last_game: Option<GameId>,
    corrections: u64,
}

impl Store {
    pub fn standings(&self, event: &StoredEvent) -> Result<Standings> {
        self.standings_and_results(event, |_, _| Ok(()))
    }

    /// The same, and `visit` is given each result once it has been added.
    pub fn standings_and_results<E: From<StoreError> + From<rusqlite::Error>>(
        &self,
        event: &StoredEvent,
        mut visit: impl FnMut(&Standings, StoredResult) -> std::result::Result<(), E>,
    ) -> std::result::Result<Standings, E> {
        let mut standings = event.empty_standings();
        self.read_new_results(event.id, &mut ResultsCursor::default(), |result| {
            match &result {
                StoredResult::Pairing(pairing) => standings.pair(pairing),
                StoredResult::Game(game) => standings.add(game),
            }
            visit(&standings, result)
        })?;
        Ok(standings)
    }

    /// Adds the games up again after a correction, as far as the game `last`. The pairings stay as they are in `old`.
    pub fn recount(&self, event: EventId, old: &Standings, last: Option<GameId>) -> Result<Standings> {
        let mut standings = old.emptied();
        self.each_summary(event, Some(last.unwrap_or(0)), |game| {
            standings.add(&game);
            Ok::<_, StoreError>(())
        })?;
        Ok(standings)
    }

    /// Visits the pairings and then the games that lie beyond `cursor`, and moves it on.
    pub fn read_new_results<E: From<StoreError> + From<rusqlite::Error>>(
        &self,
        event: EventId,
        cursor: &mut ResultsCursor,
        mut visit: impl FnMut(StoredResult) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut visited = Ok(());
        cursor.last_pairing = self.each_pairing(event, cursor.last_pairing, |pairing| {
            if visited.is_ok() {
                visited = visit(StoredResult::Pairing(pairing));
            }
        })?;
        visited?;
        self.each_summary_between(event, cursor.last_game, None, |game| {
            cursor.last_game = Some(game.id);
            visit(StoredResult::Game(game))
        })?;
        cursor.corrections = self.corrections_up_to(event, cursor.last_game)?;
        Ok(())
    }

    /// Whether a game that has been read was corrected since, so that the reader must start again.
    pub fn is_corrected_since(&self, event: EventId, cursor: ResultsCursor) -> Result<bool> {
        Ok(self.corrections_up_to(event, cursor.last_game)? != cursor.corrections)
    }
}
