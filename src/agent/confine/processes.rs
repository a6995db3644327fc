//! All the processes of one running program, which are stopped, woken and killed together.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::Limits;
use super::cgroup::Cgroup;
use super::tree::ProcessTree;
use crate::util::os;
use crate::util::os::Signal;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Activity {
    /// It was started or sent something at this time.
    Working(Instant),
    /// It has been the opponent's turn since this time.
    Waiting(Instant),
    #[default]
    Idle,
}

/// An agent's part of the machine while it plays.
#[derive(Clone, Copy)]
pub struct CpuShare {
    /// How many agents play at once.
    pub seats: usize,
    pub cores_on_turn: usize,
    pub cores_off_turn: usize,
}

impl CpuShare {
    /// The cores that it can use while its opponents use theirs.
    pub fn own_cores(self) -> usize {
        self.cores_off_turn.max(1)
    }
}

/// The monitor's thread and the referee's share this, behind a lock.
#[derive(Default)]
pub struct Processes {
    /// The first process, whose id is also that of the process group. It is `None` once the id may have been reused.
    pub leader: Option<u32>,
    /// All that the monitor has found so far, with the leader.
    pub members: Vec<u32>,
    /// The members that have left the leader's group.
    pub escaped: Vec<u32>,
    /// False for a referee program, which is the organiser's own.
    pub is_agent: bool,
    pub share: Option<CpuShare>,
    /// A process can neither leave this control group nor thaw it.
    pub cgroup: Option<Cgroup>,
    /// The limits of a sandbox that has no control group to enforce them.
    pub limits: Option<Limits>,
    pub activity: Activity,
    /// It may not run during its opponent's turn.
    pub stops_off_turn: bool,
    /// How long other programs have kept it from a core since it began working.
    pub delay: Duration,
    /// How long each thread had waited for a core in all, when that was last read.
    pub thread_delays: HashMap<u32, Duration>,
    /// Its memory use when the machine became short of memory.
    pub kib_at_shortage: Option<u64>,
    /// Why the monitor killed it, in words that follow its name.
    pub excess: Option<String>,
    is_stopped: bool,
}

impl Processes {
    pub fn new() -> Self {
        Self { activity: Activity::Working(Instant::now()), ..Self::default() }
    }

    /// Stops or wakes them, as the activity calls for.
    pub fn enter(&mut self, activity: Activity) {
        (self.activity, self.delay) = (activity, Duration::ZERO);
        self.set_stopped(match activity {
            Activity::Working(_) => false,
            Activity::Waiting(_) => self.stops_off_turn,
            Activity::Idle => true,
        });
    }

    /// If the program is stopped, a process that is newly found outside its group is stopped too.
    pub fn set_escaped(&mut self, escaped: Vec<u32>) {
        if self.is_stopped && self.cgroup.is_none() {
            escaped.iter().for_each(|&process| os::signal_process(process, Signal::Stop));
        }
        self.escaped = escaped;
    }

    pub fn kill(&mut self) {
        self.signal(Signal::Kill);
        // In a control group of version 1, a frozen process dies only once it is thawed.
        self.set_stopped(false);
    }

    pub fn kill_for(&mut self, excess: String) {
        self.excess.get_or_insert(excess);
        self.kill();
    }

    fn set_stopped(&mut self, is_stopped: bool) {
        if std::mem::replace(&mut self.is_stopped, is_stopped) == is_stopped {
            return;
        }
        match &self.cgroup {
            Some(cgroup) => cgroup.set_frozen(is_stopped),
            None => self.signal(if is_stopped { Signal::Stop } else { Signal::Continue }),
        }
    }

    fn signal(&self, signal: Signal) {
        self.leader.iter().for_each(|&leader| os::signal_group(leader, signal));
        // A sandbox's processes are outside the leader's group, and the monitor may not have found them yet.
        let inside =
            self.limits.and(self.leader).into_iter().flat_map(|leader| ProcessTree::of(leader).processes);
        inside.chain(self.escaped.iter().copied()).for_each(|process| os::signal_process(process, signal));
    }
}
