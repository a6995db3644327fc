//! Draws a board as text.

use unicode_width::UnicodeWidthStr;

use super::{Board, Ruleset};

/// A premium square shows its mark from the layout file, and any other empty square shows a dot.
pub fn draw(board: &Board, rules: &Ruleset) -> String {
    let [rows, columns] = rules.layout.size;
    let width = board.tiles().map(|(_, tile)| rules.alphabet.face(tile).width()).max().unwrap_or(1);
    let cell = |text: &str| format!("{}{text}", " ".repeat(1 + width.saturating_sub(text.width())));
    let square = |square| match (board.tile(square), rules.layout.premium(square).mark()) {
        (Some(tile), _) => cell(rules.alphabet.face(tile)),
        (None, ' ') => cell("."),
        (None, mark) => cell(&mark.to_string()),
    };
    let heading: String = ('a'..).take(columns).map(|name| cell(&name.to_string())).collect();
    let row = |row: usize| {
        format!("{:2}{}\n", row + 1, (0..columns).map(|column| square([row, column])).collect::<String>())
    };
    format!("  {heading}\n{}", (0..rows).map(row).collect::<String>())
}
