//! Asks systemd for a control group that the hall may manage.

use std::fs;
use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::util::os;

const MANAGER: [&str; 3] =
    ["org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"];
/// How long the hall waits to be moved, once systemd has agreed.
const WAIT: (u32, Duration) = (200, Duration::from_millis(10));

/// Moves this process to a new scope. It is the call that `systemd-run --scope -p Delegate=yes` makes for itself.
pub fn enter_scope() -> io::Result<()> {
    if std::env::var_os("SLURM_JOB_ID").is_some() {
        return Err(io::Error::other("a cluster job must stay in the control group that it was given"));
    }
    let id = std::process::id().to_string();
    let scope = format!("matchhall{id}.scope");
    let status = Command::new("busctl")
        .args([if os::is_root() { "--system" } else { "--user" }, "--timeout=5", "call"])
        .args(MANAGER)
        .args(["StartTransientUnit", "ssa(sv)a(sa(sv))", &scope, "fail", "3"])
        .args(["PIDs", "au", "1", &id])
        .args(["Delegate", "b", "true"])
        .args(["CollectMode", "s", "inactive-or-failed", "0"])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    let (tries, pause) = WAIT;
    for _ in (0..tries).take_while(|_| status.success()) {
        if fs::read_to_string("/proc/self/cgroup")?.contains(&scope) {
            return Ok(());
        }
        std::thread::sleep(pause);
    }
    Err(io::Error::other("systemd gave no scope"))
}
