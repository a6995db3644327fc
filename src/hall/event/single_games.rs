//! An event with two entrants and no schedule. The caller starts each game, and brings its players.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::{Announcement, EventContext, SharedStandings};
use crate::game::Rules;
use crate::games::Plan;
use crate::hall::referee::{Player, Referee, RefereePool, VerboseOutput, Void};
use crate::store::{Change, Entrant, EventId};
use crate::tournament::{Fixture, unique_name};
use crate::util::lock;

pub struct SingleGames {
    context: EventContext,
    event: EventId,
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    referee_pool: RefereePool,
    names: [String; 2],
    standings: SharedStandings,
    verbose_output: Option<VerboseOutput>,
}

impl SingleGames {
    /// Stores and announces the event. Each entrant is a name and where it comes from.
    pub async fn open(
        context: EventContext,
        title: &'static str,
        plan: Plan,
        entrants: [(String, String); 2],
        verbose_output: Option<VerboseOutput>,
    ) -> Result<Self> {
        let first = entrants[0].0.clone();
        let names = [first.clone(), unique_name(&entrants[1].0, |name| name == first)];
        let entrant = |(name, (given_name, origin))| Entrant { name, given_name, key: None, origin };
        let entrants = names.clone().into_iter().zip(entrants).map(entrant).collect();
        let read = move || (plan.warm_rules(), plan);
        let (rules, plan) = tokio::task::spawn_blocking(read).await?;
        let (rules, kept) = (rules.map_err(|why| anyhow!(why))?, plan.clone());
        let is_aside = context.is_aside;
        let stored = context
            .store
            .with(move |store| store.create_event(title.into(), title, kept, entrants, is_aside))
            .await?;
        let (event, standings) = (stored.id, SharedStandings::new(stored.empty_standings().into()));
        context
            .announce(Announcement::Started {
                event: Box::new(stored),
                standings: standings.clone(),
                played: 0,
                total: 0,
                is_resumed: false,
            })
            .await;
        Ok(Self {
            context,
            event,
            plan,
            rules,
            referee_pool: RefereePool::default(),
            names,
            standings,
            verbose_output,
        })
    }

    pub fn referee(&self, fixture: Fixture) -> Referee {
        let names = fixture.players.map(|id| self.names[id].clone());
        Referee {
            verbose_output: self.verbose_output.clone(),
            ..self.context.referee(self.event, &self.plan, &self.rules, &self.referee_pool, fixture, names)
        }
    }

    /// Plays, stores and announces one game. The players are in the order of the entrants.
    pub async fn play(&self, fixture: Fixture, mut players: [&mut dyn Player; 2]) -> Result<()> {
        players.rotate_left(fixture.players[0]);
        // Only a referee program can be started again after a failure, so only its games are tried again.
        let replays = if self.plan.referee.is_some() { Void::LIMIT } else { 0 };
        let [first, second] = players;
        for _ in 0..replays {
            let void = match self.play_at(self.referee(fixture), [first, second]).await {
                Err(error) => error.downcast::<Void>()?,
                played => return played,
            };
            let names = fixture.players.map(|id| self.names[id].as_str());
            self.context.announce(Announcement::Notice(void.notice(names, "will be played again"))).await;
            tokio::join!(first.leave(true), second.leave(true));
        }
        self.play_at(self.referee(fixture), [first, second]).await
    }

    /// The same with a referee that is ready. The players are in seat order.
    pub async fn play_at(&self, referee: Referee, players: [&mut dyn Player; 2]) -> Result<()> {
        let referee = if self.plan.game_spec.deals_secrets {
            EventContext::deal(self.context.store.clone(), referee).await
        } else {
            referee
        };
        let record = Box::new(referee.play(players).await?);
        let committed = self.commit(Change::Played(record.clone())).await;
        self.context.live_games.remove(record.summary.id);
        committed?;
        lock(&self.standings).add(&record.summary);
        self.context.announce(Announcement::Game(record)).await;
        Ok(())
    }

    pub async fn finish(self) -> Result<()> {
        self.commit(Change::Finished(true)).await
    }

    async fn commit(&self, change: Change) -> Result<()> {
        let event = self.event;
        Ok(self.context.store.with(move |store| store.commit(event, &[change])).await?)
    }
}
