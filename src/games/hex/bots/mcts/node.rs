//! A position in the search tree, and the proof that it is won or lost.
//!
//! A proof names the empty cells that the winner needs: its carrier. When one move is refuted, so is
//! every move outside the refutation's carrier, since the same reply still wins.

use super::bridges::MARKS;
use super::playout::Playout;
use super::stats::Tallies;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bits;

const GAMES_TO_EXPAND: f32 = 24.0;

/// What is certain for the seat that is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    WinsWith(usize),
    /// It names the move that was refuted last, as the one that resists best.
    LosesEvenWith(usize),
}

pub struct Node<const W: usize> {
    pub tallies: Tallies,
    pub children: Vec<(usize, Self)>,
    /// The moves that have not been refuted.
    pub open: Bits<W>,
    pub proof: Option<Proof>,
    /// The proof's carrier, and until then the union of those of the refutations.
    carrier: Bits<W>,
}

impl<const W: usize> Node<W> {
    /// The node for where `playout` stands, which must be a game that is not over.
    pub fn new(playout: &Playout<W>) -> Self {
        let (grid, position, mover) = (*playout.grid(), playout.position(), playout.mover());
        let tallies = Tallies::new(grid.size.area());
        let mut node =
            Self { tallies, children: Vec::new(), open: grid.all, proof: None, carrier: Bits::NONE };
        node.keep_open(grid.empty(position));
        if let Some(spot) = grid.winning_cells(mover, position).first() {
            node.prove_win(spot, Bits::NONE);
            return node;
        }
        for threat in grid.winning_cells(mover.other(), position).spots().take(2) {
            node.refute(threat, Bits::NONE.with(threat));
        }
        if let Some(reply) = playout.bridge_reply() {
            node.tallies.favour(reply);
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
        let spot = self.tallies.most_promising();
        playout.play(spot);
        let winner = match self.child(spot, playout, nodes) {
            None => playout.finish(),
            Some(child) => {
                let winner = child.visit(playout, nodes);
                match (child.proof, child.carrier) {
                    (Some(Proof::WinsWith(_)), carrier) => self.refute(spot, carrier),
                    (Some(Proof::LosesEvenWith(_)), carrier) => self.prove_win(spot, carrier),
                    (None, _) => {}
                }
                winner
            }
        };
        self.tallies.learn(spot, winner == mover, playout.marks(), MARKS[mover]);
        winner
    }

    /// The node after the move that `playout` has just made, if the move has earned one.
    fn child(&mut self, spot: usize, playout: &Playout<W>, nodes: &mut usize) -> Option<&mut Self> {
        if self.tallies.games_of(spot) < GAMES_TO_EXPAND {
            return None;
        }
        let place = self.children.iter().position(|child| child.0 == spot).unwrap_or_else(|| {
            self.children.reserve_exact(1);
            self.children.push((spot, Self::new(playout)));
            *nodes += 1;
            self.children.len() - 1
        });
        Some(&mut self.children[place].1)
    }

    fn prove_win(&mut self, spot: usize, carrier: Bits<W>) {
        (self.proof, self.carrier) = (Some(Proof::WinsWith(spot)), carrier.with(spot));
    }

    /// Learns, from trying `spot`, that the rival wins if it is left all of `carrier`.
    fn refute(&mut self, spot: usize, carrier: Bits<W>) {
        self.carrier |= carrier;
        self.keep_open(carrier);
        if self.open.is_empty() {
            self.proof = Some(Proof::LosesEvenWith(spot));
        }
    }

    fn keep_open(&mut self, moves: Bits<W>) {
        (self.open - moves).spots().for_each(|spot| self.tallies.rule_out(spot));
        self.open = self.open & moves;
    }

    /// Drops the nodes below this one that have fewer than `games`, and counts all that are left.
    pub fn prune(&mut self, games: f32) -> usize {
        self.children.retain(|(_, child)| child.tallies.games >= games);
        self.children.shrink_to_fit();
        1 + self.children.iter_mut().map(|(_, child)| child.prune(games)).sum::<usize>()
    }
}
