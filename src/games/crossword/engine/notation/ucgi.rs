//! UCGI's moves: `8d.WORD` across, `d8.WORD` down, `ex.ABC` and `pass`.

use crate::games::crossword::engine::{
    Action, BLANK, Board, Direction, Placement, Position, RACK_SIZE, Rack, Ruleset, Tile,
};
use crate::util::text::quote;

/// What is wrong with a move, in a phrase.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// It cannot be read as a move.
    #[error("{0}")]
    Malformed(String),
    /// It can be read, but the rules do not allow it.
    #[error("{0}")]
    Illegal(String),
}

/// `board` is as it was before the move.
pub fn write(action: &Action, board: &Board, rules: &Ruleset) -> String {
    match action {
        Action::Place(placement) => {
            format!(
                "{}.{}",
                coordinate(placement),
                rules.alphabet.write(board.spell_out(placement).map(|(_, tile, _)| tile))
            )
        }
        Action::Exchange(tiles) => format!("ex.{}", rules.alphabet.spell(tiles)),
        Action::Pass => "pass".to_owned(),
    }
}

pub fn coordinate(placement: &Placement) -> String {
    let [row, column] = placement.direction.orient([placement.line, placement.start].map(usize::from));
    let (row, column) = (row + 1, char::from(b'a' + column as u8));
    if placement.direction == Direction::Across { format!("{row}{column}") } else { format!("{column}{row}") }
}

/// Reads a move that the mover can make, though its words may be phonies. Fields after the move are only validated.
pub fn read(text: &str, position: &Position, rules: &Ruleset) -> Result<Action, MoveError> {
    let action = read_for_any_rack(text, &position.board, rules)?;
    check_tail(text, &action, rules).map_err(MoveError::Malformed)?;
    if matches!(action, Action::Exchange(_)) && !position.can_exchange() {
        return Err(MoveError::Illegal(format!(
            "an exchange needs {RACK_SIZE} tiles in the bag, which has {}",
            position.in_bag()
        )));
    }
    let [used, rack] = [action.used(), position.rack()].map(|tiles| rules.alphabet.spell(&tiles));
    let lacking = || {
        MoveError::Illegal(format!(
            "it takes {used}, and the rack is {}; a blank is written in lower case",
            quote(&rack)
        ))
    };
    position.rack().without(action.used()).map(|_| action).ok_or_else(lacking)
}

fn check_tail(text: &str, action: &Action, rules: &Ruleset) -> Result<(), String> {
    let tail: Vec<_> = text.trim().split('.').skip(if *action == Action::Pass { 1 } else { 2 }).collect();
    let rack = match tail[..] {
        [] => return Ok(()),
        [rack] => rack,
        [rack, points, "0" | "1"] if points.parse::<u16>().is_ok() => rack,
        _ => return Err("expected only .RACK or .RACK.POINTS.0 (or .1) after the move".to_owned()),
    };
    let lacking = || format!("the rack after it, {}, lacks a tile that it uses", quote(rack));
    Rack::parse(rack, &rules.alphabet)?.without(action.used()).map(drop).ok_or_else(lacking)
}

pub fn read_for_any_rack(text: &str, board: &Board, rules: &Ruleset) -> Result<Action, MoveError> {
    let mut parts = text.trim().split('.');
    match (parts.next().unwrap_or_default().to_ascii_lowercase().as_str(), parts.next().unwrap_or_default()) {
        ("pass", _) => Ok(Action::Pass),
        (_, "") => Err(MoveError::Malformed(
            "expected a move such as 8d.WORD (across), d8.WORD (down), ex.ABC or pass".to_owned(),
        )),
        ("ex", count) if count.parse::<u8>().is_ok() => {
            Err(MoveError::Malformed("the mover knows its tiles, so name them, as in ex.ABC".to_owned()))
        }
        ("ex", tiles) => {
            Rack::parse(tiles, &rules.alphabet).map(Action::Exchange).map_err(MoveError::Malformed)
        }
        (square, word) => {
            let word: Vec<_> =
                rules.alphabet.read(word).map_err(MoveError::Malformed)?.into_iter().map(Some).collect();
            place(square, &word, board, rules).map(Action::Place)
        }
    }
}

/// Makes the placement of `word` at a coordinate. `None` stands for the tile that is already on its square.
pub fn place(
    coordinate: &str,
    word: &[Option<Tile>],
    board: &Board,
    rules: &Ruleset,
) -> Result<Placement, MoveError> {
    let garbled = || {
        MoveError::Malformed(format!(
            "expected a square such as 8d (across) or d8 (down), not {}",
            quote(coordinate)
        ))
    };
    let (direction, square) = read_coordinate(coordinate).ok_or_else(garbled)?;
    let ([line, start], illegal) =
        (direction.orient(square), |why: &str| Err(MoveError::Illegal(why.to_owned())));
    let (squares, mut new) = ((start..start + word.len()).map(|at| direction.orient([line, at])), Vec::new());
    for (square, &tile) in squares.clone().zip(word) {
        let name = || format!("{}{}", char::from(b'a' + square[1] as u8), square[0] + 1);
        match (board.tile(square), tile) {
            _ if !rules.layout.is_open(square) => {
                return illegal("it runs off the board or onto a blocked square");
            }
            (_, Some(tile)) if tile.letter() == BLANK => {
                return illegal("a blank is written as its letter in lower case");
            }
            (Some(old), Some(tile)) if old.letter() != tile.letter() => {
                return illegal(&format!("{} already has {}", name(), rules.alphabet.face(old)));
            }
            (None, None) => return illegal(&format!("{} has no tile to play through", name())),
            (None, Some(tile)) => new.push((square, tile)),
            (Some(_), _) => {}
        }
    }
    let has_tile = |line: usize, at: usize| board.tile(direction.orient([line, at])).is_some();
    let is_crossed = |at| has_tile(line.wrapping_sub(1), at) || has_tile(line + 1, at);
    let (direction, line, span) = match new[..] {
        [] => return illegal("it places no tile"),
        _ if new.len() > RACK_SIZE => return illegal(&format!("it places more than {RACK_SIZE} tiles")),
        _ if has_tile(line, start.wrapping_sub(1)) || has_tile(line, start + word.len()) => {
            return illegal(
                "it leaves out a tile at an end of its word; write the whole word, from its first square",
            );
        }
        _ if board.is_empty() && !squares.clone().any(|square| square == rules.layout.start) => {
            return illegal("the first word must cover the start square");
        }
        _ if !board.is_empty() && new.len() == word.len() && !(start..start + word.len()).any(is_crossed) => {
            return illegal("it touches no tile on the board");
        }
        // A single tile counts as a play across if it makes a word that way, however it was written.
        [(square, _)] => {
            let run = |direction: Direction| {
                let [line, at] = direction.orient(square);
                Some((direction, line, board.line(direction, line).run_through(at)))
                    .filter(|(.., run)| run.len() > 1)
            };
            let Some(word) = run(Direction::Across).or(run(Direction::Down)) else {
                return illegal("a word has two letters or more");
            };
            word
        }
        _ => (direction, line, start..start + word.len()),
    };
    let tiles = std::array::from_fn(|place| new.get(place).map_or(Tile::default(), |&(_, tile)| tile));
    Ok(Placement {
        direction,
        line: line as u8,
        start: span.start as u8,
        len: span.len() as u8,
        count: new.len() as u8,
        tiles,
    })
}

fn read_coordinate(text: &str) -> Option<(Direction, [usize; 2])> {
    let letter = |c: char| c.is_ascii_alphabetic();
    let (direction, row, column) = match text.strip_prefix(letter) {
        Some(row) => (Direction::Down, row, text.bytes().next()?),
        None => (Direction::Across, text.strip_suffix(letter)?, text.bytes().next_back()?),
    };
    Some((
        direction,
        [row.parse::<u8>().ok()?.checked_sub(1)?, column.to_ascii_lowercase() - b'a'].map(usize::from),
    ))
}
