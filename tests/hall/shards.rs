//! `local --shard` and `merge`.

use std::collections::BTreeMap;
use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Ended, Room, assert_says};

/// Twelve games.
const EVENT: &str = "local list 2 --game hex -b 3";

fn room_of_bots() -> Room {
    let room = Room::new();
    room.write("list", "bot:random,name=ann\nbot:random,name=bob\nbot:random,name=cat\n");
    room
}

/// Plays `event` in so many shards, into the folders `s1`, `s2` and so on.
fn play_shards(room: &Room, event: &str, of: usize) -> Vec<Ended> {
    (1..=of).map(|k| room.run(&format!("{event} --shard {k}/{of} --data s{k} --json")).ok()).collect()
}

/// The report of a merge, whose exit status says whether anything is missing.
#[track_caller]
fn merge(room: &Room, arguments: &str) -> Value {
    let merged = room.run(&format!("merge {arguments} --json"));
    let [account] = merged.events("merged").try_into().unwrap_or_else(|_| panic!("{merged:?}"));
    assert_eq!(merged.status, Some(i32::from(account["games"] != account["total"])));
    account
}

/// A folder's games without what depends on when they were played.
fn games_in(room: &Room, folder: &str) -> Vec<String> {
    let games = room.run(&format!("report --data {folder} --json")).ok().games();
    let essence = |game: &Value| json!(["players", "opening", "moves", "winner"].map(|key| &game[key]));
    let mut games: Vec<_> = games.iter().map(|game| essence(game).to_string()).collect();
    games.sort();
    games
}

fn files_in(room: &Room, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(room.path(folder)).unwrap().map(Result::unwrap);
    entries.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
}

fn database(room: &Room, folder: &str) -> Connection {
    Connection::open(room.path(folder).join("matchhall.db")).unwrap()
}

#[test]
fn merged_shards_are_the_unsharded_event_game_for_game() {
    for (event, shares) in [
        (EVENT, [4, 4, 2, 2]),
        ("local list 2 -b 3 --format gauntlet --top cat", [2, 2, 2, 2]),
        ("local list 1 -b 3", [2, 2, 2, 0]),
        ("local two 9 --game hex -b 4 --openings first-cells --shuffle", [6, 4, 4, 4]),
    ] {
        let room = room_of_bots();
        room.write("two", "bot:random,name=ann\nbot:random,name=bob\n");
        let played = play_shards(&room, event, 4);
        assert_eq!(played.iter().map(|shard| shard.games().len()).collect::<Vec<_>>(), shares);
        let forecast = room.run(&format!("{event} --shard 4/4 --dry-run --json")).ok().events("plan");
        assert_eq!(forecast[0]["games"], shares[3]);

        let said = room.run("merge s3 s1 s4 s2 --data merged").ok().stdout;
        let seed = said.lines().next().unwrap().rsplit(' ').next().unwrap();
        let whole = room.run(&format!("{event} --seed {seed} --data whole --json")).ok();
        assert_eq!(games_in(&room, "merged"), games_in(&room, "whole"));
        assert_eq!(room.run("report --data merged --json").ok().standings(), whole.standings());
        assert!(!room.run("report --data merged").ok().stdout.contains("so far"));
        room.run("export site -o site --data merged").ok();
    }
}

#[test]
fn a_killed_shard_is_merged_as_far_as_it_came_and_resumes() {
    let room = Room::new();
    room.agent("ann", "");
    let wait = "if [ $command = clear_board ] && [ $((games += 1)) -gt 2 ]; then until [ -e go ]; do sleep 0.02; done; fi";
    room.agent("bob", wait);
    room.write("list", "./ann\n./bob\n");
    let shard = |k| format!("local list 4 -b 3 -t 60 -j 1 --json --shard {k}/2 --data s{k}");
    room.write("go", "");
    room.run(&shard(1)).ok();
    fs::remove_file(room.path("go")).unwrap();

    let mut running = room.start(&shard(2));
    running.await_event("game");
    running.await_event("game");
    assert_says(room.run("merge s1 s2").stderr, &["s2 is left out, since it is still being played"]);
    running.kill();
    let before = files_in(&room, "s2");
    assert_eq!(merge(&room, "s1 s2")["missing_shards"], json!([{"shard": "2/2", "missing": 2, "total": 4}]));
    assert!(files_in(&room, "s2") == before, "a shard's folder was written to");

    room.write("go", "");
    assert_eq!(room.run(&shard(2)).ok().games().len(), 2);
    assert_eq!(room.run(&shard(2)).ok().games().len(), 0);
    assert_eq!(merge(&room, "s2")["added"], 2);
    room.run("report --json").ok().assert_balanced(2, 4);
    assert_eq!(room.run(&format!("{} --fresh", shard(2))).ok().games().len(), 4);
}

#[test]
fn repeats_are_ignored_and_what_is_missing_is_named_until_it_comes() {
    let room = room_of_bots();
    play_shards(&room, EVENT, 3);
    room.run(&format!("{EVENT} --shard 1/3 --data again")).ok();
    files_in(&room, "s1").iter().for_each(|(name, bytes)| room.write(&format!("copy/{name}"), bytes));
    let before = files_in(&room, "s1");

    let first = merge(&room, "s1 s1 copy again s3");
    assert_eq!(["added", "repeats", "replays"].map(|key| &first[key]), [8, 8, 4]);
    assert_eq!(first["missing_shards"], json!([{"shard": "2/3", "missing": 4, "total": 4}]));
    assert_eq!(first["missing_games"][1], json!({"shard": "2/3", "players": ["bob", "ann"], "pair": 2}));
    assert_says(room.run("merge s1").stdout, &["shard 2/3: 4 of its 4 games", "bob v cat, pair 1"]);
    assert_says(room.run("report").ok().stdout, &["8 games so far"]);

    let second = merge(&room, "s2");
    assert_eq!(["event_id", "added", "games"].map(|key| &second[key]), [1, 4, 12]);
    assert_eq!(merge(&room, "s1 s2 s3")["added"], 0);
    room.run("report --json").ok().assert_balanced(3, 2);
    assert!(files_in(&room, "s1") == before, "a shard's folder was written to");
}

#[test]
fn the_unsharded_command_plays_just_what_a_merge_lacks() {
    let room = room_of_bots();
    play_shards(&room, &format!("{EVENT} --openings first-cells --shuffle"), 3);
    merge(&room, "s1 s3");
    assert_eq!(room.run(&format!("{EVENT} --openings first-cells --shuffle --json")).ok().games().len(), 4);
    assert_eq!(merge(&room, "s2")["replays"], 4);
    merge(&room, "s1 s2 s3 --data all");
    assert_eq!(games_in(&room, "matchhall-data"), games_in(&room, "all"));
}

#[test]
fn shards_that_were_played_in_one_folder_join_the_events_of_another() {
    let room = room_of_bots();
    room.run(EVENT).ok();
    for shard in ["1/2", "2/2"] {
        room.run(&format!("{EVENT} --shard {shard} --data both")).ok();
    }
    let account = merge(&room, "both");
    assert_eq!(["event_id", "games"].map(|key| &account[key]), [2, 12]);
    assert_eq!(room.run("report --event-id 1 --json").ok().games().len(), 12);
}

#[test]
fn corrections_follow_their_games_and_those_made_after_a_merge_stand() {
    let room = room_of_bots();
    let winner =
        |id: u32| room.run(&format!("report --game-id {id} --json")).ok().only_game()["winner"].take();
    play_shards(&room, EVENT, 2);
    room.run("ctl overrule 1 --winner draw --reason early --data s1").ok();
    assert_eq!(merge(&room, "s1 s2")["corrections"], 1);
    assert_says(room.run("report --game-id 1").ok().stdout, &["early"]);

    room.run("ctl overrule 1 --winner bob --reason appeal").ok();
    room.run("ctl void 2 --data s2").ok();
    let account = merge(&room, "s1 s2");
    assert_eq!(["corrections", "games"].map(|key| &account[key]), [1, 11]);
    assert_eq!(winner(1), "bob");

    assert_eq!(room.run(&format!("{EVENT} --shard 2/2 --data s2 --json")).ok().games().len(), 1);
    assert_eq!(merge(&room, "s2")["games"], 12);
    room.run("ctl void 3").ok();
    assert_eq!(merge(&room, "s1 s2")["games"], 11);
}

#[test]
fn all_that_is_stored_of_games_and_submissions_is_merged() {
    let room = Room::new();
    room.agent("ann", "echo thinking >&2");
    room.write("list", "./ann\nbot:random\n");
    play_shards(&room, "local list 2 -b 3", 2);
    let hand_in = |folder, hash| {
        let insert = "INSERT OR REPLACE INTO submissions (event, origin, name, hash, fault, log)
             VALUES (1, 'class/eve', 'eve', ?, 'does not build', 'a log')";
        database(&room, folder).execute(insert, [hash]).unwrap();
    };
    hand_in("s1", "aaaa");
    hand_in("s2", "bbbb");
    room.run("merge s1 s2").fails(2, &["the submission `eve` is bbbb, not aaaa"]);
    hand_in("s2", "aaaa");
    database(&room, "s1").execute("UPDATE seats SET cpu_us = 7 + seat, peak_kib = 9 + seat", []).unwrap();
    merge(&room, "s1");

    for table in ["entrants", "submissions", "games", "seats", "plays", "evidence"] {
        let rows = |folder| {
            let database = database(&room, folder);
            let mut query = database.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let rows = query.query_map([], |row| Ok(format!("{row:?}"))).unwrap();
            rows.map(Result::unwrap).collect::<Vec<_>>()
        };
        assert!(!rows("s1").is_empty());
        assert_eq!(rows("matchhall-data"), rows("s1"));
    }
}

#[test]
fn a_shard_of_another_event_is_refused_with_what_differs() {
    let room = room_of_bots();
    room.write("others", room.read("list").replace("cat", "eve"));
    room.run(&format!("{EVENT} --shard 1/2 --data s1")).ok();
    merge(&room, "s1 --data begun");
    let before = files_in(&room, "begun");
    for (other, difference) in [
        ("list 2 --game hex -b 3 --shard 2/3", "the number of shards is 3, not 2"),
        ("list 3 --game hex -b 3 --shard 2/2", "GAMES is 3, not 2"),
        ("list 2 --game hex -b 4 --shard 2/2", "the setup is 4x4"),
        ("list 2 --game hex -b 3 --shard 2/2 -t 5", "the time is 5 s a move, not 10 s a move"),
        ("list 2 --game hex -b 3 --shard 2/2 --seed 5", "--seed is 5, not"),
        ("others 2 --game hex -b 3 --shard 2/2", "entrant 3 is eve"),
    ] {
        room.run(&format!("local {other} --data other")).ok();
        room.run("merge s1 other").fails(2, &["other is a shard of another event than s1", difference]);
        room.run("merge other --data begun").fails(2, &["than event 1 in begun", difference]);
    }
    assert!(!room.path("matchhall-data").exists() && files_in(&room, "begun") == before);
}

#[test]
fn what_cannot_be_sharded_or_merged_is_refused_with_the_reason() {
    let room = room_of_bots();
    room.write("two", "bot:random\nbot:random\n");
    for shard in ["0/2", "3/2", "1/0", "2", "-1/2", "a/b", "1/10001"] {
        room.run(&format!("{EVENT} --shard {shard}")).fails(2, &["expected K/N"]);
    }
    for format in ["swiss", "knockout", "ladder"] {
        room.run(&format!("{EVENT} --shard 1/2 --format {format}")).fails(2, &[format, "sees only its own"]);
    }
    room.run("local two 9 --shard 1/2 --sprt 0,5").fails(2, &["--sprt", "sees only its own"]);

    room.run(&format!("{EVENT} --data whole")).ok();
    room.write("empty/notes", "");
    room.write("torn/matchhall.db", "no database");
    for (folder, why) in [
        ("whole", "holds no shard"),
        ("empty", "holds no shard"),
        ("gone", "gone"),
        ("list", "list"),
        ("torn", "damaged"),
    ] {
        room.run(&format!("merge {folder}")).fails(2, &[why]);
    }
    room.run("merge whole --data ./whole").fails(2, &["is the data folder"]);
    assert!(!room.path("matchhall-data").exists());
}
