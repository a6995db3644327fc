//! The fit and the bot must mean the same by the weights.

use std::sync::Arc;

use cozy_chess::Board;

use crate::fit::Fit;
use crate::games::chess::bots::hard::evaluation::Evaluator;
use crate::games::chess::bots::hard::evaluation::network::{CENTIPAWNS_PER_ONE, Network, ROWS, UNITS};
use crate::model::Model;
use crate::record::Game;
use crate::sample::Sample;
use crate::self_play;
use crate::util::random::Random;

/// The model at its start, with weights of the units that are large enough to matter.
fn model() -> Model {
    let mut model = Fit::new(&mut Random::new(1)).model();
    model.0[ROWS - 2..].as_flattened_mut().as_flattened_mut().iter_mut().for_each(|weight| *weight *= 3.0);
    model
}

fn game() -> Game {
    self_play::play(&Network::fitted(), &mut Random::new(2))
}

#[test]
fn a_game_is_read_as_it_was_written() {
    let game = game();
    let read: Game = game.to_string().parse().unwrap();
    assert!(game.moves.len() > 20);
    assert_eq!((read.moves, read.points), (game.moves, game.points));
}

#[test]
fn the_bot_judges_a_position_as_the_model_does() {
    let (model, mut board) = (model(), Board::default());
    let mut evaluator = Evaluator::new(Arc::new(Network::read(&model.to_bytes()).unwrap()), 0);
    for (mv, _) in game().moves {
        let points = model.points(&Sample::new(&board, 0.5));
        let centipawns = (points / (1.0 - points)).ln() * CENTIPAWNS_PER_ONE as f32;
        assert!((evaluator.evaluate(&board) as f32 - centipawns).abs() < 15.0, "{board}");
        board.play(mv);
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_cross_entropy() {
    const NUDGE: f32 = 0.002;
    let (mut model, sample) = (model(), &Sample::all_of(&game())[10]);
    let (gradient, mut steep) = (model.gradient(&[sample]), 0);
    let rows = sample.cases().map(|cases| usize::from(cases[0])).into_iter().chain([ROWS - 2, ROWS - 1]);
    for (row, place) in rows.flat_map(|row| (0..2 * UNITS).map(move |place| (row, place))) {
        let [above, below, _] = [NUDGE, -2.0 * NUDGE, NUDGE].map(|step| {
            model.0[row].as_flattened_mut()[place] += step;
            let points = model.points(sample);
            -sample.target * points.ln() - (1.0 - sample.target) * (1.0 - points).ln()
        });
        let (expected, slope) = ((above - below) / (2.0 * NUDGE), gradient[row].as_flattened()[place]);
        assert!((slope - expected).abs() < 0.001, "row {row}, place {place}: {slope} and {expected}");
        steep += usize::from(slope.abs() > 0.005);
    }
    assert!(steep > 20, "{steep}");
}
