//! A player of plain Hex: its commands, and how each strategy is asked for a move.

use std::time::Duration;

use super::expert::Expert;
use super::gtp::{GtpState, Player, Step, cell_or_resign};
use super::mcts::Mcts;
use super::{minimax, swap};
use crate::game::Seat;
use crate::game::bot::Timer;
use crate::games::gtp::{Reply, UNKNOWN_COMMAND, parse_colour};
use crate::games::hex::board::{Board, Cell};
use crate::games::hex::rules::Swap;

pub enum Strategy {
    Random,
    Minimax { depth: usize },
    Mcts { engine: Mcts, playouts: Option<u64> },
    Expert(Expert),
}

#[derive(Clone, Copy)]
enum Question {
    Move(Seat),
    Value { seat: Seat, depth: usize },
}

pub struct HexPlayer {
    strategy: Strategy,
    rule: Option<Swap>,
    has_seen_swap: bool,
    question: Question,
}

impl HexPlayer {
    pub fn new(strategy: Strategy, rule: Option<Swap>) -> Self {
        Self { strategy, rule, has_seen_swap: false, question: Question::Move(Seat::First) }
    }

    /// The stone that `seat` could swap if the rule were on.
    fn swappable(&self, board: &Board, seat: Seat) -> Option<Cell> {
        let is_time = seat == Seat::Second && !self.has_seen_swap && !board.is_won_by(Seat::First);
        swap::lone_black_stone(board).filter(|_| is_time)
    }

    fn swap(&mut self, board: &mut Board, swap: Swap, stone: Cell) {
        if swap == Swap::Pieces {
            *board = Board::new(board.size());
            board.place(stone.mirrored(), Seat::Second);
        }
        self.has_seen_swap = true;
    }

    fn play(&mut self, board: &mut Board, seat: Seat, word: &str) -> Result<(), String> {
        if let Some(swap) = Swap::from_word(word) {
            let stone =
                self.swappable(board, seat).ok_or("only White can swap, once, after the first stone")?;
            self.swap(board, swap, stone);
            return Ok(());
        }
        let last = board.size().last_cell();
        let cell = board.size().parse_cell(word).map_err(|_| format!("expected a cell from a1 to {last}"))?;
        if board.owner(cell).is_some() {
            return Err(format!("{cell} is taken"));
        }
        board.place(cell, seat);
        Ok(())
    }

    /// Chooses a move, makes it on the board, and returns it as a word.
    fn generate_move(&mut self, state: &mut GtpState, seat: Seat, timer: &dyn Timer) -> String {
        let stop = &out_of_time(timer, state.time);
        let offer = self.rule.zip(self.swappable(&state.board, seat));
        let GtpState { board, random, time } = state;
        let (size, empty) = (board.size(), board.empty_cells().count());
        let may_be_swapped = self.rule.is_some() && seat == Seat::First && empty == size.area();
        if may_be_swapped
            && !matches!(self.strategy, Strategy::Random)
            && let Some(cell) = swap::weak_opening(size, random)
        {
            board.place(cell, seat);
            return cell.to_string();
        }
        let (cell, wants_swap) = match &mut self.strategy {
            // The swap is one move among the others.
            Strategy::Random => (None, offer.is_some() && random.below(empty + 1) == 0),
            Strategy::Minimax { .. } if offer.is_some_and(|(_, stone)| swap::looks_strong(size, stone)) => {
                (None, true)
            }
            Strategy::Minimax { depth } => (minimax::best_move(board, seat, *depth, random, stop), false),
            Strategy::Mcts { engine, playouts } => {
                // By default a small board is played quickly, and a large one takes all the time.
                let playouts = playouts.unwrap_or(4 * (empty as u64).pow(3));
                let result = engine.search(board, seat, playouts, random, stop);
                (result.map(|result| result.cell), result.is_some_and(|result| result.win_rate < 0.5))
            }
            Strategy::Expert(expert) => {
                let result = expert.search(board, seat, offer.is_some(), random, (timer, *time));
                (result.map(|result| result.cell), result.is_some_and(|result| result.win_rate < 0.5))
            }
        };
        if let Some((swap, stone)) = offer.filter(|_| wants_swap) {
            self.swap(board, swap, stone);
            return swap.word().to_owned();
        }
        cell_or_resign(cell.or_else(|| state.any_empty_cell()).inspect(|&cell| state.board.place(cell, seat)))
    }
}

/// The last tenth of the time is left for ending the search and sending the reply.
fn out_of_time(timer: &dyn Timer, time: Duration) -> impl Fn() -> bool {
    let allowed = time / 10 * 9;
    move || timer.spent() >= allowed
}

impl Player for HexPlayer {
    fn start_game(&mut self) {
        self.has_seen_swap = false;
    }

    fn execute(&mut self, state: &mut GtpState, command: &str, arguments: &[&str]) -> Result<Step, String> {
        let seat = parse_colour(arguments.first());
        self.question = match (command, &self.strategy) {
            ("play", _) => {
                self.play(&mut state.board, seat?, arguments.get(1).copied().unwrap_or_default())?;
                return Ok(Step::Done);
            }
            ("genmove", _) => Question::Move(seat?),
            ("value", &Strategy::Minimax { depth }) => Question::Value { seat: seat?, depth },
            _ => return Err(UNKNOWN_COMMAND.to_owned()),
        };
        Ok(if matches!(self.strategy, Strategy::Random) { Step::Answer } else { Step::Think })
    }

    fn answer(&mut self, state: &mut GtpState, timer: &dyn Timer) -> Reply {
        let stop = out_of_time(timer, state.time);
        match self.question {
            Question::Value { seat, depth } => minimax::value(&state.board, seat, depth, &stop)
                .map(|value| value.to_string())
                .ok_or_else(|| format!("no time to look {depth} plies ahead; give more with set_time")),
            Question::Move(seat) => Ok(self.generate_move(state, seat, timer)),
        }
    }
}
