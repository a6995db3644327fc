//! The flags for programs that talk over a socket of their own.

use std::time::Duration;

use crate::game::clock::parse_seconds;

const USUAL_SETTLE: &str = "0.25";
const LONGEST_SETTLE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct SocketOptions {
    /// End every message on a socket with a line end, for new clients
    #[arg(long)]
    pub lines: bool,
    /// Seconds between the graph and the adversary's first message, charged to nobody
    #[arg(long, value_name = "S", default_value = USUAL_SETTLE, value_parser = parse_settle, allow_negative_numbers = true)]
    pub settle: Duration,
}

impl Default for SocketOptions {
    fn default() -> Self {
        Self { lines: false, settle: parse_settle(USUAL_SETTLE).unwrap_or_default() }
    }
}

fn parse_settle(text: &str) -> Result<Duration, &'static str> {
    parse_seconds(text).ok().filter(|&time| time <= LONGEST_SETTLE).ok_or("expected seconds from 0 to 5")
}
