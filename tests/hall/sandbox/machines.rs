//! Machines on which bubblewrap is old or may not run. A stand-in says what the real one says there.

use std::fs;
use std::path::PathBuf;

use super::submit;
use crate::support::{Ended, HALL, Process, Room, assert_says};

const APPARMOR: &str = "kernel/apparmor_restrict_unprivileged_userns";
const CLONE: &str = "kernel/unprivileged_userns_clone";
const MAXIMUM: &str = "user/max_user_namespaces";
const NO_PERMISSIONS: &str = "No permissions to create new namespace, likely because the kernel does not allow \
                              non-privileged user namespaces.";

/// Runs a class where bubblewrap fails with `words`. The hall alone sees a /proc/sys that holds only this setting.
fn refused(words: &str, setting: &str, value: u32, place: Option<&str>) -> Ended {
    let room = Room::uncapped();
    ["ann", "bob"].iter().for_each(|name| submit(&room, name, ":"));
    room.script("bin/bwrap", &format!("#!/bin/sh\necho 'bwrap: {words}' >&2; exit 1\n"));
    room.write(&format!("settings/{setting}"), format!("{value}\n"));
    let install =
        place.map_or("PATH=$PWD/bin:$PATH".to_owned(), |place| format!("mount --bind bin/bwrap {place}"));
    let script = format!("mount --bind settings /proc/sys && {install} && exec {HALL} local class 1");
    let mut hall = room.command("unshare", &format!("--map-root-user --mount sh -c '{script}'"));
    hall.env("PATH", "/usr/bin:/bin");
    let ended = Process::start(hall).end();
    assert_eq!((ended.status, &*ended.stdout), (Some(2), ""), "{ended:?}");
    assert_says(&ended.stderr, &["nothing was run", words, "--no-sandbox"]);
    ended
}

#[test]
#[ignore = "needs bubblewrap"]
fn where_apparmor_forbids_user_namespaces_the_commands_for_its_profile_are_given() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/sandbox.md")).unwrap();
    for words in
        ["setting up uid map: Permission denied", "loopback: Failed RTM_NEWADDR: Operation not permitted"]
    {
        let said = refused(words, APPARMOR, 1, Some("/usr/bin/bwrap")).stderr;
        let commands = Vec::from_iter(said.lines().filter_map(|line| line.strip_prefix("    ")));
        assert_eq!(
            commands.last(),
            Some(&"sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"),
            "{said}"
        );
        assert_says(&page, &[&commands.join("\n")]);
        assert!(!said.contains("PATH") && !said.contains("sysctl"), "{said}");
        assert_says(
            refused(words, APPARMOR, 1, None).stderr,
            &["only /usr/bin/bwrap", "bin/bwrap off your PATH"],
        );
        assert!(!refused(words, APPARMOR, 0, None).stderr.contains("AppArmor"));
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn each_other_cause_gets_its_own_cure() {
    let no_space =
        "Creating new namespace failed: nesting depth or /proc/sys/user/max_*_namespaces exceeded (ENOSPC)";
    for (words, setting, value, cure) in [
        (NO_PERMISSIONS, CLONE, 0, "\n    echo kernel.unprivileged_userns_clone=1 | sudo tee /etc/sysctl.d/"),
        (no_space, MAXIMUM, 0, "\n    echo user.max_user_namespaces=15000 | sudo tee /etc/sysctl.d/"),
        (NO_PERMISSIONS, APPARMOR, 1, "outside the container"),
        ("Unknown option --cap-drop", APPARMOR, 1, "bubblewrap 0.6 or later"),
    ] {
        let said = refused(words, setting, value, None).stderr;
        assert_says(&said, &[cure]);
        assert!(!said.contains("AppArmor"), "{said}");
    }
}

/// Refuses the flags that bubblewrap 0.6 lacks.
fn old_bubblewrap(room: &Room) -> PathBuf {
    let refuse =
        r#"case $word in --disable-userns | --size) echo "bwrap: Unknown option $word" >&2; exit 1; esac"#;
    let real = which::which("bwrap").unwrap();
    room.script(
        "old/bwrap",
        &format!("#!/bin/sh\nfor word; do {refuse}; done\nexec {} \"$@\"\n", real.display()),
    );
    room.path("old")
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_old_bubblewrap_limits_files_and_forbids_user_namespaces_as_a_new_one_does() {
    for is_old in [false, true] {
        let room = Room::uncapped();
        submit(&room, "ann", "echo x > log && echo x > /tmp/x && [ -f made ] || exit 2");
        room.write("class/ann/matchhall.toml", "build = 'touch made'");
        submit(&room, "nester", "[ -x /usr/bin/unshare ] && ! unshare --user true && exit 3");
        for (name, folder, status) in [("here", ".", 4), ("tmp", "/tmp", 5), ("shm", "/dev/shm", 6)] {
            let fill = format!("head -c 500000 /dev/zero > {folder}/$i || exit {status}");
            submit(&room, name, &format!("for i in $(seq 9); do {fill}; done"));
        }
        let mut hall = room.command(HALL, "local class 1 -b 2 --files 4 --format gauntlet --top ann --json");
        if is_old {
            hall.env("PATH", format!("{}:/usr/bin:/bin", old_bubblewrap(&room).display()));
        }
        let played = Process::start(hall).end().ok();
        assert_eq!(played.standings()["ann"], [8, 0, 0, 0], "{played:?}");
        for (name, status) in [("nester", 3), ("here", 4), ("tmp", 5), ("shm", 6)] {
            assert_says(&played.stdout, &[&format!("{name} exited with status {status}")]);
        }
    }
}
