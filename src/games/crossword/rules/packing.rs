//! A word list as one short line of ASCII: in order, each word as the number of letters that it shares with the
//! one before, and then the rest. Events are stored and found again by this, so it must never change.

use crate::games::crossword::engine::{Alphabet, SIDE_LIMIT, Words};

const NONE_SHARED: u8 = b'#';
const BEFORE_A: u8 = b'A' - 1;

pub fn pack(words: &Words) -> String {
    let (mut text, mut last) = (String::new(), &[][..]);
    for word in words.sorted() {
        let shared = word.iter().zip(last).take_while(|(a, b)| a == b).count();
        text.push(char::from(NONE_SHARED + shared as u8));
        text.extend(word[shared..].iter().map(|letter| char::from(BEFORE_A + letter)));
        last = word;
    }
    text
}

/// Whether `unpack` can read it.
pub fn is_sound(text: &str, alphabet: &Alphabet) -> bool {
    let counts = NONE_SHARED..=NONE_SHARED + SIDE_LIMIT as u8;
    let letters = BEFORE_A + 1..BEFORE_A + alphabet.letters().end;
    text.bytes().all(|byte| letters.contains(&byte) || counts.contains(&byte))
}

pub fn unpack(text: &str) -> Words {
    let (mut words, mut word) = (Words::default(), Vec::new());
    for byte in text.bytes().chain([NONE_SHARED]) {
        if byte > BEFORE_A {
            word.push(byte - BEFORE_A);
        } else {
            words.push(&word);
            word.truncate(usize::from(byte - NONE_SHARED));
        }
    }
    words
}
