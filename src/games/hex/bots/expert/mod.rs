//! The strongest Hex bot: a Monte Carlo tree search with learned move choice and a solver.
//!
//! `search` runs a `tree` on each thread. The `network` ranks the moves of each `node`, and a `playout` follows the
//! `patterns`. A node with many visits gets `knowledge` from `fill_in` and `connections`, and passes proofs upwards.

mod carriers;
mod choice;
mod connections;
mod features;
mod fill_in;
mod groups;
mod knowledge;
mod model;
mod network;
mod node;
mod patterns;
mod playout;
mod ring;
mod search;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;
mod tree;

use std::sync::LazyLock;
use std::thread::available_parallelism;
use std::time::Duration;

use self::model::MODEL;
use self::search::{Effort, Search};
use super::bitboard::with_words;
use super::mcts::{MOST_THREADS, SearchResult};
use crate::game::Seat;
use crate::game::bot::Timer;
use crate::games::hex::board::{Board, Size};
use crate::util::random::Random;

/// A busy system may put a thread aside for about this long.
const SYSTEM_DELAY: Duration = Duration::from_millis(20);

pub struct Expert {
    trees: usize,
    threads: usize,
    playouts: Option<u64>,
    /// The last search, whose trees the next one reuses.
    search: Option<(Size, Box<dyn AnySearch>)>,
}

impl Expert {
    pub fn new(threads: u64, playouts: Option<u64>) -> Self {
        // The tables take a few milliseconds to make, which the first move should not pay for.
        LazyLock::force(&MODEL);
        fill_in::prepare();
        // More threads than cores could not all stop in time. A number of playouts still gets every tree that was asked
        // for, so that its moves are the same on any machine.
        let asked = threads.clamp(1, MOST_THREADS) as usize;
        let threads = if asked == 1 { 1 } else { asked.min(available_parallelism().map_or(1, usize::from)) };
        Self { trees: if playouts.is_some() { asked } else { threads }, threads, playouts, search: None }
    }

    /// Returns `None` if the game is over. The win rate of a forced move is measured only if `needs_value`.
    pub fn search(
        &mut self,
        board: &Board,
        seat: Seat,
        needs_value: bool,
        random: &mut Random,
        (timer, time): (&dyn Timer, Duration),
    ) -> Option<SearchResult> {
        if Seat::BOTH.into_iter().any(|seat| board.is_won_by(seat)) {
            return None;
        }
        let allowed = time - (time / 10).max(SYSTEM_DELAY.min(time / 2));
        let stop = || timer.spent() >= allowed;
        let effort = Effort {
            trees: self.trees,
            threads: self.threads,
            playouts: self.playouts,
            needs_value,
            stop: &stop,
        };
        let size = board.size();
        self.search.take_if(|search| search.0 != size);
        let (_, search) = self.search.get_or_insert_with(|| {
            (size, with_words!(size.area(), W => Box::new(Search::<W>::new(size)), 2 4 11))
        });
        search.run(board, seat, effort, random)
    }
}

/// Hides the width of a search's bitboards, which depends on the board's size.
trait AnySearch: Send + Sync {
    fn run(
        &mut self,
        board: &Board,
        seat: Seat,
        effort: Effort<'_>,
        random: &mut Random,
    ) -> Option<SearchResult>;
}

impl<const W: usize> AnySearch for Search<W> {
    fn run(
        &mut self,
        board: &Board,
        seat: Seat,
        effort: Effort<'_>,
        random: &mut Random,
    ) -> Option<SearchResult> {
        let position = self.shape.grid.position(board);
        let (index, win_rate) = Search::run(self, &MODEL, position, seat, effort, random)?;
        Some(SearchResult { cell: self.shape.grid.cell(index)?, win_rate })
    }
}
