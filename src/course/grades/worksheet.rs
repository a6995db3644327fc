//! Reads Moodle's grading worksheet by its structure, since its headings are in the lecturer's language.
//!
//! Its columns are the participant's number, some that identify the student, the status, perhaps some dates, a group
//! and a marker, the grade, the maximum or a scale, perhaps a workflow's state, whether the grade can be changed,
//! usually the time of the submission and any online text, the time of the grade, and the feedback.

use std::collections::HashSet;
use std::time::SystemTime;

use jiff::civil::DateTime;

use super::gradebook::parse_number;
use super::late::{DAY_SECONDS, Lateness, local_time};
use crate::course::class::Class;

/// What Moodle writes where there is no time yet.
const NO_TIME: &str = "-";
const STATUS_HEADINGS: [&str; 7] = ["status", "statut", "estado", "estatus", "stato", "stav", "статус"];
/// The starts of the words for each unit of time in some languages, with the unit's seconds.
const UNITS: [(&[&str], u64); 4] = [
    (
        &["day", "tag", "jour", "día", "dia", "giorn", "dag", "dzie", "dn", "den", "дн", "ден", "天", "日"],
        DAY_SECONDS,
    ),
    (
        &[
            "hour", "stund", "heure", "hora", "ora", "ore", "uur", "uren", "tim", "godz", "hod", "час",
            "小时", "時間",
        ],
        3600,
    ),
    (&["min", "мин", "分"], 60),
    (&["sec", "sek", "seg", "сек", "秒"], 1),
];

/// The columns of a whole worksheet.
pub struct Worksheet {
    pub grade: usize,
    /// Whether the grades are words from a scale. If not, the next column has the maximum.
    pub has_scale: bool,
    can_be_changed: usize,
    status: Option<usize>,
    submitted: Option<usize>,
    /// The columns after the time of the grade.
    pub feedback: Vec<usize>,
}

/// What a worksheet says of when one student handed in.
#[derive(Default)]
pub struct HandIn {
    /// It is `None` unless the worksheet calls the work late.
    pub lateness: Option<Lateness>,
    pub time: Option<SystemTime>,
    pub has_extension: bool,
}

impl Worksheet {
    /// It is `None` unless the columns fit in exactly one way.
    pub fn find(class: &Class) -> Option<Self> {
        class.moodle_ids()?;
        let width = class.headings().cells.len();
        let with_grade = |grade: usize| {
            let has_scale = class.constant(grade + 1)?.contains('\n');
            let is_before_times =
                |&column: &usize| is_yes_or_no(class, column) && has_times(class, column + 1);
            let can_be_changed = (grade + 2..=grade + 3).find(is_before_times)?;
            let graded = (can_be_changed + 1..width).rfind(|&column| has_times(class, column))?;
            let submitted = Some(can_be_changed + 1).filter(|&first| first < graded);
            let feedback = (graded + 1..width).collect();
            (has_scale || has_maximum(class, grade)).then(|| Self {
                grade,
                has_scale,
                can_be_changed,
                status: status_column(class, grade),
                submitted,
                feedback,
            })
        };
        let mut fits = (1..width).filter_map(with_grade);
        fits.next().filter(|_| fits.next().is_none())
    }

    /// Whether a class list is a worksheet that has been edited, with columns moved or removed, or rows added.
    pub fn is_edited_one(class: &Class) -> bool {
        let (columns, is_most) = (0..class.headings().cells.len(), |rows| 2 * rows > class.students.len());
        let is_telling = |column: usize| {
            let times = class.cells(column).filter(|&cell| cell == NO_TIME || is_time(cell));
            let has_decimals = || class.cells(column + 1).all(|cell| cell.contains(['.', ',']));
            is_most(times.count()) && class.cells(column).any(|cell| cell == NO_TIME)
                || has_maximum(class, column) && has_decimals()
        };
        columns.clone().any(|column| is_most(class.numbered_rows(column))) && columns.clone().any(is_telling)
    }

    /// The word for no begins with this letter in most of Europe's languages.
    pub fn is_locked(&self, class: &Class, row: usize) -> bool {
        class.sheet.rows[row].cell(self.can_be_changed).starts_with(['N', 'Н'])
    }

    /// The status is a list of notes. A late submission's has the delay, and an extension's has a time.
    pub fn hand_in(&self, class: &Class, row: usize) -> HandIn {
        let row = &class.sheet.rows[row];
        let submitted = self.submitted.map(|column| row.cell(column));
        // With nothing handed in, the status has the time from the deadline to the download instead.
        if submitted == Some(NO_TIME) {
            return HandIn::default();
        }
        let notes = || self.status.into_iter().flat_map(|column| row.cell(column).split(" - ").skip(1));
        let measured = notes().filter(|note| is_delay(note)).find_map(delay_seconds);
        let measured = measured.map(|seconds| Lateness::Days(seconds.div_ceil(DAY_SECONDS)));
        let in_english = |text| DateTime::strptime("%A, %d %B %Y, %I:%M %p", text).ok();
        HandIn {
            lateness: measured.or_else(|| notes().any(is_delay).then_some(Lateness::Unmeasured)),
            time: submitted.and_then(in_english).and_then(local_time),
            has_extension: notes().any(is_time),
        }
    }
}

/// Whether `column` could hold marks, and the next has the same positive number in every row.
pub fn has_maximum(class: &Class, column: usize) -> bool {
    class.constant(column + 1).and_then(parse_number).is_some_and(|most| most > 0.0)
        && class.cells(column).all(|cell| cell.is_empty() || parse_number(cell).is_some())
}

/// The status is just before the grade, unless dates, a group or a marker come between. Then it is known by its
/// heading, which is much the same in many languages, or by a delay that can be read.
fn status_column(class: &Class, grade: usize) -> Option<usize> {
    let has_heading =
        |&column: &usize| STATUS_HEADINGS.contains(&&*class.headings().cell(column).to_lowercase());
    let has_delay = |&column: &usize| {
        class
            .cells(column)
            .flat_map(|cell| cell.split(" - ").skip(1))
            .any(|note| delay_seconds(note).is_some())
    };
    let before = || (1..grade).rev();
    before().find(has_heading).or_else(|| before().find(has_delay)).or_else(|| before().next())
}

fn is_yes_or_no(class: &Class, column: usize) -> bool {
    let words: HashSet<_> = class.cells(column).collect();
    words.len() <= 2 && words.iter().all(|word| word.contains(char::is_alphabetic) && !is_time(word))
}

fn has_times(class: &Class, column: usize) -> bool {
    class.cells(column).all(|cell| cell == NO_TIME || is_time(cell))
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty())
}

/// A time has at least a day, a year, an hour and a minute, in any language.
fn is_time(text: &str) -> bool {
    text.chars().count() < 120 && numbers(text).count() >= 4
}

/// A delay has one or two numbers, each before its unit. A group's name such as `Lab - Team 4` ends in its number.
fn is_delay(note: &str) -> bool {
    (1..=2).contains(&numbers(note).count()) && !note.trim_end().ends_with(char::is_numeric)
}

/// The seconds in a note such as `2 days 3 hours late`, if its units are known.
fn delay_seconds(note: &str) -> Option<u64> {
    let units = note.split(char::is_numeric).skip(1).filter(|words| !words.is_empty());
    let mut seconds = None;
    for (number, unit) in numbers(note).zip(units) {
        let unit = unit.trim().to_lowercase();
        let (_, length) =
            UNITS.iter().find(|(starts, _)| starts.iter().any(|start| unit.starts_with(start)))?;
        *seconds.get_or_insert(0) += u64::from(number.parse::<u16>().ok()?) * length;
    }
    seconds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_is_read_in_several_languages_and_never_guessed() {
        for note in [
            "2 days 3 hours late",
            "2 Tage 3 Stunden später",
            "en retard de 2 jours 3 heures",
            "2 天 3 小时之后",
        ] {
            assert_eq!(delay_seconds(note), Some(51 * 3600), "{note}");
        }
        assert_eq!(delay_seconds("5 mins 1 sec late"), Some(301));
        assert_eq!(["2 päivää 3 tuntia myöhässä", "Team 4"].map(delay_seconds), [None; 2]);
    }
}
