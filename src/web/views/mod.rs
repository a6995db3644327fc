//! The JSON of each page, for the API and the exported site alike. docs/web.md describes it.

pub mod event;
pub mod game;

use serde_json::Value;

use crate::hall::server::{PageTokens, is_same_secret};
use crate::store::Entrant;

/// Who is asking.
#[derive(Clone, Default)]
pub enum Reader {
    #[default]
    Public,
    Organiser,
    /// Someone with a token that may be an entrant's pass.
    Bearer(PageTokens, String),
}

impl Reader {
    pub fn new(passes: &PageTokens, token: Option<&str>) -> Self {
        match token {
            Some(token) if is_same_secret(token, passes.organiser()) => Self::Organiser,
            Some(token) => Self::Bearer(passes.clone(), token.to_owned()),
            None => Self::Public,
        }
    }

    pub fn is_organiser(&self) -> bool {
        matches!(self, Self::Organiser)
    }

    fn owns(&self, entrant: &Entrant) -> bool {
        matches!((self, &entrant.key), (Self::Bearer(passes, token), Some(key)) if is_same_secret(token, &passes.of_entrant(key)))
    }

    fn may_read_logs_of(&self, entrant: &Entrant) -> bool {
        self.is_organiser() || self.owns(entrant)
    }
}

/// One object with the fields of both.
pub fn merged(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}
