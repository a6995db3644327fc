//! CGP: a position on one line, as `board racks scores zeros [operations]`.

use super::first_word;
use crate::games::crossword::engine::{BLANK, Board, Position, Rack, Ruleset, SCORELESS_LIMIT, Tile};
use crate::util::text::quote;

const SCORE_LIMIT: i32 = 1_000_000;

/// A CGP cut into its parts. The operations may change the rules by which the rest is to be read.
pub struct Cgp<'a> {
    fields: [&'a str; 4],
    /// The name of each operation, without any leading dash, and its value.
    pub operations: Vec<(&'a str, &'a str)>,
}

impl<'a> Cgp<'a> {
    pub fn split(text: &'a str) -> Result<Self, String> {
        let (mut rest, mut fields) = (text.trim(), [""; 4]);
        for (field, name) in fields.iter_mut().zip(["board", "racks", "scores", "count of scoreless turns"]) {
            (*field, rest) = first_word(rest.trim());
            if field.is_empty() {
                return Err(format!("the CGP lacks its {name}; expected BOARD RACK/RACK SCORE/SCORE ZEROS"));
            }
        }
        let operations = rest.split(';').map(str::trim).map(first_word).filter(|(name, _)| !name.is_empty());
        Ok(Self {
            fields,
            operations: operations.map(|(name, value)| (name.trim_start_matches('-'), value)).collect(),
        })
    }

    /// The mover is player 0.
    pub fn position(&self, rules: &Ruleset) -> Result<Position, String> {
        let [board, racks, scores, zeros] = self.fields;
        let mut position = Position { board: read_board(board, rules)?, ..Position::new(rules) };
        if let Some((_, tile)) = position.board.tiles().find(|(_, tile)| !position.bag.take(tile.origin())) {
            let (name, count) = (rules.alphabet.spell(&[tile.origin()]), rules.alphabet.count(tile.origin()));
            return Err(format!("the board has more of {name} than the {count} that there are"));
        }
        for (player, (rack, score)) in
            pair(racks, "racks")?.into_iter().zip(pair(scores, "scores")?).enumerate()
        {
            position.set_rack(rules, player, Rack::parse(rack, &rules.alphabet)?)?;
            let number = score.parse().ok().filter(|score| (-SCORE_LIMIT..=SCORE_LIMIT).contains(score));
            position.scores[player] =
                number.ok_or_else(|| format!("expected a score, not {}", quote(score)))?;
        }
        let count = zeros.parse().ok().filter(|&zeros| zeros <= SCORELESS_LIMIT);
        position.zeros = count.ok_or_else(|| {
            format!("expected from 0 to {SCORELESS_LIMIT} scoreless turns, not {}", quote(zeros))
        })?;
        position.is_over = position.zeros == SCORELESS_LIMIT;
        Ok(position)
    }
}

fn pair<'a>(text: &'a str, what: &str) -> Result<[&'a str; 2], String> {
    let parts: Vec<_> = text.splitn(3, '/').collect();
    parts.try_into().map_err(|_| format!("expected two {what} with a / between them, not {}", quote(text)))
}

fn read_board(text: &str, rules: &Ruleset) -> Result<Board, String> {
    let ([rows, columns], mut tiles) = (rules.layout.size, Vec::new());
    if text.split('/').count() != rows {
        return Err(format!("the board has {} rows, and the layout has {rows}", text.split('/').count()));
    }
    for (row, text) in text.split('/').enumerate() {
        let (mut column, mut rest, at) = (0, text, |why| format!("row {}: {why}", row + 1));
        while let Some(is_gap) = rest.chars().next().map(|c| c.is_ascii_digit()) {
            let part;
            (part, rest) =
                rest.split_at(rest.find(|c: char| c.is_ascii_digit() != is_gap).unwrap_or(rest.len()));
            if is_gap {
                column += part.parse::<u8>().map_or(columns + 1, usize::from);
                continue;
            }
            for tile in rules.alphabet.read(part).map_err(at)? {
                if tile.letter() == BLANK {
                    return Err(at("a blank on the board is its letter in lower case, not ?".to_owned()));
                } else if column < columns && !rules.layout.is_open([row, column]) {
                    return Err(at(format!("square {} is blocked", column + 1)));
                }
                tiles.push(([row, column], tile));
                column += 1;
            }
        }
        if column != columns {
            return Err(at(format!("{} has {column} squares, and the layout has {columns}", quote(text))));
        }
    }
    Ok(Board::with_tiles(rules, tiles))
}

/// Writes the mover first, and no operations. The opponent's rack is left empty unless it `is_open`.
pub fn write(position: &Position, rules: &Ruleset, is_open: bool) -> String {
    let row = |row: usize| {
        let squares: Vec<Option<Tile>> =
            (0..rules.layout.size[1]).map(|column| position.board.tile([row, column])).collect();
        let part = |run: &[Option<Tile>]| match run[0] {
            None => run.len().to_string(),
            Some(_) => rules.alphabet.write(run.iter().flatten().copied()),
        };
        squares.chunk_by(|a, b| a.is_some() == b.is_some()).map(part).collect::<String>()
    };
    let (board, other) =
        ((0..rules.layout.size[0]).map(row).collect::<Vec<_>>().join("/"), 1 - position.mover);
    let theirs = if is_open { position.racks[other] } else { Rack::default() };
    let [own, theirs] = [position.rack(), theirs].map(|rack| rules.alphabet.spell(&rack));
    format!(
        "{board} {own}/{theirs} {}/{} {}",
        position.scores[position.mover], position.scores[other], position.zeros
    )
}
