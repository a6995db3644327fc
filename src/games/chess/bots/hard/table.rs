//! The transposition table, which holds what this game's searches have found out about each position.

use cozy_chess::{Move, Piece, Square};

/// 64 KiB.
const FEWEST_ENTRIES: u64 = 1 << 12;
/// 8 MiB.
const MOST_ENTRIES: u64 = 1 << 19;
/// An entry keeps the number of its search, modulo this.
const AGES: u8 = 64;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// There is no score, but only an evaluation.
    Unknown,
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<Move>,
    pub score: i32,
    pub evaluation: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether the true score is known to be at least `score`.
    pub fn reaches(&self, score: i32) -> bool {
        matches!(self.bound, Bound::Exact | Bound::AtLeast) && self.score >= score
    }

    /// Whether the true score is known to be at most `score`.
    pub fn stays_within(&self, score: i32) -> bool {
        matches!(self.bound, Bound::Exact | Bound::AtMost) && self.score <= score
    }

    /// The stored score if it is known to be nearer to the truth than `guess`, and otherwise `guess`.
    pub fn improve(&self, guess: i32) -> i32 {
        if self.reaches(guess) || self.stays_within(guess) { self.score } else { guess }
    }

    fn pack(self, age: u8) -> u64 {
        let best = self.best.map_or(0, |Move { from, to, promotion }| {
            from as u16 | (to as u16) << 6 | promotion.map_or(0, |piece| piece as u16) << 12
        });
        let rest = self.depth as u16 | (self.bound as u16) << 8 | u16::from(age) << 10;
        let fields = [best, self.score as u16, self.evaluation as u16, rest];
        fields.into_iter().rev().fold(0, |bits, field| bits << 16 | u64::from(field))
    }

    fn unpack(bits: u64) -> (Self, u8) {
        let [best, score, evaluation, rest] = [0, 16, 32, 48].map(|shift| (bits >> shift) as u16 as usize);
        let best = (best != 0).then(|| Move {
            from: Square::index(best & 63),
            to: Square::index(best >> 6 & 63),
            promotion: Piece::try_index(best >> 12).filter(|&piece| piece != Piece::Pawn),
        });
        let bound = [Bound::Unknown, Bound::Exact, Bound::AtLeast, Bound::AtMost][rest >> 8 & 3];
        let (score, evaluation) = ((score as i16).into(), (evaluation as i16).into());
        (Self { best, score, evaluation, depth: rest as i32 & 255, bound }, (rest >> 10) as u8)
    }
}

#[derive(Default)]
pub struct TranspositionTable {
    /// Each is a hash and a packed entry. Plain zeros are allocated without being written.
    slots: Vec<[u64; 2]>,
    age: u8,
}

impl TranspositionTable {
    /// Gets ready for a search of about so many `nodes`. The table is replaced only if it is far too small.
    pub fn start_search(&mut self, nodes: u64) {
        let wanted = nodes.saturating_mul(2).clamp(FEWEST_ENTRIES, MOST_ENTRIES).next_power_of_two() as usize;
        if wanted > 2 * self.slots.len() {
            self.slots = vec![[0; 2]; wanted];
        }
        self.age = (self.age + 1) % AGES;
    }

    fn place(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    pub fn get(&self, hash: u64) -> Option<Entry> {
        let [stored, bits] = self.slots[self.place(hash)];
        (stored == hash).then(|| Entry::unpack(bits).0)
    }

    /// Stores `entry`, unless this search has put a much deeper one in its place.
    pub fn put(&mut self, hash: u64, mut entry: Entry) {
        let place = self.place(hash);
        let [stored, bits] = self.slots[place];
        let (old, age) = Entry::unpack(bits);
        if stored == hash {
            entry.best = entry.best.or(old.best);
        }
        let is_recent = age == self.age || stored == hash;
        if !is_recent || entry.bound == Bound::Exact || entry.depth + 4 > old.depth {
            self.slots[place] = [hash, entry.pack(self.age)];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_as_it_was_stored() {
        let mut table = TranspositionTable::default();
        table.start_search(1);
        for (hash, best, score, bound) in [
            (1, "h7h8n", -29_990, Bound::AtMost),
            (2, "a1h8", 29_990, Bound::AtLeast),
            (3, "", 0, Bound::Exact),
        ] {
            let entry = Entry { best: best.parse().ok(), score, evaluation: -7, depth: 100, bound };
            table.put(hash, entry);
            assert_eq!((table.get(hash), table.get(hash + FEWEST_ENTRIES)), (Some(entry), None));
        }
    }

    #[test]
    fn the_size_follows_the_search_up_to_eight_mebibytes() {
        let mut table = TranspositionTable::default();
        for (nodes, bytes) in [(0, 64 << 10), (20_000, 1 << 20), (5, 1 << 20), (u64::MAX, 8 << 20)] {
            table.start_search(nodes);
            assert_eq!(size_of_val(&table.slots[..]), bytes);
        }
    }
}
