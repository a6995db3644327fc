//! Runs a built-in bot as if it were a process, with its thinking off the runtime's thread.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::task::{JoinHandle, spawn_blocking};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::connection::AgentError;
use super::timeout::Pipe;
use crate::game::bot::{Bot, Response, Timer};
use crate::util::os;
use crate::util::short_text::ShortText;

/// The real time since a bot was asked.
pub struct Stopwatch {
    started: Instant,
    unwanted: CancellationToken,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: Instant::now(), unwanted: CancellationToken::new() }
    }
}

impl Timer for Stopwatch {
    fn spent(&self) -> Duration {
        if self.unwanted.is_cancelled() { Duration::MAX } else { self.started.elapsed() }
    }
}

struct Thinking {
    thread: JoinHandle<(Box<dyn Bot>, String)>,
    _stop_when_dropped: DropGuard,
}

pub struct BotPipe {
    /// `None` while it is thinking, and after it has panicked.
    bot: Option<Box<dyn Bot>>,
    thinking: Option<Thinking>,
    lines: VecDeque<ShortText>,
    /// It thinks at the lowest priority.
    is_low_priority: bool,
}

impl BotPipe {
    pub fn new(bot: Box<dyn Bot>, is_low_priority: bool) -> Self {
        Self { bot: Some(bot), thinking: None, lines: VecDeque::new(), is_low_priority }
    }

    async fn finish_thinking(&mut self) {
        if let Some(thinking) = &mut self.thinking {
            let (bot, reply) = (&mut thinking.thread).await.ok().unzip();
            (self.bot, self.thinking) = (bot, None);
            self.say(&reply.unwrap_or_default());
        }
    }

    fn say(&mut self, reply: &str) {
        self.lines = reply.trim_end().lines().map(ShortText::from).collect();
    }
}

/// A thread cannot get its priority back, so the work gets one of its own.
fn at_low_priority<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let thread = std::thread::spawn(|| {
        os::lower_thread_priority(19);
        work()
    });
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn broken() -> AgentError {
    AgentError::Exited("failed inside the built-in bot".to_owned())
}

impl Pipe for BotPipe {
    async fn send(&mut self, text: &str) -> Result<(), AgentError> {
        self.finish_thinking().await;
        let mut bot = self.bot.take().ok_or_else(broken)?;
        match bot.hear(text) {
            Response::Silence => {}
            Response::Say(reply) => self.say(&reply),
            Response::Think => {
                let stopwatch = Stopwatch::start();
                let _stop_when_dropped = stopwatch.unwanted.clone().drop_guard();
                let think = move || {
                    let reply = bot.think(&stopwatch);
                    (bot, reply)
                };
                let thread = if self.is_low_priority {
                    spawn_blocking(|| at_low_priority(think))
                } else {
                    spawn_blocking(think)
                };
                self.thinking = Some(Thinking { thread, _stop_when_dropped });
                return Ok(());
            }
        }
        self.bot = Some(bot);
        Ok(())
    }

    async fn receive(&mut self) -> Result<ShortText, AgentError> {
        self.finish_thinking().await;
        match self.lines.pop_front() {
            Some(line) => Ok(line),
            None if self.bot.is_none() => Err(broken()),
            None => std::future::pending().await,
        }
    }
}
