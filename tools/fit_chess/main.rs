//! Fits the weights of `bot:hard`'s evaluation to the bot's own games, and writes them to a file:
//!
//!     cargo run --release --example fit_chess -- src/games/chess/bots/hard/evaluation/weights.txt
//!
//! It starts from rough guesses. Each round plays games with the weights so far, and fits new ones to all games.
//! Every choice is seeded, so the same code writes the same file.

mod fit;
mod guesses;
mod sample;
mod self_play;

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

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;

use crate::util::random::Random;

/// The games of each round. The first rounds are short, since poor weights are soon improved.
const ROUNDS: [usize; 8] = [400, 600, 800, 1200, 2000, 3000, 6000, 8000];

/// Fits the evaluation of the chess bot `hard` to its own games
#[derive(Parser)]
struct Args {
    /// The file to write after each round
    output: PathBuf,
}

fn main() -> Result<()> {
    let output = Args::parse().output;
    let (mut random, guesses) = (Random::new(1), guesses::weights());
    let (mut weights, mut rounds) = (guesses.clone(), Vec::new());
    for games in ROUNDS {
        rounds.push(Vec::from_iter((0..games).flat_map(|_| self_play::play(&weights, &mut random))));
        let mut samples: Vec<_> = rounds.iter().rev().flatten().collect();
        let before = fit::error(&weights, &samples);
        weights = fit::fit(&weights, &guesses, &mut samples, &mut random);
        let after = fit::error(&weights, &samples);
        println!(
            "{games} more games, {} positions: the error goes from {before:.5} to {after:.5}",
            samples.len()
        );
        std::fs::write(&output, weights.to_string())
            .with_context(|| format!("cannot write {}", output.display()))?;
    }
    Ok(())
}
