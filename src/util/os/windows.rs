//! Processes, signals and files on Windows.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::net::TcpStream;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::signal::windows::{CtrlC, ctrl_c};

pub const SHELL: [&str; 2] = ["cmd", "/C"];
pub const RUNS_BARE_SCRIPTS: bool = false;
pub const PATHS_HAVE_BACKSLASHES: bool = true;
/// Here that option would let another program take the port.
pub const REUSES_ADDRESSES: bool = false;
pub const PYTHON: &str = "python";

pub fn command(program: &OsStr, arguments: &[OsString]) -> Command {
    let mut command = Command::new(program);
    match arguments {
        // `cmd` does not understand the usual escapes. With `/S`, it takes off the outer quotes and keeps the rest.
        [flag, line] if program == SHELL[0] && flag == SHELL[1] => {
            command.raw_arg(format!("/S /C \"{}\"", with_installed_name(&line.to_string_lossy())))
        }
        _ => command.args(arguments),
    };
    command
}

/// A line for the shell that does the same as `line`, but prints only to standard error.
pub fn printing_to_stderr(line: &str) -> String {
    // Parentheses would group the line too, but Wine's `cmd` does not redirect such a group.
    format!("cmd /S /C \"{}\" >&2", with_installed_name(line))
}

fn with_installed_name(line: &str) -> String {
    line.split_once(' ')
        .map_or_else(|| line.to_owned(), |(name, rest)| format!("{} {rest}", super::installed_name(name)))
}

pub fn confine(command: &mut CommandWrap) {
    command.wrap(KillOnDrop).wrap(JobObject);
}

pub fn ask_to_stop(_group: &dyn ChildWrapper) {}

pub fn is_executable(path: &Path) -> bool {
    crate::util::files::has_extension(path, &["exe", "bat", "cmd"])
}

/// A file's extension alone decides that here.
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::fs::hard_link(target, name)
}

pub fn has_unread_input(_stdin: &ChildStdin) -> bool {
    false
}

pub fn read_waiting(_stderr: &ChildStderr) -> Vec<u8> {
    Vec::new()
}

/// Here no runtime watches a pipe, so there is nothing to move.
pub fn reopen_pipe(_stdout: &ChildStdout) -> Option<ChildStdout> {
    None
}

/// Here a socket stays with the runtime that opened it.
pub fn reopen_socket(_socket: &TcpStream) -> Option<TcpStream> {
    None
}

pub fn describe_exit(status: ExitStatus) -> String {
    format!("exited with status {}", status.code().unwrap_or(-1))
}

pub fn is_shortage(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
}

pub fn raise_open_file_limit() {}

/// Gives nothing, since many programs cannot read the `\\?\` form of a canonical path.
pub fn real_path(_path: &Path) -> Option<PathBuf> {
    None
}

pub fn open_file_limit() -> usize {
    usize::MAX
}

pub fn describe_error(error: &io::Error) -> String {
    error.to_string()
}

pub fn lower_thread_priority(_by: i32) {}

pub struct StopSignals(CtrlC);

impl StopSignals {
    pub fn listen() -> io::Result<Self> {
        ctrl_c().map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}

pub fn signal_process(_process: u32, _signal: super::Signal) {}

pub fn signal_group(_leader: u32, _signal: super::Signal) {}

pub fn group_of(_process: u32) -> Option<u32> {
    None
}

pub fn is_root() -> bool {
    false
}

pub fn page_kib() -> u64 {
    4
}

/// There is nothing to tidy up here, since a job object ends with the process that holds it.
pub struct AfterExit;

impl AfterExit {
    pub fn start(_script: &str, _argument: &OsStr, _stdout: std::process::Stdio) -> io::Result<Self> {
        Ok(Self)
    }
}

pub fn write_at_start(_file: &std::fs::File, _bytes: &[u8]) -> io::Result<()> {
    Ok(())
}

pub fn ticks_a_second() -> u64 {
    100
}

/// There is no sandbox here, and so no way into one.
pub enum SandboxPort {}

impl SandboxPort {
    pub fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn path(&self) -> std::path::PathBuf {
        match *self {}
    }

    pub async fn take_port(&mut self) -> io::Result<tokio::net::TcpListener> {
        match *self {}
    }
}

pub fn open_port_and_run(
    _socket_path: &Path,
    _port: u16,
    _program: &OsString,
    _arguments: &[OsString],
) -> io::Error {
    io::ErrorKind::Unsupported.into()
}

pub fn private_file() -> std::fs::OpenOptions {
    std::fs::OpenOptions::new()
}
