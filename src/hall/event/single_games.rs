//! An event of two seats with no schedule: its caller brings the players for each game.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::{Announcement, Venue};
use crate::catalog::Plan;
use crate::games::Rules;
use crate::referee::{Bench, Commentary, Player, Table, Void};
use crate::store::{Change, Entrant, EventId};
use crate::tournament::{Fixture, unique_name};

pub struct Duel {
    venue: Venue,
    event: EventId,
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    bench: Bench,
    names: [String; 2],
    commentary: Option<Commentary>,
}

impl Duel {
    /// Stores and announces the event. Each entrant is a name and where it comes from.
    pub async fn open(
        venue: Venue,
        title: &'static str,
        plan: Plan,
        entrants: [(String, String); 2],
        commentary: Option<Commentary>,
    ) -> Result<Self> {
        let first = entrants[0].0.clone();
        let names = [first.clone(), unique_name(&entrants[1].0, |name| name == first)];
        let entrant = |(name, (given_name, origin))| Entrant { name, given_name, key: None, origin };
        let entrants = names.clone().into_iter().zip(entrants).map(entrant).collect();
        let read = move || (plan.warm_rules(), plan);
        let (rules, plan) = tokio::task::spawn_blocking(read).await?;
        let (rules, kept) = (rules.map_err(|why| anyhow!(why))?, plan.clone());
        let is_aside = venue.is_aside;
        let stored = venue
            .archive
            .with(move |store| store.create_event(title.into(), title, kept, entrants, is_aside))
            .await?;
        let (event, standings) = (stored.id, Box::new(stored.empty_standings()));
        venue
            .announce(Announcement::Started {
                event: Box::new(stored),
                standings,
                total: 0,
                is_resumed: false,
            })
            .await;
        Ok(Self { venue, event, plan, rules, bench: Bench::default(), names, commentary })
    }

    pub fn table(&self, fixture: Fixture) -> Table {
        let names = fixture.players.map(|id| self.names[id].clone());
        Table {
            commentary: self.commentary.clone(),
            ..self.venue.table(self.event, &self.plan, &self.rules, &self.bench, fixture, names)
        }
    }

    /// Plays, stores and announces one game. The players are in the order of the entrants.
    pub async fn play(&self, fixture: Fixture, mut players: [&mut dyn Player; 2]) -> Result<()> {
        players.rotate_left(fixture.players[0]);
        // Only a referee program is worth another try: whoever else failed cannot be started anew.
        let replays = if self.plan.referee.is_some() { Void::LIMIT } else { 0 };
        let [first, second] = players;
        for _ in 0..replays {
            let void = match self.play_at(self.table(fixture), [first, second]).await {
                Err(error) => error.downcast::<Void>()?,
                played => return played,
            };
            let names = fixture.players.map(|id| self.names[id].as_str());
            self.venue.announce(Announcement::Notice(void.notice(names, "will be played again"))).await;
            tokio::join!(first.leave(true), second.leave(true));
        }
        self.play_at(self.table(fixture), [first, second]).await
    }

    /// The same at a table that has been laid, with the players in seat order.
    pub async fn play_at(&self, table: Table, players: [&mut dyn Player; 2]) -> Result<()> {
        let table = if self.plan.kind.deals_secrets {
            Venue::deal(self.venue.archive.clone(), table).await
        } else {
            table
        };
        let record = Box::new(table.play(players).await?);
        let committed = self.commit(Change::Played(record.clone())).await;
        self.venue.gallery.remove(record.summary.id);
        committed?;
        self.venue.announce(Announcement::Game(record)).await;
        Ok(())
    }

    pub async fn finish(self) -> Result<()> {
        self.commit(Change::Finished(true)).await
    }

    async fn commit(&self, change: Change) -> Result<()> {
        let event = self.event;
        Ok(self.venue.archive.with(move |store| store.commit(event, &[change])).await?)
    }
}
