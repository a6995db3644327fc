//! Alpha-beta by iterative deepening, with quiescence, a transposition table, null moves and
//! reductions for late moves.

use std::cmp::Reverse;
use std::time::Duration;

use cozy_chess::{Board, Move, Piece, Rank};

use super::evaluation::{evaluate, value};
use super::table::{Bound, Entry, TranspositionTable};
use crate::game::bot::Timer;
use crate::games::chess::bots::player::{SearchResult, Turn};
use crate::games::chess::bots::score::{MATE, MATE_THRESHOLD, PLY_LIMIT, shift_mate};

const NODES_PER_TIME_CHECK: u64 = 128;

#[derive(Clone, Copy)]
pub struct Budget {
    pub depth: u64,
    pub nodes: u64,
    pub time: Duration,
}

/// The scores between which the exact one matters.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    fn of_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    fn just_above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }
}

/// Each method returns `None` once the budget is spent.
pub struct Search<'a> {
    table: &'a mut TranspositionTable,
    budget: Budget,
    timer: &'a dyn Timer,
    nodes: u64,
    /// The hashes of the game's positions, followed by those of the line that is being searched.
    line: Vec<u64>,
    /// The history heuristic: how often each quiet move has caused a cutoff, by its two squares.
    history: Vec<[i32; 64]>,
}

impl<'a> Search<'a> {
    pub fn new(
        turn: &Turn<'_>,
        table: &'a mut TranspositionTable,
        budget: Budget,
        timer: &'a dyn Timer,
    ) -> Self {
        let line = turn.earlier.iter().chain([turn.board]).map(Board::hash).collect();
        Self { table, budget, timer, nodes: 0, line, history: vec![[0; 64]; 64] }
    }

    /// Finds the best of `moves`, each of which comes with a bonus. There must be at least one.
    pub fn run(mut self, board: &Board, mut moves: Vec<(Move, i32)>) -> SearchResult {
        let mut found = SearchResult { mv: moves[0].0, score: evaluate(board), depth: 0, nodes: 0 };
        'deepening: for depth in 1..=self.budget.depth.min(PLY_LIMIT as u64 / 2) as i32 {
            let mut best = -MATE;
            for place in 0..moves.len() {
                let (mv, bonus) = moves[place];
                let bonus_at = |score: i32| if score.abs() < MATE_THRESHOLD { bonus } else { 0 };
                let window = Window { alpha: best - bonus_at(best), beta: MATE };
                let Some(score) = self.after(board, mv, depth - 1, 1, window) else { break 'deepening };
                if score > window.alpha {
                    best = score + bonus_at(score);
                    found = SearchResult { mv, score, depth, nodes: 0 };
                    moves[..=place].rotate_right(1);
                }
            }
            // The next iteration would take longer than all the earlier ones together.
            if moves.len() == 1 || best.abs() >= MATE_THRESHOLD || self.timer.spent() > self.budget.time / 2 {
                break;
            }
        }
        SearchResult { nodes: self.nodes, ..found }
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        let is_late =
            self.nodes.is_multiple_of(NODES_PER_TIME_CHECK) && self.timer.spent() >= self.budget.time;
        (self.nodes <= self.budget.nodes && !is_late).then_some(())
    }

    /// The score of `mv`, for the side that makes it.
    fn after(&mut self, board: &Board, mv: Move, depth: i32, ply: i32, window: Window) -> Option<i32> {
        let mut next = board.clone();
        next.play_unchecked(mv);
        let mut reversible = self.line.iter().rev().take(next.halfmove_clock().into());
        if next.halfmove_clock() >= 100 || reversible.any(|&hash| hash == next.hash()) {
            return Some(0);
        }
        self.line.push(next.hash());
        let score = self.search(&next, depth, ply, window.of_opponent());
        self.line.pop();
        Some(-score?)
    }

    fn search(&mut self, board: &Board, depth: i32, ply: i32, mut window: Window) -> Option<i32> {
        let is_in_check = !board.checkers().is_empty();
        let depth = depth.max(0) + i32::from(is_in_check);
        if depth == 0 || ply >= PLY_LIMIT {
            return self.quiesce(board, window);
        }
        self.count_node()?;
        let known = self.table.get(board.hash());
        if let Some(score) = known.and_then(|entry| table_cutoff(entry, depth, ply, window)) {
            return Some(score);
        } else if !is_in_check && self.null_move_cuts_off(board, depth, ply, window.beta)? {
            return Some(window.beta);
        }
        let moves = self.ordered(board, known.map(|entry| entry.best), false);
        let Some(&first) = moves.first() else { return Some(if is_in_check { ply - MATE } else { 0 }) };
        let (mut best, mut score, mut bound) = (first, -MATE, Bound::AtMost);
        for (place, mv) in moves.into_iter().enumerate() {
            let is_quiet = gain(board, mv) == 0;
            let reduction =
                if is_quiet && !is_in_check && depth >= 3 { (place as i32 / 4).min(depth / 3) } else { 0 };
            // The first move is usually the best, so the others get a cheap test first.
            let tested = match place {
                0 => MATE,
                _ => {
                    self.after(board, mv, depth - 1 - reduction, ply + 1, Window::just_above(window.alpha))?
                }
            };
            let is_settled = place > 0 && (tested <= window.alpha || reduction == 0 && tested >= window.beta);
            let result = if is_settled { tested } else { self.after(board, mv, depth - 1, ply + 1, window)? };
            if result > score {
                (best, score) = (mv, result);
            }
            if score >= window.beta {
                let count = &mut self.history[mv.from as usize][mv.to as usize];
                *count = (*count + i32::from(is_quiet) * depth * depth).min(MATE);
                bound = Bound::AtLeast;
                break;
            } else if score > window.alpha {
                (window.alpha, bound) = (score, Bound::Exact);
            }
        }
        self.table.put(Entry {
            hash: board.hash(),
            best,
            score: shift_mate(score, ply) as i16,
            depth: depth as i8,
            bound,
        });
        Some(score)
    }

    /// Whether the position is too good even after a pass. With only pawns, zugzwang makes this test unsafe.
    fn null_move_cuts_off(&mut self, board: &Board, depth: i32, ply: i32, beta: i32) -> Option<bool> {
        let has_pieces = (board.colors(board.side_to_move()) - board.pieces(Piece::Pawn)).len() > 1;
        if depth < 3 || !has_pieces || beta.abs() >= MATE_THRESHOLD || evaluate(board) < beta {
            return Some(false);
        }
        let Some(passed) = board.null_move() else { return Some(false) };
        Some(-self.search(&passed, depth - 3 - depth / 5, ply + 1, Window::just_above(-beta))? >= beta)
    }

    /// Follows captures until the position is quiet enough to be judged.
    fn quiesce(&mut self, board: &Board, mut window: Window) -> Option<i32> {
        const DELTA_MARGIN: i32 = 200;
        self.count_node()?;
        let stand_pat = evaluate(board);
        if stand_pat >= window.beta {
            return Some(stand_pat);
        }
        window.alpha = window.alpha.max(stand_pat);
        for mv in self.ordered(board, None, true) {
            if window.alpha < window.beta && stand_pat + gain(board, mv) + DELTA_MARGIN > window.alpha {
                let mut next = board.clone();
                next.play_unchecked(mv);
                window.alpha = window.alpha.max(-self.quiesce(&next, window.of_opponent())?);
            }
        }
        Some(window.alpha)
    }

    /// Orders the hash move first, then big captures by small pieces, then quiet moves by their history.
    fn ordered(&self, board: &Board, best: Option<Move>, only_gains: bool) -> Vec<Move> {
        let (mut moves, us) = (Vec::with_capacity(48), board.side_to_move());
        board.generate_moves(|mut of_piece| {
            if only_gains {
                let promotes =
                    of_piece.piece == Piece::Pawn && of_piece.from.rank() == Rank::Seventh.relative_to(us);
                of_piece.to &= if promotes { of_piece.to } else { board.colors(!us) };
            }
            moves.extend(of_piece);
            false
        });
        moves.sort_by_cached_key(|&mv| {
            Reverse(match gain(board, mv) {
                _ if Some(mv) == best => i32::MAX,
                0 => self.history[mv.from as usize][mv.to as usize],
                gain => MATE + 10 * gain - board.piece_on(mv.from).map_or(0, value) / 10,
            })
        });
        moves
    }
}

/// The material that a move wins at once.
fn gain(board: &Board, mv: Move) -> i32 {
    let victim = board.piece_on(mv.to).filter(|_| !board.colors(board.side_to_move()).has(mv.to));
    victim.into_iter().chain(mv.promotion).map(value).sum()
}

/// Returns the entry's score, if it makes a search unnecessary.
fn table_cutoff(entry: Entry, depth: i32, ply: i32, window: Window) -> Option<i32> {
    let score = shift_mate(entry.score.into(), -ply);
    let is_enough = match entry.bound {
        Bound::Exact => true,
        Bound::AtLeast => score >= window.beta,
        Bound::AtMost => score <= window.alpha,
    };
    (is_enough && i32::from(entry.depth) >= depth).then_some(score)
}
