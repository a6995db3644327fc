//! A simulated game of Kriegspiel Hex, in which each seat knows only its own view.

use super::policy::{Policy, View, draw};
use crate::game::Seat;
use crate::util::fast_random::FastRandom;

#[derive(Clone)]
pub struct World<const W: usize> {
    pub views: [View<W>; 2],
    pub mover: Seat,
}

impl<const W: usize> World<W> {
    /// `mover` is the view of the seat that is to move.
    pub fn new(mover: View<W>, other: View<W>) -> Self {
        let seat = mover.seat;
        Self { views: if seat == Seat::First { [mover, other] } else { [other, mover] }, mover: seat }
    }

    /// The mover tries a cell. Returns whether that won the game.
    pub fn attempt(&mut self, policy: &Policy<W>, index: usize) -> bool {
        let (seat, other) = (self.mover, self.mover.other());
        if self.views[other].stones[other].contains(index) {
            policy.show(&mut self.views[seat], other, index);
            return false;
        }
        policy.show(&mut self.views[seat], seat, index);
        self.mover = other;
        policy.grid.joins(seat, self.views[seat].stones[seat])
    }

    /// Plays to the end, starting with the mover's try at `index`, and returns the winner.
    pub fn play_out(mut self, policy: &mut Policy<W>, mut index: usize, rng: &mut FastRandom) -> Seat {
        while !self.attempt(policy, index) {
            index = draw(policy.weigh(&self.views[self.mover]), rng);
        }
        self.mover.other()
    }
}
