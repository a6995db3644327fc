//! Words and leave values as files: those of other crossword programs, and our own word map.

mod builder;
mod graph;
pub mod klv;
pub mod kwg;
pub mod leave_csv;
#[cfg(test)]
mod tests;
pub mod word_map;

use crate::base::text::decode;

/// Enough of a file to tell what kind it is.
const HEAD: usize = 4096;

/// Whether it is a KWG or a KLV rather than text. Their fourth byte is 0, but so is that of UTF-16.
pub fn is_graph(bytes: &[u8]) -> bool {
    let is_odd = |c: char| c.is_ascii_control() && !c.is_ascii_whitespace();
    bytes.get(3) == Some(&0) && decode(&bytes[..bytes.len().min(HEAD)]).contains(is_odd)
}
