//! The client's log of every message with its time, which an entrant can use to dispute a result.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::net::wire::Message;
use crate::util::os::private_file;

/// At this size the file becomes `.old`, replacing the one before.
const SIZE_LIMIT: u64 = 16 << 20;

/// Lines of the form `UNIX-TIME WHO MESSAGE`. The default keeps nothing.
#[derive(Default)]
pub struct Journal(Option<OpenJournal>);

struct OpenJournal {
    path: PathBuf,
    file: BufWriter<File>,
    size: u64,
}

impl OpenJournal {
    fn new(path: PathBuf) -> io::Result<Self> {
        let file = private_file().create(true).append(true).open(&path)?;
        Ok(Self { size: file.metadata()?.len(), file: BufWriter::new(file), path })
    }

    fn write(&mut self, who: &str, line: &[u8], flush: bool) -> io::Result<()> {
        if self.size >= SIZE_LIMIT {
            fs::rename(&self.path, self.path.with_extension("old"))?;
            *self = Self::new(self.path.clone())?;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let stamp = format!("{}.{:03} {who} ", now.as_secs(), now.subsec_millis());
        self.file.write_all(stamp.as_bytes())?;
        self.file.write_all(line)?;
        self.size += (stamp.len() + line.len()) as u64;
        if flush { self.file.flush() } else { Ok(()) }
    }
}

impl Journal {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self(Some(OpenJournal::new(path)?)))
    }

    /// Heartbeats are not logged, but each one flushes the file.
    pub fn record(&mut self, who: &str, message: &Message) {
        match &mut self.0 {
            Some(_) if message.is_counted() => {
                self.write(who, &message.encode(), matches!(message, Message::Result(_)));
            }
            Some(open) => drop(open.file.flush()),
            None => {}
        }
    }

    pub fn note(&mut self, text: &str) {
        self.write("link", format!("{text}\n").as_bytes(), true);
    }

    fn write(&mut self, who: &str, line: &[u8], flush: bool) {
        if let Some(open) = &mut self.0
            && let Err(error) = open.write(who, line, flush)
        {
            tracing::warn!("{} can no longer be kept: {error}", open.path.display());
            self.0 = None;
        }
    }
}
