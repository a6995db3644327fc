//! Events as the page needs them, added up once and then kept up to date with the store.

use std::cell::OnceCell;
use std::sync::Arc;

use super::history::History;
use crate::course::{Aliases, Cast, PublicResults};
use crate::game::Rules;
use crate::store::{Store, StoreError, StoredEvent};
use crate::tournament::format::System;
use crate::tournament::{EventId, GameId, Ranking, Summary};

/// The most events that are kept added up. The one that was asked for longest ago makes room.
const LEDGER_LIMIT: usize = 80;

pub struct EventCache {
    pub event: StoredEvent,
    /// The names and numbers to show. The results have them too, and only `event` has the real ones.
    pub cast: Cast,
    pub results: PublicResults,
    pub history: History,
    /// Made when it is first asked for after a change.
    ranking: OnceCell<Ranking>,
    last_pairing: i64,
    rules: Vec<Arc<dyn Rules>>,
    /// The last game that is counted.
    pub last: Option<GameId>,
    corrections: u64,
    revision: Option<i64>,
}

impl EventCache {
    fn new(event: StoredEvent, aliases: Option<&Aliases>) -> Result<Self, StoreError> {
        let cast = Cast::new(&event, aliases);
        let rules = event.plan.rules().map_err(StoreError::Refused)?;
        let (history, ranking, last_pairing, last, corrections, revision) = Default::default();
        Ok(Self {
            results: PublicResults::new(&event, &cast),
            cast,
            event,
            history,
            ranking,
            last_pairing,
            rules,
            last,
            corrections,
            revision,
        })
    }

    pub fn rules(&self, round: u32) -> &dyn Rules {
        &*self.rules[crate::game::Setup::of_round(round, self.rules.len())]
    }

    pub fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| self.results.ranking(&self.cast))
    }

    fn catch_up(&mut self, store: &Store, aliases: Option<&Aliases>) -> Result<(), StoreError> {
        let state = |event_cache: &Self| {
            (
                event_cache.last,
                event_cache.corrections,
                event_cache.last_pairing,
                event_cache.event.entrants.len(),
                event_cache.event.is_finished,
            )
        };
        let (before, had_ended) = (state(self), self.event.has_ended);
        store.refresh(&mut self.event)?;
        let has_grown = self.cast.names.len() < self.event.entrants.len();
        if has_grown {
            self.cast = self.cast.grown(&self.event, aliases);
        }
        // Under aliases, a newcomer may change another's name, and the end shows what was held back.
        let is_recast = self.cast.has_aliases && (has_grown || had_ended != self.event.has_ended);
        if is_recast || store.corrections_up_to(self.event.id, self.last)? != self.corrections {
            (self.results, self.last, self.last_pairing) =
                (PublicResults::new(&self.event, &self.cast), None, 0);
            self.history = History::default();
        }
        self.results.set_closed(self.event.is_finished);
        for name in &self.cast.names[self.results.standings.names().len()..] {
            self.results.standings.enter(name.clone());
        }
        let pair = |pairing| self.results.pair(&self.cast, &pairing);
        self.last_pairing = store.each_pairing(self.event.id, self.last_pairing, pair)?;
        store.each_summary_between(self.event.id, self.last, None, |game| {
            self.add(game);
            Ok::<_, StoreError>(())
        })?;
        self.corrections = store.corrections_up_to(self.event.id, self.last)?;
        if is_recast || state(self) != before {
            self.ranking.take();
        }
        Ok(())
    }

    fn add(&mut self, game: Summary) {
        self.last = Some(game.id);
        self.results.add(&self.cast, game, |standings| {
            if self.event.plan.format.system == System::Ladder {
                self.history.follow(standings);
            }
        });
    }
}

pub struct Library {
    pub store: Store,
    aliases: Option<Arc<Aliases>>,
    ledgers: Vec<EventCache>,
}

impl Library {
    pub fn new(store: Store, aliases: Option<Arc<Aliases>>) -> Self {
        Self { store, aliases, ledgers: Vec::new() }
    }

    /// A library of one event, as it is given rather than as it is stored.
    pub fn of_event(
        store: Store,
        event: StoredEvent,
        aliases: Option<Arc<Aliases>>,
    ) -> Result<Self, StoreError> {
        Ok(Self { store, ledgers: vec![EventCache::new(event, aliases.as_deref())?], aliases })
    }

    /// An event as it stands now, if there is one of that number.
    pub fn event_cache(&mut self, id: EventId) -> Result<Option<(&Store, &EventCache)>, StoreError> {
        let known = self.ledgers.iter().position(|event_cache| event_cache.event.id == id);
        let mut event_cache = match known {
            Some(place) => self.ledgers.remove(place),
            None => match self.store.event(id)? {
                Some(event) => EventCache::new(event, self.aliases.as_deref())?,
                None => return Ok(None),
            },
        };
        let revision = Some(self.store.revision()?);
        if std::mem::replace(&mut event_cache.revision, revision) != revision {
            self.store.at_one_moment(|| event_cache.catch_up(&self.store, self.aliases.as_deref()))?;
        }
        self.ledgers.truncate(LEDGER_LIMIT - 1);
        self.ledgers.insert(0, event_cache);
        Ok(Some((&self.store, &self.ledgers[0])))
    }
}
