//! The room that games take in the data folder, and how `prune` gives it back.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::stored::{DATABASE, FORMAT_5, room_with};
use crate::support::{HALL, Process, Room, assert_says, eventually};

fn folder_size(room: &Room) -> u64 {
    let files = fs::read_dir(room.path("matchhall-data")).unwrap();
    files.map(|file| file.unwrap().metadata().unwrap().len()).sum()
}

fn file_size(room: &Room, name: &str) -> u64 {
    room.path(name).metadata().map_or(0, |file| file.len())
}

fn database(room: &Room) -> Connection {
    Connection::open(room.path(DATABASE)).unwrap()
}

fn game_in_full(room: &Room, id: u64) -> Value {
    room.run(&format!("report --json --game-id {id}")).ok().only_game()
}

/// How much the folder grows for each game between two programs that play at random.
fn bytes_for_a_game(game: &str, flags: &str) -> u64 {
    let room = Room::new();
    room.run("referee bot:random bot:random -b 1").ok();
    let before = folder_size(&room);
    room.write(
        "list",
        [1, 2].map(|seed| format!("'{HALL}' bot random --seed {seed} --game {game}\n")).concat(),
    );
    let games = room.run(&format!("local list 20 --game {game} {flags} -j 1 --json")).ok().games();
    assert!(games.len() == 40 && games.iter().all(|game| game["reason"] == "rules"));
    (folder_size(&room) - before) / 40
}

#[test]
fn a_random_chess_game_takes_under_13_kb() {
    let bytes = bytes_for_a_game("chess", "--clock 60+1");
    assert!(bytes < 13_000, "{bytes}");
}

#[test]
fn a_random_kriegspiel_game_on_11x11_takes_under_4_kb() {
    let bytes = bytes_for_a_game("khex", "-b 11");
    assert!(bytes < 4000, "{bytes}");
}

#[test]
fn a_stored_transcript_has_each_line_that_the_agent_heard_with_its_time() {
    let room = Room::new();
    room.agent_on_genmove("ann", "echo 'thinking of é' >&2");
    room.run("referee ./ann bot:random -b 7").ok();
    let game = game_in_full(&room, 1);
    let lines = game["transcripts"][0].as_str().unwrap().lines().map(|line| line.split_once(' ').unwrap());
    let (times, lines): (Vec<f64>, Vec<_>) =
        lines.map(|(time, line)| (time.parse::<f64>().unwrap(), line)).unzip();
    assert!(times.is_sorted() && times[0] < times[times.len() - 1], "{times:?}");
    let sent =
        String::from_iter(lines.iter().filter_map(|line| Some(format!("{}\n", line.strip_prefix("> ")?))));
    let turns = sent.matches("genmove").count();
    assert!(turns >= 6 && room.read("ann.heard").replace(" \n", "\n").contains(&sent), "{sent}");
    assert!(game["stderr"][0].as_str().unwrap().starts_with(&"thinking of é\n".repeat(turns - 1)));
}

#[test]
fn a_damaged_game_is_named_and_the_others_can_still_be_read() {
    let room = Room::new();
    room.agent("ann", "");
    room.write("list", "./ann\n./ann\n");
    room.run("local list 2 -b 5").ok();
    let damage = "UPDATE evidence SET transcript = unhex('01ffffff7f' || hex(transcript)) WHERE game = 1;
                  UPDATE plays SET plays = substr(plays, 1, 9) WHERE game = 2";
    database(&room).execute_batch(damage).unwrap();
    room.run("report --game-id 1").fails(1, &["matchhall.db is damaged (the logs of game 1 cannot be read)"]);
    room.run("report --game-id 2").fails(1, &["the moves of game 2", "restore a backup"]);
    assert_says(room.run("report --game-id 3").ok().stdout, &["> genmove black"]);
}

/// Gives every seat so many bytes of standard error that no packing would shorten.
fn fill_logs(room: &Room, bytes: u32) {
    database(room).execute("UPDATE evidence SET stderr = hex(randomblob(? / 2))", [bytes]).unwrap();
}

fn new_room_with_600_games() -> Room {
    let room = Room::new();
    room.write("list", "bot:random,name=ann\nbot:random,name=bob\n");
    room.run("local list 300 -b 3").ok();
    room
}

fn results(room: &Room) -> String {
    room.run("report --json --event-id 1").ok().stdout
}

#[test]
fn prune_gives_the_room_back_in_a_new_folder_and_in_an_old_one() {
    for room in [new_room_with_600_games(), room_with(FORMAT_5)] {
        let (report, lean) = (results(&room), folder_size(&room));
        // An old file is rewritten the first time, and shrinks in steps from then on.
        for _ in 0..2 {
            database(&room).execute("UPDATE evidence SET transcript = ''", []).unwrap();
            fill_logs(&room, 5000);
            assert!(folder_size(&room) > lean + 1_500_000);
            assert_says(room.run("ctl prune --older-than 0").ok().stdout, &["games, and gave back"]);
            assert!(folder_size(&room) < lean + 100_000, "{} after {lean}", folder_size(&room));
            assert_eq!(results(&room), report);
            assert_eq!(database(&room).pragma_query_value(None, "auto_vacuum", |row| row.get(0)), Ok(2));
        }
    }
}

#[test]
fn prune_gives_the_room_back_while_a_server_runs_and_keeps_newer_logs() {
    for room in [new_room_with_600_games(), room_with(FORMAT_5)] {
        let (report, lean) = (results(&room), folder_size(&room));
        fill_logs(&room, 5000);
        let ages = "UPDATE games SET started_ms = iif(id = 7, unixepoch() * 1000, 0)";
        database(&room).execute(ages, []).unwrap();
        let newer = game_in_full(&room, 7);
        let (_server, _, web) = room.host("serve 2 1 -p 0");
        web.get("games/7");
        room.run("ctl prune --older-than 1").ok();
        assert!(folder_size(&room) < lean + 200_000, "{} after {lean}", folder_size(&room));
        assert_eq!((results(&room).lines().count(), game_in_full(&room, 7)), (report.lines().count(), newer));
        assert_eq!(web.get("games/8")["id"], 8);
    }
}

#[test]
fn a_full_disk_or_a_kill_during_prune_loses_nothing() {
    for room in [new_room_with_600_games(), room_with(FORMAT_5)] {
        let (report, lean) = (results(&room), folder_size(&room));
        fill_logs(&room, 16_000);
        // A limit on the size of files fails a write as a full disk does, and needs no root.
        for blocks in [100, 400, 1600] {
            let prune = format!("exec '{HALL}' ctl prune --older-than 0");
            room.script("cramped", &format!("#!/bin/sh\ntrap '' XFSZ\nulimit -S -f {blocks}\n{prune}\n"));
            let ended = Process::start(room.command("sh", "cramped")).end();
            assert!(blocks > 100 || ended.stderr.contains("run prune again"), "{}", ended.stderr);
            assert_eq!(results(&room), report);
        }
        database(&room).execute("UPDATE evidence SET transcript = ''", []).unwrap();
        fill_logs(&room, 16_000);
        let full = file_size(&room, DATABASE);
        let pruning = room.start("ctl prune --older-than 0");
        let has_begun =
            || file_size(&room, &format!("{DATABASE}-wal")) > 0 || file_size(&room, DATABASE) < full;
        eventually("the first write", has_begun);
        pruning.kill();
        assert_eq!(results(&room), report);
        room.run("ctl prune --older-than 0").ok();
        assert!(folder_size(&room) < lean + 100_000, "{} after {lean}", folder_size(&room));
        assert_eq!(results(&room), report);
    }
}
