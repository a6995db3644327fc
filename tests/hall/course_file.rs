//! A course's file, which is all that `local` and `check` need, and what a resubmission replays.

use serde_json::{Value, json};

use crate::support::{Ended, Room, agent_text, assert_says};

const COURSE: &str =
    "submissions = 'class'\ngame = 'khex'\nboardsize = 2\ntime = 3\ngames = 2\nno_sandbox = true\n";

/// A folder `course` with its file, and the submissions of `names`. Each notes its process ids in the room.
fn course(keys: &str, names: &[&str]) -> Room {
    let room = Room::new();
    room.write("course/course.toml", format!("{COURSE}{keys}"));
    names.iter().for_each(|name| hand_in(&room, name, ""));
    room
}

fn hand_in(room: &Room, name: &str, hook: &str) {
    let noted = format!("{}.pids", room.path(name).display());
    room.script(
        &format!("course/class/{name}/run"),
        &agent_text(name, hook).replace(&format!("{name}.pids"), &noted),
    );
}

fn play(room: &Room, flags: &str) -> Ended {
    room.run(&format!("local course/course.toml --json {flags}")).ok()
}

fn has(game: &Value, name: &str) -> bool {
    game["players"].as_array().unwrap().contains(&json!(name))
}

#[test]
fn the_file_gives_the_game_the_clock_and_the_format_and_a_flag_wins_over_it() {
    let room = course("format = 'gauntlet'\ntop = ['bob']\n", &["ann", "bob", "cy"]);
    let games = play(&room, "").games();
    assert_eq!(games.len(), 8);
    assert!(games.iter().all(|game| has(game, "bob") && game["moves"].as_array().unwrap().len() == 3));
    let text =
        room.run("local course/course.toml 1 -b 3 --clock 60 --format round-robin --dry-run").ok().stdout;
    assert_says(text, &["3x3", "60 s a game", "6 games"]);
}

#[test]
fn a_referee_is_found_beside_the_file() {
    let room = Room::new();
    room.write("course/rules.py", include_str!("../../examples/connect4/referee.py"));
    room.write("course/board.js", "export default () => {};");
    let entrant = "[[entrant]]\nagent = 'bot:random'\n";
    room.write("course/course.toml", format!("game = 'custom'\nreferee = 'rules.py'\n{entrant}{entrant}"));
    assert_eq!(play(&room, "").reasons(), ["rules", "rules"]);
}

#[test]
fn a_wrong_key_is_named_with_its_line_and_the_nearest() {
    for (keys, words) in [
        ("staf = 'x'", ["line 7", "did you mean `staff`"]),
        ("keep_process = true", ["line 7", "did you mean `keep_processes`"]),
        ("clock = 60", ["`clock`", "`time`"]),
        ("[[entrant]]\nagent = 'bot:random'\nrun = 'x'", ["line 9", "at the top of the file"]),
        ("[grades]\nrooster = 'x'", ["line 8", "did you mean `roster`"]),
    ] {
        let room = course(keys, &["ann", "bob"]);
        for command in ["local", "check"] {
            room.run(&format!("{command} course/course.toml")).fails(2, &words);
        }
    }
    let room = course("", &["ann", "bob"]);
    room.run("local course/class").fails(2, &["GAMES is missing", "local course/class 5"]);
}

#[test]
fn each_game_gets_a_new_process_unless_they_are_to_be_kept() {
    for (keys, processes) in [("", 4), ("keep_processes = true", 1)] {
        let room = course(keys, &["ann", "bob"]);
        assert_eq!(play(&room, "-j 1").games().len(), 4);
        assert_eq!(room.pids("ann").len(), processes, "{keys}");
    }
}

#[test]
fn starting_a_process_for_each_game_is_on_no_clock() {
    let room = course("", &["ann"]);
    room.script(
        "course/class/slow/run",
        &agent_text("slow", "").replace("while read", "sleep 1.5\nwhile read"),
    );
    assert_eq!(play(&room, "1 -t 0.5 --grace 0.5").reasons(), ["rules", "rules"]);
}

#[test]
fn check_takes_the_class_from_the_file_or_one_students_work_without_the_class_or_the_roster() {
    let keys = "staff = 'staff'\nrun = 'sh harness'\n[[entrant]]\nagent = './secret'\n[grades]\nroster = 'gone.csv'\nrule = 'rank'\n";
    let room = course(keys, &[]);
    room.write("course/staff/harness", agent_text("student", ". ./hook"));
    room.write("mine/hook", ":");
    room.run("check course/course.toml").fails(2, &["check course/course.toml FOLDER"]);
    room.run("check course/course.toml gone").fails(2, &["gone does not exist"]);
    room.run("check mine mine").fails(2, &["one AGENT"]);
    assert_says(room.run("check course/course.toml mine").ok().stdout, &["mine is fit"]);
    room.write("course/class/ann/hook", ":");
    room.run("check course/course.toml").fails(2, &["./secret"]);
    room.agent_on_genmove("course/secret", "exit 5");
    let unfit = room.run("check course/course.toml");
    assert_eq!(unfit.status, Some(1));
    assert_says(unfit.stdout, &["the staff's secret FAILED"]);
    room.agent("course/secret", "");
    room.write("course/class/bob/hook", "exit 4");
    assert_says(room.run("check course/course.toml").stdout, &["bob FAILED", "1 of 2 submissions"]);
}

#[test]
fn a_resubmission_replays_only_that_students_games() {
    let room = course("", &["ann", "bob", "cy"]);
    let first = play(&room, "").games();
    let overruled = first.iter().find(|game| !has(game, "bob")).unwrap();
    room.run(&format!("ctl overrule {} --winner draw --reason agreed", overruled["id"])).ok();

    hand_in(&room, "bob", "[ $command = genmove ] && exit 3");
    let again = play(&room, "");
    assert_says(&again.stderr, &["bob changed since event 1"]);
    assert_eq!(again.games().len(), 8);
    assert!(again.games().iter().all(|game| has(game, "bob") && game["reason"] == "crash"));
    assert_eq!((again.standings()["bob"], again.standings()["ann"][1]), ([0, 0, 8, 8], 1));
    room.run("report --json").ok().assert_balanced(3, 2);
    assert_eq!(room.run("report --json --event-id 1").ok().standings()["bob"][3], 0);

    hand_in(&room, "aa", "");
    let late = play(&room, "").games();
    assert!(late.len() == 12 && late.iter().all(|game| has(game, "aa")));
    room.run("report --json").ok().assert_balanced(4, 2);
    std::fs::remove_dir_all(room.path("course/class/bob")).unwrap();
    assert_eq!(play(&room, "").games().len(), 0);
    room.run("report --json").ok().assert_balanced(3, 2);
}

#[test]
fn games_are_kept_if_the_class_is_downloaded_again_under_another_name_or_is_only_later() {
    let room = course("", &[]);
    let download = |folder: &str, files: [&str; 3]| {
        room.write("course/course.toml", COURSE.replace("'class'", &format!("'{folder}'")));
        files
            .iter()
            .for_each(|file| room.script(&format!("course/{folder}/{file}"), &agent_text("agent", "")));
        play(&room, "")
    };
    let [ann, cy] = ["leeann_71_9034_agent.sh", "diazcy_73_9036_agent.sh"];
    assert_eq!(download("first", [ann, cy, "kimbob_72_9035_agent.sh"]).games().len(), 12);
    let again = download("second (2)", [ann, cy, "kimbob_LATE_72_9040_agent-1.sh"]);
    assert_eq!((again.games().len(), again.standings()["kimbob"]), (0, [4, 0, 4, 0]));
    assert_says(play(&room, "").stderr, &["no submission has changed"]);
    assert_says(play(&room, "-t 4").stderr, &["event 3 had other settings"]);
    let without_the_flag = download("third", [ann, cy, "kimbob_72_9041_agent.sh"]);
    assert_says(&without_the_flag.stderr, &["event 4 had other settings"]);
    assert_eq!(without_the_flag.games().len(), 12);
}

#[test]
fn no_game_is_kept_if_a_module_that_a_bot_imports_has_changed() {
    let room = course("[[entrant]]\nagent = 'bot.py'\n", &["ann", "bob"]);
    let starter = include_str!("../../examples/agent.py");
    room.write("course/bot.py", starter.replacen("import sys", "import sys\nimport level", 1));
    room.write("course/level.py", "from skill.depth import DEPTH");
    room.write("course/skill/depth.py", "DEPTH = 1");
    assert_eq!(play(&room, "").reasons(), ["rules"; 12]);
    room.write("course/class/bob/more", "");
    room.write("course/skill/depth.py", "DEPTH = 2");
    assert_eq!(play(&room, "").games().len(), 12);
}

#[test]
fn no_game_is_kept_if_the_staffs_files_or_the_settings_have_changed_or_the_format_cannot_keep_any() {
    for (keys, change, flags) in [
        ("staff = 'staff'", "course/staff/notes.py", ""),
        ("", "", "-t 4"),
        ("", "", "--fresh"),
        ("format = 'swiss'", "", ""),
    ] {
        let room = course(keys, &["ann", "bob", "cy", "dee"]);
        room.write("course/staff/notes.py", "old");
        let games = play(&room, "").games().len();
        room.write("course/class/bob/more", "");
        if !change.is_empty() {
            room.write(change, "new");
        }
        assert_eq!(play(&room, flags).games().len(), games, "{keys} {flags}");
    }
}

#[test]
fn a_resubmission_of_a_game_for_one_meets_the_same_seeds_and_one_for_two_gets_new_deals() {
    for (seats, are_the_same) in [(1, true), (2, false)] {
        let room = Room::new();
        room.write("pot.py", include_str!("seats/pot.py"));
        let referee = format!(r#"python3 pot.py '{{"seats":{seats}}}'"#);
        room.write(
            "course.toml",
            format!("submissions = 'class'\nno_sandbox = true\ngame = 'custom'\nreferee = '''{referee} '''"),
        );
        let agent =
            |bid| format!("#!/bin/sh\nwhile read -r word rest; do [ $word = go ] && echo {bid}; done\n");
        let deal = |bid| {
            room.script("class/bob/run", &agent(bid));
            let games = room.run("local course.toml --json").ok().games();
            let id = &games.iter().find(|game| game["players"][0] == "bob").unwrap()["id"];
            let replay = room.run(&format!("report --game-id {id}")).ok().stdout;
            replay.split("deal ").nth(1).unwrap().split(' ').next().unwrap().to_owned()
        };
        room.script("class/ann/run", &agent(1));
        assert_eq!(deal(1) == deal(2), are_the_same, "{seats}");
    }
}
