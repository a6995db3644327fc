//! Finds the rows of a class list that an entrant's name stands for.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::class::Class;
use super::names::{Download, FORMS, family_name_first, forms, joined_form};
use crate::tournament::{Author, Platform, Submission};
use crate::util::text::quote;

/// A column whose heading contains one of these words names teams rather than people.
const TEAM_WORDS: [&str; 9] =
    ["team", "group", "grup", "quipe", "equipo", "entrant", "submission", "agent", "folder"];
/// Unless a column is given, names are looked for in this many of the first columns.
const GUESSED_COLUMNS: usize = 40;
/// Moodle's grading worksheet has at least this many columns.
const WORKSHEET_WIDTH: usize = 6;
/// The headings under which a gradebook may have the student's id that Gradescope knows.
const STUDENT_ID_HEADINGS: [&str; 5] = ["SID", "SIS User ID", "Student ID", "Student number", "ID number"];

/// The columns that hold an entrant's name, such as a first and a last name, with their rows by name.
pub struct NameColumns {
    columns: Vec<usize>,
    /// Whether the rows with one name are a team. If not, they are namesakes.
    pub has_teams: bool,
    by_form: [HashMap<String, Vec<usize>>; FORMS],
    by_id: HashMap<(Platform, String), Vec<usize>>,
    by_email: HashMap<String, Vec<usize>>,
    by_canvas_name: HashMap<String, Vec<usize>>,
}

/// The rows that a name fits best.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// It is 0 for a match by a number or an e-mail address, and higher for each looser form of the name.
    pub looseness: usize,
    pub rows: &'a [usize],
}

impl NameColumns {
    pub fn new(class: &Class, columns: Vec<usize>, has_teams: Option<bool>) -> Self {
        let heading = |&column: &usize| class.headings().cell(column).to_lowercase();
        let names_teams = |heading: String| TEAM_WORDS.iter().any(|word| heading.contains(word));
        let has_teams = has_teams.unwrap_or_else(|| columns.iter().map(heading).any(names_teams));
        let mut key = Self {
            columns,
            has_teams,
            by_form: Default::default(),
            by_id: HashMap::new(),
            by_email: HashMap::new(),
            by_canvas_name: HashMap::new(),
        };
        for &row in &class.students {
            let name = key.name(class, row);
            // A team's rows are typed one by one, and differ in case.
            for (place, form) in forms(&name).into_iter().enumerate().skip(has_teams.into()) {
                key.by_form[place].entry(form).or_default().push(row);
            }
            family_name_first(&name)
                .for_each(|form| add_row(key.by_canvas_name.entry(form).or_default(), row));
        }
        // A team's download has the number of only one of its members.
        if !has_teams {
            key.read_ids(class);
        }
        key
    }

    fn read_ids(&mut self, class: &Class) {
        let sheet = &class.sheet;
        let cells =
            |column: usize| class.students.iter().map(move |&row| (row, sheet.rows[row].cell(column)));
        // A plain list of `student1` and `student2` has the shape of Moodle's numbers, but not a worksheet's width.
        let is_wide = class.headings().cells.len() >= WORKSHEET_WIDTH;
        let numbered = [
            (Platform::Moodle, sheet.column("Identifier").or(class.moodle_ids().filter(|_| is_wide))),
            (Platform::Canvas, sheet.column("Student").and(sheet.column("ID"))),
        ];
        for (platform, column) in numbered {
            for (row, cell) in column.into_iter().flat_map(cells) {
                let id = cell.trim_start_matches(|c: char| !c.is_numeric());
                add_row(self.by_id.entry((platform, id.to_owned())).or_default(), row);
            }
        }
        for (row, id) in
            STUDENT_ID_HEADINGS.iter().filter_map(|heading| sheet.column(heading)).flat_map(cells)
        {
            add_row(self.by_id.entry((Platform::Gradescope, id.to_owned())).or_default(), row);
        }
        let columns = 0..class.headings().cells.len().min(GUESSED_COLUMNS);
        let is_email = |&column: &usize| class.headings().cell(column).to_lowercase().contains("mail");
        for (row, email) in columns.filter(is_email).flat_map(cells) {
            add_row(self.by_email.entry(email.to_lowercase()).or_default(), row);
        }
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

    /// The rows of the first student that `name` stands for.
    pub fn find(&self, name: &NameForms) -> Option<Found<'_>> {
        let student = name.students.first()?;
        self.find_by_id(student).or_else(|| self.find_by_name(student))
    }

    fn find_by_id(&self, student: &Student) -> Option<Found<'_>> {
        // A student can type any id into Gradescope, but not any address.
        let by_email = student.email.as_ref().and_then(|email| self.by_email.get(email));
        Some(Found { looseness: 0, rows: by_email.or_else(|| self.by_id.get(student.id.as_ref()?))? })
    }

    fn find_by_name(&self, student: &Student) -> Option<Found<'_>> {
        let forms = student.forms.iter().zip(self.by_form.iter().cycle());
        let forms = forms.chain(student.canvas_name.iter().map(|form| (form, &self.by_canvas_name)));
        (1..).zip(forms).find_map(|(looseness, (form, known))| {
            Some(Found { looseness, rows: known.get(form).filter(|_| !form.is_empty())? })
        })
    }
}

/// Rows are added in order, and each only once.
fn add_row(rows: &mut Vec<usize>, row: usize) {
    if rows.last() != Some(&row) {
        rows.push(row);
    }
}

/// An entrant's name, in every form that a class list may have it in.
pub struct NameForms {
    /// There are several if a download names each member of a team.
    students: Vec<Student>,
}

struct Student {
    id: Option<(Platform, String)>,
    email: Option<String>,
    /// The forms of each name that the student goes by, the most telling name first.
    forms: Vec<String>,
    canvas_name: Option<String>,
}

impl NameForms {
    pub fn new(name: &str) -> Self {
        let student = match Download::parse(name) {
            Some(Download { platform, owner, id }) => {
                Student::new(&[name, owner], Some((platform, id.to_owned())), None)
            }
            None => Student::new(&[name], None, None),
        };
        Self { students: vec![student] }
    }

    /// Uses what a download has said about the authors of the `submission`, if anything.
    pub fn of(name: &str, submission: Option<&Submission>) -> Self {
        match submission.filter(|submission| !submission.authors.is_empty()) {
            Some(submission) => Self { students: submission.authors.iter().map(Student::of).collect() },
            None => Self::new(name),
        }
    }
}

impl Student {
    fn new(names: &[&str], id: Option<(Platform, String)>, email: Option<&str>) -> Self {
        let is_canvas = matches!(id, Some((Platform::Canvas, _)));
        Self {
            id,
            email: email.map(str::to_lowercase),
            forms: names.iter().copied().flat_map(forms).collect(),
            canvas_name: names.last().filter(|_| is_canvas).map(|name| joined_form(name)),
        }
    }

    fn of(Author { name, id, email }: &Author) -> Self {
        let names: Vec<&str> = match id {
            // What was taken for the assignment's prefix may have included the start of every student's name.
            Some((Platform::GitHub, repository)) => {
                let starts = [0].into_iter().chain(repository.match_indices('-').map(|(at, _)| at + 1));
                starts.map(|at| &repository[at..]).filter(|rest| rest.len() >= name.len()).collect()
            }
            Some((Platform::Gradescope, id)) => {
                [name].into_iter().chain(email).chain([id]).map(String::as_str).collect()
            }
            _ => [name].into_iter().chain(email).map(String::as_str).collect(),
        };
        Self::new(&names, id.clone(), email.as_deref())
    }

    /// Whether the platform itself gives the student's number, in its download and in its gradebook alike.
    fn has_sure_id(&self) -> bool {
        matches!(self.id, Some((Platform::Moodle | Platform::Canvas, _)))
    }
}

fn students_of(names: &[NameForms]) -> impl Iterator<Item = &Student> {
    names.iter().flat_map(|name| &name.students)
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
        // If most of the platform's numbers fit, one that does not must not be given the row of a namesake.
        let numbered: Vec<_> = students_of(names).filter(|student| student.has_sure_id()).collect();
        let ids_fit =
            2 * numbered.iter().filter_map(|student| key.find_by_id(student)).count() > numbered.len();
        let find = |student: &Student| {
            let by_name = || key.find_by_name(student).filter(|_| !(ids_fit && student.has_sure_id()));
            key.find_by_id(student).or_else(by_name).map(|found| found.rows)
        };
        let found: Vec<Vec<_>> =
            names.iter().map(|name| name.students.iter().filter_map(find).collect()).collect();
        let all_rows = |found: &Vec<&[usize]>| Vec::from_iter(BTreeSet::from_iter(found.concat()));
        let rows: Vec<_> = found.iter().map(all_rows).collect();
        let mut claims = HashMap::<_, Vec<_>>::new();
        for (name, rows) in rows.iter().enumerate() {
            rows.iter().for_each(|&row| claims.entry(row).or_default().push(name));
        }
        let are_own = |rows: &&[usize]| {
            let spelling = |&row: &usize| forms(&key.name(class, row))[1].clone();
            let is_team =
                || key.has_teams && rows.windows(2).all(|pair| spelling(&pair[0]) == spelling(&pair[1]));
            (rows.len() == 1 || is_team()) && rows.iter().all(|row| claims[row].len() == 1)
        };
        let is_certain = found.iter().map(|found| !found.is_empty() && found.iter().all(are_own)).collect();
        Self { is_certain, rows, claims }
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
        let named =
            |key: &NameColumns| students_of(names).filter_map(|student| key.find_by_name(student)).count();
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
