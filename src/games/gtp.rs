//! What all games that speak the Go Text Protocol share: how a reply is read and written.

use crate::game::protocol::{Expect, FLUSH, Open, ParsedLine, Prompt, Protocol};
use crate::game::{AgentSettings, Seat};

pub const REPLY_FORM: &str = "a line that starts with `=`";
pub const UNKNOWN_COMMAND: &str = "unknown command";
pub const COLOURS: [&str; 2] = ["black", "white"];

/// The text of a success, or of a refusal.
pub type Reply = Result<String, String>;

pub const fn protocol(open: Open) -> Protocol {
    Protocol {
        tells_name: true,
        confirms_commands: true,
        success_sign: Some('='),
        ..Protocol::new("gtp", open)
    }
}

pub fn read(line: &str) -> ParsedLine {
    // Some Windows runtimes open their output with a byte-order mark.
    match line.trim_start_matches('\u{feff}').split_at_checked(1) {
        Some(("=", text)) => ParsedLine::Success(text.trim().into()),
        Some(("?", _)) => ParsedLine::Refusal,
        _ => ParsedLine::Other,
    }
}

/// Answers the command with this `id`, which may be empty. Some controllers wait for the blank line at the end.
pub fn write(id: &str, reply: Reply) -> String {
    match reply {
        Ok(text) => format!("={id} {text}\n"),
        Err(why) => format!("?{id} {why}\n"),
    }
}

/// The word must be in lower case.
pub fn parse_colour(word: Option<&&str>) -> Result<Seat, &'static str> {
    match word.copied() {
        Some("black" | "b") => Ok(Seat::First),
        Some("white" | "w") => Ok(Seat::Second),
        _ => Err("expected black or white"),
    }
}

/// An entrant's own set-up commands, for moves of `seconds` each.
pub fn setup_commands(agent_settings: &AgentSettings, seconds: f64) -> impl Iterator<Item = Prompt> {
    agent_settings.commands(seconds).map(|command| Prompt::new(command, Expect::WarnIfRefused).slow())
}

/// A UCI engine ignores what it does not know, so silence from the start may be all that it shows.
pub fn remedy(prompt: &Prompt) -> &'static str {
    if ["name", "known_command", "boardsize"].iter().any(|first| prompt.text.split(' ').next() == Some(first))
    {
        "If it did print one, flush standard output after every reply. The dialect here is GTP; a UCI engine needs --game chess"
    } else {
        FLUSH
    }
}

pub fn advice(said: &str) -> Option<&'static str> {
    let is_chess = ["Unknown command", "info ", "id ", "bestmove", "Illegal move", "Error (unknown"];
    let is_chess = is_chess.iter().any(|start| said.starts_with(start));
    is_chess
        .then_some("It talks like a chess engine, and the dialect here is GTP; for chess, give --game chess")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_read_with_or_without_a_space() {
        assert_eq!(read("=a1"), ParsedLine::Success("a1".into()));
        assert_eq!(read("\u{feff}=  A1 "), ParsedLine::Success("A1".into()));
        assert_eq!(read("? no"), ParsedLine::Refusal);
        for line in ["", "é", "x = 1"] {
            assert_eq!(read(line), ParsedLine::Other);
        }
    }
}
