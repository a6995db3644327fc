//! Writes each student's mark into the gradebook's own file.

use std::collections::HashSet;
use std::path::PathBuf;

use super::class::Class;
use super::contender::{Participant, Results, Role};
use super::matching::{NameColumns, NameForms, NameMatches};
use super::rule::{Judge, Rule, reference_entrants};
use crate::games::keys::{InRange, KeyError, Keys, Settings, parsed_type};
use crate::report::csv;
use crate::util::text::{count, one_line, quote};

const USUAL_HIGHEST: f64 = 100.0;
const REASON_LIMIT: usize = 500;

parsed_type!(Mark(f64) = parse_mark);
parsed_type!(Heading(String) = parse_heading);

/// The `[grades]` table of an event file.
#[derive(clap::Args, serde::Deserialize)]
pub struct Grading {
    #[arg(long, value_name = "FILE")]
    pub roster: PathBuf,
    #[arg(long)]
    key: Vec<String>,
    #[arg(long)]
    teams: Option<bool>,
    #[arg(long)]
    rule: Rule,
    #[arg(long)]
    against: Vec<String>,
    #[arg(long, default_value = "Grade")]
    column: Heading,
    /// Moodle's grading worksheet has a column of this name.
    #[arg(long, default_value = "Feedback comments")]
    comments: String,
    #[arg(long, default_value = "0")]
    lowest: Mark,
    #[arg(long)]
    highest: Option<Mark>,
    #[arg(long, default_value = "0")]
    broken: Mark,
    #[arg(long)]
    missing: Option<Mark>,
    #[arg(long, default_value = "1")]
    decimals: InRange<0, 6>,
    #[arg(long)]
    decimal_comma: Option<bool>,
}

impl Settings for Grading {
    fn check(&self, keys: &Keys<'_>) -> Result<(), KeyError> {
        if self.rule == Rule::Bots { keys.check_needs(&["rule"], "against") } else { Ok(()) }
    }
}

fn parse_heading(text: &str) -> Result<String, &'static str> {
    (!text.is_empty()).then(|| text.to_owned()).ok_or("expected the heading of a column")
}

fn parse_mark(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|mark: &f64| mark.abs() <= 1e9).ok_or("expected a number such as 40 or 2.5")
}

pub struct Grades {
    pub csv: Vec<u8>,
    /// One line for each thing that the lecturer must look at.
    pub warnings: Vec<String>,
    pub summary: String,
}

/// What one row is given.
struct Entry {
    mark: Option<f64>,
    comment: String,
    warning: Option<String>,
}

impl Entry {
    fn doubtful(mark: Option<f64>, comment: &str, warning: String) -> Self {
        Self { mark, comment: comment.to_owned(), warning: Some(warning) }
    }
}

impl Grading {
    pub fn apply(&self, results: &Results<'_>) -> Result<Grades, String> {
        let mut class = Class::read(&self.roster, self.key.first().map(String::as_str))?;
        let bots = reference_entrants(results, &self.against)?;
        let may_have_row =
            |one: &&Participant| one.side != Role::Bot && one.entrant.is_none_or(|id| !bots.contains(&id));
        let participants: Vec<_> = results.participants.iter().filter(may_have_row).collect();
        let (key, join) = self.join(&class, &participants, results)?;
        let (column, highest) = self.mark_column(&mut class, &key)?;

        let with_rows = || participants.iter().zip(&join.rows);
        let students = with_rows().filter(|(one, rows)| one.side == Role::Class || !rows.is_empty());
        let students: HashSet<_> = students.filter_map(|(one, _)| one.entrant).collect();
        let judge = Judge::new(self.rule, results, &bots, |id| students.contains(&id));
        let missing = self.missing.as_ref().map(|mark| mark.0);
        let entry = |&row: &usize| match join.claims.get(&row).map(Vec::as_slice) {
            None => Entry::doubtful(missing, "No submission was found", "has no entrant".to_owned()),
            Some(&[only]) if join.is_certain[only] => {
                self.judge(participants[only], &judge, highest, results)
            }
            Some(candidates) => {
                let names: Vec<_> =
                    candidates.iter().map(|&candidate| quote(&participants[candidate].name)).collect();
                let why = match &names[..] {
                    [name] => format!("{name} fits other rows too; for a team, set `teams = true`"),
                    _ => format!("it could be {}", one_line(&names.join(" or "), REASON_LIMIT)),
                };
                Entry::doubtful(
                    None,
                    "The submission is in doubt",
                    format!("is ambiguous, and has no mark: {why}"),
                )
            }
        };
        let entries: Vec<_> = class.students.iter().map(entry).collect();

        let about_row = |(&row, entry): (&usize, &Entry)| {
            let name = Some(key.name(&class, row)).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| class.sheet.rows[row].cell(0).to_owned());
            Some(class.sheet.at(row, &format!("{} {}", quote(&name), entry.warning.as_ref()?)))
        };
        let mut warnings: Vec<_> = class.students.iter().zip(&entries).filter_map(about_row).collect();
        let without_row = with_rows().filter(|(one, rows)| one.side == Role::Class && rows.is_empty());
        warnings.extend(without_row.map(|(one, _)| {
            let Entry { mark, comment, .. } = self.judge(one, &judge, highest, results);
            let mark = mark.map_or("no mark".to_owned(), |mark| self.show(mark, &class));
            format!(
                "{} has no row in {}; it would get {mark} ({comment})",
                quote(&one.name),
                self.roster.display()
            )
        }));
        let summary = format!(
            "marked {} of {} from event {}, by the names under {}",
            entries.iter().filter(|entry| entry.mark.is_some()).count(),
            count(entries.len(), "student"),
            results.event.id,
            key.title(&class),
        );
        self.fill(&mut class, &key, (column, highest), entries)?;
        let csv = class.sheet.encode(::csv::Terminator::CRLF).map_err(|error| error.to_string())?;
        Ok(Grades { csv, warnings, summary })
    }

    fn join(
        &self,
        class: &Class,
        participants: &[&Participant],
        results: &Results<'_>,
    ) -> Result<(NameColumns, NameMatches), String> {
        let names: Vec<_> = participants.iter().map(|one| NameForms::new(&one.name)).collect();
        let remedy =
            |why| format!("{}: {why}; name the right column as `key` in [grades]", self.roster.display());
        let (key, join) = if self.key.is_empty() {
            NameMatches::guess(class, self.teams, &names).map_err(remedy)?
        } else {
            let columns = self.key.iter().map(|heading| class.require(heading)).collect::<Result<_, _>>()?;
            let key = NameColumns::new(class, columns, self.teams);
            let join = NameMatches::new(class, &key, &names);
            (key, join)
        };
        if join.claims.is_empty() {
            let sample =
                participants.first().map(|one| format!(", such as {}", quote(&one.name))).unwrap_or_default();
            let why = format!("no row has the name of an entrant of event {}{sample}", results.event.id);
            return Err(remedy(why) + ", or another event with --event-id");
        }
        Ok((key, join))
    }

    /// The column for the marks, and the highest one, which the gradebook may have stated.
    fn mark_column(&self, class: &mut Class, key: &NameColumns) -> Result<(usize, f64), String> {
        // Canvas puts an assignment's number after its name.
        let is_numbered = |heading: &String| {
            let rest = heading
                .strip_prefix(&self.column.0)
                .and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
            rest.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let numbered = class.headings().cells.iter().position(is_numbered);
        let column = class
            .sheet
            .column(&self.column.0)
            .or(numbered)
            .unwrap_or_else(|| class.sheet.provide(&self.column.0));
        if key.uses(column) {
            return Err(format!("`column` cannot be {}, which holds the names", quote(&self.column.0)));
        }
        let sheet = &class.sheet;
        let of_moodle = || Some((*class.students.first()?, sheet.column("Maximum Grade")?));
        let stated = class.points_possible.map(|row| (row, column)).or_else(of_moodle);
        let stated =
            stated.and_then(|(row, column)| parse_mark(&sheet.rows[row].cell(column).replace(',', ".")).ok());
        Ok((
            column,
            self.highest
                .as_ref()
                .map(|mark| mark.0)
                .or(stated.filter(|&most| most > 0.0))
                .unwrap_or(USUAL_HIGHEST),
        ))
    }

    fn judge(&self, one: &Participant, judge: &Judge<'_>, highest: f64, results: &Results<'_>) -> Entry {
        if let Some(fault) = one.fault() {
            let comment = format!("The submission could not play: it {}", one_line(fault, REASON_LIMIT));
            return Entry { mark: Some(self.broken.0), comment, warning: None };
        }
        let Some((id, (share, mut comment))) = one.entrant.and_then(|id| Some((id, judge.share(id)?))) else {
            return Entry::doubtful(
                None,
                "No game counts yet",
                "has no game that counts, and so no mark".to_owned(),
            );
        };
        let (forfeits, unmet) = (results.standings.row(id).forfeits, judge.unmet(id).collect::<Vec<_>>());
        if forfeits > 0 {
            comment += &format!(". Forfeited {} in all", count(forfeits, "game"));
        }
        let warning = if results.event.withdrawn.contains(&id) {
            Some("was withdrawn, and is marked with its remaining games as lost".to_owned())
        } else {
            (!unmet.is_empty()).then(|| format!("is marked without a game against {}", unmet.join(", ")))
        };
        Entry { mark: Some(self.lowest.0 + share * (highest - self.lowest.0)), comment, warning }
    }

    fn fill(
        &self,
        class: &mut Class,
        key: &NameColumns,
        (column, highest): (usize, f64),
        entries: Vec<Entry>,
    ) -> Result<(), String> {
        let comments = (!self.comments.is_empty()).then(|| class.sheet.provide(&self.comments));
        if comments.is_some_and(|comments| comments == column || key.uses(comments)) {
            return Err(format!(
                "`comments` cannot be {}, which holds the names or the marks",
                quote(&self.comments)
            ));
        }
        if let Some(row) = class.points_possible.filter(|&row| class.sheet.rows[row].cell(column).is_empty())
        {
            let points = self.show(highest, class);
            class.sheet.rows[row].set(column, points);
        }
        for (row, Entry { mark, comment, .. }) in class.students.clone().into_iter().zip(entries) {
            let (mark, comment) = (mark.map(|mark| self.show(mark, class)), csv::text(&comment));
            let row = &mut class.sheet.rows[row];
            mark.into_iter().for_each(|mark| row.set(column, mark));
            // What the lecturer has written there stays.
            if let Some(comments) = comments.filter(|&comments| !row.cell(comments).contains(&comment)) {
                row.set(comments, format!("{} {comment}", row.cell(comments)).trim_start().to_owned());
            }
        }
        // An importer refuses a row that is shorter than the header.
        let width = class.sheet.width();
        class.sheet.rows[class.sheet.header..]
            .iter_mut()
            .for_each(|row| row.cells.resize(width, String::new()));
        Ok(())
    }

    /// A gradebook that separates its cells with semicolons expects a decimal comma.
    fn show(&self, mark: f64, class: &Class) -> String {
        let scale = 10f64.powi(self.decimals.get() as i32);
        // A half is rounded up, even if floating-point error has left it slightly short.
        let text = ((mark * scale + 0.5 + 1e-9).floor() / scale).to_string();
        if self.decimal_comma.unwrap_or(class.sheet.delimiter == b';') {
            text.replace('.', ",")
        } else {
            text
        }
    }
}
