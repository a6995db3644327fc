//! The slots that are worth trying, the most promising first.

use crate::games::crossword::engine::{Equity, POINT};

/// A rough order works as well as an exact one, so a bucket sort is used.
const BUCKETS: usize = 128;
const BUCKET_WIDTH: Equity = 2048;
const LEAST: Equity = -20 * POINT;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub bound: Equity,
    /// The slot's first gap, and how many it has.
    pub first: u16,
    pub size: u8,
}

#[derive(Default)]
pub struct Queue {
    entries: Vec<Entry>,
    len: usize,
    sorted: Vec<Entry>,
}

impl Queue {
    /// Empties the queue, and makes room for this many offers.
    pub fn reset(&mut self, offers: usize) {
        self.len = 0;
        self.entries.resize(self.entries.len().max(offers + 1), Entry::default());
    }

    /// This avoids a branch, which the processor could not predict.
    #[inline]
    pub fn offer(&mut self, entry: Entry, is_taken: bool) {
        self.entries[self.len] = entry;
        self.len += usize::from(is_taken);
    }

    pub fn sort(&mut self) {
        let (entries, mut starts) = (&self.entries[..self.len], [0u16; BUCKETS]);
        entries.iter().for_each(|entry| starts[bucket(entry.bound)] += 1);
        starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
        self.sorted.resize(self.len, Entry::default());
        for entry in entries {
            let start = &mut starts[bucket(entry.bound)];
            self.sorted[usize::from(*start)] = *entry;
            *start += 1;
        }
    }

    pub fn sorted(&self) -> &[Entry] {
        &self.sorted
    }
}

/// Whether nothing after this entry can reach `min_equity`.
#[inline]
pub fn is_past(entry: &Entry, min_equity: Equity) -> bool {
    bucket(entry.bound) > bucket(min_equity)
}

#[inline]
fn bucket(bound: Equity) -> usize {
    BUCKETS
        - 1
        - (bound.clamp(LEAST, LEAST + BUCKET_WIDTH * (BUCKETS as Equity - 1)) - LEAST) as usize
            / BUCKET_WIDTH as usize
}
