//! Reads CSV rows, both as a program writes them and as a spreadsheet saves them again.

use std::str::FromStr;

pub struct Row<'a> {
    /// Its line in the file, from 1.
    pub number: usize,
    pub text: &'a str,
    /// Quotes are removed, and so are empty cells at either end.
    pub cells: Vec<&'a str>,
}

/// None of our tables has this many cells in a row.
const CELL_LIMIT: usize = 2000;

/// Leaves out empty rows, `#` comments and a spreadsheet's `sep=` line.
pub fn rows(text: &str) -> impl Iterator<Item = Row<'_>> {
    let is_data = |row: &Row<'_>| {
        row.cells.first().is_some_and(|first| !first.starts_with('#') && !first.starts_with("sep="))
    };
    (1..).zip(text.lines()).map(|(number, text)| Row { number, text, cells: cells(text) }).filter(is_data)
}

fn cells(line: &str) -> Vec<&str> {
    // Where semicolons or tabs separate the cells, a comma is a decimal mark.
    let separator = [';', '\t', '|'].into_iter().find(|&mark| line.trim().contains(mark)).unwrap_or(',');
    let mut is_quoted = false;
    let parts = line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    let bare = parts.map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || "\"\u{feff}".contains(c)));
    let mut cells: Vec<_> = bare.skip_while(|cell| cell.is_empty()).take(CELL_LIMIT).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// Accepts a decimal point or comma, and a hyphen or a Unicode minus sign.
pub fn number<T: FromStr>(cell: &str) -> Option<T> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}
