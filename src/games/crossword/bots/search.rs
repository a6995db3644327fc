//! The search of `bot:sim`.

use std::sync::LazyLock;

use crate::game::BotSpec;
use crate::games::crossword::engine::analysis::simulate::{Simulation, z_of};
use crate::games::crossword::engine::analysis::{Crew, endgame};
use crate::games::crossword::engine::{Generator, Move, Player, Position, Wins};

const CANDIDATES: usize = 12;
const USUAL_PLIES: u64 = 2;
const PLY_LIMIT: u64 = 25;
/// Iterations between looks at which candidates are hopeless.
const BATCH: u64 = 64;
/// In percent. The looks are many, so each must be sure.
const CONFIDENCE: f64 = 99.0;
/// Fewer iterations than this, for want of time, say less than equity does.
const FEWEST: u64 = 48;

static WINS: LazyLock<Wins> = LazyLock::new(Wins::built_in);

#[derive(Clone, Copy)]
pub struct Search {
    iterations: u64,
    plies: usize,
}

impl Search {
    pub fn of(spec: &BotSpec) -> Self {
        let plies = spec.setting("plies").unwrap_or(USUAL_PLIES).min(PLY_LIMIT) as usize;
        Self { iterations: spec.setting("iterations").unwrap_or(u64::MAX), plies }
    }

    pub fn best(
        self,
        position: &Position,
        player: &Player,
        seed: u64,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Move {
        let (crew, wins) = (Crew { threads: 1, should_stop }, &*WINS);
        let moves = Generator::default().top(&player.turn(position), CANDIDATES);
        let by_equity = moves.first().copied().unwrap_or(Move::PASS);
        if position.unseen() == 0 {
            return Move::PASS;
        } else if position.in_bag() == 0 {
            let solved = endgame::solve(position, [&player.rules; 2], None, crew, |_| {});
            return solved.ok().and_then(|solution| solution.line.first().copied()).unwrap_or(by_equity);
        } else if !position.rack().is_full() {
            // It is the question for practice.
            return by_equity;
        }
        let mut simulation = Simulation::new(position.clone(), [player; 2], wins, &moves, self.plies, seed);
        while simulation.survivors() > 1 && simulation.iterations < self.iterations && !should_stop() {
            simulation.run(BATCH.min(self.iterations - simulation.iterations), crew);
            simulation.prune(z_of(CONFIDENCE));
        }
        let leader =
            simulation.candidates.first().filter(|_| simulation.iterations >= FEWEST.min(self.iterations));
        leader.map_or(by_equity, |leader| leader.played)
    }
}
