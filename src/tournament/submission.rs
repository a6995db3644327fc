//! The stored facts about one submission.

use serde::Serialize;

/// A submission without a fault plays as the entrant that has the same origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Submission {
    /// It is named after its folder or file.
    pub name: String,
    /// Its path.
    pub origin: String,
    /// The SHA-256 of its files, unless they could not be read.
    pub hash: Option<String>,
    /// Why it cannot play, in words that are shown after its name.
    pub fault: Option<String>,
    /// What its build printed.
    pub log: String,
}
