//! What a custom game makes of its referee's answers.

use super::*;
use crate::game::SeatView;

const TURN: &str = r#"{"turn":1,"view":"a b","views":["a ?","? b"],"legal":["x","é \"y\""]}"#;

fn hidden_game() -> Box<dyn Game> {
    let setup = setup("referee", Greeting::read(r#"{"title":"Cards"}"#).unwrap());
    let mut game = load(&setup.definition).unwrap().start();
    game.hear(TURN).unwrap();
    game
}

#[test]
fn a_seat_sees_nothing_that_was_meant_for_the_other() {
    let mut game = hidden_game();
    game.hear(r#"{"retry":"you hold b"}"#).unwrap();
    assert_eq!(game.play("x"), Ruling::Again(Some("x".to_owned())));
    let [waiting, moving] = Seat::BOTH.map(|seat| SeatView::new(&*game, seat));
    assert_eq!((&*waiting.view(), waiting.choices().len(), waiting.refusal()), ("a ?", 0, None));
    assert_eq!((&*moving.view(), moving.choices().len(), moving.refusal()), ("? b", 2, Some("you hold b")));
}

#[test]
fn odd_text_reaches_the_referee_only_if_it_listed_that_text() {
    for text in ["", "é", "a\"b", "a\\", "a\rb", "\0", "\u{2028}", &"9".repeat(101)] {
        let mut game = hidden_game();
        assert_eq!(game.question(Some(text)), None, "{text:?}");
        assert!(matches!(game.play(text), Ruling::Lost(Reason::Protocol, _)), "{text:?}");
    }
    let question = hidden_game().question(Some("é \"y\""));
    assert_eq!(question.unwrap(), r#"{"type":"move","seat":1,"move":"é \"y\""}"#);
}

#[test]
fn a_wrong_answer_is_refused_in_words_that_say_what_to_change() {
    for (answer, advice) in [
        ("thinking", "standard error"),
        ("[0]", "JSON object"),
        ("{}", "exactly one of"),
        (r#"{"winner":0,"retry":"no"}"#, "exactly one of"),
        (r#"{"winer":0}"#, "unknown field `winer`"),
        (r#"{"winner":2}"#, "0 or 1"),
        (r#"{"turn":0}"#, "needs a `view`"),
        (r#"{"turn":0,"view":"all"}"#, "one for each seat"),
        (r#"{"retry":"","legal":[]}"#, "is empty"),
        (r#"{"retry":"","legal":["a\ngo"]}"#, "printable"),
    ] {
        let why = hidden_game().hear(answer).unwrap_err();
        assert!(why.contains(advice), "{answer}: {why}");
    }
}

#[test]
fn long_retries_cost_their_seat_the_game_and_long_turns_are_the_referees_fault() {
    let (mut game, long) = (hidden_game(), "x".repeat(60_000));
    let last = std::iter::repeat_with(|| {
        game.hear(&format!(r#"{{"retry":"{long}"}}"#)).unwrap();
        game.play("x")
    })
    .take(100)
    .find(|ruling| !matches!(ruling, Ruling::Again(_)));
    assert!(matches!(last, Some(Ruling::Lost(Reason::Protocol, _))));
    let turn = format!(r#"{{"turn":0,"view":"{long}","views":["",""]}}"#);
    assert!((0..200).find_map(|_| game.hear(&turn).err()).unwrap().contains("8 MiB"));
}
