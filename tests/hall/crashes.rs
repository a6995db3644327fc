//! Whatever is killed, and whenever, each game counts once.

use std::collections::HashSet;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Ended, HALL, Process, Room, assert_says, eventually, free_port, get};

/// Checks that the stored event is complete, and holds every game that was ever announced.
fn assert_nothing_lost_or_doubled(
    room: &Room,
    announced: &[Value],
    last_run: &Ended,
    entrants: usize,
    each: usize,
) {
    let report = room.run("report --json").ok();
    report.assert_balanced(entrants, each);
    let stored: HashSet<_> = report.games().iter().map(Value::to_string).collect();
    let announced: Vec<_> = announced.iter().chain(&last_run.games()).map(Value::to_string).collect();
    assert!(announced.iter().all(|game| stored.contains(game)));
    assert_eq!(announced.iter().collect::<HashSet<_>>().len(), announced.len());
    assert_eq!(report.standings(), last_run.standings());
    assert!(report.reasons().iter().all(|reason| reason == "rules"));
}

/// The games that a hall had announced in whole lines when it was killed.
fn kill(hall: Process) -> Vec<Value> {
    let lines = hall.kill().stdout;
    let lines = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    lines.filter(|line| line["event"] == "game").collect()
}

#[test]
fn a_local_event_killed_after_game_14_of_40_resumes_unless_told_to_start_anew() {
    for (flag, event_id) in [("-j 3 --threads 3", 1), ("--fresh", 2)] {
        let room = Room::new();
        room.agent(
            "ann",
            "if [ $command = clear_board ] && [ $(grep -c clear ann.heard) = 15 ]; then sleep 600; fi",
        );
        room.write("list", "./ann\nbot:random\n");
        let mut hall = room.start("local list 20 -b 3 -t 600 -j 1 --json");
        (0..14).for_each(|_| drop(hall.await_event("game")));
        eventually("game 15", || room.read("ann.heard").matches("clear").count() == 15);
        let announced = kill(hall);
        let resumed = room.run(&format!("local list 20 -b 3 -t 600 --json {flag}")).ok();
        assert_eq!(resumed.games().len(), if event_id == 1 { 26 } else { 40 });
        assert_nothing_lost_or_doubled(&room, if event_id == 1 { &announced } else { &[] }, &resumed, 2, 20);
        assert_says(room.run("report").ok().stdout, &[&format!("Event {event_id} ")]);
    }
}

#[test]
fn namesakes_keep_their_rows_when_they_and_the_server_restart_in_another_order() {
    let room = Room::new();
    let pause = "if [ $command = clear_board ] && [ $(grep -c clear loser.heard) = 4 ]; then : > stuck; sleep 600; fi";
    room.agent("loser", &format!("{pause}; if [ $command = genmove ]; then echo = resign; continue; fi"));
    room.agent("winner", "");
    let (mut server, port) = room.serve("2 5 -b 3 -t 600");
    let first = room.client(port, "./winner --name foo");
    server.await_event("joined");
    let second = room.client(port, "loser --name foo");
    room.await_file("stuck");
    drop((server, first, second));

    let (server, port) = room.serve("2 5 -b 3 -t 600");
    let mut second = room.client(port, "./loser --name foo");
    second.await_line("Joined as fooI");
    let _first = room.client(port, "./winner --name foo");
    let standings = server.end().ok().standings();
    assert_eq!([standings["foo"], standings["fooI"]], [[10, 0, 0, 0], [0, 0, 10, 0]]);
}

#[test]
fn a_client_that_is_restarted_loses_only_the_game_that_it_was_playing() {
    let room = Room::new();
    room.agent_once("ann", ": > stuck; sleep 600");
    let (mut server, port) = room.serve("2 3 -b 3 -t 600 --absence 600");
    let _bob = room.client(port, "bot:random");
    server.await_event("joined");
    let ann = room.client(port, "./ann");
    room.await_file("stuck");
    ann.signal(Signal::INT);
    assert_eq!(server.await_event("game")["reason"], "disconnect");
    assert_says(room.client(port, "./ann --name other").end().stderr, &["It is waiting for ann"]);
    ann.end();
    room.client(port, "./ann").end().ok();
    assert_eq!(server.end().ok().reasons(), [&["disconnect"][..], &["rules"; 5]].concat());
}

/// Kills a server at seeded moments, start-up included, while its clients stay up.
fn kill_again_and_again(rounds: u64, threads: usize) {
    let (room, port) = (Room::new(), free_port());
    room.agent_on_genmove("ann", "[ -e hurry ] || sleep 0.02");
    let (each, mut announced) = (rounds as usize * 6, Vec::new());
    let command =
        format!("serve 3 {each} -b 2 --json --no-web --bind 127.0.0.1 -p {port} --threads {threads}");
    let _clients = [(); 3].map(|()| room.client(port, "./ann --slots 2"));
    for round in 0..rounds {
        let mut server = room.start(&command);
        if round % 4 != 0 {
            server.await_event("game");
        }
        std::thread::sleep(Duration::from_micros(round * 7919 % 60_000));
        announced.extend(kill(server));
    }
    room.write("hurry", "");
    assert_nothing_lost_or_doubled(&room, &announced, &room.run(&command).ok(), 3, each);
}

#[test]
fn a_server_killed_at_any_moment_loses_and_doubles_nothing() {
    kill_again_and_again(8, 1);
}

#[test]
fn a_server_killed_while_several_threads_referee_loses_and_doubles_nothing() {
    kill_again_and_again(8, 3);
}

#[test]
#[ignore = "takes a minute"]
fn a_hundred_kills_lose_and_double_nothing() {
    kill_again_and_again(100, 3);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_pauses_the_event_until_there_is_room() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let room = Room::new();
    // A limit on the size of files fails a write as a full disk does, and needs no root.
    let serve = format!("exec '{HALL}' serve 2 120 -b 7 --json --bind 127.0.0.1 -p 0 --web-port 0");
    room.script("cramped", &format!("#!/bin/sh\ntrap '' XFSZ\nulimit -S -f 2000\n{serve}\n"));
    let mut server = Process::start(room.command("sh", "cramped"));
    let ports = server.await_event("listening");
    let [port, web_port] = ["port", "web_port"].map(|key| ports[key].as_u64().unwrap() as u16);
    let _clients = [(); 2].map(|()| room.client(port, "bot:random"));
    server.await_line("The event is paused, because games cannot be stored");
    assert_eq!(room.status()[0]["state"], "stalled");
    assert_says(get(web_port, "/health"), &["503"]);
    let no_limit = Rlimit { current: None, maximum: None };
    prlimit(Pid::from_raw(server.id() as i32), Resource::Fsize, no_limit).unwrap();
    server.await_line("the event goes on");
    assert_nothing_lost_or_doubled(&room, &[], &server.end().ok(), 2, 120);
}

#[test]
fn a_disk_that_is_full_from_the_start_is_named_once() {
    let room = Room::new();
    let referee = format!("exec '{HALL}' referee bot:random bot:random");
    room.script("cramped", &format!("#!/bin/sh\ntrap '' XFSZ\nulimit -S -f 100\n{referee}\n"));
    let ended = Process::start(room.command("sh", "cramped")).end();
    assert_says(&ended.stderr, &["the database failed: disk I/O error"]);
    assert!(!ended.stderr.contains("disk I/O error: disk I/O error"), "{}", ended.stderr);
}
