//! Holds ratings to known strengths.

use serde_json::json;

use super::*;
use crate::game::{Reason, Seat};
use crate::tournament::Summary;
use crate::tournament::testing::{entered, field, game, play, ranked, scheme, uniform};
use crate::util::random::Random;

/// Each entrant's rounded rating, bound and group.
fn rated(entrants: usize, anchor: Option<&str>, games: &str) -> String {
    let mut standings = field(entrants, json!({"anchor": {"name": anchor}}));
    play(&mut standings, games);
    let show = |rating: &Option<Rating>| {
        let Some(Rating { elo, bound, group, error }) = rating else { return "-".to_owned() };
        assert!(elo.is_finite() && error.is_none_or(f64::is_finite));
        format!("{}{}/{group}", bound.map_or("", |bound| [">", "<", "~"][bound as usize]), elo.round() as i64)
    };
    Ratings::of(&standings).entrants.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn two_entrants_differ_by_the_elo_of_their_score() {
    let three_quarters = "0>1 0=1 1<0 1=0";
    assert_eq!(rated(2, None, three_quarters), "95/1 -95/1");
    assert_eq!(rated(2, Some("1"), three_quarters), "191/1 0/1");
}

#[test]
fn a_sweep_is_marked_and_leaves_the_others_as_they_were() {
    let games = "0>1 0=1 1<0 1=0 2>1 1<2 3<1 1>3";
    assert_eq!(rated(5, Some("1"), games), "191/1 0/1 >191/1 <-191/1 -");
    assert_eq!(rated(4, Some("3"), games), ">382/1 >191/1 >382/1 0/1");
    assert_eq!(rated(3, None, "0>1 1<0 1>2 2<1"), ">191/1 0/1 <-191/1");
    assert_eq!(rated(3, Some("0"), "0>2 2<0 1>2 2<1"), "0/1 ~0/1 <-191/1");
    assert_eq!(rated(2, None, "0>1"), ">191/1 0/1");
}

#[test]
fn groups_that_never_met_are_rated_apart() {
    assert_eq!(rated(4, Some("1"), "0>1 0=1 1<0 1=0 2=3 3=2"), "191/1 0/1 0/2 0/2");
}

#[test]
fn a_first_seat_that_always_wins_is_marked_and_favours_nobody() {
    let mut standings = field(3, json!({}));
    play(&mut standings, &"0>1 1>0 0>2 2>0 1>2 2>1 ".repeat(5));
    let Ratings { entrants, advantage, .. } = Ratings::of(&standings);
    assert!(entrants.iter().all(|rating| rating.unwrap().elo.abs() < 1e-3));
    assert_eq!(advantage.unwrap().bound, Some(Bound::Above));
}

/// A round robin between known strengths. Draws take the place of some wins and losses alike.
fn simulate(elos: &[f64], advantage: f64, drawishness: f64, random: &mut Random) -> Vec<Summary> {
    let seatings =
        (0..elos.len()).flat_map(|a| (0..elos.len()).filter(move |&b| a != b).map(move |b| [a, b]));
    let play = |(players, round): ([usize; 2], u32)| {
        let share = 1.0 / (1.0 + 10f64.powf((elos[players[1]] - elos[players[0]] - advantage) / 400.0));
        let (half_draws, bot_seed) =
            (drawishness * share * (1.0 - share), random.below(1 << 30) as f64 / f64::from(1 << 30));
        game(
            players,
            round,
            ((bot_seed - share).abs() >= half_draws).then_some(if bot_seed < share {
                Seat::First
            } else {
                Seat::Second
            }),
        )
    };
    seatings.flat_map(|players| (0..8).map(move |round| (players, round))).map(play).collect()
}

fn rate(games: &[Summary], entrants: usize, format: serde_json::Value) -> Ratings {
    let mut standings = field(entrants, format);
    games.iter().for_each(|game| standings.add(game));
    Ratings::of(&standings)
}

#[test]
fn ratings_do_not_depend_on_the_order_of_the_games() {
    let mut random = Random::new(1);
    let mut games = simulate(&[0.0, 50.0, 300.0, -100.0, 2000.0], 40.0, 0.5, &mut random);
    let in_order = rate(&games, 5, json!({}));
    random.shuffle(&mut games);
    assert_eq!(rate(&games, 5, json!({})), in_order);
}

#[test]
fn the_intervals_cover_the_truth_about_95_times_in_100() {
    let (elos, mut random) = ([0.0, -200.0, -100.0, 30.0, 120.0, 150.0], Random::new(1));
    // The first is at the mean, so the truth is the same with it as the anchor.
    for (drawishness, anchor) in [(0.0, None), (0.9, None), (0.5, Some("0"))] {
        let mut covered = [const { Vec::new() }; 2];
        for _ in 0..400 {
            let ratings = rate(
                &simulate(&elos, 35.0, drawishness, &mut random),
                elos.len(),
                json!({"anchor": {"name": anchor}}),
            );
            let covers =
                |(rating, truth): (Option<Rating>, f64)| Some((rating?.elo - truth).abs() <= rating?.error?);
            covered[0].extend(ratings.entrants.into_iter().zip(elos).filter_map(covers));
            covered[1].extend(covers((ratings.advantage, 35.0)));
        }
        for covered in covered {
            let rate = covered.iter().filter(|&&is_covered| is_covered).count() as f64 / covered.len() as f64;
            assert!(
                covered.len() >= 400 && (0.925..0.975).contains(&rate),
                "{rate} with {drawishness} and {anchor:?}"
            );
        }
    }
}

/// Under the Plackett-Luce model, the places follow the strengths plus noise from Gumbel's distribution.
#[test]
fn the_intervals_at_larger_tables_cover_the_truth_about_95_times_in_100() {
    let mut random = Random::new(1);
    for (seats, entrants, rounds, runs) in [(3, 5, 2, 200), (4, 6, 2, 170), (8, 8, 8, 130), (16, 16, 2, 60)] {
        let scheme = crate::tournament::Scheme { rounds, ..scheme(seats, json!({})) };
        let elo = |id: usize| 300.0 * (id as f64 / (entrants - 1) as f64 - 0.5);
        let mut covered = 0;
        for _ in 0..runs {
            let mut standings = entered(entrants, scheme.clone());
            for fixture in scheme.shard_plan(entrants).fixtures() {
                let merits = fixture
                    .players
                    .map(|id| Some(elo(id) / ELO_PER_LOG_ODDS - (-uniform(&mut random).ln()).ln()));
                standings.add(&ranked(fixture.players, fixture.round, &merits));
            }
            let Ratings { entrants, advantage, .. } = Ratings::of(&standings);
            assert_eq!(advantage, None);
            let covers =
                |(id, rating): &(usize, &Rating)| (rating.elo - elo(*id)).abs() <= rating.error.unwrap();
            covered += entrants.iter().flatten().enumerate().filter(covers).count();
        }
        let rate = covered as f64 / (runs * entrants) as f64;
        assert!((0.925..0.975).contains(&rate), "{rate} at {seats} seats");
    }
}

#[test]
fn a_game_for_one_gives_no_rating() {
    let mut standings = entered(2, scheme(1, json!({})));
    standings.add(&game([0], 0, None));
    assert_eq!(Ratings::of(&standings).entrants, [None, None]);
}

#[test]
fn a_walkover_gives_a_point_but_no_rating() {
    let mut standings = field(3, json!({}));
    play(&mut standings, "0>1 1>0");
    let mut walkover = game([0, 2], 0, Some(Seat::First));
    walkover.outcome.reason = Reason::Disconnect;
    standings.add(&walkover);
    assert_eq!((standings.total(0).wins, Ratings::of(&standings).entrants[2]), (2, None));
}
