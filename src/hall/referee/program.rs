//! Consults the referee program of a custom game.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::VerboseOutput;
use crate::agent::{Launch, RefereeProcess};
use crate::game::referee_program::{HELLO, Refusal, read_object};
use crate::game::{Game, Greeting};
use crate::games::Plan;
use crate::util::hall_clock::HallClock;
use crate::util::text::{last_lines, one_line, quote, seconds};
use crate::util::{lock, os};

/// The most processes that are kept running between games.
const IDLE_LIMIT: usize = 64;
/// The least time for an answer, however short `--startup` is.
const LEAST_ANSWER_TIME: Duration = Duration::from_secs(1);
/// How much of its standard error is shown with a fault: the last lines, and the start of each.
const LINES_SHOWN: usize = 20;
const WIDTH_SHOWN: usize = 300;
/// The most characters shown of why a program cannot referee.
const REFUSAL_LIMIT: usize = 1000;

/// How far a referee program has shown that it works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    #[default]
    None,
    RulesOnMoves,
    FinishesGames,
}

/// A question and its answer.
type Exchange = (String, Arc<str>);

/// Keeps an event's referee programs running between games.
#[derive(Clone)]
pub struct RefereePool {
    idle: Arc<Mutex<Vec<RefereeProcess>>>,
    /// A hundred interpreters starting at once would starve the agents that are playing.
    starts: Arc<Semaphore>,
    proof: Arc<AtomicU8>,
}

impl RefereePool {
    pub fn proof(&self) -> Proof {
        [Proof::None, Proof::RulesOnMoves, Proof::FinishesGames]
            [usize::from(self.proof.load(Ordering::Relaxed))]
    }

    pub fn raise_proof(&self, shown: Proof) {
        // Every move of a custom game comes here, on any thread, and nearly always only reads.
        if shown > self.proof() {
            self.proof.fetch_max(shown as u8, Ordering::Relaxed);
        }
    }
}

impl Default for RefereePool {
    fn default() -> Self {
        Self {
            idle: Arc::default(),
            starts: Arc::new(Semaphore::new(os::core_count())),
            proof: Arc::default(),
        }
    }
}

/// One game's use of the program. A game with rules of its own never asks it anything.
///
/// An error is a line about the referee, and then its standard error, if it wrote any.
pub struct RefereeProgram {
    pub(super) launch: Option<Launch>,
    pub(super) pool: RefereePool,
    hall_clock: HallClock,
    answer_time: Duration,
    /// It is taken out while it is asked, so a process that failed or was interrupted is never used again.
    process: Option<RefereeProcess>,
    /// All that it has answered in this game, which the limits on a game's length bound.
    pub(super) history: Vec<Exchange>,
    /// Who hears each line, and under what name.
    pub(super) echo: Option<(VerboseOutput, String)>,
}

impl Drop for RefereeProgram {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            let mut idle = lock(&self.pool.idle);
            if idle.len() < IDLE_LIMIT {
                idle.push(process);
            }
        }
    }
}

impl RefereeProgram {
    pub(super) fn new(plan: &Plan, pool: RefereePool, hall_clock: HallClock) -> Self {
        let launch = plan.referee.as_ref().and_then(|referee| referee.launch.clone());
        let answer_time = plan.control.startup.max(LEAST_ANSWER_TIME);
        Self { launch, pool, hall_clock, answer_time, process: None, history: Vec::new(), echo: None }
    }

    /// Has the program start `game`, and returns what it said.
    pub(super) async fn start(&mut self, game: &mut dyn Game) -> Result<Option<Arc<str>>, String> {
        let Some(question) = game.question(None) else { return Ok(None) };
        self.process = lock(&self.pool.idle).pop();
        // A process that has exited between games is replaced, which is no fault.
        if let Some(process) = &self.process {
            let _of_its_last_game = process.take_stderr().await;
            if let Ok(answer) = self.consult(&question, game).await {
                return Ok(Some(answer));
            }
        }
        self.greet().await?;
        self.consult(&question, game).await.map(Some)
    }

    /// Asks one of `game`'s questions, gives the answer to the game, and returns it too.
    pub(super) async fn consult(&mut self, question: &str, game: &mut dyn Game) -> Result<Arc<str>, String> {
        let answer: Arc<str> = self.ask(question, |answer| game.hear(answer).map(|()| answer.into())).await?;
        self.history.push((question.to_owned(), answer.clone()));
        Ok(answer)
    }

    pub(super) fn note_move_that_stood(&self) {
        if !self.history.is_empty() {
            self.pool.raise_proof(Proof::RulesOnMoves);
        }
    }

    pub(super) fn note_end_of_game(&self) {
        if self.history.len() > 1 {
            self.pool.raise_proof(Proof::FinishesGames);
        }
    }

    /// Leads a new process through `history`, and says whether it then fails on `question`. `None` if it does not
    /// answer as before. `game` only judges the form of the last answer.
    pub(super) async fn fails_again(
        &mut self,
        history: &[Exchange],
        question: &str,
        game: &mut dyn Game,
    ) -> Option<bool> {
        self.greet().await.ok()?;
        for (question, before) in history {
            self.ask(question, |answer| Ok(answer == &**before)).await.ok().filter(|&is_same| is_same)?;
        }
        Some(self.ask(question, |answer| game.hear(answer)).await.is_err())
    }

    /// Whether a new process answers `start`, and then fails on `question`.
    pub(super) async fn fails_at_start(&mut self, start: &str, question: &str, game: &mut dyn Game) -> bool {
        self.greet().await.is_ok()
            && self.ask(start, |_| Ok(())).await.is_ok()
            && self.ask(question, |answer| game.hear(answer)).await.is_err()
    }

    pub(super) async fn greet(&mut self) -> Result<Greeting, String> {
        let starts = self.pool.starts.clone();
        let _turn = starts.acquire().await;
        let gone = "this event began with a referee that is no longer named; name it again, or use --fresh";
        let process = RefereeProcess::start(self.launch.as_ref().ok_or(gone)?);
        self.process = Some(process.map_err(|why| format!("the referee {why}"))?);
        let read = |line: &str| match read_object(line) {
            Ok(Refusal { error }) => Ok(Err(one_line(&error, REFUSAL_LIMIT))),
            Err(_) => Greeting::read(line).map(Ok),
        };
        self.ask(HELLO, read).await?
    }

    async fn ask<T>(
        &mut self,
        question: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut process = self.process.take().ok_or("the referee is not running")?;
        self.show('>', question).await;
        let answer =
            self.hall_clock.within(self.answer_time, process.ask(question)).await.unwrap_or_else(|| {
                let time = seconds(self.answer_time);
                Err(format!("gave no answer within {time}; it must end each line and flush its output"))
            });
        if let Ok(answer) = &answer {
            self.show('<', answer).await;
        }
        let understand =
            |answer: String| read(&answer).map_err(|why| format!("answered {}: {why}", quote(&answer)));
        match answer.and_then(understand) {
            Ok(meaning) => {
                if self.echo.is_some() {
                    for line in process.take_stderr().await.lines() {
                        self.show('#', line).await;
                    }
                }
                self.process = Some(process);
                Ok(meaning)
            }
            Err(why) => {
                let stderr = quote_stderr(&process.take_stderr().await);
                Err(format!("the referee, when sent {question}, {why}{stderr}"))
            }
        }
    }

    async fn show(&self, mark: char, text: &str) {
        if let Some((verbose_output, name)) = &self.echo {
            verbose_output.say(format!("{name} {mark} {text}")).await;
        }
    }
}

/// The lines are indented, so that nobody takes them for the hall's own.
fn quote_stderr(stderr: &str) -> String {
    let last = last_lines(stderr, LINES_SHOWN);
    let shown: String = last.map(|line| format!("\n  {}", one_line(line, WIDTH_SHOWN))).collect();
    if shown.is_empty() { shown } else { format!("\nStandard error of the referee:{shown}") }
}
