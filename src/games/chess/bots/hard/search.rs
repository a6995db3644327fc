//! The principal variation search: the first move gets the whole window, and the others a cheap test.

use cozy_chess::{Board, Move};

use super::exchange::Step;
use super::parameters::Parameter::HistoryBonus;
use super::pruning::{Outlook, Skip};
use super::singular::Others;
use super::state::{Search, Window};
use super::table::{Bound, Entry};
use crate::games::chess::bots::score::{MATE, MATE_THRESHOLD, PLY_LIMIT, is_mate};

/// From this count of the fifty-move rule on, a stored score may overlook the draw.
const FIFTY_MOVES_NEAR: u8 = 88;
/// The centipawns by which a shortened search may beat the best move so far.
const HARDLY_BETTER: i32 = 5;
const CLEARLY_BETTER: i32 = 35;

/// What is asked of the search of one position.
#[derive(Clone, Copy)]
pub struct Node {
    pub depth: i32,
    pub window: Window,
    /// Some move is expected to reach beta.
    pub expects_cutoff: bool,
    /// This move is left out, to see how good the others are.
    pub excluded: Option<Move>,
}

impl Node {
    pub fn new(depth: i32, window: Window, expects_cutoff: bool) -> Self {
        Self { depth, window, expects_cutoff, excluded: None }
    }
}

impl Search<'_> {
    pub fn search(&mut self, board: &Board, mut node: Node) -> Option<i32> {
        if node.depth <= 0 || self.ply >= PLY_LIMIT {
            return self.quiesce(board, node.window);
        }
        self.count_node()?;
        if self.ply > 0 {
            if self.is_draw(board) {
                return Some(0);
            }
            // No mate from here can be shorter than one that is known.
            let (worst, best) = (self.ply - MATE, MATE - self.ply - 1);
            if worst >= node.window.beta || best <= node.window.alpha {
                return Some(node.window.alpha.clamp(worst, best));
            }
        }
        let known = self.look_up(board);
        let may_trust =
            !node.window.is_open() && node.excluded.is_none() && board.halfmove_clock() < FIFTY_MOVES_NEAR;
        if let Some(entry) = known.filter(|entry| may_trust && entry.depth >= node.depth)
            && node.window.is_settled_by(&entry)
        {
            return Some(entry.score);
        }
        let plain = self.plain_evaluation(board, known);
        let outlook = self.outlook(board, plain, known);
        self.frame(1).killer = None;
        if let Some(score) = self.early_cutoff(board, node, outlook)? {
            return Some(score);
        }
        // A position without a stored move has not mattered so far, and its moves are badly ordered.
        if self.ply > 0 && node.depth >= 4 && known.is_none_or(|entry| entry.best.is_none()) {
            node.depth -= 1;
        }
        let (score, best) = self.search_moves(board, node, outlook, known)?;
        if node.excluded.is_none() {
            let bound = match best {
                _ if score >= node.window.beta => Bound::AtLeast,
                Some(_) => Bound::Exact,
                None => Bound::AtMost,
            };
            let entry =
                Entry { best: best.map(|step| step.mv), score, evaluation: plain, depth: node.depth, bound };
            self.store(board, entry);
            if let Some(evaluation) = outlook.evaluation.filter(|_| best.is_none_or(|step| step.is_quiet))
                && entry.improve(evaluation) != evaluation
                && !is_mate(score)
            {
                let last = self.last_moves();
                self.memory.history.note_error(board, last, score - evaluation, node.depth);
            }
        }
        Some(score)
    }

    /// Returns the score, and the best move if one is above alpha.
    fn search_moves(
        &mut self,
        board: &Board,
        mut node: Node,
        outlook: Outlook,
        known: Option<Entry>,
    ) -> Option<(i32, Option<Step>)> {
        let root_move = self.root_best.filter(|_| self.ply == 0).map(|(mv, _)| mv);
        let mut order = self.move_order(root_move.or(known.and_then(|entry| entry.best)));
        let (mut best_score, mut best, mut count, first_tried) = (-MATE, None, 0, self.tried.len());
        while let Some(step) = self.next_move(board, &mut order) {
            if Some(step.mv) == node.excluded {
                continue;
            }
            count += 1;
            let reduction = self.reduction(board, node, outlook, step, count);
            if self.ply > 0 && best_score > -MATE_THRESHOLD {
                match self.skip(board, node, outlook, step, count, reduction) {
                    Skip::Nothing => {}
                    Skip::ThisMove => continue,
                    Skip::QuietMoves => {
                        order.skip_quiet(&mut self.waiting);
                        continue;
                    }
                }
            }
            let alternatives = if count == 1 { self.test_others(board, node, step, known)? } else { None };
            let extension = match alternatives {
                Some(Others::AlsoCutOff(score)) => {
                    best_score = score;
                    break;
                }
                Some(Others::Worse(plies)) => plies,
                Some(Others::AsGood) => -1,
                None => 0,
            };
            let next = self.play(board, step);
            let gives_check = !next.checkers().is_empty();
            let extension =
                if extension == 0 && gives_check { step.wins_at_least(board, 0).into() } else { extension };
            let depth = node.depth - 1 + if self.ply <= 2 * self.root_depth { extension } else { 0 };
            let reduction = (count > 1).then_some(reduction - i32::from(gives_check));
            let score = self.search_reply(&next, Node { depth, ..node }, reduction, best_score)?;
            self.go_back();
            best_score = best_score.max(score);
            if score > node.window.alpha {
                best = Some(step);
                if self.ply == 0 {
                    self.root_best = Some((step.mv, score));
                }
                if score >= node.window.beta {
                    self.note_cutoff(board, step, node.depth, first_tried);
                    break;
                }
                node.window.alpha = score;
            }
            self.tried.push(step);
        }
        order.finish(&mut self.waiting);
        self.tried.truncate(first_tried);
        let score = match count {
            0 if node.excluded.is_some() => node.window.alpha,
            0 if board.checkers().is_empty() => 0,
            0 => self.ply - MATE,
            _ => best_score,
        };
        Some((score, best))
    }

    /// The score of the move that led to `next`, for its maker. Every move but the first has a `reduction`.
    fn search_reply(
        &mut self,
        next: &Board,
        node: Node,
        reduction: Option<i32>,
        best_score: i32,
    ) -> Option<i32> {
        let Node { mut depth, window, expects_cutoff, .. } = node;
        if let Some(reduction) = reduction {
            let test = Window::just_above(window.alpha).of_opponent();
            let reduced = (depth - reduction).max(1).min(depth);
            let mut score =
                -self.search(next, Node::new(reduced, test, reduced < depth || !expects_cutoff))?;
            if score > window.alpha && reduced < depth {
                // A move that is far better than the others gets a ply more, and one that is hardly better a ply less.
                depth += i32::from(score > best_score + CLEARLY_BETTER && self.ply <= self.root_depth)
                    - i32::from(score < best_score + HARDLY_BETTER);
                if reduced < depth {
                    score = -self.search(next, Node::new(depth, test, !expects_cutoff))?;
                }
            }
            if score <= window.alpha || !window.is_open() {
                return Some(score);
            }
        }
        Some(
            -self
                .search(next, Node::new(depth, window.of_opponent(), !window.is_open() && !expects_cutoff))?,
        )
    }

    /// Makes `step` come earlier from now on, and the moves that were tried before it later.
    fn note_cutoff(&mut self, board: &Board, step: Step, depth: i32, first_tried: usize) {
        let (bonus, last) = (self.parameters[HistoryBonus] * depth, self.last_moves());
        if step.is_quiet {
            self.frame(0).killer = Some(step.mv);
        }
        self.memory.history.reward(board, last, step, bonus);
        for &other in self.tried[first_tried..].iter().filter(|other| step.is_quiet || !other.is_quiet) {
            self.memory.history.reward(board, last, other, -bonus);
        }
    }
}
