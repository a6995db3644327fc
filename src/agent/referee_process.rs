//! The process of a referee program. It is the organiser's own, so it is never confined as agents are.

use std::path::Path;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::task::unconstrained;
use tokio_util::codec::FramedRead;
use tokio_util::task::TaskTracker;

use super::command::{SearchPath, command_line};
use super::process::{Child, Log};
use super::program::Program;
use crate::util::lines::LineCodec;
use crate::util::movable::Movable;
use crate::util::os;
use crate::util::text::quote;

/// An answer holds every seat's view, picture and legal moves, so it may be longer than an agent's line.
const LINE_LIMIT_MIB: usize = 1;

/// Makes the command that runs a referee program.
pub type Launch = Arc<dyn Fn() -> std::process::Command + Send + Sync>;

/// Its errors follow the words "the referee".
pub struct RefereeProcess {
    stdin: ChildStdin,
    stdout: FramedRead<Movable<ChildStdout>, LineCodec>,
    child: Child,
    log: Log,
}

impl RefereeProcess {
    /// Finds a file, a folder or a command line as an agent's is found: beside `config` first.
    pub fn find(text: &str, config: Option<&Path>) -> Result<Launch, String> {
        let places = SearchPath { list: config };
        let program = match places.find(text) {
            Some(folder) if folder.is_dir() => Program::from_folder(&folder)?,
            Some(file) => Program::from_file(&file)?,
            None if text.is_empty() => return Err("it is empty; expected a file or a command".to_owned()),
            None => command_line(text, places)?.1,
        };
        Ok(Arc::new(move || program.command().into_std()))
    }

    pub fn start(launch: &Launch) -> Result<Self, String> {
        let log = Log::new();
        let (child, stdin, stdout) = Child::spawn(launch().into(), &log, &TaskTracker::new())
            .map_err(|error| format!("could not be started: {error}"))?;
        let stdout = Movable::new(stdout, os::reopen_pipe);
        Ok(Self { stdin, stdout: FramedRead::new(stdout, LineCodec::new(LINE_LIMIT_MIB << 20)), child, log })
    }

    /// Sends a line and awaits one, for as long as that takes.
    pub async fn ask(&mut self, question: &str) -> Result<String, String> {
        if let Some(Some(Ok(line))) = unconstrained(self.stdout.next()).now_or_never() {
            return Err(format!("said {} unasked; expected one line for each", quote(&line.text())));
        }
        if self.stdin.write_all(format!("{question}\n").as_bytes()).await.is_err() {
            return Err(self.child.explain("closed its standard input").await.to_string());
        }
        let line = tokio::select! {
            biased;
            line = self.stdout.next() => line,
            exit = self.child.exited() => return Err(exit.to_string()),
        };
        match line {
            Some(Ok(line)) if line.cut => Err(format!("wrote a line of more than {LINE_LIMIT_MIB} MiB")),
            Some(Ok(line)) => Ok(line.text().into_owned()),
            _ => Err(self.child.explain("closed its standard output").await.to_string()),
        }
    }

    /// What it has written to standard error since the last call.
    pub async fn take_stderr(&self) -> String {
        self.log.take().await
    }
}
