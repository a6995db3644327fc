//! Holds points, means and open sets to worked values, and margins to their coverage.

use serde_json::json;

use super::*;
use crate::game::{Cost, Outcome, Reason, Scoring, Seat};
use crate::tournament::testing::{entered, game, ranked, scheme, scored, uniform, with_scores};
use crate::tournament::{Ranking, Summary};
use crate::util::random::Random;

fn added(entrants: usize, scheme: Scheme, games: &[Summary]) -> Standings {
    let mut standings = entered(entrants, scheme);
    games.iter().for_each(|game| standings.add(game));
    standings
}

/// Each entrant's place and mean, best first.
fn means(standings: &Standings) -> Vec<(usize, EntrantId, Option<f64>)> {
    Ranking::order(standings).iter().map(|place| (place.place, place.entrant, place.row.mean_score)).collect()
}

/// Each leg is the player's cost, or the seat that forfeits it. Returns entrant 0's score.
fn contest(legs: [Result<&str, Seat>; 2]) -> (u64, u64, u64) {
    let leg = |(leg, players): (Result<&str, Seat>, [EntrantId; 2])| {
        let mut game = ranked(players, 0, &Seat::BOTH.map(|seat| (leg != Err(seat)).then_some(0.0)));
        game.outcome.cost = Some(Cost(leg.unwrap_or("0").into()));
        game
    };
    let games: Vec<_> = legs.into_iter().zip([[0, 1], [1, 0]]).map(leg).collect();
    let standings = added(2, Scheme { scoring: Scoring::LowerCostOfPair, ..scheme(2, json!({})) }, &games);
    let score @ Score { wins, draws, losses } = standings.against(0, 1);
    assert_eq!((standings.total(0), standings.share(0)), (score, score.rate()));
    (wins, draws, losses)
}

#[test]
fn the_lower_cost_wins_a_contest_and_a_forfeit_loses_it_unless_both_forfeit() {
    assert_eq!(contest([Ok("9"), Ok("10")]), (1, 0, 0));
    assert_eq!(contest([Ok("10"), Ok("10")]), (0, 1, 0));
    assert_eq!(contest([Ok("1"), Err(Seat::Second)]), (0, 0, 1));
    assert_eq!(contest([Err(Seat::Second), Err(Seat::First)]), (1, 0, 0));
    assert_eq!(contest([Err(Seat::First), Err(Seat::First)]), (0, 1, 0));
}

#[test]
fn tied_seats_share_their_places_and_a_seat_that_left_gets_the_last() {
    let points = |format, merits: [Option<f64>; 5]| {
        let standings = added(5, scheme(5, format), &[ranked([0, 1, 2, 3, 4], 0, &merits)]);
        [0, 1, 2, 3, 4].map(|id| as_points(standings.points(id)))
    };
    let [high, low] = [Some(2.0), Some(1.0)];
    assert_eq!(points(json!({}), [low, high, high, low, low]), [0.25, 0.875, 0.875, 0.25, 0.25]);
    assert_eq!(points(json!({}), [None, high, low, None, None]), [0.0, 1.0, 0.75, 0.0, 0.0]);
    assert_eq!(points(json!({"points": [7, 2, 1]}), [high, high, low, low, None]), [4.5, 4.5, 0.5, 0.5, 0.0]);
}

#[test]
fn a_crash_counts_with_the_stated_worst_score_or_else_below_every_score_of_the_event() {
    let alone = |id, round, score| with_scores([id], round, &[score]);
    let games =
        [alone(0, 0, None), alone(0, 1, Some(10.0)), alone(1, 0, Some(-4.0)), alone(1, 1, Some(10.0))];
    assert_eq!(means(&added(2, scored(1, json!({})), &games)), [(1, 1, Some(3.0)), (2, 0, Some(-4.0))]);
    let reached = Scheme { worst: Some(-4.0), ..scored(1, json!({})) };
    assert_eq!(means(&added(2, reached, &games)), [(1, 1, Some(3.0)), (2, 0, Some(3.0))]);
    let stated = Scheme { worst: Some(-20.0), ..scored(1, json!({})) };
    assert_eq!(means(&added(2, stated, &games)), [(1, 1, Some(3.0)), (2, 0, Some(-5.0))]);
    let by_cost = Scheme { scoring: Scoring::MeanCost, ..scored(1, json!({})) };
    assert_eq!(means(&added(3, by_cost, &games)), [(1, 1, Some(3.0)), (2, 0, Some(17.0)), (3, 2, None)]);
}

#[test]
fn an_entrant_with_no_whole_set_has_the_best_score_for_a_game_that_its_opponent_left() {
    let games = [with_scores([0, 1], 0, &[Some(8.0), Some(2.0)]), ranked([1, 0], 0, &[None, Some(1.0)])];
    assert_eq!(means(&added(2, scored(2, json!({})), &games)), [(1, 0, Some(8.0)), (2, 1, Some(-1.0))]);
    let stated = Scheme { worst: Some(0.0), ..scored(2, json!({})) };
    assert_eq!(means(&added(2, stated, &games[1..])), [(1, 0, Some(0.0)), (2, 1, Some(0.0))]);
    // The first seat is worth 100 more, and the weaker entrant leaves when it does not have it.
    let games = [with_scores([1, 0], 0, &[Some(101.0), Some(9.0)]), ranked([0, 1], 0, &[Some(1.0), None])];
    let stated = Scheme { worst: Some(0.0), ..scored(2, json!({})) };
    assert_eq!(means(&added(2, stated, &games)), [(1, 0, Some(55.0)), (2, 1, Some(50.5))]);
}

/// The first seat is worth 100 more. Entrant 2 leaves when the best entrant has that seat.
#[test]
fn a_crash_cannot_take_the_lucky_seat_out_of_an_opponents_mean() {
    let played = |players: [EntrantId; 2]| {
        let [first, second] = players.map(|id| [9.0, 5.0, 1.0][id]);
        with_scores(players, 0, &[Some(first + 100.0), Some(second)])
    };
    let mut games = [[0, 1], [1, 0], [1, 2], [2, 1], [2, 0]].map(played).to_vec();
    games.push(ranked([0, 2], 0, &[Some(1.0), None]));
    let stated = Scheme { worst: Some(0.0), ..scored(2, json!({})) };
    assert_eq!(
        means(&added(3, stated, &games)),
        [(1, 0, Some(59.0)), (2, 1, Some(55.0)), (3, 2, Some(50.75))]
    );
}

#[test]
fn without_scores_the_mean_is_the_share_of_the_points() {
    let games = [game([0, 1], 0, Some(Seat::First)), game([1, 0], 0, None)];
    assert_eq!(means(&added(2, scheme(2, json!({})), &games)), [(1, 0, Some(0.75)), (2, 1, Some(0.25))]);
}

/// Entrant 0 is one better than the others. Each seat's luck is the same in all games of a set.
fn duplicate_games(scheme: &Scheme, sets: u32, random: &mut Random) -> Vec<Summary> {
    let mut games = Vec::new();
    for round in 0..sets {
        let luck = 100.0 * uniform(random);
        for players in scheme.seatings([0, 1, 2].into()) {
            let score = |(id, luck): (_, f64)| Some(f64::from(id == 0) + luck + uniform(random) - 0.5);
            let scores: Vec<_> = players.into_iter().zip([luck, 0.0, -luck]).map(score).collect();
            games.push(with_scores(players, round, &scores));
        }
    }
    games
}

#[test]
fn a_margin_is_taken_over_sets_and_covers_the_truth_about_95_times_in_100() {
    let (scheme, mut random) = (scored(3, json!({})), Random::new(1));
    for sets in [2, 6] {
        let rows: Vec<_> = (0..600)
            .map(|_| added(3, scheme.clone(), &duplicate_games(&scheme, sets, &mut random)).row(0))
            .collect();
        let covered =
            rows.iter().filter(|row| (row.mean_score.unwrap() - 1.0).abs() <= row.mean_margin.unwrap());
        assert!((555..=585).contains(&covered.count()), "with {sets} sets");
        // The luck cancels within each set.
        assert!(rows.iter().all(|row| row.mean_margin.unwrap() < 5.0));
    }
}

#[test]
fn the_standings_do_not_depend_on_the_order_of_the_games() {
    let (scheme, mut random) = (scored(3, json!({})), Random::new(1));
    let mut games = duplicate_games(&scheme, 30, &mut random);
    games[7] = with_scores(games[7].fixture.players, 1, &[None, Some(0.1), Some(0.2)]);
    let figures = |games: &[Summary]| {
        let standings = added(3, scheme.clone(), games);
        json!(Ranking::of(&standings).places)
    };
    let in_order = figures(&games);
    random.shuffle(&mut games);
    assert_eq!(figures(&games), in_order);
}

#[test]
fn a_shared_deal_is_hidden_until_all_have_played_it() {
    let duplicate = Scheme { is_duplicate: true, ..scheme(3, json!({})) };
    let set: Vec<_> = duplicate.seatings([0, 1, 2].into()).map(|players| game(players, 0, None)).collect();
    let alone = [0, 1, 2].map(|id| game([id], 0, None));
    for (scheme, games) in [(duplicate, &set[..]), (scheme(1, json!({})), &alone[..])] {
        let after = |count| added(3, scheme.clone(), &games[..count]);
        assert!((0..games.len()).all(|count| after(count).hides_moves(games[0].fixture)));
        assert!(!after(games.len()).hides_moves(games[0].fixture));
        let mut closed = after(1);
        closed.set_closed(true);
        assert!(!closed.hides_moves(games[0].fixture));
    }
    let absent = Summary {
        outcome: Outcome { reason: Reason::Disconnect, ..alone[2].outcome.clone() },
        line: None,
        ..alone[2].clone()
    };
    let awaiting = added(3, scheme(1, json!({})), &[alone[0].clone(), alone[1].clone(), absent]);
    assert!(awaiting.hides_moves(alone[0].fixture));
    let plain = added(3, scheme(3, json!({})), &set[..1]);
    assert!(plain.is_set_open(set[0].fixture) && !plain.hides_moves(set[0].fixture));
}
