//! `bot:easy` and `bot:medium`. Courses grade against them, so their moves must never change.

mod evaluation;
mod search;
mod table;

use std::time::Duration;

use self::search::{Budget, Search};
use self::table::TranspositionTable;
use super::player::{Player, SearchResult, TimeLimit, Turn};
use crate::game::bot::Timer;
use crate::util::random::Random;

/// The clock is planned as if this many moves were always left.
const MOVES_AHEAD: u32 = 25;

#[derive(Clone, Copy)]
pub struct Level {
    depth: u64,
    /// Each move gets a random bonus of up to this many centipawns, so that games differ.
    noise: usize,
    table_bits: u32,
}

pub const EASY: Level = Level { depth: 1, noise: 80, table_bits: 8 };
pub const MEDIUM: Level = Level { depth: 3, noise: 20, table_bits: 14 };

pub struct Simple {
    level: Level,
    /// It is allocated at the first search, because a bot must be quick to make.
    table: Option<TranspositionTable>,
}

impl Simple {
    /// A `depth` replaces that of the level.
    pub fn new(level: Level, depth: Option<u64>) -> Self {
        Self { level: Level { depth: depth.unwrap_or(level.depth), ..level }, table: None }
    }
}

impl Player for Simple {
    fn new_game(&mut self) {
        self.table = None;
    }

    fn choose(&mut self, turn: &Turn<'_>, random: &mut Random, timer: &dyn Timer) -> SearchResult {
        let budget = Budget {
            depth: turn.limits.depth.min(self.level.depth),
            nodes: turn.limits.nodes,
            time: share(turn.limits.time).mul_f32(0.9),
        };
        let noisy_moves = turn.moves.iter().map(|&mv| (mv, random.below(self.level.noise) as i32)).collect();
        let table = self.table.get_or_insert_with(|| TranspositionTable::new(self.level.table_bits));
        Search::new(turn, table, budget, timer).run(turn.board, noisy_moves)
    }
}

fn share(limit: TimeLimit) -> Duration {
    match limit {
        TimeLimit::Move(time) => time,
        TimeLimit::Clock { left, increment, moves_to_go } => {
            let moves = moves_to_go.map_or(MOVES_AHEAD, |moves| (moves.min(MOVES_AHEAD.into()) as u32) + 1);
            (left / moves + increment / 2).min(left / 2)
        }
    }
}
