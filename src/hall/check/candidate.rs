//! The agent under examination, in its seat for one game: notes how far it gets, and keeps the game short.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::recorder::{Exchange, Recorder};
use crate::agent::connection::AgentReport;
use crate::game::clock::Clock;
use crate::game::protocol::{Conversation, GameStep, Reading};
use crate::game::{Reason, SeatView};
use crate::hall::live_games::LiveGame;
use crate::hall::referee::{Agent, Choice, Fault, Player, Transcript};
use crate::tournament::PlayKind;
use crate::util::hall_clock::{HallClock, Moment};
use crate::util::random::BotSeed;
use crate::util::text::quote;

/// The opponent resigns once the agent has had this much time, or this many moves.
const GAME_TIME: Duration = Duration::from_millis(1500);
const GAME_MOVES: u32 = 80;
/// How long a late move is awaited, to tell an agent that is slow from one that will never answer.
const LINGER: Duration = Duration::from_secs(2);

/// What the agent was last asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Task {
    /// Show its first sign of life.
    #[default]
    Start,
    /// Obey a command that needs no thought.
    Chore,
    Move,
    /// Try again after a collision.
    Retry,
}

/// How the agent has fared in one game.
#[derive(Debug, Default)]
pub struct Conduct {
    pub task: Task,
    pub exchange: Exchange,
    /// It did its last task as the dialect asks, so any fault lies in the move itself.
    pub has_answered: bool,
    /// It was a reply that was awaited in vain, and not its readiness to listen.
    pub is_awaited: bool,
    /// How long a move had taken when it came after all.
    pub came_after: Option<Duration>,
    /// It refused a part of its set-up, which may have been its time.
    pub has_refused: bool,
    pub position: String,
    pub moves: u32,
    pub slowest_move: Duration,
    pub has_survived_collision: bool,
}

pub struct Candidate<'a> {
    agent: &'a mut Agent,
    tap: &'a Recorder,
    /// Tells a refusal from a reply.
    reader: Box<dyn Conversation>,
    live: Arc<LiveGame>,
    hall_clock: HallClock,
    first_asked: Option<Moment>,
    move_time: Duration,
    /// Why the rules would not take its last move, in case they ignore it and go on.
    objection: Option<String>,
    pub conduct: Conduct,
}

impl<'a> Candidate<'a> {
    pub fn new(
        agent: &'a mut Agent,
        tap: &'a Recorder,
        reader: Box<dyn Conversation>,
        live: Arc<LiveGame>,
        hall_clock: HallClock,
    ) -> Self {
        let (first_asked, move_time, objection, conduct) = Default::default();
        Self { agent, tap, reader, live, hall_clock, first_asked, move_time, objection, conduct }
    }

    fn note<T>(&mut self, task: Task, result: Result<T, Fault>) -> Result<T, Fault> {
        (self.conduct.task, self.conduct.has_answered) = (task, result.is_ok());
        (self.conduct.exchange, self.conduct.is_awaited) =
            self.tap.with(|recording| (recording.last.clone(), !recording.is_broken));
        result
    }

    fn has_had_enough(&mut self) -> bool {
        let now = self.hall_clock.now();
        now - *self.first_asked.get_or_insert(now) >= GAME_TIME || self.conduct.moves >= GAME_MOVES
    }

    async fn await_late_move(&mut self, asked: Moment) {
        let has_ended = self.agent.owes_a_reply()
            && self.hall_clock.within(LINGER, self.agent.catch_up()).await.is_some();
        if has_ended && !self.tap.with(|recording| recording.is_broken) {
            self.conduct.came_after = Some(self.move_time + (self.hall_clock.now() - asked));
            self.conduct.exchange =
                self.tap.with(|recording| Exchange { unfinished: None, ..recording.last.clone() });
        }
    }

    fn was_ignored(&self) -> bool {
        self.live.progress().plays.last().is_some_and(|play| play.kind == PlayKind::Passed)
    }
}

#[async_trait]
impl Player for Candidate<'_> {
    async fn prepare(
        &mut self,
        seat_view: SeatView<'_>,
        bot_seed: BotSeed,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let is_new = self.tap.with(|recording| {
            recording.stderr.clear();
            recording.lives == 0
        });
        let mut task = Task::Chore;
        if is_new {
            let name = self.agent.introduce(transcript).await;
            self.note(Task::Start, name)?;
            // A refusal to give its name excuses nothing.
            if self.tap.with(|recording| std::mem::take(&mut recording.said)).is_empty() {
                task = Task::Start;
            }
        }
        let prepared = self.agent.prepare(seat_view, bot_seed, transcript).await;
        let said = self.tap.with(|recording| recording.said.clone());
        self.conduct.has_refused =
            is_new && said.iter().any(|line| self.reader.read(line) == Reading::Refusal);
        self.note(task, prepared)
    }

    async fn choose(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Choice, Fault> {
        let task = if step == GameStep::Again { Task::Retry } else { Task::Move };
        if task == Task::Move && self.has_had_enough() {
            return Err(Fault::OpponentResigned);
        }
        let asked = self.hall_clock.now();
        let choice = self.agent.choose(step, seat_view, clock, transcript).await;
        let choice = self.note(task, choice);
        match &choice {
            Ok(Choice { text, spent, .. }) => {
                self.move_time += *spent;
                let ignored = |why| format!("answered {}, which the rules ignore; {why}", quote(text));
                self.objection = seat_view.validate_move(text).err().map(ignored);
            }
            Err(Fault::Player(Reason::Timeout, _)) => self.await_late_move(asked).await,
            Err(_) => {}
        }
        choice
    }

    async fn inform(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        if step != GameStep::Moved {
            self.conduct.position = seat_view.view();
            return self.agent.inform(step, seat_view, transcript).await;
        }
        if let Some(why) = self.objection.take().filter(|_| self.was_ignored()) {
            return Err(Fault::Player(Reason::Illegal, why));
        }
        self.conduct.moves += 1;
        self.conduct.slowest_move = self.conduct.slowest_move.max(std::mem::take(&mut self.move_time));
        self.conduct.has_survived_collision |= self.conduct.task == Task::Retry;
        self.agent
            .inform(step, seat_view, transcript)
            .await
            .or_else(|fault| self.note(Task::Chore, Err(fault)))
    }

    async fn leave(&mut self, forfeited: bool) -> AgentReport {
        self.agent.leave(forfeited).await
    }
}
