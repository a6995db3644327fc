//! Which of a folder's events an export reads, and which it refuses.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use super::{grade, play};
use crate::support::{Room, agent_text, assert_says, eventually};

#[test]
fn no_lone_game_takes_the_place_of_a_tournament() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    let marked = grade(&room, "name\nann\nbob\n", "rule = 'score'").ok().stdout;
    let reported = room.run("report --json").ok().stdout;
    room.run("referee ./player bot:random -b 2").ok();
    room.run("demo --no-web").ok();
    room.run("play bot:random -b 1").ok();
    room.write("graph", "Starting node: 1\nEnding node: 2\n1 2\n");
    let mut table = room.start("path -f graph -p 0 --bind 127.0.0.1");
    table.await_line("Waiting for the player");
    table.kill();
    let (server, _, web) = room.host("play --web");
    assert_eq!(
        web.post("tables", json!({"size": 1, "seat": 1, "opponent": {"kind": "bot", "name": "random"}})).0,
        200
    );
    eventually("the casual game", || room.run("report --event-id 6").stdout.contains("1 game"));
    assert_eq!(web.get("hall")["default_event"], 1);
    server.kill();

    let report = room.run("report --json").ok();
    assert_eq!(report.stdout, reported);
    assert_says(report.stderr, &["add --event-id"]);
    assert_eq!(room.run("export grades course.toml").ok().stdout, marked);
    for format in ["grades course.toml", "feedback -o out", "site -o site", "csv", "csv --standings", "sgf"] {
        assert_says(
            room.run(&format!("export {format}")).ok().stderr,
            &["read event 1 (local: ", "3 entrants"],
        );
    }
    assert_says(room.read("site/data/events-1.js"), &["ann", "bob"]);
    assert_says(room.run("export sgf --event-id 2").ok().stderr, &["read event 2 (referee"]);
}

#[test]
fn grades_come_from_the_courses_own_event_and_feedback_from_the_last_with_submissions() {
    let room = Room::new();
    room.write("class.csv", "name\nann\nbob\n");
    let grades = "[grades]\nroster = 'class.csv'\nrule = 'score'\n";
    let bot = "[[entrant]]\nagent = 'bot:random'\n";
    for course in ["first", "second", "unplayed"] {
        room.write(&format!("{course}.toml"), format!("submissions = '{course}/in'\n{bot}{grades}"));
        for name in ["ann", "bob"] {
            room.script(&format!("{course}/in/{name}/run"), &agent_text(name, ""));
        }
    }
    let tables = "[[entrant]]\nagent = 'first/in/ann'\n[[entrant]]\nagent = 'first/in/bob'\nsetup = ['x']\n";
    room.write("listed.toml", format!("{tables}{grades}"));
    room.write("bare.toml", grades);
    room.write("lone", "first/in/ann\nbot:random\n");
    room.run("referee first/in/ann bot:random -b 2").ok();
    room.run("export grades bare.toml").fails(2, &["no tournament", "--event-id"]);
    for entrants in ["listed.toml", "first.toml", "second.toml", "first/in", "lone"] {
        room.run(&format!("local {entrants} 1 -b 2 --no-sandbox")).ok();
    }
    for (export, event) in [
        ("grades listed.toml", 2),
        ("grades first.toml", 3),
        ("grades second.toml", 4),
        ("grades bare.toml", 5),
        ("feedback -o out", 5),
        ("feedback first.toml -o out", 3),
        ("csv", 6),
    ] {
        assert_says(room.run(&format!("export {export}")).ok().stderr, &[&format!("read event {event} ")]);
    }
    room.run("export grades unplayed.toml").fails(2, &["played from unplayed.toml"]);
}

#[test]
fn an_unfinished_event_gives_no_marks_and_replaces_no_export_unless_it_is_named() {
    let room = Room::new();
    let [hold, waiting] = ["hold", "waiting"].map(|name| room.path(name).display().to_string());
    let hook = format!("while [ $command = genmove ] && [ -e {hold} ]; do : > {waiting}; sleep 0.02; done");
    for name in ["ann", "bob"] {
        room.script(&format!("in/{name}/run"), &agent_text(name, &hook));
    }
    room.write("class.csv", "name\nann\nbob\n");
    room.write("course.toml", "submissions = 'in'\n[grades]\nroster = 'class.csv'\nrule = 'score'\n");
    let event = "local course.toml 1 -b 2 -t 80 --no-sandbox";
    let interrupt = || {
        room.write("hold", "");
        let hall = room.start(event);
        room.await_file("waiting");
        hall.signal(Signal::INT);
        hall.end();
        [&hold, &waiting].iter().for_each(|file| fs::remove_file(file).unwrap());
    };
    let marking = ["grades course.toml -o marks.csv", "feedback -o out"];
    let public = ["site -o site", "sgf", "csv", "csv --standings", "csv --event local"];
    let export = |what: &str| room.run(&format!("export {what}"));

    interrupt();
    marking.iter().for_each(|what| export(what).fails(2, &["event 1 (local) is unfinished", "--event-id 1"]));
    assert!(!room.path("marks.csv").exists() && !room.path("out").exists());
    public.iter().for_each(|what| assert_says(export(what).ok().stderr, &["event 1 is unfinished"]));

    room.run(event).ok();
    let all = || marking.iter().chain(&public);
    all().for_each(|what| assert!(!export(what).ok().stderr.contains("unfinished")));
    let written = || ["marks.csv", "out/ann.html", "site/data/games.js"].map(|file| room.read(file));
    let before = written();

    interrupt();
    all().for_each(|what| {
        export(what).fails(2, &["event 2 (local) is unfinished", "--event-id 1", "--event-id 2"])
    });
    assert_eq!(written(), before);
    assert_says(room.run("report").ok().stdout, &["Event 2", "so far"]);
    for what in marking.iter().chain(&public[..4]) {
        assert_says(export(&format!("{what} --event-id 2")).ok().stderr, &["event 2 is unfinished"]);
    }
}

#[test]
fn one_shard_gives_no_marks() {
    let room = Room::new();
    room.write("list", "bot:random\nbot:mcts,playouts=3\n");
    room.run("local list 2 -b 2 --shard 1/2").ok();
    room.run("export feedback -o out").fails(2, &["only one shard", "matchhall merge"]);
}

#[test]
fn feedback_uses_the_data_folder_of_the_courses_file() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    fs::rename(room.path("matchhall-data"), room.path("kept")).unwrap();
    room.write("course.toml", format!("data = 'kept'\n{}", room.read("list.toml")));
    assert_says(room.run("export feedback course.toml -o out").ok().stdout, &["Wrote 2 pages"]);
}
