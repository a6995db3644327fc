//! `matchhall path`, byte for byte.

use serde_json::json;

use crate::support::{Process, Room, Socket, assert_says, graphs};

const GRAPH: &str = "Starting node: 5\nEnding node: 163\nEdges:\n5 8\n5 84\n84 163\n8 84\n";

fn open(room: &Room, graph: &str, flags: &str) -> (Process, u16) {
    room.write("graph", graph);
    let mut table = room.start(&format!("path -f graph -p 0 --bind 127.0.0.1 {flags}"));
    let listening = table.await_line("port");
    let mut numbers = listening.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (table, numbers.next().unwrap())
}

/// Connects both sides and reads the graph on each.
fn sit_down(port: u16, graph: &str) -> [Socket; 2] {
    [Socket::connect(port), Socket::connect(port)].map(|mut side| {
        let mut received = String::new();
        while !received.contains('#') {
            received += &side.read();
        }
        assert!(received == format!("{graph}#\n"), "{received:.200}");
        side
    })
}

#[track_caller]
fn says(from: &mut Socket, text: &str, to: &mut Socket, heard: &str) {
    from.send(text);
    assert_eq!(to.read(), heard);
}

fn play_a_short_leg(port: u16) {
    let [mut player, mut adversary] = sit_down(port, GRAPH);
    says(&mut player, "84", &mut adversary, "84");
    says(&mut adversary, "163 84", &mut player, "163 84 2");
    says(&mut player, "163", &mut adversary, "$");
    assert_eq!([player.read(), player.read(), adversary.read()], ["$", "", ""]);
}

#[test]
fn leg_follows_leg_on_a_fresh_graph_with_each_step_printed() {
    let room = Room::new();
    let (mut table, port) = open(&room, &GRAPH.replace('\n', "\r\n"), "");
    for _ in 0..2 {
        play_a_short_leg(port);
        table.await_line("the player walks from 5 to 84 for 1");
        table.await_line("the adversary raises 163 84 to 2");
        table.await_line("the final cost is 3");
        table.await_line("player arrived after 2 turns and paid 3");
    }
    table.signal(rustix::process::Signal::INT);
    table.end().ok();
    assert_eq!(room.run("report --json").ok().games().len(), 2);
    assert_eq!(room.run("report").ok().stdout.matches("paid 3").count(), 2);
}

#[test]
fn ignored_split_and_ambiguous_moves_are_read_as_meant() {
    let room = Room::new();
    let (mut table, port) = open(&room, GRAPH, "--json");
    let [mut player, mut adversary] = sit_down(port, GRAPH);
    adversary.send("5 84");
    says(&mut player, "163", &mut adversary, "5");
    says(&mut adversary, "5 163", &mut player, "-1 -1 -1");
    says(&mut player, "banana", &mut adversary, "5");
    says(&mut adversary, "5 84\r\n5 8\n", &mut player, "5 84 2");
    // This could be the start of 84, so it ends with a silence.
    says(&mut player, "8", &mut adversary, "8");
    for part in ["8", "4 ", "1", "6"] {
        adversary.send(part);
    }
    says(&mut adversary, "3", &mut player, "84 163 2");
    player.send("\n8");
    says(&mut player, "4", &mut adversary, "84");
    says(&mut adversary, "84, 163", &mut player, "84 163 4");
    says(&mut player, "163", &mut adversary, "$");
    let leg = table.await_event("game");
    assert_eq!(leg["moves"], json!(["5 84", "8", "84 163", "84", "84 163", "163"]));
    assert_eq!((&leg["cost"], &leg["winner"]), (&json!("6"), &json!(null)));
}

#[test]
fn with_lines_every_message_has_a_line_end() {
    let room = Room::new();
    let (_table, port) = open(&room, GRAPH, "--lines");
    let [mut player, mut adversary] = sit_down(port, GRAPH);
    says(&mut player, "84\n", &mut adversary, "84\n");
    says(&mut adversary, "5 8\n", &mut player, "5 8 2\n");
    says(&mut player, "163\n", &mut adversary, "$\n");
}

#[test]
fn the_pause_after_the_graph_is_charged_to_nobody() {
    let room = Room::new();
    let (mut table, port) = open(&room, GRAPH, "--json --settle 2 --clock 1 --grace 0");
    play_a_short_leg(port);
    assert_eq!(table.await_event("game")["reason"], "rules");
}

#[test]
fn the_table_outlives_those_who_leave_stall_or_flood() {
    let room = Room::new();
    let (mut table, port) = open(&room, GRAPH, "--json --clock 1 --max-turns 20");
    drop(Socket::connect(port));

    let [player, mut adversary] = sit_down(port, GRAPH);
    drop(player);
    assert_eq!(adversary.read(), "$");
    assert_says(table.await_event("game"), &["disconnect", "player closed its connection"]);

    let [mut player, mut adversary] = sit_down(port, GRAPH);
    says(&mut player, "84", &mut adversary, "84");
    assert_eq!([player.read(), adversary.read()], ["$", "$"]);
    assert_says(table.await_event("game"), &["timeout", "adversary did not answer `84`"]);

    let [mut player, mut adversary] = sit_down(port, GRAPH);
    let flood = std::thread::spawn(move || (0..2000).for_each(|_| player.send("9\n".repeat(1 << 13))));
    while adversary.read() == "5" {
        adversary.send("5 84");
    }
    assert_eq!(table.await_event("game")["winner"], "adversary");
    flood.join().unwrap();

    play_a_short_leg(port);
}

#[test]
fn a_large_graph_reaches_both_sides_whichever_reads_first() {
    let room = Room::new();
    let graph = graphs::line(400_000).replace("Ending node: 400000", "Ending node: 1");
    let (_table, port) = open(&room, &graph, "--settle 2");
    let [mut player, mut adversary] = sit_down(port, &graph);
    says(&mut player, "1", &mut adversary, "$");
}
