//! The line protocol as docs/reference/protocol.md gives it, and the older client's bytes.

use serde_json::json;

use crate::support::{Room, Socket, assert_says};

/// Answers a command on a 2x2 board, without the `=`.
fn answer(command: &str, cells: &mut Vec<&'static str>) -> &'static str {
    match command {
        "name" => return "old",
        "clear_board" => *cells = vec!["a1", "a2", "b1", "b2"],
        "genmove black" | "genmove white" | "occupied" => return cells.pop().unwrap(),
        "boardsize 2" | "set_time 1" | "valid" => {}
        _ => panic!("the agent would die of {command:?}"),
    }
    ""
}

#[test]
fn a_person_can_join_by_hand_even_after_the_silence() {
    let room = Room::new();
    let (server, port) = room.serve("2 1 -b 2 -t 1 --grace 30");
    let mut hand = Socket::connect(port);
    assert_eq!(hand.read(), "name");
    hand.send("{\"type\":\"hello\",\"version\":1,\"name\":\"ann\",\"shoe\":42}\r\n{\"type\":\"wave\"}\n");
    assert_eq!(hand.line(), "\n");
    let welcome = hand.message();
    assert_eq!((&welcome["version"], &welcome["game"]), (&json!(1), &json!("khex")));
    assert_eq!(welcome["clock"], json!({"limit": {"time": 1.0}, "grace": 30.0, "startup": 10.0}));
    assert_eq!(hand.message(), json!({"type": "joined", "name": "ann"}));
    let _other = room.client(port, "bot:random");
    let (mut cells, mut news) = (Vec::new(), Vec::new());
    while news.last() != Some(&json!("bye")) {
        match hand.message() {
            line if line["type"] == "line" => {
                hand.send(format!("= {}\n", answer(line["text"].as_str().unwrap(), &mut cells)))
            }
            other => news.push(other["type"].clone()),
        }
    }
    drop(hand);
    assert_eq!(news.iter().filter(|&kind| kind == "result").count(), 2);
    assert_eq!(news[news.len() - 2], "standings");
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
}

/// Plays as the older client does until the server closes. `pause` runs before each reply.
fn play_as_older_client(port: u16, mut pause: impl FnMut(&str)) {
    let (mut older, mut cells) = (Socket::connect(port), Vec::new());
    while let command = older.read()
        && !command.is_empty()
    {
        pause(&command);
        older.send(format!("{}\n", answer(&command, &mut cells)));
    }
}

#[test]
fn the_older_client_plays_on_the_same_port() {
    let room = Room::new();
    let (server, port) = room.serve("2 3 -b 2 -t 1 --grace 30");
    let _silent_and_takes_no_place = Socket::connect(port);
    let _other = room.client(port, "bot:random");
    play_as_older_client(port, |_| {});
    let ended = server.end().ok();
    assert_eq!(
        (ended.names(), ended.reasons()),
        (vec!["bot:random".into(), "old".into()], vec!["rules".into(); 6])
    );
}

#[test]
fn the_older_clients_late_reply_is_not_taken_for_the_next() {
    let room = Room::new();
    let (mut server, port) = room.serve("2 2 -b 2 -t 1");
    let _other = room.client(port, "bot:random");
    let mut is_first = true;
    play_as_older_client(port, |command| {
        if command.starts_with("genmove") && std::mem::take(&mut is_first) {
            server.await_line("old still owes a reply");
        }
    });
    assert_eq!(server.end().ok().reasons(), ["rules", "rules", "rules", "timeout"]);
}

#[test]
fn what_is_no_greeting_is_closed_with_a_word_and_takes_no_place() {
    let room = Room::new();
    let (server, port) = room.serve("2 1 -b 2");
    for (bytes, words) in [
        (b"GET / HTTP/1.1\r\n\r\n".to_vec(), "expected a greeting"),
        (b"{\"type\":\"hello\"}\n".to_vec(), "\\\"version\\\":1"),
        (b"{\"type\":\n".to_vec(), "is no message"),
        (b"\xff\xfe\0\x01\n".to_vec(), "expected a greeting"),
        (vec![b'x'; 200_000], "longer than 131072 bytes"),
    ] {
        let mut stranger = Socket::connect(port);
        stranger.send(bytes);
        assert_says(stranger.await_message("error"), &[words]);
        assert_eq!(stranger.read(), "");
    }
    let _clients = [(); 2].map(|()| room.client(port, "bot:random"));
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
}

#[test]
fn an_older_client_that_never_answers_again_forfeits_after_the_wait() {
    let room = Room::new();
    let (server, port) = room.serve("2 2 -b 2 -t 0.5 --startup 0 --absence 0.5");
    let mut older = Socket::connect(port);
    assert_eq!(older.read(), "name");
    older.send("old\n");
    let _other = room.client(port, "bot:random");
    let ended = server.end().ok();
    assert_eq!((ended.reasons(), ended.standings()["old"]), (vec!["timeout".into(); 4], [0, 0, 4, 4]));
    assert_says(&ended.games()[3]["detail"], &["still owed a reply from an earlier game"]);
}
