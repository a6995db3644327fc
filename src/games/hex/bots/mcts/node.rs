//! A position in the search tree, and the proof that it is won or lost.
//!
//! A proof names the empty cells that the winner needs: its carrier. When one move is refuted, so is
//! every move outside the refutation's carrier, since the same reply still wins.

use super::bridges::MARKS;
use super::playout::Playout;
use super::stats::MoveStats;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;

const GAMES_TO_EXPAND: f32 = 24.0;

/// What is certain for the seat that is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    WinsWith(usize),
    /// It names the move that was refuted last, as the one that resists best.
    LosesEvenWith(usize),
}

pub struct Node<const W: usize> {
    pub stats: MoveStats,
    pub children: Vec<(usize, Self)>,
    /// The moves that have not been refuted.
    pub open: Bitboard<W>,
    pub proof: Option<Proof>,
    /// The proof's carrier. Until there is a proof, it is the union of the refutations' carriers.
    carrier: Bitboard<W>,
}

impl<const W: usize> Node<W> {
    /// Makes the node for the playout's current position, in which the game must not be over.
    pub fn new(playout: &Playout<W>) -> Self {
        let (grid, position, mover) = (*playout.grid(), playout.position(), playout.mover());
        let stats = MoveStats::new(grid.size.area());
        let mut node =
            Self { stats, children: Vec::new(), open: grid.all, proof: None, carrier: Bitboard::NONE };
        node.keep_open(grid.empty(position));
        if let Some(index) = grid.winning_cells(mover, position).first() {
            node.prove_win(index, Bitboard::NONE);
            return node;
        }
        for threat in grid.winning_cells(mover.other(), position).indices().take(2) {
            node.refute(threat, Bitboard::NONE.with(threat));
        }
        if let Some(reply) = playout.bridge_reply() {
            node.stats.add_prior_wins(reply);
        }
        node
    }

    /// Plays one game through this node and returns its winner. `nodes` counts those in the tree.
    pub fn visit(&mut self, playout: &mut Playout<W>, nodes: &mut usize) -> Seat {
        let mover = playout.mover();
        if let Some(proof) = self.proof {
            // The rest is played only so that RAVE finds a full board.
            playout.finish();
            return if matches!(proof, Proof::WinsWith(_)) { mover } else { mover.other() };
        }
        let index = self.stats.most_promising();
        playout.play(index);
        let winner = match self.child(index, playout, nodes) {
            None => playout.finish(),
            Some(child) => {
                let winner = child.visit(playout, nodes);
                match (child.proof, child.carrier) {
                    (Some(Proof::WinsWith(_)), carrier) => self.refute(index, carrier),
                    (Some(Proof::LosesEvenWith(_)), carrier) => self.prove_win(index, carrier),
                    (None, _) => {}
                }
                winner
            }
        };
        self.stats.update(index, winner == mover, playout.marks(), MARKS[mover]);
        winner
    }

    /// Returns the node after the move that `playout` has just made, if the move has had enough games to get one.
    fn child(&mut self, index: usize, playout: &Playout<W>, nodes: &mut usize) -> Option<&mut Self> {
        if self.stats.games_of(index) < GAMES_TO_EXPAND {
            return None;
        }
        let place = self.children.iter().position(|child| child.0 == index).unwrap_or_else(|| {
            self.children.reserve_exact(1);
            self.children.push((index, Self::new(playout)));
            *nodes += 1;
            self.children.len() - 1
        });
        Some(&mut self.children[place].1)
    }

    fn prove_win(&mut self, index: usize, carrier: Bitboard<W>) {
        (self.proof, self.carrier) = (Some(Proof::WinsWith(index)), carrier.with(index));
    }

    /// Records that the move at `index` loses, and that the opponent wins whenever all of `carrier` is left to it.
    fn refute(&mut self, index: usize, carrier: Bitboard<W>) {
        self.carrier |= carrier;
        self.keep_open(carrier);
        if self.open.is_empty() {
            self.proof = Some(Proof::LosesEvenWith(index));
        }
    }

    fn keep_open(&mut self, moves: Bitboard<W>) {
        (self.open - moves).indices().for_each(|index| self.stats.rule_out(index));
        self.open = self.open & moves;
    }

    /// Drops the nodes below this one that have fewer than `games`, and counts all that are left.
    pub fn prune(&mut self, games: f32) -> usize {
        self.children.retain(|(_, child)| child.stats.games >= games);
        self.children.shrink_to_fit();
        1 + self.children.iter_mut().map(|(_, child)| child.prune(games)).sum::<usize>()
    }
}
