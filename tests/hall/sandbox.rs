//! The sandbox, tried with small stand-ins for agents that pry, fork, hoard and litter. Each of them is bounded.

#![cfg(target_os = "linux")]

mod defaults;
mod machines;
mod venv;

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use crate::course::{submissions, zip};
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
    let room = Room::uncapped();
    let mut hall = room.command(HALL, "referee bot:random bot:random --sandbox");
    hall.env("PATH", room.path("nothing"));
    Process::start(hall).end().fails(2, &["cannot be enforced, so nothing was run", "bubblewrap"]);
}

#[test]
#[ignore = "needs bubblewrap and control groups"]
fn an_agent_and_its_build_reach_nothing_but_their_own() {
    let (room, listener) = (Room::uncapped(), TcpListener::bind("127.0.0.1:0").unwrap());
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
    assert_eq!(reached(""), [["own"]; 2]);
    assert_eq!(reached("--sandbox"), [["own"]; 2]);
    assert_eq!(reached("--sandbox --memory 0 --processes 0"), [["own"]; 2]);
    // The probe does find these where they can be reached. Only root could write to the system.
    let open = reached("--no-sandbox");
    assert!(tries.iter().all(|(name, _)| *name == "system" || open[1].contains(name)), "{open:?}");
}

#[test]
#[ignore = "needs bubblewrap and control groups"]
fn one_that_forks_hoards_or_fills_its_disk_loses_only_its_own_games() {
    let room = Room::uncapped();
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
    let room = Room::uncapped();
    let mark = format!("59.{}", std::process::id());
    submit(&room, "sly", &format!("setsid sleep {mark} & setsid timeout 50 sh -c 'while :; do :; done' & :"));
    submit(&room, "slow", "sleep 1");
    let played = room.run("local class 1 -b 2 -j 1 --sandbox --no-ponder --json").ok();
    assert_eq!(played.reasons(), ["rules"; 2]);
    let places = room.run("report --usage --json").ok().events("usage").remove(0)["rows"].take();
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
    let room = Room::uncapped();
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

#[test]
#[ignore = "needs bubblewrap, control groups, python3, java, node, g++, make and cargo"]
fn a_class_of_mixed_languages_and_faults_goes_from_its_folder_to_its_grades() {
    let (room, starter) = (Room::uncapped(), |file: &str| fs::read(format!("{EXAMPLES}/{file}")).unwrap());
    zip(
        &room,
        "class/Zoë O'Neil.zip",
        &[("hex/agent.py", &starter("agent.py")), ("__MACOSX/hex/._agent.py", b"")],
    );
    room.write("class/java/Agent.java", starter("Agent.java"));
    room.write("class/node/agent.js", starter("agent.js"));
    room.write("class/make/src/main.cpp", starter("agent.cpp"));
    room.write("class/make/Makefile", "player: src/main.cpp\n\tg++ -o player src/main.cpp\n");
    room.write("class/cargo/src/main.rs", starter("agent.rs"));
    room.write("class/cargo/Cargo.toml", "[package]\nname = 'hexer'\nedition = '2024'\n");
    room.write("class/unbuilt/agent.cpp", "int main( {");
    room.write("class/crasher/agent.py", "raise SystemExit('my own secret')");
    submit(&room, "nonsense", "echo = z99; continue");
    zip(&room, "class/climber.zip", &[("../run", b"")]);
    let names = [
        "Zoë O'Neil",
        "java",
        "node",
        "make",
        "cargo",
        "unbuilt",
        "crasher",
        "nonsense",
        "climber",
        "absent",
    ];
    room.write(
        "class.csv",
        format!(
            "id,name\n{}",
            (1..).zip(names).map(|(id, name)| format!("00{id},{name}\n")).collect::<String>()
        ),
    );
    room.write("course.toml", "submissions = 'class'\n[[entrant]]\nagent = 'bot:random'\n[grades]\nroster = 'class.csv'\nrule = 'score'\n");

    let checked = room.run("check class --sandbox --json");
    assert_eq!(
        (checked.status, &checked.events("checked")[0]["passed"]),
        (Some(1), &5.into()),
        "{checked:?}"
    );
    let played = room.run("local course.toml 1 -b 4 --sandbox --no-ponder --json").ok();
    played.assert_balanced(8, 1);
    let standings = played.standings();
    assert!(
        names[..5].iter().all(|&name| standings[name][3] == 0 && standings[name][0] >= 4),
        "{standings:?}"
    );

    let grades = room.run("export grades course.toml").ok().stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(grades.as_bytes()).into_records().map(Result::unwrap).collect();
    for (id, (row, name)) in (1..).zip(rows.iter().zip(names)) {
        assert_eq!((&row[0], &row[1]), (&*format!("00{id}"), name));
        let expected = standings.get(name).map_or(0.0, |[wins, ..]| 100.0 * *wins as f64 / 14.0);
        assert!(name == "absent" || (row[2].parse::<f64>().unwrap() - expected).abs() < 0.51, "{row:?}");
    }
    assert_says(&grades, &["absent", "could not be built", "points outside"]);
    room.run("export feedback -o feedback").ok();
    assert!(room.read("feedback/crasher.html").contains("my own secret"));
    assert_says(room.read("feedback/unbuilt.html"), &["agent.cpp:1"]);
    assert!(
        room.read("feedback/java.html").contains("crasher")
            && !room.read("feedback/java.html").contains("my own secret")
    );
}
