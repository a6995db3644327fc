//! Moves as people type them: with a space for the dot, and all in lower case.

use crate::games::crossword::engine::notation::ucgi;
use crate::games::crossword::engine::notation::ucgi::MoveError;
use crate::games::crossword::engine::{Action, Position, Rack, Ruleset, Tile};

/// A word in lower case takes a blank only for each letter that the rack lacks. In any other, as in UCGI, the
/// letters in lower case are the blanks.
pub fn read(text: &str, position: &Position, rules: &Ruleset) -> Result<Action, MoveError> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(".");
    let is_plain = text.split('.').nth(1).is_some_and(|word| !word.contains(char::is_uppercase));
    let placement = match ucgi::read_for_any_rack(&text, &position.board, rules)? {
        Action::Place(placement) if is_plain => placement,
        _ => return ucgi::read(&text, position, rules),
    };
    let mut left = position.rack();
    let word = position.board.spell_out(&placement).map(|(_, tile, is_new)| {
        match left.without(Rack::from_iter([tile.letter()])).filter(|_| is_new) {
            Some(rest) => {
                left = rest;
                Tile::real(tile.letter())
            }
            None => tile,
        }
    });
    ucgi::read(&format!("{}.{}", ucgi::coordinate(&placement), rules.alphabet.write(word)), position, rules)
}
