//! Node numbers, as files and agents write them.

/// A node's number.
pub type Label = u128;

/// The words of a line, between any of the separators that people and spreadsheets use.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| matches!(c, ',' | ';' | '"') || c.is_whitespace()).filter(|word| !word.is_empty())
}

pub fn label(word: &str) -> Option<Label> {
    word.parse().ok().filter(|_| !word.starts_with('+'))
}

/// The two words of a line that has exactly two.
pub fn two_words(line: &str) -> Option<[&str; 2]> {
    let mut words = words(line);
    let two = [words.next()?, words.next()?];
    words.next().is_none().then_some(two)
}
