//! The search of `bot:sim`.

use std::sync::LazyLock;

use crate::game::BotSpec;
use crate::games::crossword::engine::analysis::simulate::{Simulation, z_score};
use crate::games::crossword::engine::analysis::{StopCheck, Workers, endgame};
use crate::games::crossword::engine::{Generator, Move, Player, Position, WinTable};

const CANDIDATES: usize = 12;
const DEFAULT_PLIES: u64 = 2;
const PLY_LIMIT: u64 = 25;
/// Hopeless candidates are dropped after each batch of this many iterations.
const BATCH: u64 = 64;
/// The test is repeated after every batch, so it needs a high confidence, in percent.
const CONFIDENCE: f64 = 99.0;
/// With fewer iterations than this, static equity is a better guide than the simulation.
const MIN_ITERATIONS: u64 = 48;

static WIN_TABLE: LazyLock<WinTable> = LazyLock::new(WinTable::built_in);

#[derive(Clone, Copy)]
pub struct Search {
    iterations: u64,
    plies: usize,
}

impl Search {
    pub fn of(spec: &BotSpec) -> Self {
        let plies = spec.setting("plies").unwrap_or(DEFAULT_PLIES).min(PLY_LIMIT) as usize;
        Self { iterations: spec.setting("iterations").unwrap_or(u64::MAX), plies }
    }

    pub fn best(self, position: &Position, player: &Player, seed: u64, should_stop: StopCheck<'_>) -> Move {
        let (workers, win_table) = (Workers { threads: 1, should_stop }, &*WIN_TABLE);
        let moves = Generator::default().top(&player.turn(position), CANDIDATES);
        let by_equity = moves.first().copied().unwrap_or(Move::PASS);
        if position.unseen() == 0 {
            return Move::PASS;
        } else if position.in_bag() == 0 {
            let solved = endgame::solve(position, [&player.rules; 2], None, workers, |_| {});
            return solved.ok().and_then(|solution| solution.line.first().copied()).unwrap_or(by_equity);
        } else if !position.rack().is_full() {
            // Only the practice move has a short rack while the bag has tiles.
            return by_equity;
        }
        let mut simulation =
            Simulation::new(position.clone(), [player; 2], win_table, &moves, self.plies, seed);
        while simulation.remaining() > 1 && simulation.iterations < self.iterations && !should_stop() {
            simulation.run(BATCH.min(self.iterations - simulation.iterations), workers);
            simulation.prune(z_score(CONFIDENCE));
        }
        let has_enough = simulation.iterations >= MIN_ITERATIONS.min(self.iterations);
        simulation.candidates.first().filter(|_| has_enough).map_or(by_equity, |leader| leader.played)
    }
}
