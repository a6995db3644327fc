//! Finds the rows of a class list that an entrant's name stands for.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::class::Class;
use super::names::{Download, FORMS, Platform, forms};
use crate::util::text::quote;

/// A column whose heading contains one of these words names teams rather than people.
const TEAM_WORDS: [&str; 9] =
    ["team", "group", "grup", "quipe", "equipo", "entrant", "submission", "agent", "folder"];
/// Unless a column is given, names are looked for in this many of the first columns.
const GUESSED_COLUMNS: usize = 40;

/// The columns that hold an entrant's name, such as a first and a last name, with their rows by name.
pub struct NameColumns {
    columns: Vec<usize>,
    /// Whether the rows with one name are a team. If not, they are namesakes.
    pub has_teams: bool,
    by_form: [HashMap<String, Vec<usize>>; FORMS],
    by_id: HashMap<(Platform, String), Vec<usize>>,
}

/// The rows that a name fits best.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// It is 0 for a match by the platform's number, and higher for each looser form of the name.
    pub looseness: usize,
    pub rows: &'a [usize],
}

impl NameColumns {
    pub fn new(class: &Class, columns: Vec<usize>, has_teams: Option<bool>) -> Self {
        let heading = |&column: &usize| class.headings().cell(column).to_lowercase();
        let names_teams = |heading: String| TEAM_WORDS.iter().any(|word| heading.contains(word));
        let has_teams = has_teams.unwrap_or_else(|| columns.iter().map(heading).any(names_teams));
        let mut key = Self { columns, has_teams, by_form: Default::default(), by_id: HashMap::new() };
        let sheet = &class.sheet;
        let ids = [
            (Platform::Moodle, sheet.column("Identifier")),
            (Platform::Canvas, sheet.column("Student").and(sheet.column("ID"))),
        ];
        for &row in &class.students {
            // A team's rows are typed one by one, and differ in case.
            for (place, form) in forms(&key.name(class, row)).into_iter().enumerate().skip(has_teams.into()) {
                key.by_form[place].entry(form).or_default().push(row);
            }
            // A team's download has the number of only one of its members.
            for (platform, column) in ids.into_iter().filter(|_| !has_teams) {
                let id = column
                    .map(|column| sheet.rows[row].cell(column).trim_start_matches(|c: char| !c.is_numeric()));
                id.into_iter()
                    .for_each(|id| key.by_id.entry((platform, id.to_owned())).or_default().push(row));
            }
        }
        key
    }

    /// The keys to try: each single column, and then each two neighbouring columns.
    pub fn candidates(class: &Class, has_teams: Option<bool>) -> impl Iterator<Item = Self> {
        let width = class.headings().cells.len().min(GUESSED_COLUMNS);
        let pairs = (1..width).map(|column| vec![column - 1, column]);
        (0..width)
            .map(|column| vec![column])
            .chain(pairs)
            .map(move |columns| Self::new(class, columns, has_teams))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.columns.contains(&column)
    }

    pub fn name(&self, class: &Class, row: usize) -> String {
        let cells: Vec<_> = self.columns.iter().map(|&column| class.sheet.rows[row].cell(column)).collect();
        // Half of a name would pass for the whole of someone else's.
        if cells.contains(&"") { String::new() } else { cells.join(" ") }
    }

    pub fn title(&self, class: &Class) -> String {
        let headings = self.columns.iter().map(|&column| quote(class.headings().cell(column)));
        headings.collect::<Vec<_>>().join(" with ")
    }

    pub fn find(&self, name: &NameForms) -> Option<Found<'_>> {
        let by_id = || Some(Found { looseness: 0, rows: self.by_id.get(name.id.as_ref()?)? });
        by_id().or_else(|| self.find_by_name(name))
    }

    fn find_by_name(&self, name: &NameForms) -> Option<Found<'_>> {
        let forms = name.forms.iter().zip(self.by_form.iter().cycle());
        (1..).zip(forms).find_map(|(looseness, (form, known))| {
            Some(Found { looseness, rows: known.get(form).filter(|_| !form.is_empty())? })
        })
    }
}

/// An entrant's name, in every form that a class list may have it in.
pub struct NameForms {
    id: Option<(Platform, String)>,
    /// The forms of the whole name, followed by those of its owner if it is a download's name.
    forms: Vec<String>,
}

impl NameForms {
    pub fn new(name: &str) -> Self {
        let download = Download::parse(name);
        let names = [Some(name), download.as_ref().map(|download| download.owner)];
        Self {
            forms: names.into_iter().flatten().flat_map(forms).collect(),
            id: download.map(|download| (download.platform, download.id.to_owned())),
        }
    }
}

/// Which names match which rows.
#[derive(PartialEq, Eq)]
pub struct NameMatches {
    /// For each name, the rows that it fits.
    pub rows: Vec<Vec<usize>>,
    /// For each row that any name fits, those names.
    pub claims: HashMap<usize, Vec<usize>>,
    /// For each name, whether it has rows that can be nobody else's.
    pub is_certain: Vec<bool>,
}

impl NameMatches {
    pub fn new(class: &Class, key: &NameColumns, names: &[NameForms]) -> Self {
        let rows: Vec<_> =
            names.iter().map(|name| key.find(name).map_or(Vec::new(), |found| found.rows.to_vec())).collect();
        let mut claims = HashMap::<_, Vec<_>>::new();
        for (name, rows) in rows.iter().enumerate() {
            rows.iter().for_each(|&row| claims.entry(row).or_default().push(name));
        }
        let is_certain = |rows: &Vec<usize>| {
            let spelling = |&row: &usize| forms(&key.name(class, row))[1].clone();
            let is_team =
                || key.has_teams && rows.windows(2).all(|pair| spelling(&pair[0]) == spelling(&pair[1]));
            !rows.is_empty()
                && (rows.len() == 1 || is_team())
                && rows.iter().all(|row| claims[row].len() == 1)
        };
        Self { is_certain: rows.iter().map(is_certain).collect(), rows, claims }
    }

    /// Finds the key that matches the most names. It fails if two keys match as many, but differently.
    pub fn guess(
        class: &Class,
        has_teams: Option<bool>,
        names: &[NameForms],
    ) -> Result<(NameColumns, Self), String> {
        let join = |key| (Self::new(class, &key, names), key);
        let mut joins: Vec<_> = NameColumns::candidates(class, has_teams).map(join).collect();
        // When a platform's numbers decide, all keys match alike, so the one that holds the names is preferred.
        let named = |key: &NameColumns| names.iter().filter_map(|name| key.find_by_name(name)).count();
        joins.sort_by_cached_key(|(join, key)| Reverse((join.fit(), named(key))));
        let mut joins = joins.into_iter();
        let (best, key) = joins.next().ok_or("it has no column")?;
        match joins.find(|(join, _)| join.fit() == best.fit() && *join != best) {
            Some((_, other)) => Err(format!(
                "{} and {} fit the entrants' names equally well",
                key.title(class),
                other.title(class)
            )),
            None => Ok((key, best)),
        }
    }

    fn fit(&self) -> (usize, usize) {
        let fitted = self.rows.iter().filter(|rows| !rows.is_empty());
        (self.is_certain.iter().filter(|&&is_certain| is_certain).count(), fitted.count())
    }
}
