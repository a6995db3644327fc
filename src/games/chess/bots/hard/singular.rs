//! Tests whether the stored move of a position is its only good one, which is then worth a deeper search.

use cozy_chess::Board;

use super::exchange::Step;
use super::search::Node;
use super::state::{Search, Window};
use super::table::Entry;
use crate::games::chess::bots::score::is_mate;

/// The least depth at which a move is tested.
const SINGULAR_DEPTH: i32 = 6;
/// If the other moves miss the test by this many centipawns, the stored one gets two plies.
const FAR_WORSE: i32 = 20;

/// What a short search says of the moves besides the stored one.
pub enum Others {
    /// The stored move is searched so many plies deeper.
    Worse(i32),
    /// The stored move is expected to reach beta, and so may another.
    AsGood,
    /// One of them reaches beta too, with this score, so the position needs no further search.
    AlsoCutOff(i32),
}

impl Search<'_> {
    /// The inner `None` means that `step` is not tested, or that the test shows nothing.
    pub fn test_others(
        &mut self,
        board: &Board,
        node: Node,
        step: Step,
        known: Option<Entry>,
    ) -> Option<Option<Others>> {
        let is_tested = self.ply > 0 && node.depth >= SINGULAR_DEPTH && node.excluded.is_none();
        let is_reliable = |entry: &Entry| {
            entry.best == Some(step.mv) && entry.depth + 3 >= node.depth && entry.reaches(entry.score)
        };
        let Some(entry) = known.filter(|entry| is_tested && is_reliable(entry) && !is_mate(entry.score))
        else {
            return Some(None);
        };
        let window = Window::just_above(entry.score - node.depth - 2);
        let others = Node { depth: (node.depth - 1) / 2, window, excluded: Some(step.mv), ..node };
        let (score, is_open) = (self.search(board, others)?, node.window.is_open());
        Some(if score <= window.alpha {
            Some(Others::Worse(
                1 + i32::from(!is_open && score < window.alpha - FAR_WORSE && self.ply < self.root_depth),
            ))
        } else if !is_open && score >= node.window.beta && !is_mate(score) {
            Some(Others::AlsoCutOff(score))
        } else {
            (entry.score >= node.window.beta).then_some(Others::AsGood)
        })
    }
}
