//! A thread that polls the agents ten times a second, and keeps each from using another's time or memory.
//!
//! It does all the reading of /proc, so that a move costs the referee's thread no system call more.

use std::collections::HashMap;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use super::memory::Memory;
use super::processes::{Activity, Processes};
use super::registry::Programs;
use super::scanner::ProcessScanner;
use super::tree::{self, Stat};
use crate::util::lock;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The monitor ignores a turn or a wait that began less than this long ago.
const MIN_ACTIVITY_AGE: Duration = Duration::from_millis(10);
/// The machine is short of memory when less than an eighth of it is left, and less than this.
const RESERVE_KIB: u64 = 512 << 10;
/// A smaller amount of memory is not worth ending an agent for.
const NEGLIGIBLE_KIB: u64 = 4 << 10;

/// Starts the thread, unless it is running or there is no /proc to read.
pub fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let Some(memory) = Memory::find() else { return };
        if let Err(error) = std::thread::Builder::new().name("monitor".to_owned()).spawn(move || run(&memory))
        {
            tracing::warn!("the agents' use of the CPU and of memory cannot be watched: {error}");
        }
    });
}

fn run(memory: &Memory) {
    let mut scanner = ProcessScanner::new();
    loop {
        let last_poll = Instant::now();
        std::thread::sleep(POLL_INTERVAL);
        let programs = scanner.scan();
        for program in programs.values() {
            enforce_limits(program);
            share_cores(program, last_poll);
        }
        free_memory(&programs, memory);
    }
}

/// Does for a sandbox what its control group would, if it had one.
fn enforce_limits(program: &Mutex<Processes>) {
    let (limits, members) = match &*lock(program) {
        Processes { limits: Some(limits), members, activity, .. } if *activity != Activity::Idle => {
            (*limits, members.clone())
        }
        _ => return,
    };
    let stats: Vec<_> = members.iter().filter_map(|&member| Stat::of(member)).collect();
    let is_over = |kib: u64| limits.memory_mib > 0 && kib > limits.memory_mib << 10;
    // The first figure is cheap, but counts shared pages more than once.
    if is_over(stats.iter().map(|stat| stat.resident_kib).sum()) && is_over(tree::held_kib(&members)) {
        lock(program).kill_for(limits.memory_excess());
    } else if limits.processes > 0 && stats.iter().map(|stat| stat.threads).sum::<u64>() > limits.processes {
        lock(program).kill_for(limits.process_excess());
    }
}

/// If an agent ponders on more than its share of cores, it is stopped between its turns from then on. For an agent on
/// its turn, this records how long it has had to wait for its own cores.
fn share_cores(program: &Mutex<Processes>, last_poll: Instant) {
    let (share, activity, members) = match &*lock(program) {
        Processes { activity: Activity::Waiting(_), stops_off_turn: true, .. } => return,
        Processes { share: Some(share), activity, members, .. } => (*share, *activity, members.clone()),
        _ => return,
    };
    let (Activity::Working(since) | Activity::Waiting(since)) = activity else { return };
    if since.elapsed() < MIN_ACTIVITY_AGE {
        return;
    }
    let threads = tree::threads_of(&members);
    let mut program = lock(program);
    if program.activity != activity {
        return;
    }
    let before = std::mem::replace(
        &mut program.thread_delays,
        HashMap::from_iter(threads.iter().map(|thread| (thread.id, thread.delay))),
    );
    let busy = threads.iter().filter(|thread| thread.is_busy);
    let count = busy.clone().count();
    if activity == Activity::Waiting(since) && count > share.cores_off_turn {
        program.stops_off_turn = true;
        program.enter(activity);
    } else if activity == Activity::Working(since) && count > 0 {
        let delays = busy
            .map(|thread| thread.delay.saturating_sub(before.get(&thread.id).copied().unwrap_or_default()));
        // Threads beyond its share wait for each other, which is the agent's own doing.
        let due = count.min(share.cores_on_turn);
        let own_doing = since.max(last_poll).elapsed() * (count - due) as u32;
        let delay = delays.sum::<Duration>().saturating_sub(own_doing) / due as u32;
        program.delay = (program.delay + delay).min(since.elapsed());
    }
}

/// When memory is about to run out, this kills idle agents, which costs them no game. If that is not enough, it kills
/// the largest agent that has more than an equal share and is still growing.
fn free_memory(programs: &Programs, memory: &Memory) {
    let mut lacking = RESERVE_KIB.min(memory.total_kib / 8).saturating_sub(memory.available_kib());
    if lacking == 0 {
        return programs.values().for_each(|program| lock(program).kib_at_shortage = None);
    }
    let agents = programs.values().filter(|program| lock(program).is_agent);
    let mut agents = Vec::from_iter(agents.map(|agent| {
        let members = lock(agent).members.clone();
        (tree::held_kib(&members), agent)
    }));
    agents.sort_by_key(|&(kib, _)| std::cmp::Reverse(kib));
    let mut playing = 0;
    for &(kib, agent) in &agents {
        let mut agent = lock(agent);
        if agent.activity != Activity::Idle {
            playing += 1;
        } else if lacking > 0 && kib > NEGLIGIBLE_KIB {
            agent.kill_for("was between games when the machine ran short of memory".to_owned());
            lacking = lacking.saturating_sub(kib);
        }
    }
    for (kib, agent) in agents {
        let mut agent = lock(agent);
        let is_growing = kib > *agent.kib_at_shortage.get_or_insert(kib) + NEGLIGIBLE_KIB;
        let seats = agent.share.map_or(playing, |share| share.seats.min(playing)).max(1);
        if lacking > 0 && is_growing && kib > memory.total_kib / seats as u64 {
            let mib = kib >> 10;
            return agent
                .kill_for(format!("took {mib} MiB, more than its share, as the machine ran out of memory"));
        }
    }
}
