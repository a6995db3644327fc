//! A custom game is shown as the text that its referee program gives.

use super::Custom;
use crate::game::{Drawing, Viewer};

impl Drawing for Custom {
    fn view(&self, viewer: Viewer) -> String {
        match (viewer, &self.views.seats) {
            (Viewer::Seat(seat), Some(seats)) => seats[seat].clone(),
            _ => self.views.whole.clone(),
        }
    }
}
