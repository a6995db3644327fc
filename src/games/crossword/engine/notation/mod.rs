//! Positions and moves as text.

pub mod cgp;
pub mod gcg;
#[cfg(test)]
mod tests;
pub mod ucgi;

/// What comes before the first space, and the rest without the space around it.
fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
