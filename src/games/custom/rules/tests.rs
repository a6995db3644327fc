//! What a custom game makes of its referee's answers.

use super::*;
use crate::game::{SeatView, Tally};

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
    assert_eq!(game.play("x"), Ruling::Again(Some("x".into())));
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
    assert!((0..1200).find_map(|_| game.hear(&turn).err()).unwrap().contains("64 MiB"));
}

const AT_ONCE: &str = r#"{"turn":[2,0],"view":"bid","legal":[["1","2"],null,["3"]]}"#;

fn table_of_three(ranking: &str) -> Box<dyn Game> {
    let hello = format!(r#"{{"title":"Pot","hidden":false,"seats":3,"ranking":"{ranking}"}}"#);
    let mut game = load(&setup("referee", Greeting::read(&hello).unwrap()).definition).unwrap().start();
    game.hear(AT_ONCE).unwrap();
    game
}

#[test]
fn the_referee_hears_the_moves_of_a_simultaneous_turn_together_and_by_seat() {
    let mut game = table_of_three("score");
    assert_eq!(game.movers_at_once(), [Seat::First, Seat::Third]);
    let choices = Seat::all(3).map(|seat| SeatView::new(&*game, seat).choices().len());
    assert_eq!(choices.collect::<Vec<_>>(), [2, 0, 1]);
    assert_eq!((game.question(Some("2")), game.play("2")), (None, Ruling::Stood("2".into())));
    assert_eq!(game.question(Some("3")).unwrap(), r#"{"type":"moves","moves":["2",null,"3"]}"#);
}

#[test]
fn a_seat_that_is_out_is_not_asked_even_if_the_referee_names_it() {
    let mut game = table_of_three("score");
    assert!(game.play_on_without(Seat::First));
    assert_eq!(game.question(None).unwrap(), r#"{"type":"forfeit","seat":0}"#);
    assert!(game.hear(r#"{"turn":0,"view":""}"#).unwrap_err().contains("still in the game"));
    game.hear(AT_ONCE).unwrap();
    assert_eq!(game.question(Some("3")).unwrap(), r#"{"type":"moves","moves":[null,null,"3"]}"#);
    assert!(!hidden_game().play_on_without(Seat::First));
}

#[test]
fn places_follow_the_scores_and_a_winner_comes_first() {
    for (ranking, answer, places) in [
        ("score", r#"{"scores":[8,9,8]}"#, [2, 1, 2]),
        ("cost", r#"{"scores":[8,9,8]}"#, [1, 3, 1]),
        ("wins", r#"{"scores":[7,9,8],"winner":0}"#, [1, 2, 3]),
        ("wins", r#"{"scores":[7,9,8],"winner":null}"#, [3, 1, 2]),
        ("wins", r#"{"winner":2}"#, [2, 2, 1]),
        ("wins", r#"{"winner":null}"#, [1, 1, 1]),
    ] {
        let mut game = table_of_three(ranking);
        game.play("1");
        game.hear(answer).unwrap();
        game.play("3");
        let Status::Over(ending) = game.status() else { panic!("{answer} ended nothing") };
        let outcome = ending.outcome(Tally::of(&["a", "b", "c"]));
        assert_eq!(
            outcome.seats.iter().map(|seat| seat.place).collect::<Vec<_>>(),
            places,
            "{ranking} {answer}"
        );
    }
}

#[test]
fn a_wrong_answer_at_a_large_table_is_refused_in_words_that_say_what_to_change() {
    for (answer, advice) in [
        (r#"{"scores":[1,2]}"#, "`scores` has 2 items, and the game has 3 seats"),
        (r#"{"scores":[1,NaN,2]}"#, "NaN is not a number"),
        (r#"{"scores":[1,-Infinity,2]}"#, "Infinity is not a number"),
        (r#"{"scores":[1,1e300,2]}"#, "not 1e300"),
        (r#"{"scores":[1,null,2]}"#, "a score is a number, not null"),
        (r#"{"winner":1}"#, "must end with `scores`"),
        (r#"{"turn":3,"view":""}"#, "from 0 to 2, not 3"),
        (r#"{"turn":[0,-1],"view":""}"#, "from 0 to 2, not -1"),
        (r#"{"turn":[1,0,1],"view":""}"#, "seat 1 twice"),
        (r#"{"turn":[],"view":""}"#, "names no seat"),
        (r#"{"turn":[0,1],"view":"","legal":["1","2"]}"#, "a list of moves for each seat"),
        (r#"{"turn":[0,1],"view":"","legal":[["1"],["2"]]}"#, "`legal` has 2 items"),
        (r#"{"turn":[0,1],"view":"","legal":[["1"],[],[]]}"#, "is empty"),
        (r#"{"turn":0,"view":"","views":["a","b"]}"#, "`views` has 2 items"),
        (r#"{"illegal":"no"}"#, "cannot be refused"),
    ] {
        let why = table_of_three("score").hear(answer).unwrap_err();
        assert!(why.contains(advice), "{answer}: {why}");
    }
    for (keys, advice) in
        [(r#""seats":17"#, "from 1 to 16"), (r#""seats":1,"ranking":"wins""#, "nobody to beat")]
    {
        let why = Greeting::read(&format!(r#"{{"title":"Pot",{keys}}}"#)).err().unwrap();
        assert!(why.contains(advice), "{keys}: {why}");
    }
}
