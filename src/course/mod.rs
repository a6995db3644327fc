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

pub use aliases::{Aliases, Cast};
pub use contender::Results;
pub use feedback::Feedback;
pub use grades::{Grades, Grading};
pub use page::is_feedback;
pub use public::PublicResults;
