//! Splits bytes into lines of bounded length.

use std::borrow::Cow;
use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

/// One line, without its end.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// A part of the buffer that the line was read into.
    bytes: BytesMut,
    /// The line ran past the limit, and this is only its start.
    pub cut: bool,
    /// False if the stream ended before the line did.
    pub ended: bool,
}

impl Line {
    pub fn text(&self) -> Cow<'_, str> {
        str::from_utf8(&self.bytes).map_or_else(|_| String::from_utf8_lossy(&self.bytes), Cow::Borrowed)
    }
}

/// Takes LF or CRLF and any bytes. An oversized line is reported at once and the rest of it skipped.
#[derive(Debug)]
pub struct LineCodec {
    limit: usize,
    searched: usize,
    skipping: bool,
}

impl LineCodec {
    pub fn new(limit: usize) -> Self {
        Self { limit, searched: 0, skipping: false }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    fn line(&self, mut bytes: BytesMut) -> Line {
        let length = bytes.len() - usize::from(bytes.ends_with(b"\r"));
        bytes.truncate(length.min(self.limit));
        Line { bytes, cut: length > self.limit, ended: true }
    }
}

impl Decoder for LineCodec {
    type Item = Line;
    type Error = io::Error;

    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Line>> {
        loop {
            let end = memchr::memchr(b'\n', &buffer[self.searched..]);
            let end = end.map(|offset| self.searched + offset);
            // One byte beyond the limit may still be the CR of a line that fits.
            if end.is_none() && !self.skipping && buffer.len() <= self.limit + 1 {
                self.searched = buffer.len();
                return Ok(None);
            }
            let bytes = buffer.split_to(end.unwrap_or(buffer.len()));
            let line = (!self.skipping).then(|| self.line(bytes));
            buffer.advance(end.is_some().into());
            self.searched = 0;
            self.skipping = end.is_none();
            if line.is_some() || self.skipping {
                return Ok(line);
            }
        }
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Line>> {
        let line = self.decode(buffer)?;
        if line.is_some() || buffer.is_empty() {
            return Ok(line);
        }
        self.searched = 0;
        Ok(Some(Line { ended: false, ..self.line(buffer.split()) }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_however_the_bytes_arrive() {
        let input = b"ab\r\nabcd\r\nabcdefghij\n\n\xff\nend";
        for step in 1..=input.len() {
            let (mut codec, mut buffer, mut lines) = (LineCodec::new(4), BytesMut::new(), Vec::new());
            for chunk in input.chunks(step) {
                buffer.extend_from_slice(chunk);
                lines.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()));
            }
            lines.extend(codec.decode_eof(&mut buffer).unwrap());
            let lines: Vec<_> = lines.iter().map(|line| (line.text(), line.cut)).collect();
            let expected = [
                ("ab", false),
                ("abcd", false),
                ("abcd", true),
                ("", false),
                ("\u{fffd}", false),
                ("end", false),
            ];
            assert_eq!(lines, expected.map(|(text, cut)| (text.into(), cut)), "{step} bytes at a time");
        }
    }
}
