//! The agents' port, the port of `ctl`, and what a client takes from a server.

use std::fs::File;
use std::io::Write;
use std::net::TcpListener;
use std::time::Instant;

use serde_json::{Value, json};

use super::{KIB, MIB, nested, room, sparse};
use crate::support::{Room, Socket, allow_many_files, assert_says, eventually, graphs};

/// It confirms nothing.
const PONG: &str = "{\"type\":\"pong\",\"heard\":0}\n";

/// Connects and greets, with these fields besides the usual.
fn greet(port: u16, fields: &str) -> Socket {
    let mut socket = Socket::connect(port);
    socket.send(format!("{{\"type\":\"hello\",\"version\":1,{fields}}}\n"));
    socket
}

fn assert_still_serves(room: &Room, port: u16, flags: &str) {
    room.client(port, &format!("bot:random {flags}")).await_line("Joined");
}

fn control_port(room: &Room) -> u16 {
    room.status();
    let address: Value = serde_json::from_str(&room.read("matchhall-data/control.json")).unwrap();
    address["port"].as_u64().unwrap() as u16
}

#[test]
fn a_greeting_beyond_a_limit_is_refused_with_the_reason() {
    let room = room();
    let (_server, port) = room.serve("9 1 --game hex");
    let padded = |size: usize| format!(r#""name":"{}""#, "x".repeat(size - 38));
    for (fields, answer) in [
        (padded(128 * KIB), "welcome"),
        (padded(128 * KIB + 1), "longer than 131072 bytes"),
        (format!(r#""x":{}"#, nested(126)), "welcome"),
        (format!(r#""x":{}"#, nested(127)), "recursion limit"),
        (format!(r#""x":{}"#, nested(60_000)), "recursion limit"),
        (format!(r#""setup":{}"#, json!(vec!["x"; 65])), "than the limit of 64"),
    ] {
        assert_says(greet(port, &fields).line(), &[answer]);
    }
    let mut endless = Socket::connect(port);
    (0..300).for_each(|_| endless.send(vec![b'x'; MIB]));
    assert_still_serves(&room, port, "");
}

#[test]
fn a_relay_gets_no_more_slots_than_the_limit() {
    let room = room();
    let (_server, port) = room.serve("2 1000 --reconnect 600");
    let _relays = [(); 2].map(|()| {
        let mut relay = greet(port, r#""relay":true,"slots":65535,"name":"ann""#);
        relay.await_message("ping");
        relay.send(PONG);
        relay
    });
    eventually("the games to start", || room.status()[0]["in_play"].as_u64() >= Some(1024));
    assert_eq!(room.status()[0]["in_play"], 1024);
}

#[test]
fn one_connection_too_many_closes_the_oldest_that_has_not_spoken() {
    allow_many_files();
    let room = room();
    let (_server, port, web) = room.host("serve 2 1 -p 0");
    for (port, limit, patience) in [(port, 512, 60), (control_port(&room), 32, 5), (web.port, 2048, 10)] {
        let began = Instant::now();
        let mut idle: Vec<_> = (0..=limit).map(|_| Socket::connect(port)).collect();
        idle[0].rest();
        assert!(began.elapsed().as_secs() < patience, "it was closed only for its silence");
        idle[1].send("?\r\n\r\n");
        assert_ne!(idle[1].read(), "", "the second of {limit} was closed too");
    }
    assert_still_serves(&room, port, "");
    assert_eq!(web.get("hall")["hosting"][0]["state"], room.status()[0]["state"]);
}

#[test]
#[ignore = "takes a minute"]
fn a_silent_connection_is_closed_in_time() {
    let room = room();
    let (_server, port, web) = room.host("serve 2 1 -p 0");
    let (ports, began) = ([(control_port(&room), 5), (web.port, 10), (port, 60)], Instant::now());
    for (mut socket, seconds) in ports.map(|(port, seconds)| (Socket::connect(port), seconds)) {
        socket.rest();
        assert!((seconds..seconds + 4).contains(&began.elapsed().as_secs()), "{:?}", began.elapsed());
    }
}

#[test]
#[ignore = "opens 16,385 connections, one after another"]
fn relays_that_only_greet_give_way_when_the_server_is_full() {
    let room = Room::new();
    let (_server, port) = room.serve("2 1 --reconnect 600");
    // A relay's session outlasts its connection.
    let session =
        |more: &str| greet(port, &format!(r#""relay":true,"name":"ann"{more}"#)).message()["session"].take();
    let sessions: Vec<_> = (0..16_384).map(|_| session("")).collect();
    let resume = || session(&format!(r#","session":{}"#, sessions[0]));
    assert_eq!(resume(), sessions[0]);
    assert_still_serves(&room, port, "");
    assert_ne!(resume(), sessions[0]);
}

#[test]
#[ignore = "opens 16,385 connections, one after another"]
fn a_server_full_of_true_clients_refuses_the_next_and_keeps_the_first() {
    let room = Room::new();
    let (_server, port) = room.serve("10000 1 --reconnect 600");
    let session = |more: &str| {
        let mut relay = greet(port, &format!(r#""relay":true,"name":"ann"{more}"#));
        let session = relay.message()["session"].take();
        relay.await_message("ping");
        relay.send(PONG);
        session
    };
    let sessions: Vec<_> = (0..16_384).map(|_| session("")).collect();
    assert_says(greet(port, r#""name":"late""#).rest(), &["has 16384 clients, which is its limit"]);
    assert_eq!(session(&format!(r#","session":{}"#, sessions[0])), sessions[0]);
}

#[test]
fn guessing_holds_back_short_tokens_and_no_others() {
    let (room, long) = (room(), "x".repeat(32));
    room.write("class.csv", format!("name,token\nann,short\nbob,{long}\n"));
    let (_server, port) = room.serve("2 1 --roster class.csv --allow-plain-text");
    let answer = |token: &str| greet(port, &format!(r#""token":"{token}""#)).read();
    for guess in 0..100 {
        assert_says(answer(&guess.to_string()), &["not on this server's roster"]);
    }
    assert_eq!([answer("wrong"), answer("short")], ["", ""]);
    assert_still_serves(&room, port, &format!("--token {long}"));
}

#[test]
fn lines_that_nobody_asked_for_are_dropped() {
    let room = room();
    let (mut server, port) = room.serve("2 1 -b 2 -t 600");
    room.agent_that_waits("ann");
    let _ann = room.client(port, "./ann");
    server.await_event("joined");
    let mut loud = greet(port, r#""name":"loud""#);
    loud.await_message("game");
    // It answers what comes before the first move, which is ann's.
    for _ in 0..3 {
        loud.await_message("line");
        loud.send("=\n");
    }
    room.await_file("ann.waiting");
    // Together they are more than the cap.
    let line = "x".repeat(8 * KIB) + "\n";
    (0..40_000).for_each(|_| loud.send(&line));
    room.write("go", "");
    assert_eq!(loud.await_message("line")["text"], "genmove white");
}

#[test]
fn a_relay_that_confirms_nothing_is_sent_a_mebibyte() {
    let room = room();
    room.write("line", graphs::line(150_000));
    let (_server, port) = room.serve("2 1 --game path -f line --startup 60");
    let _other = room.client(port, "bot:random");
    let (mut relay, mut bytes, mut quiet_pings) = (greet(port, r#""relay":true,"name":"ann""#), 0, 0);
    while bytes < MIB - KIB || quiet_pings < 2 {
        match relay.message() {
            ping if ping["type"] == "ping" => {
                relay.send(PONG);
                quiet_pings += 1;
            }
            probe if probe["type"] == "probe" => {
                relay.send(format!(
                    "{}\n",
                    json!({"type": "status", "run": probe["run"], "us": 0, "stderr": ""})
                ));
            }
            other => (bytes, quiet_pings) = (bytes + other.to_string().len() + 1, 0),
        }
    }
    assert!(bytes < MIB + 64 * KIB, "{bytes}");
}

#[test]
fn a_client_hangs_up_on_a_servers_endless_line() {
    let (room, server) = (room(), TcpListener::bind("127.0.0.1:0").unwrap());
    let client = room.client(server.local_addr().unwrap().port(), "bot:random --wait 1");
    std::thread::spawn(move || {
        let (mut stream, _) = server.accept().unwrap();
        (0..300).try_for_each(|_| stream.write_all(&vec![b'x'; MIB]))
    });
    assert_says(client.end().stderr, &["is no Matchhall server"]);
}

#[test]
fn a_clients_full_record_becomes_the_older_one() {
    let room = room();
    let (_server, port) = room.serve("9 1");
    assert_still_serves(&room, port, "");
    let mut files = room.path(".matchhall-client").read_dir().unwrap().map(|file| file.unwrap().path());
    let record = files.find(|file| file.extension().is_some_and(|end| end == "log")).unwrap();
    sparse(&room, record.to_str().unwrap(), 16 * MIB);
    let _client = room.client(port, "bot:random");
    let size = |end| record.with_extension(end).metadata().map(|file| file.len() as usize).ok();
    eventually("a new record", || {
        size("old") == Some(16 * MIB) && size("log").is_some_and(|size| size < MIB)
    });
}

#[test]
fn one_client_too_many_with_one_command_in_one_folder_says_so() {
    allow_many_files();
    let room = room();
    let (_server, port) = room.serve("9 1");
    assert_still_serves(&room, port, "");
    let first = room.path(".matchhall-client").read_dir().unwrap().next().unwrap().unwrap().path();
    let (stem, _) = first.to_str().unwrap().rsplit_once('-').unwrap();
    let keys: Vec<_> =
        (1..=4096).map(|number| File::create(format!("{stem}-{number}.key")).unwrap()).collect();
    keys.iter().for_each(|key| key.lock().unwrap());
    room.client(port, "bot:random").await_line("4096 clients with this command are running");
}
