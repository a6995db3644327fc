//! Rules and positions for tests.

use std::sync::{Arc, LazyLock};

use super::analysis::Workers;
use super::notation::cgp::Cgp;
use super::{Alphabet, Leaves, Lexicon, Position, Ruleset, Words};
use crate::util::random::Random;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/crossword");

pub fn shared(file: &str) -> String {
    std::fs::read_to_string(format!("{SHARED}/{file}")).expect("needs ../shared/data")
}

pub fn english(words: &Words) -> Ruleset {
    Ruleset::usual(Arc::new(Alphabet::english()), Arc::new(Lexicon::new(words)))
}

/// The rules with the word list of the reference values. It needs ../shared/data.
pub static ENABLE: LazyLock<Ruleset> =
    LazyLock::new(|| english(&Words::parse(&shared("ENABLE15.txt"), &Alphabet::english()).unwrap()));

/// The rules with the short built-in words and a few long ones, which load quickly in a debug build.
pub static SMALL: LazyLock<Ruleset> = LazyLock::new(|| {
    let (all, mut some) = (Words::built_in(), Words::default());
    all.iter()
        .enumerate()
        .filter(|(number, word)| word.len() < 5 || number % 30 == 0)
        .for_each(|(_, word)| some.push(word));
    english(&some)
});

pub fn position(cgp: &str, rules: &Ruleset) -> Position {
    Cgp::split(cgp).unwrap().position(rules).unwrap()
}

/// Gives each leave of up to three tiles a random value from -20 to 20 points.
pub fn random_leaves(alphabet: &Alphabet, random: &mut Random) -> Leaves {
    let mut leaves = Leaves::new(alphabet);
    alphabet.each_rack(3, &mut |leave| leaves.set(leave, random.below(40_001) as i32 - 20_000));
    leaves
}

pub fn workers(threads: usize) -> Workers<'static> {
    Workers { threads, should_stop: &|| false }
}
