//! Reads commands, and lets a later `stop` or Ctrl-C stop the command that is running.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, sync_channel};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::files::cache_folder;
use super::request::{Command, Request};
use super::settings::Mode;
use crate::util::files::read_text;
use crate::util::text::{NOT_UTF_8, before_comment, decode};

const LINE_LIMIT: usize = 64 * 1024;
/// How many lines are read ahead of the command that is running, in search of a `stop`.
const QUEUE_LIMIT: usize = 256;
const FILE_LIMIT_MIB: u64 = 256;

/// Commands are numbered as they are read, so a `stop` reaches just those before it, however soon it comes.
#[derive(Clone, Default)]
pub struct StopFlags(Arc<Counters>);

#[derive(Default)]
struct Counters {
    read: AtomicU64,
    running: AtomicU64,
    /// A command must stop if its number is below one of these. Ctrl-C sets the first, and `stop` the second.
    interrupted_below: AtomicU64,
    stopped_below: AtomicU64,
    /// A `stop` interrupts a command only in UCGI mode. In console mode it waits for the command to end.
    is_asynchronous: AtomicBool,
    is_waiting: AtomicBool,
}

impl StopFlags {
    /// Marks command `number` as running, and returns a function that says whether it must stop.
    pub fn watch(&self, number: u64) -> impl Fn() -> bool + Sync {
        self.0.running.store(number, Relaxed);
        move || {
            number < self.0.interrupted_below.load(Relaxed)
                || number < self.0.stopped_below.load(Relaxed) && self.0.is_asynchronous.load(Relaxed)
        }
    }

    /// Stops the command that is running. Returns false if there is none, or if it was already interrupted.
    pub fn interrupt(&self) -> bool {
        let next = self.0.running.load(Relaxed) + 1;
        self.0.interrupted_below.swap(next, Relaxed) < next && !self.0.is_waiting.load(Relaxed)
    }

    pub fn was_interrupted(&self) -> bool {
        self.0.interrupted_below.load(Relaxed) > self.0.running.load(Relaxed)
    }

    fn number_line(&self, line_in_file: u64, text: Result<String, String>) -> Line {
        let number = self.0.read.fetch_add(1, Relaxed) + 1;
        let request =
            text.as_deref().ok().filter(|text| text.len() < 16).and_then(|text| Request::parse(text).ok());
        if request.is_some_and(|request| matches!(request.command, Command::Stop | Command::Quit)) {
            self.0.stopped_below.store(number, Relaxed);
        }
        Line { number, line_in_file, text }
    }
}

pub struct Line {
    pub number: u64,
    pub line_in_file: u64,
    pub text: Result<String, String>,
}

pub struct Input {
    /// `None` is standard input.
    pub file: Option<PathBuf>,
    stops: StopFlags,
    source: InputSource,
}

enum InputSource {
    Editor(Box<DefaultEditor>),
    Stream(Receiver<Line>),
}

impl Input {
    pub fn open(file: Option<PathBuf>, mode: Mode, stops: &StopFlags) -> Result<Self, String> {
        let editor =
            (file.is_none() && mode == Mode::Console && io::stdin().is_terminal()).then(DefaultEditor::new);
        let source = match (editor, &file) {
            (Some(Ok(mut editor)), _) => {
                let _none_yet = history().map(|file| editor.load_history(&file));
                InputSource::Editor(Box::new(editor))
            }
            (_, None) => read_ahead(io::stdin(), stops.clone()),
            (_, Some(file)) if file.is_file() => {
                read_ahead(io::Cursor::new(read_text(file, FILE_LIMIT_MIB)?), stops.clone())
            }
            // A named pipe is read as its lines arrive.
            (_, Some(file)) => read_ahead(
                File::open(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?,
                stops.clone(),
            ),
        };
        Ok(Self { file, stops: stops.clone(), source })
    }

    pub fn next(&mut self, is_asynchronous: bool) -> Option<Line> {
        let counters = &self.stops.0;
        // Ctrl-C ends a script, and not just one of its lines.
        if self.stops.was_interrupted() && matches!(self.source, InputSource::Stream(_)) {
            return None;
        }
        counters.is_asynchronous.store(is_asynchronous, Relaxed);
        counters.is_waiting.store(true, Relaxed);
        let line = match &mut self.source {
            InputSource::Stream(lines) => lines.recv().ok(),
            InputSource::Editor(editor) => prompt(editor).map(|text| self.stops.number_line(0, Ok(text))),
        };
        counters.is_waiting.store(false, Relaxed);
        line
    }
}

fn history() -> Option<PathBuf> {
    Some(cache_folder()?.join("crossword-history"))
}

fn prompt(editor: &mut DefaultEditor) -> Option<String> {
    match editor.readline("crossword> ") {
        Ok(text) => {
            let _only_a_convenience =
                editor.add_history_entry(&text).map(|_| history().map(|file| editor.append_history(&file)));
            Some(text)
        }
        Err(ReadlineError::Interrupted) => Some(String::new()),
        Err(_) => None,
    }
}

fn read_ahead(stream: impl Read + Send + 'static, stops: StopFlags) -> InputSource {
    let (sender, lines) = sync_channel(QUEUE_LIMIT);
    std::thread::spawn(move || {
        let mut stream = BufReader::new(stream);
        for line_in_file in 1.. {
            let mut bytes = Vec::new();
            let text = match (&mut stream).take(LINE_LIMIT as u64).read_until(b'\n', &mut bytes) {
                Ok(0) | Err(_) => return,
                Ok(LINE_LIMIT) if !bytes.ends_with(b"\n") => {
                    Err(format!("the line is longer than {} KiB", LINE_LIMIT >> 10))
                }
                Ok(_) => match decode(&bytes) {
                    line if line.check(before_comment).is_err() => Err(NOT_UTF_8.to_owned()),
                    line => Ok(line.text),
                },
            };
            let is_cut = bytes.len() == LINE_LIMIT && !bytes.ends_with(b"\n");
            if sender.send(stops.number_line(line_in_file, text)).is_err() {
                return;
            } else if is_cut {
                // The error is sent before the rest is skipped, since the line may never end.
                let _the_end_shows_next = stream.skip_until(b'\n');
            }
        }
    });
    InputSource::Stream(lines)
}
