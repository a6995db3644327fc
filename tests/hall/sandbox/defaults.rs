//! Who is confined when the organiser says nothing, and what happens where the means are missing.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;

use super::submit;
use crate::support::{Ended, HALL, Process, Room, agent_text, assert_says, eventually};

/// A class, a course and an agent listed by hand. Each of them leaves a file in the room if it can.
fn course() -> Room {
    let room = Room::uncapped();
    let touch = |name: &str| format!("touch {} 2> /dev/null || true", room.path(name).display());
    submit(&room, "ann", &touch("ann.escaped"));
    room.write("class/ann/matchhall.toml", format!("build = '{}'", touch("build.escaped")));
    submit(&room, "bob", ":");
    let hook = |name| format!("[ $command = genmove ] && {}", touch(name));
    room.script("class/lone.sh", &agent_text("lone", &hook("lone.escaped")));
    room.agent("house", &hook("house.escaped"));
    room.write("course.toml", "submissions = 'class'\n[[entrant]]\nagent = './house'\n");
    room
}

/// Those who have left a file since the last call.
fn escaped(room: &Room) -> Vec<&'static str> {
    let has_escaped = |name: &&str| fs::remove_file(room.path(&format!("{name}.escaped"))).is_ok();
    ["ann", "build", "house", "lone"].into_iter().filter(has_escaped).collect()
}

fn without_bubblewrap(room: &Room, arguments: &str) -> Ended {
    fs::create_dir_all(room.path("bin")).unwrap();
    for tool in ["sh", "touch"] {
        let _linked_before = std::os::unix::fs::symlink(format!("/bin/{tool}"), room.path("bin").join(tool));
    }
    let mut hall = room.command(HALL, arguments);
    hall.env("PATH", room.path("bin"));
    Process::start(hall).end()
}

/// The hall as a user who may manage no control group, with a `busctl` that notes its arguments and fails.
pub fn as_ordinary_user(room: &Room, arguments: &str) -> Command {
    fs::set_permissions(room.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    if !room.path("bin/matchhall").exists() {
        room.script("bin/busctl", "#!/bin/sh\necho \"$@\" >> busctl.heard; exit 1\n");
        Process::start(room.command("cp", &format!("{HALL} bin/matchhall"))).end().ok();
    }
    let user = "--reuid 65534 --regid 65534 --clear-groups";
    let mut hall = room.command("setpriv", &format!("{user} bin/matchhall {arguments}"));
    hall.env("PATH", format!("{}:/usr/bin:/bin", room.path("bin").display()));
    hall
}

#[test]
fn without_bubblewrap_a_class_is_refused_with_both_ways_forward() {
    let room = course();
    for command in ["local class 1", "local course.toml 1", "check class"] {
        without_bubblewrap(&room, command)
            .fails(2, &["nothing was run", "apt install bubblewrap", "--no-sandbox"]);
    }
    without_bubblewrap(&room, "check class/ann --sandbox").fails(2, &["nothing was run"]);
    assert_eq!(escaped(&room), [""; 0]);
    without_bubblewrap(&room, "local course.toml 1 -b 2 --no-sandbox").ok();
    assert_eq!(escaped(&room), ["ann", "build", "house", "lone"]);
}

#[test]
fn without_bubblewrap_one_submission_is_checked_unconfined_and_is_told_so() {
    let room = course();
    assert_says(
        without_bubblewrap(&room, "check class/ann").ok().stderr,
        &["unconfined", "bwrap is missing"],
    );
    assert_eq!(escaped(&room), ["ann", "build"]);
    assert_eq!(without_bubblewrap(&room, "check ./house").ok().stderr, "");
}

#[test]
fn a_limit_is_refused_where_it_would_hold_nobody() {
    let room = course();
    room.run("referee ./house ./house --memory 99").fails(2, &["add --sandbox"]);
    for flag in ["--memory 99", "--sandbox"] {
        let ended = room.run(&format!("local class 1 --no-sandbox {flag}"));
        assert_eq!(ended.status, Some(2));
        assert_says(ended.stderr, &["cannot be used with"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn submissions_are_confined_unasked_and_agents_listed_by_hand_only_when_asked() {
    for (command, unconfined) in [
        ("local class 1 -b 2", &[][..]),
        ("local course.toml 1 -b 2", &["house"]),
        ("local course.toml 1 -b 2 --sandbox", &[]),
        ("check class", &[]),
        ("check class/ann", &[]),
        ("check class --no-sandbox", &["ann", "build", "lone"]),
        ("check ./house", &["house"]),
        ("referee class/ann ./house -b 2", &["ann", "house"]),
    ] {
        let room = course();
        let ended = room.run(&format!("{command} --json")).ok();
        assert!(ended.reasons().iter().all(|reason| reason == "rules"), "{ended:?}");
        assert_eq!(escaped(&room), unconfined, "{command}");
    }
}

#[test]
#[ignore = "needs bubblewrap, and root to become an ordinary user"]
fn without_a_control_group_systemd_is_asked_and_then_the_limits_that_there_are_hold() {
    let room = course();
    submit(&room, "forker", "for i in $(seq 100); do sleep 60 & done; wait");
    submit(&room, "hoarder", "hoard=$(head -c 200000000 /dev/zero | tr '\\0' x); sleep 60");
    let hall = as_ordinary_user(&room, "local course.toml 1 -b 3 -t 50 --memory 64 --processes 20 --json");
    let played = Process::start(hall).end().ok();
    assert_says(room.read("busctl.heard"), &["--user", "StartTransientUnit", "Delegate b true"]);
    assert_eq!(
        played.stderr.matches("Missing are an equal share of the CPU").count(),
        1,
        "{}",
        played.stderr
    );
    assert_eq!(escaped(&room), ["house"]);
    assert_says(&played.stdout, &["hoarder went over its limit of 64 MiB"]);
    let standings = played.standings();
    assert_eq!(["ann", "bob", "house"].map(|name| standings[name][3]), [0; 3]);
    assert_eq!(["forker", "hoarder"].map(|name| standings[name][3]), [9; 2]);
    assert!(!played.reasons().contains(&"timeout".to_owned()));
}

#[test]
#[ignore = "needs bubblewrap, control groups, and root to become an ordinary user"]
fn no_idle_submission_is_left_behind_by_a_hall_that_is_killed() {
    for is_ordinary in [false, true] {
        let (room, mark) = (Room::uncapped(), format!("199.{}", std::process::id()));
        for name in ["ann", "bob", "cid", "dee"] {
            submit(&room, name, &format!("[ -e began ] || (setsid sleep {mark} &); : > began"));
        }
        let arguments = "local class 1000000 -b 2 -j 1 --memory 100 --keep-processes --json";
        let hall =
            if is_ordinary { as_ordinary_user(&room, arguments) } else { room.command(HALL, arguments) };
        let hall = Process::start(hall);
        let daemons = || {
            let words = |entry: fs::DirEntry| fs::read_to_string(entry.path().join("cmdline")).ok();
            let all = fs::read_dir("/proc").unwrap().flatten().filter_map(words);
            all.filter(|words| words.starts_with("sleep") && words.contains(&mark)).count()
        };
        eventually("each to have played", || daemons() >= 4);
        hall.signal(Signal::KILL);
        hall.end();
        eventually("their daemons to go", || daemons() == 0);
    }
}
