//! Plays the scheduled games, several at a time, and hands each to the store and the reporter.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use tokio::task::JoinSet;

use super::game::{FinishedGame, Position};
use super::players::Players;
use super::reporter::Reporter;
use super::schedule::ScheduledGame;
use super::settings::Settings;
use crate::game::{Rules, Seat, SeatView};
use crate::games::Plan;
use crate::hall::event::SingleGames;
use crate::hall::live_games::{LiveGame, LiveGames};
use crate::hall::referee::{Agent, Referee, RefereePool};
use crate::util::hall_clock::HallClock;
use crate::util::lock;
use crate::util::os::StopSignals;
use crate::util::threads::Threads;

pub struct Games {
    pub settings: Arc<Settings>,
    pub plan: Plan,
    pub rules: Vec<Arc<dyn Rules>>,
    pub hall_clock: HallClock,
    pub players: Players,
    /// The event in the data folder, if the games are stored.
    pub stored: Option<SingleGames>,
    pub reporter: Arc<Mutex<Reporter>>,
}

impl Games {
    /// The reporter works on another thread, so that no clock runs on while it waits for a disk or a reader.
    async fn report(
        &self,
        work: impl FnOnce(&mut Reporter) -> Result<(), String> + Send + 'static,
    ) -> Result<()> {
        let reporter = self.reporter.clone();
        tokio::task::spawn_blocking(move || work(&mut lock(&reporter))).await?.map_err(|why| anyhow!(why))
    }

    /// Returns false if a signal stopped the match. The games in play are dropped then, and when the test is decided.
    /// A signal never comes between the storing of a game and its writing.
    pub async fn play(&mut self, signals: &mut StopSignals) -> Result<bool> {
        let (settings, earlier) = (self.settings.clone(), lock(&self.reporter).saved.scores.clone());
        let mut numbers =
            (1..=settings.schedule.total() as u32).filter(|&number| !earlier.has_played(number));
        let (threads, mut in_play) = (Threads::new(self.hall_clock.clone()), JoinSet::new());
        while !lock(&self.reporter).is_decided() {
            while in_play.len() < settings.jobs
                && let Some(game) = numbers.next().map(|number| settings.schedule.game(number))
            {
                self.report(move |reporter| {
                    reporter.start(game);
                    Ok(())
                })
                .await?;
                threads.choose().spawn(&mut in_play, self.start(game));
            }
            let done = tokio::select! {
                biased;
                () = signals.next() => return Ok(false),
                done = in_play.join_next() => done,
            };
            let Some(done) = done else { break };
            let (mut game, agents) = done??;
            for (id, agent) in game.scheduled.fixture.players.into_iter().zip(agents) {
                self.players.put_back(id, agent);
            }
            if let Some(stored) = &self.stored {
                // A long test would fill the disk with transcripts that nobody has a reason to read.
                if game.outcome().forfeits().next().is_none() {
                    game.record.evidence.fill(Default::default());
                }
                stored.keep(game.record.clone()).await?;
            }
            let warnings = self.players.take_warnings();
            self.report(move |reporter| {
                let warned = warnings.iter().try_for_each(|warning| reporter.warn(warning));
                reporter.finish(&game).and(warned)
            })
            .await?;
        }
        Ok(true)
    }

    fn start(
        &mut self,
        scheduled: ScheduledGame,
    ) -> impl Future<Output = Result<(FinishedGame, [Agent; 2])>> + use<> {
        let (fixture, wait) = (scheduled.fixture, self.settings.wait);
        let ids = [fixture.players[0], fixture.players[1]];
        let mut referee = match &self.stored {
            Some(stored) => stored.referee(fixture),
            None => {
                let names = fixture.players.map(|id| self.settings.engines[id].name.clone());
                let live = LiveGames::default().show(LiveGame::new(
                    scheduled.number.into(),
                    0,
                    fixture,
                    names,
                    false,
                ));
                Referee::new(live, &self.plan, &self.rules, &RefereePool::default(), &self.hall_clock)
            }
        };
        let (output, searches) = self.players.listen(referee.live.game.id, ids);
        referee.verbose_output = Some(output);
        let start = Position::read(&SeatView::new(&*referee.game, Seat::First).briefing());
        let [mut white, mut black] = ids.map(|id| self.players.take(id));
        async move {
            let start = start.map_err(|why| anyhow!(why))?;
            let record = referee.play(&mut [&mut white, &mut black]).await?;
            let (searches, ended) = (std::mem::take(&mut *lock(&searches)), SystemTime::now());
            if !wait.is_zero() {
                tokio::time::sleep(wait).await;
            }
            Ok((FinishedGame { scheduled, record, start, searches, ended }, [white, black]))
        }
    }
}
