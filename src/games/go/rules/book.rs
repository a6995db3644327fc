//! Books of Go openings: a list of moves on each line, or the main lines of games in SGF.

use std::collections::BTreeSet;

use super::{Go, Phase};
use crate::game::opening::{BookError, Books, Entry, Opening};
use crate::game::{Game, opening};
use crate::games::go::board::{Point, Size};
use crate::games::{gtp, sgf};
use crate::util::text::quote;

/// A part of a book's text, and the move that it stands for.
type BookMove<'a> = (&'a str, String);

/// SGF has a letter for the column, I included, and one for the row from the top.
fn sgf_point(size: Size, value: &str) -> Option<Point> {
    let line = |letter: u8| letter.checked_sub(b'a').map(usize::from).filter(|&line| line < size.get());
    let &[column, row] = value.as_bytes() else { return None };
    Some(Point::new(line(column)?, size.get() - 1 - line(row)?))
}

impl Go {
    /// The first `plies` moves of a game tree, which must start as the event's games do.
    fn sgf_moves<'a>(&self, tree: &'a str, plies: usize) -> Result<Vec<BookMove<'a>>, BookError<'a>> {
        let (size, values) = (self.terms.size, sgf::main_line(tree)?);
        let given = |wanted| values.iter().find(|&&(name, _)| name == wanted).map(|(_, value)| value.trim());
        let side = given("SZ").unwrap_or("19");
        if given("GM").is_some_and(|game| game != "1") {
            return Err((tree, "this is no game of Go, which has GM[1]".to_owned()));
        } else if side.parse() != Ok(size) {
            return Err((tree, format!("this game's board has the size {}, and -b is {size}", quote(side))));
        }
        let mut handicap = BTreeSet::from_iter(self.terms.handicap.iter().copied());
        let (mut moves, mut mover) = (Vec::new(), self.mover);
        for (name, value) in values {
            let point = sgf_point(size, value);
            match name {
                "AB" if moves.is_empty() && point.is_some_and(|point| handicap.remove(&point)) => {}
                _ if moves.len() == plies => break,
                "AB" | "AW" | "AE" => {
                    let why = "sets up a point, and a book may set up only the stones of --handicap";
                    return Err((value, format!("{name} {why}")));
                }
                "B" | "W" if name != sgf::COLOURS[mover] => {
                    return Err((
                        value,
                        format!("{name} moves here, but it is {}'s turn", gtp::COLOURS[mover]),
                    ));
                }
                "B" | "W" => {
                    let text = match point {
                        Some(point) => point.to_string(),
                        None if matches!(value, "" | "tt") => "pass".to_owned(),
                        None => return Err((value, format!("{} is no point of this board", quote(value)))),
                    };
                    moves.push((value, text));
                    mover = mover.other();
                }
                _ => {}
            }
        }
        match handicap.first() {
            Some(point) => Err((tree, format!("this game lacks the handicap stone at {point}"))),
            None => Ok(moves),
        }
    }
}

impl Books for Go {
    fn split<'a>(&self, text: &'a str, most: usize) -> Vec<&'a str> {
        if opening::lines(text).next().is_some_and(|line| line.starts_with('(')) {
            sgf::trees(text).take(most).collect()
        } else {
            opening::lines(text).take(most).collect()
        }
    }

    fn read<'a>(&self, entry: &'a str, plies: usize) -> Result<Entry<'a>, BookError<'a>> {
        let moves = if entry.starts_with('(') {
            self.sgf_moves(entry, plies)?
        } else {
            opening::moves(entry).take(plies).map(|word| (word, word.to_owned())).collect()
        };
        let mut game = self.clone();
        for (part, text) in moves {
            game.validate_move(game.mover, &text)
                .map_err(|why| (part, format!("{} cannot be played: {why}", quote(&text))))?;
            game.play(&text);
            if !matches!(game.phase, Phase::Play) {
                return Ok(Entry::Over(part));
            }
        }
        Ok(Entry::Playable(Opening {
            position: None,
            moves: game.moves.into_iter().map(String::from).collect(),
        }))
    }
}
