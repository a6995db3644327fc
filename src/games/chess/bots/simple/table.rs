//! The transposition table, which holds what earlier searches found out about each position.

use cozy_chess::Move;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub hash: u64,
    pub best: Move,
    pub score: i16,
    pub depth: i8,
    pub bound: Bound,
}

/// A newer entry always takes the place of an older.
pub struct TranspositionTable(Vec<Option<Entry>>);

impl TranspositionTable {
    pub fn new(bits: u32) -> Self {
        Self(vec![None; 1 << bits])
    }

    fn place(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }

    pub fn get(&self, hash: u64) -> Option<Entry> {
        self.0[self.place(hash)].filter(|entry| entry.hash == hash)
    }

    pub fn put(&mut self, entry: Entry) {
        let place = self.place(entry.hash);
        self.0[place] = Some(entry);
    }
}
