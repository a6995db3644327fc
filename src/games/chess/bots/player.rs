//! What a searching bot is asked in its turn, and what it answers.

use std::time::Duration;

use cozy_chess::{Board, Move};

use crate::game::bot::Timer;
use crate::util::random::Random;

pub trait Player: Send + Sync {
    /// Forgets what the searches of the last game found.
    fn new_game(&mut self);

    fn choose(&mut self, turn: &Turn<'_>, random: &mut Random, timer: &dyn Timer) -> SearchResult;

    /// The numbers that `set_option` takes.
    fn options(&self) -> &'static [NumberOption] {
        &[]
    }

    /// Sets the option at this `place` of `options`, to a value in its range.
    fn set_option(&mut self, _place: usize, _value: i32) {}
}

pub struct NumberOption {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
}

pub struct Turn<'a> {
    pub board: &'a Board,
    /// The boards since the last capture or pawn move.
    pub earlier: &'a [Board],
    /// The legal moves in a random order. There is at least one.
    pub moves: &'a [Move],
    pub limits: Limits,
}

/// A search ends at the first of these that it reaches.
#[derive(Clone, Copy)]
pub struct Limits {
    pub depth: u64,
    pub nodes: u64,
    pub time: TimeLimit,
}

#[derive(Clone, Copy)]
pub enum TimeLimit {
    Move(Duration),
    Clock { left: Duration, increment: Duration, moves_to_go: Option<u64> },
}

#[derive(Clone, Copy)]
pub struct SearchResult {
    pub mv: Move,
    pub score: i32,
    pub depth: i32,
    pub nodes: u64,
}
