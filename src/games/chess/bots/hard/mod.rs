//! `bot:hard`: a selective alpha-beta search, with a small network that is fitted to the bot's own games.

mod deepening;
pub mod evaluation;
pub mod exchange;
mod history;
mod move_order;
mod parameters;
mod pruning;
mod quiescence;
mod search;
mod singular;
mod state;
mod table;
mod time;

use std::sync::Arc;

use self::evaluation::network::Network;
use self::parameters::{OPTIONS, Parameters};
use self::state::{Memory, Search};
use super::player::{NumberOption, Player, SearchResult, Turn};
use crate::game::bot::Timer;
use crate::util::random::Random;

pub struct Hard {
    network: Arc<Network>,
    parameters: Parameters,
    /// It is allocated at a game's first search, because a bot must be quick to make.
    memory: Option<Memory>,
}

impl Hard {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, parameters: Parameters::new(), memory: None }
    }

    pub fn fitted() -> Self {
        Self::new(Network::fitted())
    }
}

impl Player for Hard {
    fn new_game(&mut self) {
        self.memory = None;
    }

    fn choose(&mut self, turn: &Turn<'_>, random: &mut Random, timer: &dyn Timer) -> SearchResult {
        let memory = self.memory.get_or_insert_with(|| Memory::new(self.network.clone(), random.seed()));
        Search::new(turn, memory, &self.parameters, timer).deepen(turn)
    }

    fn options(&self) -> &'static [NumberOption] {
        OPTIONS
    }

    fn set_option(&mut self, place: usize, value: i32) {
        self.parameters.set(place, value);
    }
}
