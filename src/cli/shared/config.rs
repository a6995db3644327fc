//! The config file of an always-on server. Its keys are the command line's flags, read by the same code.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use super::args::{GameArgs, parse_count, parse_games, parse_jobs};
use super::ports::parse_address;
use super::toml_file::Document;
use super::web::WebArgs;
use crate::course::Grading;
use crate::game::clock::parse_seconds;
use crate::hall::event::{EventSettings, Standing, Start};
use crate::tournament::ENTRANT_LIMIT;
use crate::tournament::format::Format;
use crate::util::files::read_text;
use crate::util::text::NAME_LIMIT;

const FILE_LIMIT_MIB: u64 = 1;
const EVENT_LIMIT: usize = 64;

#[derive(clap::Args, Clone)]
pub struct ServerArgs {
    /// The port to listen on; 0 picks a free one [default: 1235]
    #[arg(short, long, allow_negative_numbers = true)]
    pub port: Option<u16>,
    /// The address to listen on [default: every interface]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    pub bind: Option<IpAddr>,
    /// Admit only the tokens in this CSV file, which has `name` and `token` columns
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// With a roster, also admit clients that do not encrypt, whose tokens others on the network can read
    #[arg(long)]
    pub allow_plain_text: bool,
    /// Speak TLS only, with a certificate that clients pin
    #[arg(long)]
    pub tls: bool,
    #[command(flatten)]
    pub web: WebArgs,
}

#[derive(clap::Args)]
pub struct PaceArgs {
    /// The most games to play at once [default: as many as the clients can]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
    /// Seconds in all that one game waits for a dropped link
    #[arg(long, value_name = "S", default_value = "15", value_parser = parse_seconds, allow_negative_numbers = true)]
    reconnect: Duration,
    /// Seconds that an absent entrant is waited for, before it forfeits [default: 20, or 120 in a config file]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    absence: Option<Duration>,
}

impl PaceArgs {
    pub fn apply(&self, terms: EventSettings) -> EventSettings {
        let absence =
            self.absence.unwrap_or(Duration::from_secs(if terms.standing.is_some() { 120 } else { 20 }));
        EventSettings { jobs: self.jobs.unwrap_or(usize::MAX), reconnect: self.reconnect, absence, ..terms }
    }
}

#[derive(Parser)]
struct TopKeys {
    #[command(flatten)]
    server: ServerArgs,
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Parser)]
struct EventKeys {
    #[arg(long, value_parser = parse_name)]
    name: String,
    #[arg(long, default_value = "1", value_parser = parse_games)]
    games: u32,
    #[arg(long, value_parser = parse_quorum)]
    entrants: Option<usize>,
    #[arg(long, value_parser = parse_time)]
    start: Option<ZonedDateTime>,
    #[arg(long, value_parser = parse_period, requires = "start")]
    every: Option<Span>,
    #[arg(long)]
    repeat: bool,
    #[arg(long, default_value = "10", value_parser = parse_seconds)]
    rest: Duration,
    #[arg(long, default_value = "true", action = clap::ArgAction::Set)]
    late: bool,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    format: Format,
}

pub struct Config {
    pub server: ServerArgs,
    pub data: Option<PathBuf>,
    pub events: Vec<EventSettings>,
}

impl Config {
    pub fn read(file: &Path) -> Result<Self, String> {
        let text = read_text(file, FILE_LIMIT_MIB)?;
        let document = Document::parse(file, &text)?;
        // `export grades` reads this table. A slip in it is better found before the games than after.
        document.table::<Grading>("grades")?;
        let document = document.without("grades");
        let TopKeys { server, data } = document.top::<_, EventKeys>("event")?;
        let mut events = Vec::<EventSettings>::new();
        for (place, mut keys) in document.tables::<EventKeys>("event", EVENT_LIMIT)? {
            if events.iter().any(|terms| terms.title == keys.name) {
                return Err(format!("{place}: there is already an event named {}", keys.name));
            }
            keys.game.config_file = Some(file.to_owned());
            keys.game.options.home = file.with_file_name("");
            events.push(keys.terms().map_err(|error| format!("{place}: {error}"))?);
        }
        if events.is_empty() {
            return Err(format!("{} must have from 1 to {EVENT_LIMIT} [[event]] tables", file.display()));
        }
        Ok(Self { server, data, events })
    }
}

impl EventKeys {
    fn terms(self) -> anyhow::Result<EventSettings> {
        self.format.check(self.entrants).map_err(anyhow::Error::msg)?;
        let once = EventSettings::once(
            &self.name,
            format!("event:{}", self.name),
            self.game.plan(self.games, self.format)?,
            2,
        );
        let rest = (self.repeat || self.every.is_some()).then_some(self.rest);
        let start = Start { quorum: self.entrants, at: self.start, every: self.every };
        Ok(self.pace.apply(EventSettings {
            start,
            programs: self.game.programs(&[], &once.plan),
            standing: Some(Standing { admits_late: self.late, rest }),
            ..once
        }))
    }
}

pub fn parse_quorum(text: &str) -> Result<usize, String> {
    parse_count(text, 2, ENTRANT_LIMIT as u64)
}

/// A name goes on command lines and into metrics, so it is kept plain.
fn parse_name(text: &str) -> Result<String, String> {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let expected = || format!("expected up to {NAME_LIMIT} letters, digits, dots, hyphens and underscores");
    (is_plain && text.chars().count() <= NAME_LIMIT).then(|| text.to_owned()).ok_or_else(expected)
}

/// A time without an offset is in this machine's zone, and one without a date is today's.
fn parse_time(text: &str) -> Result<ZonedDateTime, &'static str> {
    let exact = || text.parse::<Timestamp>().ok().map(|time| time.to_zoned_datetime(TimeZone::system()));
    let today = || text.parse::<Time>().ok().map(|time| ZonedDateTime::now().date().to_datetime(time));
    let local = || text.parse::<DateTime>().ok().or_else(today)?.to_zoned_datetime(TimeZone::system()).ok();
    exact().or_else(local).ok_or("expected a time such as 2027-01-15T19:00:00")
}

fn parse_period(text: &str) -> Result<Span, &'static str> {
    let is_long_enough = |span: &Span| {
        let now = ZonedDateTime::now();
        now.checked_add(*span).is_ok_and(|later| later.duration_since(&now).as_secs() >= 1)
    };
    text.parse().ok().filter(is_long_enough).ok_or(r#"expected a period such as "1 week" or "30 minutes""#)
}
