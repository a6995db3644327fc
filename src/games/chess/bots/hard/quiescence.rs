//! Follows captures and escapes from check at the end of a line, until the position is quiet enough to evaluate.

use cozy_chess::Board;

use super::parameters::Parameter::CaptureMargin;
use super::state::{Search, Window};
use super::table::{Bound, Entry};
use crate::games::chess::bots::score::{MATE, MATE_THRESHOLD, PLY_LIMIT, is_mate};

impl Search<'_> {
    pub fn quiesce(&mut self, board: &Board, mut window: Window) -> Option<i32> {
        self.count_node()?;
        if self.is_draw(board) {
            return Some(0);
        }
        let known = self.look_up(board);
        if let Some(entry) = known.filter(|entry| !window.is_open() && window.is_settled_by(entry)) {
            return Some(entry.score);
        }
        let plain = self.plain_evaluation(board, known);
        let (evaluation, is_in_check) = (self.corrected(board, plain), !board.checkers().is_empty());
        if self.ply >= PLY_LIMIT {
            return Some(evaluation);
        }
        let mut found =
            Entry { best: None, score: self.ply - MATE, evaluation: plain, depth: 0, bound: Bound::Unknown };
        let mut order = self.move_order(known.and_then(|entry| entry.best));
        if !is_in_check {
            // A king that is alone has few moves, and it is cheap to see whether it has none.
            if board.colors(board.side_to_move()).len() == 1 && !board.generate_moves(|_| true) {
                return Some(0);
            }
            // The side to move need not capture, so it can keep the score that it has.
            found.score = known
                .filter(|entry| !is_mate(entry.score))
                .map_or(evaluation, |entry| entry.improve(evaluation));
            if found.score >= window.beta {
                if known.is_none() {
                    self.store(board, found);
                }
                return Some(found.score);
            }
            window.alpha = window.alpha.max(found.score);
            order = order.only_good_captures();
        }
        while let Some(step) = self.next_move(board, &mut order) {
            let hope = evaluation + step.gain(board) + self.parameters[CaptureMargin];
            if !is_in_check && hope <= window.alpha && !step.checks_directly(board) {
                found.score = found.score.max(hope);
                continue;
            }
            let next = self.play(board, step);
            let score = -self.quiesce(&next, window.of_opponent())?;
            self.go_back();
            found.score = found.score.max(score);
            if score > window.alpha {
                (window.alpha, found.best) = (score, Some(step.mv));
                if score >= window.beta {
                    break;
                }
            }
            if found.score > -MATE_THRESHOLD {
                order.skip_quiet(&mut self.waiting);
            }
        }
        order.finish(&mut self.waiting);
        found.bound = if found.score >= window.beta { Bound::AtLeast } else { Bound::AtMost };
        self.store(board, found);
        Some(found.score)
    }
}
