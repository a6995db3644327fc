//! The virtual connections that are kept between two ends, and the rule that makes a full one from half ones.

use crate::games::hex::bots::bitboard::Bitboard;

/// Beyond the first of these counts, a carrier is kept only if it avoids a cell that all the others need.
const FULL_LIMITS: (usize, usize) = (2, 6);
const HALF_LIMITS: (usize, usize) = (5, 10);

#[derive(Clone)]
struct List<const W: usize, const N: usize> {
    len: usize,
    /// The cells that every carrier needs, apart from the end.
    shared: Bitboard<W>,
    items: [Bitboard<W>; N],
}

impl<const W: usize, const N: usize> List<W, N> {
    const EMPTY: Self = Self { len: 0, shared: Bitboard::NONE, items: [Bitboard::NONE; N] };

    fn items(&self) -> &[Bitboard<W>] {
        &self.items[..self.len]
    }

    #[inline]
    fn has_subset_of(&self, cells: Bitboard<W>) -> bool {
        self.items().iter().any(|&item| (item - cells).is_empty())
    }

    #[inline]
    fn has_room_for(&self, cells: Bitboard<W>, free_places: usize) -> bool {
        self.len < free_places || self.len < N && !(self.shared - cells).is_empty()
    }

    fn push(&mut self, cells: Bitboard<W>) {
        self.items[self.len] = cells;
        self.len += 1;
        self.shared = self.shared & cells;
    }

    fn remove_supersets_of(&mut self, cells: Bitboard<W>) {
        let mut kept = 0;
        for index in 0..self.len {
            self.items[kept] = self.items[index];
            kept += usize::from(!(cells - self.items[index]).is_empty());
        }
        self.len = kept;
    }
}

/// If an end is an empty cell, each carrier includes it.
#[derive(Clone)]
pub struct Carriers<const W: usize> {
    end: Bitboard<W>,
    fulls: List<W, { FULL_LIMITS.1 }>,
    halves: List<W, { HALF_LIMITS.1 }>,
}

impl<const W: usize> Carriers<W> {
    pub const EMPTY: Self = Self { end: Bitboard::NONE, fulls: List::EMPTY, halves: List::EMPTY };

    /// `end` is the end that is an empty cell, if there is one.
    pub fn reset(&mut self, end: Bitboard<W>) {
        let any = Bitboard::from_words(|_| u64::MAX) - end;
        (self.end, self.fulls.len, self.halves.len) = (end, 0, 0);
        (self.fulls.shared, self.halves.shared) = (any, any);
    }

    #[inline]
    pub fn wants_full(&self, cells: Bitboard<W>) -> bool {
        self.fulls.has_room_for(cells, FULL_LIMITS.0) && !self.fulls.has_subset_of(cells)
    }

    /// Returns whether it was kept.
    pub fn add_full(&mut self, cells: Bitboard<W>) -> bool {
        self.wants_full(cells) && {
            self.fulls.push(cells);
            true
        }
    }

    pub fn has_half(&self, cells: Bitboard<W>) -> bool {
        self.halves.items().contains(&cells)
    }

    /// Returns whether it was kept. `found` is given the full connections that it completes.
    #[inline]
    pub fn add_half(&mut self, cells: Bitboard<W>, mut found: impl FnMut(Bitboard<W>)) -> bool {
        if !self.wants_full(cells) || self.halves.has_subset_of(cells) {
            return false;
        }
        self.halves.remove_supersets_of(cells);
        if !self.halves.shared.intersects(cells) {
            self.combine(cells, &mut |full| {
                if self.wants_full(full) {
                    found(full);
                }
            });
        }
        self.halves.has_room_for(cells, HALF_LIMITS.0) && {
            self.halves.push(cells);
            true
        }
    }

    /// Half connections make a full one if no single cell is in them all.
    fn combine(&self, cells: Bitboard<W>, found: &mut impl FnMut(Bitboard<W>)) {
        let (mut shared, mut union) = (cells - self.end, cells);
        let mut has_found = false;
        for &other in self.halves.items().iter().filter(|other| !other.intersects(shared)) {
            found(cells | other);
            has_found = true;
        }
        while !has_found {
            let helpful = self.halves.items().iter().filter(|&&other| !(shared - other).is_empty());
            let Some(&best) =
                helpful.min_by_key(|&&other| (other - union).len() + 2 * (other & shared).len())
            else {
                return;
            };
            (shared, union) = (shared & best, union | best);
            if shared.is_empty() {
                found(union);
                has_found = true;
            }
        }
    }
}
