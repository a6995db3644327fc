//! The config file of an always-on server, and the flags of `serve` that are also its keys.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde::Deserialize;

use super::arena_checks::check_arena;
use super::args::{GameArgs, GameCount, Jobs, Seconds, parse_count};
use super::course_file::{EntrantKeys, EntrantTables, check_event_keys};
use super::format_args::FormatArgs;
use super::grading::read_grading;
use super::hosted_keys::{ConfigTop, HostedKeys};
use super::ports::parse_address;
use super::toml_file::Document;
use super::web::WebArgs;
use crate::agent::AgentSpec;
use crate::arena::{HostedEvent, final_name};
use crate::game::Purpose;
use crate::games::Plan;
use crate::games::keys::{KeyError, Keys, Settings, parsed_type};
use crate::hall::event::{AlwaysOn, ArenaPart, EventSettings, ProgramHashes, Start};
use crate::hall::server::Roster;
use crate::tournament::ENTRANT_LIMIT;
use crate::tournament::format::System;
use crate::util::files::read_text;
use crate::util::in_range::InRange;
use crate::util::text::NAME_LIMIT;

const FILE_LIMIT_MIB: u64 = 1;
/// What stands for the file's name when an event comes from the page.
const FORM: &str = "the form";
const EVENT_LIMIT: usize = 64;

parsed_type!(pub Quorum(usize) = |text| parse_count(text, 1, ENTRANT_LIMIT));
parsed_type!(pub Address(IpAddr) = parse_address);
parsed_type!(EventName(String) = parse_name);
parsed_type!(StartTime(ZonedDateTime) = parse_time);
parsed_type!(Period(Span) = parse_period);

#[derive(Args, Clone, Deserialize)]
pub struct ServerArgs {
    /// The port to listen on; 0 picks a free one [default: 1235]
    #[arg(short, long, allow_negative_numbers = true)]
    pub port: Option<u16>,
    /// The address to listen on [default: every interface]
    #[arg(long, value_name = "ADDR")]
    pub bind: Option<Address>,
    /// Admit only the tokens in this CSV file of `name` and `token`
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// With a roster, also admit clients that do not encrypt, whose tokens others on the network can read
    #[arg(long)]
    pub allow_plain_text: bool,
    /// Speak TLS only, with a certificate that clients pin
    #[arg(long)]
    pub tls: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub web: WebArgs,
}

#[derive(Args, Deserialize)]
pub struct PaceArgs {
    /// The most games to play at once [default: as many as the clients can]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<Jobs>,
    /// Seconds in all that one game waits for a dropped connection
    #[arg(long, value_name = "S", default_value = "15", allow_negative_numbers = true)]
    reconnect: Seconds,
    /// Seconds that an absent entrant is waited for, before it forfeits [default: 20, or 120 in a config file]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    absence: Option<Seconds>,
}

impl PaceArgs {
    pub fn apply(&self, settings: EventSettings) -> EventSettings {
        let usual_absence = Duration::from_secs(if settings.always_on.is_some() { 120 } else { 20 });
        EventSettings {
            jobs: self.jobs.as_ref().map_or(usize::MAX, |jobs| jobs.0),
            reconnect: self.reconnect.0,
            absence: self.absence.as_ref().map_or(usual_absence, |absence| absence.0),
            ..settings
        }
    }
}

#[derive(Args, Deserialize)]
struct TopKeys {
    #[command(flatten)]
    #[serde(flatten)]
    server: ServerArgs,
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[arg(long)]
    transcript_budget: Option<InRange<0, 100_000_000>>,
}

impl Settings for TopKeys {}

#[derive(Args, Deserialize)]
struct EventKeys {
    #[arg(long)]
    name: EventName,
    #[arg(long, default_value = "1")]
    games: GameCount,
    #[arg(long)]
    entrants: Option<Quorum>,
    #[arg(long)]
    start: Option<StartTime>,
    #[arg(long)]
    every: Option<Period>,
    #[arg(long)]
    repeat: bool,
    #[arg(long, default_value = "10")]
    rest: Seconds,
    #[arg(long, default_value = "true", action = clap::ArgAction::Set)]
    late: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    #[serde(flatten)]
    game: GameArgs,
    #[command(flatten)]
    #[serde(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    #[serde(flatten)]
    hosted: HostedKeys,
}

impl Settings for EventKeys {
    fn check(&self, keys: &Keys<'_>) -> Result<(), KeyError> {
        keys.check_needs(&["every"], "start")?;
        self.hosted.check(keys, self.format.format().system)?;
        if self.hosted.uploads && !self.late {
            let why = "cannot be false in an event with `uploads`, which come all term".to_owned();
            return Err(KeyError { key: "late".to_owned(), why });
        }
        check_event_keys(keys, &self.game)
    }
}

pub struct Config {
    pub server: ServerArgs,
    pub data: Option<PathBuf>,
    /// In MiB.
    pub transcript_budget: Option<u64>,
    /// They get their house players once the `hosted` events are set up.
    pub events: Vec<EventSettings>,
    pub hosted: Vec<HostedEvent>,
    /// The games of the events that have a referee program, by the events' names.
    pub referees: BTreeMap<String, GameArgs>,
}

impl Config {
    /// `roster` is the one on the command line, which wins over the file's.
    pub fn read(file: &Path, roster: Option<&Path>) -> Result<Self, String> {
        let text = read_text(file, FILE_LIMIT_MIB)?;
        let document = Document::parse(file, &text)?;
        // Outside an arena only `export grades` uses this table, and a mistake is best found before the games.
        let grading = read_grading(&document)?.map(Arc::new);
        let document = document.without("grades");
        let TopKeys { server, data, transcript_budget } =
            document.top::<_, EventKeys>("event", &Default::default())?;
        let top = ConfigTop { file, roster: roster.or(server.roster.as_deref()), grading };
        let (mut events, mut hosted) = (Vec::<EventSettings>::new(), Vec::new());
        let mut referees = BTreeMap::new();
        let tables =
            document.tables_with::<EventKeys, _>(["event", "entrant"], [EVENT_LIMIT, ENTRANT_LIMIT])?;
        for (place, (mut keys, entrants)) in tables {
            keys.game.config_file = Some(file.to_owned());
            keys.game.options.home = file.with_file_name("");
            let house = EntrantTables(entrants).resolve(file, keys.game.choice.game_spec())?;
            let (name, game) = (keys.name.0.clone(), keys.game.clone());
            let (parts, own) = keys.settings(house, &top).map_err(|error| format!("{place}: {error}"))?;
            referees.extend(parts.iter().any(|part| part.plan.referee.is_some()).then_some((name, game)));
            if let Some(twin) = events.iter().find(|old| parts.iter().any(|new| new.title == old.title)) {
                return Err(format!("{place}: there is already an event named {}", twin.title));
            }
            events.extend(parts);
            hosted.extend(own);
        }
        if events.is_empty() {
            return Err(format!("{} must have from 1 to {EVENT_LIMIT} [[event]] tables", file.display()));
        }
        let transcript_budget = transcript_budget.map(|mib| mib.get().into());
        Ok(Self { server, data, transcript_budget, events, hosted, referees })
    }

    /// Reads the one `[[event]]` that a form on the page stands for, and returns it with its house players.
    /// A `refereed` game takes the place of its game, but not of its clock.
    pub fn read_form(
        text: &str,
        refereed: Option<GameArgs>,
    ) -> Result<(EventSettings, Vec<AgentSpec>), String> {
        let file = Path::new(FORM);
        // Nobody has seen the text, so its lines mean nothing.
        let without_place = |why: String| match why.strip_prefix(FORM).and_then(|rest| rest.split_once(": "))
        {
            Some((_, rest)) => rest.to_owned(),
            None => why,
        };
        let document = Document::parse(file, text).map_err(without_place)?;
        let tables = document.tables_with::<EventKeys, _>(["event", "entrant"], [1, ENTRANT_LIMIT]);
        let (_, (mut keys, entrants)) = tables.map_err(without_place)?.pop().ok_or("the form is empty")?;
        if let Some(game) = refereed {
            let mut own = std::mem::replace(&mut keys.game, game).choice;
            if own.is_timed() {
                own.game = keys.game.choice.game.clone();
                keys.game.choice = own;
            }
        }
        keys.game.options.purpose = Purpose::FormEvent;
        let house =
            EntrantTables(entrants).resolve(file, keys.game.choice.game_spec()).map_err(without_place)?;
        let top = ConfigTop { file, roster: None, grading: None };
        let (mut parts, hosted) = keys.settings(house, &top).map_err(|error| error.to_string())?;
        Ok((parts.swap_remove(0), hosted.map(|event| event.house).unwrap_or_default()))
    }

    /// The keys with which a config's arena builds and checks an upload. It is `None` for a course's file.
    pub fn arena_keys(file: &Path) -> Result<Option<(GameArgs, HostedKeys)>, String> {
        let text = read_text(file, FILE_LIMIT_MIB)?;
        let document = Document::parse(file, &text)?;
        if document.texts("event", "name").is_empty() {
            return Ok(None);
        }
        let tables = document
            .tables_with::<EventKeys, EntrantKeys>(["event", "entrant"], [EVENT_LIMIT, ENTRANT_LIMIT])?;
        let mut arenas = tables.into_iter().map(|(_, (keys, _))| keys).filter(|keys| keys.hosted.uploads);
        let (Some(EventKeys { mut game, hosted, .. }), None) = (arenas.next(), arenas.next()) else {
            return Err(format!(
                "{} must have exactly one [[event]] with `uploads` to check for",
                file.display()
            ));
        };
        (game.config_file, game.options.home) = (Some(file.to_owned()), file.with_file_name(""));
        Ok(Some((game, hosted)))
    }

    /// The `file` itself, if it has a `[grades]` table.
    pub fn if_graded(file: &Path) -> Option<PathBuf> {
        let text = read_text(file, FILE_LIMIT_MIB).ok()?;
        read_grading(&Document::parse(file, &text).ok()?).ok()?.map(|_| file.to_owned())
    }

    /// The data folder that a config names. Nothing else in it need be right.
    pub fn data_of(file: &Path) -> Result<Option<PathBuf>, String> {
        Ok(Document::parse(file, &read_text(file, FILE_LIMIT_MIB)?)?.path("data"))
    }

    /// The config of a server whose one event, if any, comes from the command line.
    pub fn of_flags(server: ServerArgs, event: Option<EventSettings>) -> Self {
        Self {
            server,
            data: None,
            transcript_budget: None,
            events: Vec::from_iter(event),
            hosted: Vec::new(),
            referees: BTreeMap::new(),
        }
    }

    pub fn has_arena(&self) -> bool {
        self.hosted.iter().any(|event| event.arena.is_some())
    }

    /// Refuses a roster that does not suit the arenas, and settings with which they would get no final or no marks.
    pub fn check_roster(&self, roster: &Roster) -> Result<(), String> {
        let has_only_arenas = self.events.iter().all(|settings| settings.arena.is_some());
        for (event, arena) in self.hosted.iter().filter_map(|event| Some((event, event.arena.as_ref()?))) {
            roster.check_for_arena()?;
            check_arena(event, arena, roster, has_only_arenas || arena.deadline.is_some())
                .map_err(|why| format!("{}: {why}", event.name))?;
        }
        Ok(())
    }
}

impl EventKeys {
    /// The event, followed by its final if it has one, and the entrants that the server runs in them.
    fn settings(
        self,
        house: Vec<AgentSpec>,
        top: &ConfigTop<'_>,
    ) -> anyhow::Result<(Vec<EventSettings>, Option<HostedEvent>)> {
        let (name, mut format, is_arena) = (&self.name.0, self.format.format(), self.hosted.uploads);
        if is_arena {
            format.system = System::Ladder;
        }
        let final_part = self.hosted.final_part(&format);
        let start = Start {
            quorum: self.entrants.as_ref().map(|count| count.0),
            at: self.start.clone().map(|time| time.0),
            every: self.every.as_ref().map(|period| period.0),
        };
        let plan = self.game.plan(self.games.0, format)?;
        anyhow::ensure!(
            !is_arena || plan.seats() > 1,
            "`uploads` needs a game with two or more seats, and this game has one; to mark it, collect the work in \
             a folder and run it as a course, which `matchhall new course` writes"
        );
        let mut first = self.part(name, plan, start, &house)?;
        let load = self.hosted.load(self.pace.jobs.as_ref().map(|jobs| jobs.0), first.plan.seats());
        let hosted = self.hosted.hosted(name, house, &first.plan, load, top).map_err(anyhow::Error::msg)?;
        if !is_arena {
            return Ok((vec![first], hosted));
        }
        (first.arena, first.jobs) = (Some(ArenaPart::Ladder), load.games);
        first.idle_limit = self.hosted.idle_limit(load).unwrap_or(first.idle_limit);
        let mut parts = vec![first];
        if let Some((games, format)) = final_part {
            // With the ladder's `seed`, the final's deals could be learnt in the course of the term.
            let game = GameArgs { seed: None, ..self.game.clone() };
            let last = self.part(&final_name(name), game.plan(games, format)?, Start::default(), &[])?;
            let (arena, idle_limit) = (Some(ArenaPart::Final), parts[0].idle_limit);
            parts.push(EventSettings { arena, jobs: load.games, idle_limit, ..last });
        }
        Ok((parts, hosted))
    }

    fn part(
        &self,
        name: &str,
        plan: Plan,
        start: Start,
        house: &[AgentSpec],
    ) -> anyhow::Result<EventSettings> {
        plan.scheme().check(start.quorum).map_err(anyhow::Error::msg)?;
        let once = EventSettings::once(name, format!("event:{name}"), plan, 2);
        let rest = (self.repeat || self.every.is_some()).then_some(self.rest.0);
        // In the course of a term, the staff may well improve a house player.
        let watched = if self.hosted.uploads { &[] } else { house };
        Ok(self.pace.apply(EventSettings {
            start,
            programs: ProgramHashes {
                event_in_config: Some(name.to_owned()),
                ..self.game.programs(watched, &once.plan)
            },
            always_on: Some(AlwaysOn { admits_late: self.late, rest }),
            ..once
        }))
    }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::games::keys::{find_flag, flags_of, key_of};

    /// Serde ignores a field that it does not know, which happens if a flag's `id` is not the name of its field.
    fn assert_every_key_is_read<T: Settings>(required: &str) {
        let flags = flags_of::<T>();
        let mut keys = Keys::new(&flags);
        find_flag(&flags, required).into_iter().for_each(|flag| keys.add(flag, &json!("a")).unwrap());
        assert!(keys.read(serde_json::from_value::<T>).is_ok());
        for flag in flags.get_arguments() {
            let read = keys.read(|mut fields| {
                fields[flag.get_id().as_str()] = json!([[]]);
                serde_json::from_value::<T>(fields)
            });
            assert!(read.is_err(), "`{}` is ignored", key_of(flag));
        }
    }

    #[test]
    fn no_key_is_ignored() {
        assert_every_key_is_read::<TopKeys>("");
        assert_every_key_is_read::<EventKeys>("name");
    }

    /// This fails if a flag of any game has a `value_parser`, since its key does not use that.
    /// Give the field a type that makes the check instead, as `games::keys` describes.
    #[test]
    fn each_key_of_an_event_accepts_the_same_values_as_its_flag() {
        let samples = "-1 0 1 +2 07 27 101 1001 70000 99999999999 0.01 2.0 nan x true 0,5 3,600 40,8,10 5+1 5pt normalized";
        let flags = flags_of::<EventKeys>();
        // These are keys alone, and most of them need `uploads`.
        let hosted = flags_of::<HostedKeys>();
        let is_flag = |flag: &&clap::Arg| find_flag(&hosted, &key_of(flag)).is_none();
        for flag in flags
            .get_arguments()
            .filter(is_flag)
            .filter(|flag| flag.get_action().takes_values() && !flag.is_required_set())
        {
            let (key, choices) = (key_of(flag), flag.get_possible_values());
            for value in samples.split(' ').chain(choices.iter().map(|choice| choice.get_name())) {
                for others in
                    [&[][..], &[("start", "19:00"), ("openings", "book"), ("sprt", "0,5"), ("time", "1")]]
                {
                    let given = [&[("name", "a"), (&key, value)], others].concat();
                    let words =
                        given.iter().map(|(key, value)| format!("--{}={value}", key.replace('_', "-")));
                    let by_flags = flags.clone().no_binary_name(true).try_get_matches_from(words);
                    let lines: String =
                        given.iter().map(|(key, value)| format!("{key} = '{value}'\n")).collect();
                    let text = format!("[event]\n{lines}");
                    let by_keys = Document::parse(Path::new("c.toml"), &text)
                        .and_then(|file| file.table::<EventKeys>("event"));
                    assert_eq!(
                        by_keys.is_ok(),
                        by_flags.is_ok(),
                        "{text}{:?}\n{:?}",
                        by_keys.err(),
                        by_flags.err()
                    );
                }
            }
        }
    }
}
