//! Asks systemd for a control group that the hall may manage.

use std::fs;
use std::io;
use std::process::Command;
use std::time::Duration;

use super::cgroup;
use crate::util::files::has_extension;
use crate::util::os;
use crate::util::text::one_line;

const MANAGER: [&str; 3] =
    ["org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"];
const NEEDS_SESSION: &str =
    "; it needs the package dbus-user-session, and a login of your own rather than su, sudo or cron";
const NEEDS_V2: &str = "; an ordinary user needs cgroup v2, and this machine has v1";
/// How long the hall waits to be moved, once systemd has agreed.
const WAIT: (u32, Duration) = (200, Duration::from_millis(10));

/// Whether this process is in a unit whose control group systemd has not handed over. The hall might be allowed to write
/// there, but systemd would undo its limits, and stop the whole unit when one agent runs out of memory.
pub fn manages_own_group() -> bool {
    let Some(group) = cgroup::own("").ok().filter(|_| cgroup::is_v2()) else { return false };
    let Some(unit) = group.file_name().filter(|_| has_extension(&group, &["scope", "service"])) else {
        return false;
    };
    let manager = if group.to_string_lossy().contains("/user@") { "--user" } else { "--system" };
    let mut ask = Command::new("systemctl");
    ask.args([manager, "show", "--property=Delegate", "--"]).arg(unit);
    ask.output().is_ok_and(|answer| answer.stdout.trim_ascii() == b"Delegate=no")
}

/// Moves this process to a new scope. It is the call that `systemd-run --scope -p Delegate=yes` makes for itself.
pub fn enter_scope() -> io::Result<()> {
    if std::env::var_os("SLURM_JOB_ID").is_some() {
        return Err(io::Error::other("a cluster job must stay in the control group that it was given"));
    }
    let id = std::process::id().to_string();
    let scope = format!("matchhall{id}.scope");
    let answer = Command::new("busctl")
        .args([if os::is_root() { "--system" } else { "--user" }, "--timeout=5", "call"])
        .args(MANAGER)
        .args(["StartTransientUnit", "ssa(sv)a(sa(sv))", &scope, "fail", "3"])
        .args(["PIDs", "au", "1", &id])
        .args(["Delegate", "b", "true"])
        .args(["CollectMode", "s", "inactive-or-failed", "0"])
        .output()
        .map_err(|error| io::Error::other(format!("systemd could not be asked for one: busctl: {error}")))?;
    if !answer.status.success() {
        let said = one_line(String::from_utf8_lossy(&answer.stderr).trim(), 200);
        let advice = match (os::is_root(), cgroup::is_v2()) {
            (true, _) => "",
            (false, true) => NEEDS_SESSION,
            (false, false) => NEEDS_V2,
        };
        return Err(io::Error::other(format!("systemd gave none: {said}{advice}")));
    }
    let (tries, pause) = WAIT;
    for _ in 0..tries {
        if fs::read_to_string("/proc/self/cgroup")?.contains(&scope) {
            return Ok(());
        }
        std::thread::sleep(pause);
    }
    Err(io::Error::other("systemd gave no scope"))
}
