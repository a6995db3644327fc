//! An empty board: its size, its premium squares and where play starts.

use crate::util::text::quote;

pub const SIDE_LIMIT: usize = 21;
/// Each mark in a layout file, with what it multiplies the letter and the word by.
const MARKS: [(char, Premium); 8] = [
    (' ', Premium { letter: 1, word: 1 }),
    ('\'', Premium { letter: 2, word: 1 }),
    ('"', Premium { letter: 3, word: 1 }),
    ('^', Premium { letter: 4, word: 1 }),
    ('-', Premium { letter: 1, word: 2 }),
    ('=', Premium { letter: 1, word: 3 }),
    ('~', Premium { letter: 1, word: 4 }),
    ('#', Premium::BLOCKED),
];
/// Each built-in layout is given by its top left quarter, including the middle row and column.
const STANDARD: [&str; 8] =
    ["=  '   =", " -   \"  ", "  -   ' ", "'  -   '", "    -   ", " \"   \"  ", "  '   ' ", "=  '   -"];
const LARGE: [&str; 11] = [
    "~  '   =  '",
    " -  \"   -  ",
    "  -  ^   - ",
    "'  =  '   =",
    " \"  -   \"  ",
    "  ^  -   ' ",
    "   '  -   '",
    "=      -   ",
    " -  \"   \"  ",
    "  -  '   ' ",
    "'  =  '   -",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    #[default]
    Across,
    Down,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Down];

    pub fn other(self) -> Self {
        if self == Self::Across { Self::Down } else { Self::Across }
    }

    /// Turns a row and a column into a line in this direction and a place along it, and back.
    pub fn orient(self, [a, b]: [usize; 2]) -> [usize; 2] {
        if self == Self::Across { [a, b] } else { [b, a] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Premium {
    pub letter: u8,
    pub word: u8,
}

impl Premium {
    pub const BLOCKED: Self = Self { letter: 0, word: 0 };

    pub fn mark(self) -> char {
        MARKS.iter().find(|(_, premium)| *premium == self).map_or(' ', |(mark, _)| *mark)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Rows and columns.
    pub size: [usize; 2],
    /// The row and column that the first word covers.
    pub start: [usize; 2],
    /// The premiums by row, and again by column. Squares beyond the edges are blocked.
    lines: [[[Premium; SIDE_LIMIT]; SIDE_LIMIT]; 2],
}

impl Layout {
    pub fn standard() -> Self {
        Self::mirrored(&STANDARD)
    }

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "standard15" => Some(Self::standard()),
            "standard21" => Some(Self::mirrored(&LARGE)),
            _ => None,
        }
    }

    fn mirrored(quarter: &[&str]) -> Self {
        let rows = quarter.iter().chain(quarter.iter().rev().skip(1));
        let rows: Vec<String> =
            rows.map(|half| half.chars().chain(half.chars().rev().skip(1)).collect()).collect();
        Self::parse(&format!("{0}, {0}\n{1}", quarter.len() - 1, rows.join("\n")))
            .expect("the built-in layouts are sound")
    }

    /// Reads `row, column` and then a line for each row. Spaces that an editor has cut from the ends are put back.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines()).skip_while(|(_, line)| line.trim().is_empty());
        let (number, head) = lines.next().unwrap_or((1, ""));
        let start = head
            .split_once(',')
            .and_then(|(row, column)| Some([row.trim().parse().ok()?, column.trim().parse().ok()?]));
        let start = start
            .ok_or_else(|| format!("line {number}: expected the start, such as 7, 7, not {}", quote(head)))?;
        let mut rows: Vec<_> = lines.collect();
        // If the first line and all the others end in the same spaces, an editor added them.
        let padding = &head[head.trim_end().len()..];
        if rows.iter().all(|(_, row)| row.is_empty() || row.ends_with(padding)) {
            rows.iter_mut().for_each(|(_, row)| *row = row.strip_suffix(padding).unwrap_or(row));
        }
        let columns = rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0);
        // Trailing blank lines are dropped, unless they have a space for each square and so are rows.
        while rows.pop_if(|(_, row)| row.trim().is_empty() && row.len() < columns.max(1)).is_some() {}
        let size = [rows.len(), columns];
        if !size.iter().all(|side| (2..=SIDE_LIMIT).contains(side)) {
            return Err(format!(
                "expected from 2 to {SIDE_LIMIT} rows and columns, not {} by {}",
                size[0], size[1]
            ));
        }
        let mut layout = Self { size, start, lines: [[[Premium::BLOCKED; SIDE_LIMIT]; SIDE_LIMIT]; 2] };
        for (row, (number, marks)) in rows.into_iter().enumerate() {
            for (column, mark) in marks.chars().chain(std::iter::repeat(' ')).take(size[1]).enumerate() {
                let unknown = || {
                    format!(
                        "line {number}: expected a space or one of '\"^-=~#, not {}",
                        quote(&mark.to_string())
                    )
                };
                let (_, premium) = MARKS.iter().find(|(known, _)| *known == mark).ok_or_else(unknown)?;
                (layout.lines[0][row][column], layout.lines[1][column][row]) = (*premium, *premium);
            }
        }
        if !layout.is_open(start) {
            return Err(format!("line {number}: the start, {}, {}, is no open square", start[0], start[1]));
        }
        Ok(layout)
    }

    /// Returns text that `parse` reads back.
    pub fn to_text(&self) -> String {
        let row = |row: &[Premium; SIDE_LIMIT]| {
            row[..self.size[1]].iter().map(|square| square.mark()).chain(['\n']).collect::<String>()
        };
        format!(
            "{}, {}\n{}",
            self.start[0],
            self.start[1],
            self.lines[0][..self.size[0]].iter().map(row).collect::<String>()
        )
    }

    pub fn premium(&self, [row, column]: [usize; 2]) -> Premium {
        self.lines[0].get(row).and_then(|row| row.get(column)).copied().unwrap_or(Premium::BLOCKED)
    }

    pub fn is_open(&self, square: [usize; 2]) -> bool {
        self.premium(square) != Premium::BLOCKED
    }

    pub(super) fn line(&self, direction: Direction, line: usize) -> &[Premium; SIDE_LIMIT] {
        &self.lines[direction as usize][line]
    }

    /// Whether the board is symmetric about its diagonal, so that an opening down equals one across.
    pub fn is_symmetric(&self) -> bool {
        self.start[0] == self.start[1] && self.lines[0] == self.lines[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_that_an_editor_adds_or_cuts_change_no_square() {
        let text = Layout::standard().to_text();
        let cut: Vec<_> = text.lines().map(str::trim_end).collect();
        for edited in [cut.join("\n"), text.replace('\n', "  \n"), format!("{text}   \n\n")] {
            assert_eq!(Layout::parse(&edited), Ok(Layout::standard()));
        }
        assert_eq!(Layout::parse("0, 0\n-  \n   \n").unwrap().size, [2, 3]);
    }
}
