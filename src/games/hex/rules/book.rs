//! Books of Hex openings: a list of moves on each line.

use super::Hex;
use crate::game::opening::{BookError, Books, Entry, Opening};
use crate::game::{Game, Ruling, opening};
use crate::util::text::quote;

impl Books for Hex {
    fn built_in(&self, name: &str) -> Option<String> {
        (name == "first-cells").then(|| self.size().cells().map(|cell| format!("{cell}\n")).collect())
    }

    fn split<'a>(&self, text: &'a str, most: usize) -> Vec<&'a str> {
        opening::lines(text).take(most).collect()
    }

    fn read<'a>(&self, entry: &'a str, plies: usize) -> Result<Entry<'a>, BookError<'a>> {
        let mut game = self.clone();
        for word in opening::moves(entry).take(plies) {
            game.validate_move(game.position.seat_of(game.position.colour()), word)
                .map_err(|why| (word, format!("{} cannot be played: {why}", quote(word))))?;
            if !matches!(game.play(word), Ruling::Stood(_)) || game.is_over {
                return Ok(Entry::Over(word));
            }
        }
        Ok(Entry::Playable(Opening {
            position: None,
            moves: game.moves.into_iter().map(String::from).collect(),
        }))
    }
}
