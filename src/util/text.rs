//! Text from people and programs, made safe to show and easy to read.

use std::borrow::Cow;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};

/// The most characters that a name keeps.
pub const NAME_LIMIT: usize = 40;
const EXCERPT_LIMIT: usize = 60;
/// What to say of a line that has stray bytes.
pub const NOT_UTF_8: &str =
    "this line is not UTF-8; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")";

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

/// "ann", "ann and bob", or "ann, bob and cy".
pub fn list(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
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

/// A file's text, with `\n` for every kind of line end.
///
/// Each stray byte, which means nothing in the file's encoding, has become U+FFFD. Whoever reads the text refuses
/// those in the parts that it uses.
pub struct Decoded {
    pub text: String,
    has_stray_bytes: bool,
}

/// Reads UTF-8, or what a byte-order mark declares.
pub fn decode(bytes: &[u8]) -> Decoded {
    decode_as(UTF_8, bytes)
}

/// Reads a file that has `declared` its own encoding.
pub fn decode_as(declared: &'static Encoding, bytes: &[u8]) -> Decoded {
    let (text, _, has_stray_bytes) = declared.decode(bytes);
    // A second byte-order mark comes from files joined or saved twice; Ctrl-Z ends a DOS file.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let text =
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() };
    Decoded { text, has_stray_bytes }
}

impl Decoded {
    /// Whether a `part` of the text, or a message that quotes one, has a stray byte.
    pub fn has_stray_byte(&self, part: &str) -> bool {
        self.has_stray_bytes && part.contains(char::REPLACEMENT_CHARACTER)
    }

    /// Refuses the first line that has a stray byte in its `used` part. The error starts with `line N`.
    pub fn check(&self, used: fn(&str) -> &str) -> Result<(), String> {
        if let Some(at) = self.text.find('\0') {
            let line = line_number(&self.text, at);
            return Err(format!(
                "line {line}: this is not a text file in UTF-8; save it as UTF-8 text or CSV"
            ));
        }
        let spoilt = || {
            self.text.lines().position(|line| self.has_stray_byte(line) && self.has_stray_byte(used(line)))
        };
        let spoilt = self.has_stray_bytes.then(spoilt).flatten();
        spoilt.map_or(Ok(()), |place| Err(format!("line {}: {NOT_UTF_8}", place + 1)))
    }

    /// Refuses only binary files. Use it with a parser that itself fails on U+FFFD in any part that it reads.
    pub fn check_is_text(&self) -> Result<(), String> {
        self.check(|_| "")
    }

    /// Adds the remedy to a parser's complaint, if that is about a stray byte.
    pub fn explain(&self, why: String) -> String {
        if self.has_stray_byte(&why) { format!("{why}; {NOT_UTF_8}") } else { why }
    }
}

/// A line up to its `#` comment, as a shell or TOML would find that.
pub fn before_comment(line: &str) -> &str {
    let (mut open_quote, mut previous, mut chars) = (None, ' ', line.char_indices());
    while let Some((at, c)) = chars.next() {
        match (open_quote, c) {
            (None, '#') if previous.is_whitespace() => return &line[..at],
            (None | Some('"'), '\\') => drop(chars.next()),
            (None, '"' | '\'') => open_quote = Some(c),
            _ => open_quote = open_quote.filter(|&quote| quote != c),
        }
        previous = c;
    }
    line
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

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn every_declared_encoding_and_line_end_reads_alike() {
        for bytes in ["\u{feff}zoë\r\nb\r\n".into(), "zoë\rb\r".into(), utf16("\u{feff}zoë\r\nb\r\n")] {
            assert_eq!(decode(&bytes).text, "zoë\nb\n");
        }
    }

    #[test]
    fn stray_bytes_are_refused_with_their_line_unless_they_are_in_a_comment() {
        let line = |bytes: &[u8]| decode(bytes).check(before_comment).err().map(|why| why[..6].to_owned());
        assert_eq!(line(b"# zo\xeb\na = 'b' # zo\xeb\n"), None);
        assert_eq!(line("already garbled: \u{fffd}".as_bytes()), None);
        for bytes in
            [&b"a\rzo\xeb"[..], b"\na = 'b # \xeb'", b"\na = \"\\\" # \xeb\"", b"\na#\xeb", &utf16("\nab")]
        {
            assert_eq!(line(bytes).as_deref(), Some("line 2"), "{}", bytes.escape_ascii());
        }
    }
}
