//! The protocol of a custom game: each line is a word and the rest, and only `go` is answered.

use std::time::Duration;

use smallvec::smallvec;

use crate::game::SeatView;
use crate::game::protocol::{Conversation, Expect, GameStep, Prompt, Prompts, Protocol};

pub const LEGAL: &str = "legal";
pub const GO: &str = "go";

pub static LINES: Protocol = Protocol::new("custom", |_, _| Box::new(Lines::default()));

#[derive(Default)]
struct Lines {
    /// The seat's time at the start of this turn, which all of its tries share.
    time: Duration,
}

/// What the seat sees and may play, as one text.
fn position(seat_view: SeatView<'_>, legal: &[String]) -> Option<Prompt> {
    let view = seat_view.view();
    let view = view.lines().map(|line| format!("view {line}"));
    let lines: Vec<_> = view.chain(legal.iter().map(|text| format!("{LEGAL} {text}"))).collect();
    (!lines.is_empty()).then(|| notice(lines.join("\n")))
}

fn notice(text: String) -> Prompt {
    Prompt::new(text, Expect::Nothing)
}

fn ask(seat_view: SeatView<'_>, time: Duration) -> Vec<Prompt> {
    let retry = seat_view.refusal().map(|why| notice(format!("retry {why}")));
    let go = Prompt::new(format!("{GO} {:.3}", time.as_secs_f64()), Expect::Success);
    retry.into_iter().chain(position(seat_view, &seat_view.choices())).chain([go]).collect()
}

impl Conversation for Lines {
    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        match step {
            GameStep::NewGame => smallvec![notice(format!("new {}", seat_view.seat() as u8))],
            GameStep::Turn { own_time, .. } => {
                self.time = own_time;
                ask(seat_view, self.time).into()
            }
            GameStep::Again => ask(seat_view, self.time).into(),
            GameStep::GameOver(finish) => {
                position(seat_view, &[]).into_iter().chain([notice(format!("over {finish}"))]).collect()
            }
            GameStep::Greet | GameStep::Boot | GameStep::Moved => Prompts::new(),
        }
    }

    fn reply_form(&self) -> &'static str {
        "a move on a line of its own"
    }
}
