//! What is certain about a position: who wins it, or else which moves may still win.

use super::connections::{Connections, Until};
use super::fill_in::Filled;
use super::shape::Shape;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;

#[derive(Clone, Copy, Debug)]
pub struct Proof<const W: usize> {
    pub winner: Seat,
    /// The winner would still win if its opponent had every other empty cell.
    pub cells: Bitboard<W>,
    /// The move that wins, if the winner is to move. There is none if any move will do.
    pub key: Option<usize>,
}

pub struct Knowledge<const W: usize> {
    mover: Seat,
    /// The position with its dead and captured cells filled in.
    pub position: Position<W>,
    /// The cells that were filled in for the mover.
    own_filled: Bitboard<W>,
    /// If the mover can win, one of these moves wins.
    pub open: Bitboard<W>,
    /// The cells that the opponent needs in order to beat all other moves.
    opponent_needs: Bitboard<W>,
    pub proof: Option<Proof<W>>,
}

impl<const W: usize> Knowledge<W> {
    pub fn new(
        shape: &Shape<W>,
        connections: &mut Connections<W>,
        before: Position<W>,
        mover: Seat,
        stop: &dyn Fn() -> bool,
    ) -> Self {
        let (filled, opponent) = (Filled::new(shape, before), mover.other());
        let (position, empty) = (filled.position, shape.grid.empty(filled.position));
        let mut knowledge = Self {
            mover,
            position,
            own_filled: position[mover] - before[mover],
            open: empty,
            opponent_needs: position[opponent] - before[opponent],
            proof: None,
        };
        if shape.grid.joins(mover, position[mover]) {
            knowledge.win(Bitboard::NONE, None);
            return knowledge;
        }
        if shape.grid.joins(opponent, position[opponent]) {
            knowledge.narrow(Bitboard::NONE, Bitboard::NONE);
            return knowledge;
        }
        let threats = connections.threats(shape, position, opponent, Until::FullConnection, stop);
        knowledge.narrow(threats.must_play, threats.needed_cells(empty));
        // A player who can win at all can win with a move that cannot be killed.
        for cell in knowledge.open.indices() {
            if let Some(killer) = filled.killer(cell, opponent) {
                knowledge.narrow(empty.without(cell), Bitboard::NONE.with(cell).with(killer));
            }
        }
        if knowledge.proof.is_none() {
            let threats = connections.threats(shape, position, mover, Until::FirstThreat, stop);
            if let Some(&carrier) = threats.carriers.first() {
                knowledge.win(carrier, threats.key);
            }
        }
        knowledge
    }

    /// Takes in the proof of the position after the move at `cell`.
    pub fn learn(&mut self, cell: usize, proof: Proof<W>) {
        if proof.winner == self.mover {
            self.win(proof.cells.with(cell), Some(cell));
        } else {
            // The same proof beats every move that does not touch it.
            self.narrow(proof.cells, proof.cells);
        }
    }

    fn win(&mut self, cells: Bitboard<W>, key: Option<usize>) {
        self.proof = Some(Proof { winner: self.mover, cells: cells | self.own_filled, key });
    }

    /// Closes the moves outside `open`, which the opponent beats by using the cells `needed`.
    fn narrow(&mut self, open: Bitboard<W>, needed: Bitboard<W>) {
        self.open = self.open & open;
        self.opponent_needs |= needed;
        if self.open.is_empty() {
            self.proof = Some(Proof { winner: self.mover.other(), cells: self.opponent_needs, key: None });
        }
    }
}
