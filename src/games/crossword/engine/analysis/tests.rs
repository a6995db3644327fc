//! Tests of autoplay, simulation, inference and leavegen on small positions.

use std::sync::Arc;

use super::autoplay::{Autoplay, Swings};
use super::infer::{Inference, InferenceResults, ObservedMove};
use super::leavegen::Generation;
use super::simulate::{Simulation, WIN_SCALE, z_score};
use crate::games::crossword::engine::notation::ucgi;
use crate::games::crossword::engine::testing::{SMALL, position, random_leaves, workers};
use crate::games::crossword::engine::{
    Action, Alphabet, Bag, Generator, Leaves, Lexicon, POINT, Player, Position, Rack, Ruleset, WinTable,
    Words,
};
use crate::util::random::Random;

const CAT: &str = "15/15/15/15/15/15/15/7CAT5/15/15/15/15/15/15/15";

fn player(uses_equity: bool) -> Player {
    Player {
        rules: SMALL.clone(),
        leaves: Arc::new(random_leaves(&SMALL.alphabet, &mut Random::new(1))),
        uses_equity,
    }
}

fn rack(text: &str) -> Rack {
    Rack::parse(text, &SMALL.alphabet).unwrap()
}

#[test]
fn autoplay_gives_the_same_on_any_number_of_threads_and_equals_never_diverge() {
    let (by_equity, by_score) = (player(true), player(false));
    let play = |players, threads| {
        let mut results = Default::default();
        Autoplay { players, seed: 1, in_pairs: true }.play(0..4, workers(threads), &mut results);
        results
    };
    let [all, divergent] = play([&by_equity, &by_score], 1);
    assert_eq!(
        ([all, divergent], all.games(), all.firsts, divergent.games()),
        (play([&by_equity, &by_score], 3), 8, 4, 8)
    );
    let [all, divergent] = play([&by_score, &by_score], 2);
    assert_eq!((all.rate(), all.scores[0], divergent.games()), (0.5, all.scores[1], 0));
}

#[test]
fn a_win_table_rises_with_the_lead_and_reads_back() {
    let (player, mut swings) = (player(false), Swings::default());
    Autoplay { players: [&player; 2], seed: 1, in_pairs: false }.count_swings(0..6, workers(2), &mut swings);
    for wins in [WinTable::parse(&swings.wins().to_csv()).unwrap(), WinTable::built_in()] {
        assert!((-300..300).all(|spread| wins.chance(spread, 50) <= wins.chance(spread + 1, 50)));
        assert!(wins.chance(-300, 93) < 0.05 && wins.chance(300, 1) > 0.95);
    }
}

#[test]
fn a_simulation_gives_the_same_on_any_number_of_threads_and_drops_what_is_clearly_worse() {
    let (player, wins, game) =
        (player(false), WinTable::built_in(), position(&format!("{CAT} AEHJSTZ/Q 0/10 0"), &SMALL));
    let all = Generator::default().top(&player.turn(&game), usize::MAX);
    let simulate = |threads| {
        let mut simulation =
            Simulation::new(game.clone(), [&player; 2], &wins, &[all[all.len() - 1], all[0]], 2, 7);
        (0..2).for_each(|_| simulation.run(30, workers(threads)));
        simulation.prune(z_score(95.0));
        assert_eq!(
            (simulation.iterations, simulation.remaining(), simulation.candidates[0].played),
            (60, 1, all[0])
        );
        simulation.candidates
    };
    assert_eq!(simulate(1), simulate(3));
    assert_eq!([95.0, 98.0, 99.0].map(|percent| (z_score(percent) * 100.0).round()), [196.0, 233.0, 258.0]);
}

#[test]
fn a_finished_game_counts_as_what_it_is() {
    let (player, wins) = (player(true), WinTable::built_in());
    for (theirs, win) in [(25, 1.0), (26, 0.5), (27, 0.0)] {
        let game = Position { bag: Bag::default(), ..position(&format!("{CAT} S/Q 0/{theirs} 0"), &SMALL) };
        let out = player.turn(&game).value(ucgi::read("8h.CATS", &game, &SMALL).unwrap());
        let mut simulation = Simulation::new(game, [&player; 2], &wins, &[out], 2, 0);
        simulation.run(3, workers(1));
        assert_eq!(
            (simulation.candidates[0].wins.mean() / WIN_SCALE, simulation.candidates[0].equity.mean()),
            (win, 26_000.0)
        );
    }
}

#[test]
fn inference_keeps_just_the_racks_whose_best_move_is_within_the_margin() {
    let (player, mut generator) = (player(true), Generator::default());
    for (known, seen, margin) in [
        ("EI", ObservedMove::Played { tiles: rack("AHT"), score: 24 }, 3 * POINT),
        ("QUUVV", ObservedMove::Exchanged(4), 0),
    ] {
        let (game, mut results) =
            (position(&format!("{CAT} {known}/Z 0/10 0"), &SMALL), InferenceResults::default());
        let inference = Inference::new(game.clone(), &player, seen, margin).unwrap();
        inference.run(0..inference.jobs(), workers(2), &mut results);
        // 91 tiles are left, and two of them are drawn.
        assert_eq!(results.draws, 91 * 90 / 2);
        let mut expected = Vec::new();
        let mut held = game.clone();
        SMALL.alphabet.each_rack(2, &mut |drawn| {
            let played = if let ObservedMove::Played { tiles, .. } = seen { tiles } else { Rack::default() };
            let whole: Rack =
                [rack(known), played, drawn].iter().flat_map(|part| part.iter().copied()).collect();
            if drawn.len() == 2 && held.set_rack(&SMALL, 0, whole).is_ok() {
                let (best, leave) = (generator.best(&player.turn(&held)), whole.without(played).unwrap());
                expected.extend(match seen {
                    ObservedMove::Played { score, .. } => {
                        (score * POINT + player.leaves.value(leave) + margin >= best.equity).then_some(leave)
                    }
                    ObservedMove::Exchanged(count) => whole
                        .without(best.action.used())
                        .filter(|kept| matches!(best.action, Action::Exchange(_)) && kept.len() == 7 - count),
                });
            }
        });
        let mut found: Vec<_> = results.explanations.iter().map(|found| found.leave).collect();
        found.sort();
        expected.sort();
        assert!(
            found == expected && !found.is_empty() && (found.len() as u64) < results.racks,
            "{found:?} {expected:?}"
        );
    }
}

#[test]
fn leavegen_reaches_every_rack_survives_a_stop_and_learns_what_a_tile_is_worth() {
    let alphabet =
        Arc::new(Alphabet::parse("?,?,2,0,0\nA,a,14,1,1\nT,t,14,1,0\nE,e,14,1,1\nQ,q,3,1,0").unwrap());
    let words =
        Words::parse("AT\nTA\nAE\nET\nATE\nEAT\nTEA\nTEE\nTAT\nTEAT\nTATE\nATTEATE", &alphabet).unwrap();
    let player = Player {
        leaves: Arc::new(Leaves::new(&alphabet)),
        rules: Ruleset::usual(alphabet.clone(), Arc::new(Lexicon::new(&words))),
        uses_equity: true,
    };
    let mut first = Generation::new(player.clone(), 8, 1).unwrap();
    first.play(3, 2, workers(2));
    let (saved, short) = (first.save(), first.short());
    assert!(short > 0 && Generation::resume(player.clone(), 8, &saved[1..]).is_none());
    let mut resumed = Generation::resume(player.clone(), 8, &saved).unwrap();
    assert_eq!((resumed.games, resumed.short()), (3, short));
    (0..100).for_each(|_| resumed.play(5, 2, workers(2)));
    let leaves = resumed.leaves();
    let value = |text| leaves.value(Rack::parse(text, &alphabet).unwrap());
    assert!(
        resumed.short() == 0 && value("?") > 0 && value("Q") < 0 && value("QQ") < value("Q"),
        "{:?}",
        ["?", "Q", "QQ"].map(value)
    );
    // Whatever is drawn first, on average it is worth nothing.
    let mean: i32 = alphabet
        .letters()
        .map(|letter| alphabet.count(letter) as i32 * leaves.value(Rack::from_iter([letter])))
        .sum();
    assert!(mean.abs() < 100, "{mean}");
}
