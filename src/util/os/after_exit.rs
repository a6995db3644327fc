//! A shell that tidies up after this process, even if that is killed outright.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The script runs when the shell's input closes, which is when this is dropped or the process ends.
pub struct AfterExit {
    _shell: Child,
}

impl AfterExit {
    /// The script gets `argument` as `$1`.
    pub fn start(script: &str, argument: &OsStr, stdout: Stdio) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("trap '' HUP INT TERM; read -r _; {script}"), "tidy-up"]).arg(argument);
        // In a group of its own, it survives a signal to ours.
        shell.process_group(0).current_dir("/").stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::null());
        Ok(Self { _shell: shell.spawn()? })
    }
}

/// Leaves the file's position alone, since a script that is to read the file shares it.
pub fn write_at_start(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)
}
