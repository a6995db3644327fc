//! Looks for a way to win wherever the hidden stones are, and wherever the next ones go.

use std::collections::HashMap;

use crate::game::Seat;
use crate::games::hex::bots::grid::{Position, after};
use crate::games::hex::bots::routes::RouteFinder;

/// With this few unknown cells the search always runs to its end, so its result does not depend on the clock.
const ALWAYS_SOLVED: usize = 9;
const MOST_UNKNOWN: usize = 16;
/// Each unknown cell can stay unknown or turn out to be either seat's, so a full search has at most this many states.
const MOST_STATES: usize = 3_usize.pow(ALWAYS_SOLVED as u32);

/// What the seat that is to move knows for certain.
#[derive(Clone, Copy)]
pub struct Knowledge<const W: usize> {
    pub seat: Seat,
    /// Its own stones, and the ones it ran into.
    pub stones: Position<W>,
    /// How many more the opponent has.
    hidden: usize,
}

impl<const W: usize> Knowledge<W> {
    pub fn new(seat: Seat, stones: Position<W>) -> Self {
        let opponent_moves = stones[seat].len() + usize::from(seat == Seat::Second);
        Self { seat, stones, hidden: opponent_moves.saturating_sub(stones[seat.other()].len()) }
    }
}

/// The first try of a sure win, if one is found.
pub fn first_try<const W: usize>(
    finder: &mut RouteFinder<W>,
    knowledge: Knowledge<W>,
    stop: &dyn Fn() -> bool,
) -> Option<usize> {
    let unknown = finder.grid.empty(knowledge.stones).len();
    let stop = || unknown > ALWAYS_SOLVED && stop();
    let mut search = Search { finder, solved: HashMap::new(), stop: &stop };
    (unknown <= MOST_UNKNOWN).then(|| search.winning_try(knowledge))?
}

struct Search<'a, const W: usize> {
    finder: &'a mut RouteFinder<W>,
    /// The number of hidden stones follows from the known ones, so those are key enough.
    solved: HashMap<Position<W>, Option<usize>>,
    stop: &'a dyn Fn() -> bool,
}

impl<const W: usize> Search<'_, W> {
    fn winning_try(&mut self, knowledge: Knowledge<W>) -> Option<usize> {
        if let Some(&known) = self.solved.get(&knowledge.stones) {
            return known;
        }
        if self.solved.len() >= MOST_STATES || (self.stop)() {
            return None;
        }
        let routes = self.finder.routes(knowledge.seat, knowledge.stones)?;
        let others = self.finder.grid.empty(knowledge.stones) - routes.cells;
        let found = routes
            .cells
            .indices()
            .chain(others.indices())
            .find(|&index| self.wins_if_played(knowledge, index) && self.wins_if_taken(knowledge, index));
        self.solved.insert(knowledge.stones, found);
        found
    }

    fn wins_if_played(&mut self, Knowledge { seat, stones, hidden }: Knowledge<W>, index: usize) -> bool {
        let next = Knowledge { seat, stones: after(stones, seat, index), hidden: hidden + 1 };
        // An opponent with no route has lost. One with enough hidden stones for its route may have just won.
        let needed = self.finder.distance(seat.other(), next.stones);
        needed.is_none_or(|needed| needed > next.hidden && self.winning_try(next).is_some())
    }

    fn wins_if_taken(&mut self, Knowledge { seat, stones, hidden }: Knowledge<W>, index: usize) -> bool {
        let stones = after(stones, seat.other(), index);
        // The cell cannot be taken if no stone is hidden, or if the game would then be over.
        hidden == 0
            || self.finder.grid.joins(seat.other(), stones[seat.other()])
            || self.winning_try(Knowledge { seat, stones, hidden: hidden - 1 }).is_some()
    }
}
