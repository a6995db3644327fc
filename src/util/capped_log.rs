//! A log of bounded size that keeps its start and its end.

use std::collections::VecDeque;
use std::fmt;

/// The room that a log takes at its first bytes, so that it seldom has to grow.
const FIRST_CAPACITY: usize = 2048;

/// Keeps the first and last halves of its limit, and counts what falls between.
#[derive(Clone, Debug)]
pub struct CappedLog {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: u64,
}

impl CappedLog {
    pub fn new(limit: usize) -> Self {
        Self { half: limit / 2, head: Vec::new(), tail: VecDeque::new(), cut: 0 }
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        if self.head.len() + bytes.len() <= self.head.capacity().min(self.half) {
            self.head.extend_from_slice(bytes);
        } else {
            self.grow_or_cut(bytes);
        }
    }

    #[cold]
    fn grow_or_cut(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        let capacity = (self.head.len() + first.len()).next_power_of_two().max(FIRST_CAPACITY).min(self.half);
        self.head.reserve_exact(capacity - self.head.len());
        self.head.extend_from_slice(first);
        if rest.is_empty() {
            return;
        }
        let kept = &rest[rest.len().saturating_sub(self.half)..];
        let excess = (self.tail.len() + kept.len()).saturating_sub(self.half);
        self.tail.drain(..excess);
        self.tail.extend(kept);
        self.cut += (excess + rest.len() - kept.len()) as u64;
    }

    pub fn text(&self) -> String {
        self.clone().take()
    }

    /// Empties the log and returns what it kept, with a mark where it was cut.
    pub fn take(&mut self) -> String {
        let Self { mut head, tail, cut, .. } = std::mem::replace(self, Self::new(self.half * 2));
        if cut > 0 {
            head.extend_from_slice(format!("\n[... {cut} bytes cut ...]\n").as_bytes());
        }
        head.extend(tail);
        String::from_utf8(head).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}

impl fmt::Write for CappedLog {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_both_ends_and_says_how_much_is_gone() {
        let mut log = CappedLog::new(8);
        for part in ["abc", "defgh", "ijklmnopqrs", "t"] {
            log.push(part.as_bytes());
        }
        assert_eq!(log.take(), "abcd\n[... 12 bytes cut ...]\nqrst");
        log.push(b"12345678");
        assert_eq!(log.take(), "12345678");
    }
}
