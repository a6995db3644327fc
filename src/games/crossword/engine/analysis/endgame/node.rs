//! A position in the search, and what is known of its value.

use super::grid::Play;
use super::hand::Places;
use super::table::{HashMove, Key};
use crate::util::random::mix;

#[derive(Clone, Copy)]
pub struct Node {
    pub racks: [Places; 2],
    pub mover: usize,
    pub pass_ends: bool,
    /// How many plies are left before the horizon.
    pub depth: u8,
    /// A hash of the tiles that the search has placed.
    pub hash: u64,
}

impl Node {
    #[inline]
    pub fn after(mut self, play: &Play) -> Self {
        self.racks[self.mover] ^= play.used;
        let (mover, depth, hash) = (1 - self.mover, self.depth - 1, self.hash ^ play.hash());
        Self { mover, pass_ends: play.used == 0, depth, hash, ..self }
    }

    #[inline]
    pub fn tiles(&self) -> u32 {
        u16::from_le_bytes(self.racks).count_ones()
    }

    #[inline]
    pub fn key(&self) -> Key {
        let state = [0, 0, 0, 0, self.racks[0], self.racks[1], self.mover as u8, self.pass_ends.into()];
        Key::new(self.hash ^ mix(u64::from_le_bytes(state)), self.tiles())
    }
}

/// A value, or a bound on it if it lies outside the window that was asked about.
#[derive(Clone, Copy)]
pub struct Evaluation {
    pub value: i32,
    /// No deeper search can change it.
    pub is_proven: bool,
}

pub struct NodeState {
    pub alpha: i32,
    pub beta: i32,
    pub best: Evaluation,
    pub hash_move: HashMove,
    /// Whether a play has been searched. Later plays are then tried with a null window first.
    pub has_searched: bool,
    /// On the principal variation, the best line so far, backwards.
    pub line: Option<Vec<Play>>,
}

impl NodeState {
    /// Records a play's evaluation and the line after it, and returns whether it causes a cutoff.
    #[inline]
    pub fn take(
        &mut self,
        evaluation: Evaluation,
        play: &Play,
        hash_move: HashMove,
        line: Option<Vec<Play>>,
    ) -> bool {
        let is_cutoff = evaluation.value >= self.beta;
        self.best.is_proven = evaluation.is_proven && (is_cutoff || self.best.is_proven);
        self.best.value = self.best.value.max(evaluation.value);
        if evaluation.value > self.alpha {
            (self.alpha, self.hash_move) = (evaluation.value, hash_move);
            if let Some(best) = &mut self.line {
                *best = line.unwrap_or_default();
                best.push(*play);
            }
        }
        is_cutoff
    }
}
