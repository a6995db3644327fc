//! Data folders: one of each format that was ever released, and ones that must be refused.

use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Room, agent_text, assert_says};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");
const FORMAT_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");
const FORMAT_4: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-4");
pub const FORMAT_5: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-5");
const FORMAT_6: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-6");
pub const DATABASE: &str = "matchhall-data/matchhall.db";

pub fn room_with(fixture: &str) -> Room {
    let room = Room::new();
    room.write(DATABASE, fs::read(format!("{fixture}/matchhall.db")).unwrap());
    room
}

/// Later releases may add fields at any depth, but each one that was reported must still be.
#[track_caller]
fn assert_holds(reported: &Value, expected: &Value, path: &str) {
    match (reported, expected) {
        (Value::Object(reported), Value::Object(expected)) => {
            expected
                .iter()
                .for_each(|(key, value)| assert_holds(&reported[key], value, &format!("{path}.{key}")));
        }
        (Value::Array(reported), Value::Array(expected)) if reported.len() == expected.len() => {
            reported
                .iter()
                .zip(expected)
                .for_each(|(reported, expected)| assert_holds(reported, expected, path));
        }
        _ => assert_eq!(reported, expected, "{path}"),
    }
}

#[track_caller]
fn assert_opens_whole(fixture: &str, events: u32) -> Room {
    let room = room_with(fixture);
    let expected = fs::read_to_string(format!("{fixture}/reports.jsonl")).unwrap();
    let questions =
        (1..=events).map(|id| format!("--event-id {id}")).chain((1..=8).map(|id| format!("--game-id {id}")));
    let reported: String =
        questions.map(|question| room.run(&format!("report --json {question}")).ok().stdout).collect();
    assert_eq!(reported.lines().count(), expected.lines().count());
    for (reported, expected) in reported.lines().zip(expected.lines()) {
        let [reported, expected] = [reported, expected].map(|line| serde_json::from_str(line).unwrap());
        assert_holds(&reported, &expected, "");
    }
    room
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    assert_says(
        assert_opens_whole(FORMAT_1, 3).run("report --game-id 6").ok().stdout,
        &["the final cost is"],
    );
}

#[test]
fn a_folder_of_format_2_opens_whole_and_its_games_of_chance_replay() {
    let room = assert_opens_whole(FORMAT_2, 4);
    assert_eq!(
        room.run("export gcg --event-id 4").ok().stdout,
        fs::read_to_string(format!("{FORMAT_2}/game.gcg")).unwrap()
    );
    assert_says(room.run("report").ok().stdout, &["Event 2 (local)"]);
    assert_says(room.run("report --game-id 7").ok().stdout, &["Connect Four"]);
}

#[test]
fn an_unfinished_event_of_format_1_resumes() {
    let room = room_with(FORMAT_1);
    room.write("list", "bot:random\nbot:mcts,playouts=9\n");
    let resumed = room.run("local list 1 -b 3 --json").ok();
    assert_eq!((resumed.games().len(), &resumed.games()[0]["id"]), (1, &9.into()));
    room.run("report --json").ok().assert_balanced(2, 1);
}

/// Makes it seem that `bot` has been revised since its events began. It must have been recorded with this `revision`.
pub fn revise(room: &Room, bot: &str, revision: u32) {
    let update = "UPDATE program_files SET hash = 'revision 0' WHERE key = ? AND hash = 'revision ' || ?";
    assert_ne!(Connection::open(room.path(DATABASE)).unwrap().execute(update, (bot, revision)), Ok(0));
}

#[test]
fn an_older_event_goes_on_with_a_revised_bot_only_if_that_is_accepted() {
    let room = room_with(FORMAT_1);
    room.run("referee bot:random bot:random -b 3").ok();
    revise(&room, "bot:mcts,playouts=9", 1);
    room.write("list", "bot:random\nbot:mcts,playouts=9\n");
    let words = ["has changed the play of bot:mcts since", "Start anew with --fresh", "--accept-changes"];
    room.run("local list 1 -b 3").fails(2, &words);
    assert_eq!(room.run("local list 1 -b 3 --json --accept-changes").ok().only_game()["id"], 10);
}

#[test]
fn an_older_folder_is_backed_up_in_its_own_format_even_while_its_release_runs() {
    for (fixture, format) in [(FORMAT_1, 1), (FORMAT_5, 5)] {
        let room = room_with(fixture);
        if format == 5 {
            // The fixture has no uploaded code to copy.
            Connection::open(room.path(DATABASE)).unwrap().execute("DELETE FROM uploads", []).unwrap();
        }
        let lock = fs::File::create(room.path("matchhall-data/lock")).unwrap();
        lock.lock().unwrap();
        room.run("report").fails(2, &["has an older format", "read it with that program"]);
        room.run("ctl backup copy").ok();
        for file in [DATABASE, "copy/matchhall.db"] {
            let database = Connection::open(room.path(file)).unwrap();
            assert_eq!(database.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(format));
        }
        room.run("report --data copy").ok();
    }
}

#[test]
fn an_event_of_format_2_resumes_with_its_pairings() {
    let room = room_with(FORMAT_2);
    for name in ["ann", "bob", "cid"] {
        room.script(&format!("class/{name}/run"), &agent_text(name, ""));
    }
    room.run("ctl void 3").ok();
    let command =
        "local class 1 -b 2 --format swiss --rounds 2 --seed 1 --no-sandbox --accept-changes --json";
    assert_eq!(room.run(command).ok().only_game()["players"], json!(["ann", "cid"]));
    assert_eq!(room.run("report --json --event-id 1").ok().games().len(), 4);
}

#[test]
fn a_folder_of_format_3_opens_whole_and_resumes() {
    let room = assert_opens_whole(FORMAT_3, 4);
    room.write("list", "bot:random\nbot:mcts,playouts=9\nbot:mcts,playouts=5\n");
    let resumed = room.run("local list 1 -b 3 --format swiss --rounds 2 --seed 1 --json").ok();
    assert_eq!(resumed.only_game()["id"], 9);
}

#[test]
fn games_of_older_formats_gain_the_scores_and_forfeits_that_they_had() {
    let first_game =
        |room: &Room, event| room.run(&format!("report --json --event-id {event}")).ok().games().remove(0);
    assert_eq!(first_game(&room_with(FORMAT_2), 4)["scores"], json!([1.0, -11.0]));
    let room = room_with(FORMAT_3);
    let leg = first_game(&room, 2);
    let cost: f64 = leg["cost"].as_str().unwrap().parse().unwrap();
    assert_eq!(leg["scores"], json!([cost, -cost]));
    let lost = first_game(&room, 4);
    assert_eq!((&lost["places"], &lost["forfeits"][0]["detail"]), (&json!([1, 2]), &lost["detail"]));
}

#[test]
fn a_folder_of_format_4_opens_whole() {
    assert_says(assert_opens_whole(FORMAT_4, 3).run("report --game-id 7").ok().stdout, &["bids [4, 0, 2]"]);
}

#[test]
fn a_folder_of_format_5_opens_whole_and_counts_only_the_versions_that_play() {
    let room = assert_opens_whole(FORMAT_5, 4);
    assert_eq!(room.run("report --json --event-id 1").ok().games().len(), 174);
    assert_says(room.run("report --event-id 1").ok().stdout, &["76 games"]);
}

#[test]
fn a_folder_of_format_6_opens_whole() {
    assert_opens_whole(FORMAT_6, 5);
}

#[test]
fn a_folder_of_each_older_format_takes_packed_games_and_keeps_its_own() {
    for fixture in [FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4, FORMAT_5] {
        let room = room_with(fixture);
        let old = room.run("report --json --game-id 1").ok().stdout;
        room.agent("ann", "");
        let id = room.run("referee ./ann bot:random -b 5 --json").ok().only_game()["id"].clone();
        assert_says(room.run(&format!("report --game-id {id}")).ok().stdout, &["> genmove black"]);
        assert_eq!(room.run("report --json --game-id 1").ok().stdout, old);
        let database = Connection::open(room.path(DATABASE)).unwrap();
        let query = format!(
            "SELECT typeof(plays) || typeof(transcript) || quick_check
             FROM plays JOIN evidence USING (game), pragma_quick_check WHERE game = {id} AND seat = 0"
        );
        assert_eq!(database.query_row(&query, [], |row| row.get::<_, String>(0)).unwrap(), "blobblobok");
    }
}

#[test]
fn a_damaged_or_newer_folder_is_refused_and_left_untouched() {
    let sound = fs::read(format!("{FORMAT_1}/matchhall.db")).unwrap();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    for (bytes, words) in [
        (b"this is no database, whatever its name says".repeat(50), "is damaged"),
        (Vec::new(), "is damaged"),
        (sound[..sound.len() / 2].to_vec(), "is damaged"),
        (with(3 * 4096, &[0xee; 8192]), "is damaged"),
        (with(60, &99u32.to_be_bytes()), "format 99, from a newer matchhall"),
    ] {
        let room = Room::new();
        room.write(DATABASE, &bytes);
        for command in ["serve 2 1 --bind 127.0.0.1 -p 0", "referee bot:random bot:random", "report"] {
            room.run(command).fails(2, &[words]);
        }
        assert!(fs::read(room.path(DATABASE)).unwrap() == bytes);
        assert_eq!(room.path("matchhall-data").read_dir().unwrap().count(), 1);
    }
}
