//! KWG: a lexicon as a DAWG below node 0, a GADDAG below node 1, or both.

use super::builder::Builder;
use super::graph::{Graph, Node};
use crate::games::crossword::engine::{Alphabet, Letter, Words};

const DAWG: usize = 0;
const GADDAG: usize = 1;
/// A GADDAG path is the reversed start of a word, then this separator, then the rest of the word.
const SEPARATOR: Letter = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphKind {
    Both,
    Dawg,
    Gaddag,
    /// A DAWG of each word's sorted letters, for wordsmog.
    Anagrams,
}

/// Whether the file starts like a KWG.
pub fn is_one(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|&node| Node(u32::from_le_bytes(node)).is_root())
        && super::is_graph(bytes)
}

/// Reads the words of the DAWG, or those of the GADDAG if the file has no DAWG.
pub fn read(bytes: &[u8], alphabet: &Alphabet) -> Result<Words, String> {
    let (graph, mut words) = (Graph::read(bytes, alphabet)?, Words::default());
    graph.check(GADDAG)?;
    if graph.has_children(DAWG) {
        graph.each_word(DAWG, 0, &mut |word| {
            if word.contains(&SEPARATOR) {
                return Err("it is damaged: a word in it has a blank".to_owned());
            }
            words.push(word);
            Ok(())
        })?;
    } else {
        // The paths without a separator are the whole words, reversed.
        graph.each_word(GADDAG, SEPARATOR + 1, &mut |reversed| {
            words.push(&Vec::from_iter(reversed.iter().rev().copied()));
            Ok(())
        })?;
    }
    words.unless_empty()
}

pub fn write(words: &Words, kind: GraphKind) -> Result<Vec<u8>, String> {
    let mut builder = Builder::new();
    match kind {
        GraphKind::Both | GraphKind::Dawg => words.sorted().into_iter().for_each(|word| builder.add(word)),
        GraphKind::Anagrams => words.alphabetised().sorted().into_iter().for_each(|word| builder.add(word)),
        GraphKind::Gaddag => {}
    }
    builder.end_graph();
    if matches!(kind, GraphKind::Both | GraphKind::Gaddag) {
        add_gaddag(&mut builder, &words.sorted());
    }
    builder.end_graph();
    builder.finish()
}

/// Adds the paths for one first tile at a time, since all paths together are ten times the size of the words.
fn add_gaddag(builder: &mut Builder, words: &[&[Letter]]) {
    for first in 1..=words.iter().copied().flatten().copied().max().unwrap_or(0) {
        let (mut tiles, mut spans) = (Vec::new(), Vec::new());
        for word in words {
            for at in (0..word.len()).filter(|&at| word[at] == first) {
                let (start, (head, rest)) = (tiles.len(), word.split_at(at + 1));
                tiles.extend(head.iter().rev());
                tiles.extend((!rest.is_empty()).then_some(SEPARATOR));
                tiles.extend(rest);
                spans.push(start..tiles.len());
            }
        }
        let mut paths: Vec<_> = spans.into_iter().map(|span| &tiles[span]).collect();
        paths.sort_unstable();
        paths.into_iter().for_each(|path| builder.add(path));
    }
}
