//! A letter distribution: which tiles there are, how many, what they score and how they are written.

use super::sheet::{self, Row};
use crate::util::text::quote;

/// A letter's index in its distribution. On a rack, 0 is a blank.
pub type Letter = u8;
pub const BLANK: Letter = 0;
/// This counts the blank. With so few letters, a set of them fits a `u64`, and all leaves fit in memory.
pub(super) const LETTER_LIMIT: usize = 50;
const TILE_LIMIT: usize = 1000;
const VALUE_LIMIT: i32 = 100;
const FACE_LIMIT: usize = 16;

const ENGLISH_COUNTS: [u8; 27] =
    [2, 9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1];
const ENGLISH_VALUES: [u8; 27] =
    [0, 1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10];

/// A tile on the board: a letter, or a blank that stands for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    const BLANK_BIT: u8 = 0x40;

    pub fn real(letter: Letter) -> Self {
        Self(letter)
    }

    pub fn blank(letter: Letter) -> Self {
        Self(letter | Self::BLANK_BIT)
    }

    /// The letter that it stands for on the board.
    pub fn letter(self) -> Letter {
        self.0 & (Self::BLANK_BIT - 1)
    }

    pub fn is_blank(self) -> bool {
        self.0 & Self::BLANK_BIT != 0
    }

    /// The letter that it was on the rack, which is `BLANK` for a blank.
    pub fn origin(self) -> Letter {
        if self.is_blank() { BLANK } else { self.letter() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Face {
    upper: String,
    lower: String,
    count: usize,
    is_vowel: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    faces: Vec<Face>,
    values: [i32; 64],
    /// A quick way from an ASCII character to its tile. It is `None` if any tile takes several characters.
    ascii: Option<[Option<Tile>; 128]>,
}

impl Alphabet {
    pub fn english() -> Self {
        let row = |(upper, (count, value)): (char, (u8, u8))| {
            format!(
                "{upper},{},{count},{value},{}\n",
                upper.to_ascii_lowercase(),
                u8::from("AEIOU".contains(upper))
            )
        };
        let rows = ['?'].into_iter().chain('A'..='Z').zip(ENGLISH_COUNTS.into_iter().zip(ENGLISH_VALUES));
        Self::parse(&rows.map(row).collect::<String>()).expect("the English tiles are sound")
    }

    /// Reads rows of `upper,lower,count,value,isVowel`, the blank's first.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut alphabet = Self { faces: Vec::new(), values: [0; 64], ascii: None };
        let mut rows = sheet::rows(text).peekable();
        // A heading has no numbers.
        rows.next_if(|row| !row.text.contains(|c: char| c == '?' || c.is_ascii_digit()));
        for row in rows {
            alphabet.add(&row).map_err(|why| format!("line {}: {why}", row.number))?;
        }
        if alphabet.len() < 2
            || !(14..=TILE_LIMIT).contains(&alphabet.letters().map(|letter| alphabet.count(letter)).sum())
        {
            return Err(format!(
                "expected a blank's row, at least one letter's, and from 14 to {TILE_LIMIT} tiles in all"
            ));
        }
        if alphabet.faces.iter().all(|face| face.upper.chars().count() == 1) {
            let tile = |byte: usize| alphabet.tile_written(char::from(byte as u8).encode_utf8(&mut [0; 4]));
            alphabet.ascii = Some(std::array::from_fn(tile));
        }
        Ok(alphabet)
    }

    fn add(&mut self, Row { text: line, cells, .. }: &Row<'_>) -> Result<(), String> {
        let cells: Vec<_> = cells.iter().map(|cell| cell.trim_matches(['[', ']'])).collect();
        let expected =
            || format!("expected upper,lower,count,value,isVowel, such as A,a,9,1,1, not {}", quote(line));
        let [upper, lower, count, value, is_vowel @ ("0" | "1"), ..] = cells[..] else {
            return Err(expected());
        };
        let count = count.parse().ok().filter(|&count| count <= TILE_LIMIT).ok_or_else(expected)?;
        let value = value.parse().ok().filter(|value| (0..=VALUE_LIMIT).contains(value));
        let value =
            value.ok_or_else(|| format!("expected a value from 0 to {VALUE_LIMIT} in {}", quote(line)))?;
        // A file that was saved in lower case has the same in both columns.
        let upper = if upper == lower { upper.to_uppercase() } else { upper.to_owned() };
        let lower = if upper == lower { lower.to_lowercase() } else { lower.to_owned() };
        let is_writable = |face: &str| {
            (1..=FACE_LIMIT).contains(&face.len())
                && !face.contains(|c: char| {
                    c.is_whitespace() || c.is_control() || c.is_ascii_digit() || "/.[]?\u{fffd}".contains(c)
                })
        };
        match self.len() {
            0 if upper != "?" => {
                return Err(format!("expected the blank first, as ?,?,2,0,0, not {}", quote(line)));
            }
            0 => {}
            LETTER_LIMIT => return Err(format!("there are more than {LETTER_LIMIT} kinds of tile")),
            _ if !is_writable(&upper) || !is_writable(&lower) || upper == lower => {
                return Err(format!(
                    "expected a letter, and another way to write it for a blank, not {}",
                    quote(line)
                ));
            }
            _ if self.tile_written(&upper).or(self.tile_written(&lower)).is_some() => {
                return Err(format!("{} is there twice", quote(&upper)));
            }
            _ => {}
        }
        self.values[self.faces.len()] = value;
        self.faces.push(Face { upper, lower, count, is_vowel: is_vowel == "1" });
        Ok(())
    }

    /// Returns text that `parse` reads back.
    pub fn to_csv(&self) -> String {
        let row = |(face, value): (&Face, i32)| {
            format!("{},{},{},{value},{}\n", face.upper, face.lower, face.count, u8::from(face.is_vowel))
        };
        self.faces.iter().zip(self.values).map(row).collect()
    }

    /// Counts the kinds of tile, including the blank.
    pub fn len(&self) -> usize {
        self.faces.len()
    }

    /// Whether its letters are those of the built-in words and leaves, whatever their counts and values.
    pub fn is_a_to_z(&self) -> bool {
        self.faces[1..].iter().map(|face| face.upper.clone()).eq(('A'..='Z').map(String::from))
    }

    pub fn letters(&self) -> std::ops::Range<Letter> {
        0..self.len() as Letter
    }

    pub fn count(&self, letter: Letter) -> usize {
        self.faces[usize::from(letter)].count
    }

    pub fn value(&self, letter: Letter) -> i32 {
        self.values[usize::from(letter) % 64]
    }

    pub fn is_vowel(&self, letter: Letter) -> bool {
        self.faces[usize::from(letter)].is_vowel
    }

    /// A tile as it is printed on itself, in lower case if it is a blank.
    pub fn face(&self, tile: Tile) -> &str {
        let face = &self.faces[usize::from(tile.letter())];
        if tile.is_blank() { &face.lower } else { &face.upper }
    }

    /// A tile of several characters is bracketed.
    pub fn write(&self, tiles: impl IntoIterator<Item = Tile>) -> String {
        let mut text = String::new();
        for face in tiles.into_iter().map(|tile| self.face(tile)) {
            if face.chars().count() > 1 { text.extend(["[", face, "]"]) } else { text += face }
        }
        text
    }

    /// Writes a rack or a word.
    pub fn spell(&self, letters: &[Letter]) -> String {
        self.write(letters.iter().copied().map(Tile::real))
    }

    /// Reads the tiles of a board or a move. A tile of several characters needs brackets only where it is ambiguous.
    pub fn read(&self, text: &str) -> Result<Vec<Tile>, String> {
        self.split(text, false)
    }

    /// Reads a word of a word list, in either case. Where there is a choice, it takes the longest tile.
    pub fn read_word(&self, text: &str) -> Result<Vec<Letter>, String> {
        let letters: Vec<_> = self.split(text, true)?.into_iter().map(Tile::letter).collect();
        if letters.contains(&BLANK) { Err(format!("{} has a blank", quote(text))) } else { Ok(letters) }
    }

    fn tile_written(&self, text: &str) -> Option<Tile> {
        let find = |face: fn(&Face) -> &String| {
            self.faces.iter().position(|known| face(known) == text).map(|at| at as Letter)
        };
        find(|face| &face.upper).map(Tile::real).or_else(|| find(|face| &face.lower).map(Tile::blank))
    }

    fn split(&self, text: &str, prefers_long: bool) -> Result<Vec<Tile>, String> {
        let quickly =
            |table: &[Option<Tile>; 128]| text.bytes().map(|byte| *table.get(usize::from(byte))?).collect();
        if let Some(tiles) = self.ascii.as_ref().and_then(quickly) {
            return Ok(tiles);
        }
        // Working backwards, find at each offset a tile after which the rest is readable, and where it ends.
        let mut steps: Vec<Option<(Tile, usize)>> = vec![None; text.len()];
        for (at, _) in text.char_indices().rev() {
            let ends = (at + 1..=text.len().min(at + FACE_LIMIT + 2))
                .filter(|&end| steps.get(end).is_none_or(Option::is_some));
            let mut fits = ends.filter_map(|end| {
                let part = text.get(at..end)?;
                let bare = part.strip_prefix('[').and_then(|part| part.strip_suffix(']')).unwrap_or(part);
                Some((self.tile_written(bare)?, end))
            });
            steps[at] = if prefers_long { fits.next_back() } else { fits.next() };
        }
        if steps.first().is_some_and(Option::is_none) {
            let is_known =
                |c: char| self.faces.iter().any(|face| face.upper.contains(c) || face.lower.contains(c));
            let odd = text
                .chars()
                .find(|&c| !"[]".contains(c) && !is_known(c))
                .map_or(text.to_owned(), String::from);
            return Err(format!("{} is no tile of this letter distribution", quote(&odd)));
        }
        let next = |at: usize| *steps.get(at)?;
        Ok(std::iter::successors(next(0), |&(_, end)| next(end)).map(|(tile, _)| tile).collect())
    }
}
