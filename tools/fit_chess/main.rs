//! Fits the network of `bot:hard`'s evaluation to the bot's own games, and writes it to a file:
//!
//!     cargo run --release --example fit_chess -- src/games/chess/bots/hard/evaluation/weights.bin target/chess-games
//!
//! It starts from the worth of the pieces. Each round plays games with the network so far, and fits it to the latest games.

mod fit;
mod model;
mod parts;
mod record;
mod sample;
mod self_play;
#[cfg(test)]
mod tests;

// The library keeps its modules private, so the bot's own files are compiled in under the same paths.
#[allow(dead_code)]
#[path = "../../src/game"]
mod game {
    pub mod bot;
}
#[allow(dead_code)]
#[path = "../../src/games"]
mod games {
    pub mod chess {
        pub mod bots {
            pub mod hard;
            pub mod player;
            pub mod score;
        }
    }
}
#[allow(dead_code)]
#[path = "../../src/util"]
mod util {
    pub mod random;
}

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;

use crate::fit::Fit;
use crate::games::chess::bots::hard::evaluation::network::Network;
use crate::record::Game;
use crate::sample::Sample;
use crate::util::random::{Random, derive_seed};

/// The games of each round. The first rounds are short, since a poor network is soon improved.
const ROUNDS: [usize; 12] =
    [400, 600, 1000, 2000, 4000, 8000, 16_000, 24_000, 32_000, 40_000, 50_000, 50_000];
/// A fit uses the games of this many rounds.
const KEPT_ROUNDS: usize = 5;
/// A fit sees this many samples for each new game, and at least `FEWEST_SEEN`.
const SEEN_PER_GAME: usize = 500;
const FEWEST_SEEN: usize = 2_000_000;
/// The last fit is longer.
const LAST_SEEN: usize = 90_000_000;

/// Fits the evaluation of the chess bot `hard` to its own games
#[derive(Parser)]
struct Args {
    /// The file to write after each round
    output: PathBuf,
    /// The folder for the games of each round. A round that it already has is not played again
    games: PathBuf,
}

fn main() -> Result<()> {
    let args = Args::parse();
    std::fs::create_dir_all(&args.games).with_context(|| format!("cannot make {}", args.games.display()))?;
    let mut random = Random::new(1);
    let (mut fit, mut rounds) = (Fit::new(&mut random), Vec::new());
    for (round, games) in ROUNDS.into_iter().enumerate() {
        let file = args.games.join(format!("round-{}.txt", round + 1));
        if !file.exists() {
            write(&file, play(&fit, round, games))?;
        }
        let new = read_samples(&file).with_context(|| format!("cannot read {}", file.display()))?;
        println!(
            "round {}: {} positions, with an error of {:.5}",
            round + 1,
            new.len(),
            fit.model().error(&new)
        );
        rounds.insert(0, new);
        rounds.truncate(KEPT_ROUNDS);
        let seen = if round + 1 == ROUNDS.len() { LAST_SEEN } else { FEWEST_SEEN.max(games * SEEN_PER_GAME) };
        fit.improve(&mut Vec::from_iter(rounds.iter().flatten()), seen, &mut random);
        write(&args.output, fit.model().to_bytes())?;
    }
    Ok(())
}

/// Returns a line for each game.
fn play(fit: &Fit, round: usize, games: usize) -> String {
    let network = Arc::new(Network::read(&fit.model().to_bytes()).expect("the model has the network's rows"));
    let halves = on_two_threads([0, 1], |half| {
        let mut random = Random::new(derive_seed(&[round as u64, half]));
        String::from_iter((0..games / 2).map(|_| format!("{}\n", self_play::play(&network, &mut random))))
    });
    halves.concat()
}

fn read_samples(file: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for line in std::fs::read_to_string(file)?.lines() {
        samples.extend(Sample::all_of(&line.parse::<Game>()?));
    }
    Ok(samples)
}

fn write(file: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(file, content).with_context(|| format!("cannot write {}", file.display()))
}

/// The number of threads is fixed, so that every machine adds the same numbers in the same order.
fn on_two_threads<In: Send, Out: Send>(
    [first, second]: [In; 2],
    work: impl Fn(In) -> Out + Sync,
) -> [Out; 2] {
    std::thread::scope(|scope| {
        let other = scope.spawn(|| work(second));
        [work(first), other.join().expect("the other thread does not panic")]
    })
}
