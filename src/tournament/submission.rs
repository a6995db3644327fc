//! The stored facts about one submission.

use std::time::SystemTime;

use serde::{Deserialize, Serialize, Serializer};

/// A submission without a fault plays as the entrant that has the same origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Submission {
    /// It is named after its folder or file, or after its student in a download.
    pub name: String,
    /// Its path. In a download, this is the path of the download followed by the name.
    pub origin: String,
    /// The SHA-256 of the student's own files, unless they could not be read.
    pub hash: Option<String>,
    /// Why it cannot play, in words that are shown after its name.
    pub fault: Option<String>,
    /// What its build printed.
    pub log: String,
    /// Whether the download marks it as late.
    pub is_late: bool,
    /// When it was handed in, if the download tells.
    #[serde(serialize_with = "as_timestamp")]
    pub handed_in: Option<SystemTime>,
    /// Who handed it in, if the download tells. A team has several.
    #[serde(skip)]
    pub authors: Vec<Author>,
}

/// What a download says about one student.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    pub id: Option<(Platform, String)>,
    pub email: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Canvas,
    Gradescope,
    /// Its id is the name of the student's repository.
    GitHub,
}

fn as_timestamp<S: Serializer>(time: &Option<SystemTime>, serializer: S) -> Result<S::Ok, S::Error> {
    time.and_then(|time| Some(jiff::Timestamp::try_from(time).ok()?.to_string())).serialize(serializer)
}
