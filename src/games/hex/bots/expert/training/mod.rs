//! Improves `weights.bin` by self-play:
//!
//! ```text
//! MATCHHALL_HEX_ROUNDS=10 cargo test --release --lib expert::training::self_play_improves -- --nocapture
//! ```
//!
//! It goes on from the weights in the file, or starts from nothing if the file is empty. Without the variable, the test
//! trains for one small round from nothing, and writes no file.

mod network_fit;
mod optimiser;
mod pattern_fit;
mod self_play;

use self::network_fit::Gradient;
use self::self_play::{Example, Shapes, play_game};
use super::model::{FILE, Model, NETWORK_SCALE, PATTERN_SCALE, Parameters};
use super::patterns::Patterns;
use crate::util::fast_random::FastRandom;
use crate::util::random::{Random, derive_seed};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/hex/bots/expert/weights.bin");
/// The oldest examples beyond this many are forgotten.
const MOST_EXAMPLES: usize = 100_000;
/// The playouts that measure what the network has to correct in an example.
const MEASURING_PLAYOUTS: usize = 16;

/// The size of one round. The lessons for the patterns are a number of steps, and of examples in each.
struct Round {
    games: usize,
    sides: &'static [usize],
    playouts: u64,
    imitation: (usize, usize),
    balancing: (usize, usize),
    network_examples: usize,
}

const FULL: Round = Round {
    games: 600,
    sides: &[9, 11, 9, 11, 9],
    playouts: 1000,
    imitation: (200, 384),
    balancing: (1500, 64),
    network_examples: 200_000,
};
const SMALL: Round = Round {
    games: 20,
    sides: &[6],
    playouts: 60,
    imitation: (10, 32),
    balancing: (2, 8),
    network_examples: 1280,
};

impl Round {
    fn run(&self, parameters: &mut Parameters, examples: &mut Vec<Example>, random: &mut Random) {
        let model = Model::new(parameters);
        for &side in self.sides.iter().cycle().take(self.games) {
            examples.extend(play_game(&model, side, self.playouts, random));
        }
        examples.drain(..examples.len().saturating_sub(MOST_EXAMPLES));
        pattern_fit::fit(&mut parameters.patterns, examples, pattern_fit::imitate, self.imitation, random);
        pattern_fit::fit(&mut parameters.patterns, examples, pattern_fit::balance, self.balancing, random);
        let (shapes, patterns) = (Shapes::new(), Patterns::new(&parameters.patterns));
        let mut fast = FastRandom::new(random.seed());
        for example in &mut *examples {
            example.playout_value =
                pattern_fit::rate(&shapes, &patterns, example, MEASURING_PLAYOUTS, &mut fast);
        }
        network_fit::fit(&mut parameters.network, examples, self.network_examples, random);
    }
}

fn file_of(parameters: &Parameters) -> Vec<u8> {
    let parts = [(&parameters.network, NETWORK_SCALE), (&parameters.patterns, PATTERN_SCALE)];
    let bytes =
        parts.map(|(values, scale)| values.iter().map(move |value| (value * scale).round() as i8 as u8));
    bytes.into_iter().flatten().collect()
}

/// The network's mean cross-entropy.
fn loss(parameters: &Parameters, examples: &[Example]) -> f32 {
    let (shapes, mut gradient) = (Shapes::new(), Gradient::new(&parameters.network));
    examples.iter().map(|example| gradient.add(&shapes, example).0).sum::<f32>() / examples.len() as f32
}

#[test]
fn self_play_improves_the_weights() {
    let rounds = std::env::var("MATCHHALL_HEX_ROUNDS").ok();
    let rounds = rounds.map(|rounds| rounds.parse().expect("MATCHHALL_HEX_ROUNDS is a whole number"));
    let (round, file) = if rounds.is_some() { (FULL, FILE) } else { (SMALL, &[][..]) };
    // A run that goes on from another plays new games.
    let mut random = Random::new(derive_seed(&Vec::from_iter(file.iter().copied().map(u64::from))));
    let untrained =
        Parameters { network: network_fit::untrained(&mut random), patterns: pattern_fit::untrained() };
    let mut parameters = if file.is_empty() { untrained.clone() } else { Parameters::read(file) };
    let mut examples = Vec::new();
    for number in 1..=rounds.unwrap_or(1) {
        round.run(&mut parameters, &mut examples, &mut random);
        let file = file_of(&parameters);
        let [before, after] = [&untrained, &Parameters::read(&file)].map(|weights| loss(weights, &examples));
        println!("round {number}: {} examples; loss {after:.3}, and {before:.3} untrained", examples.len());
        assert!(after < 0.9 * before && parameters.patterns != untrained.patterns);
        if rounds.is_some() {
            std::fs::write(PATH, file).unwrap();
        }
    }
}
