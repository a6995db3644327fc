//! Games for any number of seats, with simultaneous moves and scores.

mod duplicate;
mod forfeits;
mod network;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Ended, Room, assert_says};

/// The flags of the game in `pot.py`, whose answer to hello has these keys too.
fn pot(room: &Room, hello: Value) -> String {
    room.write("pot.py", include_str!("pot.py"));
    format!("--game custom --referee {}", shlex::try_quote(&format!("python3 pot.py '{hello}'")).unwrap())
}

fn by_score(room: &Room, seats: usize) -> String {
    pot(room, json!({"seats": seats, "ranking": "score"}))
}

/// Writes the agent `./name`, which notes its process ids in `name.pids` and what it is sent in `name.heard`.
fn agent(room: &Room, name: &str, on_go: &str) {
    let body = format!(r#"echo "$word $rest" >> {name}.heard; if [ $word = go ]; then {on_go}; fi"#);
    room.script(
        name,
        &format!("#!/bin/sh\necho $$ >> {name}.pids\nwhile read -r word rest; do {body}; done\n"),
    );
}

/// A room in which `./ann` bids 2, and `./bob` and `./cy` bid 1. The file `list` names them.
fn room_of_three() -> Room {
    let room = Room::new();
    for (name, on_go) in [("ann", "echo 2"), ("bob", "echo 1"), ("cy", "echo 1")] {
        agent(&room, name, on_go);
    }
    room.write("list", "./ann\n./bob\n./cy\n");
    room
}

/// Each row of the standings as its name and mean score, best first.
fn means(ended: &Ended) -> Vec<(String, f64)> {
    let rows = ended.events("standings").pop().unwrap()["rows"].take();
    let mean = |row: &Value| (row["name"].as_str().unwrap().to_owned(), row["mean_score"].as_f64().unwrap());
    rows.as_array().unwrap().iter().map(mean).collect()
}

fn heard_by_referee(room: &Room, kind: &str) -> Vec<Value> {
    let lines = room.read("referee.heard");
    lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["type"] == kind)
        .collect()
}

#[test]
fn a_game_for_three_ends_with_a_score_and_a_place_for_each_seat() {
    let room = room_of_three();
    let game = room.run(&format!("referee ./bob ./ann ./cy {} --json", by_score(&room, 3))).ok().only_game();
    assert_eq!(
        json!([game["scores"], game["places"], game["winner"], game["detail"]]),
        json!([[-8.0, -6.0, -8.0], [2, 1, 2], "ann", "ann scored -6"])
    );
    assert_eq!(heard_by_referee(&room, "moves")[0]["moves"], json!(["1", "2", "1"]));
    assert_says(room.read("cy.heard"), &["new 2\n", "bids [1, 2, 1]", "over loss"]);
    assert_says(room.run("report --game-id 1").ok().stdout, &["bids [2, 4, 2]"]);
}

#[test]
fn the_seats_of_a_turn_are_asked_at_once_and_nothing_shows_a_move_before_the_last_has_come() {
    let room = room_of_three();
    // The first seat answers only after the last has, which it could not if the seats were asked in turn.
    agent(
        &room,
        "ann",
        "until [ -e cy.moved ]; do sleep 0.01; done; : > ann.waiting; until [ -e go ]; do sleep 0.01; done; echo 2",
    );
    agent(&room, "cy", "echo 1; : > cy.moved");
    let mut hall =
        room.start(&format!("referee ./ann ./bob ./cy {} -t 60 --json --web-port 0", by_score(&room, 3)));
    let port = hall.await_event("listening")["web_port"].as_u64().unwrap() as u16;
    room.await_file("ann.waiting");
    let page = crate::support::get(port, "/api/games/1");
    assert_says(&page, &["bids [0, 0, 0]", r#""moves":[]"#]);
    assert_eq!(heard_by_referee(&room, "moves"), [] as [Value; 0]);
    room.write("go", "");
    assert_eq!(hall.end().ok().only_game()["scores"], json!([-6.0, -8.0, -8.0]));
}

#[test]
fn a_game_for_one_gives_every_entrant_the_same_seeds() {
    let room = room_of_three();
    let ended =
        room.run(&format!("local list 2 {} --json", pot(&room, json!({"seats": 1, "ranking": "cost"})))).ok();
    assert_eq!((ended.games().len(), means(&ended).pop().unwrap()), (6, ("ann".to_owned(), -6.0)));
    let deals = |name: &str| {
        let heard = room.read(&format!("{name}.heard"));
        heard.lines().filter(|line| line.ends_with("bids [0]")).map(str::to_owned).collect::<BTreeSet<_>>()
    };
    assert_eq!((deals("ann").len(), deals("bob"), deals("cy")), (2, deals("ann"), deals("ann")));
}

#[test]
fn sixteen_can_play_one_game() {
    let room = Room::new();
    let agents = "bot:random ".repeat(16);
    let game = room.run(&format!("referee {agents} {} --json", by_score(&room, 16))).ok().only_game();
    assert_eq!(game["scores"].as_array().unwrap().len(), 16);
    assert_says(room.run("report --game-id 1").ok().stdout, &["Sixteenth"]);
}

#[test]
fn too_few_agents_for_the_seats_are_refused_at_once() {
    let room = room_of_three();
    let game = by_score(&room, 4);
    room.run(&format!("local list 1 {game}")).fails(2, &["4 seats", "bot:random"]);
    room.run(&format!("serve 3 1 {game} --bind 127.0.0.1 -p 0")).fails(2, &["4 seats", "bot:random"]);
    room.run(&format!("referee ./ann ./bob {game}")).fails(2, &["4 seats", "bot:random"]);
    assert!(!room.path("matchhall-data").exists());
}

#[test]
fn a_person_plays_any_seat_in_the_terminal() {
    let room = room_of_three();
    let mut hall = room.start(&format!("play ./bob --role second {}", by_score(&room, 3)));
    hall.type_in("3\n2\n2\n");
    assert_says(
        hall.end().ok().stdout,
        &["you play Second against bob and bob", "expected one of 1, 2", "human scored -6"],
    );
}

#[test]
fn check_tries_an_agent_in_every_seat() {
    let room = room_of_three();
    let game = by_score(&room, 4);
    assert_says(room.run(&format!("check ./ann {game}")).ok().stdout, &["playing the later seats", "is fit"]);
    assert_says(room.read("ann.heard"), &["new 0", "new 1", "new 2", "new 3"]);
    room.script("shy", "#!/bin/sh\nwhile read -r word rest; do case $word in new) seat=$rest ;; go) echo $((seat / 2 * 7 + 1)) ;; esac; done\n");
    let failed = room.run(&format!("check ./shy {game}"));
    assert_eq!(failed.status, Some(1));
    assert_says(failed.stdout, &["FAILED: playing the later seats", "the agent played `8`"]);
}

#[test]
fn the_organiser_can_give_a_game_other_scores_or_places() {
    let room = room_of_three();
    room.run(&format!("referee ./ann ./bob ./cy {}", by_score(&room, 3))).ok();
    let overrule = |flags: &str| room.run(&format!("ctl overrule 1 --reason typo {flags}"));
    overrule("--winner bob").fails(1, &["--scores for ann, bob and cy"]);
    overrule("--scores 1,2").fails(1, &["3 seats", "not 2"]);
    overrule("--scores 1,NaN,2").fails(1, &["NaN"]);
    overrule("--scores -1,2,5.5").ok();
    assert_eq!(
        means(&room.run("report --json").ok()),
        [("cy".into(), 5.5), ("bob".into(), 2.0), ("ann".into(), -1.0)]
    );

    room.run(&format!("referee ./ann ./bob ./cy {}", pot(&room, json!({"seats": 3})))).ok();
    room.run("ctl overrule 2 --reason typo --places 0,1,9").fails(1, &["1 to 3"]);
    let places = |flags: &str| {
        room.run(&format!("ctl overrule 2 --reason typo {flags}")).ok();
        room.run("report --json").ok().only_game()["places"].take()
    };
    assert_eq!([places("--winner cy"), places("--places 3,1,1")], [json!([2, 3, 1]), json!([3, 1, 1])]);
}
