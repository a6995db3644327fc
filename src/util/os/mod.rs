//! All that differs between Unix and Windows.

#[cfg(unix)]
mod after_exit;
#[cfg(unix)]
mod sandbox_port;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub use self::windows::*;
#[cfg(unix)]
pub use self::{after_exit::*, sandbox_port::*, unix::*};

/// What to do when files run out. Only the hard limit is left to raise by then.
pub const MORE_FILES: &str = "raise it as root with `ulimit -n`, or with LimitNOFILE under systemd";

#[derive(Clone, Copy)]
pub enum Signal {
    Stop,
    Continue,
    Kill,
}

/// What this system calls a program. On Windows, `python3` is mostly missing, or only opens the Microsoft Store.
pub fn installed_name(program: &str) -> &str {
    if program == "python3" { PYTHON } else { program }
}

/// How many threads this process can run at once.
pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

#[cfg(not(target_os = "linux"))]
pub fn cores() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
pub fn pin(_thread: u32, _core: usize) {}
