//! Hex as text and for the page.

use serde_json::Value;

use super::{Hex, Swap};
use crate::game::{Drawing, Seat, Viewer};
use crate::games::hex::board;

impl Drawing for Hex {
    fn view(&self, viewer: Viewer) -> String {
        let mut text = format!("{}\n{}", self.position.board(), board::LEGEND);
        if let (Viewer::Seat(seat), Some(last)) = (viewer, self.moves.last()) {
            let colour = ["Black", "White"][self.position.seat_of(seat)];
            text += &format!("\nThe last move was {last}. You are {colour}.");
            if seat == Seat::Second && self.read_move("swap").is_ok() {
                text += " You may answer swap.";
            }
        }
        text
    }

    fn board_layout(&self) -> Value {
        self.position.board().board_layout()
    }

    fn picture(&self, _viewer: Viewer) -> Value {
        let mut picture = self.position.board().picture();
        picture["has_changed_sides"] = (self.position.swap() == Some(Swap::Sides)).into();
        picture
    }
}
