//! Who may play: a CSV file of names and tokens, as a spreadsheet saves it.

use std::collections::HashMap;
use std::path::Path;

use super::keyring::Keyring;
use crate::net::lookup::{SHORT_TOKEN_LIMIT, Token};
use crate::util::csv_table::Sheet;
use crate::util::files::write_private;
use crate::util::secret;
use crate::util::text::{clean_name, quote};

/// Holds only the tokens' hashes.
pub struct Roster {
    names: HashMap<Token, String>,
    pub(super) keyring: Keyring,
    /// Whether a client may send its token without encryption.
    pub allows_plain_text: bool,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, String> {
        let sheet = read_sheet(path)?;
        let remedy = format!("`matchhall roster {}` fills in the missing ones", path.display());
        let entries = entries(&sheet)?.into_iter().map(|Entry { row, name, token }| match token {
            Some(token) => Ok((Token::new(&token), name)),
            None => Err(sheet.at(row, &format!("{name} has no token; {remedy}"))),
        });
        let names = entries.collect::<Result<HashMap<_, _>, _>>()?;
        if names.keys().filter(|token| token.is_short).count() > SHORT_TOKEN_LIMIT {
            return Err(format!(
                "{} has more short tokens than the limit of {SHORT_TOKEN_LIMIT}; delete some, and {remedy}",
                path.display()
            ));
        }
        Ok(Self { keyring: Keyring::new(names.keys()), names, allows_plain_text: false })
    }

    /// The name that goes with a token. Only hashes are compared, so the time taken gives no token away.
    pub fn name_for(&self, token: &Token) -> Option<&str> {
        self.names.get(token).map(String::as_str)
    }

    /// Gives a token to each name that lacks one, and keeps every other cell. Returns how many.
    pub fn fill_in(path: &Path) -> Result<usize, String> {
        let mut sheet = read_sheet(path)?;
        let lacking: Vec<_> = entries(&sheet)?.into_iter().filter(|entry| entry.token.is_none()).collect();
        let column = sheet.provide("token");
        // The letters in front stop a spreadsheet from reading a token as a number.
        lacking.iter().for_each(|entry| sheet.rows[entry.row].set(column, format!("mh{}", secret())));
        if !lacking.is_empty() {
            write(&sheet).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(lacking.len())
    }
}

struct Entry {
    row: usize,
    name: String,
    token: Option<String>,
}

/// The header is the first row with a `name` column, and with a `token` column if any has both.
fn read_sheet(path: &Path) -> Result<Sheet, String> {
    let with_header = |sheet: Sheet| {
        let headers = sheet.rows.iter().enumerate().filter(|(_, row)| row.column("name").is_some());
        let (header, _) = headers.min_by_key(|(_, row)| row.column("token").is_none())?;
        Some(Sheet { header, ..sheet })
    };
    let sheets = Sheet::readings(path)?.into_iter().filter_map(with_header);
    sheets.min_by_key(|sheet| sheet.column("token").is_none()).ok_or_else(|| {
        format!("{}: expected a header row with a `name` column, and found none", path.display())
    })
}

fn entries(sheet: &Sheet) -> Result<Vec<Entry>, String> {
    let (mut entries, mut names, mut tokens) = (Vec::new(), HashMap::new(), HashMap::new());
    let columns = ["name", "token"].map(|heading| sheet.column(heading));
    for (row, fields) in sheet.rows.iter().enumerate().skip(sheet.header + 1) {
        let [name, token] = columns.map(|column| Some(fields.cell(column?)).filter(|cell| !cell.is_empty()));
        let name = match (name.and_then(clean_name), token) {
            _ if fields.cells == sheet.rows[sheet.header].cells => continue,
            (None, None) => continue,
            (None, Some(_)) => return Err(sheet.at(row, "this token has no name")),
            (Some(name), _) => name,
        };
        if token.is_some_and(|token| token.contains(['\n', '"'])) {
            return Err(sheet.at(row, "this token holds a line end or a quote; is a quote left open?"));
        } else if let Some(earlier) = names.insert(name.clone(), fields.line) {
            return Err(sheet.at(row, &format!("the name {} is on line {earlier} too", quote(&name))));
        } else if let Some(earlier) = token.and_then(|token| tokens.insert(token, fields.line)) {
            return Err(sheet.at(row, &format!("this token is on line {earlier} too")));
        }
        entries.push(Entry { row, name, token: token.map(String::from) });
    }
    if entries.is_empty() { Err(sheet.at(sheet.header, "no name follows the header")) } else { Ok(entries) }
}

fn write(sheet: &Sheet) -> std::io::Result<()> {
    write_private(&sheet.path.canonicalize()?, &sheet.encode(csv::Terminator::Any(b'\n'))?)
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
                ["t1", "t2", "t", ""].map(|token| roster.name_for(&Token::new(token))),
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
        assert_eq!(Roster::read(&path).unwrap().name_for(&Token::new(token)), Some("bob"));
    }
}
