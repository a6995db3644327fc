//! The hall with many agents, many games, and for a long time:
//!
//!     cargo bench --bench scale                    # all three parts
//!     cargo bench --bench scale -- games           # the cost of a game
//!     cargo bench --bench scale -- crowds          # 1,000 to 10,000 clients
//!     cargo bench --bench scale -- cores --runs 5  # two cores against one
//!     cargo bench --bench scale -- --soak MINUTES
//!
//! It reads `/proc`, so it runs on Linux only.

#[path = "../common/mod.rs"]
mod common;
mod cores;
mod crowd;
mod hall;

use std::time::{Duration, Instant};

use common::Spread;
use crowd::Client;
use hall::Hall;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

const USUAL_RUNS: usize = 3;
const CROWDS: [usize; 3] = [1000, 2000, 10_000];
const PARTS: [&str; 3] = ["games", "crowds", "cores"];
const SOAK_CLIENTS: usize = 40;
const SOAK_SAMPLES: u32 = 6;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    if let Some(minutes) = common::value_after("--soak") {
        return soak(Duration::from_secs(60 * minutes.parse::<u64>().expect("--soak takes minutes"))).await;
    }
    let chosen: Vec<_> = std::env::args().filter(|word| PARTS.contains(&&**word)).collect();
    let wants = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    if wants("games") {
        for (entrants, games) in [(150, 1), (150, 10), (15, 106), (1500, 0)] {
            cost_of_a_game(entrants, games).await;
        }
    }
    if wants("crowds") {
        for size in CROWDS.into_iter().filter(|&size| maximum.is_none_or(|files| size as u64 + 100 < files)) {
            crowd(size).await;
        }
    }
    if wants("cores") {
        cores::compare().await;
    }
}

/// A round robin of bots, or with 0 `games` a Swiss of about as many games as the first.
async fn cost_of_a_game(entrants: usize, games: usize) {
    let list = common::list_of_bots(entrants);
    let format = if games == 0 { "1 --format swiss --rounds 15".to_owned() } else { games.to_string() };
    let (mut runs, mut played) = (Vec::new(), 0);
    for _ in 0..common::runs(USUAL_RUNS) {
        let (began, hall) = (Instant::now(), Hall::start(&format!("local list {format} -b 5 -j 8"), &list));
        let end = hall.end().await;
        let each = end.cpu.as_secs_f64() * 1e6 / end.games as f64;
        runs.push([(end.at - began).as_secs_f64(), each, end.peak_mb as f64]);
        played = end.games;
    }
    let [wall, each, memory] = Spread::of_each(runs);
    println!("{entrants} bots, {played} games of 5x5: {wall:.1} s, {each} µs of CPU a game, {memory} MB");
}

/// Everyone plays at once, thinking 50 ms a move with 2 s allowed.
async fn crowd(size: usize) {
    let words = format!("serve {size} 1 -b 5 -t 2 --format swiss --rounds 2 {}", hall::ON_LOOPBACK);
    let (mut runs, mut forfeits) = (Vec::new(), 0);
    for _ in 0..common::runs(USUAL_RUNS) {
        let hall = Hall::start(&words, "");
        let (port, began) = (hall.ports().await[0], Instant::now());
        let (end, moves) = tokio::join!(hall.end(), crowd::play_all(size, Duration::from_millis(50), port));
        let [wall, cpu, busiest] =
            [end.at - began, end.cpu, end.busiest_thread].map(|time| time.as_secs_f64());
        runs.push([moves as f64 / end.games as f64, wall, cpu, busiest, end.peak_mb as f64]);
        forfeits += end.forfeits;
    }
    let [moves, wall, cpu, busiest, memory] = Spread::of_each(runs);
    println!(
        "{size} agents, {} games at once, {moves} moves a game: {wall:.1} s, {cpu:.1} s of CPU, {busiest:.1} s on one \
         thread, {memory} MB, {forfeits} forfeits in all runs",
        size / 2
    );
}

/// Runs a ladder whose clients each stay for a few seconds, drop the connection, and come back.
async fn soak(length: Duration) {
    let hall = Hall::start(
        &format!("serve 2 1 -b 5 -t 5 --format ladder --reconnect 1 --absence 1 {}", hall::ON_LOOPBACK),
        "",
    );
    let [port, web_port] = hall.ports().await;
    for number in 0..SOAK_CLIENTS {
        tokio::spawn(async move {
            for visit in 0.. {
                let stay = Duration::from_secs(3 + (7 * number as u64 + 11 * visit) % 40);
                let _cut_short = tokio::time::timeout(
                    stay,
                    Client { number, thinking: Duration::from_millis(50) }.play(port),
                )
                .await;
                tokio::time::sleep(Duration::from_secs(1 + visit % 4)).await;
            }
        });
    }
    for sample in 1..=SOAK_SAMPLES {
        tokio::time::sleep(length / SOAK_SAMPLES).await;
        let [games, tasks] = hall::metrics(web_port, ["matchhall_games_total", "matchhall_tasks"]).await;
        let minutes = (length * sample / SOAK_SAMPLES).as_secs() / 60;
        println!(
            "after {minutes} min: {games} games, {} kB, {} descriptors, {tasks} tasks",
            hall.status("VmRSS:"),
            hall.descriptors()
        );
    }
}
