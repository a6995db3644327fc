//! A table in a CSV file, as a spreadsheet or a gradebook saves it.

use std::path::{Path, PathBuf};

use super::files::read_text_using;

const FILE_LIMIT_MIB: u64 = 16;
/// A cell and a row each take far more memory than the byte that makes them.
const CELL_LIMIT: usize = 2_000_000;
const LINE_LIMIT: usize = 100_000;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub struct Sheet {
    pub path: PathBuf,
    pub delimiter: u8,
    pub rows: Vec<Row>,
    /// Which row has the headings. A title may come before it.
    pub header: usize,
}

pub struct Row {
    /// Its line in the file, from 1.
    pub line: u64,
    pub cells: Vec<String>,
    /// Whether a cell of several lines lacks its closing quote.
    pub has_open_quote: bool,
}

impl Row {
    /// A cell without the space around it. The missing cells of a short row are empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
    }

    /// The column in which this row has `heading`.
    pub fn column(&self, heading: &str) -> Option<usize> {
        let heading = heading.trim().to_lowercase();
        self.cells.iter().position(|cell| cell.trim().trim_matches('"').to_lowercase() == heading)
    }
}

impl Sheet {
    /// The file as each delimiter would split it, with the first row as its header.
    pub fn readings(path: &Path) -> Result<[Self; DELIMITERS.len()], String> {
        // Every cell counts, since a sheet is written out again.
        let text = read_text_using(path, FILE_LIMIT_MIB, |line| line)?;
        if text.lines().nth(LINE_LIMIT).is_some() {
            return Err(format!("{} has more lines than the limit of {LINE_LIMIT}", path.display()));
        } else if text.bytes().filter(|byte| DELIMITERS.contains(byte)).nth(CELL_LIMIT).is_some() {
            return Err(format!("{} has more cells than the limit of {CELL_LIMIT}", path.display()));
        }
        Ok(DELIMITERS.map(|delimiter| Self {
            path: path.to_owned(),
            delimiter,
            rows: split(&text, delimiter),
            header: 0,
        }))
    }

    pub fn column(&self, heading: &str) -> Option<usize> {
        self.rows.get(self.header)?.column(heading)
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// The column with `heading`, which is added after all others if there is none.
    pub fn provide(&mut self, heading: &str) -> usize {
        self.column(heading).unwrap_or_else(|| {
            let column = self.width();
            self.rows[self.header].set(column, heading.to_owned());
            column
        })
    }

    /// A message about `row`.
    pub fn at(&self, row: usize, what: &str) -> String {
        format!("{} line {}: {what}", self.path.display(), self.rows[row].line)
    }

    /// Writes the table as UTF-8. A byte-order mark makes spreadsheets read accents rightly.
    pub fn encode(&self, line_end: csv::Terminator) -> std::io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(line_end)
            .from_writer(Vec::new());
        self.rows.iter().try_for_each(|row| writer.write_record(&row.cells))?;
        let bytes = writer.into_inner().map_err(|error| error.into_error())?;
        Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
    }
}

fn split<'a>(text: &'a str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before the blank lines that lead up to it.
        let (line, byte) =
            record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let blanks = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        // The reader forgives a stray quote, so each such cell is looked for as it should have been written.
        let after = |rest: &'a str, cell: &str| {
            let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
            Some(rest.split_once(&quoted)?.1)
        };
        let end =
            text.floor_char_boundary(byte + 2 * record.as_slice().len() + 3 * record.len() + blanks + 4);
        let written = text.get(byte..end).unwrap_or_default();
        let has_open_quote =
            record.iter().filter(|cell| cell.contains('\n')).try_fold(written, after).is_none();
        Row { line: line + blanks as u64, cells: record.iter().map(String::from).collect(), has_open_quote }
    };
    reader.records().flatten().map(row).collect()
}
