//! How many more moves two cores referee than one.
//!
//! Over TCP, the clients need a core too, so wall time says little on a small machine. Their cost is set apart by counting
//! only the hall's CPU time. On one core, the hall needs the time of all its threads. On two, it needs half of that, or
//! the time of its busiest thread if that is more. Built-in bots need no other process, so they are timed on the wall.

use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::common::Spread;
use crate::hall::{End, Hall, ON_LOOPBACK};
use crate::{common, crowd};

const USUAL_RUNS: usize = 5;
const CLIENTS: usize = 1000;
const ROUNDS: usize = 5;
const BOTS: usize = 40;

/// Starts a hall that may use only so many cores. It chooses its threads as it would on a machine of that size.
fn start_on(cores: usize, words: &str, list: &str) -> Hall {
    let (all, mut some) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core)).take(cores).for_each(|core| some.set(core));
    sched_setaffinity(None, &some).unwrap();
    let hall = Hall::start(words, list);
    sched_setaffinity(None, &all).unwrap();
    hall
}

struct Run {
    moves: f64,
    wall: Duration,
    end: End,
}

impl Run {
    fn by_wall(&self) -> f64 {
        self.moves / self.wall.as_secs_f64()
    }

    fn by_cpu(&self, cores: u32) -> f64 {
        self.moves / self.end.busiest_thread.max(self.end.cpu / cores).as_secs_f64()
    }
}

/// The clients answer at once. The time includes their arrival and the final standings.
async fn clients(cores: usize) -> Run {
    let words = format!("serve {CLIENTS} 1 -b 5 -t 10 --format swiss --rounds {ROUNDS} {ON_LOOPBACK}");
    let hall = start_on(cores, &words, "");
    let (port, began) = (hall.ports().await[0], Instant::now());
    let (end, moves) = tokio::join!(hall.end(), crowd::play_all(CLIENTS, Duration::ZERO, port));
    assert_eq!((end.games, end.forfeits), (ROUNDS * CLIENTS, 0));
    Run { moves: moves as f64, wall: end.at - began, end }
}

/// The seed gives every run the same moves.
async fn bots(cores: usize) -> Run {
    let began = Instant::now();
    let end = start_on(cores, "local list 2 -b 11 -j 64 --seed 1", &common::list_of_bots(BOTS)).end().await;
    assert_eq!((end.games, end.forfeits), (2 * BOTS * (BOTS - 1), 0));
    Run { moves: end.stones as f64, wall: end.at - began, end }
}

fn show(title: &str, runs: &[[Run; 2]], rate: impl Fn(&Run, u32) -> f64) {
    let rates = runs.iter().map(|[one, two]| (rate(one, 1), rate(two, 2)));
    let [one, two, ratio] = Spread::of_each(rates.map(|(one, two)| [one, two, two / one]));
    println!("{title}: {one} a second on one core, {two} on two; {ratio:.2} times");
}

pub async fn compare() {
    if std::thread::available_parallelism().unwrap().get() < 2 {
        return println!("one core cannot be compared with two on this machine");
    }
    let (mut of_clients, mut of_bots) = (Vec::new(), Vec::new());
    for _ in 0..common::runs(USUAL_RUNS) {
        of_clients.push([clients(1).await, clients(2).await]);
        of_bots.push([bots(1).await, bots(2).await]);
    }
    show(&format!("moves of {CLIENTS} clients, by the hall's CPU time"), &of_clients, Run::by_cpu);
    show("the same by wall time, in which the clients take a share", &of_clients, |run, _| run.by_wall());
    show(&format!("stones of {BOTS} bots, by the hall's CPU time"), &of_bots, Run::by_cpu);
    show("the same by wall time", &of_bots, |run, _| run.by_wall());
}
