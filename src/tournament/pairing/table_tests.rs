//! Whole events with more than two seats, held to each format's promises.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::test_event::TestEvent;
use super::*;
use crate::game::{Scoring, Seat};
use crate::tournament::testing::{entered, scheme, scored, with_scores};
use crate::tournament::{Ranking, Scheme};

/// For every number of seats, fields from one table to a few, with and without entrants left over.
fn fields() -> impl Iterator<Item = (usize, usize)> {
    (3..=Seat::LIMIT).flat_map(|k| [k, k + 1, 2 * k - 1, 2 * k, 3 * k + 2].map(|n| (k, n)))
}

#[test]
fn a_round_robin_and_a_gauntlet_play_as_many_games_as_were_forecast() {
    for seats in 1..=Seat::LIMIT {
        for (system, entrants) in [("round-robin", seats + 1), ("gauntlet", seats + 12)] {
            let event = TestEvent::of(entrants, scheme(seats, json!({"system": system}))).finish();
            assert_eq!(event.games.len() as u64, event.forecast().games);
        }
    }
}

#[test]
fn a_swiss_seats_everyone_in_every_round_and_shares_the_byes() {
    for (seats, n) in fields() {
        let event = TestEvent::of(n, scheme(seats, json!({"system": "swiss", "rounds": 4}))).finish();
        let appearances =
            event.pairings.iter().flat_map(|pairing| pairing.players.map(|id| (pairing.stage, id)));
        assert_eq!(appearances.collect::<HashSet<_>>().len(), 4 * n);
        let byes: Vec<_> = (0..n).map(|id| event.standings.byes(id)).collect();
        assert_eq!(byes.iter().sum::<u64>(), 4 * (n % seats) as u64);
        assert!(byes.iter().max().unwrap() - byes.iter().min().unwrap() <= 1);
        assert_eq!(event.games.len() as u64, event.forecast().games);
    }
}

#[test]
fn a_swiss_with_room_repeats_no_meeting_and_finds_the_best() {
    for (seats, n) in [(3, 30), (4, 64), (5, 101)] {
        let mut event = TestEvent::of(n, scheme(seats, json!({"system": "swiss", "rounds": 5})));
        event.is_predictable = true;
        let event = event.finish();
        let most = event.standings.scheme().set_size() as u64;
        assert!(
            (0..n).all(|a| (0..a).all(|b| event.standings.against(a, b).played() <= most)),
            "{n} at {seats}"
        );
        assert_eq!(Ranking::order(&event.standings)[0].entrant, 0);
    }
}

#[test]
fn a_bye_changes_no_mean() {
    let mut standings = entered(3, scored(2, json!({"system": "swiss"})));
    standings.add(&with_scores([0, 1], 0, &[Some(5.0), Some(3.0)]));
    standings.pair(&Pairing { stage: 1, position: 1, players: [1].into(), rounds: 1..2 });
    let places = Ranking::order(&standings);
    assert_eq!(
        [0, 1].map(|at| (places[at].entrant, places[at].row.mean_score)),
        [(0, Some(5.0)), (1, Some(3.0))]
    );
}

#[test]
fn any_field_comes_down_to_one_table_with_at_least_half_of_each_going_on() {
    for (seats, n) in (2..=Seat::LIMIT).flat_map(|k| (k..100).map(move |n| (k, n))) {
        let bracket = knockout::bracket(&entered(n, scheme(seats, json!({"system": "knockout"}))));
        let field =
            |ties: &Vec<knockout::Tie>| ties.iter().map(|tie| if tie.is_bye { 1 } else { seats }).sum();
        let fields: Vec<usize> = bracket.iter().map(field).collect();
        assert_eq!((fields[0], fields[fields.len() - 1]), (n, seats));
        assert!(fields.is_sorted_by(|a, b| a > b && b * seats >= a * (seats / 2)), "{fields:?} at {seats}");
        assert!(fields.len() <= n.ilog2() as usize + 2, "{fields:?} at {seats}");
    }
}

#[test]
fn a_knockout_sends_on_the_best_of_each_table_and_has_one_winner() {
    for (seats, n) in fields() {
        let scheme = if n % 2 == 0 { scheme } else { scored };
        let event = TestEvent::of(n, scheme(seats, json!({"system": "knockout", "tie_breaks": 1}))).finish();
        let Ranking { places, bracket, .. } = Ranking::of(&event.standings);
        assert_eq!(bracket[bracket.len() - 1][0].went_on, [places[0].entrant]);
        assert_eq!((places[0].place, places[1].place), (1, 2));
        for stages in bracket.windows(2) {
            let went_on: HashSet<_> = stages[0].iter().flat_map(|tie| &tie.went_on).collect();
            assert_eq!(went_on, stages[1].iter().flat_map(|tie| tie.players.iter().flatten()).collect());
        }
        for tie in bracket.iter().flatten().filter(|tie| !tie.is_bye) {
            let place: HashMap<_, _> = tie.players.iter().flatten().zip(&tie.places).collect();
            assert!(tie.went_on.iter().all(|id| *place[id] <= tie.went_on.len()), "{tie:?}");
        }
        assert!((event.forecast().games..=event.forecast().most_games).contains(&(event.games.len() as u64)));
    }
}

#[test]
fn the_best_seeds_get_the_byes_and_fill_the_final_table() {
    for (seats, n) in fields() {
        let mut event = TestEvent::of(n, scheme(seats, json!({"system": "knockout"})));
        event.is_predictable = true;
        let event = event.finish();
        let Ranking { places, bracket, .. } = Ranking::of(&event.standings);
        let byes: HashSet<_> =
            bracket[0].iter().filter(|tie| tie.is_bye).filter_map(|tie| tie.winner()).collect();
        assert_eq!(byes, (0..byes.len()).collect());
        assert!((0..seats).all(|id| (places[id].entrant, places[id].place) == (id, id + 1)));
        assert_eq!(event.games.len() as u64, event.forecast().games);
    }
}

#[test]
fn a_table_that_is_level_at_the_cut_plays_again_and_then_goes_by_seed() {
    let by_cost =
        Scheme { scoring: Scoring::MeanCost, ..scored(4, json!({"system": "knockout", "tie_breaks": 1})) };
    let mut standings = entered(4, by_cost.clone());
    for round in 0..2 {
        let [pairing] = &knockout::pair_stage(&standings)[..] else { panic!("one table is due") };
        standings.pair(pairing);
        for players in by_cost.seatings(pairing.players) {
            standings.add(&with_scores(players, round, &players.map(|id| Some([9.0, 2.0, 2.0, 5.0][id]))));
        }
    }
    assert!(knockout::pair_stage(&standings).is_empty());
    assert_eq!(
        Ranking::order(&standings).iter().map(|place| place.entrant).collect::<Vec<_>>(),
        [1, 2, 3, 0]
    );
}

#[test]
fn a_ladder_fills_its_tables_fairly_and_mostly_with_their_like() {
    for (seats, n) in (3..=Seat::LIMIT).map(|k| (k, 2 * k + 1)).chain([(4, 60)]) {
        let mut event = TestEvent::of(n, scheme(seats, json!({"system": "ladder"})));
        event.is_predictable = true;
        let stages = if n == 60 { 24 } else { 3 };
        assert!((0..stages).all(|_| event.stage()));
        event.assert_balanced();
        assert!(event.pairings.iter().all(|pairing| pairing.players.len() == seats));
        assert!((0..n).all(|id| event.standings.total(id).played() > 0));
        let late = || {
            event
                .pairings
                .iter()
                .filter(|pairing| pairing.stage >= 16)
                .map(|pairing| pairing.players.sorted())
        };
        assert!(late().filter(|table| table[seats - 1] - table[0] < n / 3).count() * 3 >= late().count() * 2);
    }
}
