//! The Go Text Protocol as Kriegspiel Hex agents speak it.

use std::time::Duration;

use super::{Cue, Dialect, Expect, Prompt, Reading};
use crate::clock::Limit;
use crate::games::Sight;

pub struct KriegspielGtp;

impl Dialect for KriegspielGtp {
    fn name_command(&self) -> Option<&'static str> {
        Some("name")
    }

    fn prompts(&self, cue: Cue, sight: Sight<'_>, limit: Limit) -> Vec<Prompt> {
        let command = match cue {
            Cue::Boot => return boot(&sight.briefing(), limit),
            Cue::NewGame => "clear_board",
            Cue::Turn => ["genmove black", "genmove white"][sight.seat()],
            Cue::Again => "occupied",
            Cue::Moved => "valid",
            Cue::GameOver => return Vec::new(),
        };
        vec![Prompt::new(command, Expect::Success)]
    }

    fn read<'a>(&self, line: &'a str) -> Reading<'a> {
        // Some Windows runtimes open their output with a byte-order mark.
        match line.trim_start_matches('\u{feff}').split_at_checked(1) {
            Some(("=", text)) => Reading::Success(text.trim()),
            Some(("?", text)) => Reading::Refusal(text.trim()),
            _ => Reading::Chatter,
        }
    }

    fn reply_form(&self) -> &'static str {
        "a line that starts with `=`"
    }

    fn confirms_commands(&self) -> bool {
        true
    }
}

fn boot(size: &str, limit: Limit) -> Vec<Prompt> {
    let cells = size.parse().map_or(1, |size: u32| size * size);
    let mut time = limit.share(cells.div_ceil(2));
    // Many agents take whole seconds only, and a share of a clock need not be exact.
    if matches!(limit, Limit::PerGame { .. }) && time.as_secs() > 0 {
        time = Duration::from_secs(time.as_secs());
    }
    vec![
        Prompt::new(format!("boardsize {size}"), Expect::Success),
        Prompt::new(format!("set_time {}", time.as_millis().max(1) as f64 / 1000.0), Expect::AnyReply),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_read_with_or_without_a_space() {
        assert_eq!(KriegspielGtp.read("=a1"), Reading::Success("a1"));
        assert_eq!(KriegspielGtp.read("\u{feff}=  A1 "), Reading::Success("A1"));
        assert_eq!(KriegspielGtp.read("? no"), Reading::Refusal("no"));
        for chatter in ["", "é", "x = 1"] {
            assert_eq!(KriegspielGtp.read(chatter), Reading::Chatter);
        }
    }

    #[test]
    fn whole_seconds_go_as_an_integer() {
        let set_time = |limit| boot("3", limit)[1].text.to_string();
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_secs(10) }), "set_time 10");
        assert_eq!(set_time(Limit::PerMove { time: Duration::from_millis(1500) }), "set_time 1.5");
        assert_eq!(set_time(Limit::parse_clock("12+0.25").unwrap()), "set_time 2");
    }
}
