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
    Deal, Ending, Game, Greeting, Length, Reason, RefereedByProgram, Rules, Ruling, Scoring, Seat, Setup,
    Status,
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
        let (game, legal) = (self.game.clone(), vec![Vec::new(); self.game.seats()]);
        Box::new(Custom { game, deal, legal, ..Custom::default() })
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
    game: Greeting,
    deal: Deal,
    /// `None` until the referee has answered `start`.
    status: Option<Status>,
    texts: Views,
    pictures: Views,
    /// By seat. A list is empty if the referee gives none.
    legal: Vec<Vec<String>>,
    /// The seats that move at once, if this turn is of that kind, and the moves that the first of them have made.
    movers: Vec<Seat>,
    sealed: Vec<String>,
    /// The seats that have forfeited or resigned, and the last of them if the referee has yet to hear of it.
    out: Vec<Seat>,
    untold_exit: Option<Seat>,
    scores: Option<Vec<f64>>,
    /// Why the seat to move is trying again.
    refusal: Option<String>,
    /// The answer about the move that is played next.
    pending: Option<Answer>,
    turns: Usage,
    retries: [Usage; Seat::LIMIT],
}

impl Custom {
    fn mover(&self) -> Seat {
        match self.status {
            Some(Status::ToMove(seat)) => seat,
            _ => Seat::First,
        }
    }

    /// Whether others of this turn are to move after the seat to move.
    fn awaits_more_moves(&self) -> bool {
        self.sealed.len() + 1 < self.movers.len()
    }

    /// Whether so many seats are out that playing on could change nothing.
    fn is_settled_by_exits(&self) -> bool {
        self.game.seats() - self.out.len() <= usize::from(self.game.scoring() == Scoring::EachGame)
    }

    fn lists(&self, seat: Seat, text: &str) -> bool {
        self.legal[seat].iter().any(|legal| legal == text)
    }

    /// Rules on a move that must not reach the referee program. A move that passes needs no escape in JSON,
    /// and reads the same in every encoding.
    fn rule_without_program(&self, seat: Seat, text: &str) -> Option<Ruling> {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        if self.lists(seat, text) {
            None
        } else if text.eq_ignore_ascii_case("resign") {
            Some(Ruling::resigned())
        } else if (1..=MOVE_LIMIT).contains(&text.len()) && text.bytes().all(is_plain) {
            None
        } else {
            let cause = CustomEnd::NoMove { text: text.to_owned(), expected: self.expected(seat) };
            Some(Ruling::Lost(Reason::Protocol, cause.into()))
        }
    }

    fn expected(&self, seat: Seat) -> String {
        if self.legal[seat].is_empty() {
            format!(
                "expected 1 to {MOVE_LIMIT} printable ASCII characters, with no double quote or backslash"
            )
        } else {
            format!("expected one of {}", one_line(&self.legal[seat].join(", "), 200))
        }
    }

    fn follow(&mut self, Answer { ruling, texts, pictures, mut legal }: Answer, text: &str) -> Ruling {
        // A picture lasts as long as the text that it came with.
        if texts.is_some() || pictures.whole.is_some() || !pictures.seats.is_empty() {
            self.pictures = pictures;
        }
        if let Some(texts) = texts {
            self.texts = texts;
        }
        let (mover, mut movers) = (self.mover(), Vec::new());
        let status = match ruling {
            RefereeRuling::Over(ending, scores) => {
                self.scores = scores;
                Status::Over(ending)
            }
            // The hall words such a game by its first exit.
            _ if self.is_settled_by_exits() => Status::Over(Ending::drawn(Reason::Rules, "by the rules")),
            RefereeRuling::Turn(seat) => {
                legal.splice(..0, vec![Vec::new(); seat as usize]);
                Status::ToMove(seat)
            }
            RefereeRuling::AtOnce(seats) => {
                movers.extend(seats.into_iter().filter(|seat| !self.out.contains(seat)));
                Status::ToMove(movers.first().copied().unwrap_or(mover))
            }
            RefereeRuling::Illegal(why) => {
                return Ruling::Lost(
                    Reason::Illegal,
                    CustomEnd::IllegalMove { text: text.to_owned(), why }.into(),
                );
            }
            RefereeRuling::Retry(why) if self.retries[mover].exceeds(RETRY_ALLOWANCE) => {
                let tries = self.retries[mover].answers;
                let cause = CustomEnd::TooManyTries { tries, text: text.to_owned(), why };
                return Ruling::Lost(Reason::Protocol, cause.into());
            }
            RefereeRuling::Retry(why) => {
                self.refusal = Some(why);
                if let Some(legal) = legal.pop() {
                    self.legal[mover] = legal;
                }
                return Ruling::Again(Some(text.into()));
            }
        };
        legal.resize(self.game.seats(), Vec::new());
        (self.status, self.legal, self.refusal) = (Some(status), legal, None);
        (self.movers, self.sealed) = (movers, Vec::new());
        Ruling::Stood(text.into())
    }
}

impl Game for Custom {
    fn status(&self) -> Status {
        self.status.clone().unwrap_or(Status::ToMove(Seat::First))
    }

    fn movers_at_once(&self) -> &[Seat] {
        &self.movers
    }

    fn play(&mut self, text: &str) -> Ruling {
        if let Some(answer) = self.pending.take() {
            self.follow(answer, text)
        } else if let Some(ruling) = self.rule_without_program(self.mover(), text) {
            ruling
        } else if self.awaits_more_moves() {
            self.sealed.push(text.to_owned());
            self.status = Some(Status::ToMove(self.movers[self.sealed.len()]));
            Ruling::Stood(text.into())
        } else {
            Ruling::Lost(Reason::Adjudicated, CustomEnd::NoRuling(text.to_owned()).into())
        }
    }

    fn play_on_without(&mut self, seat: Seat) -> bool {
        let is_told = self.game.named_seats.is_some();
        if is_told && !self.out.contains(&seat) {
            self.out.push(seat);
            self.untold_exit = Some(seat);
        }
        is_told
    }

    fn validate_move(&self, seat: Seat, text: &str) -> Result<String, String> {
        let may_stand = match self.legal[seat].is_empty() {
            true => self.rule_without_program(seat, text).is_none(),
            false => self.lists(seat, text),
        };
        may_stand.then(|| text.to_owned()).ok_or_else(|| self.expected(seat))
    }

    fn scores(&self) -> Option<Vec<f64>> {
        self.scores.clone()
    }

    fn refereed_by_program(&mut self) -> Option<&mut dyn RefereedByProgram> {
        Some(self)
    }
}
