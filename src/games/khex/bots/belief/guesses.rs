//! Guesses at the hidden stones, by replaying the game against simulated opponents.
//!
//! A replay steers its opponent so that each of the seat's tries has its known result. It is then weighted by how
//! likely the opponent was to play that way by itself. So a stone that was found, a cell that was free, and the fact
//! that the opponent has not yet won are all evidence, both of where its stones are and of its style.

use super::budget::Budget;
use super::policy::{Policy, Style, draw, fraction};
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;
use crate::util::fast_random::FastRandom;

/// A longer search uses each guess more than once.
const GUESS_LIMIT: usize = 4096;

#[derive(Clone, Copy)]
pub struct Try {
    pub index: usize,
    pub was_free: bool,
}

/// What the opponent may be like, and what it may know.
#[derive(Clone, Copy)]
pub struct Guess<const W: usize> {
    pub style: Style,
    /// All its stones, and those of the seat that it ran into.
    pub stones: Position<W>,
}

/// Returns guesses that are equally likely, in random order. There may be none, if the budget or the tries allow none.
pub fn make<const W: usize>(
    policy: &mut Policy<W>,
    seat: Seat,
    tries: &[Try],
    rng: &mut FastRandom,
    budget: &mut Budget,
) -> Vec<Guess<W>> {
    let history = History::new(seat, tries);
    let (mut guesses, mut log_weights) = (Vec::new(), Vec::new());
    for _ in (0..GUESS_LIMIT).take_while(|_| budget.allows_playout()) {
        if let Some((guess, log_weight)) = history.replay(policy, Style::any_opponent(rng), rng) {
            guesses.push(guess);
            log_weights.push(log_weight);
        }
    }
    resample(&log_weights, rng).into_iter().map(|number| guesses[number]).collect()
}

/// What a seat's tries say about its opponent's moves.
struct History<const W: usize> {
    seat: Seat,
    /// The seat's stones, in order.
    own: Vec<usize>,
    /// Each stone that was found, in order, with the number of moves that the opponent had made by then.
    found: Vec<(usize, usize)>,
    untried_by_seat: Bitboard<W>,
}

impl<const W: usize> History<W> {
    fn new(seat: Seat, tries: &[Try]) -> Self {
        let (mut own, mut found) = (Vec::new(), Vec::new());
        for known in tries {
            match known.was_free {
                true => own.push(known.index),
                false => found.push((known.index, own.len() + seat as usize)),
            }
        }
        let untried_by_seat =
            Bitboard::from_words(|_| u64::MAX) - tries.iter().map(|known| known.index).collect();
        Self { seat, own, found, untried_by_seat }
    }

    /// Returns a guess and the logarithm of its weight, or `None` if this replay came to nothing.
    fn replay(&self, policy: &mut Policy<W>, style: Style, rng: &mut FastRandom) -> Option<(Guess<W>, f32)> {
        let (seat, opponent) = (self.seat, self.seat.other());
        let mut view = policy.view(opponent, style, [Bitboard::NONE; 2]);
        let (mut due, mut log_weight) = (self.found.clone(), 0.0);
        let mut steered = vec![0.0; policy.grid.size.area()];
        for made in 0..self.own.len() + seat as usize {
            let placed = &self.own[..made + 1 - seat as usize];
            loop {
                let grid = policy.grid;
                let mut hidden = grid.empty(view.stones) & self.untried_by_seat;
                let may_win = made + 1 >= grid.size.get();
                if may_win {
                    hidden = hidden - grid.winning_cells(opponent, view.stones);
                }
                let chances = policy.weigh(&view);
                steer(chances, placed, hidden, &due, made, &mut steered)?;
                let index = draw(&steered, rng);
                log_weight += libm::logf(chances[index] / steered[index]);
                if placed.contains(&index) {
                    policy.show(&mut view, seat, index);
                    continue;
                }
                policy.show(&mut view, opponent, index);
                due.retain(|&(stone, _)| stone != index);
                if may_win && grid.joins(opponent, view.stones[opponent]) {
                    return None;
                }
                break;
            }
        }
        due.is_empty().then_some((Guess { style, stones: view.stones }, log_weight))
    }
}

/// Turns an opponent's `chances` into `steered` ones that fit the history. It may run into one of the stones `placed`,
/// take a `hidden` cell, or place a stone that is `due`. Returns `None` if nothing fits.
fn steer<const W: usize>(
    chances: &[f32],
    placed: &[usize],
    hidden: Bitboard<W>,
    due: &[(usize, usize)],
    made: usize,
    steered: &mut [f32],
) -> Option<()> {
    // The least share of the coming moves that must place a stone that is due, and the stones that this move may place.
    let (mut need, mut allowed) = (0.0_f32, due);
    for (before, &(_, deadline)) in due.iter().enumerate() {
        let moves_left = deadline.checked_sub(made).filter(|&left| left > before)?;
        need = need.max((before + 1) as f32 / moves_left as f32);
        if moves_left == before + 1 {
            allowed = &due[..=before];
            break;
        }
    }
    let urgency = |&(index, deadline): &(usize, usize)| chances[index] / (deadline - made) as f32;
    let hit: f32 = placed.iter().map(|&index| chances[index]).sum();
    let on_hidden: f32 = hidden.indices().map(|index| chances[index]).sum();
    let on_due: f32 = allowed.iter().map(|&(index, _)| chances[index]).sum();
    let urgencies: f32 = allowed.iter().map(urgency).sum();
    let natural = on_due / (on_due + on_hidden);
    if natural.is_nan() {
        return None;
    }
    let due_share = need + (1.0 - need) * natural;
    steered.fill(0.0);
    // This includes the chances of the cells that do not fit, such as those which the seat took later.
    let placing = (1.0 - hit).max(on_due + on_hidden);
    placed.iter().for_each(|&index| steered[index] = chances[index]);
    allowed.iter().for_each(|stone| steered[stone.0] = placing * due_share * urgency(stone) / urgencies);
    let scale = placing * (1.0 - due_share) / on_hidden;
    hidden.indices().for_each(|index| steered[index] = scale * chances[index]);
    Some(())
}

/// Draws as many numbers as there are weights, each in proportion to its weight.
///
/// On a large board, a few replays may have nearly all the weight. The weights are then evened out, until they are
/// worth as many equal guesses as the square root of their number.
fn resample(log_weights: &[f32], rng: &mut FastRandom) -> Vec<usize> {
    let (count, best) = (log_weights.len(), log_weights.iter().copied().fold(f32::MIN, f32::max));
    let mut power = 1.0;
    let (weights, total) = loop {
        let weights = Vec::from_iter(log_weights.iter().map(|log| libm::expf((log - best) * power)));
        let (total, squares) = weights.iter().fold((0.0, 0.0), |sums, x| (sums.0 + x, sums.1 + x * x));
        if total * total >= squares * (count as f32).sqrt() || power < 0.01 {
            break (weights, total);
        }
        power *= 0.8;
    };
    let (mut drawn, mut owed) = (Vec::with_capacity(count), fraction(rng));
    for (number, weight) in weights.into_iter().enumerate() {
        owed += weight * count as f32 / total;
        while owed >= 1.0 {
            drawn.push(number);
            let last = drawn.len() - 1;
            drawn.swap(last, rng.below(last + 1));
            owed -= 1.0;
        }
    }
    drawn
}
