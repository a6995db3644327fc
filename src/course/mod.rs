//! What a lecturer takes from an event: grades for the gradebook, and a page for each entrant.

mod aliases;
mod class;
mod contender;
mod feedback;
mod grades;
mod matching;
mod names;
mod page;
mod portfolio;
mod public;
mod rule;
mod scrambler;
pub mod submission;

pub use self::aliases::{AliasArgs, Aliases, Cast};
pub use self::contender::Results;
pub use self::feedback::Feedback;
pub use self::grades::{Grades, Grading};
pub use self::page::is_feedback;
pub use self::public::PublicResults;
