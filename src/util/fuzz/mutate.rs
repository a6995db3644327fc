//! Changes input in the ways that tend to break parsers.

use crate::util::random::Random;

const SIZE_LIMIT: usize = 16 * 1024;
const AWKWARD_TEXTS: [&str; 30] = [
    "0",
    "-1",
    "255",
    "256",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967296",
    "18446744073709551615",
    "1e999",
    "NaN",
    "é",
    "İ",
    "名",
    "\u{feff}",
    "\0",
    "\n",
    "\r",
    " ",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "(",
    ".",
    "/",
    "?",
    ",",
    ";",
];

pub fn mutate(corpus: &[Vec<u8>], random: &mut Random) -> Vec<u8> {
    let mut input = corpus[random.below(corpus.len())].clone();
    for _ in 0..=random.below(3) {
        let (part, other) = (random_range(&input, random), &corpus[random.below(corpus.len())]);
        let awkward = AWKWARD_TEXTS[random.below(AWKWARD_TEXTS.len())].as_bytes().to_vec();
        let (place, text) = match random.below(8) {
            0 => (part, Vec::new()),
            1 => (part.start..input.len(), Vec::new()),
            2 => (part.start..part.start, awkward),
            3 => (word_at(&input, part.start), awkward),
            4 => (part, other[random_range(other, random)].to_vec()),
            5 => (part.clone(), input[part].repeat(1 << random.below(10))),
            kind => {
                let byte = input.get(part.start).map(|byte| {
                    if kind == 6 { byte ^ 1 << random.below(8) } else { random.below(256) as u8 }
                });
                (part.start..input.len().min(part.start + 1), Vec::from_iter(byte))
            }
        };
        input.splice(place, text);
        input.truncate(SIZE_LIMIT);
    }
    input
}

fn random_range(input: &[u8], random: &mut Random) -> std::ops::Range<usize> {
    let (start, most) = (random.below(input.len() + 1), 2 << random.below(5));
    start..input.len().min(start + random.below(most + 1))
}

fn word_at(input: &[u8], at: usize) -> std::ops::Range<usize> {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
    at - input[..at].iter().rev().take_while(is_in_word).count()
        ..at + input[at..].iter().take_while(is_in_word).count()
}
