//! The example games that have simultaneous moves, or more than two seats.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{EXAMPLES, Ended, Process, Room};

fn flags(example: &str) -> String {
    format!("--game custom --referee {EXAMPLES}/{example}/referee.py --json")
}

fn play_list(example: &str, games: u32) -> Ended {
    Room::new()
        .run(&format!("local {EXAMPLES}/{example}/agents.txt {games} --seed 1 {}", flags(example)))
        .ok()
}

fn agent(room: &Room, name: &str, on_go: &str) {
    let body = format!("if [ $word = go ]; then {on_go}; fi");
    room.script(name, &format!("#!/bin/sh\nwhile read -r word rest; do {body}; done\n"));
}

fn scores(game: &Value) -> Vec<f64> {
    game["scores"].as_array().unwrap().iter().map(|score| score.as_f64().unwrap()).collect()
}

#[test]
fn in_the_dilemma_the_two_agents_cooperate_throughout_and_rank_above_the_random_bot() {
    let ended = play_list("dilemma", 2);
    assert_eq!(ended.reasons(), ["rules"; 12]);
    let games = ended.games();
    let between_agents = games.iter().filter(|game| !game["players"].to_string().contains("random"));
    assert_eq!(between_agents.map(scores).collect::<Vec<_>>(), [[60.0, 60.0]; 4]);
    assert_eq!(ended.events("standings").pop().unwrap()["rows"][2]["name"], "bot:random");
}

#[test]
fn in_the_dilemma_a_defector_gains_no_more_from_a_crash_than_from_tit_for_tat() {
    let room = Room::new();
    agent(&room, "ann", "echo defect");
    agent(&room, "bob", "exit 1");
    let against =
        |other: &str| room.run(&format!("referee ./ann {other} {}", flags("dilemma"))).ok().only_game();
    assert_eq!(scores(&against(&format!("{EXAMPLES}/dilemma/tit_for_tat.py"))), [24.0, 19.0]);
    let game = against("./bob");
    assert_eq!((scores(&game)[0], &game["places"]), (24.0, &json!([1, 2])));
}

#[test]
fn in_the_card_game_a_set_has_one_deal_and_the_starter_beats_the_random_bots() {
    let ended = play_list("cards", 6);
    assert_eq!(ended.reasons(), ["rules"; 36]);
    let cards =
        |game: &Value| BTreeSet::from_iter(game["moves"].as_array().unwrap().iter().map(Value::to_string));
    let games = ended.games();
    assert_eq!(games.iter().map(cards).collect::<BTreeSet<_>>().len(), 6);
    assert!(games.iter().all(|game| cards(game).len() == 15 && scores(game).iter().sum::<f64>() == 5.0));
    assert_eq!(ended.events("standings").pop().unwrap()["rows"][0]["name"], "agent");
}

#[test]
fn in_the_card_game_a_crash_leaves_the_others_the_tricks_that_they_would_have_had() {
    let (room, starter) = (Room::new(), format!("{EXAMPLES}/cards/agent.py"));
    agent(&room, "bob", "exit 1");
    let beside = |middle: &str| {
        let command = format!("referee {starter} {middle} {starter} --seed 1 {}", flags("cards"));
        room.run(&command).ok().only_game()
    };
    let (played, crashed) = (scores(&beside(&starter)), beside("./bob"));
    assert!(played[1] > 0.0, "{played:?}");
    assert_eq!([scores(&crashed)[0], scores(&crashed)[2]], [played[0], played[2]]);
    assert_eq!(crashed["places"][1], 3);
}

#[test]
fn in_the_card_game_a_seats_view_and_picture_show_only_its_own_hand() {
    let room = Room::new();
    let mut referee = Process::start(room.command("python3", &format!("{EXAMPLES}/cards/referee.py")));
    referee.type_in("{\"type\":\"start\",\"seed\":1,\"pair_seed\":2,\"round\":0}\n");
    let answer: Value = serde_json::from_str(&referee.end().ok().stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    for (seat, hand) in text(&answer["view"]).lines().take(3).enumerate() {
        assert_eq!(text(&answer["views"][seat]), format!("{hand}\ntrick\nplayed\nscores 0 0 0"));
        let picture = text(&answer["svgs"][seat]);
        let drawn: Vec<_> = picture.split(['<', '>']).filter(|part| part.parse::<u8>().is_ok()).collect();
        assert_eq!(format!("hand {}", drawn.join(" ")), hand);
    }
}
