//! Teaches the patterns, in two ways: to play like the search, and to make playouts that foretell real results.

use super::super::features::Turn;
use super::super::model::PATTERN_SCALE;
use super::super::patterns::{COLUMNS, ELSEWHERE, LAST_MOVE_ROWS, PARAMETERS, Patterns, ROWS, parameters_of};
use super::super::playout::{CANDIDATES, Candidates, Playout};
use super::super::ring::{self, RINGS, Ring};
use super::super::shape::NO_CELL;
use super::optimiser::Optimiser;
use super::self_play::{Example, Shapes};
use crate::game::Seat;
use crate::util::fast_random::FastRandom;
use crate::util::random::Random;

const RATE: f32 = 0.05;
/// How often the candidates are drawn for one example of the search.
const DRAWS: usize = 16;
/// The playouts that first rate a position, and those that are then learned from.
const RATING_PLAYOUTS: usize = 16;
const LEARNING_PLAYOUTS: usize = 24;

/// Playouts that save bridges, and otherwise play anywhere.
pub fn untrained() -> Vec<f32> {
    let mut parameters = vec![0.0; PARAMETERS];
    for ring in 0..RINGS as Ring {
        let indices = parameters_of(Seat::First, LAST_MOVE_ROWS + usize::from(ring));
        for (direction, index) in indices[..6].iter().enumerate() {
            let is_own = |flank| match ring::at(ring, flank) {
                ring::OFF_BOARD => direction % 3 == 0,
                content => content == ring::stone(Seat::First),
            };
            if let Some(index) = *index {
                parameters[index] = if is_own(direction + 1) && is_own(direction + 5) { 5.0 } else { -2.0 };
            }
        }
    }
    parameters
}

/// How one choice changes with the logarithm of each weight that went into it.
struct Choice {
    seat: Seat,
    last_move_rows: [usize; 2],
    move_rows: [u16; CANDIDATES],
    slopes: [f32; CANDIDATES],
}

impl Choice {
    fn new(
        playout: &Playout,
        seat: Seat,
        last: usize,
        candidates: &Candidates,
        wanted: [f32; CANDIDATES],
    ) -> Self {
        let scale = wanted.iter().sum::<f32>() / candidates.weights.iter().sum::<f32>();
        Self {
            seat,
            last_move_rows: playout.last_move_rows(last),
            move_rows: candidates.cells.map(|cell| playout.move_row(cell) as u16),
            slopes: std::array::from_fn(|number| wanted[number] - candidates.weights[number] * scale),
        }
    }

    fn add_to(&self, gradient: &mut [[f32; COLUMNS]], factor: f32) {
        let table = &mut gradient[self.seat as usize * ROWS..];
        let slopes = self.slopes.map(|slope| slope * factor);
        for (number, (&row, slope)) in self.move_rows.iter().zip(slopes).enumerate() {
            table[usize::from(row)][number.min(ELSEWHERE)] += slope;
        }
        for row in self.last_move_rows {
            table[row][..6].iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
        }
    }
}

/// Adds what one example teaches to the gradient of every weight.
pub type Lesson = fn(&Shapes, &Patterns, &Example, &mut [[f32; COLUMNS]], &mut FastRandom);

/// Takes so many `steps`, each from a `batch` of examples that are drawn at random.
pub fn fit(
    parameters: &mut [f32],
    examples: &[Example],
    lesson: Lesson,
    (steps, batch): (usize, usize),
    random: &mut Random,
) {
    let (shapes, mut fast) = (Shapes::new(), FastRandom::new(random.seed()));
    let mut optimiser = Optimiser::new(PARAMETERS, 1.0, 0.0, PATTERN_SCALE);
    let indices: Vec<_> =
        (0..2 * ROWS).map(|row| parameters_of(Seat::BOTH[row / ROWS], row % ROWS)).collect();
    for step in 0..steps {
        let (patterns, mut by_weight) = (Patterns::new(parameters), vec![[0.0; COLUMNS]; 2 * ROWS]);
        for _ in 0..batch {
            lesson(&shapes, &patterns, random.pick(examples).unwrap(), &mut by_weight, &mut fast);
        }
        let mut gradient = vec![0.0; PARAMETERS];
        for (index, slope) in indices.as_flattened().iter().zip(by_weight.as_flattened()) {
            if let Some(index) = *index {
                gradient[index] += slope;
            }
        }
        optimiser.step(parameters, &gradient, RATE * (1.0 - step as f32 / steps as f32));
    }
}

/// Makes the moves that the search favoured more likely.
pub fn imitate(
    shapes: &Shapes,
    patterns: &Patterns,
    example: &Example,
    gradient: &mut [[f32; COLUMNS]],
    random: &mut FastRandom,
) {
    let (shape, Turn { position, mover, recent }) = (shapes.of(example), example.turn);
    let (playout, mut shares) = (Playout::new(shape, position), [0.0; NO_CELL + 1]);
    example.shares.iter().for_each(|&(cell, share)| shares[cell] = share);
    // A candidate that was drawn at random stands for this many cells.
    let cells_per_draw = shape.grid.empty(position).len() as f32 / (CANDIDATES - 6) as f32;
    for _ in (0..DRAWS).take_while(|_| !playout.is_full()) {
        let candidates = playout.candidates(patterns.table(mover), recent[0], random);
        let wanted = std::array::from_fn(|number| match candidates.cells[number] {
            cell if number < 6 => shares[usize::from(cell)],
            cell if candidates.cells[..6].contains(&cell) => 0.0,
            cell => shares[usize::from(cell)] * cells_per_draw,
        });
        Choice::new(&playout, mover, recent[0], &candidates, wanted).add_to(gradient, 1.0 / DRAWS as f32);
    }
}

/// Silver and Tesauro's simulation balancing: where playouts rate a position too low, the choices in those that won
/// become more likely, and the other way round.
pub fn balance(
    shapes: &Shapes,
    patterns: &Patterns,
    example: &Example,
    gradient: &mut [[f32; COLUMNS]],
    random: &mut FastRandom,
) {
    let (shape, turn) = (shapes.of(example), example.turn);
    let mut wins = rate(shapes, patterns, example, RATING_PLAYOUTS, random) * RATING_PLAYOUTS as f32;
    let start = Playout::new(shape, turn.position);
    let (mut playout, mut choices) = (start.clone(), Vec::new());
    for games in RATING_PLAYOUTS..RATING_PLAYOUTS + LEARNING_PLAYOUTS {
        playout.go_back_to(&start);
        let (mut seat, mut last) = (turn.mover, turn.recent[0]);
        while !playout.is_full() {
            let candidates = playout.candidates(patterns.table(seat), last, random);
            let (chosen, mut wanted) = (candidates.draw(random), [0.0; CANDIDATES]);
            wanted[chosen] = 1.0;
            choices.push(Choice::new(&playout, seat, last, &candidates, wanted));
            last = candidates.cells[chosen].into();
            playout.place(last, seat);
            seat = seat.other();
        }
        let (result, rating) = (f32::from(playout.winner(&shape.grid) == turn.mover), wins / games as f32);
        for choice in choices.drain(..) {
            choice.add_to(gradient, (example.value - rating) * (result - rating));
        }
        wins += result;
    }
}

/// The share of so many playouts that the mover wins.
pub fn rate(
    shapes: &Shapes,
    patterns: &Patterns,
    example: &Example,
    count: usize,
    random: &mut FastRandom,
) -> f32 {
    let (shape, turn) = (shapes.of(example), example.turn);
    let start = Playout::new(shape, turn.position);
    let mut playout = start.clone();
    let wins = (0..count).filter(|_| {
        playout.go_back_to(&start);
        playout.fill(patterns, turn.mover, turn.recent[0], random);
        playout.winner(&shape.grid) == turn.mover
    });
    wins.count() as f32 / count as f32
}
