//! The Go Text Protocol, as the agents of both kinds of Hex speak it.

mod hex;

use std::time::Duration;

pub use hex::HEX_GTP;

use super::{Cue, Dialect, Dialogue, Expect, FLUSH, Prompt, Reading, Wishes};
use crate::clock::Limit;
use crate::games::Sight;

pub static KRIEGSPIEL_GTP: Dialect = Dialect {
    name: "gtp",
    tells_name: true,
    confirms_commands: true,
    plays_again: true,
    open: |wishes, limit| Box::new(Kriegspiel { wishes: wishes.clone(), limit }),
};

const REPLY_FORM: &str = "a line that starts with `=`";

struct Kriegspiel {
    wishes: Wishes,
    limit: Limit,
}

impl Dialogue for Kriegspiel {
    fn ask_name(&mut self) -> Option<Prompt> {
        Some(Prompt::new("name", Expect::AnyReply))
    }

    fn prompts(&mut self, cue: Cue, sight: Sight<'_>) -> Vec<Prompt> {
        let command = match cue {
            Cue::Boot => return boot(&sight.briefing(), self.limit, &self.wishes),
            Cue::NewGame => "clear_board",
            Cue::Turn { .. } => ["genmove black", "genmove white"][sight.seat()],
            Cue::Again => "occupied",
            Cue::Moved => "valid",
            Cue::Greet | Cue::GameOver { .. } => return Vec::new(),
        };
        vec![Prompt::new(command, Expect::Success)]
    }

    fn read(&mut self, line: &str) -> Reading {
        read(line)
    }

    fn sign_of_success(&self) -> Option<char> {
        Some('=')
    }

    fn reply_form(&self) -> &'static str {
        REPLY_FORM
    }

    fn remedy(&self, prompt: &Prompt) -> &'static str {
        remedy(prompt)
    }

    fn advice(&self, prompt: &Prompt, said: &str) -> Option<&'static str> {
        let plays_plain_hex = matches!(&*prompt.text, "valid" | "occupied") && read(said) == Reading::Refusal;
        if plays_plain_hex { Some("If it plays plain Hex, give --game hex") } else { advice(said) }
    }
}

fn read(line: &str) -> Reading {
    // Some Windows runtimes open their output with a byte-order mark.
    match line.trim_start_matches('\u{feff}').split_at_checked(1) {
        Some(("=", text)) => Reading::Success(text.trim().to_owned()),
        Some(("?", _)) => Reading::Refusal,
        _ => Reading::Chatter,
    }
}

/// A UCI engine ignores what it does not know, so silence from the start may be all that it shows.
fn remedy(prompt: &Prompt) -> &'static str {
    if &*prompt.text == "name" || prompt.text.starts_with("boardsize") {
        "If it did print one, flush standard output after every reply. The dialect here is GTP; a UCI engine needs --game chess"
    } else {
        FLUSH
    }
}

fn advice(said: &str) -> Option<&'static str> {
    let is_chess = ["Unknown command", "info ", "id ", "bestmove", "Illegal move", "Error (unknown"];
    let is_chess = is_chess.iter().any(|start| said.starts_with(start));
    is_chess
        .then_some("It talks like a chess engine, and the dialect here is GTP; for chess, give --game chess")
}

fn boot(size: &str, limit: Limit, wishes: &Wishes) -> Vec<Prompt> {
    let cells = size.parse().map_or(1, |size: u32| size * size);
    let mut time = limit.share(cells.div_ceil(2));
    // Many agents take whole seconds only, and a share of a clock need not be exact.
    if matches!(limit, Limit::PerGame { .. }) && time.as_secs() > 0 {
        time = Duration::from_secs(time.as_secs());
    }
    let seconds = time.as_millis().max(1) as f64 / 1000.0;
    let usual = [
        Prompt::new(format!("boardsize {size}"), Expect::Success),
        Prompt::new(format!("set_time {seconds}"), Expect::AnyReply),
    ];
    let own = wishes.commands(seconds).map(|command| Prompt::new(command, Expect::Consent).slow());
    usual.into_iter().chain(own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_read_with_or_without_a_space() {
        assert_eq!(read("=a1"), Reading::Success("a1".into()));
        assert_eq!(read("\u{feff}=  A1 "), Reading::Success("A1".into()));
        assert_eq!(read("? no"), Reading::Refusal);
        for chatter in ["", "é", "x = 1"] {
            assert_eq!(read(chatter), Reading::Chatter);
        }
    }

    #[test]
    fn whole_seconds_go_as_an_integer() {
        let set_time = |limit| boot("3", limit, &Wishes::default())[1].text.to_string();
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_secs(10) }), "set_time 10");
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_millis(1500) }), "set_time 1.5");
        assert_eq!(set_time(Limit::parse_clock("12+0.25").unwrap()), "set_time 2");
    }
}
