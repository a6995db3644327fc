//! GTP for Kriegspiel Hex, with the two commands that tell an agent whether its stone was placed.

use smallvec::smallvec;

use crate::game::clock::Limit;
use crate::game::protocol::{Conversation, Expect, GameStep, ParsedLine, Prompt, Prompts, Protocol};
use crate::game::{AgentSettings, SeatView};
use crate::games::gtp::{REPLY_FORM, advice, protocol, read, remedy};
use crate::games::hex::gtp::boot;

pub static KRIEGSPIEL_GTP: Protocol = Protocol {
    retries_repeats: true,
    ..protocol(|agent_settings, limit| Box::new(Kriegspiel { agent_settings: agent_settings.clone(), limit }))
};

struct Kriegspiel {
    agent_settings: AgentSettings,
    limit: Limit,
}

impl Conversation for Kriegspiel {
    fn ask_name(&mut self) -> Option<Prompt> {
        Some(Prompt::new("name", Expect::AnyReply))
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        let command = match step {
            GameStep::Boot => return boot(&seat_view.briefing(), self.limit, &self.agent_settings).into(),
            GameStep::NewGame => "clear_board",
            GameStep::Turn { .. } => ["genmove black", "genmove white"][seat_view.seat()],
            GameStep::Again => "occupied",
            GameStep::Moved => "valid",
            GameStep::Greet | GameStep::GameOver(_) => return Prompts::new(),
        };
        smallvec![Prompt::new(command, Expect::Success)]
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        read(line)
    }

    fn reply_form(&self) -> &'static str {
        REPLY_FORM
    }

    fn remedy(&self, prompt: &Prompt) -> &'static str {
        remedy(prompt)
    }

    fn advice(&self, prompt: &Prompt, said: &str) -> Option<&'static str> {
        let plays_plain_hex =
            matches!(&*prompt.text, "valid" | "occupied") && read(said) == ParsedLine::Refusal;
        if plays_plain_hex { Some("If it plays plain Hex, give --game hex") } else { advice(said) }
    }
}
