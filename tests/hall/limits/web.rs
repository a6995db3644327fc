//! Requests to the page, what it shows of large events, and games in browsers.

use std::time::Instant;

use serde_json::{Value, json};

use super::{DUEL, KIB, MIB, nested, room};
use crate::support::{PATIENCE, Socket, Web, assert_says, eventually, graphs};

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

/// The stream's messages, for as long as a test may wait.
fn news(web: &Web) -> impl Iterator<Item = Value> {
    let (mut viewer, began) = (web.watch(), Instant::now());
    std::iter::repeat_with(move || viewer.line())
        .take_while(move |line| !line.is_empty() && began.elapsed() < PATIENCE)
        .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
}

fn open_table(web: &Web) -> (u16, Value) {
    web.post("tables", json!({"size": 2, "opponent": {"kind": "person"}}))
}

#[test]
fn a_request_that_is_too_large_or_too_deep_is_refused() {
    let room = room();
    let (_server, _, web) = room.host("play --web");
    let head = |lines: String| format!("GET /api/hall HTTP/1.1\r\n{lines}\r\n");
    let post = |body: String| {
        let kind = "Content-Type: application/json";
        format!("POST /api/tables HTTP/1.1\r\n{kind}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
    };
    for (request, words) in [
        (head(format!("X: {}\r\n", "x".repeat(15 * KIB))), "200 OK"),
        (head(format!("X: {}\r\n", "x".repeat(32 * KIB))), "431 Request Header"),
        (head("X: x\r\n".repeat(101)), "431 Request Header"),
        (post(" ".repeat(8 * KIB + 1)), "413 Payload Too Large"),
        (post(format!(r#"{{"opponent":{{"x":{}}}}}"#, nested(4000))), "recursion limit"),
    ] {
        let mut socket = Socket::connect(web.port);
        socket.send(request);
        assert_says(socket.rest(), &[words]);
    }
    for start in [
        "GET /",
        "POST /api/tables HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 999999999\r\n\r\n",
    ] {
        let mut endless = Socket::connect(web.port);
        endless.send(start);
        (0..300).for_each(|_| endless.send(vec![b'x'; MIB]));
        endless.rest();
    }
    web.get("hall");
}

#[test]
fn a_large_event_is_shown_in_part() {
    let room = room();
    room.write("list", "bot:random\n".repeat(260));
    room.run("local list 1 -b 1 --format swiss --rounds 2").ok();
    let (_server, _, web) = room.host("play --web");
    assert_eq!(length(&web.get("games?limit=1000000000")["games"]), 500);
    assert_eq!(length(&web.get("events/1/crosstable")["cells"]), 200);
}

#[test]
fn the_stream_keeps_its_pace_however_fast_the_games() {
    let room = room();
    let (_hall, _, web) = room.host("local two 10000000 -b 1 -j 1");
    let began = Instant::now();
    let results = news(&web).filter_map(|news| news["results"].as_array().map(Vec::len));
    assert_eq!(results.filter(|&results| results >= 12).take(6).collect::<Vec<_>>(), [12; 6]);
    assert!(began.elapsed().as_secs() >= 1);
}

#[test]
fn the_stream_lists_twelve_of_the_games_in_play_and_counts_them_all() {
    let room = room();
    room.agent_that_waits("ann");
    room.write("list", "./ann\n./ann\n");
    let (_hall, _, web) = room.host("local list 7 -b 2 -j 14 -t 600");
    let full = news(&web).find(|news| news["in_play"] == 14).unwrap();
    assert_eq!(length(&full["live"]), 12);
}

#[test]
fn a_long_leg_skips_to_its_end_and_a_large_graph_is_told_in_words() {
    let room = room();
    for edges in [2001, 20_001] {
        room.write("line", graphs::line(edges));
        room.run(&format!("{DUEL} --game path -f line --max-turns {}", if edges == 2001 { 2100 } else { 1 }))
            .ok();
    }
    let (_server, _, web) = room.host("play --web");
    let long = web.get("games/1");
    assert_eq!((length(&long["frames"]), &long["is_cut"]), (1 + 4000 + 1, &json!(true)));
    assert_eq!([&long, &web.get("games/3")].map(|game| game["scenery"]["board"] == "text"), [false, true]);
}

#[test]
fn a_page_without_events_allows_more_but_not_everything() {
    let room = room();
    let (_server, _, web) = room.host("play --web");
    for (size, bot, words) in [
        (20, json!({"kind": "bot", "name": "random"}), "19x19"),
        (19, json!({"kind": "bot", "name": "minimax", "depth": 7}), "from 1 to 6"),
        (19, json!({"kind": "bot", "name": "mcts", "seconds": 10.1}), "to 10 seconds"),
    ] {
        assert_says(web.post("tables", json!({"game": "hex", "size": size, "opponent": bot})).1, &[words]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn there_are_sixteen_tables_and_four_for_each_address() {
    let room = room();
    let (_server, _, web) = room.host("play --web");
    let open = |last: u8| open_table(&web.visited_from([127, 0, 0, last].into()));
    for address in 1..=4 {
        assert_eq!([address; 5].map(|address| open(address).0), [200, 200, 200, 200, 429]);
    }
    assert_says(open(5).1, &["all 16 tables are in use"]);
}

#[test]
#[ignore = "opens 2,000 tables, one after another"]
fn there_are_two_thousand_games_in_a_day() {
    let room = room();
    let (_server, _, web) = room.host("play --web");
    for _ in 0..2000 {
        let (_, table) = open_table(&web);
        let [id, key] = ["table", "key"].map(|key| table[key].as_str().unwrap());
        web.bearing(key).post(&format!("tables/{id}/moves"), json!({"move": "resign"}));
        eventually("the table to close", || web.get(&format!("tables/{id}"))["is_over"] == true);
    }
    assert_says(open_table(&web).1, &["2000 games have been played here in a day"]);
}
