//! Runs a program under bubblewrap, where it has its own files, the system's runtimes and nothing else.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::process::Command;

use super::cgroup::{Cgroup, Cgroups};
use super::{Limits, systemd};
use crate::agent::program::{OwnFiles, Program};
use crate::util::text::one_line;

/// The hidden command that opens a path team's port inside its sandbox.
pub const OPEN_PORT_COMMAND: &str = "open-port-and-run";
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
const SYSTEM_PATH: [&str; 4] = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/games"];
/// The sandbox sees only the entries of /etc whose names start with one of these.
const SETTINGS: [&str; 7] =
    ["alternatives", "ld.so.", "java", "python3", "hosts", "localtime", "nsswitch.conf"];
/// An agent with more than this at the top of its folder cannot write there.
const ENTRY_LIMIT: usize = 200;
/// This succeeds if the limit on processes is enforced, which it is not for root, and counts only the sandbox, as it
/// does from Linux 5.14. With the sandbox's first process, one subshell makes three processes and two make four.
const COUNTS_PROCESSES: &str = "exec prlimit --nproc=3 -- sh -c '(:) && ! ( (:); exit $? ) 2> /dev/null'";
/// This script joins each control group listed before `--`, so that every later process starts inside them.
const ENTER: &str = r#"ulimit -c 0 && ulimit -n 1024 && ulimit -f "$1" || exit 125; shift
until [ "$1" = -- ]; do echo 0 > "$1" || exit 125; shift; done; shift; exec "$@""#;

/// What a process needs in the sandbox besides its own files.
#[derive(Default)]
pub struct SandboxAccess {
    /// Its working folder, if not its own.
    pub folder: Option<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// Files that it may change, but not replace.
    pub writable: Vec<PathBuf>,
    /// Folders that are treated like those of `--share`.
    pub runtimes: Vec<PathBuf>,
    /// A port to be opened inside, and the socket through which that is handed out.
    pub port: Option<(u16, PathBuf)>,
    pub limits: Option<Limits>,
}

pub struct Sandbox {
    pub limits: Limits,
    bubblewrap: PathBuf,
    cgroups: Option<Arc<Cgroups>>,
    /// Without a control group, whether `prlimit` can limit the processes.
    counts_processes: bool,
    system: Vec<PathBuf>,
    shared: Vec<PathBuf>,
    private: Vec<PathBuf>,
}

impl Sandbox {
    /// Runs a trial command, so that a broken sandbox is reported before any agent could be blamed.
    pub fn new(limits: Limits, shared: &[PathBuf], private: &[PathBuf]) -> Result<Self, String> {
        let bubblewrap = which::which("bwrap").map_err(|_| "bwrap is missing")?;
        let is_setting = |path: &PathBuf| {
            SETTINGS.iter().any(|name| path.to_string_lossy()["/etc/".len()..].starts_with(name))
        };
        let settings =
            fs::read_dir("/etc").into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_setting);
        let mut sandbox = Self {
            limits,
            bubblewrap,
            cgroups: None,
            counts_processes: false,
            system: SYSTEM
                .into_iter()
                .map(PathBuf::from)
                .chain(settings)
                .filter(|path| path.exists())
                .collect(),
            shared: shared.to_vec(),
            private: private
                .iter()
                .cloned()
                .chain(std::env::home_dir())
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
        };
        sandbox.probe("true")?;
        if limits.memory_mib > 0 || limits.processes > 0 {
            sandbox.find_limits();
        }
        Ok(sandbox)
    }

    /// Chooses the best available way to enforce the limits, and warns about what it cannot enforce.
    fn find_limits(&mut self) {
        let found = self.take_cgroups().or_else(|why| {
            systemd::enter_scope().map_err(|_| why)?;
            self.take_cgroups()
        });
        if let Err(why) = found {
            self.counts_processes = self.probe(COUNTS_PROCESSES).is_ok();
            let inexact = if self.counts_processes { "memory" } else { "memory and processes" };
            tracing::warn!(
                "there is no control group that the sandbox may manage ({why}). Files and network are confined all \
                 the same. Missing are an equal share of the CPU and hard limits on {inexact}; the hall looks ten \
                 times a second instead, and ends an agent that is over a limit"
            );
        } else if self.cgroups.as_ref().is_some_and(|cgroups| !cgroups.shares_cpu) {
            tracing::warn!(
                "the sandbox's control group lacks `cpu`, so an equal share of the CPU is missing"
            );
        }
    }

    fn take_cgroups(&mut self) -> Result<(), String> {
        self.cgroups = Some(Cgroups::open().map_err(|error| error.to_string())?);
        self.probe("true").inspect_err(|_| self.cgroups = None)
    }

    fn probe(&self, script: &str) -> Result<(), String> {
        let (mut command, _cgroup) = self
            .command(&Program::of_shell(script), &SandboxAccess::default())
            .map_err(|error| error.to_string())?;
        match command.as_std_mut().output() {
            Ok(trial) if trial.status.success() => Ok(()),
            Ok(trial) => Err(format!(
                "a trial failed with {}, and said: {}",
                trial.status,
                one_line(String::from_utf8_lossy(&trial.stderr).trim(), 300)
            )),
            Err(error) => Err(format!("a trial could not be started: {error}")),
        }
    }

    pub fn command(&self, program: &Program, needs: &SandboxAccess) -> io::Result<(Command, Option<Cgroup>)> {
        let limits = needs.limits.unwrap_or(self.limits);
        let cgroup = self.cgroups.as_ref().map(|cgroups| cgroups.make(limits)).transpose()?;
        let mut command = Command::new("/bin/sh");
        // `ulimit -f` counts blocks of 512 bytes.
        command.args(["-c", ENTER, "sandbox", &(limits.files_mib << 11).to_string()]);
        command.args(cgroup.iter().flat_map(Cgroup::join_files)).arg("--").arg(&self.bubblewrap);
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--die-with-parent", "--new-session", "--hostname", "localhost"]);
        command.args(self.mounts(program, needs, limits)?.words).arg("--");
        if self.counts_processes && limits.processes > 0 {
            command.args(["prlimit", &format!("--nproc={}", limits.processes), "--"]);
        }
        if let Some((port, socket)) = &needs.port {
            command.args(["/run/matchhall", OPEN_PORT_COMMAND]).arg(socket).args([&port.to_string(), "--"]);
        }
        command.arg(&program.path).args(&program.arguments);
        let runtimes = self.shared.iter().chain(&needs.runtimes).map(|folder| folder.join("bin"));
        let path =
            std::env::join_paths(runtimes.chain(SYSTEM_PATH.map(PathBuf::from))).map_err(io::Error::other)?;
        command.current_dir("/").env_clear().env("PATH", path).envs(environment(limits));
        Ok((command, cgroup))
    }

    fn mounts(&self, program: &Program, needs: &SandboxAccess, limits: Limits) -> io::Result<Mounts<'_>> {
        let mut mounts =
            Mounts { words: Vec::new(), private: &self.private, bytes: (limits.files_mib << 20).to_string() };
        mounts.add(["--proc", "/proc", "--dev", "/dev"]);
        for folder in ["/dev/shm", "/tmp"] {
            mounts.tmpfs(Path::new(folder));
        }
        let runtimes = self.system.iter().chain(&self.shared).chain(&needs.runtimes);
        runtimes.for_each(|path| mounts.bind_read_only(path));
        let folder = program.folder.as_deref().map(fs::canonicalize).transpose()?;
        match (&program.own_files, &folder) {
            (OwnFiles::Folder, Some(folder)) => mounts.bind_entries(folder)?,
            (OwnFiles::Files(files), _) => {
                folder.iter().for_each(|folder| mounts.tmpfs(folder));
                files.iter().for_each(|file| mounts.bind_read_only(file));
            }
            _ => {}
        }
        needs.readable.iter().for_each(|path| mounts.bind_read_only(path));
        for file in needs.writable.iter().chain(needs.port.iter().map(|(_, socket)| socket)) {
            mounts.add([OsStr::new("--bind"), file.as_ref(), file.as_ref()]);
        }
        if needs.port.is_some() {
            let hall = std::env::current_exe()?;
            mounts.add([OsStr::new("--ro-bind"), hall.as_ref(), "/run/matchhall".as_ref()]);
        }
        mounts.add(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]);
        mounts.add([needs.folder.clone().or(folder).unwrap_or_else(|| "/tmp".into())]);
        Ok(mounts)
    }
}

/// Runtimes size their heaps and thread pools by the whole machine, unless they are told.
fn environment(limits: Limits) -> Vec<(&'static str, String)> {
    let plain = [("HOME", "/tmp"), ("LANG", "C.UTF-8"), ("OMP_NUM_THREADS", "1"), ("CARGO_BUILD_JOBS", "2")];
    let mut variables: Vec<_> = plain.map(|(name, value)| (name, value.to_owned())).into();
    if let heap @ 1.. = limits.memory_mib * 2 / 3 {
        variables.push(("JAVA_TOOL_OPTIONS", format!("-Xmx{heap}m -XX:ActiveProcessorCount=1")));
        variables.push(("NODE_OPTIONS", format!("--max-old-space-size={heap}")));
    }
    variables
}

/// The arguments that lay out a sandbox's files. A later one covers an earlier one.
struct Mounts<'a> {
    words: Vec<OsString>,
    private: &'a [PathBuf],
    /// The size of each folder that can be written.
    bytes: String,
}

impl Mounts<'_> {
    fn add(&mut self, words: impl IntoIterator<Item: AsRef<OsStr>>) {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
    }

    /// Mounts an empty folder in memory, which disappears with the process.
    fn tmpfs(&mut self, folder: &Path) {
        self.words.extend(["--size".into(), (&self.bytes).into(), "--tmpfs".into(), folder.into()]);
    }

    /// Shows `path` read-only, and hides the private folders inside it.
    fn bind_read_only(&mut self, path: &Path) {
        self.add([OsStr::new("--ro-bind"), path.as_ref(), path.as_ref()]);
        for private in self.private.iter().filter(|private| private.starts_with(path) && private.is_dir()) {
            self.add([OsStr::new("--size"), "4096".as_ref(), "--tmpfs".as_ref(), private.as_ref()]);
        }
    }

    /// Shows what `folder` holds, with room beside it for new files such as a log.
    fn bind_entries(&mut self, folder: &Path) -> io::Result<()> {
        let entries: Vec<_> = fs::read_dir(folder)?.take(ENTRY_LIMIT + 1).collect::<io::Result<_>>()?;
        if entries.len() > ENTRY_LIMIT {
            self.bind_read_only(folder);
            return Ok(());
        }
        self.tmpfs(folder);
        for path in entries.iter().map(fs::DirEntry::path) {
            // Mounting a link would expose its target, so the link is copied.
            match fs::read_link(&path) {
                Ok(target) => self.add([OsStr::new("--symlink"), target.as_ref(), path.as_ref()]),
                Err(_) => self.bind_read_only(&path),
            }
        }
        Ok(())
    }
}
