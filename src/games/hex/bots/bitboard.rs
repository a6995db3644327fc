//! A set of cells packed into as few words as its board needs.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// Bit `row * size + column` stands for a cell. That number is the cell's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard<const W: usize>([u64; W]);

/// Evaluates `$body` with the constant `$words` set to enough words for a board of `$size`.
macro_rules! with_words {
    ($size:expr, $words:ident => $body:expr) => {
        with_words!($size.area(), $words => $body, 1 2 4 11)
    };
    ($area:expr, $words:ident => $body:expr, $($count:literal)*) => {
        match $area {
            $(area if area <= 64 * $count => {
                const $words: usize = $count;
                $body
            })*
            _ => unreachable!("the largest board fits the most words"),
        }
    };
}
pub(crate) use with_words;

impl<const W: usize> Bitboard<W> {
    pub const NONE: Self = Self([0; W]);

    pub fn with(mut self, index: usize) -> Self {
        self.0[index / 64] |= 1 << (index % 64);
        self
    }

    pub fn without(mut self, index: usize) -> Self {
        self.0[index / 64] &= !(1 << (index % 64));
        self
    }

    pub fn contains(self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// Returns the indices in ascending order.
    pub fn indices(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.first().inspect(|&index| self = self.without(index)))
    }

    /// Adds `step`, which is from 1 to 63, to every index.
    #[inline]
    pub fn shifted_up(self, step: usize) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1] >> (64 - step) } else { 0 };
        Self::from_words(|word| self.0[word] << step | carry(word))
    }

    /// Subtracts `step`, which is from 1 to 63, from every index.
    #[inline]
    pub fn shifted_down(self, step: usize) -> Self {
        let carry = |word: usize| if word + 1 < W { self.0[word + 1] << (64 - step) } else { 0 };
        Self::from_words(|word| self.0[word] >> step | carry(word))
    }

    /// This is a plain loop, since `array::from_fn` makes a debug build's searches several times slower.
    #[inline]
    pub fn from_words(word_at: impl Fn(usize) -> u64) -> Self {
        let (mut words, mut word) = ([0; W], 0);
        while word < W {
            words[word] = word_at(word);
            word += 1;
        }
        Self(words)
    }
}

impl<const W: usize> FromIterator<usize> for Bitboard<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices.into_iter().fold(Self::NONE, Self::with)
    }
}

impl<const W: usize> BitAnd for Bitboard<W> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & other.0[word])
    }
}

impl<const W: usize> BitOr for Bitboard<W> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] | other.0[word])
    }
}

impl<const W: usize> BitOrAssign for Bitboard<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> Sub for Bitboard<W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & !other.0[word])
    }
}
