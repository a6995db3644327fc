//! `matchhall ctl`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Process, Room, Socket, assert_says, eventually};

/// An event on 1x1, where Black always wins, paused after its first game: ann against bob.
fn paused_after_a_game(room: &Room, games: u32) -> (Process, u16, [Process; 2]) {
    room.agent_that_waits("ann");
    let (mut server, port) = room.serve(&format!("2 {games} -b 1 -t 600 --absence 600"));
    let ann = room.client(port, "./ann");
    server.await_event("joined");
    let bob = room.client(port, "bot:random --name bob");
    room.await_file("ann.waiting");
    room.run("ctl pause").ok();
    room.write("go", "");
    assert_eq!(server.await_event("game")["winner"], "ann");
    let status = &room.status()[0];
    assert_eq!(
        [&status["state"], &status["played"], &status["in_play"]],
        [&json!("paused"), &json!(1), &json!(0)]
    );
    (server, port, [ann, bob])
}

#[test]
fn an_overruled_game_keeps_its_original_and_the_standings_follow() {
    let room = Room::new();
    let (server, _, _clients) = paused_after_a_game(&room, 1);
    room.run("ctl overrule 1 --winner cat --reason x").fails(1, &["was between ann and bob"]);
    room.run("ctl overrule 9 --winner bob --reason x").fails(1, &["game 9 is not among"]);
    room.run("ctl overrule 1 --winner bob --reason \"ann's helper; DROP TABLE\"").ok();
    room.run("ctl resume").ok();
    let ended = server.end().ok();
    assert_eq!((ended.standings()["bob"], ended.events("correction").len()), ([2, 0, 0, 0], 1));
    let game = room.run("report --game-id 1 --json").ok().only_game();
    assert_eq!(
        [&game["winner"], &game["reason"], &game["original"]["winner"]],
        ["bob", "adjudicated", "ann"]
    );
    assert_says(
        room.run("report --game-id 1").ok().stdout,
        &["ann wins; ann joined", "bob wins (ann's helper; DROP TABLE)"],
    );

    // With no server running, the data folder is enough.
    room.run("ctl overrule 1 --winner draw --reason 'on appeal'").ok();
    assert_eq!(room.run("report --json").ok().standings()["bob"], [1, 1, 0, 0]);
    room.run("ctl pause").fails(1, &["no server is running"]);
}

#[test]
fn a_void_game_is_played_again_during_its_event_or_after_it() {
    let room = Room::new();
    let (server, _, _clients) = paused_after_a_game(&room, 1);
    room.run("ctl void 1 --reason 'the wrong build'").ok();
    room.run("ctl void 1").fails(1, &["void already"]);
    room.run("ctl resume").ok();
    let ended = server.end().ok();
    assert_eq!((ended.games().len(), ended.standings()["ann"]), (3, [1, 0, 1, 0]));
    room.run("report --json").ok().assert_balanced(2, 1);
    assert_says(room.run("report --game-id 1").ok().stdout, &["the game is void (the wrong build)"]);

    room.write("c.toml", "[[event]]\nname = 'e'\nboardsize = 1\nentrants = 2\nrepeat = true\nrest = 600\n");
    let (mut server, port) = room.serve("--config c.toml");
    let _clients = [(); 2].map(|()| room.client(port, "bot:random"));
    let voided = server.await_event("game");
    server.await_event("standings");
    room.run(&format!("ctl void {}", voided["id"])).ok();
    assert_eq!(server.await_event("game")["players"], voided["players"]);
    server.await_event("standings");
    room.run("report --json").ok().assert_balanced(2, 1);
}

#[test]
fn a_kicked_entrant_may_come_back_but_a_withdrawn_one_may_not() {
    let room = Room::new();
    let (server, port, [ann, _bob]) = paused_after_a_game(&room, 2);
    room.run("ctl kick cat").fails(1, &["no entrant `cat`"]);
    room.run("ctl kick ann").ok();
    assert_says(ann.end().stderr, &["the organiser has disconnected you"]);
    let mut ann = room.client(port, "./ann");
    ann.await_line("Joined as ann");
    room.run("ctl withdraw ann").ok();
    room.run("ctl withdraw ann").fails(1, &["withdrawn already"]);
    assert_says(room.run("ctl pause").ok().stdout, &["nothing has changed", "paused already"]);
    assert_eq!(ann.end().status, Some(1));
    // The withdrawal outlasts the server.
    room.run("ctl drain").ok();
    server.end().ok();
    let (mut server, _) = room.serve_on(port, "2 2 -b 1 -t 600");
    server.await_line("still paused");
    room.run("ctl resume").ok();
    assert_says(server.await_event("game"), &["ann was withdrawn by the organiser"]);
    assert_eq!(server.end().ok().standings()["ann"], [1, 0, 3, 0]);
}

#[test]
fn a_backup_taken_while_running_resumes_and_pruning_loses_no_result() {
    let room = Room::new();
    let (server, port, _clients) = paused_after_a_game(&room, 2);
    room.run("ctl backup copy").ok();
    room.run("ctl backup copy").fails(2, &["exists"]);
    let before = room.run("report --json").ok().stdout;
    assert_says(room.run("ctl prune --older-than 1").ok().stdout, &["0 games"]);
    assert_says(room.run("ctl prune --older-than 0").ok().stdout, &["1 game"]);
    assert_eq!(room.run("report --json").ok().stdout, before);
    assert_says(room.run("report --game-id 1").ok().stdout, &["Moves: a1", "[pruned]"]);
    drop(server);
    let (restored, _) = room.serve_on(port, "2 2 -b 1 -t 600 --data copy");
    room.run("ctl resume --data copy").ok();
    let resumed = restored.end().ok();
    assert_eq!((resumed.games().len(), resumed.standings()["ann"]), (3, [2, 0, 2, 0]));
}

#[test]
fn a_command_that_names_an_event_changes_no_other() {
    let room = Room::new();
    let player = |name| format!("[[event.entrant]]\nname = '{name}'\nagent = 'bot:random'\n");
    let event =
        |name| format!("[[event]]\nname = '{name}'\nboardsize = 1\n{}{}", player("ann"), player("bob"));
    room.write("c.toml", event("club") + &event("exam"));
    let (mut server, _) = room.serve("--config c.toml");
    for name in ["club", "exam"] {
        eventually("the players to join", || {
            room.run(&format!("ctl start --event {name}")).status == Some(0)
        });
        server.await_event("standings");
    }
    let exam =
        || ["--json --event-id 2", "--game-id 3"].map(|part| room.run(&format!("report {part}")).ok().stdout);
    let before = exam();
    let change_only_the_club = |pruned| {
        room.run("ctl prune --older-than 0 --event clb").fails(1, &["no event `clb` has been played"]);
        assert_says(room.run("ctl prune --older-than 0 --event club").ok().stdout, &[pruned]);
        for correction in ["void 3", "overrule 3 --winner draw --reason x"] {
            room.run(&format!("ctl {correction} --event club")).fails(1, &["game 3 belongs to `exam`"]);
        }
        assert_eq!(exam(), before);
    };
    change_only_the_club("of 2 games");
    for command in ["drain", "stop"] {
        room.run(&format!("ctl {command} --event club")).fails(1, &["other events too"]);
        room.run(&format!("ctl {command} --event clb")).fails(1, &["there is no event `clb`"]);
    }
    room.run("ctl drain").ok();
    server.end().ok();

    change_only_the_club("of 0 games");
    room.run("ctl void 1 --event club").ok();
    let (_page, _, web) = room.host("play --web");
    room.run("ctl --event club withdraw ann --event-id 2").fails(2, &["not both"]);
    for order in [
        json!({"words": ["withdraw", "ann"], "event": "club", "event_id": 2}),
        json!({"words": ["prune", "--older-than=0"], "event_id": 1}),
    ] {
        assert_eq!(web.bearing(&room.token()).post("control", order).0, 400);
    }
    room.run("ctl withdraw ann --event club").ok();
    room.run("ctl withdraw ann --event-id 1").fails(1, &["withdrawn already"]);
    assert_eq!(exam(), before);
    assert_says(room.run("report --game-id 2").ok().stdout, &["[pruned]"]);
}

#[test]
fn a_lone_event_is_stopped_by_its_own_name_and_by_no_other() {
    let room = Room::new();
    room.agent_that_waits("slow");
    room.write("list", "./slow\nbot:random\n");
    let serve = room.serve("2 1 --data serve").0;
    let local = room.start("local list 1 -b 1 -t 600 --data local --bind 127.0.0.1 --web-port 0");
    room.await_file("slow.waiting");
    for (name, hall) in [("serve", serve), ("local", local)] {
        for command in ["pause", "drain", "stop"] {
            room.run(&format!("ctl {command} --data {name} --event cup")).fails(1, &["no event `cup`"]);
        }
        room.run(&format!("ctl stop --data {name} --event {name}")).ok();
        hall.end();
    }
}

#[test]
fn only_the_holder_of_the_data_folders_token_can_steer() {
    let room = Room::new();
    let (server, _) = room.serve("2 1");
    let file = "matchhall-data/control.json";
    for private in [file, "matchhall-data/matchhall.db"] {
        assert_eq!(room.path(private).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let address: Value = serde_json::from_str(&room.read(file)).unwrap();
    let mut stranger = Socket::connect(address["port"].as_u64().unwrap() as u16);
    stranger.send("[\"guess\",{\"command\":\"stop\"}]\n");
    assert_says(stranger.line(), &["expected the organiser's token"]);
    assert_eq!(room.status()[0]["state"], "waiting");
    room.run("serve 2 1 -p 0 --bind 127.0.0.1").fails(1, &["in use by another matchhall"]);
    room.run("ctl drain").ok();
    server.end().ok();
    eventually("the address to be removed", || !room.path(file).exists());
}

#[test]
fn a_kick_voids_the_game_in_play_and_keeps_its_evidence() {
    let room = Room::new();
    room.agent_that_waits("ann");
    let (mut server, port) = room.serve("2 1 -b 3 -t 600 --absence 600");
    let bob = room.client(port, "bot:random");
    server.await_event("joined");
    let ann = room.client(port, "./ann");
    room.await_file("ann.waiting");
    room.run("ctl kick ann").ok();
    server.await_line("the organiser disconnected a player; its record is game 1");
    ann.end();
    room.write("go", "");
    let _clients = [room.client(port, "./ann"), bob];
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
    assert_says(
        room.run("report --game-id 1").ok().stdout,
        &["the game is void (by the hall", "> genmove white"],
    );
}

#[test]
fn an_event_reopened_by_a_void_admits_no_stranger_and_forfeits_nobody_who_went_home() {
    let room = Room::new();
    room.write("c.toml", "[[event]]\nname = 'e'\nboardsize = 1\nentrants = 2\nabsence = 0\n");
    let (_server, port) = room.serve("--config c.toml");
    let join = |name| room.client(port, &format!("bot:random --name {name}"));
    ["ann", "bob"].map(join).into_iter().for_each(|client| drop(client.end().ok()));
    room.run("ctl void 1").ok();
    assert_says(join("cat").end().stderr, &["has no place"]);
    let mut ann = join("ann");
    ann.await_line("Joined as ann");
    join("bob").end().ok();
    let report = room.run("report --json").ok();
    report.assert_balanced(2, 1);
    assert_eq!(report.reasons(), ["rules"; 2]);
}
