//! Events as the page needs them, added up once and then kept up to date with the store.

use std::sync::Arc;

use crate::games::{Rules, Seat};
use crate::store::{Store, StoreError, StoredEvent};
use crate::tournament::{Effort, EventId, GameId, Standings, Summary};

/// The most events that are kept added up. The one that was asked for longest ago makes room.
const LEDGER_LIMIT: usize = 80;

pub struct Ledger {
    pub event: StoredEvent,
    pub standings: Standings,
    /// Each entrant's, over all its games.
    pub efforts: Vec<Effort>,
    rules: Vec<Arc<dyn Rules>>,
    /// The last game that is counted.
    pub last: Option<GameId>,
    corrections: u64,
    revision: Option<i64>,
}

impl Ledger {
    fn new(event: StoredEvent) -> Result<Self, StoreError> {
        let rules = event.plan.rules().map_err(StoreError::Refused)?;
        let (efforts, last, corrections, revision) = Default::default();
        Ok(Self { standings: event.empty_standings(), event, efforts, rules, last, corrections, revision })
    }

    pub fn rules(&self, round: u32) -> &dyn Rules {
        &*self.rules[crate::games::Setup::of_round(round, self.rules.len())]
    }

    fn catch_up(&mut self, store: &Store) -> Result<(), StoreError> {
        store.refresh(&mut self.event)?;
        if store.corrections_up_to(self.event.id, self.last)? != self.corrections {
            (self.standings, self.efforts, self.last) = (self.standings.emptied(), Vec::new(), None);
        }
        for entrant in &self.event.entrants[self.standings.names().len()..] {
            self.standings.enter(entrant.name.clone());
        }
        self.efforts.resize(self.event.entrants.len(), Effort::default());
        store.each_summary_between(self.event.id, self.last, None, |game| {
            self.add(&game);
            Ok::<_, StoreError>(())
        })?;
        self.corrections = store.corrections_up_to(self.event.id, self.last)?;
        Ok(())
    }

    fn add(&mut self, game: &Summary) {
        self.standings.add(game);
        self.last = Some(game.id);
        for seat in Seat::BOTH {
            self.efforts[game.fixture.players[seat]] += game.efforts[seat];
        }
    }
}

pub struct Library {
    pub store: Store,
    ledgers: Vec<Ledger>,
}

impl Library {
    pub fn new(store: Store) -> Self {
        Self { store, ledgers: Vec::new() }
    }

    /// An event as it stands now, if there is one of that number.
    pub fn ledger(&mut self, id: EventId) -> Result<Option<(&Store, &Ledger)>, StoreError> {
        let known = self.ledgers.iter().position(|ledger| ledger.event.id == id);
        let mut ledger = match known {
            Some(place) => self.ledgers.remove(place),
            None => match self.store.event(id)? {
                Some(event) => Ledger::new(event)?,
                None => return Ok(None),
            },
        };
        let revision = Some(self.store.revision()?);
        if std::mem::replace(&mut ledger.revision, revision) != revision {
            self.store.at_one_moment(|| ledger.catch_up(&self.store))?;
        }
        self.ledgers.truncate(LEDGER_LIMIT - 1);
        self.ledgers.insert(0, ledger);
        Ok(Some((&self.store, &self.ledgers[0])))
    }
}
