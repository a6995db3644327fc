//! How a game is shown to people, as text and on the page.

use serde_json::{Value, json};

use super::Seat;

pub trait Drawing {
    /// The game as `viewer` may see it, drawn for a person.
    fn view(&self, viewer: Viewer) -> String;

    /// The part of the page's drawing that never changes. Its key `board` names the script that draws it.
    fn board_layout(&self) -> Value {
        json!({"board": "text"})
    }

    /// The game as `viewer` may see it, for a page to draw.
    fn picture(&self, viewer: Viewer) -> Value {
        json!({"text": self.view(viewer)})
    }

    /// What anyone may see of a hidden game while it is played. It must hold only what all seats know.
    fn public_picture(&self) -> Value {
        Value::Null
    }

    /// The best moves for the seat to move, for a page to list once the game is over. This must be quick.
    fn best_moves(&self) -> Vec<Value> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    /// Sees everything: the organiser, and anyone once the game is over.
    Referee,
}
