//! The Go Text Protocol, as the agents of both kinds of Hex speak it.

use std::time::Duration;

use crate::game::AgentSettings;
use crate::game::clock::Limit;
use crate::game::protocol::{Expect, FLUSH, Open, ParsedLine, Prompt, Protocol};

pub const REPLY_FORM: &str = "a line that starts with `=`";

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
        Some(("=", text)) => ParsedLine::Success(text.trim().to_owned()),
        Some(("?", _)) => ParsedLine::Refusal,
        _ => ParsedLine::Other,
    }
}

/// A UCI engine ignores what it does not know, so silence from the start may be all that it shows.
pub fn remedy(prompt: &Prompt) -> &'static str {
    if &*prompt.text == "name" || prompt.text.starts_with("boardsize") {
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

pub fn boot(size: &str, limit: Limit, agent_settings: &AgentSettings) -> Vec<Prompt> {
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
    let own =
        agent_settings.commands(seconds).map(|command| Prompt::new(command, Expect::WarnIfRefused).slow());
    usual.into_iter().chain(own).collect()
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

    #[test]
    fn whole_seconds_go_as_an_integer() {
        let set_time = |limit| boot("3", limit, &AgentSettings::default())[1].text.to_string();
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_secs(10) }), "set_time 10");
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_millis(1500) }), "set_time 1.5");
        assert_eq!(set_time(Limit::parse_clock("12+0.25").unwrap()), "set_time 2");
    }
}
