//! What the organiser takes away from an event, whatever its game.

pub mod course;
pub mod csv;
