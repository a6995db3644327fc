//! Caches the plays of each line for each rack. A play changes few lines, and changes them in the same way in many
//! branches of the search, so nearly every list that a position needs is already here.

use std::cmp::Reverse;

use super::NONE;
use super::finder::find;
use super::grid::{Grid, Play};
use super::hand::Places;
use crate::util::random::mix;

const FIRST_SIZE: usize = 1 << 10;
/// At this size, the lists and their plays take about 25 MB for each thread.
const SIZE_LIMIT: usize = 1 << 17;
const PLAYS_A_LIST: usize = 6;

/// The plays that go out come first. Each kind is in order of score, the best first.
#[derive(Clone, Copy, Default)]
pub struct MoveList {
    key: u64,
    start: u32,
    outs: u32,
    len: u32,
    /// The best score of a play that goes out, or `NONE`.
    pub best_out: i32,
    /// The best sum of score and tile values among the plays that do not go out.
    pub best_gain: i32,
    /// The same with the tile values doubled, as they are when the opponent goes out.
    pub doubled_gain: i32,
}

pub struct MoveListCache {
    table: Vec<MoveList>,
    plays: Vec<Play>,
    made: usize,
}

impl MoveListCache {
    pub fn new() -> Self {
        Self { table: vec![MoveList::default(); FIRST_SIZE], plays: Vec::new(), made: 0 }
    }

    /// If the cache is full, this grows it or empties it. No earlier list may be used afterwards.
    #[inline]
    pub fn make_room(&mut self) {
        if self.made > self.table.len() / 2 && self.table.len() < SIZE_LIMIT {
            let larger = vec![MoveList::default(); 2 * self.table.len()];
            for list in std::mem::replace(&mut self.table, larger).into_iter().filter(|list| list.key != 0) {
                let place = self.place(list.key);
                self.table[place] = list;
            }
        } else if self.plays.len() > PLAYS_A_LIST * SIZE_LIMIT {
            self.table.fill(MoveList::default());
            self.plays.clear();
        }
    }

    #[inline]
    pub fn known(&self, grid: &Grid<'_>, player: usize, rack: Places, line: usize) -> Option<&MoveList> {
        let key = key(grid, player, rack, line);
        Some(&self.table[self.place(key)]).filter(|list| list.key == key)
    }

    #[inline]
    pub fn get(&mut self, grid: &Grid<'_>, player: usize, rack: Places, line: usize) -> MoveList {
        self.known(grid, player, rack, line).copied().unwrap_or_else(|| self.make(grid, player, rack, line))
    }

    #[inline]
    pub fn all(&self, list: &MoveList) -> &[Play] {
        &self.plays[list.start as usize..][..list.len as usize]
    }

    /// Returns the plays that go out, and then the others.
    #[inline]
    pub fn split(&self, list: &MoveList) -> (&[Play], &[Play]) {
        self.all(list).split_at(list.outs as usize)
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        key as usize & (self.table.len() - 1)
    }

    #[inline(never)]
    fn make(&mut self, grid: &Grid<'_>, player: usize, rack: Places, line: usize) -> MoveList {
        let start = self.plays.len();
        find(grid, player, rack, line, &mut self.plays);
        let plays = &mut self.plays[start..];
        plays.sort_unstable_by_key(|play| (play.used != rack, Reverse(play.score)));
        let (outs, others) = plays.split_at(plays.partition_point(|play| play.used == rack));
        let most = |weight: i32| {
            let gains = others.iter().map(|play| play.score + weight * grid.hands[player].value(play.used));
            gains.max().unwrap_or(NONE)
        };
        let list = MoveList {
            key: key(grid, player, rack, line),
            start: start as u32,
            outs: outs.len() as u32,
            len: plays.len() as u32,
            best_out: outs.first().map_or(NONE, |play| play.score),
            best_gain: most(1),
            doubled_gain: most(2),
        };
        let place = self.place(list.key);
        (self.table[place], self.made) = (list, self.made + 1);
        list
    }
}

#[inline]
fn key(grid: &Grid<'_>, player: usize, rack: Places, line: usize) -> u64 {
    let whose = usize::from(grid.is_empty()) << 8 | player << 7 | usize::from(rack);
    let lines = (line as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    grid.lines[line].hashes[player] ^ mix(whose as u64).wrapping_add(lines)
}
