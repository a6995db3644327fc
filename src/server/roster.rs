//! Who may play: a CSV file of names and tokens, as a spreadsheet saves it.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use super::is_same_secret;
use crate::agent::files::read_text;
use crate::base::text::{clean_name, quote};
use crate::base::{digest, private_file, secret};

const FILE_LIMIT_MIB: u64 = 16;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// Holds only the tokens' hashes.
pub struct Roster(Vec<(String, String)>);

impl Roster {
    pub fn read(path: &Path) -> Result<Self, String> {
        let sheet = Sheet::read(path)?;
        let remedy = format!("`matchhall roster {}` fills in the missing ones", path.display());
        let entries = sheet.entries()?.into_iter().map(|Entry { row, name, token }| match token {
            Some(token) => Ok((digest(token), name)),
            None => Err(sheet.at(row, &format!("{name} has no token; {remedy}"))),
        });
        entries.collect::<Result<_, _>>().map(Self)
    }

    /// The name that goes with a token. The time taken says nothing about which tokens exist.
    pub fn name_for(&self, token: &str) -> Option<&str> {
        let given = digest(token.trim());
        let matches = self.0.iter().filter(|(known, _)| is_same_secret(&given, known));
        matches.fold(None, |_, (_, name)| Some(name))
    }

    /// Gives a token to each name that lacks one, and keeps every other cell. Returns how many.
    pub fn fill_in(path: &Path) -> Result<usize, String> {
        let mut sheet = Sheet::read(path)?;
        let lacking: Vec<_> = sheet.entries()?.into_iter().filter(|entry| entry.token.is_none()).collect();
        let widest = sheet.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let heading = sheet.token_column.is_none().then(|| (sheet.header, "token".to_owned()));
        let column = sheet.token_column.unwrap_or(widest);
        // The letters in front stop a spreadsheet from reading a token as a number.
        for (row, text) in
            heading.into_iter().chain(lacking.iter().map(|entry| (entry.row, format!("mh{}", secret()))))
        {
            let cells = &mut sheet.rows[row].1;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        if !lacking.is_empty() {
            sheet.write().map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(lacking.len())
    }
}

struct Sheet<'a> {
    path: &'a Path,
    delimiter: u8,
    /// Each with its line in the file.
    rows: Vec<(u64, Vec<String>)>,
    header: usize,
    name_column: usize,
    token_column: Option<usize>,
}

struct Entry {
    row: usize,
    name: String,
    token: Option<String>,
}

impl<'a> Sheet<'a> {
    fn read(path: &'a Path) -> Result<Self, String> {
        let text = read_text(path, FILE_LIMIT_MIB)?;
        let sheets = DELIMITERS.into_iter().filter_map(|delimiter| Self::split(path, &text, delimiter));
        let best = sheets.min_by_key(|sheet| sheet.token_column.is_none());
        best.ok_or_else(|| {
            format!("{}: expected a header row with a `name` column, and found none", path.display())
        })
    }

    fn split(path: &'a Path, text: &str, delimiter: u8) -> Option<Self> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let line_of = |record: &csv::StringRecord| {
            // A record's position is before the blank lines that lead up to it.
            let (line, byte) =
                record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
            line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count() as u64
        };
        let rows: Vec<(u64, Vec<String>)> = reader
            .records()
            .flatten()
            .map(|record| (line_of(&record), record.iter().map(String::from).collect()))
            .collect();
        let column = |row: usize, wanted| {
            rows[row].1.iter().position(|cell| cell.trim().trim_matches('"').eq_ignore_ascii_case(wanted))
        };
        let headers = (0..rows.len()).filter(|&row| column(row, "name").is_some());
        let header = headers.min_by_key(|&row| column(row, "token").is_none())?;
        let (name_column, token_column) = (column(header, "name")?, column(header, "token"));
        Some(Self { path, delimiter, rows, header, name_column, token_column })
    }

    fn at(&self, row: usize, what: &str) -> String {
        format!("{} line {}: {what}", self.path.display(), self.rows[row].0)
    }

    fn entries(&self) -> Result<Vec<Entry>, String> {
        let (mut entries, mut names, mut tokens) = (Vec::new(), HashMap::new(), HashMap::new());
        for (row, (line, cells)) in self.rows.iter().enumerate().skip(self.header + 1) {
            let cell =
                |column: usize| cells.get(column).map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
            let token = self.token_column.and_then(cell);
            let name = match (cell(self.name_column).and_then(clean_name), token) {
                _ if *cells == self.rows[self.header].1 => continue,
                (None, None) => continue,
                (None, Some(_)) => return Err(self.at(row, "this token has no name")),
                (Some(name), _) => name,
            };
            if token.is_some_and(|token| token.contains(['\n', '"'])) {
                return Err(self.at(row, "this token holds a line end or a quote; is a quote left open?"));
            } else if let Some(earlier) = names.insert(name.clone(), line) {
                return Err(self.at(row, &format!("the name {} is on line {earlier} too", quote(&name))));
            } else if let Some(earlier) = token.and_then(|token| tokens.insert(token, line)) {
                return Err(self.at(row, &format!("this token is on line {earlier} too")));
            }
            entries.push(Entry { row, name, token: token.map(String::from) });
        }
        if entries.is_empty() { Err(self.at(self.header, "no name follows the header")) } else { Ok(entries) }
    }

    /// Replaces the file in one step. A byte-order mark makes spreadsheets read accents rightly.
    fn write(&self) -> std::io::Result<()> {
        let mut writer =
            csv::WriterBuilder::new().flexible(true).delimiter(self.delimiter).from_writer(Vec::new());
        self.rows.iter().try_for_each(|(_, cells)| writer.write_record(cells))?;
        let bytes = writer.into_inner().map_err(|error| error.into_error())?;
        let path = self.path.canonicalize()?;
        let partial = path.with_added_extension("partial");
        let mut file = private_file().write(true).create(true).truncate(true).open(&partial)?;
        file.write_all(if bytes.is_ascii() { b"" } else { "\u{feff}".as_bytes() })?;
        file.write_all(&bytes)?;
        file.sync_all()?;
        std::fs::rename(partial, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(text: &str) -> tempfile::TempPath {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&path, text).unwrap();
        path
    }

    #[test]
    fn a_roster_reads_the_same_however_it_was_saved() {
        for text in [
            "name,token\n\"Zoë, A\",t1\nbob,t2",
            "\u{feff}Token;NAME\r\nt1;Zoë, A\r\n;\r\n\r\nt2;bob\r\n",
            "Class of 2026,,\n\nid, Name ,token,notes\n1,\"Zoë, A\", t1 ,late\n2,bob,t2\n,,,\n",
            "name\ttoken\nZoë, A\tt1\nbob\tt2\n",
        ] {
            let roster = Roster::read(&file(text)).unwrap();
            assert_eq!(
                ["t1", "t2", "t", ""].map(|token| roster.name_for(token)),
                [Some("Zoë, A"), Some("bob"), None, None]
            );
        }
    }

    #[test]
    fn a_fault_names_its_line_and_never_a_token() {
        for (text, expected) in [
            ("name,token\nann,s3cret\n\nann,other", "line 4: the name `ann` is on line 2 too"),
            ("name,token\nann,s3cret\nbob,s3cret", "line 3: this token is on line 2 too"),
            ("name,token\n,s3cret", "line 2: this token has no name"),
            ("name,token\nann,\"s3cret\nbob,other", "line 2: this token holds a line end"),
            ("name\nann", "line 2: ann has no token"),
            ("ann,s3cret", "expected a header row"),
        ] {
            let error = Roster::read(&file(text)).err().unwrap();
            assert!(error.contains(expected) && !error.contains("s3cret"), "{error}");
        }
    }

    #[test]
    fn filling_in_keeps_every_other_cell() {
        let path = file("Term 1\nname;token;notes\nann;kept;\"a;b\"\nbob\n");
        assert_eq!((Roster::fill_in(&path), Roster::fill_in(&path)), (Ok(1), Ok(0)));
        let text = std::fs::read_to_string(&path).unwrap();
        let token = text.strip_prefix("Term 1\nname;token;notes\nann;kept;\"a;b\"\nbob;").unwrap();
        assert_eq!(Roster::read(&path).unwrap().name_for(token), Some("bob"));
    }
}
