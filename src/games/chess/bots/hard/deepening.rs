//! Searches the root one ply deeper each time, in a narrow window around the last score.

use cozy_chess::Board;

use super::parameters::Parameter::AspirationWindow;
use super::search::Node;
use super::state::{Search, Window};
use crate::games::chess::bots::player::{SearchResult, Turn};
use crate::games::chess::bots::score::{MATE, PLY_LIMIT, is_mate};

const DEPTH_LIMIT: u64 = PLY_LIMIT as u64 * 2 / 3;
/// From this depth on, a score is a fair guess at the next. A forced move is searched no deeper.
const STEADY_DEPTH: i32 = 4;

impl Search<'_> {
    pub fn deepen(mut self, turn: &Turn<'_>) -> SearchResult {
        let score = self.memory.evaluator.evaluate(turn.board);
        // If a limit comes before the first result, the move that would have been searched first is played.
        let mut order = self.move_order(self.look_up(turn.board).and_then(|entry| entry.best));
        let mv = self.next_move(turn.board, &mut order).map_or(turn.moves[0], |step| step.mv);
        order.finish(&mut self.waiting);
        let (mut found, mut steady_iterations) = (SearchResult { mv, score, depth: 0, nodes: 0 }, 0);
        for depth in 1..=turn.limits.depth.min(DEPTH_LIMIT) as i32 {
            let is_complete = self.iterate(turn.board, depth, found.score).is_some();
            // An iteration that was cut short still counts if it has found a better move.
            if let Some((mv, score)) = self.root_best.filter(|&(mv, _)| is_complete || mv != found.mv) {
                steady_iterations = if mv == found.mv { steady_iterations + 1 } else { 0 };
                found = SearchResult { mv, score, depth, nodes: 0 };
            }
            let is_forced = turn.moves.len() == 1 && depth >= STEADY_DEPTH;
            let is_decided = is_mate(found.score) && depth >= MATE - found.score.abs() + STEADY_DEPTH;
            if !is_complete
                || is_forced
                || is_decided
                || !self.time.allows_iteration(self.nodes, steady_iterations)
            {
                break;
            }
        }
        self.memory.longest_pause = self.time.longest_pause;
        SearchResult { nodes: self.nodes, ..found }
    }

    /// Widens the window until the score lies inside it.
    fn iterate(&mut self, board: &Board, depth: i32, guess: i32) -> Option<()> {
        let mut margin = if depth > STEADY_DEPTH { self.parameters[AspirationWindow] } else { 2 * MATE };
        let mut window = Window { alpha: (guess - margin).max(-MATE), beta: (guess + margin).min(MATE) };
        self.root_depth = depth;
        // A move that is better than expected is confirmed by a shorter search.
        let mut shortening = 0;
        loop {
            let score = self.search(board, Node::new(depth - shortening, window, false))?;
            margin *= 2;
            if score <= window.alpha {
                (window.alpha, shortening) = ((score - margin).max(-MATE), 0);
            } else if score >= window.beta {
                window.beta = (score + margin).min(MATE);
                shortening = if is_mate(score) { 0 } else { (shortening + 1).min(2) };
            } else {
                return Some(());
            }
        }
    }
}
