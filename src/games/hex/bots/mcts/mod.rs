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
use super::fast_random::Dice;
use super::grid::Grid;
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};
use crate::util::random::Random;

/// For all of one bot's trees together.
const TREE_BYTES: usize = 64 << 20;
const MOST_THREADS: u64 = 64;

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    pub cell: Cell,
    /// The share of games that the move won.
    pub win_rate: f32,
    /// Whether the rate is a proven 0 or 1.
    pub is_proven: bool,
}

pub struct Mcts {
    threads: usize,
    bridges: Bridges,
    /// What is left of the last search.
    forest: Option<(Size, Box<dyn Search>)>,
}

impl Mcts {
    pub fn new(threads: u64, bridges: Bridges) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS) as usize, bridges, forest: None }
    }

    /// `None` if the game is over. Only the calling thread asks `stop`.
    pub fn search(
        &mut self,
        board: &Board,
        seat: Seat,
        playouts: u64,
        random: &mut Random,
        stop: &dyn Fn() -> bool,
    ) -> Option<Advice> {
        if Seat::BOTH.into_iter().any(|seat| board.is_won_by(seat)) {
            return None;
        }
        let size = board.size();
        self.forest.take_if(|forest| forest.0 != size);
        let (_, forest) = self.forest.get_or_insert_with(|| {
            (size, with_words!(size, W => Box::new(Forest::<W> { grid: Grid::new(size), trees: Vec::new() })))
        });
        forest.plant(board, seat, self.threads, self.bridges, random);
        forest.grow(playouts, stop);
        forest.advice()
    }
}

/// A `Forest` of any width.
trait Search: Send + Sync {
    fn plant(&mut self, board: &Board, seat: Seat, trees: usize, bridges: Bridges, random: &mut Random);
    fn grow(&mut self, playouts: u64, stop: &dyn Fn() -> bool);
    fn advice(&self) -> Option<Advice>;
}

struct Forest<const W: usize> {
    grid: Grid<W>,
    trees: Vec<Tree<W>>,
}

impl<const W: usize> Search for Forest<W> {
    fn plant(&mut self, board: &Board, seat: Seat, trees: usize, bridges: Bridges, random: &mut Random) {
        let (mut old, position) = (std::mem::take(&mut self.trees), self.grid.position(board));
        let plant = |_| {
            Tree::new(old.pop(), Playout::new(self.grid, position, seat, bridges, Dice::new(random.seed())))
        };
        self.trees = (0..trees).map(plant).collect();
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
            // Nobody else can tell the time, so the others end with this thread.
            over.store(true, Ordering::Relaxed);
        });
    }

    fn advice(&self) -> Option<Advice> {
        let roots = || self.trees.iter().map(|tree| &tree.root);
        let proven = |spot, win_rate| Some(Advice { cell: self.grid.cell(spot)?, win_rate, is_proven: true });
        match roots().find_map(|root| root.proof) {
            Some(Proof::WinsWith(spot)) => return proven(spot, 1.0),
            Some(Proof::LosesEvenWith(spot)) => return proven(spot, 0.0),
            None => {}
        }
        let open = roots().fold(self.grid.all, |open, root| open & root.open);
        if open.is_empty() {
            // Between them, the trees have refuted every move.
            return proven(roots().next()?.open.first()?, 0.0);
        }
        let games = |spot| roots().map(|root| root.tallies.games_of(spot)).sum::<f32>();
        let wins = |spot| roots().map(|root| root.tallies.wins_of(spot)).sum::<f32>();
        // Games and wins together, so that of two moves tried as often the better is taken.
        let merit = |spot| (games(spot) + wins(spot)) as u64;
        let spot =
            open.spots().max_by_key(|&spot| (merit(spot), std::cmp::Reverse(self.grid.remoteness(spot))))?;
        let win_rate = (wins(spot) + 0.5) / (games(spot) + 1.0);
        Some(Advice { cell: self.grid.cell(spot)?, win_rate, is_proven: false })
    }
}
