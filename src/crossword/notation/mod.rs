//! Positions and moves as text.

pub mod cgp;
#[cfg(test)]
mod tests;
pub mod ucgi;
