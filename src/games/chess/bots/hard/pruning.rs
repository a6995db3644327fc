//! The guesses that make the search selective: which positions and moves to skip, and which to search less deeply.

use std::sync::LazyLock;

use cozy_chess::{Board, Piece};

use super::exchange::Step;
use super::parameters::Parameter::{
    BadHistory, CaptureLoss, CaptureMargin, CutoffMargin, FutilityBase, FutilityPerPly, HistoryPerPly,
    HopelessMargin, LateMoves, NullMoveMargin, QuietLoss, ReductionBase, ReductionGrowth,
};
use super::search::Node;
use super::state::{Search, Window};
use super::table::Entry;
use crate::games::chess::bots::score::is_mate;

/// Beyond this depth, nothing is skipped for its evaluation or its material alone.
const PRUNING_DEPTH: i32 = 8;
/// Up to this depth, only the captures of a position that is far below alpha are searched.
const HOPELESS_DEPTH: i32 = 3;
/// With such a lead, only a mate is much better, and a mate often starts with a sacrifice.
const WINNING_LEAD: i32 = 600;

/// The natural logarithm of each number, in hundredths.
static LOGARITHMS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|number| (100.0 * (number.max(1) as f64).ln()) as i32));

/// How a position looks before its moves are searched.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// `None` in check.
    pub evaluation: Option<i32>,
    /// The evaluation, or a stored score that is known to be better.
    estimate: Option<i32>,
    /// The evaluation has risen since this side's last turn.
    is_improving: bool,
    /// The stored move is a capture, which makes a quiet one unlikely to be better.
    has_good_capture: bool,
}

pub enum Skip {
    Nothing,
    ThisMove,
    /// This move and every quiet one after it.
    QuietMoves,
}

impl Search<'_> {
    pub fn outlook(&mut self, board: &Board, plain: i32, known: Option<Entry>) -> Outlook {
        let evaluation = board.checkers().is_empty().then(|| self.corrected(board, plain));
        self.frame(0).evaluation = evaluation;
        let before = if self.ply >= 2 { self.frame(-2).evaluation } else { None };
        let estimate = evaluation.map(|guess| known.map_or(guess, |entry| entry.improve(guess)));
        let has_good_capture = known
            .and_then(|entry| entry.best)
            .is_some_and(|mv| board.colors(!board.side_to_move()).has(mv.to));
        Outlook { evaluation, estimate, is_improving: evaluation > before, has_good_capture }
    }

    /// Finds a score, if the position stands far above beta, stays above it even after a pass, or stands far below
    /// alpha with no capture to help.
    pub fn early_cutoff(&mut self, board: &Board, node: Node, outlook: Outlook) -> Option<Option<i32>> {
        let Node { depth, window: Window { beta, .. }, .. } = node;
        let may_cut = !node.window.is_open() && node.excluded.is_none() && !is_mate(beta);
        let hopeless = node.window.alpha - self.parameters[HopelessMargin] * depth;
        if may_cut
            && depth <= HOPELESS_DEPTH
            && beta < WINNING_LEAD
            && outlook.estimate.is_some_and(|score| score < hopeless)
        {
            let score = self.quiesce(board, node.window)?;
            return Some((score < beta).then_some(score));
        }
        let Some(estimate) = outlook.estimate.filter(|&score| may_cut && score >= beta && !is_mate(score))
        else {
            return Some(None);
        };
        let margin = self.parameters[CutoffMargin] * (depth - i32::from(outlook.is_improving));
        if depth <= PRUNING_DEPTH && estimate - margin >= beta && has_pieces(board) {
            return Some(Some((estimate + beta) / 2));
        }
        let may_pass = depth >= 3 && has_pieces(board) && self.last_moves()[0].is_some();
        let Some(passed) = may_pass.then(|| board.null_move()).flatten() else { return Some(None) };
        let reduction = 4 + depth / 4 + ((estimate - beta) / self.parameters[NullMoveMargin]).min(3);
        self.go_to(&passed, None);
        let score = -self.search(&passed, Node::new(depth - reduction, node.window.of_opponent(), false))?;
        self.go_back();
        // A mate after a pass proves no mate.
        Some((score >= beta).then_some(if is_mate(score) { beta } else { score }))
    }

    /// The plies by which the first search of `step` is shortened. It is the move with this `count`, from 1.
    pub fn reduction(&mut self, board: &Board, node: Node, outlook: Outlook, step: Step, count: i32) -> i32 {
        if node.depth < 2 || count <= 1 + i32::from(node.window.is_open()) {
            return 0;
        }
        let [of_depth, of_count] = [node.depth, count].map(|number| LOGARITHMS[number.min(63) as usize]);
        let frame = *self.frame(0);
        let mut hundredths =
            self.parameters[ReductionBase] + self.parameters[ReductionGrowth] * of_depth * of_count / 10_000;
        hundredths -=
            100 * self.memory.history.of(board, frame.last_moves, step) / self.parameters[HistoryPerPly];
        hundredths += 100 * i32::from(node.expects_cutoff) + 50 * i32::from(!outlook.is_improving);
        hundredths += 80 * i32::from(outlook.has_good_capture && step.is_quiet);
        let reasons_for_care = [
            node.window.is_open(),
            !step.is_quiet,
            frame.killer == Some(step.mv),
            outlook.evaluation.is_none(),
        ];
        (hundredths / 100 - reasons_for_care.map(i32::from).iter().sum::<i32>()).max(0)
    }

    /// What to leave out, when some move is already known to avoid mate.
    pub fn skip(
        &self,
        board: &Board,
        node: Node,
        outlook: Outlook,
        step: Step,
        count: i32,
        reduction: i32,
    ) -> Skip {
        let (depth, parameters) = (node.depth, self.parameters);
        if depth > PRUNING_DEPTH || !has_pieces(board) {
            return Skip::Nothing;
        }
        if let Some(evaluation) = outlook.evaluation.filter(|_| step.is_quiet) {
            let late = (parameters[LateMoves] + depth * depth) / (2 - i32::from(outlook.is_improving));
            let hope = parameters[FutilityBase] + parameters[FutilityPerPly] * (depth - 1 - reduction).max(0);
            let is_unpromising = count > late + 1 || evaluation + hope <= node.window.alpha;
            if is_unpromising && !step.checks_directly(board) {
                // A check may be among the later moves, and is worth finding where the exact score matters.
                return if node.window.is_open() { Skip::ThisMove } else { Skip::QuietMoves };
            }
            if self.memory.history.of(board, self.last_moves(), step) < -parameters[BadHistory] * depth {
                return Skip::ThisMove;
            }
        }
        if let Some(evaluation) = outlook.evaluation.filter(|_| !step.is_quiet)
            && evaluation + step.gain(board) + parameters[CaptureMargin] * (depth - reduction + 1).max(2)
                <= node.window.alpha
            && !step.checks_directly(board)
        {
            return Skip::ThisMove;
        }
        let loss = parameters[if step.is_quiet { QuietLoss } else { CaptureLoss }] * depth;
        if step.wins_at_least(board, -loss) { Skip::Nothing } else { Skip::ThisMove }
    }
}

/// With only pawns, having to move is often a loss, and the guesses of this file are unsafe.
fn has_pieces(board: &Board) -> bool {
    let own = board.colors(board.side_to_move());
    !(own - board.pieces(Piece::Pawn) - board.pieces(Piece::King)).is_empty()
}
