//! A folder of submissions: unpacked, built, found, and kept from stopping each other.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Ended, HALL, Process, Room, agent_text, assert_says};

pub fn zip(room: &Room, name: &str, files: &[(&str, &[u8])]) {
    room.write(name, "");
    let mut archive = ZipWriter::new(File::create(room.path(name)).unwrap());
    for (name, bytes) in files {
        match name.strip_prefix("link ") {
            Some(name) => archive
                .add_symlink(name, str::from_utf8(bytes).unwrap(), SimpleFileOptions::default())
                .unwrap(),
            None => {
                archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
                archive.write_all(bytes).unwrap();
            }
        }
    }
    archive.finish().unwrap();
}

pub fn submissions(ended: &Ended) -> HashMap<String, Value> {
    ended
        .events("submission")
        .into_iter()
        .map(|one| (one["name"].as_str().unwrap().to_owned(), one))
        .collect()
}

#[test]
fn each_is_named_after_its_folder_or_zip_file_however_it_is_packed() {
    let (room, agent) = (Room::new(), agent_text("liar", ""));
    room.write("class/Zoë $(touch pwned) 'x'/run", agent.replace('\n', "\r\n"));
    room.write("class/deep/hex/src/agent.sh", &agent);
    room.write("class/deep/docs/report.txt", "");
    room.write("class/declared/matchhall.toml", "\u{feff}build = 'cp src/a b'\r\nrun = 'sh b --fast'\r\n");
    room.write("class/declared/src/a", &agent);
    zip(
        &room,
        "class/mac.ZIP",
        &[("__MACOSX/mac/._run", b"x"), ("mac/.DS_Store", b""), ("mac/run", agent.as_bytes())],
    );
    zip(&room, "class/moodle_7/upload.zip", &[("win\\run", agent.as_bytes())]);
    room.write("class/__MACOSX/x/run", "");
    room.write("class/notes.txt", "");
    room.write("class/ann_7_assignsubmission_onlinetext_/onlinetext.html", "");
    let played = room.run("local class 1 -b 3 --json --no-sandbox").ok();
    assert_eq!(played.names(), ["Zoë $(touch pwned) 'x'", "declared", "deep", "mac", "moodle_7"]);
    assert_eq!((played.reasons(), submissions(&played).len()), (vec!["rules".to_owned(); 20], 5));
    room.script("class/agent.sh", &agent);
    assert_eq!(room.run("check class --json --no-sandbox").ok().events("checked")[0]["passed"], 6);
    assert!(!room.path("pwned").exists() && !room.path("class/declared/b").exists());
    assert_eq!(submissions(&room.run("report --json").ok()), submissions(&played));
}

#[test]
fn check_finds_the_same_submissions_as_local_and_a_students_own_folder_stays_one() {
    let (room, agent) = (Room::new(), agent_text("any", ""));
    for file in
        ["flat/ann.sh", "flat/bob.sh", "mixed/ann.sh", "mixed/bob/agent.sh", "own/agent.sh", "own/helper.sh"]
    {
        room.write(file, &agent);
    }
    for class in ["flat", "mixed"] {
        assert_eq!(room.run(&format!("local {class} 1 -b 2 --json --no-sandbox")).ok().games().len(), 2);
        let checked = room.run(&format!("check {class} --json --no-sandbox")).ok();
        assert_eq!(checked.events("checked")[0]["passed"], 2);
        let mut without_bubblewrap = room.command(HALL, &format!("check {class}"));
        without_bubblewrap.env("PATH", room.path("nowhere"));
        Process::start(without_bubblewrap).end().fails(2, &["nothing was run", "--no-sandbox"]);
    }
    let own = room.run("check own --json --no-sandbox").ok();
    assert_eq!((own.events("check").len(), own.events("checked").len()), (1, 0));
}

#[test]
fn one_that_cannot_play_is_listed_with_the_reason_and_stops_nobody() {
    let room = Room::new();
    room.write("course.toml", "submissions = 'class'\n[[entrant]]\nagent = 'bot:random'\n");
    room.script("class/sound/run", &agent_text("sound", ""));
    room.write("class/empty/report.pdf", "");
    room.write("class/broken/matchhall.toml", "build = 'echo agent.c:3: error: no such luck; exit 4'");
    room.write("class/endless/matchhall.toml", "build = 'sleep 60'");
    room.write("class/typo/matchhall.toml", "\nrnu = 'x'");
    room.write("class/torn.zip", "PK");
    room.write("class/other.rar", "");
    ["a", "b"].iter().for_each(|folder| room.write(&format!("class/twins/{folder}/run"), ""));
    zip(&room, "class/climber.zip", &[("run", b""), ("../../escaped", b"")]);
    zip(&room, "class/linker.zip", &[("link up", b"../.."), ("up/escaped", b"")]);
    zip(&room, "class/bomb.zip", &[("zeros", &vec![0; 257 << 20])]);
    let played = room.run("local course.toml 1 -b 3 --build-time 2 --json --no-sandbox").ok();
    played.assert_balanced(2, 1);
    let all = submissions(&played);
    for (name, words) in [
        ("empty", "holds no program"),
        ("broken", "exited with status 4 (agent.c:3: error: no such luck)"),
        ("endless", "took more than 2 s"),
        ("typo", "matchhall.toml line 2: unknown field `rnu`"),
        ("torn", "cannot be read"),
        ("other", "hand in a zip file"),
        ("twins", "several folders (a, b)"),
        ("climber", "`../../escaped` points outside"),
        ("linker", "`up` points outside"),
        ("bomb", "more than 256 MiB"),
    ] {
        assert_says(&all[name]["fault"], &[words]);
    }
    assert!(!room.path("matchhall-data/escaped").exists());
    assert_says(room.run("report").ok().stdout, &["Left out, 10 of 11 submissions", "  empty holds no"]);
    assert_says(room.run("report --submission broken").ok().stdout, &["SHA-256: ", "\nagent.c:3: error"]);
}

#[test]
fn each_is_built_once_and_an_event_resumes_only_with_what_it_began_with() {
    let room = Room::new();
    let [builds, waiting, go] = ["builds", "waiting", "go"].map(|name| room.path(name).display().to_string());
    let hook =
        format!("if [ $command = genmove ]; then : > {waiting}; until [ -e {go} ]; do sleep 0.02; done; fi");
    for name in ["ann", "bob"] {
        room.write(&format!("class/{name}/matchhall.toml"), format!("build = 'echo {name} >> {builds}'"));
        room.script(&format!("class/{name}/run"), &agent_text(name, &hook));
    }
    let first = room.start("local class 1 -b 3 --json --no-sandbox");
    room.await_file("waiting");
    let hash = submissions(&first.kill())["ann"]["hash"].clone();
    room.write("go", "");
    room.write("class/ann/extra", "");
    let refused = room.run("local class 1 -b 3 --log-level warn --no-sandbox");
    refused.fails(2, &["class/ann changed after this event began", "--fresh"]);
    std::fs::remove_file(room.path("class/ann/extra")).unwrap();
    room.script("class/late/run", &agent_text("late", ""));
    room.run("local class 1 -b 3 --no-sandbox").stderr.find("class/late changed after").unwrap();
    std::fs::remove_dir_all(room.path("class/late")).unwrap();
    let resumed = room.run("local class 1 -b 3 --json --no-sandbox").ok();
    assert_eq!((&submissions(&resumed)["ann"]["hash"], resumed.games().len()), (&hash, 2));
    assert_eq!(room.read("builds").matches("bob").count(), 1);
}

#[cfg(target_os = "linux")]
mod fair_cpu {
    use super::*;

    /// The state of the opponent's process, as each agent finds it on its own turn.
    fn opponent_states(flags: &str) -> String {
        let room = Room::new();
        for (name, other) in [("a", "b"), ("b", "a")] {
            // A process takes a moment to stop.
            let stat = format!("/proc/$(tail -n 1 {other}.pids)/stat");
            room.agent_on_genmove(
                name,
                &format!("while grep -q ') R' {stat}; do :; done; cut -d ' ' -f 3 {stat} >> states"),
            );
        }
        assert_eq!(room.run(&format!("referee ./a ./b -b 3 --json {flags}")).ok().reasons(), ["rules"]);
        room.read("states")
    }

    #[test]
    fn no_ponder_stops_an_agent_while_it_is_not_its_turn() {
        assert!(!opponent_states("").contains('T'));
        let states = opponent_states("--no-ponder");
        assert!(states.lines().count() > 2 && states.lines().all(|state| state == "T"), "{states}");
    }

    #[test]
    #[ignore = "needs two cores"]
    fn pinned_opponents_have_a_core_each() {
        let room = Room::new();
        for name in ["a", "b"] {
            room.agent_on_genmove(
                name,
                &format!("grep Cpus_allowed_list /proc/self/status | cut -f 2 > {name}.core"),
            );
        }
        room.write("list", "./a\n./b\n");
        room.run("local list 1 -b 3 -j 1 --pin").ok();
        let cores = ["a.core", "b.core"].map(|file| room.read(file).trim().parse::<u32>().unwrap());
        assert_ne!(cores[0], cores[1]);
        room.run("local list 1 -b 3 -j 9999 --pin").fails(2, &["a core for each seat", "lower -j"]);
    }

    #[test]
    fn cpu_time_and_peak_memory_are_reported_for_each() {
        let room = Room::new();
        let burn = "until [ $(cut -d ' ' -f 14 /proc/$$/stat) -ge 20 ]; do i=0; while [ $i -lt 9999 ]; do i=$((i+1)); done; done";
        room.agent_once("hog", &format!("hoard=$(head -c 20000000 /dev/zero | tr '\\0' x); {burn}"));
        room.agent("lean", "");
        room.write("list", "./hog\n./lean\nbot:random\n");
        room.run("local list 1 -b 3 -t 60 -j 1").ok();
        let usage = room.run("report --usage --json").ok().events("usage").remove(0);
        let of = |name: &str| {
            let place = usage["rows"].as_array().unwrap().iter().find(|place| place["name"] == name).unwrap();
            place["cpu_seconds"].as_f64().zip(place["peak_mib"].as_f64())
        };
        let (hog, lean) = (of("hog").unwrap(), of("lean").unwrap());
        assert!(hog.0 >= 0.2 && hog.1 > 19.0 && lean.0 < hog.0 && lean.1 < 10.0, "{hog:?} {lean:?}");
        assert_eq!(of("bot:random"), None);
        assert_says(room.run("report").ok().stdout, &["CPU s", "peak MiB"]);
    }
}
