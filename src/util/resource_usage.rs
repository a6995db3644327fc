//! The CPU time and memory that an agent's processes have used.

use std::ops::AddAssign;

/// Both are 0 where nothing was measured, as for a bot or a client's agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResourceUsage {
    pub cpu_us: u64,
    pub peak_kib: u64,
}

impl AddAssign for ResourceUsage {
    fn add_assign(&mut self, more: Self) {
        *self = Self { cpu_us: self.cpu_us + more.cpu_us, peak_kib: self.peak_kib.max(more.peak_kib) };
    }
}
