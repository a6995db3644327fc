//! Looks for a way to win wherever the hidden stones are, and wherever the next ones go.

use std::collections::HashMap;

use super::world::Knowledge;
use crate::games::hex::bots::grid::{Position, after};
use crate::games::hex::bots::routes::Surveyor;

/// With this few unknown cells the search always runs to its end, so it owes nothing to the clock.
const ALWAYS_SOLVED: usize = 9;
const MOST_UNKNOWN: usize = 16;
/// Each unknown cell can stay so or turn out either seat's, which bounds a search that must end.
const MOST_STATES: usize = 3_usize.pow(ALWAYS_SOLVED as u32);

/// The first try of a sure win, if one is found.
pub fn first_try<const W: usize>(
    surveyor: &mut Surveyor<W>,
    knowledge: Knowledge<W>,
    stop: &dyn Fn() -> bool,
) -> Option<usize> {
    let unknown = surveyor.grid.empty(knowledge.stones).len();
    let stop = || unknown > ALWAYS_SOLVED && stop();
    let mut search = Search { surveyor, solved: HashMap::new(), stop: &stop };
    (unknown <= MOST_UNKNOWN).then(|| search.winning_try(knowledge))?
}

struct Search<'a, const W: usize> {
    surveyor: &'a mut Surveyor<W>,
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
        let routes = self.surveyor.routes(knowledge.seat, knowledge.stones)?;
        let others = self.surveyor.grid.empty(knowledge.stones) - routes.cells;
        let found = routes
            .cells
            .spots()
            .chain(others.spots())
            .find(|&spot| self.wins_if_played(knowledge, spot) && self.wins_if_taken(knowledge, spot));
        self.solved.insert(knowledge.stones, found);
        found
    }

    fn wins_if_played(&mut self, Knowledge { seat, stones, hidden }: Knowledge<W>, spot: usize) -> bool {
        let next = Knowledge { seat, stones: after(stones, seat, spot), hidden: hidden + 1 };
        // A rival with no route has lost. One with stones enough for its route may have just won.
        let needed = self.surveyor.distance(seat.other(), next.stones);
        needed.is_none_or(|needed| needed > next.hidden && self.winning_try(next).is_some())
    }

    fn wins_if_taken(&mut self, Knowledge { seat, stones, hidden }: Knowledge<W>, spot: usize) -> bool {
        let stones = after(stones, seat.other(), spot);
        // The cell cannot be taken if no stone is hidden, or if the game would then be over.
        hidden == 0
            || self.surveyor.grid.joins(seat.other(), stones[seat.other()])
            || self.winning_try(Knowledge { seat, stones, hidden: hidden - 1 }).is_some()
    }
}
