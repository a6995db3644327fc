//! Plays a whole event with made-up results, through voids and crashes.

use std::collections::HashSet;

use serde_json::Value;

use super::*;
use crate::tournament::testing::{entered, field, ranked, with_scores};
use crate::tournament::{Capacity, Fixture, Forecast, Schedule, Scheme, Summary};

pub struct TestEvent {
    pub standings: Standings,
    schedule: Box<dyn Schedule>,
    pairer: Pairer,
    pub field: Vec<Readiness>,
    pub pairings: Vec<Pairing>,
    pub games: Vec<Summary>,
    random: Random,
    /// The better seed wins every game.
    pub is_predictable: bool,
}

impl TestEvent {
    /// An event for two seats.
    pub fn new(entrants: usize, format: Value) -> Self {
        Self::of(entrants, field(entrants, format).scheme().clone())
    }

    pub fn of(entrants: usize, scheme: Scheme) -> Self {
        let standings = entered(entrants, scheme);
        let (schedule, (pairer, pairings, games)) =
            (standings.scheme().schedule(entrants), Default::default());
        let (field, random) = (vec![Readiness::Idle; entrants], Random::new(entrants as u64));
        let mut event =
            Self { standings, schedule, pairer, field, pairings, games, random, is_predictable: false };
        event.restart();
        event
    }

    /// As after a crash: only the pairings and the finished games are left.
    pub fn restart(&mut self) {
        (self.schedule, self.pairer) =
            (self.standings.scheme().schedule(self.field.len()), Pairer::default());
        for id in 0..self.field.len() {
            self.schedule.set_slots(id, 1);
        }
        self.pairings.iter().for_each(|pairing| self.schedule.add(pairing));
        assert!(
            self.games
                .iter()
                .all(|game| self.schedule.restore(game.fixture) && !self.schedule.restore(game.fixture))
        );
    }

    pub fn enter(&mut self) {
        self.standings.enter("late".to_owned());
        self.field.push(Readiness::Idle);
        self.restart();
    }

    /// Pairs and plays one stage, with a void game now and then and one crash. Returns whether there was a stage.
    pub fn stage(&mut self) -> bool {
        for pairing in self.pairer.next(&self.standings, &self.field) {
            self.schedule.add(&pairing);
            self.standings.pair(&pairing);
            self.pairings.push(pairing);
        }
        let (before, crash_at) =
            (self.games.len(), self.games.len() + 1 + self.random.below(4 * self.field.len()));
        while let Some(fixture) = self.schedule.start() {
            if self.random.below(20) == 0 {
                self.schedule.void(fixture);
                continue;
            }
            let merits = fixture
                .players
                .map(|id| Some(-(if self.is_predictable { id } else { self.random.below(3) } as f64)));
            let game = if self.standings.scheme().has_scores { with_scores } else { ranked };
            self.schedule.finish(fixture);
            self.games.push(game(fixture.players, fixture.round, &merits));
            self.standings.add(&self.games[self.games.len() - 1]);
            if self.games.len() == crash_at && self.pairings.len() < 2000 {
                self.restart();
            }
        }
        assert_eq!((self.schedule.unfinished(), self.schedule.total()), (0, self.games.len() as u64));
        self.games.len() > before
    }

    /// Plays to the end, and checks what every format promises.
    pub fn finish(mut self) -> Self {
        assert!((0..1000).any(|_| !self.stage()), "it does not end");
        self.assert_balanced();
        self
    }

    pub fn assert_balanced(&self) {
        let fixtures: HashSet<_> = self.games.iter().map(|game| game.fixture).collect();
        assert_eq!(fixtures.len(), self.games.len());
        for set in fixtures.iter().map(|fixture| fixture.set()).collect::<HashSet<_>>() {
            let mut seatings = self.standings.scheme().seatings(set.players);
            assert!(seatings.all(|players| fixtures.contains(&Fixture { players, ..set })));
        }
    }

    pub fn assert_no_repeats(&self) {
        let tables: HashSet<_> = self.pairings.iter().map(|pairing| pairing.players.sorted()).collect();
        assert_eq!(tables.len(), self.pairings.len());
    }

    pub fn forecast(&self) -> Forecast {
        Forecast::new(
            self.standings.scheme(),
            self.field.len(),
            Capacity { jobs: 1, slots: 1 },
            std::time::Duration::ZERO,
        )
    }
}
