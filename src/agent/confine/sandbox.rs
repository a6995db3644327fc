//! Runs a program under bubblewrap, where it has its own files, the system's runtimes and nothing else.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::process::Command;

use super::cgroup::{Cgroup, Cgroups};
use super::{Limits, systemd};
use crate::agent::program::{Belongings, Program};
use crate::util::text::one_line;

/// The hidden command that opens a path team's port inside its sandbox.
pub const DOOR_COMMAND: &str = "open-port-and-run";
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
const SYSTEM_PATH: [&str; 4] = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/games"];
/// Of /etc, only what starts with one of these is shown.
const SETTINGS: [&str; 7] =
    ["alternatives", "ld.so.", "java", "python3", "hosts", "localtime", "nsswitch.conf"];
/// An agent with more than this at the top of its folder cannot write there.
const ENTRY_LIMIT: usize = 200;
/// Succeeds where a limit on processes counts only those in the sandbox, as from Linux 5.14, and is enforced, as it
/// is not for root. With the sandbox's own first process, one subshell makes three processes and two make four.
const COUNTS_PROCESSES: &str = "exec prlimit --nproc=3 -- sh -c '(:) && ! ( (:); exit $? ) 2> /dev/null'";
/// Joins each control group before `--`, so that all that follows is born inside.
const ENTER: &str = r#"ulimit -c 0 && ulimit -n 1024 && ulimit -f "$1" || exit 125; shift
until [ "$1" = -- ]; do echo 0 > "$1" || exit 125; shift; done; shift; exec "$@""#;

/// What a process needs besides its belongings.
#[derive(Default)]
pub struct Needs {
    /// Its working folder, if not its own.
    pub folder: Option<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// Files that it may change, but not replace.
    pub writable: Vec<PathBuf>,
    /// Like those of `--share`.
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
    /// Tries it out, so that whatever is amiss shows before any agent could be blamed.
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
        sandbox.try_out("true")?;
        if limits.memory_mib > 0 || limits.processes > 0 {
            sandbox.find_limits();
        }
        Ok(sandbox)
    }

    /// Takes the best means that there is to enforce the limits, and says what is missing.
    fn find_limits(&mut self) {
        let found = self.take_cgroups().or_else(|why| {
            systemd::enter_scope().map_err(|_| why)?;
            self.take_cgroups()
        });
        if let Err(why) = found {
            self.counts_processes = self.try_out(COUNTS_PROCESSES).is_ok();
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
        self.try_out("true").inspect_err(|_| self.cgroups = None)
    }

    fn try_out(&self, script: &str) -> Result<(), String> {
        let (mut command, _cgroup) =
            self.command(&Program::of_shell(script), &Needs::default()).map_err(|error| error.to_string())?;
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

    pub fn command(&self, program: &Program, needs: &Needs) -> io::Result<(Command, Option<Cgroup>)> {
        let limits = needs.limits.unwrap_or(self.limits);
        let cgroup = self.cgroups.as_ref().map(|cgroups| cgroups.make(limits)).transpose()?;
        let mut command = Command::new("/bin/sh");
        // `ulimit -f` counts blocks of 512 bytes.
        command.args(["-c", ENTER, "sandbox", &(limits.files_mib << 11).to_string()]);
        command.args(cgroup.iter().flat_map(Cgroup::entrances)).arg("--").arg(&self.bubblewrap);
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--die-with-parent", "--new-session", "--hostname", "localhost"]);
        command.args(self.view(program, needs, limits)?.words).arg("--");
        if self.counts_processes && limits.processes > 0 {
            command.args(["prlimit", &format!("--nproc={}", limits.processes), "--"]);
        }
        if let Some((port, door)) = &needs.port {
            command.args(["/run/matchhall", DOOR_COMMAND]).arg(door).args([&port.to_string(), "--"]);
        }
        command.arg(&program.path).args(&program.arguments);
        let runtimes = self.shared.iter().chain(&needs.runtimes).map(|folder| folder.join("bin"));
        let path =
            std::env::join_paths(runtimes.chain(SYSTEM_PATH.map(PathBuf::from))).map_err(io::Error::other)?;
        command.current_dir("/").env_clear().env("PATH", path).envs(environment(limits));
        Ok((command, cgroup))
    }

    fn view(&self, program: &Program, needs: &Needs, limits: Limits) -> io::Result<View<'_>> {
        let mut view =
            View { words: Vec::new(), private: &self.private, bytes: (limits.files_mib << 20).to_string() };
        view.add(["--proc", "/proc", "--dev", "/dev"]);
        for folder in ["/dev/shm", "/tmp"] {
            view.scratch(Path::new(folder));
        }
        self.system.iter().chain(&self.shared).chain(&needs.runtimes).for_each(|path| view.show(path));
        let folder = program.folder.as_deref().map(fs::canonicalize).transpose()?;
        match (&program.belongings, &folder) {
            (Belongings::Folder, Some(folder)) => view.show_with_room(folder)?,
            (Belongings::Files(files), _) => {
                folder.iter().for_each(|folder| view.scratch(folder));
                files.iter().for_each(|file| view.show(file));
            }
            _ => {}
        }
        needs.readable.iter().for_each(|path| view.show(path));
        for file in needs.writable.iter().chain(needs.port.iter().map(|(_, door)| door)) {
            view.add([OsStr::new("--bind"), file.as_ref(), file.as_ref()]);
        }
        if needs.port.is_some() {
            view.add([OsStr::new("--ro-bind"), std::env::current_exe()?.as_ref(), "/run/matchhall".as_ref()]);
        }
        view.add(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]);
        view.add([needs.folder.clone().or(folder).unwrap_or_else(|| "/tmp".into())]);
        Ok(view)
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
struct View<'a> {
    words: Vec<OsString>,
    private: &'a [PathBuf],
    /// The size of each folder that can be written.
    bytes: String,
}

impl View<'_> {
    fn add(&mut self, words: impl IntoIterator<Item: AsRef<OsStr>>) {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
    }

    /// An empty folder in memory, which goes with the process.
    fn scratch(&mut self, folder: &Path) {
        self.words.extend(["--size".into(), (&self.bytes).into(), "--tmpfs".into(), folder.into()]);
    }

    /// Read-only, and without the private folders that lie within.
    fn show(&mut self, path: &Path) {
        self.add([OsStr::new("--ro-bind"), path.as_ref(), path.as_ref()]);
        for private in self.private.iter().filter(|private| private.starts_with(path) && private.is_dir()) {
            self.add([OsStr::new("--size"), "4096".as_ref(), "--tmpfs".as_ref(), private.as_ref()]);
        }
    }

    /// Shows what `folder` holds, with room beside it for new files such as a log.
    fn show_with_room(&mut self, folder: &Path) -> io::Result<()> {
        let entries: Vec<_> = fs::read_dir(folder)?.take(ENTRY_LIMIT + 1).collect::<io::Result<_>>()?;
        if entries.len() > ENTRY_LIMIT {
            self.show(folder);
            return Ok(());
        }
        self.scratch(folder);
        for path in entries.iter().map(fs::DirEntry::path) {
            // To mount a link would be to show what it points at.
            match fs::read_link(&path) {
                Ok(target) => self.add([OsStr::new("--symlink"), target.as_ref(), path.as_ref()]),
                Err(_) => self.show(&path),
            }
        }
        Ok(())
    }
}
