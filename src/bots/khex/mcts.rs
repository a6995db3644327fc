//! Monte Carlo tree search for ordinary Hex, with rapid action value estimates (RAVE).

use std::ops::Range;

use crate::base::chance::Chance;
use crate::games::Seat;
use crate::games::hexboard::{Board, Cell};

/// Playouts for each empty cell unless told otherwise, so that small boards are played quickly.
const PLAYOUTS_PER_CELL: u64 = 1000;
const VISITS_TO_EXPAND: f32 = 8.0;
const NODE_LIMIT: usize = 1 << 20;
/// The visits at which a move's own results weigh as much as those of playouts that had it later.
const RAVE_EQUIVALENCE: f32 = 300.0;
const EXPLORATION: f32 = 0.1;

/// The best move for `seat`, or `None` on a full board.
pub fn best_move(
    board: &Board,
    seat: Seat,
    playouts: Option<u64>,
    chance: &mut Chance,
    stop: &dyn Fn() -> bool,
) -> Option<Cell> {
    let empty: Vec<Cell> = board.empty_cells().collect();
    let playouts = playouts.unwrap_or(PLAYOUTS_PER_CELL * empty.len() as u64);
    let mut search = Search { nodes: vec![Node::default()], path: Vec::new(), free: empty.clone(), chance };
    search.expand(0);
    for _ in (0..playouts).take_while(|done| done % 16 != 0 || !stop()) {
        search.playout(board, seat, &empty);
    }
    let moves = &search.nodes[search.nodes[0].children.clone()];
    moves.iter().max_by(|a, b| a.own.games.total_cmp(&b.own.games)).map(|node| node.cell)
}

#[derive(Clone, Copy, Default)]
struct Tally {
    games: f32,
    wins: f32,
}

impl Tally {
    fn add(&mut self, won: bool) {
        self.games += 1.0;
        self.wins += f32::from(won);
    }

    fn rate(self) -> f32 {
        (self.wins + 1.0) / (self.games + 2.0)
    }
}

/// A move, and how it has fared for the seat that makes it.
#[derive(Clone, Default)]
struct Node {
    cell: Cell,
    own: Tally,
    later: Tally,
    children: Range<usize>,
}

impl Node {
    fn promise(&self, log_of_parent_games: f32) -> f32 {
        let weight = RAVE_EQUIVALENCE / (RAVE_EQUIVALENCE + self.own.games);
        let doubt = (log_of_parent_games / (self.own.games + 1.0)).sqrt();
        weight * self.later.rate() + (1.0 - weight) * self.own.rate() + EXPLORATION * doubt
    }
}

struct Search<'a> {
    nodes: Vec<Node>,
    /// The nodes that the current playout went through, root first.
    path: Vec<usize>,
    /// The cells that it has yet to fill.
    free: Vec<Cell>,
    chance: &'a mut Chance,
}

impl Search<'_> {
    fn expand(&mut self, parent: usize) {
        self.chance.shuffle(&mut self.free);
        let first = self.nodes.len();
        self.nodes.extend(self.free.iter().map(|&cell| Node { cell, ..Node::default() }));
        self.nodes[parent].children = first..self.nodes.len();
    }

    fn most_promising_child(&self, parent: usize) -> Option<usize> {
        let log = (self.nodes[parent].own.games + 1.0).ln();
        let rated = self.nodes[parent].children.clone().map(|child| (child, self.nodes[child].promise(log)));
        rated.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(child, _)| child)
    }

    /// Follows the tree, then fills the board at random: a full board has exactly one winner.
    fn playout(&mut self, root: &Board, seat: Seat, empty: &[Cell]) {
        let (mut board, mut mover, mut node) = (root.clone(), seat, 0);
        self.path.clear();
        self.path.push(node);
        while let Some(child) = self.most_promising_child(node) {
            board.place(self.nodes[child].cell, mover);
            (mover, node) = (mover.other(), child);
            self.path.push(node);
        }
        self.free.clear();
        self.free.extend(empty.iter().filter(|&&cell| board.owner(cell).is_none()));
        if self.nodes[node].own.games >= VISITS_TO_EXPAND && self.nodes.len() < NODE_LIMIT {
            self.expand(node);
        }
        self.chance.shuffle(&mut self.free);
        for &cell in &self.free {
            board.place(cell, mover);
            mover = mover.other();
        }
        self.learn(&board, seat);
    }

    fn learn(&mut self, full: &Board, mut mover: Seat) {
        let winner = if full.is_won_by(Seat::First) { Seat::First } else { Seat::Second };
        for &node in &self.path {
            self.nodes[node].own.add(winner != mover);
            let children = self.nodes[node].children.clone();
            for child in self.nodes[children].iter_mut().filter(|child| full.owner(child.cell) == Some(mover))
            {
                child.later.add(winner == mover);
            }
            mover = mover.other();
        }
    }
}
