//! A chess program that talks through `plays.txt`, made to look as if it read and wrote lines.
//!
//! The files are tiny and local, so they are read and written on the runtime's thread.

use std::collections::VecDeque;
use std::fs::{self, File, FileTimes};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use tokio::process::ChildStdin;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout};

use super::protocol::{END, NEW, START, STATE_FILES};
use crate::agent::Launcher;
use crate::agent::confine::{ProcessControl, SandboxAccess};
use crate::agent::connection::{AGENT_LINE_LIMIT, AgentError};
use crate::agent::process::{Child, Log};
use crate::agent::program::{OwnFiles, Program};
use crate::agent::timeout::Pipe;
use crate::util::os;
use crate::util::short_text::ShortText;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// The least time for which a record stays the last line, as with the original server.
const SHORTEST_SHOWING: Duration = Duration::from_millis(100);
/// The time for which it stays if the file system cannot tell that it has been read.
const LONGEST_SHOWING: Duration = Duration::from_secs(1);
/// The most of a program's own files that it finds in its working folder.
const LINK_LIMIT: usize = 1000;

/// One program's private copy of the folders that it expects.
struct Layout(TempDir);

impl Layout {
    fn new(program: &Program, is_sandboxed: bool) -> io::Result<Self> {
        let layout = Self(TempDir::with_prefix("matchhall-")?);
        fs::create_dir(layout.path("sprites"))?;
        fs::create_dir(layout.work())?;
        for file in STATE_FILES.into_iter().chain(["plays.txt", "sprites/chess.png"]) {
            File::create(layout.path(file))?;
        }
        if is_sandboxed && program.own_files != OwnFiles::Folder {
            return Ok(layout);
        }
        // What it would find beside itself, or by a relative path in its command, is still there.
        let files =
            program.arguments.iter().chain([&program.path]).map(Path::new).filter(|path| path.is_absolute());
        let home = files.filter_map(Path::parent).take(1).map(Path::to_owned);
        for folder in [program.folder.clone().unwrap_or_else(|| ".".into())]
            .into_iter()
            .chain(home.filter(|_| !is_sandboxed))
        {
            let entries = std::path::absolute(folder).and_then(fs::read_dir).into_iter().flatten();
            for entry in entries.flatten().take(LINK_LIMIT) {
                let _the_name_is_taken = os::link(&entry.path(), &layout.work().join(entry.file_name()));
            }
        }
        Ok(layout)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn work(&self) -> PathBuf {
        self.path("ia")
    }

    /// A reader sees the old text or the new, never a part.
    fn replace(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.path("next"), text)?;
        fs::rename(self.path("next"), self.path(name))
    }

    /// Adds a record, and marks the file as unread. Returns where the record ends.
    fn append(&self, record: &str) -> io::Result<u64> {
        let mut file = File::options().append(true).open(self.path("plays.txt"))?;
        file.write_all(format!("\n{record}").as_bytes())?;
        let _then_time_alone_must_do = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
        file.stream_position()
    }

    fn has_been_read(&self) -> bool {
        let accessed = fs::metadata(self.path("plays.txt")).and_then(|file| file.accessed());
        accessed.is_ok_and(|time| time > SystemTime::UNIX_EPOCH)
    }

    fn read_from(&self, place: &mut u64) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.path("plays.txt"))?, Vec::new());
        // A program may write the file anew instead of adding to it.
        if file.metadata()?.len() < *place {
            *place = 0;
        }
        file.seek(SeekFrom::Start(*place))?;
        file.take(AGENT_LINE_LIMIT as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub struct PlaysPipe {
    child: Child,
    layout: Layout,
    /// How much of `plays.txt` has been dealt with, and what lay beyond that at the last look.
    place: u64,
    last_read: Vec<u8>,
    records: VecDeque<String>,
    /// The `[NEW]` record, which waits for the program's `START`.
    side: Option<String>,
    /// When that record was written, until the program has had time to see it.
    shown_at: Option<Instant>,
    starting: Option<oneshot::Sender<()>>,
    _stdin: ChildStdin,
}

impl PlaysPipe {
    pub async fn start(program: &Program, launcher: &Launcher) -> Result<Self, AgentError> {
        let starting = Some(launcher.wait_to_start().await);
        let layout = Layout::new(program, launcher.sandbox().is_some())
            .map_err(|error| AgentError::Hall(format!("could not be given its files: {error}")))?;
        let needs = SandboxAccess {
            folder: Some(layout.work()),
            readable: vec![layout.0.path().to_owned()],
            writable: vec![layout.path("plays.txt")],
            ..SandboxAccess::default()
        };
        let (child, _stdin, stdout) = launcher.start(program, &needs, &Log::new())?;
        child.log_too(stdout);
        let (place, last_read, records, side, shown_at) = Default::default();
        Ok(Self { child, layout, place, last_read, records, side, shown_at, starting, _stdin })
    }

    async fn pause(&mut self) -> Result<(), AgentError> {
        tokio::select! { biased; exit = self.child.exited() => Err(exit), () = sleep(POLL_INTERVAL) => Ok(()) }
    }

    /// A record has no end mark, so it is whole once the file has stopped growing.
    fn poll_file(&mut self) -> io::Result<()> {
        let bytes = self.layout.read_from(&mut self.place)?;
        if bytes == self.last_read {
            self.place += bytes.len() as u64;
            let text = String::from_utf8_lossy(&bytes);
            self.records
                .extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned));
            self.last_read.clear();
        } else {
            self.last_read = bytes;
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let (state, record) = text.rsplit_once('\n').unwrap_or(("", text));
        STATE_FILES.iter().zip(state.lines()).try_for_each(|(name, line)| self.layout.replace(name, line))?;
        self.place = self.layout.append(record)?;
        self.records.clear();
        self.last_read.clear();
        Ok(())
    }

    /// Waits until the program has read the record that was written at `shown_at`.
    async fn wait_until_read(&mut self, shown_at: Instant) -> Result<(), AgentError> {
        while shown_at.elapsed()
            < if self.layout.has_been_read() { SHORTEST_SHOWING } else { LONGEST_SHOWING }
        {
            self.pause().await?;
        }
        Ok(())
    }
}

fn file_error(error: io::Error) -> AgentError {
    match error.kind() {
        io::ErrorKind::StorageFull => AgentError::Hall(format!("could not be given its files: {error}")),
        _ => AgentError::Exited(format!("has spoilt its files ({error})")),
    }
}

impl Pipe for PlaysPipe {
    async fn send(&mut self, text: &str) -> Result<(), AgentError> {
        if text.starts_with(NEW) {
            self.side = Some(text.to_owned());
            return Ok(());
        }
        self.write(text).map_err(file_error)?;
        // The program gets a moment to act on the result before its files go.
        if text.starts_with(END) && self.wait_until_read(Instant::now()).await.is_ok() {
            let _it_may_leave_now = timeout(SHORTEST_SHOWING, self.child.exited()).await;
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<ShortText, AgentError> {
        loop {
            if let Some(shown_at) = self.shown_at {
                self.wait_until_read(shown_at).await?;
                self.shown_at = None;
                return Ok(START.into());
            }
            // Behind a client, the program may be quicker than the server's first word.
            let awaits_side = self.starting.is_some() && self.side.is_none();
            match self.records.pop_front_if(|_| !awaits_side) {
                Some(record) => match self.side.take_if(|_| record == START) {
                    Some(side) => {
                        self.write(&side).map_err(file_error)?;
                        (self.shown_at, self.starting) = (Some(Instant::now()), None);
                    }
                    None => return Ok(record.into()),
                },
                None if awaits_side => self.pause().await?,
                None => {
                    let alive = self.pause().await;
                    // The last record of a program that has exited counts too, and takes two looks.
                    (0..if alive.is_ok() { 1 } else { 2 })
                        .try_for_each(|_| self.poll_file())
                        .map_err(file_error)?;
                    if self.records.is_empty() {
                        alive?;
                    }
                }
            }
        }
    }

    fn process_control(&mut self) -> Option<&mut ProcessControl> {
        Some(&mut self.child.process_control)
    }

    async fn take_stderr(&mut self) -> String {
        self.child.log.take().await
    }
}
