//! A room that is cut off costs nobody a game, and one who has left does not hold up the evening.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Cable, Process, Room, Socket, assert_says, eventually, free_port};

/// Waits that would run out many times over while a test looks on.
const HASTY: &str = "-b 3 -t 1 --reconnect 1 --absence 1";

/// A switch between the room and the server. While it is down, it drops every connection that carries anything.
fn switch(port: u16) -> (Cable, Arc<AtomicBool>) {
    let is_up = Arc::new(AtomicBool::new(true));
    let seen = is_up.clone();
    (Cable::new(port, Duration::ZERO, Duration::ZERO, move |_, _| seen.load(Ordering::Relaxed)), is_up)
}

fn join(room: &Room, port: u16, name: &str) -> Process {
    room.client(port, &format!("bot:random --name {name}"))
}

fn missing(room: &Room) -> Value {
    let mut names = room.status()[0]["missing"].as_array().unwrap().clone();
    names.sort_by_key(Value::to_string);
    names.into()
}

/// Nothing happens while a wait does not run out, so this can only let the time go by.
fn outlast_the_waits() {
    std::thread::sleep(Duration::from_secs(5));
}

#[test]
fn a_room_that_is_cut_off_while_a_house_bot_stays_goes_on_with_the_same_games() {
    std::thread::scope(|scope| {
        for format in ["round-robin", "gauntlet", "swiss", "knockout"] {
            scope.spawn(move || {
                let room = Room::new();
                room.agent_that_waits("slow");
                let (mut server, port) =
                    room.serve(&format!("4 2 -b 3 -t 60 --reconnect 1 --absence 1 --format {format}"));
                let (switch, is_up) = switch(port);
                let _house = join(&room, port, "house");
                let _room = ["ann", "bob", "cy"]
                    .map(|name| room.client(switch.port, &format!("./slow --name {name}")));
                room.await_file("slow.waiting");
                is_up.store(false, Ordering::Relaxed);
                server.await_line("So many are missing that nobody forfeits");
                outlast_the_waits();
                assert_eq!(missing(&room), json!(["ann", "bob", "cy"]));
                room.write("go", "");
                is_up.store(true, Ordering::Relaxed);
                let ended = server.end().ok();
                assert!(ended.reasons().iter().all(|reason| reason == "rules"), "{ended:?}");
                assert!(!ended.stderr.contains("void"), "{}", ended.stderr);
            });
        }
    });
}

#[test]
fn after_a_restart_the_last_to_come_back_is_waited_for_too() {
    let (room, port, names) = (Room::new(), free_port(), ["ann", "bob", "cy", "dee"]);
    let (mut server, _) = room.serve_on(port, &format!("4 20 {HASTY}"));
    let clients = names.map(|name| join(&room, port, name));
    server.await_event("game");
    drop((server.kill(), clients));
    let (mut server, _) = room.serve_on(port, &format!("4 20 {HASTY}"));
    let _early = ["ann", "bob", "cy"].map(|name| join(&room, port, name));
    server.await_line("Waiting for dee. The wait ends in");
    outlast_the_waits();
    let _last = join(&room, port, "dee");
    let ended = server.end().ok();
    assert!(ended.reasons().iter().all(|reason| reason == "rules"));
    assert!(
        ended.standings().values().all(|[wins, _, losses, forfeits]| (wins + losses, *forfeits) == (120, 0))
    );
}

#[test]
fn the_organiser_can_go_on_without_the_missing() {
    let room = Room::new();
    room.agent_that_waits("gone");
    let (mut server, port) = room.serve("4 1 -b 3 -t 600 --reconnect 600 --absence 600");
    let _staying = ["ann", "bob"].map(|name| join(&room, port, name));
    let leaving = ["cy", "dee"].map(|name| room.client(port, &format!("./gone --name {name}")));
    room.await_file("gone.waiting");
    room.run("ctl proceed").fails(1, &["is not waiting for anyone"]);
    drop(leaving);
    server.await_line("`matchhall ctl proceed` goes on without them");
    assert_says(room.run("ctl status").ok().stdout, &["; waiting for "]);
    assert_says(room.run("ctl proceed").ok().stdout, &["goes on without", "cy", "dee"]);
    let ended = server.end().ok();
    ended.assert_balanced(4, 1);
    let forfeits = ["ann", "bob", "cy", "dee"].map(|name| ended.standings()[name][3]);
    assert_eq!((forfeits[0], forfeits[1], forfeits[2] + forfeits[3]), (0, 0, 10));
}

/// Starts an event in which `late` leaves during its first game, and others are kept from finishing until `go`.
fn leave_and_forfeit(room: &Room, arguments: &str, others: usize) -> (Process, u16, Vec<Process>) {
    // The agent waits only once it has been told to, so that `late` can be given walkovers first.
    room.agent_on_genmove("other", "while [ -e wait ] && [ ! -e go ]; do sleep 0.02; done");
    room.agent_that_waits("late");
    let (mut server, port) = room.serve(&format!("{arguments} -b 3 -t 600 --reconnect 1 --absence 1"));
    let late = room.client(port, "./late");
    let others = (0..others).map(|_| room.client(port, "./other --slots 64")).collect();
    room.write("wait", "");
    server.await_line(r#""awaited":0"#);
    drop(late);
    server.await_line("was not connected");
    (server, port, others)
}

#[test]
fn one_who_comes_back_before_the_end_plays_the_games_that_never_began() {
    for (arguments, others) in
        [("3 2", 2), ("4 2 --format swiss --rounds 1", 3), ("4 2 --format knockout", 3)]
    {
        let room = Room::new();
        let (mut server, port, _others) = leave_and_forfeit(&room, arguments, others);
        let _back = room.client(port, "./late");
        server.await_line("late is back, and plays the");
        room.write("go", "");
        let ended = server.end().ok();
        let report = room.run("report --json").ok();
        assert!(!report.stdout.contains("was not connected"), "{}", report.stdout);
        assert_eq!((ended.standings(), ended.standings()["late"][3] <= 1), (report.standings(), true));
    }
}

#[test]
fn a_walkover_stands_once_a_later_round_has_been_paired() {
    let room = Room::new();
    // They play at once until the first round is over, and then wait.
    room.agent_on_genmove("other", "while [ -e wait ] && [ ! -e go ]; do sleep 0.02; done");
    room.agent_that_waits("late");
    let (mut server, port) =
        room.serve("4 1 --format swiss --rounds 2 -b 3 -t 600 --reconnect 1 --absence 2");
    let late = room.client(port, "./late");
    let _others = [(); 3].map(|()| room.client(port, "./other"));
    room.await_file("late.waiting");
    eventually("the other two to finish", || room.status()[0]["played"] == 2);
    room.write("wait", "");
    drop(late);
    server.await_line("was not connected");
    server.await_event("pairings");
    let mut back = room.client(port, "./late");
    back.await_line("Joined as late");
    room.write("go", "");
    let ended = server.end().ok();
    assert_eq!((ended.standings()["late"], ended.events("correction").len()), ([0, 0, 2, 2], 0));
}

#[test]
fn plain_clients_that_are_cut_off_together_lose_nothing() {
    let room = Room::new();
    let (mut server, port) = room.serve(&format!("4 1 {HASTY}"));
    let _house = join(&room, port, "house");
    let greet = |name: &str| {
        let mut socket = Socket::connect(port);
        socket.send(format!("{}\n", json!({"type": "hello", "version": 1, "name": name, "key": name})));
        socket
    };
    // They never answer, as if the switch had gone down as the event began.
    let _silent = ["ann", "bob", "cy"].map(greet);
    eventually("all three to be missed", || missing(&room) == json!(["ann", "bob", "cy"]));
    server.await_line("So many are missing that nobody forfeits");
    eventually("the forfeits to be void", || room.status()[0]["played"] == 0);
    outlast_the_waits();
    assert_eq!(room.run("report --json").ok().games().len(), 0);
}
