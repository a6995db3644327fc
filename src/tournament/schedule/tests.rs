//! Round robins, gauntlets and their shards, played out at random.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::shards::ShardPlan;
use super::*;
use crate::util::random::Random;

fn round_robin(rounds: u32) -> ShardPlan {
    ShardPlan { challengers: usize::MAX, legs: 2 * rounds }
}

fn schedule(entrants: usize, plan: ShardPlan, shard: Shard, slots: usize) -> RoundRobin {
    let mut schedule = RoundRobin::new(plan, shard);
    for _ in 0..entrants {
        let id = schedule.enter();
        schedule.set_slots(id, slots);
    }
    schedule
}

fn every_fixture(entrants: usize, rounds: u32) -> HashSet<Fixture> {
    let seatings = (0..entrants).flat_map(|a| (0..entrants).filter(move |&b| a != b).map(move |b| [a, b]));
    seatings.flat_map(|players| (0..rounds).map(move |round| Fixture { players, round })).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_game_is_played_once_through_voids_restarts_and_late_entrants(
        entrants in 2..9usize, rounds in 1..4u32, slots in 1..4usize, of in 1..4u32, seed: u64,
    ) {
        let (plan, shard) = (round_robin(rounds), Shard { number: (seed % u64::from(of)) as u32 + 1, of });
        let (mut random, mut entered) = (Random::new(seed), 2);
        let mut schedule = self::schedule(entered, plan, shard, slots);
        let (mut playing, mut played) = (Vec::new(), Vec::new());
        let mut unplayed = every_fixture(entrants, rounds);
        unplayed.retain(|&game| plan.shard_of(game, of) == shard);
        while !unplayed.is_empty() {
            playing.extend(std::iter::from_fn(|| schedule.start()));
            let games_of = |id| playing.iter().filter(|game| game.players.contains(&id)).count();
            prop_assert!((0..entered).all(|id| games_of(id) <= slots));
            let could_start = |game: &Fixture| game.players.iter().all(|&id| id < entered && games_of(id) < slots);
            prop_assert!(!unplayed.iter().any(|game| !playing.contains(game) && could_start(game)));
            match random.below(12) {
                0 => {
                    schedule = self::schedule(entered, plan, shard, slots);
                    playing.clear();
                    random.shuffle(&mut played);
                    prop_assert!(played.iter().all(|&game| schedule.restore(game) && !schedule.restore(game)));
                }
                1 if entered < entrants => {
                    prop_assert_eq!(schedule.enter(), entered);
                    schedule.set_slots(entered, slots);
                    entered += 1;
                }
                3 if !played.is_empty() => {
                    let game = played.swap_remove(random.below(played.len()));
                    schedule.reopen(game);
                    unplayed.insert(game);
                }
                _ if playing.is_empty() => {}
                2 => schedule.void(playing.swap_remove(random.below(playing.len()))),
                _ => {
                    let game = playing.swap_remove(random.below(playing.len()));
                    schedule.finish(game);
                    prop_assert!(unplayed.remove(&game));
                    played.push(game);
                }
            }
        }
        prop_assert_eq!((schedule.start(), schedule.unfinished()), (None, 0));
    }

    #[test]
    fn shards_share_out_whole_pairs_evenly(
        entrants in 2..9usize, challengers in 1..10usize, rounds in 1..12u32, of in 1..12u32,
    ) {
        let plan = ShardPlan { challengers, legs: 2 * rounds };
        let mut unplayed = every_fixture(entrants, rounds);
        unplayed.retain(|game| game.players.iter().any(|&id| id < challengers));
        let (all, total) = (unplayed.clone(), unplayed.len() as u64);
        prop_assert_eq!((&plan.fixtures(entrants).collect(), plan.size(entrants)), (&all, total));
        for shard in (1..=of).map(|number| Shard { number, of }) {
            let mut schedule = self::schedule(entrants, plan, shard, usize::MAX);
            let games: Vec<_> = std::iter::from_fn(|| schedule.start()).collect();
            prop_assert_eq!([schedule.total(), shard.share_of(total)], [games.len() as u64; 2]);
            prop_assert!((games.len() as u64).abs_diff(total / u64::from(of)) <= 2);
            prop_assert!(games.iter().all(|game| games.contains(&game.other_leg()) && unplayed.remove(game)));
            let mut resumed = self::schedule(entrants, plan, shard, 1);
            prop_assert!(all.iter().all(|&game| resumed.restore(game) == games.contains(&game)));
        }
        prop_assert!(unplayed.is_empty());
    }
}

#[test]
fn a_game_is_followed_by_its_return_game() {
    let mut schedule = schedule(5, round_robin(2), Shard::WHOLE, 1);
    while let Some(first) = schedule.start() {
        schedule.finish(first);
        let second = schedule.start().unwrap();
        assert_eq!(second, first.other_leg());
        schedule.finish(second);
    }
}

/// No schedule is shorter than its busiest entrant's games end to end, or all games spread evenly over the jobs.
#[test]
fn a_round_robin_of_150_with_uneven_thinking_ends_near_the_least_possible_time() {
    for (seed, tables) in [(1, 75), (2, 32), (3, 8)] {
        let mut random = Random::new(seed);
        let thinking: Vec<u64> = (0..150).map(|_| [1, 5, 20, 60, 100][random.below(5)]).collect();
        let (mut schedule, mut playing) =
            (schedule(150, round_robin(1), Shard::WHOLE, 1), std::collections::BTreeMap::new());
        let (mut now, mut busy) = (0, [0; 150]);
        loop {
            while playing.len() < tables
                && let Some(game) = schedule.start()
            {
                let length = game
                    .players
                    .iter()
                    .map(|&id| thinking[id] * (50 + random.below(100) as u64))
                    .sum::<u64>();
                game.players.iter().for_each(|&id| busy[id] += length);
                playing.insert((now + length, game.players), game);
            }
            let Some(((end, _), game)) = playing.pop_first() else { break };
            schedule.finish(game);
            now = end;
        }
        let least = (busy.iter().sum::<u64>() / 2 / tables as u64).max(busy.into_iter().max().unwrap());
        assert!(
            schedule.unfinished() == 0 && now as f64 <= 1.15 * least as f64,
            "{now} against {least} on {tables} tables"
        );
    }
}
