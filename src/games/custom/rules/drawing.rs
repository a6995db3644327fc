//! A custom game is shown as the text that its referee program gives, and as its SVG if it gives one.

use serde_json::{Value, json};

use super::Custom;
use crate::game::{Drawing, Viewer};

impl Drawing for Custom {
    fn view(&self, viewer: Viewer) -> String {
        let own = match viewer {
            Viewer::Seat(seat) => self.texts.seats.get(seat as usize),
            Viewer::Referee => None,
        };
        own.or(self.texts.whole.as_ref()).cloned().unwrap_or_default()
    }

    fn board_layout(&self) -> Value {
        json!({"board": "custom"})
    }

    fn picture(&self, viewer: Viewer) -> Value {
        let whole = self.pictures.whole.as_ref();
        let (seat, svg) = match viewer {
            // A referee that gives each seat its own text has something to hide, even if it has not said so.
            Viewer::Seat(seat) => {
                let own = self.pictures.seats.get(seat as usize);
                (Some(seat), own.or(whole.filter(|_| self.texts.seats.is_empty())))
            }
            Viewer::Referee => (None, whole),
        };
        let mut picture = json!({"text": self.view(viewer), "seat": seat});
        if let Some(svg) = svg {
            picture["svg"] = json!(svg);
        }
        picture
    }
}
