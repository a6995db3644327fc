//! Chooses among the policy's likely tries, by playing each of them out on the guesses at the hidden stones.
//!
//! The choice is a random one, with the policy's chances shifted towards the tries that won more playouts. So the bot
//! plays well with few playouts, and an opponent that has watched it cannot count on one line.

use super::budget::Budget;
use super::guesses::Guess;
use super::policy::{Policy, View, fraction};
use super::world::World;
use crate::util::fast_random::FastRandom;

const MOST_CANDIDATES: usize = 16;
/// After many playouts, a try's share of wins times this is added to the logarithm of its chance.
const TRUST: f32 = 150.0;
/// After this many playouts of each try, their wins count half as much as that.
const DOUBT: f32 = 200.0;

struct Candidate {
    index: usize,
    /// The logarithm of its chance, plus Gumbel noise. Taking the largest of these is a draw by the chances.
    prior: f32,
    wins: u32,
}

/// This is successive halving. Each round plays every remaining try in the same worlds with the same random numbers,
/// and then drops the worse half.
pub fn best_try<const W: usize>(
    policy: &mut Policy<W>,
    view: &View<W>,
    guesses: &[Guess<W>],
    rng: &mut FastRandom,
    budget: &mut Budget,
) -> Option<usize> {
    let mut candidates = candidates(policy.weigh(view), rng);
    // The number of guesses shows how many playouts there is room for.
    candidates.truncate((guesses.len() / 4).isqrt().clamp(1, MOST_CANDIDATES));
    let (mut guesses, mut passes) = (guesses.iter().cycle(), 0);
    while candidates.len() > 1 {
        let rounds_left = candidates.len().next_power_of_two().ilog2();
        let mut round = budget.part(1.0 / f64::from(rounds_left));
        for guess in guesses.by_ref() {
            let world = World::new(view.clone(), policy.view(view.seat.other(), guess.style, guess.stones));
            let seed = rng.next_u64();
            let wins = candidates.iter().map(|candidate| {
                let rng = &mut FastRandom::new(seed);
                round
                    .allows_playout()
                    .then(|| world.clone().play_out(policy, candidate.index, rng) == view.seat)
            });
            let Some(wins) = wins.collect::<Option<Vec<_>>>() else { break };
            candidates.iter_mut().zip(wins).for_each(|(candidate, won)| candidate.wins += u32::from(won));
            passes += 1;
        }
        rank(&mut candidates, passes);
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|candidate| candidate.index)
}

/// Returns the cells that have a chance, in the order in which they are drawn.
fn candidates(chances: &[f32], rng: &mut FastRandom) -> Vec<Candidate> {
    let possible = chances.iter().enumerate().filter(|&(_, &chance)| chance > 0.0);
    let mut candidates = Vec::from_iter(possible.map(|(index, &chance)| Candidate {
        index,
        prior: libm::logf(chance / -libm::logf(fraction(rng))),
        wins: 0,
    }));
    rank(&mut candidates, 0);
    candidates
}

/// Puts the best first, after each has been played out `passes` times.
fn rank(candidates: &mut [Candidate], passes: u32) {
    let worth_of_win = TRUST / (passes as f32 + DOUBT);
    let value = |candidate: &Candidate| candidate.prior + worth_of_win * candidate.wins as f32;
    candidates.sort_by(|one, other| value(other).total_cmp(&value(one)));
}
