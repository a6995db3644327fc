//! Follows a game from one search to the next, and runs a tree on each thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::choice::choose;
use super::features::Turn;
use super::model::Model;
use super::shape::{NO_CELL, Shape};
use super::tree::{Limits, Tree};
use crate::game::Seat;
use crate::games::hex::board::Size;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;
use crate::util::random::Random;

/// This limits all of one bot's trees together.
const TREE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub trees: usize,
    /// The threads that share the trees out.
    pub threads: usize,
    /// The playouts of all trees together. With none, the search goes on until it is stopped or has a proof.
    pub playouts: Option<u64>,
    /// The search goes on even if only one move is left, since its value is wanted.
    pub needs_value: bool,
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

pub struct Search<const W: usize> {
    pub shape: Shape<W>,
    /// The real position of the last search.
    turn: Turn<W>,
    pub trees: Vec<Tree<W>>,
}

impl<const W: usize> Search<W> {
    pub fn new(size: Size) -> Self {
        let turn = Turn { position: [Bitboard::NONE; 2], mover: Seat::First, recent: [NO_CELL; 2] };
        Self { shape: Shape::new(size), turn, trees: Vec::new() }
    }

    /// Returns a cell and the share of games that it won. The game must not be over.
    pub fn run(
        &mut self,
        model: &Model,
        position: Position<W>,
        mover: Seat,
        effort: Effort<'_>,
        random: &mut Random,
    ) -> Option<(usize, f32)> {
        self.follow(position, mover);
        self.trees.resize_with(effort.trees, || Tree::new(self.turn));
        self.grow(model, effort, random);
        choose(&self.shape, &model.network, self.turn, &self.trees)
    }

    /// Works out the moves since the last search, and keeps what the trees know about them.
    fn follow(&mut self, position: Position<W>, mover: Seat) {
        let new_stone = |seat: Seat| {
            let new = position[seat] - self.turn.position[seat];
            new.first().filter(|_| new.len() == 1)
        };
        let moves =
            [self.turn.mover, self.turn.mover.other()].map(new_stone).into_iter().map_while(|cell| cell);
        let reached = moves.clone().fold(self.turn, Turn::after);
        let is_same_game = reached.position == position && reached.mover == mover;
        let recent = [mover.other(), mover].map(|seat| new_stone(seat).unwrap_or(NO_CELL));
        self.turn = if is_same_game { reached } else { Turn { position, mover, recent } };
        for tree in &mut self.trees {
            if !(is_same_game && moves.clone().all(|cell| tree.advance(&self.shape, cell))) {
                (tree.root, tree.turn) = (Default::default(), self.turn);
            }
        }
    }

    fn grow(&mut self, model: &Model, effort: Effort<'_>, random: &mut Random) {
        let (shape, over) = (&self.shape, AtomicBool::new(false));
        // Every thread watches the time, so none waits for another that the system has put aside.
        let stop = || {
            if !over.load(Ordering::Relaxed) && (effort.stop)() {
                over.store(true, Ordering::Relaxed);
            }
            over.load(Ordering::Relaxed)
        };
        let playouts = effort.playouts.map_or(u64::MAX, |playouts| playouts.div_ceil(effort.trees as u64));
        let limits = Limits { playouts, bytes: TREE_BYTES / effort.trees, stop: &stop };
        let Some(first) = self.trees.first_mut() else { return };
        first.grow(shape, model, Limits { playouts: 0, ..limits }, 0);
        if first.root.proof().is_some() || first.root.open_moves().len() == 1 && !effort.needs_value {
            return;
        }
        let grow = |share: &mut [(&mut Tree<W>, u64)]| {
            for (tree, seed) in share.iter_mut().take_while(|_| !stop()) {
                tree.grow(shape, model, limits, *seed);
                // With a number of playouts, the result must not depend on which thread is quickest.
                over.fetch_or(effort.playouts.is_none(), Ordering::Relaxed);
            }
        };
        let mut seeded: Vec<_> = self.trees.iter_mut().map(|tree| (tree, random.seed())).collect();
        let mut shares = seeded.chunks_mut(effort.trees.div_ceil(effort.threads));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            for share in shares.take_while(|_| !stop()) {
                // A thread that the system refuses only makes the search smaller.
                let _refused = thread::Builder::new().spawn_scoped(scope, move || grow(share));
            }
            grow(own);
        });
    }
}
