//! The hall's hold on one running agent: it can pin it, stop it and measure it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use super::Core;
use super::cgroup::Cgroup;
use super::tree::Tree;
use crate::base::usage::Usage;
use crate::os;

/// A reading costs as much as a dozen moves, so the time of a very quick game may go on a later one's account.
const BETWEEN_READINGS: Duration = Duration::from_millis(50);

/// The id of an agent's first process, until it is gone and the id may be another's.
#[derive(Clone)]
pub struct Leader(Arc<AtomicU32>);

impl Leader {
    pub fn new(id: Option<u32>) -> Self {
        Self(Arc::new(AtomicU32::new(id.unwrap_or(0))))
    }

    pub fn forget(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    fn tree(&self) -> Option<Tree> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&id| id != 0).map(Tree::of)
    }
}

pub struct Leash {
    leader: Leader,
    /// In a sandbox with limits. No process can leave it, or undo its freezing.
    pub(in crate::agent) cgroup: Option<Cgroup>,
    core: Option<usize>,
    is_stopped: bool,
    /// In all, and when that was.
    reported: Option<(Usage, Instant)>,
}

impl Leash {
    pub fn new(leader: Leader) -> Self {
        Self { leader, cgroup: None, core: None, is_stopped: false, reported: None }
    }

    pub fn set_stopped(&mut self, is_stopped: bool) {
        if std::mem::replace(&mut self.is_stopped, is_stopped) == is_stopped {
            return;
        }
        match &self.cgroup {
            Some(cgroup) => cgroup.set_frozen(is_stopped),
            None => {
                let processes = self.leader.tree().into_iter().flat_map(|tree| tree.processes);
                processes.for_each(|process| os::set_stopped(process, is_stopped));
            }
        }
    }

    pub fn pin(&mut self, core: &Core) {
        if self.core.replace(core.number()) != Some(core.number()) {
            // Twice, for a process that was forked while the first walk went by.
            for tree in std::iter::repeat_with(|| self.leader.tree()).take(2).flatten() {
                tree.threads.into_iter().for_each(|thread| os::pin(thread, core.number()));
            }
        }
    }

    /// The CPU time since the last call, and the peak of memory so far.
    pub fn take_usage(&mut self) -> Usage {
        if let Some((last, _)) = self.reported.filter(|(_, at)| at.elapsed() < BETWEEN_READINGS) {
            return Usage { cpu_us: 0, ..last };
        }
        let in_all = self.cgroup.as_ref().map(Cgroup::usage).or_else(|| Some(self.leader.tree()?.usage()));
        let in_all = in_all.unwrap_or_default();
        let before = self.reported.map_or(0, |(last, _)| last.cpu_us);
        self.reported = Some((Usage { cpu_us: in_all.cpu_us.max(before), ..in_all }, Instant::now()));
        Usage { cpu_us: in_all.cpu_us.saturating_sub(before), ..in_all }
    }

    /// Which of its limits it has run into. The words follow its name.
    pub fn excess(&self) -> Option<String> {
        self.cgroup.as_ref()?.excess()
    }
}

impl Drop for Leash {
    /// A stopped agent could not leave by itself.
    fn drop(&mut self) {
        self.set_stopped(false);
    }
}
