//! Submissions, each of which is left out with its reason while the others play.

use std::os::unix::fs::symlink;

use super::{KIB, MIB, nested, room, sparse};
use crate::course::{submissions, zip};
use crate::support::{Room, agent_text, assert_says};

/// Plays `class` beside two bots, and checks the fault of each that is named. The rest must have none.
#[track_caller]
fn assert_left_out(room: &Room, faults: &[(&str, &str)]) {
    room.write(
        "course.toml",
        format!("submissions = 'class'\n{}", "[[entrant]]\nagent = 'bot:random'\n".repeat(2)),
    );
    let played = room.run("local course.toml 1 -b 2 --json --no-sandbox").ok();
    let all = submissions(&played);
    for (name, words) in faults {
        assert_says(&all[*name]["fault"], &[words]);
    }
    played.assert_balanced(2 + all.len() - faults.len(), 1);
}

fn zip_of_names(room: &Room, name: &str, names: impl Iterator<Item = String>) {
    let names: Vec<_> = names.collect();
    zip(room, name, &names.iter().map(|name| (&**name, &b""[..])).collect::<Vec<_>>());
}

#[test]
fn a_submission_that_is_too_large_is_left_out() {
    let room = room();
    sparse(&room, "class/folder/weights", 4096 * MIB + 1);
    sparse(&room, "class/vast.zip", 100_000 * MIB);
    sparse(&room, "class/manifest/matchhall.toml", MIB + 1);
    zip(&room, "class/link.zip", &[("link far", &[b'a'; KIB + 1])]);
    zip_of_names(&room, "class/names.zip", (0..270).map(|number| format!("{number:063000}")));
    assert_left_out(
        &room,
        &[
            ("folder", "more than 50000 files or 4096 MiB"),
            ("vast", "larger than 4096 MiB"),
            ("manifest", "larger than the limit of 1 MiB"),
            ("link", "longer than 1024 bytes"),
            ("names", "longer than 16 MiB"),
        ],
    );
}

#[test]
fn a_submission_that_is_too_deep_is_left_out_and_a_loop_of_links_is_not_followed() {
    let (room, agent) = (room(), agent_text("ann", ""));
    let down = |folders: usize| "a/".repeat(folders) + "run";
    room.script(&format!("class/found/{}", down(8)), &agent);
    room.write(&format!("class/found/{}", down(63)), "");
    symlink("..", room.path("class/found/a/up")).unwrap();
    symlink("itself", room.path("class/found/itself")).unwrap();
    room.script(&format!("class/hidden/{}", down(9)), &agent);
    room.write(&format!("class/deep/{}", down(64)), "");
    zip(&room, "class/deeper.zip", &[(&down(64), b"")]);
    zip(&room, "class/deepest.zip", &[(&down(2000), b"")]);
    room.write("class/manifest/matchhall.toml", format!("run = {}", nested(100_000)));
    let level = format!("{{{}a = ", "a.".repeat(78));
    room.write("class/dotted/matchhall.toml", format!("run = {}1{}", level.repeat(79), "}".repeat(79)));
    assert_left_out(
        &room,
        &[
            ("hidden", "holds no program"),
            ("deep", "more than 64 deep"),
            ("deeper", "more than 64 deep"),
            ("deepest", "more than 64 deep"),
            ("manifest", "cannot recurse further"),
            ("dotted", "a mistake in matchhall.toml line 1"),
        ],
    );
}

#[test]
#[ignore = "makes 100,000 files, and hashes 256 MiB"]
fn a_submission_of_too_many_files_is_left_out() {
    let room = room();
    (0..50_001).for_each(|number| room.write(&format!("class/folder/{number}"), ""));
    zip_of_names(&room, "class/files.zip", (0..50_001).map(|number| number.to_string()));
    zip_of_names(&room, "class/folders.zip", (0..5001).map(|number| format!("{number}{}", "/a".repeat(9))));
    sparse(&room, "class/large.zip", 256 * MIB + 1);
    let too_many = "more than 50000 files";
    assert_left_out(
        &room,
        &[("folder", too_many), ("files", too_many), ("folders", too_many), ("large", "larger than 256 MiB")],
    );
}

#[test]
fn a_builds_log_keeps_its_two_ends() {
    let room = room();
    let build = "echo first; head -c 300000000 /dev/zero; echo last; exit 1";
    room.write("class/loud/matchhall.toml", format!("build = '{build}'"));
    assert_left_out(&room, &[("loud", "exited with status 1")]);
    assert_says(
        room.run("report --submission loud").ok().stdout,
        &["\nfirst", "[... 299983627 bytes cut", "last\n"],
    );
}

#[test]
fn a_feedback_page_lists_two_thousand_games() {
    let room = room();
    room.agent("ann", "");
    room.write("list", "./ann\nbot:random\n");
    room.run("local list 1001 -b 1").ok();
    room.run("export feedback -o out").ok();
    assert_says(room.read("out/ann.html"), &["Left out: 2 later games."]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_agent_cannot_write_in_a_crowded_folder() {
    let room = room();
    for (name, entries) in [("roomy", 200), ("crowded", 201)] {
        (1..entries).for_each(|number| room.write(&format!("class/{name}/{number}.txt"), ""));
        room.script(
            &format!("class/{name}/run"),
            &format!("#!/bin/sh\n: > new || exit\n{}", agent_text(name, "")),
        );
    }
    let standings = room.run("local class 1 -b 2 --json --sandbox --memory 0 --processes 0").ok().standings();
    assert_eq!(["roomy", "crowded"].map(|name| standings[name][3]), [0, 2]);
}
