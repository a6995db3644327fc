//! What a search keeps track of: the game's memory, the present line, and how much of its limits it has used.

use std::sync::Arc;
use std::time::Duration;

use cozy_chess::{Board, Move};

use super::evaluation::network::Network;
use super::evaluation::{Evaluator, is_dead_draw};
use super::exchange::Step;
use super::history::{Arrival, History, LastMoves};
use super::move_order::{MoveOrder, WaitingMoves};
use super::parameters::Parameters;
use super::table::{Entry, TranspositionTable};
use super::time::TimePlan;
use crate::game::bot::Timer;
use crate::games::chess::bots::player::Turn;
use crate::games::chess::bots::score::{PLY_LIMIT, shift_mate};

const NODES_PER_TIME_CHECK: u64 = 128;
/// A guess at the speed of the search, which only sets the size of the table.
const NODES_PER_MILLISECOND: u64 = 1000;

/// What is kept from one move of a game to the next.
pub struct Memory {
    table: TranspositionTable,
    pub history: History,
    pub evaluator: Evaluator,
    pub longest_pause: Duration,
}

impl Memory {
    pub fn new(network: Arc<Network>, seed: u64) -> Self {
        let (table, evaluator) = (TranspositionTable::default(), Evaluator::new(network, seed));
        Self { table, history: History::new(), evaluator, longest_pause: Duration::ZERO }
    }
}

/// The scores between which the exact one matters.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub fn of_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    pub fn just_above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether a search gives an exact score, and not only an answer to "is it above alpha?".
    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// Whether `entry` shows that the score lies outside.
    pub fn is_settled_by(self, entry: &Entry) -> bool {
        entry.reaches(self.beta) || entry.stays_within(self.alpha)
    }
}

/// One position of the present line.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub last_moves: LastMoves,
    /// The plies since the last capture, pawn move or pass.
    reversible_plies: usize,
    /// `None` in check.
    pub evaluation: Option<i32>,
    pub killer: Option<Move>,
}

/// Each method that searches returns `None` once a limit is reached.
pub struct Search<'a> {
    pub memory: &'a mut Memory,
    pub parameters: &'a Parameters,
    pub time: TimePlan<'a>,
    pub nodes: u64,
    node_limit: u64,
    /// The distance from the root.
    pub ply: i32,
    /// The depth of the present iteration.
    pub root_depth: i32,
    /// The best move at the root so far, and its score.
    pub root_best: Option<(Move, i32)>,
    pub waiting: WaitingMoves,
    /// The moves that have been searched in vain in each position of the present line.
    pub tried: Vec<Step>,
    /// By ply.
    frames: Vec<Frame>,
    /// The hashes of the game's positions, followed by those of the present line.
    hashes: Vec<u64>,
}

impl<'a> Search<'a> {
    pub fn new(
        turn: &Turn<'_>,
        memory: &'a mut Memory,
        parameters: &'a Parameters,
        timer: &'a dyn Timer,
    ) -> Self {
        let time = TimePlan::new(turn.limits.time, timer, memory.longest_pause * 3 / 4);
        let nodes_in_time = (time.deadline.as_millis() as u64).saturating_mul(NODES_PER_MILLISECOND);
        let nodes_to_depth = 128 << turn.limits.depth.min(32);
        memory.table.start_search(turn.limits.nodes.min(nodes_in_time).min(nodes_to_depth));
        let mut frames = vec![Frame::default(); PLY_LIMIT as usize + 2];
        frames[0].reversible_plies = turn.earlier.len();
        Self {
            memory,
            parameters,
            time,
            nodes: 0,
            node_limit: turn.limits.nodes,
            ply: 0,
            root_depth: 0,
            root_best: None,
            waiting: Vec::new(),
            tried: Vec::new(),
            frames,
            hashes: turn.earlier.iter().chain([turn.board]).map(Board::hash_without_ep).collect(),
        }
    }

    pub fn count_node(&mut self) -> Option<()> {
        if self.nodes >= self.node_limit {
            return None;
        }
        self.nodes += 1;
        (!self.nodes.is_multiple_of(NODES_PER_TIME_CHECK) || !self.time.is_up(self.nodes)).then_some(())
    }

    /// The frame that lies `offset` plies further from the root than the present one.
    pub fn frame(&mut self, offset: i32) -> &mut Frame {
        &mut self.frames[(self.ply + offset) as usize]
    }

    /// Makes `step`, and returns the board after it. `go_back` must follow.
    pub fn play(&mut self, board: &Board, step: Step) -> Board {
        let mut next = board.clone();
        next.play_unchecked(step.mv);
        self.go_to(&next, Some(Arrival::new(board, step)));
        next
    }

    /// Adds `next` to the line. Without an `arrival`, it comes from a pass.
    pub fn go_to(&mut self, next: &Board, arrival: Option<Arrival>) {
        let Frame { last_moves: [last, _], reversible_plies, .. } = *self.frame(0);
        self.ply += 1;
        self.hashes.push(next.hash_without_ep());
        let (frame, is_reversible) = (self.frame(0), arrival.is_some() && next.halfmove_clock() > 0);
        frame.last_moves = [arrival, last];
        frame.reversible_plies = if is_reversible { reversible_plies + 1 } else { 0 };
    }

    pub fn go_back(&mut self) {
        self.ply -= 1;
        self.hashes.pop();
    }

    /// One repetition counts within the search, since the same moves could be made again.
    pub fn is_draw(&self, board: &Board) -> bool {
        if board.halfmove_clock() >= 100 {
            return board.checkers().is_empty() || board.generate_moves(|_| true);
        }
        let (ply, now) = (self.ply as usize, self.hashes.len() - 1);
        let distances = (4..=self.frames[ply].reversible_plies).step_by(2);
        let mut repeats = distances.filter(|distance| self.hashes[now - distance] == self.hashes[now]);
        repeats.next().is_some_and(|distance| distance < ply || repeats.next().is_some())
            || is_dead_draw(board)
    }

    pub fn look_up(&self, board: &Board) -> Option<Entry> {
        let entry = self.memory.table.get(board.hash())?;
        Some(Entry { score: shift_mate(entry.score, -self.ply), ..entry })
    }

    pub fn store(&mut self, board: &Board, entry: Entry) {
        self.memory.table.put(board.hash(), Entry { score: shift_mate(entry.score, self.ply), ..entry });
    }

    /// The evaluation as the table holds it, which depends on the position alone.
    pub fn plain_evaluation(&mut self, board: &Board, known: Option<Entry>) -> i32 {
        match known {
            Some(entry) => entry.evaluation,
            None if board.checkers().is_empty() => self.memory.evaluator.evaluate(board),
            None => 0,
        }
    }

    /// Adds what the game has shown to a plain evaluation. A lead shrinks as the fifty-move rule comes nearer.
    pub fn corrected(&self, board: &Board, plain: i32) -> i32 {
        let shrinkage = plain.clamp(-600, 600) * i32::from(board.halfmove_clock()) / 200;
        plain - shrinkage + self.memory.history.correction(board, self.last_moves())
    }

    pub fn last_moves(&self) -> LastMoves {
        self.frames[self.ply as usize].last_moves
    }

    pub fn move_order(&self, table_move: Option<Move>) -> MoveOrder {
        let frame = &self.frames[self.ply as usize];
        MoveOrder::new(&self.waiting, table_move, frame.killer, frame.last_moves)
    }

    pub fn next_move(&mut self, board: &Board, order: &mut MoveOrder) -> Option<Step> {
        order.next(board, &self.memory.history, &mut self.waiting)
    }
}
