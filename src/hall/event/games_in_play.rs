//! The games in play, each in a task of its own so that none can hold up or bring down another.

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::JoinSet;

use super::EventContext;
use crate::hall::referee::{Absent, Agent, Player, Referee, RefereePool, Void};
use crate::store::SharedStore;
use crate::tournament::{Fixture, Record};
use crate::util::hall_clock::Moment;
use crate::util::threads::ChosenThread;

/// A void game is played again after this pause, so that its cause, such as a shortage of memory, can pass.
const AFTER_A_VOID: Duration = Duration::from_millis(500);

/// An entrant's agent, or why it has none.
pub type Seated = Result<Agent, Absent>;

pub struct Finished {
    pub fixture: Fixture,
    pub started: Moment,
    pub result: Result<(Record, Vec<Seated>), Void>,
}

/// Dropping this abandons the games and stops their agents.
#[derive(Default)]
pub struct GamesInPlay {
    games: JoinSet<Finished>,
    fixtures: HashSet<Fixture>,
    pub referee_pool: RefereePool,
}

impl GamesInPlay {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        self.fixtures.iter().copied()
    }

    /// A game of chance is first dealt, by way of `deals`.
    pub fn start(
        &mut self,
        thread: ChosenThread,
        mut referee: Referee,
        deals: Option<SharedStore>,
        mut agents: Vec<Seated>,
    ) {
        let (fixture, started) = (referee.live.game.fixture, referee.hall_clock.now());
        self.fixtures.insert(fixture);
        let game = async move {
            if let Some(store) = deals {
                referee = Box::pin(EventContext::deal(store, referee)).await;
            }
            let mut players: Vec<_> = agents.iter_mut().map(player).collect();
            Ok((referee.play(&mut players).await?, agents))
        };
        thread.spawn(&mut self.games, async move {
            let result = AssertUnwindSafe(game).catch_unwind().await;
            let result = result.unwrap_or_else(|_| Err(Void("the referee itself failed".to_owned())));
            if result.is_err() {
                tokio::time::sleep(AFTER_A_VOID).await;
            }
            Finished { fixture, started, result }
        });
    }

    /// Ends the games and stops their agents. Once it returns, no game on any thread says or starts anything more.
    pub async fn abandon(&mut self) {
        std::mem::take(self).games.shutdown().await;
    }

    /// `None` if no game is in play. Cancel safe.
    pub async fn next(&mut self) -> Option<Finished> {
        let finished = self.games.join_next().await?.ok()?;
        self.fixtures.remove(&finished.fixture);
        Some(finished)
    }
}

fn player(seated: &mut Seated) -> &mut dyn Player {
    match seated {
        Ok(agent) => agent,
        Err(absent) => absent,
    }
}
