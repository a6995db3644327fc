//! Holds the statistics of a match to worked values, and to the risks that they state.

use super::*;
use crate::tournament::format::Model;
use crate::util::random::Random;

fn test(model: Model, elo: [f64; 2]) -> Sprt {
    Sprt { elo, alpha: 0.05, beta: 0.05, model }
}

#[test]
fn elo_and_the_likelihood_of_superiority_have_their_worked_values() {
    for (pairs, figures) in [
        ([34, 54, 63, 64, 75], "55.58 27.65 57.94 28.28 100.00"),
        ([332, 433, 498, 333, 334], "-8.64 10.33 -9.17 10.96 5.05"),
    ] {
        let Lead { elo, elo_error, nelo, nelo_error, los, .. } = Pairs(pairs).lead();
        let all = [elo, elo_error, nelo, nelo_error, Some(los * 100.0)]
            .map(|value| format!("{:.2}", value.unwrap()));
        assert_eq!(all.join(" "), figures);
    }
}

#[test]
fn the_log_likelihood_ratio_has_its_worked_values() {
    for (test, pairs, figures) in [
        (test(Model::Normalised, [0.0, 2.0]), [365, 16618, 36229, 16974, 390], "2.25 -2.944 2.944 None"),
        (test(Model::Logistic, [0.5, 2.5]), [223, 9863, 21279, 10037, 246], "-3.07 -2.944 2.944 Some(H0)"),
    ] {
        let SprtState { llr, bounds: [low, high], accepted, .. } = SprtState::new(test, Pairs(pairs));
        assert_eq!(format!("{llr:.2} {low:.3} {high:.3} {accepted:?}"), figures);
    }
}

#[test]
fn every_figure_is_finite_or_left_out() {
    for pattern in 1..3usize.pow(5) {
        let pairs =
            Pairs(std::array::from_fn(|kind| [0, 1, 1_000_000_000][pattern / 3usize.pow(kind as u32) % 3]));
        let lead = pairs.lead();
        let figures = [lead.elo, lead.elo_error, lead.nelo, lead.nelo_error, lead.elo_beyond];
        assert!(
            figures.iter().flatten().all(|value| value.is_finite()) && (0.0..=1.0).contains(&lead.los),
            "{lead:?}"
        );
        assert_ne!(lead.elo.is_some(), lead.elo_beyond.is_some());
        for (model, elo) in [Model::Normalised, Model::Logistic]
            .into_iter()
            .flat_map(|model| [(model, [0.0, 5.0]), (model, [-200.0, 200.0]), (model, [-20.0, 20.0])])
        {
            let llr = SprtState::new(test(model, elo), pairs).llr;
            assert!(llr.is_finite(), "{pairs:?} {model:?} {elo:?}");
            assert!(
                elo[0] == 0.0
                    || (llr > 0.0) == (lead.los > 0.5)
                    || lead.elo.is_some_and(|elo| elo.abs() < 1.0),
                "{pairs:?} {model:?} {llr}"
            );
        }
    }
}

#[test]
fn a_test_is_decided_alike_whichever_pairs_finish_first() {
    let mut random = Random::new(1);
    let mut pairs: Vec<_> = (0..300).map(|round| (round, random.below(5).max(random.below(4)))).collect();
    let decide = |pairs: &[(u32, usize)]| {
        let mut pair_match = Match::new(Some(test(Model::Normalised, [0.0, 30.0])));
        pairs.iter().for_each(|&(round, half_points)| pair_match.add(round, half_points, true));
        (pair_match.sprt.unwrap(), pair_match.path)
    };
    let in_order = decide(&pairs);
    assert!(in_order.0.accepted == Some(Decision::H1) && in_order.0.counted < 300);
    pairs.sort_by_key(|&(_, half_points)| half_points);
    assert_eq!(decide(&pairs), in_order);
}

/// Games without draws, at exactly one hypothesis. A step past the bound makes the rates a little lower.
#[test]
fn a_test_errs_about_as_often_as_its_risks_say() {
    const RUNS: usize = 500;
    let mut random = Random::new(1);
    for model in [Model::Logistic, Model::Normalised] {
        let test = Sprt { alpha: 0.05, beta: 0.15, ..test(model, [0.0, 50.0]) };
        let lead = 50.0 / pairs::NORMALISED_SCALE;
        let at_h1 = if model == Model::Logistic {
            1.0 / (1.0 + 10f64.powf(-0.125))
        } else {
            0.5 + lead / (1.0 + lead * lead).sqrt() / 2.0
        };
        for (share, wrong, risk) in [(0.5, Decision::H1, test.alpha), (at_h1, Decision::H0, test.beta)] {
            let mut run = || {
                let (mut pair_match, mut rounds) = (Match::new(Some(test)), 0..);
                while !pair_match.is_decided() {
                    let wins = (0..2)
                        .filter(|_| (random.below(1 << 30) as f64) < share * f64::from(1 << 30))
                        .count();
                    pair_match.add(rounds.next().unwrap(), 2 * wins, true);
                }
                pair_match.sprt.unwrap().accepted
            };
            let rate = (0..RUNS).filter(|_| run() == Some(wrong)).count() as f64 / RUNS as f64;
            assert!((0.5 * risk..1.4 * risk).contains(&rate), "{model:?} {wrong:?}: {rate}");
        }
    }
}

#[test]
fn a_long_tests_path_is_thinned_and_ends_at_the_present() {
    let mut pair_match = Match::new(Some(test(Model::Logistic, [-0.01, 0.01])));
    (0..5000).for_each(|round| pair_match.add(round, [1, 3][round as usize % 2], true));
    assert!((100..=PATH_LIMIT).contains(&pair_match.path.len()));
    assert_eq!(pair_match.path.last().unwrap().0, pair_match.sprt.unwrap().counted);
}
