//! Holds a test on differences in score to the risks that it states.

use serde_json::json;

use super::Decision;
use super::pairs::NORMALISED_SCALE;
use crate::game::Scoring;
use crate::tournament::testing::{entered, ranked, scheme, scored, uniform, with_scores};
use crate::tournament::{Scheme, Standings};
use crate::util::random::Random;

fn tested(seats: usize) -> Scheme {
    scored(seats, json!({"sprt": {"hypotheses": [0, 80], "alpha": 0.05, "beta": 0.15}}))
}

fn decision(standings: &Standings) -> Option<Decision> {
    standings.as_match().unwrap().sprt.unwrap().accepted
}

#[test]
fn a_test_on_scores_errs_about_as_often_as_its_risks_say() {
    const RUNS: usize = 400;
    let mut random = Random::new(1);
    // Each score varies by 1 / sqrt(12), so that one game's share of a difference does too.
    let at_h1 = 2.0 * 80.0 / NORMALISED_SCALE / 12f64.sqrt();
    for (lead, wrong, risk) in [(0.0, Decision::H1, 0.05), (at_h1, Decision::H0, 0.15)] {
        let mut run = || {
            let (mut standings, mut rounds) = (entered(2, tested(1)), 0..);
            while decision(&standings).is_none() {
                let (round, maze) = (rounds.next().unwrap(), 1000.0 * uniform(&mut random));
                for (id, lead) in [(1, 0.0), (0, lead)] {
                    standings.add(&with_scores([id], round, &[Some(maze + lead + uniform(&mut random))]));
                }
            }
            decision(&standings)
        };
        let rate = (0..RUNS).filter(|_| run() == Some(wrong)).count() as f64 / RUNS as f64;
        assert!((0.5 * risk..1.4 * risk).contains(&rate), "{wrong:?}: {rate}");
    }
}

#[test]
fn the_first_entrant_is_tested_against_the_second_at_a_table_of_any_size() {
    let by_wins = Scheme { scoring: Scoring::EachGame, ..tested(3) };
    let by_cost = Scheme { scoring: Scoring::MeanCost, ..tested(2) };
    for (scheme, lead, accepted) in
        [(tested(4), 2.0, Decision::H1), (by_wins, 0.5, Decision::H1), (by_cost, -2.0, Decision::H0)]
    {
        let mut standings = entered(scheme.seats, scheme.clone());
        for (round, players) in (0..30)
            .flat_map(|round| scheme.seatings((0..scheme.seats).collect()).map(move |row| (round, row)))
        {
            standings.add(&with_scores(players, round, &players.map(|id| Some([3.0, 1.0, 9.0, 0.0][id]))));
        }
        let difference = standings.as_match().unwrap().difference().unwrap();
        assert_eq!(
            (difference.sets, difference.lead, decision(&standings)),
            (30, Some(lead), Some(accepted))
        );
    }
    assert!(entered(2, scheme(2, json!({}))).as_match().unwrap().difference().is_none());
}

#[test]
fn a_crash_or_an_absence_never_improves_the_lead() {
    let lead = |last_game| {
        let mut standings = entered(2, tested(2));
        for game in [with_scores([1, 0], 1, &[Some(1.0), Some(-1.0)]), last_game] {
            standings.add(&game);
        }
        // The worst score is seen only afterwards.
        for players in [[0, 1], [1, 0]] {
            standings.add(&with_scores(players, 0, &[Some(50.0), Some(-50.0)]));
        }
        standings.as_match().unwrap().difference().unwrap().lead.unwrap()
    };
    // The scores run from -50 to 50, so the crash counts as -150, in one of four games.
    assert_eq!(
        lead(with_scores([0, 1], 1, &[None, Some(5.0)])),
        lead(with_scores([0, 1], 1, &[Some(-50.0), Some(5.0)])) - 100.0 / 4.0
    );
    assert_eq!(
        lead(ranked([0, 1], 1, &[None, Some(1.0)])),
        lead(with_scores([0, 1], 1, &[Some(-50.0), Some(50.0)])) - 100.0 / 4.0
    );
}
