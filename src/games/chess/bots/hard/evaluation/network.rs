//! The small neural network that turns the cases of a position into a score, and its form in `weights.bin`.
//!
//! Each side has its own view of the position: a list of sums, to which every case of either side adds its weights.
//! The first sum counts directly in the middle game, and the second in the ending. Each of the others is limited to
//! the range from 0 to 1, squared, and weighed for the middle game and for the ending.

use std::sync::{Arc, LazyLock};

use super::terms::CASES;

/// The sums in a view.
pub const UNITS: usize = 32;
/// The middle game and the ending.
pub const PHASES: usize = 2;
/// A weight is stored as a whole number of this many parts.
pub const ONE: i16 = 512;
/// A lead of this many centipawns is an output of 1, and multiplies the odds by e.
pub const CENTIPAWNS_PER_ONE: i32 = 200;
/// A case has one row of weights, and so has each phase.
pub const ROWS: usize = CASES + PHASES;

/// A number for each unit of two views. The first is that of the case's own side, or of the side to move.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Views(pub [[i16; UNITS]; 2]);

impl Views {
    pub const ZERO: Self = Self([[0; UNITS]; 2]);

    pub fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

pub struct Network {
    rows: Box<[Views; ROWS]>,
}

impl Network {
    /// The network that `tools/fit_chess` has written.
    pub fn fitted() -> Arc<Self> {
        static FITTED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(Network::read(include_bytes!("weights.bin")).expect("weights.bin fits the terms"))
        });
        FITTED.clone()
    }

    /// `bytes` holds the rows in order, with two bytes for a weight, of which the lower comes first.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let weights = Vec::from_iter(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)));
        let rows = weights.as_chunks().0.as_chunks().0.iter().map(|&row| Views(row));
        Some(Self { rows: Vec::from_iter(rows).try_into().ok()? })
    }

    /// Adds the `cases` of each side to `views`. Both are in the same order of sides.
    pub fn add(&self, views: Views, cases: [&[u16]; 2]) -> Views {
        self.add_to_first(self.add_to_first(views.swapped(), cases[1]).swapped(), cases[0])
    }

    #[inline]
    fn add_to_first(&self, mut views: Views, cases: &[u16]) -> Views {
        for &case in cases {
            let row = self.rows[usize::from(case)].0.as_flattened();
            for (sum, &weight) in views.0.as_flattened_mut().iter_mut().zip(row) {
                *sum = sum.saturating_add(weight);
            }
        }
        views
    }

    /// The centipawns for the side to move, in the middle game and in the ending.
    pub fn scores(&self, views: Views) -> [i32; PHASES] {
        // These steps keep each number within 16 bits, which lets the processor take eight at a time.
        const SPREAD: i16 = 32;
        const SQUARED_ONE: i32 = (ONE as i32 * SPREAD as i32).pow(2) >> 16;
        let mut squares = views;
        for sum in squares.0.as_flattened_mut() {
            let spread = i32::from((*sum).clamp(0, ONE) * SPREAD);
            *sum = ((spread * spread) >> 16) as i16;
        }
        std::array::from_fn(|phase| {
            let pairs = squares.0.as_flattened().iter().zip(self.rows[CASES + phase].0.as_flattened());
            let weighed: i32 = pairs.map(|(&square, &weight)| i32::from(square) * i32::from(weight)).sum();
            let direct = i32::from(views.0[0][phase]) - i32::from(views.0[1][phase]);
            (direct + weighed / SQUARED_ONE) * CENTIPAWNS_PER_ONE / i32::from(ONE)
        })
    }
}
