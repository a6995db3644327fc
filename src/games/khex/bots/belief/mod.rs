//! `bot:belief`, which chooses each try from its seat's own tries so far, and from nothing else.
//!
//! It takes a sure win if it finds one. Otherwise it makes `guesses` at the hidden stones, and its `search` plays games
//! on from them. In both, the simulated players follow a `policy`, whose small `network` comes from `training`.

mod budget;
mod guesses;
mod network;
mod policy;
mod route_marks;
mod search;
mod sure_win;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;
mod world;

pub use self::budget::Budget;
use self::guesses::Try;
use self::network::Network;
use self::policy::{Policy, Style};
use self::sure_win::Knowledge;
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell};
use crate::games::hex::bots::bitboard::with_words;
use crate::games::hex::bots::grid::Grid;
use crate::games::hex::bots::routes::RouteFinder;
use crate::util::fast_random::FastRandom;
use crate::util::random::Random;

/// `tried` has the cells of the stones on `known`, in the order in which `seat` tried them. Returns `None` if those
/// stones end the game.
pub fn best_try(
    known: &Board,
    tried: &[Cell],
    seat: Seat,
    random: &mut Random,
    budget: Budget,
) -> Option<Cell> {
    let size = known.size();
    let tries = Vec::from_iter(tried.iter().map(|&cell| Try {
        index: cell.row() * size.get() + cell.column(),
        was_free: known.owner(cell) == Some(seat),
    }));
    let rng = &mut FastRandom::new(random.seed());
    with_words!(size, W => {
        let grid = Grid::<W>::new(size);
        grid.cell(choose(grid, Knowledge::new(seat, grid.position(known)), &tries, rng, budget)?)
    })
}

fn choose<const W: usize>(
    grid: Grid<W>,
    knowledge: Knowledge<W>,
    tries: &[Try],
    rng: &mut FastRandom,
    mut budget: Budget,
) -> Option<usize> {
    let mut finder = RouteFinder::new(grid);
    let routes = finder.routes(knowledge.seat, knowledge.stones)?;
    // A try that would win costs nothing: it wins, or it shows a stone and the move goes on.
    if routes.length <= 1 {
        return routes.cells.first();
    }
    sure_win::first_try(&mut finder, knowledge, &|| budget.has_spent(0.25)).or_else(|| {
        let mut policy = Policy::new(grid, Network::for_size(grid.size));
        let guesses = guesses::make(&mut policy, knowledge.seat, tries, rng, &mut budget.part(0.25));
        let view = policy.view(knowledge.seat, Style::LEARNED, knowledge.stones);
        search::best_try(&mut policy, &view, &guesses, rng, &mut budget)
    })
}
