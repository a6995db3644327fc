//! How transcripts, standard error and plays are kept in a column: packed in a blob, or else as plain text.
//!
//! A blob is the byte `VERSION`, the packed value, and the CRC-32 of both. Stored games must stay readable, so what a
//! version's bytes mean never changes.

mod bytes;
mod difference;
mod lines;
mod plays;
#[cfg(test)]
mod tests;

use rusqlite::ToSql;
use rusqlite::types::{Assign, ValueRef};

use self::bytes::{Reader, Writer};
use crate::tournament::Play;

const VERSION: u8 = 1;

/// A text on its way into a column. It is packed if that makes it shorter.
pub struct PackedText<'a>(pub &'a str);

impl ToSql for PackedText<'_> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        match pack_text(self.0).filter(|blob| blob.len() < self.0.len()) {
            Some(blob) => blob.to_sql(column),
            None => self.0.to_sql(column),
        }
    }
}

/// A game's plays on their way into a column.
pub struct PackedPlays<'a>(pub &'a [Play]);

impl ToSql for PackedPlays<'_> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        match pack_plays(self.0) {
            Some(blob) => blob.to_sql(column),
            None => serde_json::to_string(self.0)
                .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
                .to_sql(column),
        }
    }
}

/// Returns `None` if the value is damaged.
pub fn unpack_text(value: ValueRef<'_>) -> Option<String> {
    let text = match value {
        ValueRef::Blob(blob) => unpack(blob, lines::read)?,
        plain => plain.as_bytes().ok()?.to_vec(),
    };
    String::from_utf8(text).ok()
}

/// Returns `None` if the value is damaged.
pub fn unpack_plays(value: ValueRef<'_>) -> Option<Vec<Play>> {
    match value {
        ValueRef::Blob(blob) => unpack(blob, plays::read),
        plain => serde_json::from_slice(plain.as_bytes().ok()?).ok(),
    }
}

fn pack_text(text: &str) -> Option<Vec<u8>> {
    (1..=lines::TEXT_LIMIT).contains(&text.len()).then(|| {
        let mut packed = begin(text.len() / 4);
        lines::write(&mut packed, text.as_bytes());
        end(packed)
    })
}

fn pack_plays(plays: &[Play]) -> Option<Vec<u8>> {
    let mut packed = begin(8 * plays.len());
    plays::write(&mut packed, plays).map(|()| end(packed))
}

fn begin(likely_size: usize) -> Writer {
    let mut blob = Vec::with_capacity(likely_size + 64);
    blob.push(VERSION);
    Writer(blob)
}

fn end(Writer(mut blob): Writer) -> Vec<u8> {
    blob.extend(crc32fast::hash(&blob).to_le_bytes());
    blob
}

fn unpack<T>(blob: &[u8], read: fn(&mut Reader<'_>) -> Option<T>) -> Option<T> {
    let (checked, sum) = blob.split_last_chunk()?;
    let packed =
        checked.strip_prefix(&[VERSION]).filter(|_| crc32fast::hash(checked).to_le_bytes() == *sum)?;
    let mut packed = Reader(packed);
    read(&mut packed).filter(|_| packed.0.is_empty())
}
