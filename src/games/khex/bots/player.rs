//! A player of Kriegspiel Hex: its commands, and how a move's time is shared among its tries.

use std::time::Duration;

use super::belief;
use crate::game::Seat;
use crate::game::bot::Timer;
use crate::games::gtp::{Reply, UNKNOWN_COMMAND, parse_colour};
use crate::games::hex::board::Cell;
use crate::games::hex::bots::gtp::{GtpState, Player, Step, cell_or_resign};
use crate::games::hex::bots::mcts::Mcts;

/// Playouts for each empty cell unless told otherwise, so that small boards are played quickly.
const PLAYOUTS_PER_CELL: u64 = 1000;

pub enum Strategy {
    Random,
    Mcts(Mcts),
    Belief,
}

/// The board of its `GtpState` holds its own stones, and the opponent's stones that it ran into.
pub struct KhexPlayer {
    strategy: Strategy,
    playouts: Option<u64>,
    seat: Seat,
    tried: Option<Cell>,
    /// The cells of this game's answered tries, in order.
    history: Vec<Cell>,
    /// What remains of the time for this move.
    left: Duration,
}

impl KhexPlayer {
    pub fn new(strategy: Strategy, playouts: Option<u64>) -> Self {
        Self { strategy, playouts, seat: Seat::First, tried: None, history: Vec::new(), left: Duration::ZERO }
    }

    fn record_try(&mut self, state: &mut GtpState, owner: Seat) -> Result<(), &'static str> {
        let cell = self.tried.take().ok_or("no cell has been tried")?;
        state.board.place(cell, owner);
        self.history.push(cell);
        Ok(())
    }
}

impl Player for KhexPlayer {
    fn start_game(&mut self) {
        self.tried = None;
        self.history.clear();
    }

    fn execute(&mut self, state: &mut GtpState, command: &str, arguments: &[&str]) -> Result<Step, String> {
        match command {
            "genmove" => (self.seat, self.left) = (parse_colour(arguments.first())?, state.time),
            "occupied" => self.record_try(state, self.seat.other())?,
            "valid" => {
                self.record_try(state, self.seat)?;
                return Ok(Step::Done);
            }
            _ => return Err(UNKNOWN_COMMAND.to_owned()),
        }
        Ok(if matches!(self.strategy, Strategy::Random) { Step::Answer } else { Step::Think })
    }

    fn answer(&mut self, state: &mut GtpState, timer: &dyn Timer) -> Reply {
        let GtpState { board, random, .. } = state;
        let playouts = self.playouts.unwrap_or(PLAYOUTS_PER_CELL * board.empty_cells().count() as u64);
        // A search gets half of the time left, because any try may hit a stone and need another search.
        let time = self.left / 2;
        let cell = match &mut self.strategy {
            Strategy::Random => None,
            Strategy::Mcts(engine) => {
                let result = engine.search(board, self.seat, playouts, random, &|| timer.spent() >= time);
                result.map(|result| result.cell)
            }
            Strategy::Belief => belief::best_try(
                board,
                &self.history,
                self.seat,
                random,
                belief::Budget::new(playouts, time, timer),
            ),
        };
        self.tried = cell.or_else(|| state.any_empty_cell());
        self.left = self.left.saturating_sub(timer.spent());
        Ok(cell_or_resign(self.tried))
    }
}
