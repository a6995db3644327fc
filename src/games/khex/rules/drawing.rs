//! Kriegspiel Hex as text and for the page. A seat is shown only the stones that it knows of.

use serde_json::Value;

use super::Khex;
use crate::game::{Drawing, Viewer};
use crate::games::hex::board::{Board, LEGEND};

impl Khex {
    fn seen_by(&self, viewer: Viewer) -> &Board {
        match viewer {
            Viewer::Seat(seat) => &self.known[seat],
            Viewer::Referee => &self.board,
        }
    }
}

impl Drawing for Khex {
    fn view(&self, viewer: Viewer) -> String {
        format!("{}\n{LEGEND}", self.seen_by(viewer))
    }

    fn board_layout(&self) -> Value {
        self.board.board_layout()
    }

    fn picture(&self, viewer: Viewer) -> Value {
        self.seen_by(viewer).picture()
    }
}
