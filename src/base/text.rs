//! Text from people and programs, made safe to show and easy to read.

use std::borrow::Cow;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The most characters that a name keeps.
pub const NAME_LIMIT: usize = 40;
const EXCERPT_LIMIT: usize = 60;

/// Whether `c` could move a cursor, reorder a line or hide in it.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// A name without control characters, single-spaced and capped; `None` if nothing is left.
pub fn clean_name(raw: &str) -> Option<String> {
    let visible: String = raw.chars().filter(|&c| c.is_whitespace() || !is_unprintable(c)).collect();
    let spaced = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    let capped: String = spaced.chars().take(NAME_LIMIT).collect();
    (!capped.is_empty()).then(|| capped.trim_end().to_owned())
}

/// `text` with whatever a terminal would act on spelt out. Line ends and tabs are kept.
pub fn printable(text: &str) -> Cow<'_, str> {
    let needs_escape = |c| c != '\n' && c != '\t' && is_unprintable(c);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// `text` made printable and kept to one line of at most `limit` of its characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let head: String = text.chars().take(limit).map(|c| if c == '\n' { ' ' } else { c }).collect();
    let more = if text.chars().nth(limit).is_some() { "..." } else { "" };
    format!("{}{more}", printable(&head))
}

/// The start of `text`, in backquotes, for a message.
pub fn quote(text: &str) -> String {
    format!("`{}`", one_line(text, EXCERPT_LIMIT))
}

/// The line, from 1, in which the byte at `offset` lies.
pub fn line_number(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The last lines of `text`, `limit` at most.
pub fn last_lines(text: &str, limit: usize) -> impl Iterator<Item = &str> {
    text.lines().skip(text.lines().count().saturating_sub(limit))
}

/// `1 game`, `2 games`.
pub fn count(n: impl TryInto<u64>, noun: &str) -> String {
    match n.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        n => format!("{n} {noun}s"),
    }
}

/// `0.5 s`, to the millisecond.
pub fn seconds(time: Duration) -> String {
    format!("{} s", (time.as_secs_f64() * 1000.0).round() / 1000.0)
}

/// Reads a text file's bytes however an editor saved them, with `\n` for every kind of line end.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(match bytes {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    });
    let text = match (encoding, str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => Cow::Borrowed(text),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0,
    };
    // A second byte-order mark comes from files joined or saved twice; Ctrl-Z ends a DOS file.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_control_characters_and_excess_length() {
        assert_eq!(clean_name("  an\u{1b}[2Jn \t\u{202e}b\r").as_deref(), Some("an[2Jn b"));
        assert_eq!(clean_name(&"é".repeat(99)), Some("é".repeat(NAME_LIMIT)));
        assert_eq!(clean_name("\u{7}\u{200b} "), None);
    }

    #[test]
    fn quotes_are_short_and_inert() {
        assert_eq!(quote("a\u{1b}b\nc"), "`a\\u{1b}b c`");
        assert_eq!(quote(&"x".repeat(61)), format!("`{}...`", "x".repeat(60)));
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for bytes in [
            "\u{feff}zoë\r\nb\r\n".as_bytes().to_vec(),
            b"zo\xeb\rb\r".to_vec(),
            utf16("\u{feff}zoë\r\nb\r\n"),
            utf16("zoë\nb\n"),
        ] {
            assert_eq!(decode(&bytes), "zoë\nb\n");
        }
    }
}
