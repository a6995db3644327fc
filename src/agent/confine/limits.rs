//! The limits of one sandbox, which cover all the processes in it.

/// For memory and processes, 0 is no limit.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub memory_mib: u64,
    pub processes: u64,
    pub files_mib: u64,
}

/// These messages are printed after the agent's name.
impl Limits {
    pub(super) fn memory_excess(self) -> String {
        format!("went over its limit of {} MiB of memory", self.memory_mib)
    }

    pub(super) fn process_excess(self) -> String {
        format!("reached its limit of {} processes and threads", self.processes)
    }
}
