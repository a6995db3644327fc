//! GTP for plain Hex. Agents disagree on what a swap does, so after one each is told the board anew.

use smallvec::smallvec;

use super::gtp::boot;
use super::rules::{Position, Swap};
use crate::game::clock::Limit;
use crate::game::protocol::{Conversation, Expect, GameStep, ParsedLine, Prompt, Prompts, Protocol};
use crate::game::{AgentSettings, SeatView};
use crate::games::gtp::{COLOURS, REPLY_FORM, advice, protocol, read, remedy};

pub static HEX_GTP: Protocol = Protocol {
    tells_whole_position: true,
    ..protocol(|agent_settings, limit| {
        Box::new(Hex {
            agent_settings: agent_settings.clone(),
            limit,
            position: Position::default(),
            moves: 0,
            told: None,
        })
    })
};

const SWAP_SIDES: &str = "play white swap-sides";

struct Hex {
    agent_settings: AgentSettings,
    limit: Limit,
    /// The game after so many `moves`.
    position: Position,
    moves: usize,
    /// How many of its stones the agent has on its board, or `None` if its board must be set up again.
    told: Option<usize>,
}

impl Hex {
    fn follow(&mut self, seat_view: SeatView<'_>) {
        let swap_before = self.position.swap();
        for text in seat_view.moves().iter().skip(self.moves) {
            self.position.follow(text);
        }
        self.moves = seat_view.moves().len();
        if self.position.swap() != swap_before {
            self.told = None;
        }
    }

    fn turn(&mut self) -> Vec<Prompt> {
        let stones = self.position.stones();
        let mut prompts =
            Vec::from_iter(self.told.is_none().then(|| Prompt::new("clear_board", Expect::Success)));
        prompts.extend(
            stones.iter().skip(self.told.unwrap_or(0)).map(|&(colour, cell)| {
                Prompt::new(format!("play {} {cell}", COLOURS[colour]), Expect::Success)
            }),
        );
        // The board alone would tempt the agent to swap again.
        if self.position.swap() == Some(Swap::Sides) && stones.len() == 1 {
            prompts.push(Prompt::new(SWAP_SIDES, Expect::AnyReply));
        }
        self.told = Some(stones.len() + 1);
        prompts
            .push(Prompt::new(["genmove black", "genmove white"][self.position.colour()], Expect::Success));
        prompts
    }
}

impl Conversation for Hex {
    fn ask_name(&mut self) -> Option<Prompt> {
        Some(Prompt::new("name", Expect::AnyReply))
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        match step {
            GameStep::Boot => boot(&seat_view.briefing(), self.limit, &self.agent_settings)
                .into_iter()
                .map(Prompt::slow)
                .collect(),
            GameStep::NewGame => {
                self.position = Position::new(seat_view.briefing().parse().unwrap_or_default());
                (self.moves, self.told) = (0, Some(0));
                smallvec![Prompt::new("clear_board", Expect::Success)]
            }
            GameStep::Turn { .. } => {
                self.follow(seat_view);
                self.turn().into()
            }
            GameStep::Greet | GameStep::Again | GameStep::Moved | GameStep::GameOver(_) => Prompts::new(),
        }
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        read(line)
    }

    /// MoHex knows only `swap-pieces`, by which it means sides.
    fn rephrase(&self, refused: &Prompt) -> Option<Prompt> {
        (&*refused.text == SWAP_SIDES).then(|| Prompt::new("play white swap-pieces", Expect::AnyReply))
    }

    fn reply_form(&self) -> &'static str {
        REPLY_FORM
    }

    fn remedy(&self, prompt: &Prompt) -> &'static str {
        remedy(prompt)
    }

    fn advice(&self, prompt: &Prompt, said: &str) -> Option<&'static str> {
        let is_unknown = prompt.text.starts_with("play") && said.to_lowercase().contains("unknown");
        if is_unknown { Some("If it plays Kriegspiel Hex, give --game khex") } else { advice(said) }
    }
}
