//! A position as the fit sees it: the counts of its terms, and the result that it should predict.

use cozy_chess::{Board, Color};

use crate::games::chess::bots::hard::evaluation::endings::{FULL_SCALE, scale};
use crate::games::chess::bots::hard::evaluation::terms::{CASES, Tally, Term};
use crate::games::chess::bots::hard::evaluation::{FULL_PHASE, count_pawns_and_kings, count_the_rest, phase};

/// A lead of this many centipawns multiplies the odds by e.
const CENTIPAWNS_PER_LOGIT: f32 = 200.0;

/// The points that a lead of `centipawns` is expected to bring, from 0 to 1.
pub fn expected_points(centipawns: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-centipawns / CENTIPAWNS_PER_LOGIT))
}

pub struct Sample {
    /// Each case in which the sides differ, with White's count less Black's.
    pub counts: Vec<(u16, i16)>,
    /// The shares of the middle game and of the ending.
    blend: [f32; 2],
    /// The share of a lead that counts, for White and for Black.
    scales: [f32; 2],
    /// The points that White should expect.
    pub target: f32,
}

struct Counts([i32; CASES]);

impl Tally for Counts {
    fn add(&mut self, term: Term, case: usize, count: i32) {
        self.0[term.start() + case] += count;
    }
}

impl Sample {
    pub fn new(board: &Board, target: f32) -> Self {
        let mut sides = Color::ALL.map(|_| Counts([0; CASES]));
        count_pawns_and_kings(board, &mut sides);
        count_the_rest(board, &mut sides);
        let counts = (0..CASES).map(|case| (case as u16, (sides[0].0[case] - sides[1].0[case]) as i16));
        let middle = phase(board) as f32 / FULL_PHASE as f32;
        Self {
            counts: counts.filter(|&(_, count)| count != 0).collect(),
            blend: [middle, 1.0 - middle],
            scales: Color::ALL.map(|side| scale(board, side) as f32 / FULL_SCALE as f32),
            target,
        }
    }

    /// The points that `weights` expect for White, and the shares with which the two weights of a case count in that.
    pub fn predict(&self, weights: &[[f32; 2]]) -> (f32, [f32; 2]) {
        let sums = self.counts.iter().fold([0.0; 2], |sums, &(case, count)| {
            [0, 1].map(|half| sums[half] + weights[usize::from(case)][half] * f32::from(count))
        });
        let lead = sums[0] * self.blend[0] + sums[1] * self.blend[1];
        let scale = self.scales[usize::from(lead <= 0.0)];
        (expected_points(lead * scale), self.blend.map(|share| share * scale))
    }
}
