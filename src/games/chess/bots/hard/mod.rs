//! `bot:hard`: a selective alpha-beta search, with an evaluation that is fitted to the bot's own games.

mod deepening;
pub mod evaluation;
pub mod exchange;
mod history;
mod move_order;
mod parameters;
mod pruning;
mod quiescence;
mod search;
mod state;
mod table;
mod time;

use self::evaluation::weights::Weights;
use self::parameters::{OPTIONS, Parameters};
use self::state::{Memory, Search};
use super::player::{NumberOption, Player, SearchResult, Turn};
use crate::game::bot::Timer;
use crate::util::random::Random;

pub struct Hard {
    weights: Weights,
    parameters: Parameters,
    /// It is allocated at a game's first search, because a bot must be quick to make.
    memory: Option<Memory>,
}

impl Hard {
    pub fn new(weights: Weights) -> Self {
        Self { weights, parameters: Parameters::new(), memory: None }
    }

    pub fn fitted() -> Self {
        Self::new(Weights::fitted())
    }
}

impl Player for Hard {
    fn new_game(&mut self) {
        self.memory = None;
    }

    fn choose(&mut self, turn: &Turn<'_>, random: &mut Random, timer: &dyn Timer) -> SearchResult {
        let memory = self.memory.get_or_insert_with(|| Memory::new(self.weights.clone(), random.seed()));
        Search::new(turn, memory, &self.parameters, timer).deepen(turn)
    }

    fn options(&self) -> &'static [NumberOption] {
        OPTIONS
    }

    fn set_option(&mut self, place: usize, value: i32) {
        self.parameters.set(place, value);
    }
}
