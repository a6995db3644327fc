//! A position in the search tree: the record of each of its moves, and which move to try next.

use super::features::{Features, Turn};
use super::knowledge::{Knowledge, Proof};
use super::network::Network;
use super::shape::Shape;
use crate::games::hex::bots::bitboard::Bitboard;

/// How much a move's prior counts against its record, and what is added to every prior.
const EXPLORATION: f32 = 0.3;
const LEAST_PRIOR: f32 = 0.002;
/// However many pooled games a move has, they count as fewer than this many of its own.
const MOST_POOLED_WEIGHT: f32 = 150.0;
/// With this many pooled games, they count as half of that.
const POOLED_DAMPING: f32 = 75.0;
/// A move starts as if it had won half of so many playouts in which it was played later.
const FIRST_POOLED_GAMES: f32 = 8.0;
/// A fit to noisy results understates the correction. The bot wins more games with it enlarged by this factor.
const CORRECTION_GAIN: f32 = 1.7;
/// The network has seen only small boards and sensible positions, so it is not trusted beyond this.
const MOST_CORRECTION: f32 = 0.5;

pub struct Move<const W: usize> {
    pub cell: u16,
    /// The network's chance that this is the best move.
    prior: f32,
    pub games: f32,
    pub wins: f32,
    /// The playouts in which the mover got this cell at any time, which RAVE pools.
    pooled_games: f32,
    pooled_wins: f32,
    pub child: Option<Box<Node<W>>>,
}

#[derive(Default)]
pub struct Node<const W: usize> {
    pub visits: u32,
    /// This is added to the result of a playout that starts with one of the moves.
    pub correction: f32,
    /// The first `open_count` may still win, and are in the order of their priors. The rest are proven to lose.
    pub moves: Vec<Move<W>>,
    open_count: usize,
    /// Only a node with many visits has this. Until then, it lists only the most promising moves.
    pub knowledge: Option<Box<Knowledge<W>>>,
}

impl<const W: usize> Node<W> {
    pub fn proof(&self) -> Option<Proof<W>> {
        self.knowledge.as_ref()?.proof
    }

    pub fn open_moves(&self) -> &[Move<W>] {
        &self.moves[..self.open_count]
    }

    pub fn closed_moves(&self) -> &[Move<W>] {
        &self.moves[self.open_count..]
    }

    /// Lists the `most` promising of the moves on `cells`. One that was listed before keeps its record.
    pub fn list_moves(
        &mut self,
        shape: &Shape<W>,
        network: &Network,
        turn: Turn<W>,
        cells: Bitboard<W>,
        most: usize,
    ) {
        let cells: Vec<_> = cells.indices().collect();
        let judgement = network.judge(&Features::new(shape, turn), &cells);
        self.correction = (CORRECTION_GAIN * judgement.correction).clamp(-MOST_CORRECTION, MOST_CORRECTION);
        let mut ranked: Vec<_> = judgement.chances.into_iter().zip(cells).collect();
        // The bits of positive numbers are in the order of the numbers.
        ranked.sort_unstable_by_key(|&(prior, cell)| (!prior.to_bits(), cell));
        let mut old = std::mem::take(&mut self.moves);
        let list =
            |&(prior, cell): &(f32, usize)| match old.iter().position(|old| usize::from(old.cell) == cell) {
                Some(index) => Move { prior, ..old.swap_remove(index) },
                None => Move {
                    cell: cell as u16,
                    prior,
                    games: 0.0,
                    wins: 0.0,
                    pooled_games: FIRST_POOLED_GAMES,
                    pooled_wins: FIRST_POOLED_GAMES / 2.0,
                    child: None,
                },
            };
        self.moves = ranked.iter().take(most).map(list).collect();
        self.open_count = self.moves.len();
    }

    /// Returns the number of the move to try among the first `width`, or `None` if there is no move.
    pub fn select(&mut self, empty: Bitboard<W>, width: usize) -> Option<usize> {
        let exploration = EXPLORATION * (self.visits as f32).sqrt();
        loop {
            let (mut best, mut best_score) = (0, f32::MIN);
            for (number, next) in self.open_moves().iter().take(width).enumerate() {
                // This counts the pooled games as `pooled_games * MOST_POOLED_WEIGHT / damping` games.
                let damping = POOLED_DAMPING + next.pooled_games;
                let wins = next.wins * damping + next.pooled_wins * MOST_POOLED_WEIGHT;
                let games = next.games * damping + next.pooled_games * MOST_POOLED_WEIGHT;
                let score = wins / games + exploration * (next.prior + LEAST_PRIOR) / (next.games + 1.0);
                if score > best_score {
                    (best, best_score) = (number, score);
                }
            }
            if empty.contains(self.open_moves().get(best)?.cell.into()) {
                return Some(best);
            }
            // A node above has filled in the cell since the move was listed.
            self.moves.remove(best);
            self.open_count -= 1;
        }
    }

    /// Counts a game that began with the move of this `number`, and in which the mover got the cells `taken`.
    pub fn record(&mut self, number: usize, wins: f32, taken: Bitboard<W>) {
        self.moves[number].games += 1.0;
        self.moves[number].wins += wins;
        for next in &mut self.moves[..self.open_count] {
            let games = f32::from(taken.contains(next.cell.into()));
            next.pooled_games += games;
            next.pooled_wins += games * wins;
        }
    }

    /// Takes in the proof of the position after the move on `cell`.
    pub fn learn(&mut self, cell: usize, proof: Proof<W>) {
        let Some(knowledge) = &mut self.knowledge else { return };
        knowledge.learn(cell, proof);
        let mut open_count = 0;
        for number in 0..self.open_count {
            if knowledge.open.contains(self.moves[number].cell.into()) {
                self.moves.swap(open_count, number);
                open_count += 1;
            }
        }
        self.open_count = open_count;
    }

    /// The memory of this node alone.
    pub fn own_bytes(&self) -> usize {
        let knowledge = self.knowledge.as_ref().map_or(0, |_| size_of::<Knowledge<W>>());
        size_of::<Self>() + self.moves.capacity() * size_of::<Move<W>>() + knowledge
    }

    pub fn tree_bytes(&self) -> usize {
        let children = self.moves.iter().filter_map(|next| next.child.as_ref());
        self.own_bytes() + children.map(|child| child.tree_bytes()).sum::<usize>()
    }
}
