//! Our own lexicon file. It holds the words as tile numbers in the word map's order, so loading needs no parsing and
//! little sorting. docs/reference/crossword-files.md has the layout.

use crate::games::crossword::engine::{Alphabet, Letter, Lexicon, SIDE_LIMIT, Words};
use crate::util::digest;
use crate::util::text::quote;

const MAGIC: &str = "matchhall wordmap ";
const VERSION: &str = "1";

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC.as_bytes())
}

/// The letters that the tile numbers stand for. Their counts and values do not affect the words.
fn letters(alphabet: &Alphabet) -> String {
    alphabet.spell(&Vec::from_iter(alphabet.letters().skip(1)))
}

pub fn write(lexicon: &Lexicon, alphabet: &Alphabet) -> Vec<u8> {
    let mut by_length = [const { Vec::<Letter>::new() }; SIDE_LIMIT + 1];
    lexicon.words().for_each(|word| by_length[word.len()].extend_from_slice(word));
    let mut body = Vec::new();
    for (len, words) in by_length.iter().enumerate().filter(|(_, words)| !words.is_empty()) {
        body.push(len as u8);
        body.extend(((words.len() / len) as u32).to_le_bytes());
        body.extend(words);
    }
    [format!("{MAGIC}{VERSION}\n{}\n{}\n", letters(alphabet), digest(&body)).into_bytes(), body].concat()
}

pub fn read(bytes: &[u8], alphabet: &Alphabet) -> Result<Words, String> {
    let damaged = || "it is cut short or damaged; make it again with convert text2wordmap".to_owned();
    let mut parts =
        bytes.strip_prefix(MAGIC.as_bytes()).ok_or_else(damaged)?.splitn(4, |&byte| byte == b'\n');
    let mut line = || parts.next().map(String::from_utf8_lossy).ok_or_else(damaged);
    let version = line()?;
    if version != VERSION {
        let version = quote(&version);
        return Err(format!(
            "it is a word map of version {version}, not {VERSION}; make it again with convert"
        ));
    }
    let (spelt_in, hash) = (line()?, line()?);
    let mut body = parts.next().filter(|body| digest(body) == hash).ok_or_else(damaged)?;
    if spelt_in != letters(alphabet) {
        return Err(format!("its letters are {}; give their distribution with -ld", quote(&spelt_in)));
    }
    let mut words = Words::default();
    while !body.is_empty() {
        body = read_section(body, alphabet, &mut words).ok_or_else(damaged)?;
    }
    words.unless_empty()
}

/// Adds the words of one length, and returns what follows them.
fn read_section<'a>(bytes: &'a [u8], alphabet: &Alphabet, words: &mut Words) -> Option<&'a [u8]> {
    let (&[len, count @ ..], rest) = bytes.split_first_chunk::<5>()?;
    let len = Some(usize::from(len)).filter(|len| (2..=SIDE_LIMIT).contains(len))?;
    let (tiles, rest) = rest.split_at_checked(len.checked_mul(u32::from_le_bytes(count) as usize)?)?;
    let letters = 1..alphabet.letters().end;
    tiles.chunks_exact(len).for_each(|word| words.push(word));
    tiles.iter().all(|tile| letters.contains(tile)).then_some(rest)
}
