//! Large tables of clients on the network.

use std::collections::HashMap;

use serde_json::json;

use super::{agent, by_score, means, pot, room_of_three};
use crate::support::{Room, assert_says, free_port};

#[test]
fn a_client_hears_who_is_at_its_table_and_its_place_and_score() {
    let room = room_of_three();
    let (server, port) = room.serve(&format!("3 1 {}", by_score(&room, 3)));
    let clients = ["ann", "bob", "cy"].map(|name| room.client(port, &format!("./{name}")));
    let [ann, ..] = clients.map(|client| client.end().ok().stdout);
    assert_says(
        ann,
        &["playing Third against ", "bob and cy", "place 1 as First", "score -6", "mean", "-6.000"],
    );
    assert_eq!(server.end().ok().games().len(), 6);
}

#[test]
fn the_others_play_on_at_the_table_of_an_entrant_who_has_gone() {
    let room = room_of_three();
    let (server, port) =
        room.serve(&format!("3 1 {} --absence 0.2 --reconnect 0.2 -t 60", by_score(&room, 3)));
    agent(&room, "bob", ": > waiting; read -r never");
    let [ann, bob, cy] = ["ann", "bob", "cy"].map(|name| room.client(port, &format!("./{name}")));
    room.await_file("waiting");
    bob.kill();
    let ended = server.end().ok();
    assert_eq!(means(&ended), [("ann".into(), -6.0), ("cy".into(), -8.0), ("bob".into(), -10.0)]);
    assert_eq!((ended.standings()["bob"], ended.standings()["ann"]), ([0, 0, 6, 6], [6, 0, 0, 0]));
    drop((ann, cy));
}

#[test]
fn a_client_cannot_get_another_try_at_a_deal_by_leaving_before_its_first_move() {
    for hello in [json!({"seats": 1}), json!({"seats": 2}), json!({"seats": 2, "duplicate": true})] {
        let room = room_of_three();
        let (mut server, port) =
            room.serve(&format!("2 1 {} -t 60 -j 1 --absence 60 --reconnect 0.2", pot(&room, hello)));
        agent(&room, "bob", "if mkdir once 2> /dev/null; then : > waiting; read -r never; fi; echo 1");
        let [_ann, bob] = ["ann", "bob"].map(|name| room.client(port, &format!("./{name}")));
        room.await_file("waiting");
        bob.kill();
        server.await_line(r#""reason":"disconnect""#);
        let _bob = room.client(port, "./bob");
        let ended = server.end().ok();
        assert_eq!((ended.games().len(), ended.standings()["bob"][3]), (2, 1));
    }
}

#[test]
fn a_client_is_not_told_how_a_duplicate_game_ended_before_its_set_is_over() {
    let room = room_of_three();
    let (_server, port) = room.serve(&format!("2 1 {}", pot(&room, json!({"duplicate": true}))));
    let [_ann, bob] = ["ann", "bob"].map(|name| room.client(port, &format!("./{name}")));
    let heard = bob.end().ok().stdout;
    assert_eq!(
        [heard.matches("stays hidden").count(), heard.matches("ann scored").count()],
        [1, 1],
        "{heard}"
    );
}

#[test]
#[ignore = "needs the machine to itself"]
fn a_hundred_entrants_play_at_tables_of_four_with_a_kill_and_a_resume() {
    let (room, port) = (Room::new(), free_port());
    let arguments = format!("100 1 {} -t 30", by_score(&room, 4));
    let planned = room.run(&format!("serve {arguments} --dry-run --json")).ok().stdout;
    let planned =
        serde_json::from_str::<serde_json::Value>(&planned).unwrap()["games"].as_u64().unwrap() as usize;
    let (mut server, _) = room.serve_on(port, &arguments);
    let clients: Vec<_> = (0..100).map(|id| room.client(port, &format!("bot:random --name n{id}"))).collect();
    (0..planned / 3).for_each(|_| drop(server.await_event("game")));
    let announced = server.kill().games();
    assert!(announced.len() < planned);
    let (mut server, _) = room.serve_on(port, &arguments);
    (0..planned / 2).for_each(|_| drop(server.await_event("game")));
    server.end().ok();
    clients.into_iter().for_each(|client| drop(client.end().ok()));

    let games = room.run("report --json").ok().games();
    assert_eq!((games.len(), &games[..announced.len()]), (planned, &announced[..]));
    let mut seats = HashMap::<_, usize>::new();
    for game in &games {
        assert_eq!((&game["reason"], &game["forfeits"]), (&json!("rules"), &json!([])));
        (0..4).for_each(|seat| *seats.entry((game["players"][seat].to_string(), seat)).or_default() += 1);
    }
    assert_eq!(seats.len(), 400);
    assert!(seats.values().all(|&games| games == planned / 100), "{seats:?}");
}
