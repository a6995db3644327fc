//! Writes down one seat's side of a game.

use std::fmt::Write;
use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;

use crate::base::capped::CappedLog;
use crate::base::lock;
use crate::base::text::count;
use crate::gallery::transcript_log;
use crate::link::LinkReport;
use crate::pulse::{Moment, Pulse};
use crate::tournament::Evidence;

/// Of a prompt with more lines than this, only the first is kept.
const LINES_KEPT: usize = 3;
/// The bytes kept at each end of a long line in such a prompt.
const ENDS_KEPT: usize = 40;

/// What is left to wait for, if the listener is behind.
type Delivery = Option<BoxFuture<'static, ()>>;

/// Takes a running account of games, for `--verbose`.
#[derive(Clone)]
pub struct Commentary {
    listener: Arc<dyn Fn(String) -> Delivery + Send + Sync>,
    /// It gets every line exchanged, besides each position.
    pub wants_lines: bool,
}

impl Commentary {
    pub fn new(listener: impl Fn(String) -> Delivery + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), wants_lines: true }
    }

    pub async fn say(&self, text: String) {
        if let Some(delivery) = (self.listener)(text) {
            delivery.await;
        }
    }
}

/// Lines of the form `SECONDS MARK TEXT`, where `>` went to the agent, `<` came from it, and `#`
/// is a note.
pub struct Transcript {
    log: Arc<Mutex<CappedLog>>,
    line: String,
    pulse: Pulse,
    started: Moment,
    /// Who else hears each line, and under what name.
    echo: Option<(Commentary, String)>,
}

impl Transcript {
    pub fn new(pulse: Pulse, echo: Option<(Commentary, String)>) -> Self {
        Self::writing_to(transcript_log(), pulse, echo)
    }

    pub(super) fn writing_to(
        log: Arc<Mutex<CappedLog>>,
        pulse: Pulse,
        echo: Option<(Commentary, String)>,
    ) -> Self {
        Self { log, line: String::new(), started: pulse.now(), pulse, echo }
    }

    pub(super) async fn sent(&mut self, text: &str) {
        let lines = text.bytes().filter(|&byte| byte == b'\n').count() + 1;
        if lines > LINES_KEPT {
            let first = text.lines().next().unwrap_or_default();
            return self.add('>', &format!("{first} [and {}]", count(lines - 1, "more line"))).await;
        }
        for line in text.split('\n') {
            // A list of all the moves so far, sent before each move, would soon fill the transcript.
            if lines > 1 && line.len() > 3 * ENDS_KEPT {
                let (head, tail) =
                    (line.floor_char_boundary(ENDS_KEPT), line.ceil_char_boundary(line.len() - ENDS_KEPT));
                self.echo('>', line).await;
                self.write(self.pulse.now(), '>', &[&line[..head], "[...]", &line[tail..]].concat());
            } else {
                self.add('>', line).await;
            }
        }
    }

    /// Shows a line that is not kept.
    pub(super) async fn echo(&self, mark: char, text: &str) {
        if let Some((commentary, name)) = &self.echo {
            commentary.say(format!("{name} {mark} {text}")).await;
        }
    }

    /// Keeps a line that has been shown.
    pub(super) fn keep_heard(&mut self, text: &str) {
        self.write(self.pulse.now(), '<', text);
    }

    pub(super) async fn heard(&mut self, text: &str) {
        self.add('<', text).await;
    }

    pub(super) async fn note(&mut self, text: &str) {
        self.add('#', text).await;
    }

    async fn add(&mut self, mark: char, text: &str) {
        self.write(self.pulse.now(), mark, text);
        self.echo(mark, text).await;
    }

    fn write(&mut self, at: Moment, mark: char, text: &str) {
        let time = at - self.started;
        self.line.clear();
        let _infallible = write!(self.line, "{}.{:03} ", time.as_secs(), time.subsec_millis());
        self.line.extend([mark, ' ']);
        self.line.extend([text, "\n"]);
        lock(&self.log).push(self.line.as_bytes());
    }

    pub(super) fn close(mut self, LinkReport { stderr, notes, flag, .. }: LinkReport) -> Evidence {
        let started = self.started;
        for (at, note) in notes.into_iter().filter(|(at, _)| *at >= started) {
            self.write(at, '#', &format!("link: {note}"));
        }
        Evidence { transcript: lock(&self.log).take(), stderr, flag }
    }
}
