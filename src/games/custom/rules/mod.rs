//! A game of the organiser's own. A referee program decides it, and this follows what the program says.

mod drawing;
mod ending;
mod knowledge;
mod messages;
mod program;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::ending::CustomEnd;
use self::messages::{Answer, MOVE_LIMIT, RefereeRuling, Views};
use crate::game::{
    Deal, Game, Greeting, Length, Reason, RefereedByProgram, Rules, Ruling, Seat, Setup, Status,
};
use crate::util::digest;
use crate::util::text::one_line;

/// Retries are counted for each seat, so that nobody can void a game by trying for ever.
const RETRY_ALLOWANCE: Allowance = Allowance { answers: 1000, mib: 2 };
/// A referee does not tell how long its games are.
const GUESSED_TURNS: u32 = 100;

#[derive(Serialize, Deserialize)]
struct Definition {
    game: Greeting,
    /// The hash of the referee's command, which tells events apart and cannot be run.
    referee: String,
}

pub fn setup(command: &str, game: Greeting) -> Setup {
    let title = game.title.clone();
    Setup { title, definition: serde_json::json!(Definition { game, referee: digest(command) }).to_string() }
}

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    Ok(Arc::new(serde_json::from_str::<Definition>(definition).map_err(|error| error.to_string())?))
}

impl Rules for Definition {
    fn start(&self) -> Box<dyn Game> {
        self.deal(Deal::default())
    }

    fn deal(&self, deal: Deal) -> Box<dyn Game> {
        Box::new(Custom { is_hidden: self.game.is_hidden, deal, ..Custom::default() })
    }

    fn length(&self) -> Length {
        Length { turns: GUESSED_TURNS, is_bound: false }
    }
}

/// How many answers may be kept, and of what size in all.
#[derive(Clone, Copy)]
struct Allowance {
    answers: usize,
    mib: usize,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    answers: usize,
    bytes: usize,
}

impl Usage {
    fn add(&mut self, answer: &str) {
        (self.answers, self.bytes) = (self.answers + 1, self.bytes + answer.len());
    }

    fn exceeds(self, allowance: Allowance) -> bool {
        self.answers > allowance.answers || self.bytes > allowance.mib << 20
    }
}

#[derive(Default)]
struct Custom {
    is_hidden: bool,
    deal: Deal,
    /// `None` until the referee has answered `start`.
    status: Option<Status>,
    views: Views,
    /// Empty if the referee lists none.
    legal: Vec<String>,
    /// Why the seat to move is trying again.
    refusal: Option<String>,
    /// The answer about the move that is played next.
    pending: Option<Answer>,
    turns: Usage,
    retries: [Usage; 2],
}

impl Custom {
    fn mover(&self) -> Seat {
        match self.status {
            Some(Status::ToMove(seat)) => seat,
            _ => Seat::First,
        }
    }

    fn lists(&self, text: &str) -> bool {
        self.legal.iter().any(|legal| legal == text)
    }

    /// Rules on a move that must not reach the referee program. A move that passes needs no escape in JSON,
    /// and reads the same in every encoding.
    fn rule_without_program(&self, text: &str) -> Option<Ruling> {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        if self.lists(text) {
            None
        } else if text.eq_ignore_ascii_case("resign") {
            Some(Ruling::resigned())
        } else if (1..=MOVE_LIMIT).contains(&text.len()) && text.bytes().all(is_plain) {
            None
        } else {
            let cause = CustomEnd::NoMove { text: text.to_owned(), expected: self.expected() };
            Some(Ruling::Lost(Reason::Protocol, cause.into()))
        }
    }

    fn expected(&self) -> String {
        if self.legal.is_empty() {
            format!(
                "expected 1 to {MOVE_LIMIT} printable ASCII characters, with no double quote or backslash"
            )
        } else {
            format!("expected one of {}", one_line(&self.legal.join(", "), 200))
        }
    }

    fn follow(&mut self, Answer { ruling, views, legal }: Answer, text: &str) -> Ruling {
        if let Some(views) = views {
            self.views = views;
        }
        let status = match ruling {
            RefereeRuling::Turn(seat) => Status::ToMove(seat),
            RefereeRuling::Over(ending) => Status::Over(ending),
            RefereeRuling::Illegal(why) => {
                return Ruling::Lost(
                    Reason::Illegal,
                    CustomEnd::IllegalMove { text: text.to_owned(), why }.into(),
                );
            }
            RefereeRuling::Retry(why) if self.retries[self.mover()].exceeds(RETRY_ALLOWANCE) => {
                let tries = self.retries[self.mover()].answers;
                let cause = CustomEnd::TooManyTries { tries, text: text.to_owned(), why };
                return Ruling::Lost(Reason::Protocol, cause.into());
            }
            RefereeRuling::Retry(why) => {
                self.refusal = Some(why);
                if let Some(legal) = legal {
                    self.legal = legal;
                }
                return Ruling::Again(Some(text.to_owned()));
            }
        };
        (self.status, self.legal, self.refusal) = (Some(status), legal.unwrap_or_default(), None);
        Ruling::Stood(text.to_owned())
    }
}

impl Game for Custom {
    fn status(&self) -> Status {
        self.status.clone().unwrap_or(Status::ToMove(Seat::First))
    }

    fn play(&mut self, text: &str) -> Ruling {
        match self.pending.take() {
            Some(answer) => self.follow(answer, text),
            None => self.rule_without_program(text).unwrap_or_else(|| {
                Ruling::Lost(Reason::Adjudicated, CustomEnd::NoRuling(text.to_owned()).into())
            }),
        }
    }

    fn validate_move(&self, text: &str) -> Result<String, String> {
        let may_stand =
            if self.legal.is_empty() { self.rule_without_program(text).is_none() } else { self.lists(text) };
        may_stand.then(|| text.to_owned()).ok_or_else(|| self.expected())
    }

    fn refereed_by_program(&mut self) -> Option<&mut dyn RefereedByProgram> {
        Some(self)
    }
}
