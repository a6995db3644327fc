//! File formats for words and leave values: those of other crossword programs, and our own word map.

mod builder;
mod graph;
pub mod klv;
pub mod kwg;
pub mod leave_csv;
#[cfg(test)]
mod tests;
pub mod word_map;

use crate::util::text::decode;

/// This many bytes are enough to tell what kind a file is.
const HEAD: usize = 4096;

/// Whether it is a KWG or a KLV rather than text. Their fourth byte is 0, but so is that of UTF-16.
pub fn is_graph(bytes: &[u8]) -> bool {
    let (head, is_odd) =
        (&bytes[..bytes.len().min(HEAD)], |c: char| c.is_ascii_control() && !c.is_ascii_whitespace());
    bytes.get(3) == Some(&0)
        && match encoding_rs::Encoding::for_bom(head) {
            Some(_) => decode(head).text.contains(is_odd),
            // UTF-16 without its mark is full of zeros too, and is to be refused as text, not as a damaged graph.
            None => head.iter().any(|&byte| byte != 0 && is_odd(byte.into())),
        }
}
