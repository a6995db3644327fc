//! Writes down one seat's side of a game.

use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use memchr::memchr_iter;

use crate::agent::connection::AgentReport;
use crate::hall::live_games::transcript_log;
use crate::tournament::Evidence;
use crate::util::capped_log::CappedLog;
use crate::util::hall_clock::{HallClock, Moment};
use crate::util::lock;
use crate::util::text::count;

/// Of a prompt with more lines than this, only the first is kept.
const LINES_KEPT: usize = 3;
/// The bytes kept at each end of a long line in such a prompt.
const ENDS_KEPT: usize = 40;

/// What is left to wait for, if the reader of the output is slow.
type Delivery = Option<BoxFuture<'static, ()>>;

/// Takes a running account of games, for `--verbose`.
#[derive(Clone)]
pub struct VerboseOutput {
    output: Arc<dyn Fn(String) -> Delivery + Send + Sync>,
    /// It gets every line exchanged.
    pub wants_lines: bool,
    pub wants_positions: bool,
}

impl VerboseOutput {
    pub fn new(output: impl Fn(String) -> Delivery + Send + Sync + 'static) -> Self {
        Self { output: Arc::new(output), wants_lines: true, wants_positions: true }
    }

    pub async fn say(&self, text: String) {
        if let Some(delivery) = (self.output)(text) {
            delivery.await;
        }
    }
}

/// Lines of the form `SECONDS MARK TEXT`, where `>` went to the agent, `<` came from it, and `#`
/// is a note.
pub struct Transcript {
    log: Arc<Mutex<CappedLog>>,
    hall_clock: HallClock,
    started: Moment,
    /// Who else hears each line, and under what name.
    echo: Option<(VerboseOutput, String)>,
}

impl Transcript {
    pub fn new(hall_clock: HallClock, echo: Option<(VerboseOutput, String)>) -> Self {
        Self::writing_to(transcript_log(), hall_clock, echo)
    }

    pub(super) fn writing_to(
        log: Arc<Mutex<CappedLog>>,
        hall_clock: HallClock,
        echo: Option<(VerboseOutput, String)>,
    ) -> Self {
        Self { log, started: hall_clock.now(), hall_clock, echo }
    }

    pub(super) async fn sent(&mut self, text: &str) {
        let summary = self.keep_sent(text);
        if self.echo.is_some() {
            for line in summary.as_deref().unwrap_or(text).split('\n') {
                Box::pin(self.echo('>', line)).await;
            }
        }
    }

    /// Returns the line that was kept in place of a prompt with too many lines.
    fn keep_sent(&self, text: &str) -> Option<String> {
        let (now, mut breaks) = (self.hall_clock.now(), memchr_iter(b'\n', text.as_bytes()));
        let (mut ends, mut lines) = ([text.len(); LINES_KEPT], 1);
        for end in breaks.by_ref().take(LINES_KEPT) {
            (ends[lines - 1], lines) = (end, lines + 1);
        }
        if lines > LINES_KEPT {
            let first = text.lines().next().unwrap_or_default();
            let summary = format!("{first} [and {}]", count(LINES_KEPT + breaks.count(), "more line"));
            self.write(now, '>', &[&summary]);
            return Some(summary);
        }
        let mut start = 0;
        for &end in &ends[..lines] {
            let line = &text[std::mem::replace(&mut start, end + 1)..end];
            // A list of all the moves so far, sent before each move, would soon fill the transcript.
            if lines > 1 && line.len() > 3 * ENDS_KEPT {
                let (head, tail) =
                    (line.floor_char_boundary(ENDS_KEPT), line.ceil_char_boundary(line.len() - ENDS_KEPT));
                self.write(now, '>', &[&line[..head], "[...]", &line[tail..]]);
            } else {
                self.write(now, '>', &[line]);
            }
        }
        None
    }

    /// Shows a line that is not kept.
    pub(super) async fn echo(&self, mark: char, text: &str) {
        if let Some((verbose_output, name)) = &self.echo {
            verbose_output.say(format!("{name} {mark} {text}")).await;
        }
    }

    /// Keeps a line that has been shown.
    pub(super) fn keep_heard(&mut self, text: &str) {
        self.write(self.hall_clock.now(), '<', &[text]);
    }

    pub(super) async fn heard(&mut self, text: &str) {
        self.keep_heard(text);
        if self.echo.is_some() {
            Box::pin(self.echo('<', text)).await;
        }
    }

    pub(super) async fn note(&mut self, text: &str) {
        self.write(self.hall_clock.now(), '#', &[text]);
        self.echo('#', text).await;
    }

    /// This runs several times for each move, so it does without `format!`.
    fn write(&self, at: Moment, mark: char, parts: &[&str]) {
        let time = at - self.started;
        let digit = |unit: u32| b'0' + (time.subsec_millis() / unit % 10) as u8;
        let mut log = lock(&self.log);
        match time.as_secs() {
            seconds @ ..10 => log.push(&[b'0' + seconds as u8]),
            seconds => log.push(itoa::Buffer::new().format(seconds).as_bytes()),
        }
        log.push(&[b'.', digit(100), digit(10), digit(1), b' ', mark as u8, b' ']);
        parts.iter().for_each(|part| log.push(part.as_bytes()));
        log.push(b"\n");
    }

    pub(super) fn close(self, AgentReport { stderr, notes, flag, .. }: AgentReport) -> Evidence {
        let started = self.started;
        for (at, note) in notes.into_iter().filter(|(at, _)| *at >= started) {
            self.write(at, '#', &["link: ", &note]);
        }
        Evidence { transcript: lock(&self.log).take(), stderr, flag }
    }
}
