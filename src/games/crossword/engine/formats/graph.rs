//! Reads and validates the graph of 32-bit nodes that KWG and KLV files share.

use crate::games::crossword::engine::{Alphabet, Letter};

pub const NODE_LIMIT: usize = 1 << 22;
/// A few hundred nodes can spell more words than any memory holds. The largest real lexicon has 3 million.
const WORD_LIMIT: u32 = 1 << 23;
/// This limits the steps of a walk too, since a path need not end in a word.
const STEP_LIMIT: u32 = 1 << 27;
/// This is longer than any word, and small enough for recursion.
const DEPTH_LIMIT: usize = 64;

#[derive(Clone, Copy)]
pub struct Node(pub u32);

impl Node {
    const IS_LAST: u32 = 1 << 22;
    const ENDS_WORD: u32 = 1 << 23;

    pub fn new(tile: Letter, ends_word: bool, is_last: bool, children: u32) -> Self {
        let flags = (u32::from(ends_word) * Self::ENDS_WORD) | (u32::from(is_last) * Self::IS_LAST);
        Self(u32::from(tile) << 24 | flags | children)
    }

    /// A root has no tile, and only points to the first list of a graph.
    pub fn root(children: u32) -> Self {
        Self::new(0, false, true, children)
    }

    pub fn is_root(self) -> bool {
        self.0 & !(Self::IS_LAST - 1) == Self::IS_LAST
    }

    /// Where its list of children starts, or 0.
    fn children(self) -> usize {
        (self.0 & (Self::IS_LAST - 1)) as usize
    }

    fn tile(self) -> Letter {
        (self.0 >> 24) as Letter
    }

    fn is_last(self) -> bool {
        self.0 & Self::IS_LAST != 0
    }

    fn ends_word(self) -> bool {
        self.0 & Self::ENDS_WORD != 0
    }
}

/// `read` has checked that every list of siblings ends, and that every node points inside the graph.
pub struct Graph(Vec<Node>);

/// How much lies below a node. The counts saturate.
#[derive(Clone, Copy, Default)]
struct Size {
    words: u32,
    steps: u32,
}

#[derive(Clone, Copy)]
enum Visit {
    Unvisited,
    InProgress,
    Done(Size),
}

impl Graph {
    pub fn read(bytes: &[u8], alphabet: &Alphabet) -> Result<Self, String> {
        let (nodes, rest) = bytes.as_chunks();
        if nodes.len() > NODE_LIMIT {
            return Err(format!("it has more than the {NODE_LIMIT} nodes that the format allows"));
        }
        let nodes: Vec<_> = nodes.iter().map(|&node| Node(u32::from_le_bytes(node))).collect();
        if !rest.is_empty() || !nodes.last().is_some_and(|node| node.is_last()) {
            return Err("it is cut short: it ends in the middle of a list of nodes".to_owned());
        }
        for (at, node) in nodes.iter().enumerate() {
            if node.children() >= nodes.len() {
                let (to, len) = (node.children(), nodes.len());
                return Err(format!("it is cut short or damaged: node {at} points to node {to} of {len}"));
            } else if usize::from(node.tile()) >= alphabet.len() {
                return Err(format!(
                    "node {at} has tile {}, and the letter distribution has {} letters; give its own with -ld",
                    node.tile(),
                    alphabet.len() - 1
                ));
            }
        }
        Ok(Self(nodes))
    }

    pub fn has_children(&self, node: usize) -> bool {
        self.first_child(node) != 0
    }

    /// Refuses a loop anywhere below `root`.
    pub fn check(&self, root: usize) -> Result<(), String> {
        self.size_below(root, 0).map(drop)
    }

    /// Visits the words below `root` in alphabetical order, skipping any that has a tile less than `lowest`.
    pub fn each_word(
        &self,
        root: usize,
        lowest: Letter,
        visit: &mut impl FnMut(&[Letter]) -> Result<(), String>,
    ) -> Result<(), String> {
        let size = self.size_below(root, lowest)?;
        if size.words > WORD_LIMIT || size.steps > STEP_LIMIT {
            return Err(format!("it is damaged, or spells more than the limit of {WORD_LIMIT} words"));
        }
        self.walk(self.first_child(root), lowest, &mut Vec::new(), visit)
    }

    fn first_child(&self, node: usize) -> usize {
        self.0.get(node).map_or(0, |node| node.children())
    }

    fn list(&self, start: usize, lowest: Letter) -> impl Iterator<Item = Node> {
        let next = |&at: &usize| (!self.0[at].is_last()).then_some(at + 1);
        let places = std::iter::successors((start != 0).then_some(start), next);
        places.map(|at| self.0[at]).filter(move |node| node.tile() >= lowest)
    }

    fn size_below(&self, root: usize, lowest: Letter) -> Result<Size, String> {
        self.measure(self.first_child(root), lowest, 0, &mut vec![Visit::Unvisited; self.0.len()])
    }

    /// Each list is measured once, so this is quick however many words there are.
    fn measure(
        &self,
        list: usize,
        lowest: Letter,
        depth: usize,
        visits: &mut [Visit],
    ) -> Result<Size, String> {
        match visits[list] {
            Visit::Done(size) => return Ok(size),
            Visit::InProgress => return Err(format!("it is damaged: it loops back to node {list}")),
            Visit::Unvisited if depth > DEPTH_LIMIT => return Err(too_deep()),
            Visit::Unvisited => visits[list] = Visit::InProgress,
        }
        // `read` cannot check this, since some programs pad between the lists with unused nodes.
        if !self.list(list, 0).is_sorted_by(|a, b| a.tile() < b.tile()) {
            return Err(format!("it is damaged: the tiles from node {list} on are out of order"));
        }
        let mut size = Size::default();
        for node in self.list(list, lowest) {
            let below = self.measure(node.children(), lowest, depth + 1, visits)?;
            size.words = size.words.saturating_add(below.words).saturating_add(node.ends_word().into());
            size.steps = size.steps.saturating_add(below.steps).saturating_add(1);
        }
        visits[list] = Visit::Done(size);
        Ok(size)
    }

    fn walk(
        &self,
        list: usize,
        lowest: Letter,
        word: &mut Vec<Letter>,
        visit: &mut impl FnMut(&[Letter]) -> Result<(), String>,
    ) -> Result<(), String> {
        // `measure` may have reached this list only by a shorter path, so the depth is checked again.
        if word.len() > DEPTH_LIMIT {
            return Err(too_deep());
        }
        for node in self.list(list, lowest) {
            word.push(node.tile());
            if node.ends_word() {
                visit(word)?;
            }
            if node.children() != 0 {
                self.walk(node.children(), lowest, word, visit)?;
            }
            word.pop();
        }
        Ok(())
    }
}

fn too_deep() -> String {
    format!("it is damaged: it has a word of more than {DEPTH_LIMIT} tiles")
}
