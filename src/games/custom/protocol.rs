//! The dialect of a custom game: each line is a word and the rest, and only `go` is answered.

use std::time::Duration;

use super::{Cue, Dialect, Dialogue, Expect, Prompt, Reading};
use crate::games::Sight;

pub const LEGAL: &str = "legal";
pub const GO: &str = "go";

pub static LINES: Dialect = Dialect {
    name: "custom",
    tells_name: false,
    confirms_commands: false,
    plays_again: true,
    open: |_, _| Box::new(Lines::default()),
};

#[derive(Default)]
struct Lines {
    /// The seat's time at the start of this turn, which all of its tries share.
    time: Duration,
}

/// What the seat sees and may play, as one text.
fn position(sight: Sight<'_>, legal: &[String]) -> Option<Prompt> {
    let view = sight.view();
    let view = view.lines().map(|line| format!("view {line}"));
    let lines: Vec<_> = view.chain(legal.iter().map(|text| format!("{LEGAL} {text}"))).collect();
    (!lines.is_empty()).then(|| news(lines.join("\n")))
}

fn news(text: String) -> Prompt {
    Prompt::new(text, Expect::Nothing)
}

fn ask(sight: Sight<'_>, time: Duration) -> Vec<Prompt> {
    let retry = sight.refusal().map(|why| news(format!("retry {why}")));
    let go = Prompt::new(format!("{GO} {:.3}", time.as_secs_f64()), Expect::Success);
    retry.into_iter().chain(position(sight, &sight.choices())).chain([go]).collect()
}

impl Dialogue for Lines {
    fn prompts(&mut self, cue: Cue, sight: Sight<'_>) -> Vec<Prompt> {
        match cue {
            Cue::NewGame => vec![news(format!("new {}", sight.seat() as u8))],
            Cue::Turn { clocks } => {
                self.time = clocks[sight.seat()];
                ask(sight, self.time)
            }
            Cue::Again => ask(sight, self.time),
            Cue::GameOver { winner } => {
                let result = winner.map_or("draw", |seat| if seat == sight.seat() { "win" } else { "loss" });
                position(sight, &[]).into_iter().chain([news(format!("over {result}"))]).collect()
            }
            Cue::Greet | Cue::Boot | Cue::Moved => Vec::new(),
        }
    }

    fn read(&mut self, line: &str) -> Reading {
        match line.trim_start_matches('\u{feff}').trim() {
            "" => Reading::Chatter,
            text => Reading::Success(text.to_owned()),
        }
    }

    fn reply_form(&self) -> &'static str {
        "a move on a line of its own"
    }
}
