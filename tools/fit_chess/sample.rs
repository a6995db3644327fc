//! A position as the fit sees it: the cases that hold, and the result that it should predict.

use cozy_chess::{Board, Color};

use crate::games::chess::bots::hard::evaluation::endings::{FULL_SCALE, mating_score, scale};
use crate::games::chess::bots::hard::evaluation::network::{CENTIPAWNS_PER_ONE, PHASES};
use crate::games::chess::bots::hard::evaluation::terms::Cases;
use crate::games::chess::bots::hard::evaluation::{FULL_PHASE, find_pawns_and_kings, find_the_rest, phase};
use crate::games::chess::bots::hard::exchange::Step;
use crate::record::Game;

/// A position's target is this share of the next one's, and for the rest its own search's score. One game's result
/// says little about an early position, and the scores of the next moves say more.
const FUTURE_SHARE: f32 = 0.92;

/// The points that an output of the network is expected to bring, from 0 to 1.
pub fn expected_points(output: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-output))
}

/// The side to move comes first in each pair of sides.
pub struct Sample {
    cases: Box<[u16]>,
    /// Where the other side's cases start.
    split: u8,
    /// The shares of the middle game and of the ending.
    pub blend: [f32; PHASES],
    /// The share of a lead that counts, for each side.
    pub scales: [f32; 2],
    /// The points that the side to move should expect.
    pub target: f32,
}

impl Sample {
    /// The quiet positions of `game`, since the evaluation is meant for those.
    pub fn all_of(game: &Game) -> Vec<Self> {
        let mut targets = vec![game.points; game.moves.len() + 1];
        for (ply, (_, score)) in game.moves.iter().enumerate().rev() {
            let points = expected_points(score.unwrap_or(0) as f32 / CENTIPAWNS_PER_ONE as f32);
            targets[ply] = FUTURE_SHARE * targets[ply + 1] + (1.0 - FUTURE_SHARE) * points;
        }
        let (mut board, mut samples) = (Board::default(), Vec::new());
        for (&(mv, score), target) in game.moves.iter().zip(targets) {
            let is_quiet = board.checkers().is_empty() && Step::new(&board, mv).is_quiet;
            if is_quiet && score.is_some() && mating_score(&board).is_none() {
                samples.push(Self::new(&board, target));
            }
            board.play(mv);
        }
        samples
    }

    pub fn new(board: &Board, for_white: f32) -> Self {
        let (mut cases, us) = (<[Cases; 2]>::default(), board.side_to_move());
        find_pawns_and_kings(board, &mut cases);
        find_the_rest(board, &mut cases);
        let (cases, middle) =
            ([us, !us].map(|side| cases[side as usize].as_slice()), phase(board) as f32 / FULL_PHASE as f32);
        Self {
            cases: cases.concat().into(),
            split: cases[0].len() as u8,
            blend: [middle, 1.0 - middle],
            scales: [us, !us].map(|side| scale(board, side) as f32 / FULL_SCALE as f32),
            target: if us == Color::White { for_white } else { 1.0 - for_white },
        }
    }

    pub fn cases(&self) -> [&[u16]; 2] {
        self.cases.split_at(self.split.into()).into()
    }
}
