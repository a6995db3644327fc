//! What the agents of a custom game are told, besides their views.

use super::Custom;
use crate::game::Knowledge;

impl Knowledge for Custom {
    fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    fn choices(&self) -> Vec<String> {
        self.legal.clone()
    }
}
