//! A game as text and for the page. This decides who sees which tiles. A viewer of `None` is the public.

use serde_json::{Value, json};

use super::{Crossword, Event, Turn};
use crate::game::{Drawing, Game, Seat, Status, Viewer};
use crate::games::crossword::engine::notation::ucgi;
use crate::games::crossword::engine::{Action, Board, Generator, Move, POINT, Rack, Ruleset, Tile, diagram};
use crate::util::text::count;

const BEST_MOVES: usize = 8;
const HOW_TO_MOVE: &str = "Moves: 8h WORD across, h8 WORD down, ex ABC or pass. Give the whole word; beside capitals, \
                           a small letter is a blank.";

impl Drawing for Crossword {
    fn view(&self, viewer: Viewer) -> String {
        let (position, rules) = (&self.position, self.rules());
        let mut lines = vec![diagram::draw(&position.board, rules)];
        for (player, name) in ["First", "Second"].into_iter().enumerate() {
            let tiles = match rack(self, Some(viewer), player) {
                Some(rack) => rules.alphabet.spell(&rack),
                None => count(position.racks[player].len(), "tile"),
            };
            lines.push(format!("{name:<6} {:>4}  {tiles}", position.scores[player]).trim_end().to_owned());
        }
        let last = label(self, Some(viewer)).map(|label| format!(" Last: {label}")).unwrap_or_default();
        lines.push(format!("{} in the bag.{last}", position.bag.len()));
        if matches!(self.status(), Status::ToMove(seat) if viewer == Viewer::Seat(seat)) {
            lines.push(HOW_TO_MOVE.to_owned());
            lines.extend(self.open_turn().map(|_| "Or challenge.".to_owned()));
        }
        lines.join("\n")
    }

    fn board_layout(&self) -> Value {
        let rules = self.rules();
        let (alphabet, [rows, columns]) = (&rules.alphabet, rules.layout.size);
        let premiums = (0..rows * columns).map(|at| rules.layout.premium([at / columns, at % columns]));
        let letter = |letter| {
            json!([
                alphabet.face(Tile::real(letter)),
                alphabet.face(Tile::blank(letter)),
                alphabet.value(letter)
            ])
        };
        json!({
            "board": "crossword",
            "size": columns,
            "start": place(rules, rules.layout.start),
            "premiums": Vec::from_iter(premiums.map(|premium| [premium.letter, premium.word])),
            "letters": Vec::from_iter(alphabet.letters().map(letter)),
            "bingo": rules.bingo,
        })
    }

    fn picture(&self, viewer: Viewer) -> Value {
        picture(self, Some(viewer))
    }

    fn public_picture(&self) -> Value {
        picture(self, None)
    }

    /// The moves are ranked by equity, using only what the mover knew.
    fn best_moves(&self) -> Vec<Value> {
        let (position, rules) = (&self.position, self.rules());
        if position.is_over {
            return Vec::new();
        }
        let describe = |best: &Move| {
            json!({
                "move": ucgi::write(&best.action, &position.board, rules),
                "score": best.score,
                "leave": rules.alphabet.spell(&position.rack().without(best.action.used()).unwrap_or_default()),
                "equity": (*best != Move::PASS).then(|| f64::from(best.equity) / f64::from(POINT)),
                "laid": laid(&best.action, &position.board, rules),
            })
        };
        let turn = position.turn(rules, Some(self.edition.leaves()));
        Generator::default().top(&turn, BEST_MOVES).iter().map(describe).collect()
    }
}

fn sees_tiles_of(viewer: Option<Viewer>, player: usize) -> bool {
    viewer.is_some_and(|viewer| viewer != Viewer::Seat(Seat::BOTH[1 - player]))
}

/// A player does not see its new tiles while its play may still be challenged.
fn rack(game: &Crossword, viewer: Option<Viewer>, player: usize) -> Option<Rack> {
    match game.open_turn().filter(|turn| turn.before.mover == player) {
        _ if !sees_tiles_of(viewer, player) => None,
        Some(turn) => turn.before.rack().without(turn.action.used()),
        None => Some(game.position.racks[player]),
    }
}

/// What has just happened, in a few words.
fn label(game: &Crossword, viewer: Option<Viewer>) -> Option<String> {
    let Turn { before, action, score, is_withdrawn, bonus } = game.turns.last()?;
    let text = ucgi::write(action, &before.board, game.rules());
    Some(match (game.event, action) {
        (Event::Acceptance, _) => "accepted".to_owned(),
        (Event::Challenge, _) if *is_withdrawn => "challenge won".to_owned(),
        (Event::Challenge, _) if *bonus > 0 => format!("challenge lost, {bonus} to the opponent"),
        (Event::Challenge, _) => "challenge lost".to_owned(),
        (_, Action::Place(_)) if *is_withdrawn => format!("{text} withdrawn"),
        (_, Action::Place(_)) => format!("{text} +{score}"),
        (_, Action::Exchange(tiles)) if !sees_tiles_of(viewer, before.mover) => format!("ex.{}", tiles.len()),
        _ => text,
    })
}

/// The page numbers squares row by row.
fn place(rules: &Ruleset, [row, column]: [usize; 2]) -> usize {
    row * rules.layout.size[1] + column
}

/// The tiles that `action` puts on `board`.
fn laid<'a>(action: &Action, board: &Board, rules: &'a Ruleset) -> Vec<(usize, &'a str)> {
    let Action::Place(placement) = action else { return Vec::new() };
    let new = board.spell_out(placement).filter(|&(.., is_new)| is_new);
    new.map(|(square, tile, _)| (place(rules, square), rules.alphabet.face(tile))).collect()
}

fn picture(game: &Crossword, viewer: Option<Viewer>) -> Value {
    let (position, rules) = (&game.position, game.rules());
    let faces =
        |rack: Rack| Vec::from_iter(rack.iter().map(|&letter| rules.alphabet.face(Tile::real(letter))));
    let rack = |player: usize| match rack(game, viewer, player) {
        Some(rack) => faces(rack),
        None => vec![""; position.racks[player].len()],
    };
    let tiles =
        position.board.tiles().map(|(square, tile)| (place(rules, square), rules.alphabet.face(tile)));
    let last = game.turns.last().filter(|turn| !turn.is_withdrawn);
    json!({
        "label": label(game, viewer),
        "tiles": Vec::from_iter(tiles),
        "laid": last.map(|turn| laid(&turn.action, &turn.before.board, rules)),
        "racks": [rack(0), rack(1)],
        "scores": position.scores,
        "bag": position.bag.len(),
    })
}
