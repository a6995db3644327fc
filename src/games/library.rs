//! Starts the referee program of a library of games, and asks it which games it has.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::Library;
use crate::agent::{Launch, RefereeProcess};
use crate::game::referee_program::read_object;
use crate::util::text::{last_lines, one_line, seconds};

/// The referee loads every game before it answers.
const LISTING_TIME: Duration = Duration::from_secs(60);
const ERROR_WIDTH: usize = 400;

#[derive(Deserialize)]
pub struct Listing {
    pub version: String,
    pub games: Vec<LibraryGame>,
}

#[derive(Deserialize)]
pub struct LibraryGame {
    pub name: String,
    pub title: String,
    /// `None` if the game does not load without parameters.
    pub seats: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Listing(Listing),
    Refusal { error: String },
}

impl Library {
    /// The referee runs beside `config`, so that it finds a file that the game's parameters name.
    pub fn launch(self, game: &str, config: Option<&Path>) -> Result<Launch, String> {
        let program = (self.command)(game).get_program().to_owned();
        if which::which(&program).is_err() {
            return Err(format!("{} is not installed; {}", program.display(), self.how_to_install));
        }
        let folder = config.and_then(Path::parent).filter(|folder| folder.is_dir()).map(Path::to_owned);
        let game = game.to_owned();
        Ok(Arc::new(move || {
            let mut command = (self.command)(&game);
            if let Some(folder) = &folder {
                command.current_dir(folder);
            }
            command
        }))
    }

    /// Asks the referee which games it can play on this machine.
    pub async fn list(self) -> Result<Listing, String> {
        let failed = |why: String| format!("the referee that lists them {why}");
        let mut process = RefereeProcess::start(&self.launch("", None)?).map_err(failed)?;
        let answer = tokio::time::timeout(LISTING_TIME, process.ask(r#"{"type":"games"}"#)).await;
        match answer.unwrap_or_else(|_| Err(format!("gave no answer within {}", seconds(LISTING_TIME)))) {
            Ok(line) => match read_object(&line)? {
                Answer::Listing(listing) => Ok(listing),
                Answer::Refusal { error } => Err(one_line(&error, ERROR_WIDTH)),
            },
            Err(why) => {
                let stderr = process.take_stderr().await;
                let last = last_lines(&stderr, 1).map(|line| format!(": {}", one_line(line, ERROR_WIDTH)));
                Err(failed(why + &last.collect::<String>()))
            }
        }
    }
}
