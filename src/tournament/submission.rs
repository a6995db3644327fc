//! What is known of one thing that was handed in.

use serde::Serialize;

/// One with no fault plays, as the entrant with the same origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Submission {
    /// After its folder or file.
    pub name: String,
    /// Its path.
    pub origin: String,
    /// The SHA-256 of its files, unless they could not be read.
    pub hash: Option<String>,
    /// Why it cannot play. The words follow its name.
    pub fault: Option<String>,
    /// What its build printed.
    pub log: String,
}
