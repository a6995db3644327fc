//! The answers of the API, which an exported site holds too. docs/reference/web.md describes them.

pub mod event;
pub mod game;
pub mod game_row;
pub mod hall;

use crate::game::Seat;
use crate::games::Plan;
use crate::hall::server::{PageTokens, is_same_secret};
use crate::store::Entrant;

pub fn seat_names(plan: &Plan) -> Vec<&'static str> {
    Seat::all(plan.seats()).map(|seat| plan.seat_name(seat)).collect()
}

/// Who sent a request.
pub enum Caller {
    Public,
    Organiser,
    /// Someone with another token, which may be that of an entrant's owner.
    Bearer(PageTokens, String),
}

impl Caller {
    pub fn new(tokens: &PageTokens, token: Option<&str>) -> Self {
        match token {
            Some(token) if is_same_secret(token, tokens.organiser()) => Self::Organiser,
            Some(token) => Self::Bearer(tokens.clone(), token.to_owned()),
            None => Self::Public,
        }
    }

    pub fn is_organiser(&self) -> bool {
        matches!(self, Self::Organiser)
    }

    fn owns(&self, entrant: &Entrant) -> bool {
        match (self, &entrant.key) {
            (Self::Bearer(tokens, token), Some(key)) => is_same_secret(token, &tokens.of_entrant(key)),
            _ => false,
        }
    }

    fn may_read_logs_of(&self, entrant: &Entrant) -> bool {
        self.is_organiser() || self.owns(entrant)
    }
}
