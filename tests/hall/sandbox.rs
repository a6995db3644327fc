//! `--sandbox`, tried with small stand-ins for agents that pry, fork, hoard and litter. Each of them is bounded.

#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use crate::course::submissions;
use crate::support::graphs::line;
use crate::support::{EXAMPLES, HALL, Process, Room, agent_text, assert_says, eventually};

fn submit(room: &Room, name: &str, on_genmove: &str) {
    let hook = format!("if [ $command = genmove ]; then {on_genmove}; fi");
    room.script(&format!("class/{name}/run"), &agent_text(name, &hook));
}

fn stderr_of_first_game(room: &Room) -> String {
    room.run("report --game-id 1 --json").ok().only_game()["stderr"].to_string()
}

#[test]
fn without_the_means_it_refuses() {
    let room = Room::new();
    let mut hall = room.command(HALL, "referee bot:random bot:random --sandbox");
    hall.env("PATH", room.path("nothing"));
    Process::start(hall).end().fails(2, &["cannot be enforced, so nothing was run", "bubblewrap"]);
}

#[test]
#[ignore = "needs bubblewrap and control groups"]
fn an_agent_and_its_build_reach_nothing_but_their_own() {
    let (room, listener) = (Room::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    room.write("home/secret", "x");
    let at = |name: &str| room.path(name).display().to_string();
    let tries = [
        ("own", "cat own.txt && echo x > log.txt && echo x > /tmp/x".to_owned()),
        ("neighbour", format!("cat {}", at("class/bob/run"))),
        ("copies", format!("[ $(ls {} | wc -l) -gt 1 ]", at("matchhall-data/builds"))),
        ("data", format!("cat {}", at("matchhall-data/matchhall.db"))),
        ("home", format!("cat {}", at("home/secret"))),
        ("link", "cat link".to_owned()),
        ("secret", "[ -n \"$COURSE_SECRET\" ]".to_owned()),
        ("network", format!("bash -c ': > /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port())),
        ("signal", format!("kill -0 {}", std::process::id())),
        ("system", "[ -w /usr/bin ] || [ -w / ] || [ -w /dev ]".to_owned()),
    ];
    let probe: String = tries
        .iter()
        .map(|(name, deed)| format!("({deed}) > /dev/null 2>&1 && echo reached {name}\n"))
        .collect();
    room.write("class/ann/probe", probe + "true");
    room.write("class/ann/own.txt", "x");
    room.write("class/ann/matchhall.toml", "build = 'sh probe; rm log.txt'");
    symlink(room.path("home/secret"), room.path("class/ann/link")).unwrap();
    submit(&room, "ann", "sh probe >&2");
    submit(&room, "bob", ":");
    let reached = |flags: &str| {
        let mut hall = room.command(HALL, &format!("local class 1 -b 2 -j 1 --json {flags}"));
        hall.env("HOME", room.path("home")).env("COURSE_SECRET", "x");
        let played = Process::start(hall).end().ok();
        assert_eq!(played.reasons(), ["rules"; 2]);
        let reached =
            [submissions(&played)["ann"]["log"].to_string(), stderr_of_first_game(&room)].map(|said| {
                tries
                    .iter()
                    .map(|(name, _)| *name)
                    .filter(|name| said.contains(&format!("reached {name}")))
                    .collect::<Vec<_>>()
            });
        fs::remove_dir_all(room.path("matchhall-data")).unwrap();
        reached
    };
    assert_eq!(reached("--sandbox"), [["own"]; 2]);
    assert_eq!(reached("--sandbox --memory 0 --processes 0"), [["own"]; 2]);
    // The probe does find these where they can be reached. Only root could write to the system.
    let open = reached("");
    assert!(tries.iter().all(|(name, _)| *name == "system" || open[1].contains(name)), "{open:?}");
}

#[test]
#[ignore = "needs bubblewrap and control groups"]
fn one_that_forks_hoards_or_fills_its_disk_loses_only_its_own_games() {
    let room = Room::new();
    submit(&room, "forker", "for i in $(seq 100); do sleep 60 & done");
    submit(&room, "hoarder", "hoard=$(head -c 200000000 /dev/zero | tr '\\0' x)");
    submit(&room, "litterer", "for i in $(seq 40); do head -c 500000 /dev/zero > $i || exit 3; done");
    ["ann", "bob"].iter().for_each(|name| submit(&room, name, ":"));
    let played =
        room.run("local class 1 -b 3 -j 2 --sandbox --memory 64 --processes 20 --files 4 --json").ok();
    let standings = played.standings();
    assert_eq!([standings["ann"], standings["bob"]], [[7, 0, 1, 0]; 2]);
    assert_says(
        &played.stdout,
        &[
            "forker reached its limit of 20 processes",
            "hoarder went over its limit of 64 MiB",
            "litterer exited with status 3",
        ],
    );
}

#[test]
#[ignore = "needs bubblewrap and control groups"]
fn nothing_outlives_its_sandbox_or_thinks_out_of_turn() {
    let room = Room::new();
    let mark = format!("59.{}", std::process::id());
    submit(&room, "sly", &format!("setsid sleep {mark} & setsid timeout 50 sh -c 'while :; do :; done' & :"));
    submit(&room, "slow", "sleep 1");
    let played = room.run("local class 1 -b 2 -j 1 --sandbox --no-ponder --json").ok();
    assert_eq!(played.reasons(), ["rules"; 2]);
    let places = played.events("standings").remove(0)["places"].take();
    let of = |name: &str, key: &str| {
        places.as_array().unwrap().iter().find(|place| place["name"] == name).unwrap()[key].as_f64().unwrap()
    };
    assert!(of("sly", "cpu_seconds") < of("slow", "thinking_seconds") / 2.0, "{places}");
    let is_marked = |entry: fs::DirEntry| {
        fs::read_to_string(entry.path().join("cmdline")).is_ok_and(|words| words.contains(&mark))
    };
    eventually("its daemon to go", || !fs::read_dir("/proc").unwrap().flatten().any(is_marked));
}

#[test]
#[ignore = "needs bubblewrap, control groups and python3"]
fn path_teams_and_file_players_still_reach_their_referee() {
    let room = Room::new();
    room.write("line", line(3));
    let contest = room.run(&format!(
        "referee {EXAMPLES}/teams/starter bot:greedy --game path -f line --sandbox --no-ponder --json"
    ));
    assert_eq!(contest.ok().reasons(), ["rules"; 2]);
    for file in ["files_player.py", "chess_rules.py"] {
        room.write(
            &format!("filer/{}", file.replace("files_player", "agent")),
            fs::read(format!("{EXAMPLES}/{file}")).unwrap(),
        );
    }
    assert_eq!(
        room.run("referee files:filer bot:hard,depth=2 --game chess --sandbox --json").ok().reasons(),
        ["rules"]
    );
    room.run("referee 'cat | cat' bot:random --sandbox").fails(2, &["a script named run"]);
}
