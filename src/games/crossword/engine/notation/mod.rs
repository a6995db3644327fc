//! Positions and moves as text.

pub mod cgp;
pub mod gcg;
#[cfg(test)]
mod tests;
pub mod ucgi;

/// Splits off the first word, and trims the rest.
fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
