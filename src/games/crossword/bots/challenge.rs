//! Finds the phonies in an opponent's play, which a CGP does not name.

use crate::games::crossword::engine::{Board, Direction, Ruleset};

/// Whether any tile that is new since the board was `seen` is part of a phony.
pub fn has_new_phony(board: &Board, seen: Option<&Board>, rules: &Ruleset) -> bool {
    let is_new = |square| seen.is_none_or(|seen| seen.tile(square) != board.tile(square));
    let is_phony = |square, direction: Direction| {
        let [line, at] = direction.orient(square);
        let letter = |at| board.tile(direction.orient([line, at])).map(|tile| tile.letter());
        let start = at - (0..at).rev().map_while(letter).count();
        let word: Vec<_> = (start..).map_while(letter).collect();
        word.len() > 1 && !rules.lexicon.allows(&word, rules.variant)
    };
    let mut new = board.tiles().map(|(square, _)| square).filter(|&square| is_new(square));
    new.any(|square| Direction::BOTH.into_iter().any(|direction| is_phony(square, direction)))
}
