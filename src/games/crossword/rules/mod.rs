//! The crossword game, as the hall referees it. The board and the scores are public; racks and the bag are not.

mod challenge;
mod drawing;
pub mod edition;
mod ending;
mod knowledge;
pub mod packing;
#[cfg(test)]
mod tests;
mod typing;

use std::cmp::Ordering;
use std::sync::Arc;

pub use self::challenge::Challenge;
pub use self::edition::Edition;
use self::ending::CrosswordEnd;
use super::engine::notation::ucgi::{self, MoveError};
use super::engine::{Action, Move, Position, Ruleset};
use crate::game::{Deal, Ending, Game, Length, Reason, Rules, Ruling, Seat, Status};
use crate::util::random::Random;

pub const CHALLENGE: &str = "challenge";
/// Under the void rule, a player loses its turn after this many plays with words that the lexicon lacks.
const TRY_LIMIT: u8 = 10;

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    Ok(Arc::new(Edition::load(definition)?))
}

impl Rules for Arc<Edition> {
    fn start(&self) -> Box<dyn Game> {
        self.deal(Deal::default())
    }

    fn deal(&self, deal: Deal) -> Box<dyn Game> {
        Box::new(Crossword::new(self.clone(), deal))
    }

    fn warm_up(&self) {
        self.rules();
    }

    fn has_public_board(&self) -> bool {
        true
    }

    fn length(&self) -> Length {
        let tiles: usize = self.alphabet.letters().map(|letter| self.alphabet.count(letter)).sum();
        Length { turns: tiles as u32 / 3, is_bound: false }
    }
}

/// A turn that has been taken. One that was lost by a wrong challenge is a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// With both racks. Player 0 is the first seat.
    pub before: Position,
    pub action: Action,
    /// What the action scored, or would have scored had it stayed on the board.
    pub score: i32,
    pub is_withdrawn: bool,
    /// What it gained besides, from a wrong challenge.
    pub bonus: i32,
}

/// What has just happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Deal,
    Turn,
    Challenge,
    /// The last play of the game was not challenged.
    Acceptance,
}

pub struct Crossword {
    pub edition: Arc<Edition>,
    pub position: Position,
    pub turns: Vec<Turn>,
    random: Random,
    event: Event,
    /// The phonies that have been refused in this turn, and why the last was.
    tries: u8,
    refusal: Option<String>,
}

impl Crossword {
    pub fn new(edition: Arc<Edition>, deal: Deal) -> Self {
        let mut random =
            Random::new(if edition.definition.has_paired_bags { deal.pair_seed } else { deal.seed });
        let position = Position::dealt(edition.rules(), &mut random);
        Self { edition, position, turns: Vec::new(), random, event: Event::Deal, tries: 0, refusal: None }
    }

    pub fn rules(&self) -> &Ruleset {
        self.edition.rules()
    }

    /// The last turn, for as long as the mover may challenge it.
    fn open_turn(&self) -> Option<&Turn> {
        let is_open = self.edition.challenge().is_left_to_players() && self.event == Event::Turn;
        self.turns.last().filter(|turn| is_open && matches!(turn.action, Action::Place(_)))
    }

    /// Why the lexicon refuses an action in `position`, if it does.
    fn objection(&self, position: &Position, action: &Action) -> Option<String> {
        let Action::Place(placement) = action else { return None };
        let phonies = position.board.phonies(self.rules(), placement);
        let words: Vec<_> = phonies.iter().map(|word| self.edition.alphabet.spell(word)).collect();
        (!words.is_empty()).then(|| format!("the lexicon does not have {}", words.join(" or ")))
    }

    fn take_turn(&mut self, action: Action, is_withdrawn: bool) {
        let (rules, before) = (self.edition.rules(), self.position.clone());
        let played = before.turn(rules, None).value(action);
        self.position.play(rules, if is_withdrawn { &Move::PASS } else { &played }, &mut self.random);
        self.turns.push(Turn { before, action, score: played.score, is_withdrawn, bonus: 0 });
        (self.event, self.tries, self.refusal) = (Event::Turn, 0, None);
    }

    fn attempt(&mut self, action: Action) -> Ruling {
        let (text, rule) =
            (ucgi::write(&action, &self.position.board, self.rules()), self.edition.challenge());
        let Some(why) = self.objection(&self.position, &action).filter(|_| !rule.is_left_to_players()) else {
            self.take_turn(action, false);
            return Ruling::Stood(text.into());
        };
        match rule {
            Challenge::Forfeit => Ruling::Lost(Reason::Illegal, CrosswordEnd::Phony { text, why }.into()),
            Challenge::Void if self.tries + 1 < TRY_LIMIT => {
                (self.tries, self.refusal) = (self.tries + 1, Some(why));
                Ruling::Again(Some(text.into()))
            }
            _ => {
                // UCGI's form for a play that lost its turn.
                let text = format!("{text}.{}.0.1", self.edition.alphabet.spell(&self.position.rack()));
                self.take_turn(action, true);
                Ruling::Stood(text.into())
            }
        }
    }

    fn challenge(&mut self) -> Ruling {
        let Some(Turn { before, action, .. }) = self.open_turn().cloned() else {
            return Ruling::Lost(
                Reason::Illegal,
                CrosswordEnd::ChallengeNotAllowed(self.why_not_challenge()).into(),
            );
        };
        if self.objection(&before, &action).is_some() {
            self.turns.pop();
            self.position = before;
            self.take_turn(action, true);
        } else if self.edition.challenge() == Challenge::Double && !self.position.is_over {
            self.take_turn(Action::Pass, false);
        } else if let Some(turn) = self.turns.last_mut() {
            turn.bonus = self.edition.challenge().bonus();
            self.position.scores[before.mover] += turn.bonus;
        }
        self.event = Event::Challenge;
        Ruling::Stood(CHALLENGE.into())
    }

    fn why_not_challenge(&self) -> &'static str {
        match self.edition.challenge().is_left_to_players() {
            true => "there is no new play to challenge",
            false => "the hall judges every word in this event",
        }
    }
}

impl Game for Crossword {
    fn status(&self) -> Status {
        if !self.position.is_over || self.open_turn().is_some() {
            return Status::ToMove(Seat::BOTH[self.position.mover]);
        }
        let scores = self.position.scores;
        let won =
            |seat: Seat| Ending::won(seat, CrosswordEnd::HigherScore(scores[seat], scores[seat.other()]));
        Status::Over(match scores[0].cmp(&scores[1]) {
            Ordering::Greater => won(Seat::First),
            Ordering::Less => won(Seat::Second),
            Ordering::Equal => Ending::drawn(Reason::Rules, CrosswordEnd::EqualScores(scores[0])),
        })
    }

    fn play(&mut self, text: &str) -> Ruling {
        if text.eq_ignore_ascii_case("resign") {
            return Ruling::resigned();
        } else if text.eq_ignore_ascii_case(CHALLENGE) {
            return self.challenge();
        } else if self.position.is_over {
            // An engine that knows nothing of challenges answers with a move.
            self.event = Event::Acceptance;
            return Ruling::Stood("pass".into());
        }
        match ucgi::read(text, &self.position, self.rules()) {
            Ok(action) => self.attempt(action),
            Err(MoveError::Malformed(why)) => {
                Ruling::Lost(Reason::Protocol, CrosswordEnd::NoMove { text: text.to_owned(), why }.into())
            }
            Err(MoveError::Illegal(why)) => {
                Ruling::Lost(Reason::Illegal, CrosswordEnd::IllegalMove { text: text.to_owned(), why }.into())
            }
        }
    }

    fn scores(&self) -> Option<Vec<f64>> {
        matches!(self.status(), Status::Over(_)).then(|| self.position.scores.map(f64::from).into())
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        match &*text.to_ascii_lowercase() {
            CHALLENGE if self.open_turn().is_none() => return Err(self.why_not_challenge().to_owned()),
            word @ ("resign" | "pass" | CHALLENGE) => return Ok(word.to_owned()),
            _ if self.position.is_over => return Err("your opponent is out; challenge, or pass".to_owned()),
            _ => {}
        }
        let action = typing::read(text, &self.position, self.rules()).map_err(|why| why.to_string())?;
        // A person is spared the forfeit, and has any number of tries.
        let is_guarded = matches!(self.edition.challenge(), Challenge::Forfeit | Challenge::Void);
        match self.objection(&self.position, &action).filter(|_| is_guarded) {
            Some(why) => Err(why),
            None => Ok(ucgi::write(&action, &self.position.board, self.rules())),
        }
    }
}
