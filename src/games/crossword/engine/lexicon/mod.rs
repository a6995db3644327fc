//! The word map: from a heap of letters, in any order, to the words that use exactly those.
//!
//! A heap's key is the sum of a random number for each letter, so a part of a rack and the tiles on the board
//! are joined by one addition. Nearly every question has the answer no. That comes from small filters, one
//! for each length and number of blanks, which stay in the processor's cache where a table would not.

mod extensions;
mod filter;
mod words;

use std::sync::OnceLock;

pub(super) use self::extensions::Extension;
use self::extensions::Extensions;
use self::filter::Filter;
pub use self::words::Words;
use super::{Letter, SIDE_LIMIT, Variant};

/// SplitMix64's first outputs. The blank's is 0.
const KEYS: [u64; 64] = {
    let (mut keys, mut letter) = ([0; 64], 1);
    while letter < 64 {
        let z = (letter as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (keys[letter], letter) = (z ^ (z >> 31), letter + 1);
    }
    keys
};

#[inline]
pub(super) fn key(letter: Letter) -> u64 {
    KEYS[usize::from(letter) % 64]
}

fn key_of(letters: &[Letter]) -> u64 {
    letters.iter().fold(0, |sum, &letter| sum.wrapping_add(key(letter)))
}

pub struct Lexicon {
    shelves: Vec<DataKind>,
    extensions: OnceLock<Extensions>,
}

/// The words of one length.
#[derive(Default)]
pub(super) struct DataKind {
    len: usize,
    /// One more than the highest letter.
    letters: Letter,
    /// End to end, with anagrams side by side.
    words: Vec<Letter>,
    /// Open addressing, with room to spare at the end in place of wrapping round.
    table: Vec<Anagrams>,
    places: u64,
    exact: Filter,
    /// For heaps that lack one letter, and two. A referee never needs them.
    lacking: [OnceLock<Filter>; 2],
}

#[derive(Clone, Copy, Default)]
struct Anagrams {
    key: u64,
    start: u32,
    /// 0 in an empty place.
    end: u32,
}

impl Lexicon {
    pub fn new(words: &Words) -> Self {
        Self {
            shelves: (0..=SIDE_LIMIT).map(|len| DataKind::new(len, words)).collect(),
            extensions: OnceLock::new(),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &[Letter]> {
        self.shelves.iter().flat_map(DataKind::words)
    }

    pub fn allows(&self, word: &[Letter], variant: Variant) -> bool {
        let mut anagrams =
            self.shelves.get(word.len()).into_iter().flat_map(|shelf| shelf.anagrams(key_of(word)));
        anagrams.any(|known| variant == Variant::Wordsmog || known == word)
    }

    /// The set of letters that make `word` valid at the place `hole`, where it has a blank.
    pub(super) fn hooks(&self, word: &[Letter], hole: usize, variant: Variant) -> u64 {
        let (shelf, known) = (self.shelf(word.len()), key_of(word));
        let fits = |found: &[Letter]| {
            variant == Variant::Wordsmog
                || found.iter().zip(word).enumerate().all(|(at, (a, b))| a == b || at == hole)
        };
        let hooks = ones(shelf.completions(known))
            .filter(|&letter| shelf.anagrams(known.wrapping_add(key(letter as Letter))).any(fits));
        hooks.fold(0, |set, letter| set | 1 << letter)
    }

    /// Builds now what would be built at its first use, so that no move pays for it.
    pub fn warm_up(&self) {
        self.extension(0, 0);
        for shelf in &self.shelves {
            shelf.filter(1);
            shelf.filter(2);
        }
    }

    /// What can grow round `len` tiles with this key, in the classic game.
    #[inline]
    pub(super) fn extension(&self, key: u64, len: usize) -> &Extension {
        self.extensions.get_or_init(|| Extensions::of(&self.shelves)).get(self.shelf(len), key)
    }

    #[inline]
    pub(super) fn shelf(&self, len: usize) -> &DataKind {
        &self.shelves[len]
    }
}

impl DataKind {
    fn new(len: usize, words: &Words) -> Self {
        let mut keyed: Vec<_> = words.of_length(len).map(|word| (key_of(word), word)).collect();
        keyed.sort_unstable();
        keyed.dedup();
        let mut shelf = Self { len, places: keyed.len() as u64 * 3 / 2, ..Self::default() };
        let mut keys = Vec::new();
        // The keys come in order, so each goes to its own place or straight after the last.
        for anagrams in keyed.chunk_by(|a, b| a.0 == b.0) {
            let (key, start) = (anagrams[0].0, shelf.words.len() as u32);
            anagrams.iter().for_each(|(_, word)| shelf.words.extend_from_slice(word));
            shelf.table.resize(shelf.table.len().max(shelf.place(key)), Anagrams::default());
            shelf.table.push(Anagrams { key, start, end: shelf.words.len() as u32 });
            keys.push(key);
        }
        Self {
            letters: shelf.words.iter().max().map_or(0, |last| last + 1),
            exact: Filter::of(&keys),
            ..shelf
        }
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        (((key >> 32) * self.places) >> 32) as usize
    }

    fn words(&self) -> impl Iterator<Item = &[Letter]> {
        self.words.chunks_exact(self.len.max(1))
    }

    #[inline]
    fn find(&self, key: u64) -> Option<usize> {
        let first = self.place(key);
        let place =
            first + self.table.get(first..)?.iter().position(|entry| entry.key >= key || entry.end == 0)?;
        (self.table[place].key == key).then_some(place)
    }

    #[inline]
    pub fn anagrams(&self, key: u64) -> std::slice::ChunksExact<'_, Letter> {
        self.find(key)
            .map(|place| &self.table[place])
            .map_or(&[][..], |entry| &self.words[entry.start as usize..entry.end as usize])
            .chunks_exact(self.len.max(1))
    }

    /// The set of letters with which the heap `known` is probably a word.
    #[inline]
    pub fn completions(&self, known: u64) -> u64 {
        (1..self.letters).fold(0, |set, letter| {
            set | u64::from(self.exact.may_hold(known.wrapping_add(key(letter)))) << letter
        })
    }

    pub fn letters(&self) -> std::ops::Range<Letter> {
        1..self.letters
    }

    /// Whether a heap, with so many blanks added, may be a word. There is no filter for more than two.
    #[inline]
    pub fn may_hold(&self, key: u64, blanks: usize) -> bool {
        blanks > 2 || self.filter(blanks).may_hold(key)
    }

    #[inline]
    fn filter(&self, blanks: usize) -> &Filter {
        match blanks.checked_sub(1) {
            None => &self.exact,
            Some(index) => self.lacking[index].get_or_init(|| self.filter_lacking(blanks)),
        }
    }

    #[cold]
    fn filter_lacking(&self, blanks: usize) -> Filter {
        let (mut keys, mut letters) = (Vec::new(), Vec::new());
        for entry in self.table.iter().filter(|entry| entry.end > 0) {
            letters.clear();
            letters.extend_from_slice(&self.words[entry.start as usize..][..self.len]);
            letters.sort_unstable();
            push_lacking(entry.key, &letters, blanks, &mut keys);
        }
        Filter::of(&keys)
    }
}

/// Each way of taking `blanks` of the sorted `letters` from a heap.
fn push_lacking(heap: u64, letters: &[Letter], blanks: usize, keys: &mut Vec<u64>) {
    for at in (0..letters.len()).filter(|&at| at == 0 || letters[at] != letters[at - 1]) {
        match (heap.wrapping_sub(key(letters[at])), blanks) {
            (rest, 1) => keys.push(rest),
            (rest, _) => push_lacking(rest, &letters[at + 1..], blanks - 1, keys),
        }
    }
}

/// The places of the bits that are set, the lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
