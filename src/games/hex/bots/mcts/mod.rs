//! Monte Carlo tree search for ordinary Hex. Each thread grows a tree of its own, and they vote.

mod bridges;
mod node;
mod playout;
mod stats;
mod tree;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

pub use self::bridges::Bridges;
use self::node::Proof;
use self::playout::Playout;
use self::tree::Tree;
use super::bitboard::with_words;
use super::grid::Grid;
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};
use crate::util::fast_random::FastRandom;
use crate::util::random::Random;

/// This limits all of one bot's trees together.
const TREE_BYTES: usize = 64 << 20;
pub const MOST_THREADS: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchResult {
    pub cell: Cell,
    /// The share of games that the move won. It is exactly 0 or 1 only if that is proven.
    pub win_rate: f32,
}

pub struct Mcts {
    threads: usize,
    bridges: Bridges,
    /// The trees of the last search, which the next one reuses.
    tree_set: Option<(Size, Box<dyn AnyTreeSet>)>,
}

impl Mcts {
    pub fn new(threads: u64, bridges: Bridges) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS) as usize, bridges, tree_set: None }
    }

    /// Returns `None` if the game is over. Only the calling thread calls `stop`.
    pub fn search(
        &mut self,
        board: &Board,
        seat: Seat,
        playouts: u64,
        random: &mut Random,
        stop: &dyn Fn() -> bool,
    ) -> Option<SearchResult> {
        if Seat::BOTH.into_iter().any(|seat| board.is_won_by(seat)) {
            return None;
        }
        let size = board.size();
        self.tree_set.take_if(|tree_set| tree_set.0 != size);
        let (_, tree_set) = self.tree_set.get_or_insert_with(|| {
            (
                size,
                with_words!(size, W => Box::new(TreeSet::<W> { grid: Grid::new(size), trees: Vec::new() })),
            )
        });
        tree_set.set_root(board, seat, self.threads, self.bridges, random);
        tree_set.grow(playouts, stop);
        tree_set.result()
    }
}

/// Hides the width of a `TreeSet`'s bitboards, which depends on the board's size.
trait AnyTreeSet: Send + Sync {
    fn set_root(&mut self, board: &Board, seat: Seat, trees: usize, bridges: Bridges, random: &mut Random);
    fn grow(&mut self, playouts: u64, stop: &dyn Fn() -> bool);
    fn result(&self) -> Option<SearchResult>;
}

struct TreeSet<const W: usize> {
    grid: Grid<W>,
    trees: Vec<Tree<W>>,
}

impl<const W: usize> AnyTreeSet for TreeSet<W> {
    fn set_root(&mut self, board: &Board, seat: Seat, trees: usize, bridges: Bridges, random: &mut Random) {
        let (mut old, position) = (std::mem::take(&mut self.trees), self.grid.position(board));
        let set_root = |_| {
            let rng = FastRandom::new(random.seed());
            Tree::new(old.pop(), Playout::new(self.grid, position, seat, bridges, rng))
        };
        self.trees = (0..trees).map(set_root).collect();
    }

    fn grow(&mut self, playouts: u64, stop: &dyn Fn() -> bool) {
        let (playouts, bytes) = (playouts.div_ceil(self.trees.len() as u64), TREE_BYTES / self.trees.len());
        let Some((own, others)) = self.trees.split_first_mut() else { return };
        let over = AtomicBool::new(false);
        let is_over = || over.load(Ordering::Relaxed);
        thread::scope(|scope| {
            for tree in others {
                // A thread that the system refuses only makes the search smaller.
                let _refused = thread::Builder::new().spawn_scoped(scope, || {
                    tree.grow(playouts, bytes, &is_over);
                    over.fetch_or(tree.root.proof.is_some(), Ordering::Relaxed);
                });
            }
            own.grow(playouts, bytes, &|| is_over() || stop());
            // Only this thread watches the time, so the others end when it does.
            over.store(true, Ordering::Relaxed);
        });
    }

    fn result(&self) -> Option<SearchResult> {
        let roots = || self.trees.iter().map(|tree| &tree.root);
        let proven = |index, win_rate| Some(SearchResult { cell: self.grid.cell(index)?, win_rate });
        match roots().find_map(|root| root.proof) {
            Some(Proof::WinsWith(index)) => return proven(index, 1.0),
            Some(Proof::LosesEvenWith(index)) => return proven(index, 0.0),
            None => {}
        }
        let open = roots().fold(self.grid.all, |open, root| open & root.open);
        if open.is_empty() {
            // Between them, the trees have refuted every move.
            return proven(roots().next()?.open.first()?, 0.0);
        }
        let games = |index| roots().map(|root| root.stats.games_of(index)).sum::<f32>();
        let wins = |index| roots().map(|root| root.stats.wins_of(index)).sum::<f32>();
        // Wins are added to games, so that the better of two equally visited moves is chosen.
        let score = |index| (games(index) + wins(index)) as u64;
        let index = open
            .indices()
            .max_by_key(|&index| (score(index), std::cmp::Reverse(self.grid.centre_distance(index))))?;
        let win_rate = (wins(index) + 0.5) / (games(index) + 1.0);
        Some(SearchResult { cell: self.grid.cell(index)?, win_rate })
    }
}
