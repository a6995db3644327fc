//! Positions and moves as text.

pub mod cgp;
pub mod gcg;
#[cfg(test)]
mod tests;
pub mod ucgi;
