//! Round robins, gauntlets and their shards, for every number of seats.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::game::Seat;
use crate::tournament::testing::{other_leg, scheme};
use crate::util::random::{Random, hash_of};

fn round_robin(seats: usize, rounds: u32) -> Scheme {
    Scheme { rounds, ..scheme(seats, json!({})) }
}

fn gauntlet(seats: usize, challengers: usize) -> Scheme {
    scheme(seats, json!({"system": "gauntlet", "top": vec![""; challengers]}))
}

fn schedule(entrants: usize, scheme: &Scheme, shard: Shard, slots: usize) -> RoundRobin {
    let mut schedule = RoundRobin::new(scheme.shard_plan(entrants), shard, entrants);
    (0..entrants).for_each(|id| schedule.set_slots(id, slots));
    schedule
}

/// The tables, after a check that each is full, comes once, and is found by its number and by its entrants.
fn tables(scheme: &Scheme, entrants: usize) -> Vec<Players> {
    let drawn = Tables::draw(scheme, entrants);
    let tables: Vec<_> = (0..drawn.len()).map(|number| drawn.players(number)).collect();
    for (number, table) in tables.iter().enumerate() {
        assert!(table.len() == scheme.seats && table.is_sorted_by(|a, b| a < b));
        assert_eq!(drawn.number_of(*table), Some(number));
    }
    let mut seen = HashSet::new();
    for id in 0..entrants {
        drawn.each_of(id, |number, _| assert!(tables[number].contains(&id) && seen.insert((id, number))));
    }
    assert_eq!(seen.len(), tables.len() * scheme.seats);
    tables
}

/// How often each two meet. The diagonal counts each entrant's tables.
fn meetings(tables: &[Players], entrants: usize) -> Vec<Vec<usize>> {
    let mut met = vec![vec![0; entrants]; entrants];
    for table in tables {
        table.iter().for_each(|&a| table.iter().for_each(|&b| met[a][b] += 1));
    }
    met
}

fn range(counts: impl Iterator<Item = usize> + Clone) -> (usize, usize) {
    (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0))
}

#[test]
fn a_set_gives_everyone_each_seat_and_each_neighbour_equally_often() {
    for seats in 1..=Seat::LIMIT {
        let (scheme, table) = (round_robin(seats, 1), Players::from_iter((0..seats).map(|id| 3 * id + 1)));
        let rows: Vec<_> = scheme.seatings(table).collect();
        let times = if seats % 2 == 1 && seats > 1 { 2 } else { 1 };
        assert_eq!([rows.len(), scheme.set_size()], [times * seats; 2]);
        let (mut seated, mut follows) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
        for (number, row) in rows.iter().enumerate() {
            assert_eq!((Seatings::of(&scheme).row_of(*row), row.sorted()), (Some(number), table));
            assert!(scheme.seatings(*row).eq(rows.iter().copied()));
            row.seated().for_each(|place| *seated.entry(place).or_default() += 1);
            row.windows(2).for_each(|pair| *follows.entry(pair).or_default() += 1);
        }
        assert_eq!((seated.len(), follows.len()), (seats * seats, seats * (seats - 1)));
        assert!(seated.values().chain(follows.values()).all(|&count| count == times));
    }
}

#[test]
fn a_round_robin_gives_all_equally_many_tables_and_every_two_meet_about_equally_often() {
    for seats in 1..=Seat::LIMIT {
        for entrants in (seats..seats + 12).chain([30, 41, 64, 100]) {
            let scheme = Scheme { seed: entrants as u64, ..round_robin(seats, 1) };
            let met = meetings(&tables(&scheme, entrants), entrants);
            assert!((0..entrants).all(|id| met[id][id] == met[0][0] && met[id][id] > 0));
            let (least, most) = range((0..entrants).flat_map(|a| met[a][..a].iter().copied()));
            assert!(
                seats == 1 || least >= 1 && most <= least + 3,
                "{entrants} at {seats}: {least} to {most}"
            );
        }
    }
}

#[test]
fn a_large_field_plays_few_more_tables_than_it_takes_for_all_to_meet() {
    for (seats, entrants, slack) in [(4, 100, 1.25), (3, 1000, 1.1), (6, 1000, 1.25), (16, 1000, 1.75)] {
        let least = (entrants * (entrants - 1)) as f64 / (seats * (seats - 1)) as f64;
        let (tables, mut met) = (Tables::draw(&round_robin(seats, 1), entrants), HashSet::new());
        tables.each_of(7, |_, players| met.extend(players.iter().copied()));
        assert_eq!(met.len(), entrants);
        assert!(
            tables.len() as f64 <= slack * least,
            "{entrants} at {seats}: {}",
            tables.len() as f64 / least
        );
    }
}

#[test]
fn a_gauntlet_has_a_challenger_at_every_table_and_treats_the_others_alike() {
    for seats in 2..=Seat::LIMIT {
        for (entrants, challengers) in
            (seats..seats + 6).chain([40]).flat_map(|n| [1, 2, 5].map(|top| (n, top.min(n))))
        {
            let tables = tables(&gauntlet(seats, challengers), entrants);
            let met = meetings(&tables, entrants);
            assert!(tables.iter().all(|table| table[0] < challengers));
            assert!((challengers..entrants).all(|id| met[id][id] == met[entrants - 1][entrants - 1]));
            for (id, row) in met.iter().enumerate().take(challengers) {
                let (least, most) = range((0..entrants).filter(|&other| other != id).map(|other| row[other]));
                assert!(
                    least >= 1 && most <= challengers * least,
                    "{entrants} at {seats}: {least} to {most}"
                );
            }
        }
    }
}

/// Stored events are resumed and merged by these games, in this order.
#[test]
fn a_seed_always_gives_the_same_games() {
    let games = |scheme: Scheme, entrants| {
        let all: Vec<_> =
            scheme.shard_plan(entrants).fixtures().map(|game| format!("{:?}", game.players)).collect();
        (all.len(), hash_of(all.iter().map(String::as_str)))
    };
    let two_seats: Vec<_> = round_robin(2, 1).shard_plan(3).fixtures().map(|game| game.players).collect();
    assert_eq!(format!("{two_seats:?}"), "[[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]");
    assert_eq!(
        [games(round_robin(3, 1), 6), games(round_robin(4, 1), 100), games(gauntlet(5, 2), 30)],
        [(120, 11874404739575642941), (3600, 11083112980057814873), (570, 7225215857793703009)]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_game_is_played_once_through_voids_restarts_and_late_entrants(
        seats in prop_oneof![Just(2), 1..=Seat::LIMIT], spare in 0..7usize,
        rounds in 1..4u32, slots in 1..4usize, of in 1..4u32, seed: u64,
    ) {
        let (entrants, rounds) = if seats > 2 { (seats + spare % if seats > 4 { 2 } else { 3 }, 1) } else { (seats + spare, rounds) };
        let (scheme, shard) = (round_robin(seats, rounds), Shard { number: (seed % u64::from(of)) as u32 + 1, of });
        let (mut random, mut entered) = (Random::new(seed), if scheme.admits_late_entrants() { seats } else { entrants });
        let (mut schedule, plan) = (self::schedule(entered, &scheme, shard, slots), scheme.shard_plan(entrants));
        let (mut playing, mut played) = (Vec::new(), Vec::new());
        let mut unplayed: HashSet<_> = plan.fixtures().filter(|&game| plan.shard_of(game, of) == Some(shard)).collect();
        while !unplayed.is_empty() {
            playing.extend(std::iter::from_fn(|| schedule.start()));
            let games_of: Vec<_> = (0..entered).map(|id| playing.iter().filter(|game| game.players.contains(&id)).count()).collect();
            prop_assert!(games_of.iter().all(|&games| games <= slots));
            let could_start = |game: &Fixture| game.players.iter().all(|&id| id < entered && games_of[id] < slots);
            prop_assert!(!unplayed.iter().any(|game| could_start(game) && !playing.contains(game)));
            match random.below(6 * seats.max(2)) {
                0 if played.len() < 150 => {
                    schedule = self::schedule(entered, &scheme, shard, slots);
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
    fn shards_share_out_whole_sets_evenly(
        seats in prop_oneof![Just(2), 1..=Seat::LIMIT], spare in 0..7usize, challengers in 0..4usize,
        rounds in 1..12u32, of in 1..12u32,
    ) {
        let (entrants, rounds) = if seats > 2 { (seats + [0, 1, 16][spare % 3], 1) } else { (seats + spare, rounds) };
        let scheme = Scheme { rounds, ..if challengers == 0 { round_robin(seats, 1) } else { gauntlet(seats, challengers) } };
        let (plan, set_size) = (scheme.shard_plan(entrants), scheme.set_size());
        let mut unplayed: HashSet<_> = plan.fixtures().collect();
        prop_assert_eq!(plan.size(), unplayed.len() as u64);
        let some: Vec<_> = plan.fixtures().take(200).collect();
        for shard in (1..=of).map(|number| Shard { number, of }) {
            let mut schedule = self::schedule(entrants, &scheme, shard, usize::MAX);
            let games: Vec<_> = std::iter::from_fn(|| schedule.start()).collect();
            prop_assert_eq!([schedule.total(), plan.share(shard)], [games.len() as u64; 2]);
            prop_assert!((games.len() as u64).abs_diff(plan.size() / u64::from(of)) <= set_size as u64);
            prop_assert!(games.iter().all(|game| unplayed.remove(game)));
            prop_assert_eq!(games.iter().map(|game| game.set()).collect::<HashSet<_>>().len() * set_size, games.len());
            let mut resumed = self::schedule(entrants, &scheme, shard, 1);
            prop_assert!(some.iter().all(|&game| resumed.restore(game) == games.contains(&game)));
        }
        prop_assert!(unplayed.is_empty());
    }
}

#[test]
fn a_game_is_followed_by_the_rest_of_its_set() {
    for seats in [2, 3, 4] {
        let scheme = round_robin(seats, 2);
        let mut schedule = schedule(5, &scheme, Shard::WHOLE, 1);
        let games: Vec<_> =
            std::iter::from_fn(|| schedule.start().inspect(|&game| schedule.finish(game))).collect();
        assert!(games.chunks(scheme.set_size()).all(|set| set.iter().all(|game| game.set() == set[0].set())));
        assert!(seats > 2 || games[1] == other_leg(games[0]));
    }
}

#[test]
fn a_seating_that_is_in_no_set_is_not_restored() {
    let (scheme, table) = (round_robin(4, 1), Players::from([0, 1, 2, 3]));
    let mut players = scheme.seatings(table).next().unwrap();
    players.swap(1, 2);
    for players in [players, [0, 1].into(), [0, 1, 2, 9].into(), [0, 0, 1, 2].into()] {
        assert!(!scheme.schedule(4).restore(Fixture { players, round: 0 }));
    }
}

#[test]
fn a_decided_test_plays_out_only_the_sets_that_have_begun() {
    for (seats, started, left) in [(1, 3, 4), (2, 3, 4), (3, 7, 12)] {
        let mut schedule = schedule(seats.max(2), &round_robin(seats, 10), Shard::WHOLE, usize::MAX);
        assert_eq!(std::iter::from_fn(|| schedule.start()).take(started).count(), started);
        schedule.drop_unstarted_pairs();
        assert_eq!(
            (schedule.total(), started + std::iter::from_fn(|| schedule.start()).count()),
            (left as u64, left)
        );
    }
}

/// No schedule is shorter than its busiest entrant's games end to end, or all games spread evenly over the jobs.
#[test]
fn a_round_robin_of_150_with_uneven_thinking_ends_near_the_least_possible_time() {
    for (seed, tables) in [(1, 75), (2, 32), (3, 8)] {
        let mut random = Random::new(seed);
        let thinking: Vec<u64> = (0..150).map(|_| [1, 5, 20, 60, 100][random.below(5)]).collect();
        let (mut schedule, mut playing) =
            (schedule(150, &round_robin(2, 1), Shard::WHOLE, 1), std::collections::BTreeMap::new());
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
