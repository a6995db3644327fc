//! How a game of chess is played and ended.

use super::*;
use crate::game::{Score, Tally};

fn after(fen: &str, moves: &str) -> Chess {
    let mut game = Chess::of_variant(Variant::Standard, fen, Adjudication::default()).unwrap();
    for text in moves.split_whitespace() {
        assert!(matches!(game.status(), Status::ToMove(_)), "over before {text}");
        assert_eq!(game.play(text), Ruling::Stood(text.into()));
    }
    game
}

#[test]
fn each_ending_comes_with_the_move_that_makes_it() {
    for (fen, moves, finish) in [
        (STARTPOS, "f2f3 e7e5 g2g4 d8h4", ChessEnd::Checkmate),
        ("7k/8/8/6Q1/8/8/8/K7 w - -", "g5g6", ChessEnd::Stalemate),
        ("7k/8/8/8/8/8/1q6/K7 w - -", "a1b2", ChessEnd::InsufficientMaterial),
        ("7k/8/8/8/8/8/R7/K7 w - - 99 80", "a2b2", ChessEnd::FiftyMoves),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", ChessEnd::Checkmate),
        (STARTPOS, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8", ChessEnd::Repetition),
        // No pawn can take en passant after e4, so that position is the first of the three.
        (STARTPOS, "e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1", ChessEnd::Repetition),
    ] {
        assert_eq!(after(fen, moves).position.finish(), Some(finish), "{moves}");
    }
}

#[test]
fn a_lost_right_to_castle_makes_another_position() {
    let game = after("r3k3/8/8/8/8/8/8/R3K3 w Qq -", "a1b1 a8b8 b1a1 b8a8 a1b1 a8b8 b1a1 b8a8");
    assert_eq!(game.position.finish(), None);
}

#[test]
fn special_moves_are_read_in_uci_and_written_in_san() {
    let fen = "r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6";
    for (uci, san) in
        [("e1g1", "O-O"), ("e1c1", "O-O-O"), ("e5d6", "exd6"), ("b7a8n", "bxa8=N"), ("b7b8q", "b8=Q+")]
    {
        assert_eq!(after(fen, uci).last_move().unwrap(), san);
        assert_eq!(after(fen, "").validate_move(Seat::First, san).unwrap(), uci);
    }
    let fault = |text| match after(fen, "").play(text) {
        Ruling::Lost(reason, _) => reason,
        ruling => panic!("{text}: {ruling:?}"),
    };
    assert_eq!(["e1h1", "b7b8", "e5e6q", "a8a7", "d4d5"].map(fault), [Reason::Illegal; 5]);
    assert_eq!(["", "0000", "(none)", "O-O", "b7b8k", "e1g1x", "é1é2"].map(fault), [Reason::Protocol; 7]);
}

#[test]
fn a_lone_minor_piece_mates_only_with_help() {
    for (men, can_mate) in [("8", false), ("N7", false), ("N6q", false), ("N6r", true), ("NN6", true)]
        .into_iter()
        .chain([("B7", false), ("B1b5", false), ("Bb6", true), ("B6p", true), ("B6r", false), ("P7", true)])
    {
        let fen = format!("4k3/8/8/8/8/{men}/8/4K3 w - -");
        assert_eq!(after(&fen, "").can_win(Seat::First), can_mate, "{men}");
    }
}

#[test]
fn adjudication_needs_an_unbroken_run_of_scores() {
    let winner = |options: &str, scores: &[Option<i32>]| {
        let mut game =
            Chess::of_variant(Variant::Standard, STARTPOS, serde_json::from_str(options).unwrap()).unwrap();
        for (text, score) in "a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6".split(' ').zip(scores) {
            assert_eq!(game.ending, None, "over before {text}");
            game.play(text);
            game.take_estimate(score.map(|cp| Estimate {
                score: Score::Cp(cp),
                depth: None,
                seldepth: None,
                nodes: None,
            }));
        }
        game.ending.map(|ending| ending.outcome(Tally::of(&["", ""])).winner())
    };
    let (down, up, level) = (Some(-500), Some(900), Some(3));
    let resign = r#"{"resign":{"count":2,"cp":500}}"#;
    assert_eq!(winner(resign, &[down, up, None, up, down, up, down]), Some(Some(Seat::Second)));
    assert_eq!(winner("{}", &[down; 8]), None);
    let draw = r#"{"draw":{"from_move":3,"count":2,"cp":3}}"#;
    assert_eq!(winner(draw, &[level; 5]), Some(None));
    assert_eq!(winner(draw, &[level, level, level, up, level, level, level, level]), Some(None));
}

#[test]
fn only_a_pawn_that_can_take_en_passant_makes_a_position_another() {
    for (beside, is_drawn) in [("b", true), ("n", true), ("p", false)] {
        let game = after(
            &format!("k7/8/8/8/6{beside}1/8/7P/K7 w - -"),
            "h2h4 a8b8 a1b1 b8a8 b1a1 a8b8 a1b1 b8a8 b1a1",
        );
        assert_eq!(game.ending.is_some(), is_drawn, "{beside}");
    }
}
