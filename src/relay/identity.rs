//! The secret by which a server knows a client again, kept in a file that the client holds locked.
//!
//! The same command in the same folder finds the same file after a restart. While that file is
//! locked it takes the next one, so clients that run at once are separate entrants.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::base::{digest, secret};
use crate::os::private_file;

const CLIENTS_PER_COMMAND: usize = 4096;

pub struct Identity {
    pub key: String,
    /// Where this client keeps its side of the evidence.
    pub journal: PathBuf,
    _lock: File,
}

impl Identity {
    /// Claims an identity in `folder` for `command`, by preference one last used with `server`.
    pub fn claim(folder: &Path, command: &str, server: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // With the machine and the place in the name, a copied folder does not copy the entrant.
        let (machine, place) = (gethostname::gethostname(), folder.canonicalize()?);
        let stem = digest(format!("{}\n{}\n{command}", machine.display(), place.display()));
        let paths =
            || (1..=CLIENTS_PER_COMMAND).map(|number| folder.join(format!("{}-{number}.key", &stem[..12])));
        let was_here =
            |path: &PathBuf| fs::read_to_string(path).is_ok_and(|text| text.lines().nth(1) == Some(server));
        for path in paths().take_while(|path| path.exists()).filter(was_here).chain(paths()) {
            let mut file = private_file().read(true).write(true).create(true).open(&path)?;
            match file.try_lock() {
                Err(fs::TryLockError::WouldBlock) => continue,
                locked => locked?,
            }
            let key = renew(&mut file, server)?;
            return Ok(Self { key, journal: path.with_extension("log"), _lock: file });
        }
        Err(io::Error::other(format!("{CLIENTS_PER_COMMAND} clients with this command are running")))
    }
}

/// Reads the key, or makes one, and notes the server beside it.
fn renew(file: &mut File, server: &str) -> io::Result<String> {
    let mut text = String::new();
    let _a_spoilt_file_is_replaced = file.take(1024).read_to_string(&mut text);
    let key = text.lines().next().filter(|key| !key.is_empty()).map_or_else(secret, str::to_owned);
    let text = format!("{key}\n{server}\n");
    file.rewind()?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()?;
    Ok(key)
}
