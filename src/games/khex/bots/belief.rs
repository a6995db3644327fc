//! Chooses a try: a sure win if there is one, or else the best over many guesses at the hidden stones.

use std::cmp::Reverse;
use std::time::Duration;

use super::sure_win;
use super::world::{Imagination, Knowledge};
use crate::game::Seat;
use crate::game::bot::Timer;
use crate::games::hex::board::{Board, Cell};
use crate::games::hex::bots::bitboard::with_words;
use crate::games::hex::bots::fast_random::Dice;
use crate::games::hex::bots::grid::Grid;
use crate::games::hex::bots::routes::Surveyor;
use crate::util::random::Random;

/// A win scores this less its moves, and a loss the opposite: real rivals differ from imagined
/// ones, so a short win is the safer and a long loss the more hopeful.
const WIN: i64 = 100;

/// A search ends with whichever runs out first.
pub struct Budget<'a> {
    pub playouts: u64,
    pub time: Duration,
    pub timer: &'a dyn Timer,
}

impl Budget<'_> {
    /// Whether the first `part` of its `parts` are spent.
    fn has_spent(&self, part: u32, parts: u32, playouts: u64) -> bool {
        playouts >= self.playouts / u64::from(parts) * u64::from(part)
            || self.timer.spent() >= self.time / parts * part
    }
}

/// `None` if the stones on `known` end the game.
pub fn best_try(known: &Board, seat: Seat, random: &mut Random, budget: &Budget) -> Option<Cell> {
    with_words!(known.size(), W => {
        let grid = Grid::<W>::new(known.size());
        grid.cell(choose(grid, Knowledge::new(seat, grid.position(known)), random, budget)?)
    })
}

fn choose<const W: usize>(
    grid: Grid<W>,
    knowledge: Knowledge<W>,
    random: &mut Random,
    budget: &Budget,
) -> Option<usize> {
    let mut surveyor = Surveyor::new(grid);
    let routes = surveyor.routes(knowledge.seat, knowledge.stones)?;
    // A try that would win costs nothing: it wins, or it shows a stone and the move goes on.
    if routes.length <= 1 {
        return routes.cells.first();
    }
    let stop = || budget.timer.spent() >= budget.time / 4;
    sure_win::first_try(&mut surveyor, knowledge, &stop).or_else(|| {
        // The order decides between equals, and so is all there is to go by when time is short.
        let mut tries: Vec<_> = grid.empty(knowledge.stones).spots().collect();
        random.shuffle(&mut tries);
        tries.sort_by_cached_key(|&spot| (!routes.cells.contains(spot), grid.remoteness(spot)));
        best_on_average(Imagination::new(grid), knowledge, tries, Dice::new(random.seed()), budget)
    })
}

/// Successive halving: each round plays every try that is left in the same worlds with the same
/// dice, and drops the worse half.
fn best_on_average<const W: usize>(
    mut imagination: Imagination<W>,
    knowledge: Knowledge<W>,
    tries: Vec<usize>,
    mut dice: Dice,
    budget: &Budget,
) -> Option<usize> {
    let rounds = tries.len().next_power_of_two().ilog2();
    let mut scores: Vec<(usize, i64)> = tries.into_iter().map(|spot| (spot, 0)).collect();
    let mut playouts = 0;
    for round in 1..=rounds {
        while !budget.has_spent(round, rounds, playouts) {
            let (world, seed) = (imagination.guess(knowledge, &mut dice), dice.roll());
            let results = scores.iter().map(|&(spot, _)| {
                playouts += 1;
                // A playout on a large board is slow enough that a pass may outlast the round.
                if playouts % 8 == 0 && budget.timer.spent() >= budget.time {
                    return None;
                }
                let finish = imagination.play_out(world, knowledge.seat, spot, &mut Dice::new(seed));
                let score = WIN - (finish.moves as i64).min(WIN / 2);
                Some(if finish.winner == knowledge.seat { score } else { -score })
            });
            let Some(results) = results.collect::<Option<Vec<_>>>() else { break };
            scores.iter_mut().zip(results).for_each(|((_, score), result)| *score += result);
        }
        scores.sort_by_key(|&(_, score)| Reverse(score));
        scores.truncate(scores.len().div_ceil(2));
    }
    scores.first().map(|&(spot, _)| spot)
}
