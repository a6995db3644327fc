//! Splits the weights of each case into parts that it shares with similar cases, so that a rare one learns from those.
//!
//! A case has one part for each choice of its term's questions, and shares it with the cases that give the same
//! answers to them. One part thus belongs to all knights, one to all knights on the fifth rank, and so on.

use std::collections::HashMap;

use crate::games::chess::bots::hard::evaluation::network::PHASES;
use crate::games::chess::bots::hard::evaluation::terms::{SHAPES, Term};
use crate::model::{Model, Row, ZERO, add};

/// A term, with the answer to each question that the part depends on.
type Key = (usize, Vec<Option<usize>>);

pub struct Parts {
    numbers: HashMap<Key, usize>,
    /// The numbers of the parts of each row.
    of_rows: Vec<Vec<usize>>,
}

impl Parts {
    pub fn new() -> Self {
        let mut parts = Self { numbers: HashMap::new(), of_rows: Vec::new() };
        for (term, shape) in SHAPES.iter().copied().chain([&[PHASES][..]]).enumerate() {
            for case in 0..shape.iter().product() {
                let answer = |question: usize| {
                    case / shape[question + 1..].iter().product::<usize>() % shape[question]
                };
                let choices = (0..1 << shape.len()).map(|chosen: usize| {
                    let answers = (0..shape.len())
                        .map(|question| (chosen >> question & 1 == 1).then(|| answer(question)));
                    let next = parts.numbers.len();
                    *parts.numbers.entry((term, answers.collect())).or_insert(next)
                });
                parts.of_rows.push(choices.collect());
            }
        }
        parts
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// The part that every piece of this kind has, wherever it stands.
    pub fn of_piece(&self, piece: usize) -> usize {
        self.numbers[&(Term::Place as usize, vec![Some(piece), None, None, None])]
    }

    /// The parts that a phase's weights of the units are made of.
    pub fn of_phases(&self) -> impl Iterator<Item = usize> {
        self.of_rows[self.of_rows.len() - PHASES..].iter().flatten().copied()
    }

    pub fn join(&self, weights: &[Row]) -> Model {
        let mut rows = vec![ZERO; self.of_rows.len()];
        for (row, parts) in rows.iter_mut().zip(&self.of_rows) {
            parts.iter().for_each(|&part| add(row, &weights[part]));
        }
        Model(rows)
    }

    /// The gradient for the parts, from that for the rows.
    pub fn split(&self, gradient: &[Row]) -> Vec<Row> {
        let mut sums = vec![ZERO; self.count()];
        for (row, parts) in gradient.iter().zip(&self.of_rows) {
            parts.iter().for_each(|&part| add(&mut sums[part], row));
        }
        sums
    }
}
