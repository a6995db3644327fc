//! Seeded random numbers. The generator and the shuffle must never change, so that stored seeds replay.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number in `0..bound`, or 0 if that is empty. The bias is below `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A seed for another generator.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The seeds of a bot's random numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct BotSeed {
    /// The event's seed.
    pub event: u64,
    /// Tells one seat of one game from the others.
    pub game: u64,
}

/// A random seed that is short enough to type again.
pub fn new_seed() -> u64 {
    getrandom::u32().expect("the system has a source of randomness").into()
}

/// A hash of `texts` that never changes between releases, and so can be stored.
pub fn hash_of<'a>(texts: impl Iterator<Item = &'a str>) -> u64 {
    let bytes = texts.flat_map(|text| text.bytes().chain([b'\n']));
    // FNV-1a.
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// A seed of its own for each list of `parts`.
pub fn derive_seed(parts: &[u64]) -> u64 {
    parts.iter().fold(0, |state, part| mix(state ^ part))
}

/// SplitMix64's mixing function.
#[inline]
pub const fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_shuffle() {
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        Random::new(derive_seed(&[1, 2])).shuffle(&mut items);
        assert_eq!(items, [2, 1, 7, 0, 4, 3, 5, 6]);
    }
}
