//! Lays out a crosstable so that it stays readable, however many entrants or long their names.

use std::collections::HashMap;

use prettytable::format::{Alignment, FormatBuilder};
use prettytable::{Cell, Row, Table};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Wider tables are split into blocks of columns.
const PAGE_WIDTH: usize = 120;
const LABEL_WIDTH: usize = 20;
const GAP: usize = 2;
const DIAGONAL: &str = "xxxxxxxx";
const NARROW_DIAGONAL: &str = "xxxx";

/// Rows of cells with a gap between columns, and no rules.
pub fn render(rows: impl IntoIterator<Item = Vec<String>>, align: impl Fn(usize) -> Alignment) -> String {
    let cells = |row: Vec<String>| {
        row.iter().enumerate().map(|(at, text)| Cell::new_align(text, align(at))).collect()
    };
    let mut table = Table::init(rows.into_iter().map(|row| Row::new(cells(row))).collect());
    table.set_format(FormatBuilder::new().padding(0, GAP).build());
    table.to_string().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Every entrant against every other. Columns go by name if they all fit, and else by number.
pub fn crosstable(names: &[String], cell: impl Fn(usize, usize) -> String) -> String {
    let labels = labels(names);
    let build = |labels: &[String], headings: Vec<String>, diagonal: &str| {
        let column = |(across, heading): (usize, String)| {
            let cells = (0..names.len())
                .map(|down| if down == across { diagonal.into() } else { cell(down, across) });
            [heading].into_iter().chain(cells).collect()
        };
        let side = [String::new()].into_iter().chain(labels.iter().cloned()).collect();
        blocks(side, headings.into_iter().enumerate().map(column).collect())
    };
    if names.len() * (DIAGONAL.len() + GAP) <= PAGE_WIDTH
        && let [whole] = &build(&labels, labels.clone(), DIAGONAL)[..]
    {
        return whole.clone();
    }
    let digits = names.len().to_string().len();
    let numbered: Vec<_> =
        (1..).zip(labels).map(|(number, label)| format!("{number:>digits$} {label}")).collect();
    build(&numbered, (1..=names.len()).map(|number| number.to_string()).collect(), NARROW_DIAGONAL).join("\n")
}

fn blocks(side: Vec<String>, columns: Vec<Vec<String>>) -> Vec<String> {
    let width = |column: &[String]| column.iter().map(|text| text.width()).max().unwrap_or(0) + GAP;
    let (mut blocks, mut rest) = (Vec::new(), &columns[..]);
    while !rest.is_empty() {
        let mut used = width(&side);
        let fitting = rest.iter().take_while(|column| {
            used += width(column);
            used <= PAGE_WIDTH + GAP
        });
        let block;
        (block, rest) = rest.split_at(fitting.count().max(1));
        let row = |down: usize| [&side].into_iter().chain(block).map(|column| column[down].clone()).collect();
        blocks.push(render((0..side.len()).map(row), |_| Alignment::LEFT));
    }
    blocks
}

/// The names, shortened, and still all different.
fn labels(names: &[String]) -> Vec<String> {
    let short: Vec<_> = names.iter().map(|name| abbreviate(name, LABEL_WIDTH)).collect();
    let mut uses = HashMap::<&str, usize>::new();
    for label in &short {
        *uses.entry(label).or_default() += 1;
    }
    let distinct = |(number, label): (usize, &String)| match uses[label.as_str()] {
        1 => label.clone(),
        _ => format!("{label} #{number}"),
    };
    (1..).zip(&short).map(distinct).collect()
}

/// Cuts a name to about `width`. A long run of `I` is what tells namesakes apart, so it is counted.
pub fn abbreviate(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let stem = name.trim_end_matches('I');
    let ending = match name.len() - stem.len() {
        run @ 0..=3 => "I".repeat(run),
        run => format!("+{run}I"),
    };
    if stem.width() + ending.len() <= width {
        return format!("{stem}{ending}");
    }
    // Names in a class often differ only at the end, so it is the middle that goes.
    let room = width - ending.len() - 1;
    let head: String = fitting(stem.chars(), room / 2).collect();
    let tail: Vec<char> = fitting(stem.chars().rev(), room - head.width()).collect();
    format!("{head}~{}{ending}", tail.into_iter().rev().collect::<String>())
}

fn fitting(characters: impl Iterator<Item = char>, room: usize) -> impl Iterator<Item = char> {
    characters.scan(room, |room, c| {
        *room = room.checked_sub(c.width().unwrap_or(0))?;
        Some(c)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_table_has_names_on_both_sides() {
        let table = crosstable(&["ann".into(), "bob".into()], |down, across| format!("{down}, {across}"));
        assert_eq!(table, "     ann       bob\nann  xxxxxxxx  0, 1\nbob  1, 0      xxxxxxxx\n");
    }

    #[test]
    fn forty_namesakes_fit_the_page_and_keep_every_cell() {
        let names: Vec<_> =
            (0..40).map(|run| format!("名前がとても長いエージェント{}", "I".repeat(run))).collect();
        let table = crosstable(&names, |down, across| format!("<{down},{across}>"));
        assert!(table.lines().all(|line| line.width() <= PAGE_WIDTH), "{table}");
        assert_eq!(table.matches('<').count(), 40 * 39);
        assert!(table.contains("\n40 名前が~ジェント+39I "), "{table}");
    }

    #[test]
    fn names_keep_both_ends_and_are_numbered_if_still_alike() {
        let names = ["student-team-number-30", "long-name-1-same-ending", "long-name-2-same-ending"]
            .map(String::from);
        assert_eq!(
            labels(&names),
            ["student-t~-number-30", "long-name~ame-ending #2", "long-name~ame-ending #3"]
        );
    }
}
