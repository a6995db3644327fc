//! Builds a minimal word graph one word at a time, without ever holding the whole trie.

use std::collections::HashMap;

use super::graph::{NODE_LIMIT, Node};
use crate::games::crossword::engine::Letter;

/// A list of siblings, by the number of its first entry. 0 is the empty list.
type List = u32;

/// Equal lists share one entry, and so do equal tails of lists.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Entry {
    tile: Letter,
    ends_word: bool,
    children: List,
    rest: List,
}

pub struct Builder {
    entries: Vec<Entry>,
    known: HashMap<Entry, List>,
    /// For each depth of the last word, the siblings so far. These lists may still grow.
    open: Vec<Vec<Entry>>,
    last: Vec<Letter>,
    roots: Vec<List>,
}

impl Builder {
    pub fn new() -> Self {
        let entries = vec![Entry::default()];
        Self { entries, known: HashMap::new(), open: Vec::new(), last: Vec::new(), roots: Vec::new() }
    }

    /// Words must be added in alphabetical order, without repeats.
    pub fn add(&mut self, word: &[Letter]) {
        let shared = word.iter().zip(&self.last).take_while(|(a, b)| a == b).count();
        self.close_below(shared);
        self.open.resize(self.open.len().max(word.len()), Vec::new());
        for (depth, &tile) in word.iter().enumerate().skip(shared) {
            self.open[depth].push(Entry { tile, ends_word: depth + 1 == word.len(), ..Entry::default() });
        }
        word.clone_into(&mut self.last);
    }

    /// Makes the next root from the words that were added since the last call.
    pub fn end_graph(&mut self) {
        self.close_below(0);
        let root = self.close(0);
        self.roots.push(root);
        self.last.clear();
    }

    fn close_below(&mut self, depth: usize) {
        for depth in (depth + 1..self.last.len()).rev() {
            let children = self.close(depth);
            if let Some(parent) = self.open[depth - 1].last_mut() {
                parent.children = children;
            }
        }
    }

    fn close(&mut self, depth: usize) -> List {
        let mut rest = 0;
        // Past the limit `finish` refuses anyway, so memory need not grow.
        while let Some(entry) = self.open.get_mut(depth).and_then(Vec::pop) {
            if self.entries.len() <= NODE_LIMIT {
                let entry = Entry { rest, ..entry };
                rest = *self.known.entry(entry).or_insert_with(|| {
                    self.entries.push(entry);
                    self.entries.len() as List - 1
                });
            }
        }
        rest
    }

    /// Writes the roots and then the lists. A list that is the tail of another is not written again.
    pub fn finish(self) -> Result<Vec<u8>, String> {
        let mut is_tail = vec![false; self.entries.len()];
        self.entries.iter().for_each(|entry| is_tail[entry.rest as usize] = true);
        let rest = |&at: &usize| Some(self.entries[at].rest as usize).filter(|&rest| rest != 0);
        let heads = (1..self.entries.len()).rev().filter(|&at| !is_tail[at]);
        let order: Vec<_> =
            heads.flat_map(|head| std::iter::successors(Some(head), rest)).take(NODE_LIMIT).collect();
        if self.roots.len() + order.len() > NODE_LIMIT {
            return Err(format!("it would take more than the {NODE_LIMIT} nodes that the format allows"));
        }
        let mut places = vec![0; self.entries.len()];
        (self.roots.len() as u32..).zip(&order).for_each(|(place, &at)| places[at] = place);
        let node = |entry: Entry| {
            Node::new(entry.tile, entry.ends_word, entry.rest == 0, places[entry.children as usize])
        };
        let roots = self.roots.iter().map(|&root| Node::root(places[root as usize]));
        let nodes = roots.chain(order.iter().map(|&at| node(self.entries[at])));
        Ok(nodes.flat_map(|node| node.0.to_le_bytes()).collect())
    }
}
