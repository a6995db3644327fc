//! Rules and positions for tests.

use std::sync::{Arc, LazyLock};

use super::analysis::Crew;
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

/// With the list that the reference values are for. It needs ../shared/data.
pub static ENABLE: LazyLock<Ruleset> =
    LazyLock::new(|| english(&Words::parse(&shared("ENABLE15.txt"), &Alphabet::english()).unwrap()));

/// With the short words of the built-in list and a few of its long ones, which load quickly without optimisation.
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

/// Values by chance, from -20 to 20 points, for leaves of up to three tiles.
pub fn odd_leaves(alphabet: &Alphabet, random: &mut Random) -> Leaves {
    let mut leaves = Leaves::new(alphabet);
    alphabet.each_rack(3, &mut |leave| leaves.set(leave, random.below(40_001) as i32 - 20_000));
    leaves
}

pub fn crew(threads: usize) -> Crew<'static> {
    Crew { threads, should_stop: &|| false }
}
