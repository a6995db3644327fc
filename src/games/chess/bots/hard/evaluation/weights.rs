//! The weights of the evaluation's terms, and the text form that `weights.txt` holds them in.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

use super::terms::{CASES, TERMS};

/// Centipawns for the middle game and for the ending. They share one number, so that both are added in one step.
#[derive(Clone, Copy, Default)]
pub struct Pair(i64);

impl Pair {
    pub fn new(middle: i32, ending: i32) -> Self {
        Self((i64::from(ending) << 32) + i64::from(middle))
    }

    pub fn middle(self) -> i32 {
        self.0 as i32
    }

    pub fn ending(self) -> i32 {
        ((self.0 - i64::from(self.middle())) >> 32) as i32
    }
}

impl Add for Pair {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Pair {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Pair {
    type Output = Self;

    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}

/// A pair for each case of each term.
#[derive(Clone)]
pub struct Weights(pub [Pair; CASES]);

impl Weights {
    /// The weights that `tools/fit_chess` has written.
    pub fn fitted() -> Self {
        static FITTED: LazyLock<Weights> =
            LazyLock::new(|| Weights::read(include_str!("weights.txt")).expect("weights.txt fits the terms"));
        FITTED.clone()
    }

    fn read(text: &str) -> Option<Self> {
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let pairs = lines.flat_map(|line| line.split_whitespace().filter_map(|word| word.split_once('/')));
        let pairs = pairs.map(|(middle, ending)| Some(Pair::new(middle.parse().ok()?, ending.parse().ok()?)));
        pairs.collect::<Option<Vec<_>>>()?.try_into().ok().map(Self)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "# Written by tools/fit_chess. Each case of a term has centipawns as MIDDLE/ENDING.")?;
        for &(term, cases) in TERMS {
            let mut name = format!("{term:?}");
            for row in self.0[term.start()..][..cases].chunks(8) {
                write!(out, "{:<18}", std::mem::take(&mut name))?;
                for pair in row {
                    write!(out, " {:>9}", format!("{}/{}", pair.middle(), pair.ending()))?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_names_the_terms_as_they_are_now() {
        assert!(Weights::fitted().to_string().lines().eq(include_str!("weights.txt").lines()));
    }
}
