//! `serve --config`: several events, their starts and repeats, and the file itself.

use rustix::process::Signal;

use crate::support::{EXAMPLES, Room, assert_says, eventually, free_port, get, graphs};

#[test]
fn events_of_different_games_share_a_port_and_a_client_stays_for_the_next() {
    let room = Room::new();
    room.write("club/line.txt", graphs::line(3));
    room.write(
        "club/club.toml",
        "\u{feff}[[event]]\r\nname = 'hex'\r\nboardsize = 2\r\nentrants = 2\r\nrepeat = true\r\nrest = 0\r\n\
         [[event]]\nname = 'walk'\ngame = 'path'\ngraph = ['line.txt']\nentrants = 2\n",
    );
    let (mut server, port) = room.serve("--config club/club.toml");
    for (flag, words) in [("", "choose one with --event: hex, walk"), ("--event chess", "no event `chess`")] {
        room.client(port, &format!("bot:random {flag}")).end().fails(1, &[words]);
    }
    let mut stayers = [(); 2].map(|()| room.client(port, "bot:random --event hex"));
    for walker in [(); 2].map(|()| room.client(port, "bot:greedy --event walk")) {
        assert_says(walker.end().ok().stdout, &["played as adversary"]);
    }
    server.await_line(r#""event_name":"walk""#);
    (0..3).for_each(|_| drop(stayers[0].await_line("Standings")));
    server.signal(Signal::TERM);
    server.end().ok();
    assert_says(room.run("report --event walk").ok().stdout, &["(walk)", "Contests won"]);

    // A finished event that does not repeat is not played again.
    let (_server, _) = room.serve("--config club/club.toml");
    assert_eq!(room.status()[1]["state"], "finished");
}

#[test]
fn an_event_starts_at_its_time_or_when_the_organiser_says() {
    let room = Room::new();
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3);
    let event = |name, start| format!("[[event]]\nname = '{name}'\nboardsize = 2\n{start}\n");
    room.write(
        "c.toml",
        event("a", format!("start = {soon}"))
            + &event("b", String::new())
            + &event("c", "start = 2099-01-01T19:00:00".into()),
    );
    let (mut server, port) = room.serve("--config c.toml");
    assert_says(room.run("ctl start --event b").stderr, &["needs two entrants"]);
    let _clients =
        ["a", "a", "b", "b", "c", "c"].map(|event| room.client(port, &format!("bot:random --event {event}")));
    assert_eq!(server.await_event("standings")["event_name"], "a");
    assert!(jiff::Timestamp::now() >= soon);
    eventually("all to join", || (1..3).all(|event| room.status()[event]["entrants"][1].is_object()));
    assert_says(
        room.run("ctl status").ok().stdout,
        &["b (khex): waiting for the organiser's word", "waiting for 2099-01-01 19:00"],
    );
    room.run("ctl start --event b").ok();
    assert_eq!(server.await_event("standings")["event_name"], "b");
}

#[test]
fn a_late_entrant_is_added_and_an_absent_one_is_waited_for_while_the_others_play() {
    let room = Room::new();
    room.agent_that_waits("slow");
    room.write("c.toml", "[[event]]\nname = 'e'\nboardsize = 2\ntime = 600\nentrants = 2\nabsence = 600\n");
    let (mut server, port) = room.serve("--config c.toml");
    let _first = [room.client(port, "./slow"), room.client(port, "bot:random --name bob")];
    room.await_file("slow.waiting");
    let late = room.client(port, "bot:random --name late");
    server.await_line(r#""name":"late""#);
    late.kill();
    server.await_line("late has disconnected");
    room.write("go", "");
    eventually("the others to play", || room.status()[0]["played"] == 2);
    room.client(port, "bot:random --name late").end().ok();
    let report = room.run("report --json").ok();
    report.assert_balanced(3, 1);
    assert_eq!(report.reasons(), ["rules"; 6]);
}

#[test]
fn a_reload_adds_changes_and_removes_events_and_a_bad_file_changes_nothing() {
    let room = Room::new();
    room.write("line.txt", graphs::line(3));
    room.write("c.toml", "[[event]]\nname = 'a'\nentrants = 3\n[[event]]\nname = 'b'\n");
    let (mut server, port) = room.serve("--config c.toml");
    let _waiting = [(); 2].map(|()| room.client(port, "bot:random --event a"));
    (0..2).for_each(|_| drop(server.await_event("joined")));
    room.write("c.toml", "[[event]]\nname = 'a'\nentrans = 2\n");
    room.run("ctl reload").fails(1, &["c.toml line 3", "nothing has changed"]);
    room.write(
        "c.toml",
        "[[event]]\nname = 'a'\nentrants = 2\ngame = 'path'\ngraph = 'line.txt'\n[[event]]\nname = 'c'\n",
    );
    assert_says(room.run("ctl reload").ok().stdout, &["the events are a, c"]);
    for _ in 0..2 {
        assert_says(server.await_event("game"), &["arrived after"]);
    }
}

#[test]
fn a_fault_in_the_config_names_its_line_and_the_key_that_was_meant() {
    let room = Room::new();
    let event = |keys| format!("[[event]]\nname = 'a'\n{keys}\n");
    for (text, words) in [
        (event("bordsize = 5"), "line 3: there is no key `bordsize` here; did you mean `boardsize`?"),
        (format!("prot = 1\n{}", event("")), "line 1: there is no key `prot` here; did you mean `port`?"),
        ("[[events]]\nname = 'a'".into(), "line 1: there is no key `events` here; did you mean `event`?"),
        ("[event]\nname = 'a'".into(), "line 1: expected [[event]]"),
        (event("roster = 'x'"), "line 3: `roster` belongs at the top"),
        (format!("time = 1\n{}", event("")), "line 1: `time` belongs under [[event]]"),
        (event("boardsize = 0"), "line 3: `boardsize` cannot be `0`: expected a board size"),
        (event("time = 1\nclock = 5"), "cannot be given together with"),
        (event("repeat = 'yes'"), "line 3: `repeat` must be true or false"),
        (event("start = 'soon'"), "line 3: `start` cannot be `soon`"),
        (
            event("games = 2\ngrace = 1\nbingo = 1001"),
            "line 5: `bingo` cannot be `1001`: 1001 is not in 0..=1000",
        ),
        (event("rounds = 5\njobs = 0\ngames = 0"), "line 5: `games` cannot be `0`"),
        (event("game = 'chess'\ndepth = 0"), "line 4: `depth` cannot be `0`"),
        (event("format = 'cup'"), "line 3: `format` cannot be `cup`: expected one of round-robin, gauntlet"),
        (event("time = [1, 2]"), "line 3: `time` takes one value, not several"),
        (event("time = { a = 1 }"), "line 3: `time` must be a value, not a table"),
        (event("every = '1 week'"), "line 1: `start` is missing, and `every` needs it"),
        (event("swap = 'sides'"), "line 1: the game is khex, which takes no --swap"),
        (event("game = 'path'\ngraph = 'gone'"), "line 1: gone does not exist"),
        (event("games = "), "line 3: "),
        (event("") + &event(""), "line 4: there is already an event named a"),
        ("[[event]]\ngames = 2".into(), "line 1: `name` is missing"),
        (String::new(), "[[event]] tables"),
    ] {
        room.write("c.toml", text);
        room.run("serve --config c.toml --bind 127.0.0.1 -p 0").fails(2, &["c.toml", words]);
    }
}

#[test]
fn a_key_may_have_an_alias_a_number_as_text_or_one_value_for_a_list() {
    let room = Room::new();
    room.write("club/book.txt", "a1\nb2\n");
    let plan = |keys: &str| {
        room.write("club/c.toml", format!("[[event]]\ngame = 'hex'\n{keys}"));
        room.run("serve --config club/c.toml --dry-run").ok().stdout
    };
    let usual =
        plan("name = '7'\nboardsize = 5\ntime = 1.5\ngames = 3\nopenings = 'book.txt'\nsetup = ['a']");
    assert_says(&usual, &["7: Hex", "5x5", "1.5 s a move", "6 games"]);
    assert_eq!(
        plan("name = 7\nboardsize = '5'\ntime = '1.5'\ngames = [3]\nbook = 'book.txt'\nsetup = 'a'"),
        usual
    );
}

#[test]
fn the_example_config_serves_with_health_metrics_and_json_logs() {
    let room = Room::new();
    let flags = "--json --bind 127.0.0.1 -p 0 --web-port 0 --data here --log-format json";
    let mut server = room.start(&format!("serve --config '{EXAMPLES}/club.toml' {flags}"));
    let ports = server.await_event("listening");
    let [port, web_port] = ["port", "web_port"].map(|key| ports[key].as_u64().unwrap() as u16);
    let _clients = [(); 2].map(|()| room.client(port, "bot:random --event practice"));
    server.await_event("standings");
    assert_says(get(web_port, "/health"), &["200 OK"]);
    let counts = [
        r#"matchhall_games_total{event="practice",reason="rules"} 4"#,
        r#"matchhall_entrants_connected{event="practice"} 2"#,
    ];
    assert_says(get(web_port, "/metrics"), &counts);
    room.client(port, "bot:random").end();
    let log: serde_json::Value = serde_json::from_str(&server.await_line("refused")).unwrap();
    assert_eq!(log["level"], "WARN");
    room.run("ctl stop --data here").ok();
    server.end().ok();
}

#[test]
fn clients_keep_their_event_when_a_second_is_added_and_a_start_just_missed_still_happens() {
    let (room, port) = (Room::new(), free_port());
    let weekly = |start: jiff::Timestamp| {
        format!("[[event]]\nname = 'a'\nboardsize = 2\nstart = {start}\nevery = '1 week'\n")
    };
    let (now, minute) = (jiff::Timestamp::now(), jiff::SignedDuration::from_secs(60));
    room.write("c.toml", weekly(now + 60 * minute));
    let (mut server, _) = room.serve_on(port, "--config c.toml");
    let _clients = [(); 2].map(|()| room.client(port, "bot:random"));
    (0..2).for_each(|_| drop(server.await_event("joined")));
    drop(server);
    room.write("c.toml", weekly(now - minute) + "[[event]]\nname = 'b'\n");
    let (mut server, _) = room.serve_on(port, "--config c.toml");
    assert_eq!(server.await_event("standings")["event_name"], "a");
    drop(server);
    let (_server, _) = room.serve_on(port, "--config c.toml");
    eventually("both to be back", || room.status()[0]["entrants"][1].is_object());
    room.run("report --event-id 2").fails(2, &["has no event 2"]);
}

#[test]
fn a_client_of_a_stopped_event_backs_off_while_another_event_drains() {
    let room = Room::new();
    room.agent_that_waits("ann");
    room.write(
        "c.toml",
        "[[event]]\nname = 'a'\nboardsize = 2\ntime = 600\nentrants = 2\n[[event]]\nname = 'b'\n",
    );
    let (server, port) = room.serve("--config c.toml");
    let _players = [(); 2].map(|()| room.client(port, "./ann --event a"));
    let mut idle = room.client(port, "bot:random --event b --wait 1");
    idle.await_line("Joined");
    room.await_file("ann.waiting");
    server.signal(Signal::TERM);
    let ended = idle.end();
    assert_eq!((ended.status, ended.stderr.matches("connected").count()), (Some(1), 1), "{ended:?}");
    room.write("go", "");
    assert_eq!(server.end().ok().games().len(), 1);
}

#[test]
#[ignore = "takes over a minute"]
fn a_welcomed_client_waits_through_a_long_restart_and_one_that_was_never_welcomed_does_not() {
    let (room, port) = (Room::new(), free_port());
    let (server, _) = room.serve_on(port, "2 1 -b 2");
    let mut patient = room.client(port, "bot:random");
    patient.await_line("Joined");
    server.kill();
    patient.await_line("tries for another 60 minutes");
    let ended = room.client(port, "bot:random").end();
    assert_eq!(ended.status, Some(1));
    assert_says(ended.stderr, &["within 60 s"]);
    patient.await_line("tries for another 59 minutes");
    let (server, _) = room.serve_on(port, "2 1 -b 2");
    let _other = room.client(port, "bot:random");
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
    patient.end().ok();
}

#[test]
fn a_client_whose_server_has_gone_says_what_that_may_mean_and_obeys_a_given_wait() {
    let (room, port) = (Room::new(), free_port());
    let (server, _) = room.serve_on(port, "9 1");
    let mut clients = ["", "--wait 2"].map(|wait| room.client(port, &format!("bot:random {wait}")));
    clients.iter_mut().for_each(|client| drop(client.await_line("Joined")));
    server.kill();
    let [mut patient, hasty] = clients;
    patient.await_line("trying to reconnect for up to 6 hours");
    assert_says(patient.await_line("is not running"), &["being restarted", "If the event is over", "Ctrl-C"]);
    let ended = hasty.end();
    assert_eq!(ended.status, Some(1));
    assert_says(ended.stderr, &["no server answered", "your results stand"]);
}
