//! What the hall needs of a game whose moves are ruled on by a program of the organiser's.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Game, Outcome, Scoring, Seat};
use crate::util::text::{clean_name, one_line};

/// The first line that a referee program is sent.
pub const HELLO: &str = r#"{"type":"hello","version":1}"#;
/// The most characters kept of a reason.
pub const WHY_LIMIT: usize = 200;

pub trait RefereedByProgram {
    /// The line to send the program before the move `text` is played. If `text` is `None`, it is the line that
    /// starts the game or tells of a forfeit, if one is due. A move that is refused without asking the program has
    /// no question, nor has one that waits for others of the same turn.
    fn question(&self, text: Option<&str>) -> Option<String>;

    /// Takes the answer to a `question`, or says what is wrong with it.
    fn hear(&mut self, answer: &str) -> Result<(), String>;
}

/// A game with rules of its own has no questions, and ignores answers.
impl dyn Game + '_ {
    pub fn question(&mut self, text: Option<&str>) -> Option<String> {
        self.refereed_by_program()?.question(text)
    }

    pub fn hear(&mut self, answer: &str) -> Result<(), String> {
        self.refereed_by_program().map_or(Ok(()), |game| game.hear(answer))
    }
}

/// The answer to `hello`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Greeting {
    pub title: String,
    /// A game is hidden unless its referee says otherwise.
    #[serde(rename = "hidden", default = "yes")]
    pub is_hidden: bool,
    /// Only a referee that gives this is told of forfeits.
    #[serde(rename = "seats", default, skip_serializing_if = "Option::is_none")]
    pub named_seats: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ranking: Option<Scoring>,
    /// The worst score that a seat can get by playing on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst: Option<f64>,
    /// Whether all games of a set have one deal.
    #[serde(rename = "duplicate", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_duplicate: bool,
    /// The file of the JavaScript module that draws the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
}

fn yes() -> bool {
    true
}

/// What a referee program answers to `hello` if it cannot referee.
#[derive(Deserialize)]
pub struct Refusal {
    pub error: String,
}

impl Greeting {
    pub fn read(line: &str) -> Result<Self, String> {
        let game: Self = read_object(line)?;
        if !(1..=Seat::LIMIT).contains(&game.seats()) {
            return Err(format!("`seats` is from 1 to {}, not {}", Seat::LIMIT, game.seats()));
        }
        if game.seats() == 1 && !game.scoring().is_by_mean() {
            return Err(r#"one seat has nobody to beat; give "ranking": "score" or "cost""#.to_owned());
        }
        game.worst.map(check_score).transpose()?;
        Ok(Self { title: clean_name(&game.title).ok_or("its `title` is empty")?, ..game })
    }

    pub fn seats(&self) -> usize {
        self.named_seats.unwrap_or(2)
    }

    pub fn scoring(&self) -> Scoring {
        self.ranking.unwrap_or(if self.seats() == 1 { Scoring::MeanScore } else { Scoring::EachGame })
    }
}

pub fn check_score(score: f64) -> Result<(), String> {
    let limit = Outcome::SCORE_LIMIT;
    (score.abs() <= limit)
        .then_some(())
        .ok_or_else(|| format!("a score is from -{limit:e} to {limit:e}, not {score:e}"))
}

pub fn read_object<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if !line.starts_with('{') {
        return Err("expected one JSON object on each line; print anything else to standard error".into());
    }
    serde_json::from_str(line).map_err(|error| {
        // Python and others write these words, which JSON does not have.
        let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
        match ["NaN", "Infinity", "nan", "inf"].into_iter().find(|word| rest.contains(word)) {
            Some(word) if error.is_syntax() => format!("{word} is not a number that a score can be"),
            _ => one_line(&error.to_string(), WHY_LIMIT),
        }
    })
}
