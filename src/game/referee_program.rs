//! What the hall needs of a game whose moves are ruled on by a program of the organiser's.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Game;
use crate::util::text::{clean_name, one_line};

/// The first line that a referee program is sent.
pub const HELLO: &str = r#"{"type":"hello","version":1}"#;
/// The most characters kept of a reason.
pub const WHY_LIMIT: usize = 200;

pub trait RefereedByProgram {
    /// The line to send the program before the move `text` is played, or before the first move if `text` is `None`.
    /// A move that is refused without asking the program has no question.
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
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Greeting {
    pub title: String,
    /// A game is hidden unless its referee says otherwise.
    #[serde(rename = "hidden", default = "yes")]
    pub is_hidden: bool,
}

fn yes() -> bool {
    true
}

impl Greeting {
    pub fn read(line: &str) -> Result<Self, String> {
        let Self { title, is_hidden } = read_object(line)?;
        Ok(Self { title: clean_name(&title).ok_or("its `title` is empty")?, is_hidden })
    }
}

pub fn read_object<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if !line.starts_with('{') {
        return Err("expected one JSON object on each line; print anything else to standard error".into());
    }
    serde_json::from_str(line).map_err(|error| one_line(&error.to_string(), WHY_LIMIT))
}
