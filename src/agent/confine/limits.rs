//! What one process in the sandbox may take, with all that it starts.

/// For memory and processes, 0 is no limit.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub memory_mib: u64,
    pub processes: u64,
    pub files_mib: u64,
}
