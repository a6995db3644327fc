//! The `plays.txt` protocol for chess. An adapter beside the program turns these lines into its files.

use cozy_chess::{Board, Color, File, Piece, Rank, Square};

use smallvec::smallvec;

use crate::game::protocol::{Conversation, Expect, GameStep, ParsedLine, Prompt, Prompts, Protocol};
use crate::game::{Finish, SeatView};
use crate::games::chess::rules::{Briefing, Position};
use crate::util::short_text::ShortText;

pub static FILES: Protocol = Protocol {
    confirms_commands: true,
    plays_again: false,
    ..Protocol::new("files", |_, _| Box::new(Files { has_started: false }))
};

/// The program's first record. The adapter passes it on once the program has seen its side.
pub const START: &str = "START";
pub const NEW: &str = "[NEW]";
pub const END: &str = "[END]";
/// The lines before a `[TURN]` record replace these files.
pub const STATE_FILES: [&str; 2] = ["boardInformation.txt", "totalMovesInformation.txt"];

const SIDES: [&str; 2] = ["WHITE", "BLACK"];
/// UCI's letter for each promotion, and the French one.
const PROMOTIONS: [(char, char); 4] = [('q', 'd'), ('r', 't'), ('b', 'f'), ('n', 'c')];

struct Files {
    has_started: bool,
}

impl Conversation for Files {
    fn cannot_play(&self, briefing: &str) -> Option<String> {
        let why = "talks through plays.txt, which cannot express the castling of Chess960";
        Briefing::read(briefing).is_chess960.then(|| why.to_owned())
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        let side = SIDES[seat_view.seat()];
        let position = || {
            Position::read(&seat_view.briefing())
                .ok()
                .and_then(|start| start.after(seat_view.moves()))
                .unwrap_or_default()
        };
        smallvec![match step {
            GameStep::NewGame => Prompt::new(format!("{NEW} {side}"), Expect::Success),
            GameStep::Turn { .. } => {
                let moves: Vec<_> = seat_view.moves().iter().map(|text| to_french(text)).collect();
                let last = moves.last().map(|text| format!(" {text}")).unwrap_or_default();
                let (board, moves) = (board_list(position().board()), list(&moves));
                Prompt::new(format!("{board}\n{moves}\n[TURN] {side}{last}"), Expect::Success)
            }
            GameStep::GameOver(finish) => {
                let winner = match finish {
                    Finish::Win => Some(seat_view.seat()),
                    Finish::Draw => None,
                    Finish::Loss => Some(seat_view.seat().other()),
                };
                let draw = || if position().is_stalemate() { "Pat" } else { "Nul" };
                Prompt::new(
                    format!("{END} {}", winner.map_or_else(draw, |seat| SIDES[seat])),
                    Expect::Nothing,
                )
            }
            GameStep::Greet | GameStep::Boot | GameStep::Again | GameStep::Moved => return Prompts::new(),
        }]
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        match (line.split_whitespace().collect::<Vec<_>>().as_slice(), self.has_started) {
            ([START], false) => {
                self.has_started = true;
                ParsedLine::Success(ShortText::default())
            }
            (["[PLAY]", .., text], true) => ParsedLine::Success(from_french(text).into()),
            _ => ParsedLine::Other,
        }
    }

    fn tells_time(&self) -> bool {
        false
    }

    fn reply_form(&self) -> &'static str {
        if self.has_started {
            "a record such as `[PLAY] WHITE E2E4`"
        } else {
            "the record `START` in ../plays.txt"
        }
    }

    fn remedy(&self, _prompt: &Prompt) -> &'static str {
        if self.has_started {
            "It may need more time; if it did write one, it must close or flush the file"
        } else {
            "The dialect here is plays.txt; a UCI engine needs --dialect uci"
        }
    }
}

fn to_french(uci: &str) -> String {
    let (squares, promotion) = uci.split_at_checked(4).unwrap_or((uci, ""));
    let piece =
        PROMOTIONS.iter().find(|(letter, _)| promotion.starts_with(*letter)).map(|&(_, french)| french);
    squares.to_ascii_uppercase().chars().chain(piece).collect()
}

/// What is no move in French is passed on as it is, for the game to refuse.
fn from_french(text: &str) -> String {
    let promoted = text.split_at_checked(4).and_then(|(squares, promotion)| {
        let (letter, _) =
            PROMOTIONS.iter().find(|(_, french)| promotion.to_lowercase() == french.to_string())?;
        Some(format!("{squares}{letter}"))
    });
    promoted.unwrap_or_else(|| text.to_owned())
}

/// A Python list of strings.
fn list(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| format!("'{item}'")).collect::<Vec<_>>().join(", "))
}

fn board_list(board: &Board) -> String {
    let letter = |square| {
        let letter = board.piece_on(square).map_or(".", |piece| match piece {
            Piece::King => "r",
            Piece::Queen => "d",
            Piece::Rook => "t",
            Piece::Bishop => "f",
            Piece::Knight => "c",
            Piece::Pawn => "p",
        });
        if board.color_on(square) == Some(Color::Black) { letter.to_uppercase() } else { letter.to_owned() }
    };
    let ranks =
        Rank::ALL.iter().rev().map(|&rank| list(&File::ALL.map(|file| letter(Square::new(file, rank)))));
    format!("[{}]", ranks.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn promotions_are_in_french_in_either_case() {
        assert_eq!(["e2e4", "a7a8q", "a7a8n"].map(to_french), ["E2E4", "A7A8d", "A7A8c"]);
        assert_eq!(["E2E4", "A7A8T", "A7A8f", "éé€"].map(from_french), ["E2E4", "A7A8r", "A7A8b", "éé€"]);
    }
}
