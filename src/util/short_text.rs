//! Text that needs no allocation if it is as short as a move or a reply usually is.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The most bytes that are kept in place. They fit `bestmove e7e8q ponder a2a1q`.
const IN_PLACE: usize = 30;

/// Text of any length, which reads as a `str`.
#[derive(Clone)]
pub struct ShortText(Storage);

#[derive(Clone)]
enum Storage {
    InPlace { length: u8, bytes: [u8; IN_PLACE] },
    Heap(String),
}

impl ShortText {
    /// Does what `to_string` does.
    pub fn of(value: impl fmt::Display) -> Self {
        let mut text = Self::default();
        let _never_fails = write!(text, "{value}");
        text
    }

    pub fn as_str(&self) -> &str {
        match &self.0 {
            Storage::InPlace { length, bytes } => {
                str::from_utf8(&bytes[..usize::from(*length)]).expect("only whole texts are added")
            }
            Storage::Heap(text) => text,
        }
    }

    pub fn into_ascii_lowercase(mut self) -> Self {
        match &mut self.0 {
            Storage::InPlace { bytes, .. } => bytes.make_ascii_lowercase(),
            Storage::Heap(text) => text.make_ascii_lowercase(),
        }
        self
    }

    fn push_str(&mut self, more: &str) {
        match &mut self.0 {
            Storage::InPlace { length, bytes } if usize::from(*length) + more.len() <= IN_PLACE => {
                bytes[usize::from(*length)..][..more.len()].copy_from_slice(more.as_bytes());
                *length += more.len() as u8;
            }
            Storage::InPlace { .. } => self.0 = Storage::Heap([self.as_str(), more].concat()),
            Storage::Heap(text) => text.push_str(more),
        }
    }
}

impl Default for ShortText {
    fn default() -> Self {
        Self(Storage::InPlace { length: 0, bytes: [0; IN_PLACE] })
    }
}

impl Deref for ShortText {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for ShortText {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<&str> for ShortText {
    fn from(text: &str) -> Self {
        let mut copy = Self::default();
        copy.push_str(text);
        copy
    }
}

impl From<String> for ShortText {
    fn from(text: String) -> Self {
        if text.len() <= IN_PLACE { text.as_str().into() } else { Self(Storage::Heap(text)) }
    }
}

impl From<Cow<'_, str>> for ShortText {
    fn from(text: Cow<'_, str>) -> Self {
        Self::from(&*text)
    }
}

impl From<ShortText> for String {
    fn from(text: ShortText) -> Self {
        match text.0 {
            Storage::Heap(text) => text,
            Storage::InPlace { .. } => text.as_str().to_owned(),
        }
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for ShortText {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for ShortText {}

impl Write for ShortText {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.push_str(more);
        Ok(())
    }
}

impl fmt::Display for ShortText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for ShortText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for ShortText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for ShortText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = ShortText;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ShortText, E> {
        Ok(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_any_length_is_kept_whole_and_only_long_text_is_allocated() {
        for length in 0..2 * IN_PLACE {
            let start = "A".repeat(length);
            let whole = format!("{start}É\"");
            let json = serde_json::to_string(&whole).unwrap();
            let in_parts = ShortText::of(format_args!("{start}{}\"", 'É'));
            let read = serde_json::from_str(&json).unwrap();
            for text in [whole.as_str().into(), whole.clone().into(), in_parts, read] {
                assert_eq!(matches!(text.0, Storage::Heap(_)), whole.len() > IN_PLACE);
                assert_eq!(serde_json::to_string(&text).unwrap(), json);
                assert_eq!(String::from(text.into_ascii_lowercase()), whole.to_ascii_lowercase());
            }
        }
    }
}
