//! Plays the bot against itself, and keeps what each search found.

use super::super::features::Turn;
use super::super::model::Model;
use super::super::search::{Effort, Search};
use super::super::shape::{NO_CELL, Shape};
use crate::game::Seat;
use crate::games::hex::board::Size;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::after;
use crate::util::random::Random;

/// Games are played on boards of up to 11x11, which fit this many words.
pub const WORDS: usize = 2;
const LARGEST_SIDE: i64 = 11;
/// A game opens with up to so many stones at random, so that games differ.
const RANDOM_STONES: usize = 4;
/// How much of a position's value comes from later in its game, and not from its own search.
const HINDSIGHT: f32 = 0.85;

#[derive(Clone)]
pub struct Example {
    pub side: usize,
    pub turn: Turn<WORDS>,
    /// The share of the search that each move got.
    pub shares: Vec<(usize, f32)>,
    /// The mover's chance to win.
    pub value: f32,
    /// The share of playouts that the mover wins. It is measured just before the network learns.
    pub playout_value: f32,
}

impl Example {
    /// The same after half a turn of the board, half of the time.
    pub fn at_random_angle(&self, random: &mut Random) -> Self {
        let is_turned = random.below(2) == 0;
        let image = |cell| if is_turned && cell != NO_CELL { self.side * self.side - 1 - cell } else { cell };
        let position = self.turn.position.map(|stones| stones.indices().map(image).collect());
        Self {
            turn: Turn { position, mover: self.turn.mover, recent: self.turn.recent.map(image) },
            shares: self.shares.iter().map(|&(cell, share)| (image(cell), share)).collect(),
            ..*self
        }
    }
}

/// The shapes of the boards, by their sides.
pub struct Shapes(Vec<Shape<WORDS>>);

impl Shapes {
    pub fn new() -> Self {
        Self((1..=LARGEST_SIDE).map(|side| Shape::new(Size::try_from(side).unwrap())).collect())
    }

    pub fn of(&self, example: &Example) -> &Shape<WORDS> {
        &self.0[example.side - 1]
    }
}

/// Plays until the winner is proven.
pub fn play_game(model: &Model, side: usize, playouts: u64, random: &mut Random) -> Vec<Example> {
    let mut search = Search::<WORDS>::new(Size::try_from(side as i64).unwrap());
    let (mut position, mut mover) = ([Bitboard::NONE; 2], Seat::First);
    let mut cells: Vec<_> = (0..side * side).collect();
    random.shuffle(&mut cells);
    for &cell in &cells[..1 + random.below(RANDOM_STONES)] {
        (position, mover) = (after(position, mover, cell), mover.other());
    }
    let effort =
        Effort { trees: 1, threads: 1, playouts: Some(playouts), needs_value: true, stop: &|| false };
    let mut examples = Vec::new();
    loop {
        let (best, value) = search.run(model, position, mover, effort, random).unwrap();
        let tree = &search.trees[0];
        let shares = match tree.root.proof() {
            Some(proof) => proof.key.map(|key| (key, 1.0)).into_iter().collect(),
            None => {
                // One visit may be only a look at the move.
                let visits = tree.root.open_moves().iter().map(|next| (next.cell.into(), next.games - 1.0));
                let visits: Vec<_> = visits.filter(|&(_, games)| games > 0.0).collect();
                let total: f32 = visits.iter().map(|(_, games)| games).sum();
                visits.into_iter().map(|(cell, games)| (cell, games / total)).collect()
            }
        };
        examples.push(Example { side, turn: tree.turn, shares, value, playout_value: value });
        if tree.root.proof().is_some() {
            break;
        }
        (position, mover) = (after(position, mover, best), mover.other());
    }
    for later in (1..examples.len()).rev() {
        let hindsight = 1.0 - examples[later].value;
        examples[later - 1].value += HINDSIGHT * (hindsight - examples[later - 1].value);
    }
    examples
}
