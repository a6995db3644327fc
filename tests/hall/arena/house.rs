//! House players in ordinary events: they come back by themselves, and are never missing.

use serde_json::{Value, json};

use crate::stored::revise;
use crate::support::{Room, assert_says, eventually, free_port};

/// Writes `c.toml` with one event. Each house player is a name and an agent.
fn write_event(room: &Room, keys: &str, house: &[(&str, &str)]) {
    let table = |(name, agent): &(_, _)| format!("[[event.entrant]]\nname = '{name}'\nagent = '{agent}'\n");
    let tables: String = house.iter().map(table).collect();
    room.write("c.toml", format!("[[event]]\nname = 'club'\nboardsize = 2\ntime = 600\n{keys}\n{tables}"));
}

fn sorted_names(rows: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn house_players_meet_a_client_in_each_format_and_come_back_for_each_repeat() {
    for format in ["round-robin", "swiss", "knockout"] {
        let room = Room::new();
        room.agent("own", "");
        let keys = format!("format = '{format}'\nentrants = 3\nrepeat = true\nrest = 0");
        write_event(&room, &keys, &[("bot", "bot:random"), ("program", "./own")]);
        let (mut server, port) = room.serve("--config c.toml");
        let _client = room.client(port, "bot:random --name guest");
        for _ in 0..3 {
            let rows = server.await_event("standings")["rows"].take();
            assert_eq!(sorted_names(&rows), ["bot", "guest", "program"], "{format}");
            assert!(rows.as_array().unwrap().iter().all(|row| row["forfeits"] == 0), "{rows}");
        }
    }
}

#[test]
fn house_players_go_on_after_a_crash_of_the_server() {
    let room = Room::new();
    room.agent_that_waits("slow");
    write_event(&room, "entrants = 3", &[("a", "bot:random"), ("b", "bot:random"), ("slow", "./slow")]);
    let (server, _) = room.serve("--config c.toml");
    room.await_file("slow.waiting");
    server.kill();
    room.write("go", "");
    room.serve("--config c.toml").0.await_event("standings");
    let report = room.run("report --json --event-id 1").ok();
    report.assert_balanced(3, 1);
    assert_eq!(report.reasons(), ["rules"; 6]);
}

#[test]
fn a_server_does_not_resume_unasked_with_a_house_bot_that_has_been_revised() {
    let room = Room::new();
    room.agent_that_waits("slow");
    write_event(&room, "entrants = 2", &[("strong", "bot:belief"), ("slow", "./slow")]);
    let (server, _) = room.serve("--config c.toml");
    room.await_file("slow.waiting");
    server.kill();
    revise(&room, "bot:belief", 2);
    let serve = "serve --config c.toml --bind 127.0.0.1 -p 0 --no-web";
    room.run(serve).fails(2, &["the play of bot:belief since the event `club` began", "under another name"]);
    room.write("go", "");
    let (mut server, _) = room.serve("--config c.toml --accept-changes");
    server.await_event("standings");
    assert_says(&server.kill().stderr, &["the event `club` goes on with changes to bot:belief"]);
}

#[test]
fn the_games_of_a_house_player_that_was_removed_wait_until_it_is_put_back() {
    let (room, house) = (Room::new(), [("slow", "./slow"), ("a", "bot:random"), ("b", "bot:random")]);
    room.agent_that_waits("slow");
    write_event(&room, "entrants = 3\nabsence = 0.1", &house);
    let (server, _) = room.serve("--config c.toml");
    room.await_file("slow.waiting");
    server.kill();
    room.write("go", "");
    write_event(&room, "entrants = 3\nabsence = 0.1", &house[..2]);
    let (mut server, _) = room.serve("--config c.toml");
    server.await_line("no longer has the house player b");
    for _ in 0..2 {
        assert!(!server.await_event("game")["players"].as_array().unwrap().contains(&json!("b")));
    }
    assert_eq!(room.status()[0]["missing"], json!([]));

    write_event(&room, "entrants = 3", &house);
    room.run("ctl reload").ok();
    server.await_event("standings");
    assert_eq!(room.run("report --json").ok().reasons(), ["rules"; 6]);
}

#[test]
fn a_reload_changes_the_house_players_of_a_waiting_event_and_of_a_ladder() {
    let (room, bot) = (Room::new(), |name| (name, "bot:random"));
    write_event(&room, "format = 'ladder'", &[bot("a"), bot("b")]);
    let (mut server, _) = room.serve("--config c.toml");
    write_event(&room, "format = 'ladder'", &[bot("b"), bot("c")]);
    room.run("ctl reload").ok();
    eventually("the new field", || sorted_names(&room.status()[0]["entrants"]) == ["b", "c"]);
    room.run("ctl kick b").fails(1, &["b has no client"]);
    room.run("ctl start").ok();
    server.await_event("game");

    write_event(&room, "format = 'ladder'", &[bot("c"), bot("d")]);
    room.run("ctl reload").ok();
    server.await_line(r#""players":["c","d"]"#);
    let status = room.status()[0].take();
    assert_eq!((&status["entrants"][0]["presence"], &status["missing"]), (&json!("away"), &json!([])));
    assert!(server.kill().stdout.lines().all(|line| !line.contains(r#""forfeits":[{"#)));
}

#[test]
fn house_players_hide_no_outage_of_the_clients() {
    let (room, port) = (Room::new(), free_port());
    room.agent_that_waits("guest");
    let house = ["a", "b", "c", "d"].map(|name| (name, "bot:random"));
    write_event(&room, "entrants = 6\nabsence = 0.1", &house);
    let (server, _) = room.serve_on(port, "--config c.toml");
    let clients = ["x", "y"].map(|name| room.client(port, &format!("./guest --name {name}")));
    room.await_file("guest.waiting");
    drop((server, clients));

    // Two of six are no outage, but they are all the clients that there are.
    let (mut server, _) = room.serve_on(port, "--config c.toml");
    server.await_line("So many are missing that nobody forfeits");
    eventually("the house players' games", || room.status()[0]["played"] == 12);
    assert_eq!(room.status()[0]["missing"].as_array().unwrap().len(), 2);
    assert_says(room.run("ctl proceed").ok().stdout, &["goes on without"]);
    server.await_event("standings");
    let standings = room.run("report --json").ok().standings();
    assert!(house.iter().all(|(name, _)| standings[*name][3] == 0), "{standings:?}");
}
