//! The secret by which a server knows a client again, kept in a file that the client holds locked.
//!
//! The same user's same command in the same folder finds the same file after a restart. While that
//! file is locked it takes the next one, so clients that run at once are separate entrants. A file
//! that cannot lie in the client's folder lies in the user's state folder, under the same name.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::Journal;
use crate::util::os::private_file;
use crate::util::{digest, secret};

const CLIENTS_PER_COMMAND: usize = 4096;

pub struct Identity {
    pub key: String,
    /// Where the key and the journal lie.
    pub folder: PathBuf,
    _lock: File,
}

impl Identity {
    /// Claims an identity for `command` in `folder`, by preference one last used with `server`, and
    /// opens its journal.
    pub fn claim(folder: &Path, command: &str, server: &str) -> io::Result<(Self, Journal)> {
        // The file's name depends on the machine and the path, so copying the folder does not copy the entrant.
        let (machine, place) = (gethostname::gethostname(), real_path(folder)?);
        let stem = digest(format!("{}\n{}\n{command}", machine.display(), place.display()));
        let names = || (1..=CLIENTS_PER_COMMAND).map(|number| format!("{}-{number}.key", &stem[..12]));
        let store = KeyStore::new(folder, server);
        let earlier = names().take_while(|name| store.paths(name).any(|path| path.exists()));
        for name in earlier.filter(|name| store.was_here(name)).chain(names()) {
            match store.claim(&name) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                claimed => return claimed,
            }
        }
        Err(io::Error::other(format!("{CLIENTS_PER_COMMAND} clients with this command are running")))
    }
}

/// The path without links, which is the same before and after the folder is made.
fn real_path(folder: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(folder)?;
    match (folder.canonicalize(), folder.parent(), folder.file_name()) {
        (Err(_), Some(parent), Some(name)) => Ok(real_path(parent)?.join(name)),
        (real, ..) => real,
    }
}

/// The lines of a key's file. Each is empty if the file lacks it.
#[derive(Default)]
struct KeyFile {
    key: String,
    server: String,
    user: String,
}

impl KeyFile {
    fn read(file: &File) -> Self {
        let mut text = String::new();
        let _a_spoilt_file_is_replaced = file.take(1024).read_to_string(&mut text);
        let line = |number| text.lines().nth(number).unwrap_or_default().to_owned();
        Self { key: line(0), server: line(1), user: line(2) }
    }

    fn write(&self, mut file: &File) -> io::Result<()> {
        let text = format!("{}\n{}\n{}\n", self.key, self.server, self.user);
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)?;
        file.sync_all()
    }
}

/// The two places for one user's keys.
struct KeyStore<'a> {
    /// The client's folder, which other people may use too.
    folder: &'a Path,
    state: Option<PathBuf>,
    server: &'a str,
    /// A hash of the home folder, which tells users apart where a file's owner does not.
    user: String,
}

impl<'a> KeyStore<'a> {
    fn new(folder: &'a Path, server: &'a str) -> Self {
        let base = etcetera::choose_base_strategy().ok();
        let user =
            digest(base.as_ref().map_or(&[][..], |base| base.home_dir().as_os_str().as_encoded_bytes()));
        // Windows has no state folder, and keeps such files in %LOCALAPPDATA%.
        let state = base.map(|base| base.state_dir().unwrap_or_else(|| base.cache_dir()));
        Self { folder, state: state.map(|state| state.join("matchhall-client")), server, user }
    }

    fn paths(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.state.as_deref().into_iter().chain([self.folder]).map(move |folder| folder.join(name))
    }

    fn in_state(&self, name: &str) -> Option<File> {
        File::open(self.state.as_ref()?.join(name)).ok()
    }

    /// The file in the client's folder, if it is this user's.
    fn in_folder(&self, name: &str) -> Option<(File, KeyFile)> {
        let file = File::open(self.folder.join(name)).ok()?;
        let record = KeyFile::read(&file);
        let is_ours = is_owned(&file.metadata().ok()?) && ["", &self.user].contains(&&*record.user);
        is_ours.then_some((file, record))
    }

    fn was_here(&self, name: &str) -> bool {
        let record = self.in_state(name).map(|file| KeyFile::read(&file));
        record.or_else(|| Some(self.in_folder(name)?.1)).is_some_and(|record| record.server == self.server)
    }

    /// Fails with `WouldBlock` if a running client has this name.
    fn claim(&self, name: &str) -> io::Result<(Identity, Journal)> {
        // A key that has once gone to the state folder stays there, whatever becomes of the other folder.
        if self.in_state(name).is_none() {
            match self.claim_in_folder(name) {
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => {}
                claimed => return claimed,
            }
        }
        let own = self.in_folder(name);
        if own
            .as_ref()
            .is_some_and(|(file, _)| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let state = self.state.as_ref().ok_or_else(|| io::Error::other("this user has no home folder"))?;
        let claimed =
            open(state, name).and_then(|file| self.take(file, state, name, own.map(|(_, own)| own.key)));
        claimed.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", state.display())))
    }

    fn claim_in_folder(&self, name: &str) -> io::Result<(Identity, Journal)> {
        let file = open(self.folder, name)?;
        if self.in_folder(name).is_none() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.take(file, self.folder, name, None)
    }

    /// Locks the file. If it has no key yet, it gets the `earlier` one or else a new one.
    fn take(
        &self,
        file: File,
        folder: &Path,
        name: &str,
        earlier: Option<String>,
    ) -> io::Result<(Identity, Journal)> {
        file.try_lock()?;
        let mut keys = [KeyFile::read(&file).key].into_iter().chain(earlier);
        let key = keys.find(|key| !key.is_empty()).unwrap_or_else(secret);
        KeyFile { key: key.clone(), server: self.server.to_owned(), user: self.user.clone() }.write(&file)?;
        let journal = Journal::open(folder.join(name).with_extension("log"))?;
        Ok((Identity { key, folder: folder.to_owned(), _lock: file }, journal))
    }
}

fn open(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    private_file().read(true).write(true).create(true).open(folder.join(name))
}

/// Whether the file belongs to the user who runs this process.
#[cfg(unix)]
fn is_owned(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(file) == rustix::process::geteuid().as_raw()
}

/// The standard library does not name a file's owner on Windows, so there the home folder decides alone.
#[cfg(windows)]
fn is_owned(_file: &Metadata) -> bool {
    true
}
