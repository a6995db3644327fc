//! An agent is charged its own thinking, and a dropped link changes nothing.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Cable, Room, assert_says};

const NO_TIME: Duration = Duration::ZERO;

#[test]
fn a_game_goes_on_after_a_drop_before_or_after_a_move_reached_the_server() {
    // The move is lost on its way, or what follows from it is.
    for lost in [r#""= a1""#, r#""valid""#] {
        let room = Room::new();
        room.agent("ann", "");
        room.agent("bob", "");
        let (mut server, port) = room.serve("2 1 -b 2 -t 1");
        let mut is_first = true;
        let cable = Cable::new(port, NO_TIME, Duration::from_secs(3), move |text, _| {
            !(text.contains(lost) && std::mem::take(&mut is_first))
        });
        let ann = room.client(cable.port, "./ann");
        server.await_event("joined");
        let _bob = room.client(port, "./bob");
        let ended = server.end().ok();
        assert_eq!(
            (ended.reasons(), &ended.games()[0]["moves"]),
            (vec!["rules".into(); 2], &json!(["a1", "b1", "a2"]))
        );
        assert_eq!((room.read("ann.heard").matches("valid").count(), room.pids("ann").len()), (3, 1));
        assert_says(ann.end().ok().stderr, &["trying to reconnect", "reconnected, and going on"]);
        assert_says(
            room.run("report --game-id 1").ok().stdout,
            &["link: the connection", "link: reconnected from"],
        );
    }
}

#[test]
fn heartbeats_find_a_link_that_has_gone_silent() {
    let room = Room::new();
    let (server, port) = room.serve("2 1 -b 2 -t 1");
    let (mut is_dead, mut greetings) = (false, 0);
    let cable = Cable::new(port, NO_TIME, NO_TIME, move |text, _| {
        greetings += usize::from(text.contains("hello"));
        is_dead = greetings == 1 && (is_dead || text.contains("valid"));
        text.retain(|_| !is_dead);
        true
    });
    let (ann, _bob) = (room.client(cable.port, "bot:random"), room.client(port, "bot:random"));
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
    assert_says(ann.end().ok().stderr, &["reconnected, and going on"]);
}

/// Plays an agent that thinks for `seconds` a move against a bot, through `cable`.
fn games_of_a_thinker(room: &Room, seconds: f32, flags: &str, cable: impl Fn(u16) -> Cable) -> Vec<String> {
    room.agent_on_genmove("ann", &format!("sleep {seconds}"));
    let (server, port) = room.serve(&format!("2 1 {flags}"));
    let _clients = [room.client(cable(port).port, "./ann"), room.client(port, "bot:random")];
    server.end().ok().reasons()
}

#[test]
#[ignore = "needs the machine to itself"]
fn lag_is_not_charged_but_thinking_is() {
    let lagging = |port| Cable::new(port, Duration::from_millis(150), NO_TIME, |_, _| true);
    assert_eq!(games_of_a_thinker(&Room::new(), 0.9, "-b 2 -t 1 --grace 0.1", lagging), ["rules"; 2]);
    assert_eq!(games_of_a_thinker(&Room::new(), 2.0, "-b 2 -t 1 --grace 0.1", lagging), ["timeout"; 2]);
}

#[test]
fn a_client_that_lies_about_its_time_gains_little_and_is_flagged() {
    let lying = |port| {
        Cable::new(port, NO_TIME, NO_TIME, |text, _| {
            *text = text.replace(r#""us":"#, r#""us":0,"truth":"#);
            true
        })
    };
    let room = Room::new();
    assert_eq!(games_of_a_thinker(&room, 1.0, "-b 7 -t 0.2 --grace 0", lying), ["timeout"; 2]);
    let game = room.run("report --game-id 1 --json").ok().only_game();
    assert!(game["moves"].as_array().unwrap().len() <= 5);
    assert_eq!(game["flags"].as_array().unwrap().iter().filter_map(Value::as_str).count(), 1);
}

#[test]
fn a_hall_that_was_frozen_forfeits_nobody() {
    for is_networked in [false, true] {
        let room = Room::new();
        room.agent_that_waits("ann");
        room.write("list", "./ann\n./ann\n");
        let (hall, _clients) = if is_networked {
            let (server, port) = room.serve("2 1 -b 2 -t 1 --grace 0");
            (server, vec![room.client(port, "./ann"), room.client(port, "./ann")])
        } else {
            (room.start("local list 1 -b 2 -t 1 --grace 0 --json"), Vec::new())
        };
        room.await_file("ann.waiting");
        hall.signal(Signal::STOP);
        room.write("go", "");
        // The freeze is the fault under test, and lasts longer than a move may.
        std::thread::sleep(Duration::from_secs(2));
        hall.signal(Signal::CONT);
        assert_eq!(hall.end().ok().reasons(), ["rules"; 2]);
    }
}

#[test]
fn an_increment_keeps_a_slow_agent_on_its_clock() {
    for (clock, reason) in [("1.5+2", "rules"), ("1.5", "timeout")] {
        let room = Room::new();
        room.agent_on_genmove("ann", "sleep 0.5");
        assert_eq!(
            room.run(&format!("referee ./ann ./ann -b 3 --clock {clock} --grace 0 --json")).ok().reasons(),
            [reason]
        );
    }
}

#[test]
#[ignore = "needs the machine to itself"]
fn nobody_loses_on_time_with_128_games_at_once() {
    let room = Room::new();
    room.agent_on_genmove("ann", "sleep 0.02");
    room.write("list", "./ann\n./ann\n");
    assert_eq!(room.run("local list 128 -b 5 -t 0.2 -j 128 --json").ok().reasons(), ["rules"; 256]);
    let (server, port) = room.serve("2 128 -b 5 -t 0.2");
    let _clients = [(); 2].map(|()| room.client(port, "./ann --slots 128"));
    assert_eq!(server.end().ok().reasons(), ["rules"; 256]);
}
