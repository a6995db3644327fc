//! The rules of each game, behind one trait.

pub mod chess;
#[cfg(feature = "server")]
pub mod crossword;
pub mod custom;
mod deal;
mod ending;
mod estimate;
pub mod hex;
pub mod hexboard;
pub mod khex;
mod opening;
pub mod path;
mod seat;
mod setup;
mod sight;

use std::sync::Arc;

pub use deal::Deal;
pub use ending::{Cost, Ending, Outcome, Reason};
pub use estimate::{Estimate, Worth};
pub use opening::{Books, Misprint, Opening};
pub use seat::Seat;
use serde_json::{Value, json};
pub use setup::{Files, Hints, ReadBytes, Setup};
pub use sight::Sight;

/// A setup that has been read, and starts any number of games.
pub trait Rules: Send + Sync {
    fn start(&self) -> Box<dyn Game>;

    /// The same for a fixture. A game of chance takes all of its chance from `deal`.
    fn deal(&self, _deal: Deal) -> Box<dyn Game> {
        self.start()
    }

    /// A game from an opening's position, in a game whose books have positions.
    fn start_at(&self, _position: &str) -> Option<Box<dyn Game>> {
        None
    }

    /// A game that is rigged so that the second seat's first try collides, in a game with collisions.
    fn start_with_ambush(&self) -> Option<Box<dyn Game>> {
        None
    }

    fn books(&self) -> Option<&dyn Books> {
        None
    }

    /// Builds now whatever its first game would have to wait for. It may block.
    fn warm_up(&self) {}

    /// Whether a hidden game has a `public_picture`, and so may be watched.
    fn has_public_board(&self) -> bool {
        false
    }

    fn length(&self) -> Length;
}

/// How many turns a long game has, both seats' together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length {
    pub turns: u32,
    /// Whether no game can have more.
    pub is_bound: bool,
}

/// One game in progress.
pub trait Game: Send + Sync {
    fn status(&self) -> Status;

    /// Takes the move of the seat whose turn it is, as that seat wrote it.
    fn play(&mut self, text: &str) -> Ruling;

    /// The line that a referee program must answer before `text` is played, or without a text,
    /// before the first move. A game that rules by itself has none.
    fn question(&self, _text: Option<&str>) -> Option<String> {
        None
    }

    /// Takes the answer to a `question`, or says what is wrong with it.
    fn hear(&mut self, _answer: &str) -> Result<(), String> {
        Ok(())
    }

    /// Why the seat to move is trying again, in a game that has words for it.
    fn refusal(&self) -> Option<&str> {
        None
    }

    /// Takes the score, or the lack of one, that came with the move that has just stood.
    fn weigh(&mut self, _estimate: Option<Estimate>) {}

    /// Whether `seat` could still win. If not, its opponent's loss on time is a draw.
    fn can_win(&self, _seat: Seat) -> bool {
        true
    }

    /// A person's move as an agent would write it, or what is wrong with it, judging only by what
    /// its seat may know.
    fn vet(&self, text: &str) -> Result<String, String>;

    /// What both seats are told before the first move.
    fn briefing(&self) -> Arc<str>;

    /// The moves so far, in a game that hides none of them.
    fn moves(&self) -> &[String] {
        &[]
    }

    /// What `seat` may know of its opponent's last move.
    fn news(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// The game as `viewer` may see it, drawn for a person.
    fn view(&self, viewer: Viewer) -> String;

    /// What a page draws that never changes. Its `board` says which kind of drawing.
    fn scenery(&self) -> Value {
        json!({"board": "text"})
    }

    /// The game as `viewer` may see it, for a page to draw.
    fn picture(&self, viewer: Viewer) -> Value {
        json!({"text": self.view(viewer)})
    }

    /// What anyone may see of a hidden game while it is live. Both seats know all of it.
    fn public_picture(&self) -> Value {
        Value::Null
    }

    /// The best moves for the seat to move, for a page to list once the game is over. The work is brief.
    fn best_moves(&self) -> Vec<Value> {
        Vec::new()
    }

    /// The moves that are offered to the seat to move, where its view cannot tell them.
    fn choices(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the first seat has paid, in a game that is judged by cost.
    fn cost(&self) -> Option<Cost> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    ToMove(Seat),
    Over(Ending),
}

/// What became of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It was played, and reads so in the game's own notation.
    Stood(String),
    /// It was not played and the same seat tries again. A try that revealed something is named.
    Again(Option<String>),
    /// It was ignored, and the turn passes.
    Passed,
    /// It lost the game. The words follow the loser's name.
    Lost(Reason, String),
}

impl Ruling {
    fn resigned() -> Self {
        Self::Lost(Reason::Resign, "resigned".to_owned())
    }
}

/// What the standings count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    EachGame,
    /// A contest of two legs with the seats exchanged, which the lower cost wins.
    LowerCostOfPair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    /// Sees everything: the organiser, and anyone once the game is over.
    Referee,
}
