//! A position in the search, and what is known of its value.

use super::grid::Play;
use super::hand::Places;
use super::table::{Hint, Key};
use crate::util::random::mix;

#[derive(Clone, Copy)]
pub struct Node {
    pub racks: [Places; 2],
    pub mover: usize,
    pub pass_ends: bool,
    /// How many plies are left before the horizon.
    pub depth: u8,
    /// Of the tiles that have been laid.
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
pub struct CorrectedResult {
    pub value: i32,
    /// No deeper search can overturn it.
    pub is_proven: bool,
}

/// The state of the search of one node.
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
    pub best: CorrectedResult,
    pub hint: Hint,
    /// Whether a play has been searched, so that the next must prove itself against it.
    pub has_searched: bool,
    /// On the principal variation, the best line so far, backwards.
    pub line: Option<Vec<Play>>,
}

impl Window {
    /// Takes a play's verdict and the line after it, and tells whether that settles the node.
    #[inline]
    pub fn take(
        &mut self,
        verdict: CorrectedResult,
        play: &Play,
        hint: Hint,
        line: Option<Vec<Play>>,
    ) -> bool {
        let is_settled = verdict.value >= self.beta;
        self.best.is_proven = verdict.is_proven && (is_settled || self.best.is_proven);
        self.best.value = self.best.value.max(verdict.value);
        if verdict.value > self.alpha {
            (self.alpha, self.hint) = (verdict.value, hint);
            if let Some(best) = &mut self.line {
                *best = line.unwrap_or_default();
                best.push(*play);
            }
        }
        is_settled
    }
}
