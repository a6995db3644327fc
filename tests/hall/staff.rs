//! The staff's files and commands, which a course lays over every submission.

use std::collections::HashMap;
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::course::{submissions, zip};
use crate::support::{Ended, Room, agent_text, assert_says};

/// A build that lists its files, and marks those of the staff.
const LISTING: &str = r#"build = "find . ! -type d | LC_ALL=C sort | while read -r file; do echo $file $(grep -o STAFF $file); done""#;

/// The staff's harness plays only if it finds the student's `agent.sh`.
fn course() -> Room {
    let room = Room::uncapped();
    room.write("staff/harness.sh", format!("# STAFF\n. ./agent.sh\n{}", agent_text("same", "")));
    room
}

fn run(room: &Room, keys: &str, flags: &str) -> Ended {
    let bots = "[[entrant]]\nagent = 'bot:random'\n".repeat(2);
    room.write("course.toml", format!("submissions = 'class'\nboardsize = 2\n{keys}\n{bots}"));
    room.run(&format!("local course.toml --json {flags}"))
}

/// Plays with the harness. Every game must end by the rules.
fn play(room: &Room, keys: &str) -> HashMap<String, Value> {
    let played = run(room, &format!("staff = 'staff'\nrun = 'sh harness.sh'\n{keys}"), "--no-sandbox").ok();
    assert!(played.reasons().iter().all(|reason| reason == "rules"), "{played:?}");
    submissions(&played)
}

fn files(submission: &Value) -> Vec<&str> {
    submission["log"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix("./")).collect()
}

#[test]
fn the_staffs_file_wins_whatever_the_student_has_in_its_place() {
    let room = course();
    room.write("staff/lib/rules.sh", "# STAFF");
    ["outside/file", "outside/folder/rules.sh"].iter().for_each(|file| room.write(file, "untouched"));
    for student in ["file", "folder", "link", "case"] {
        room.write(&format!("class/{student}/agent.sh"), "");
    }
    for file in [
        "file/harness.sh",
        "file/lib",
        "folder/harness.sh/x",
        "folder/lib/rules.sh/x",
        "case/Harness.SH",
        "case/LIB/rules.sh",
    ] {
        room.write(&format!("class/{file}"), "exit");
    }
    symlink(room.path("outside/file"), room.path("class/link/harness.sh")).unwrap();
    symlink(room.path("outside/folder"), room.path("class/link/lib")).unwrap();
    room.write("class/merged/agent.sh", "");
    room.write("class/merged/lib/own.sh", "");
    room.write("class/merged/matchhall.toml", "run = 'exit'\nnot even TOML");
    let all = play(&room, LISTING);
    for student in ["file", "folder", "link", "case"] {
        assert_eq!(files(&all[student]), ["agent.sh", "harness.sh STAFF", "lib/rules.sh STAFF"], "{student}");
    }
    assert!(files(&all["merged"]).contains(&"lib/own.sh") && all["merged"]["fault"].is_null());
    assert_says(&all["case"]["log"], &["Harness.SH is left out"]);
    assert_eq!([room.read("outside/file"), room.read("outside/folder/rules.sh")], ["untouched"; 2]);
}

#[test]
fn a_file_that_would_be_loaded_in_place_of_the_staffs_is_left_out() {
    let room = course();
    for file in ["game.py", "tools/board.py", "Rules.java", "board.h", "Makefile", "util.js"] {
        room.write(&format!("staff/{file}"), "STAFF");
    }
    let shadows = "game/__init__.py game.abi3.so game.pyc __pycache__/game.cpython-312.pyc tools.py tools/__init__.py \
                   Rules.class board.h.gch GNUmakefile util";
    let own = ["agent.sh", "board.cpp", "game.txt", "tools/mine.py"];
    shadows.split(' ').chain(own).for_each(|file| room.write(&format!("class/ann/{file}"), ""));
    let all = play(&room, LISTING);
    assert_eq!(Vec::from_iter(files(&all["ann"]).into_iter().filter(|file| !file.ends_with("STAFF"))), own);
}

fn assert_a_build_cannot_replace_the_harness(flags: &str) {
    let room = course();
    room.write("class/ann/agent.sh", "");
    room.write("class/ann/setup.sh", "echo exit > harness.sh");
    let played = run(&room, "staff = 'staff'\nrun = 'sh harness.sh'\nbuild = 'sh setup.sh'", flags).ok();
    assert_eq!(played.reasons(), ["rules"; 6]);
}

#[test]
fn a_build_cannot_replace_the_staffs_script() {
    assert_a_build_cannot_replace_the_harness("--no-sandbox");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_build_cannot_replace_the_staffs_script() {
    assert_a_build_cannot_replace_the_harness("");
}

#[test]
fn the_main_file_marks_the_top_folder_and_names_a_lone_file() {
    let room = course();
    let paths = "lone.sh wrapped/a/b/agent.sh wrapped/a/b/old/agent.sh wrapped/test.sh renamed/x/Bot.sh renamed/report.pdf \
                 wrong/Agent.sh wrong/util.sh notebook/agent.ipynb twice/v1/agent.sh twice/v2/agent.sh";
    paths.split(' ').for_each(|file| room.write(&format!("class/{file}"), ""));
    let all = play(&room, &format!("main = 'agent.sh'\n{LISTING}"));
    assert_eq!([files(&all["lone"]), files(&all["renamed"])], [["agent.sh", "harness.sh STAFF"]; 2]);
    assert_eq!(files(&all["wrapped"]), ["agent.sh", "harness.sh STAFF", "old/agent.sh"]);
    assert_says(&all["wrong"]["fault"], &["no file called agent.sh, but has Agent.sh and util.sh"]);
    assert_says(&all["notebook"]["fault"], &["agent.ipynb; hand in your agent as agent.sh"]);
    assert_says(&all["twice"]["fault"], &["several folders (v1/agent.sh and v2/agent.sh)"]);
}

#[test]
fn without_a_main_file_the_top_folder_is_the_one_that_holds_all_the_work() {
    let room = course();
    room.write("staff/harness.sh", agent_text("same", ""));
    room.write("staff/src/rules.c", "");
    zip(
        &room,
        "class/wrapped.zip",
        &[("a/b/bot.py", b""), ("a/b/lib/x.py", b""), ("a/docs/report.pdf", b"")],
    );
    for file in ["package/hex/player/__init__.py", "sources/hex/src/bot.c", "lone.java"] {
        room.write(&format!("class/{file}"), "");
    }
    let all = play(&room, LISTING);
    assert_eq!(files(&all["wrapped"]), ["bot.py", "harness.sh", "lib/x.py", "src/rules.c"]);
    assert_eq!(files(&all["package"]), ["harness.sh", "player/__init__.py", "src/rules.c"]);
    assert_eq!(files(&all["sources"]), ["harness.sh", "src/bot.c", "src/rules.c"]);
    assert_eq!(files(&all["lone"]), ["harness.sh", "lone.java", "src/rules.c"]);
}

#[test]
fn without_a_command_the_staffs_program_runs_and_not_the_students() {
    let room = Room::new();
    room.write("staff/main.sh", agent_text("same", ""));
    room.write("class/ann/agent.sh", "exit");
    room.script("class/bob/run", "exit");
    room.write("class/bob/matchhall.toml", "run = 'exit'");
    assert_eq!(run(&room, "staff = 'staff'", "--no-sandbox").ok().reasons(), ["rules"; 12]);
}

#[test]
fn a_change_by_the_staff_means_a_new_build_but_not_a_new_hash() {
    let room = course();
    room.write("class/ann/agent.sh", "");
    let build = |more: &str| format!("build = 'echo >> {}{more}'", room.path("builds").display());
    let builds = |keys: &str| {
        let played = run(&room, &format!("staff = 'staff'\n{keys}"), "--no-sandbox --fresh").ok();
        (room.read("builds").len(), submissions(&played)["ann"]["hash"].clone())
    };
    let usual = format!("run = 'sh harness.sh'\n{}", build(""));
    let (_, hash) = builds(&usual);
    room.write("staff/__pycache__/x.pyc", "");
    assert_eq!(builds(&usual), (1, hash.clone()));
    room.write("staff/data.txt", "");
    assert_eq!(builds(&usual), (2, hash.clone()));
    assert_eq!(builds(&format!("run = 'sh ./harness.sh'\n{}", build(""))), (3, hash.clone()));
    assert_eq!(builds(&format!("run = 'sh harness.sh'\n{}", build("; true"))), (4, hash));
}

#[test]
fn settings_that_would_spoil_every_submission_are_refused() {
    let room = course();
    room.write("class/ann/agent.sh", "");
    room.write("staff/Agent.sh", "");
    for (keys, words) in [
        ("staff = 'staff'\nmain = 'agent.sh'", "Agent.sh would replace the file that every student hands in"),
        ("staff = '.'", "which every submission can read"),
        ("staff = 'stuff'", "stuff"),
        ("main = '../agent.sh'", "expected a file's name"),
        ("run = ' '", "`run` is empty"),
    ] {
        run(&room, keys, "--no-sandbox").fails(2, &[words]);
    }
}

fn assert_python_errors_name_the_students_line(flags: &str) {
    let room = course();
    room.write("staff/load.py", "import agent\n");
    room.write("staff/rules.py", "def cell(text):\n    raise ValueError('no such cell')\n");
    room.write("class/syntax.py", "error = 1\ndef move(:\n");
    room.write("class/library.py", "import json\n\njson.loads('{')\n");
    room.write("class/helper/agent.py", "import util\n");
    room.write("class/helper/util.py", "import rules\nrules.cell('z9')\n");
    room.write("class/worded.py", "raise SystemExit('Problem: there is no function move')\n");
    let keys = "staff = 'staff'\nmain = 'agent.py'\nbuild = 'python3 load.py'";
    let all = submissions(&run(&room, keys, flags).ok());
    assert_says(&all["syntax"]["fault"], &["could not be built: agent.py line 2: SyntaxError: "]);
    assert_says(&all["library"]["fault"], &["agent.py line 3: json.decoder.JSONDecodeError: "]);
    assert_eq!(all["helper"]["fault"], "could not be built: util.py line 2: ValueError: no such cell");
    assert_eq!(all["worded"]["fault"], "has a problem: there is no function move");
}

#[test]
#[ignore = "needs python3"]
fn a_failed_python_build_gives_the_error_with_the_students_file_and_line() {
    assert_python_errors_name_the_students_line("--no-sandbox");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3 and bubblewrap"]
fn a_failed_python_build_in_the_sandbox_gives_the_same() {
    assert_python_errors_name_the_students_line("");
}
