//! How a command ends when it fails or is interrupted.

use std::io::Write;

use super::text::printable;

/// Wrong usage, or an input file that cannot be used. The program exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// The status after Ctrl-C, as shells have it.
pub const INTERRUPTED: u8 = 130;

pub fn print_error(text: &str) {
    let _closed_pipe = writeln!(std::io::stderr(), "error: {}", printable(text));
}
