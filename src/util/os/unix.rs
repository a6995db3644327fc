//! Processes, signals and files on Unix.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, ProcessSession};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, getpgid, getrlimit, kill_process, kill_process_group, setrlimit,
};
use tokio::net::TcpStream;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::signal::unix::{self, SignalKind, signal};

pub const SHELL: [&str; 2] = ["sh", "-c"];
/// Whether a text file without a `#!` line is a shell script.
pub const RUNS_BARE_SCRIPTS: bool = true;
pub const PATHS_HAVE_BACKSLASHES: bool = false;
/// A port that was just closed can be listened on again only with this option.
pub const REUSES_ADDRESSES: bool = true;
pub const PYTHON: &str = "python3";

pub fn command(program: &OsStr, arguments: &[OsString]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// A line for the shell that does the same as `line`, but prints only to standard error.
pub fn printing_to_stderr(line: &str) -> String {
    format!("exec >&2; {line}")
}

/// Makes the child and its descendants a group that can be killed as one. It is also a session, since Linux
/// can share the CPU equally between sessions, however many threads each has.
pub fn confine(command: &mut CommandWrap) {
    command.wrap(ProcessSession);
    // This ends the child even if the hall is killed outright, when no destructor runs.
    #[cfg(target_os = "linux")]
    if let Ok(death) = process_wrap::tokio::PropagateThreadDeath::new(Signal::KILL.as_raw()) {
        command.wrap(death);
    }
}

pub fn ask_to_stop(group: &dyn ChildWrapper) {
    let _already_gone = group.signal(Signal::TERM.as_raw());
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

pub fn has_unread_input(stdin: &ChildStdin) -> bool {
    rustix::io::ioctl_fionread(stdin).is_ok_and(|bytes| bytes > 0)
}

/// What the pipe holds now. It never waits.
pub fn read_waiting(stderr: &ChildStderr) -> Vec<u8> {
    let mut bytes = vec![0; rustix::io::ioctl_fionread(stderr).unwrap_or(0) as usize];
    if !bytes.is_empty() {
        let size = rustix::io::read(stderr, &mut bytes[..]).unwrap_or(0);
        bytes.truncate(size);
    }
    bytes
}

/// The same pipe, watched by the current runtime.
pub fn reopen_pipe(stdout: &ChildStdout) -> Option<ChildStdout> {
    ChildStdout::from_std(stdout.as_fd().try_clone_to_owned().ok()?.into()).ok()
}

/// The same socket, watched by the current runtime.
pub fn reopen_socket(socket: &TcpStream) -> Option<TcpStream> {
    TcpStream::from_std(socket.as_fd().try_clone_to_owned().ok()?.into()).ok()
}

pub fn describe_exit(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None if status.signal().is_some() => format!("was ended by {status}").replace("signal:", "signal"),
        None => format!("ended: {status}"),
    }
}

/// Whether a failure to start a process comes from this machine running short.
pub fn is_shortage(error: &io::Error) -> bool {
    use rustix::io::Errno;
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::AGAIN))
}

/// Every agent takes several descriptors, and the usual soft limit is only 1,024.
pub fn raise_open_file_limit() {
    const WANTED: u64 = 65_536;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < WANTED) {
        let current = Some(maximum.unwrap_or(WANTED).min(WANTED));
        let _keep_the_old_limit = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

pub fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

pub fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

/// `error` in words, with what to do about it if files have run out.
pub fn describe_error(error: &io::Error) -> String {
    match rustix::io::Errno::from_io_error(error) {
        Some(rustix::io::Errno::MFILE) => {
            format!("{error}; the limit is {}, so {}", open_file_limit(), super::MORE_FILES)
        }
        _ => error.to_string(),
    }
}

/// Lowers this thread's priority. Only Linux has a priority for each thread.
pub fn lower_thread_priority(by: i32) {
    if cfg!(target_os = "linux") {
        let _then_it_runs_as_before = rustix::process::nice(by);
    }
}

/// Ctrl-C, SIGTERM, SIGQUIT, and the terminal closing.
pub struct StopSignals(Vec<unix::Signal>);

/// Whether we were started to outlive the terminal, as by `nohup`. Only Linux tells.
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_none_or(|signals| signals & 1 == 1)
}

impl StopSignals {
    pub fn listen() -> io::Result<Self> {
        let hangup = (!ignores_hangup()).then(SignalKind::hangup);
        let kinds =
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()].into_iter().chain(hangup);
        kinds.map(signal).collect::<io::Result<_>>().map(Self)
    }

    pub async fn next(&mut self) {
        futures::future::select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755))
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}

impl From<super::Signal> for Signal {
    fn from(signal: super::Signal) -> Self {
        match signal {
            super::Signal::Stop => Self::STOP,
            super::Signal::Continue => Self::CONT,
            super::Signal::Kill => Self::KILL,
        }
    }
}

pub fn signal_process(process: u32, signal: super::Signal) {
    let _already_gone = pid(process).map(|pid| kill_process(pid, signal.into()));
}

pub fn signal_group(leader: u32, signal: super::Signal) {
    let _already_gone = pid(leader).map(|pid| kill_process_group(pid, signal.into()));
}

pub fn group_of(process: u32) -> Option<u32> {
    getpgid(Some(pid(process)?)).ok()?.as_raw_nonzero().get().try_into().ok()
}

pub fn is_root() -> bool {
    rustix::process::getuid().is_root()
}

pub fn page_kib() -> u64 {
    rustix::param::page_size() as u64 >> 10
}

pub fn ticks_a_second() -> u64 {
    rustix::param::clock_ticks_per_second()
}

#[cfg(target_os = "linux")]
mod linux {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// The cores to which a thread can be pinned.
    pub fn cores() -> Vec<usize> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
    }

    pub fn pin(thread: u32, core: usize) {
        let mut cores = CpuSet::new();
        cores.set(core);
        let _already_gone = super::pid(thread).map(|thread| sched_setaffinity(Some(thread), &cores));
    }
}
#[cfg(target_os = "linux")]
pub use linux::{cores, pin};

/// Options for a file that only its owner may read.
pub fn private_file() -> std::fs::OpenOptions {
    let mut options = std::fs::OpenOptions::new();
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
