//! What can grow round a word that is on the board. Few words extend far, so this rules out most slots through one.

use super::{DataKind, key};
use crate::games::crossword::engine::Letter;

/// Places from this one on count as one.
const FAR: usize = 7;

/// Holds for every order of the word's letters, so for a phony too.
#[derive(Clone, Copy, Default)]
pub struct Extension {
    /// The sets of letters that can come just before it, and just after.
    pub before: u64,
    pub after: u64,
    lengths: [u32; FAR + 1],
}

impl Extension {
    pub const ANY: Self = Self { before: u64::MAX, after: u64::MAX, lengths: [u32::MAX; FAR + 1] };

    /// The set of lengths of the words in which it starts at `place`.
    #[inline]
    pub fn lengths(&self, place: usize) -> u32 {
        self.lengths[place.min(FAR)]
    }
}

pub struct Extensions {
    /// For each place in each shelf's table, a place in `found`.
    numbers: Vec<Vec<u32>>,
    /// The first is that of all words that are part of no other.
    found: Vec<Extension>,
}

impl Extensions {
    pub(super) fn of(shelves: &[DataKind]) -> Self {
        let numbers = shelves.iter().map(|shelf| vec![0; shelf.table.len()]).collect();
        let (mut extensions, mut parts) = (Self { numbers, found: vec![Extension::default()] }, Vec::new());
        // A length at a time, so that its filter stays in the cache.
        for shelf in shelves.iter().filter(|shelf| !shelf.words.is_empty()) {
            for word in shelves[shelf.len + 1..].iter().flat_map(DataKind::words) {
                let mut heap = super::key_of(&word[..shelf.len - 1]);
                for (start, part) in word.windows(shelf.len).enumerate() {
                    heap = heap.wrapping_add(key(part[shelf.len - 1]));
                    parts.extend(shelf.exact.may_hold(heap).then_some((heap, start)));
                    heap = heap.wrapping_sub(key(part[0]));
                }
                parts.drain(..).for_each(|(heap, start)| extensions.note(shelf, heap, word, start));
            }
        }
        extensions
    }

    fn note(&mut self, shelf: &DataKind, heap: u64, word: &[Letter], start: usize) {
        let Some(place) = shelf.find(heap) else { return };
        let number = &mut self.numbers[shelf.len][place];
        if *number == 0 {
            *number = self.found.len() as u32;
            self.found.push(Extension::default());
        }
        let (extension, set_of) =
            (&mut self.found[*number as usize], |at: usize| word.get(at).map_or(0, |letter| 1 << letter));
        extension.before |= set_of(start.wrapping_sub(1));
        extension.after |= set_of(start + shelf.len);
        extension.lengths[start.min(FAR)] |= 1 << word.len();
    }

    /// Of tiles that spell no word in any order, nothing is known.
    #[inline]
    pub(super) fn get(&self, shelf: &DataKind, heap: u64) -> &Extension {
        shelf.find(heap).map_or(&Extension::ANY, |place| &self.found[self.numbers[shelf.len][place] as usize])
    }
}
