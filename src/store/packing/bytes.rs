//! Writes and reads the two things that a packed value is made of: numbers and pieces of text.
//!
//! A number takes seven bits a byte, the lowest first, and the top bit says that more follow. In text, a letter from `a` to `l`
//! with a digit after it takes one byte, since most moves are written like that.

const FIRST_PAIR: u8 = 128;
const PAIRS: u8 = 120;
/// Comes before each byte that is not ASCII.
const ESCAPE: u8 = 255;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number(&mut self, mut number: u64) {
        while number >= 128 {
            self.0.push(number as u8 | 128);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    /// The reader must know the length.
    pub fn text(&mut self, mut text: &[u8]) {
        loop {
            text = match *text {
                [letter @ b'a'..=b'l', digit @ b'0'..=b'9', ref rest @ ..] => {
                    self.0.push(FIRST_PAIR + (letter - b'a') * 10 + (digit - b'0'));
                    rest
                }
                [byte, ref rest @ ..] => {
                    if !byte.is_ascii() {
                        self.0.push(ESCAPE);
                    }
                    self.0.push(byte);
                    rest
                }
                [] => return,
            };
        }
    }
}

/// Each method returns `None` for bytes that no `Writer` wrote.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return Some(number);
            }
        }
        None
    }

    pub fn size(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    /// Adds `length` bytes to `text`.
    pub fn text(&mut self, length: usize, text: &mut Vec<u8>) -> Option<()> {
        let end = text.len().checked_add(length)?;
        while text.len() < end {
            let byte = self.byte()?;
            match byte.checked_sub(FIRST_PAIR) {
                None => text.push(byte),
                Some(pair @ ..PAIRS) => text.extend([b'a' + pair / 10, b'0' + pair % 10]),
                Some(_) if byte == ESCAPE => text.push(self.byte()?),
                Some(_) => return None,
            }
        }
        (text.len() == end).then_some(())
    }
}

/// Turns 0, -1, 1, -2 and so on into 0, 1, 2, 3, so that a small number is short whatever its sign.
pub fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)).cast_unsigned()
}

pub fn unzigzag(number: u64) -> i64 {
    (number >> 1).cast_signed() ^ -(number & 1).cast_signed()
}
