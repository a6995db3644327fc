//! One thread's search tree, which grows by playouts and by proofs.

use super::connections::Connections;
use super::features::Turn;
use super::knowledge::Knowledge;
use super::model::Model;
use super::node::Node;
use super::playout::Playout;
use super::shape::Shape;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::util::fast_random::FastRandom;

/// A move gets a node after so many games, and a node gets knowledge after so many visits.
const GAMES_FOR_NODE: f32 = 4.0;
const VISITS_FOR_KNOWLEDGE: u32 = 36;
/// The moves that a node lists before it has knowledge.
const FIRST_MOVES: usize = 20;
/// Below the root, a node chooses among one more move for each so many visits.
const VISITS_PER_MOVE: usize = 32;
/// Beyond this, an `f32` cannot count.
const MOST_VISITS: u32 = 1 << 24;
const PLAYOUTS_BETWEEN_STOP_CHECKS: u64 = 4;

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub playouts: u64,
    pub bytes: usize,
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

pub struct Tree<const W: usize> {
    pub root: Node<W>,
    /// The root's position. It may have cells that were filled in at earlier roots.
    pub turn: Turn<W>,
    connections: Connections<W>,
}

impl<const W: usize> Tree<W> {
    pub fn new(turn: Turn<W>) -> Self {
        Self { root: Node::default(), turn, connections: Connections::new() }
    }

    /// Keeps the part of the tree that follows a move. Returns false if it has none.
    pub fn advance(&mut self, shape: &Shape<W>, cell: usize) -> bool {
        let position = self.root.knowledge.as_ref().map_or(self.turn.position, |known| known.position);
        let next = self.root.moves.iter_mut().find(|next| usize::from(next.cell) == cell);
        let Some(next) = next.filter(|_| shape.grid.empty(position).contains(cell)) else { return false };
        let Some(child) = next.child.take() else { return false };
        (self.root, self.turn) = (*child, Turn { position, ..self.turn }.after(cell));
        true
    }

    /// Afterwards the root has knowledge, however low the limits are.
    pub fn grow(&mut self, shape: &Shape<W>, model: &Model, limits: Limits<'_>, seed: u64) {
        let start = Playout::new(shape, self.turn.position);
        let mut walk = Walk {
            shape,
            model,
            limits,
            connections: &mut self.connections,
            playout: start.clone(),
            random: FastRandom::new(seed),
            bytes: self.root.tree_bytes(),
        };
        if self.root.knowledge.is_none() {
            walk.add_knowledge(&mut self.root, self.turn);
        }
        for count in 0..limits.playouts {
            let is_settled = self.root.proof().is_some() || self.root.visits >= MOST_VISITS;
            if is_settled || count % PLAYOUTS_BETWEEN_STOP_CHECKS == 0 && (limits.stop)() {
                break;
            }
            walk.playout.go_back_to(&start);
            walk.visit(&mut self.root, self.turn, usize::MAX, true);
        }
    }
}

/// What is needed to go from the root to the end of a game.
struct Walk<'a, const W: usize> {
    shape: &'a Shape<W>,
    model: &'a Model,
    limits: Limits<'a>,
    connections: &'a mut Connections<W>,
    playout: Box<Playout>,
    random: FastRandom,
    /// The memory of the tree. What is freed during a search is not taken off.
    bytes: usize,
}

impl<const W: usize> Walk<'_, W> {
    /// Plays one game from `node`, choosing its move among the first `width`, and returns its worth to the mover.
    fn visit(&mut self, node: &mut Node<W>, mut turn: Turn<W>, width: usize, has_known_parent: bool) -> f32 {
        let has_room = self.bytes < self.limits.bytes;
        node.visits += 1;
        if node.knowledge.is_none() && node.visits >= VISITS_FOR_KNOWLEDGE && has_known_parent && has_room {
            self.add_knowledge(node, turn);
        }
        if let Some(knowledge) = &node.knowledge {
            if let Some(proof) = knowledge.proof {
                return f32::from(proof.winner == turn.mover);
            }
            self.playout.add(turn.position, knowledge.position);
            turn.position = knowledge.position;
        }
        let Some(number) = node.select(self.shape.grid.empty(turn.position), width) else {
            return self.play_out(turn);
        };
        let (is_known, next) = (node.knowledge.is_some(), &mut node.moves[number]);
        let cell = usize::from(next.cell);
        let next_turn = turn.after(cell);
        self.playout.place(cell, turn.mover);
        if next.child.is_none() && next.games >= GAMES_FOR_NODE && has_room {
            next.child = Some(self.new_node(next_turn, next.games as u32));
        }
        let worth = match &mut next.child {
            Some(child) => {
                1.0 - self.visit(
                    child,
                    next_turn,
                    FIRST_MOVES + child.visits as usize / VISITS_PER_MOVE,
                    is_known,
                )
            }
            None => 1.0 - self.play_out(next_turn) + node.correction,
        };
        let proof = next.child.as_ref().and_then(|child| child.proof());
        let taken = if self.playout.is_full() { self.playout.stones(turn.mover) } else { Bitboard::NONE };
        node.record(number, worth, taken);
        if let Some(proof) = proof {
            node.learn(cell, proof);
        }
        worth
    }

    fn play_out(&mut self, turn: Turn<W>) -> f32 {
        self.playout.fill(&self.model.patterns, turn.mover, turn.recent[0], &mut self.random);
        f32::from(self.playout.winner(&self.shape.grid) == turn.mover)
    }

    fn new_node(&mut self, turn: Turn<W>, visits: u32) -> Box<Node<W>> {
        let mut node = Box::<Node<W>>::default();
        node.visits = visits;
        node.list_moves(
            self.shape,
            &self.model.network,
            turn,
            self.shape.grid.empty(turn.position),
            FIRST_MOVES,
        );
        self.bytes += node.own_bytes();
        node
    }

    fn add_knowledge(&mut self, node: &mut Node<W>, turn: Turn<W>) {
        let knowledge =
            Knowledge::new(self.shape, self.connections, turn.position, turn.mover, self.limits.stop);
        self.bytes -= node.own_bytes();
        if knowledge.proof.is_none() {
            node.list_moves(self.shape, &self.model.network, turn, knowledge.open, usize::MAX);
        }
        node.knowledge = Some(Box::new(knowledge));
        self.bytes += node.own_bytes();
    }
}
