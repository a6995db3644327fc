//! Positions and moves read and write as other programs have them.

use super::cgp::Cgp;
use super::{cgp, ucgi};
use crate::games::crossword::engine::testing::{SMALL, position};
use crate::games::crossword::engine::{Alphabet, Bag, Layout, Move};
use crate::util::random::Random;

const CAT: &str = "15/15/15/15/15/15/15/7CaT5/15/15/15/15/15/15/15";

#[test]
fn a_cgp_reads_and_writes_alike_and_can_hide_a_rack() {
    let text = format!("{CAT} ?AEINRS/QZ 0/-8 2");
    assert_eq!(cgp::write(&position(&text, &SMALL), &SMALL, true), text);
    assert_eq!(cgp::write(&position(&text, &SMALL), &SMALL, false), text.replace("QZ", ""));
    assert_eq!(
        Cgp::split(&format!("{text} -lex ENABLE; bb 35;")).unwrap().operations,
        [("lex", "ENABLE"), ("bb", "35")]
    );
}

#[test]
fn a_wrong_cgp_names_its_fault() {
    for (text, words) in [
        (format!("{CAT} A/ 0/0"), "lacks its count"),
        ("15/15 A/ 0/0 0".to_owned(), "has 2 rows"),
        (format!("{} A/ 0/0 0", CAT.replace("T5", "T6")), "row 8: `7CaT6` has 16 squares"),
        (format!("{} A/ 0/0 0", CAT.replace("CaT", "ZZZ")), "more of Z than the 1"),
        (format!("{CAT} ??/ 0/0 0"), "more of ? than are left"),
        (format!("{CAT} AAAAAAAA/ 0/0 0"), "has 8 tiles"),
        (format!("{CAT} Aé/ 0/0 0"), "`é` is no tile"),
        (format!("{CAT} A 0/0 0"), "two racks"),
        (format!("{CAT} A/ 0/x 0"), "a score, not `x`"),
        (format!("{CAT} A/ 0/0 7"), "scoreless turns"),
    ] {
        let why = Cgp::split(&text).and_then(|cgp| cgp.position(&SMALL)).unwrap_err();
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn a_move_is_read_in_its_one_form_or_refused_with_the_reason() {
    let position = position(&format!("{CAT} ?AEINRS/ 0/8 0"), &SMALL);
    for (text, words) in [
        ("8H.CATS.AEINRS?.0.0", "8h.CaTS"),
        ("k8.S", "8h.CaTS"),
        ("j7.iTS", "j7.iTS"),
        ("EX.sa", "ex.AS"),
        ("pass.AEI", "pass"),
        ("8h.CATS.AEI", "lacks a tile that it uses"),
        ("8h.CATS.S.5", "expected only .RACK"),
        ("ex.4", "name them"),
        ("8h.COTS", "i8 already has a"),
        ("8k.SA", "whole word"),
        ("1a.AN", "touches no tile"),
        ("8h.CATERINGS", "runs off"),
        ("8h.CAT", "places no tile"),
        ("8h.CATZ", "it takes Z"),
        ("0h.AN", "expected a square"),
        ("resign", "expected a move"),
    ] {
        let read = ucgi::read(text, &position, &SMALL);
        let shown =
            read.map_or_else(|why| why.to_string(), |action| ucgi::write(&action, &position.board, &SMALL));
        assert!(shown.contains(words), "{text}: {shown}");
    }
}

#[test]
fn tiles_of_several_letters_need_brackets_only_where_they_are_ambiguous() {
    let alphabet =
        Alphabet::parse("?,?,2,0,0\nC,c,4,1,0\nCH,ch,4,1,0\nH,h,4,1,0\nN,n,4,1,0\n[NY],[ny],4,1,0").unwrap();
    assert_eq!(alphabet.write(alphabet.read("CH[CH]nyN").unwrap()), "CH[CH][ny]N");
    assert_eq!(alphabet.spell(&alphabet.read_word("chny").unwrap()), "[CH][NY]");
}

#[test]
fn the_standard_board_has_its_premiums() {
    let text = Layout::standard().to_text();
    assert_eq!(['=', '-', '"', '\''].map(|mark| text.matches(mark).count()), [8, 17, 12, 24]);
    assert!(
        Layout::parse(&text).unwrap().is_symmetric() && Layout::named("standard21").unwrap().is_symmetric()
    );
}

#[test]
fn six_scoreless_turns_cost_each_its_rack_and_going_out_gains_twice_the_other() {
    let (mut stalled, mut random) = (position(&format!("{CAT} S/QZ 10/20 5"), &SMALL), Random::new(0));
    stalled.bag = Bag::default();
    let mut out = stalled.clone();
    stalled.play(&SMALL, &Move::PASS, &mut random);
    let last = out.turn(&SMALL, None).value(ucgi::read("8h.CATS", &out, &SMALL).unwrap());
    out.play(&SMALL, &last, &mut random);
    assert_eq!(
        [(stalled.is_over, stalled.scores), (out.is_over, out.scores)],
        [(true, [9, 0]), (true, [55, 20])]
    );
}
