//! The challenge rules and the secrets, on racks that the tests choose.

use super::*;
use crate::game::{Drawing, Files, Knowledge, Purpose, SetupContext, Viewer};
use crate::games::crossword::engine::{Alphabet, Rack, Words};
use crate::games::crossword::options::CrosswordOptions;

fn game(challenge: Challenge, racks: [&str; 2]) -> Crossword {
    let mut options = CrosswordOptions::default();
    (options.lexicon, options.challenge) = (Some("words".to_owned()), Some(challenge));
    let bytes = |_: &_, _| Ok(b"at\ncat\ncats\nto\n".to_vec());
    let setup = options
        .setup(SetupContext {
            purpose: Purpose::Event,
            files: Files { bytes, is_file: |path| path.extension().is_none() },
            home: "".as_ref(),
        })
        .unwrap();
    let edition = Edition::load(&setup.definition).unwrap();
    let mut game = Crossword::new(edition.clone(), Deal::default());
    for (player, rack) in [(0, ""), (1, ""), (0, racks[0]), (1, racks[1])] {
        game.position
            .set_rack(edition.rules(), player, Rack::parse(rack, &edition.alphabet).unwrap())
            .unwrap();
    }
    game
}

const RACKS: [&str; 2] = ["?ACTQVV", "SOUUWWX"];

#[test]
fn packed_words_come_back_as_they_were() {
    let words = Words::parse("cats\nzoo\ncat\nat\ncat\ncatalogue", &Alphabet::english()).unwrap();
    assert_eq!(packing::pack(&words), "#AT#CAT&ALOGUE&S#ZOO");
    assert_eq!(packing::unpack(&packing::pack(&words)).sorted(), words.sorted());
}

#[test]
fn the_hall_judges_a_phony_by_the_rule() {
    let lost = Ruling::Lost(Reason::Illegal, "played 8h.VAT, but the lexicon does not have VAT".into());
    assert_eq!(game(Challenge::Forfeit, RACKS).play("8H.VAT"), lost);

    let mut void = game(Challenge::Void, RACKS);
    (1..TRY_LIMIT).for_each(|_| assert_eq!(void.play("8h.VAT"), Ruling::Again(Some("8h.VAT".into()))));
    for mut game in [void, game(Challenge::Withdraw, RACKS)] {
        assert_eq!(game.play("8h.VAT"), Ruling::Stood("8h.VAT.?ACQTVV.0.1".into()));
        assert_eq!(game.news(Seat::Second).unwrap(), format!("{} OSUUWWX/ 0/0 1", ["15"; 15].join("/")));
        assert_eq!((game.turns[0].score, game.turns[0].is_withdrawn), (12, true));
    }
}

#[test]
fn a_right_challenge_takes_back_the_play_and_its_draw() {
    let mut game = game(Challenge::Double, RACKS);
    let before = game.position.clone();
    game.play("8h.VAT");
    assert_eq!(game.picture(Viewer::Seat(Seat::First))["racks"][0], serde_json::json!(["?", "C", "Q", "V"]));
    game.play(CHALLENGE);
    assert_eq!(game.position, Position { mover: 1, zeros: 1, ..before });
    assert!(matches!(game.play(CHALLENGE), Ruling::Lost(Reason::Illegal, _)));
}

#[test]
fn a_wrong_challenge_costs_what_the_rule_says() {
    for (rule, score, mover) in [
        (Challenge::Single, 10, Seat::Second),
        (Challenge::Double, 10, Seat::First),
        (Challenge::Five, 15, Seat::Second),
        (Challenge::Ten, 20, Seat::Second),
    ] {
        let mut game = game(rule, RACKS);
        game.play("8h.CAT");
        game.play(CHALLENGE);
        assert_eq!((game.position.scores, game.status()), ([score, 0], Status::ToMove(mover)), "{rule:?}");
    }
}

#[test]
fn the_last_play_can_be_challenged_too() {
    for (reply, is_over) in [("8a.ANY", true), (CHALLENGE, false)] {
        let mut game = game(Challenge::Single, ["VAT", "QX"]);
        game.position.bag = Default::default();
        game.play("8h.VAT");
        assert_eq!((game.status(), game.position.scores), (Status::ToMove(Seat::Second), [48, 0]));
        game.play(reply);
        assert_eq!(
            (matches!(game.status(), Status::Over(_)), game.position.scores[0] == 48),
            (is_over, is_over)
        );
    }
}

#[test]
fn a_person_may_type_in_lower_case_and_is_spared_a_forfeit() {
    let game = game(Challenge::Forfeit, RACKS);
    for (typed, text) in
        [("8H cat", "8h.CAT"), ("h8 cats", "h8.CATs"), ("8h.CaT", "8h.CaT"), ("ex vq", "ex.QV")]
    {
        assert_eq!(game.validate_move(Seat::First, typed).as_deref(), Ok(text));
    }
    assert_eq!(game.validate_move(Seat::First, "8h vat"), Err("the lexicon does not have VAT".to_owned()));
}

#[test]
fn nothing_that_a_seat_or_the_public_gets_depends_on_the_other_seats_tiles() {
    for (rule, moves) in [
        (Challenge::Void, ["ex.CV", "ex.JZ"]),
        (Challenge::Withdraw, ["8h.TA"; 2]),
        (Challenge::Five, ["8h.AT"; 2]),
    ] {
        let seen = |rack, text| {
            let mut game = game(rule, [rack, RACKS[1]]);
            assert!(matches!(game.play(text), Ruling::Stood(_)));
            let viewer = Viewer::Seat(Seat::Second);
            let texts =
                (game.view(viewer), game.news(Seat::Second), game.briefing(), game.choices(Seat::First));
            ((texts, game.picture(viewer), game.public_picture()), game.picture(Viewer::Referee))
        };
        let (one, other) = (seen(RACKS[0], moves[0]), seen("ATJZEEE", moves[1]));
        assert_eq!(one.0, other.0);
        assert_ne!(one.1, other.1);
        assert_eq!(one.0.2["racks"], serde_json::json!(vec![[""; 7]; 2]));
    }
}
