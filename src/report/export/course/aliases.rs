//! The names under which entrants are shown in public, and results told without their own.

use std::collections::HashSet;
use std::path::Path;

use super::class::Class;
use super::contender::is_plain_bot;
use super::matching::{Key, Sought};
use crate::agent::BOT_PREFIX;
use crate::base::digest;
use crate::base::text::clean_name;
use crate::games::{Outcome, Reason, Seat};
use crate::store::StoredEvent;
use crate::tournament::{Summary, unique_name};

const HEADING: &str = "alias";
const NEUTRAL: &str = "Entrant ";
/// The origin of both seats of a game in a browser.
const BROWSER: &str = "the browser";

pub struct Aliases {
    keys: Vec<Key>,
    /// For each row of the file.
    aliases: Vec<Option<String>>,
    /// Only one who has the file can work out whose a neutral alias is.
    salt: String,
}

impl Aliases {
    /// Reads a CSV file with an `alias` column. Any other column may hold the names.
    pub fn read(path: &Path) -> Result<Self, String> {
        let class = Class::read(path, Some(HEADING))?;
        let (column, rows) = (class.require(HEADING)?, &class.sheet.rows);
        let keys: Vec<_> = Key::candidates(&class, None).filter(|key| !key.uses(column)).collect();
        if keys.is_empty() {
            return Err(class.sheet.at(class.sheet.header, "expected a column of names beside `alias`"));
        }
        let cells: Vec<_> = class.students.iter().map(|&row| rows[row].cells.concat()).collect();
        let aliases = rows.iter().map(|row| clean_name(row.cell(column))).collect();
        Ok(Self { keys, aliases, salt: digest(cells.concat()) })
    }

    /// The alias of the rows that fit `name` best, unless they disagree.
    fn listed(&self, name: &str) -> Option<&String> {
        let name = Sought::new(name);
        let found: Vec<_> = self.keys.iter().filter_map(|key| key.find(&name)).collect();
        let best = found.iter().map(|found| found.looseness).min()?;
        let rows = found.iter().filter(|found| found.looseness == best).flat_map(|found| found.rows);
        let mut aliases = rows.filter_map(|&row| self.aliases[row].as_ref());
        aliases.next().filter(|&first| aliases.all(|other| other == first))
    }

    fn neutral(&self, kind: &str, name: &str) -> String {
        format!("{kind}{}", &digest(format!("{}{kind}{name}", self.salt))[..6])
    }

    fn of(&self, name: &str, origin: &str) -> String {
        if is_plain_bot(name, origin) {
            return name.to_owned();
        }
        // A submission's entrant may have a shorter name than its folder, or another.
        let folder = Path::new(origin).file_name().map(|folder| folder.to_string_lossy()).unwrap_or_default();
        let listed = self.listed(name).or_else(|| self.listed(folder.trim_end_matches(".zip")));
        listed.cloned().unwrap_or_else(|| self.neutral(NEUTRAL, name))
    }

    /// Anyone can type a name in a browser, so looking it up would tell them whose alias is whose.
    fn of_guest(&self, name: &str) -> String {
        let is_bot = name.starts_with(BOT_PREFIX);
        let is_alias = name.starts_with(NEUTRAL) || self.aliases.iter().flatten().any(|alias| alias == name);
        if is_bot || is_alias { name.to_owned() } else { self.neutral("Guest ", name) }
    }

    /// For one event's entrants, each by its name and origin. No two are the same.
    pub fn of_all<'a>(&self, entrants: impl Iterator<Item = (&'a String, &'a String)>) -> Vec<String> {
        distinct(entrants.map(|(name, origin)| self.of(name, origin)))
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let claim = |name: String| {
        let name = unique_name(&name, |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    names.map(claim).collect()
}

/// An event's entrants as the public knows them, with aliases or without.
pub struct Cast {
    real: Vec<String>,
    pub names: Vec<String>,
    anchor: Option<String>,
    pub has_aliases: bool,
}

impl Cast {
    pub fn new(event: &StoredEvent, aliases: Option<&Aliases>) -> Self {
        let (real, anchor) = (event.names(), event.plan.format.anchor.name.clone());
        let Some(aliases) = aliases else {
            return Self { names: real.clone(), real, anchor, has_aliases: false };
        };
        let names = distinct(event.entrants.iter().map(|entrant| match &*entrant.origin {
            BROWSER => aliases.of_guest(&entrant.name),
            origin => aliases.of(&entrant.name, origin),
        }));
        let anchor = anchor.map(|anchor| match real.iter().position(|name| *name == anchor) {
            Some(id) => names[id].clone(),
            None => aliases.of(&anchor, ""),
        });
        Self { real, names, anchor, has_aliases: true }
    }

    /// `event` with these names for its own.
    pub fn disguise(&self, event: &StoredEvent) -> StoredEvent {
        let mut event = event.clone();
        event.plan.format.anchor.name.clone_from(&self.anchor);
        event.entrants.iter_mut().zip(&self.names).for_each(|(entrant, name)| entrant.name.clone_from(name));
        event
    }

    /// `game` as the public is told it.
    pub fn retell(&self, game: &Summary) -> Summary {
        let mut game = game.clone();
        if self.has_aliases {
            game.outcome.detail =
                self.discreetly(&game, game.fixture.players.map(|id| self.names[id].as_str()));
        }
        game
    }

    /// How a game between `names` ended, in the hall's words alone. A forfeit's own sentence may quote
    /// anything that the agent wrote, and the organiser's reasons may name anyone.
    pub(super) fn discreetly(&self, game: &Summary, names: [&str; 2]) -> String {
        let Outcome { reason, detail, .. } = &game.outcome;
        let real = game.fixture.players.map(|id| self.real[id].as_str());
        let words_after = |seat: Seat| Some((seat, detail.strip_prefix(real[seat])?.strip_prefix(' ')?));
        let subject = Seat::BOTH.into_iter().filter_map(words_after).min_by_key(|(_, words)| words.len());
        let is_remark = *reason == Reason::Adjudicated && detail.starts_with("overruled by the organiser");
        match (mishap(*reason), game.outcome.forfeited_by().or(subject.map(|(seat, _)| seat)), subject) {
            _ if is_remark && self.has_aliases => "overruled by the organiser".to_owned(),
            (Some(mishap), seat, _) => format!("{} {mishap}", seat.map_or("a player", |seat| names[seat])),
            (None, _, Some((seat, words))) if !is_remark => format!("{} {words}", names[seat]),
            (None, ..) => detail.clone(),
        }
    }
}

fn mishap(reason: Reason) -> Option<&'static str> {
    match reason {
        Reason::Rules | Reason::Resign | Reason::Adjudicated => None,
        Reason::Timeout => Some("took too long"),
        Reason::Illegal => Some("made an illegal move"),
        Reason::Protocol => Some("broke the protocol"),
        Reason::Crash => Some("crashed"),
        Reason::Disconnect => Some("was not connected"),
    }
}
