//! `matchhall check`, and the starter agents that it must pass.

use serde_json::Value;

use crate::support::{EXAMPLES, Process, Room, agent_text, assert_says};

/// The one report of a check, whose exit status must agree with it.
#[track_caller]
fn report(room: &Room, arguments: &str) -> Value {
    let ended = room.run(&format!("check {arguments} --json"));
    let [report] = ended.events("check").try_into().unwrap_or_else(|_| panic!("{ended:?}"));
    assert_eq!(ended.status, Some(i32::from(report["ok"] == false)), "{ended:?}");
    report
}

#[track_caller]
fn fit(room: &Room, arguments: &str) -> Value {
    let report = report(room, arguments);
    let checks = report["checks"].as_array().unwrap();
    assert!(checks.iter().all(|check| check["result"] == "passed"), "{report}");
    report
}

/// Expects the `check` to fail, for a fault that says each of `parts`.
#[track_caller]
fn fault(room: &Room, arguments: &str, check: &str, parts: &[&str]) -> Value {
    let fault = report(room, arguments)["fault"].take();
    assert_eq!(fault["check"], check, "{fault}");
    assert_says(&fault, parts);
    fault
}

#[test]
fn a_sound_agent_hears_every_command_in_one_process_and_nothing_is_stored() {
    let room = Room::new();
    room.agent("ann", "echo thinking aloud");
    let ended = room.run("check ./ann").ok();
    assert_says(&ended.stdout, &["playing White", "collisions", "ann is fit to play Kriegspiel Hex"]);
    let commands =
        ["name", "boardsize 5", "set_time 1\n", "genmove black", "genmove white", "occupied", "valid"];
    assert_says(room.read("ann.heard"), &commands);
    assert_eq!(room.pids("ann").len(), 1);
    assert!(!room.path("matchhall-data").exists());
}

#[test]
fn every_games_random_bot_is_fit_and_only_one_game_has_collisions() {
    for (game, checks) in [("khex", 7), ("hex --swap sides", 6), ("path", 6), ("chess", 6)] {
        let report = fit(&Room::new(), &format!("bot:random --game {game}"));
        assert_eq!(report["checks"].as_array().unwrap().len(), checks, "{game}");
    }
}

#[test]
fn the_game_with_a_forced_collision_leaves_the_opponent_a_cell_so_no_copy_has_to_take_its_seat() {
    let room = Room::new();
    for seed in 1..=6 {
        let lines = room.run(&format!("check bot:random -b 3 --seed {seed} -v")).ok().stderr;
        assert_says(&lines, &["occupied", "its opponent"]);
        assert!(!lines.contains("resign") && !lines.contains("copy"), "{lines}");
    }
}

#[test]
fn a_board_of_one_cell_has_no_collision_to_check() {
    let room = Room::new();
    let report = report(&room, &format!("{EXAMPLES}/agent.py -b 1"));
    assert!(report["ok"] == true && !report.to_string().contains("collisions"), "{report}");
}

#[test]
fn an_agent_that_uses_all_its_time_is_fit_after_a_few_moves_and_still_collides() {
    let room = Room::new();
    room.agent_on_genmove("ann", "sleep 1");
    let report = fit(&room, "./ann --grace 30");
    assert!(report["moves"].as_u64().unwrap() <= 6, "{report}");
}

#[test]
fn an_agent_that_does_not_flush_is_told_to() {
    let room = Room::new();
    room.agent("ann", "");
    let fault = fault(&room, "'./ann | sort' --startup 0.1", "startup", &["flush=True"]);
    assert_eq!((fault["sent"][0].as_str(), &fault["received"]), (Some("name"), &Value::Array(Vec::new())));
}

#[test]
fn a_prompt_on_standard_output_is_shown_with_what_to_change() {
    let room = Room::new();
    room.agent("ann", "printf 'cmd> '");
    let ended = room.run("check ./ann --startup 1");
    assert_eq!(ended.status, Some(1));
    let parts =
        ["ann FAILED: start-up", "sent       name", "came back  cmd> = ann", "to change  Keep prompts"];
    assert_says(&ended.stdout, &parts);
}

#[test]
fn a_reply_without_a_line_end_is_shown() {
    let room = Room::new();
    room.agent_on_genmove("ann", "printf '= a1'; continue");
    assert_eq!(fault(&room, "./ann", "time_limit", &["with a line end"])["unfinished"], "= a1");
}

#[test]
fn a_wrong_coordinate_is_shown_with_the_command_and_the_board() {
    let room = Room::new();
    room.agent_on_genmove("zero", "echo '= a0'; continue");
    fault(&room, "./zero", "first_seat", &["genmove black", "= a0", "a1 to e5", "coordinates", "a b c d e"]);
    room.agent_on_genmove("pair", "echo '= 0,0'; continue");
    fault(&room, "./pair -b 7", "first_seat", &["= 0,0", "a1 to g7", "notation"]);
}

#[test]
fn a_fault_in_the_second_seat_is_not_taken_for_leftover_state() {
    let room = Room::new();
    room.agent("ann", "[ \"$argument\" = white ] && { echo 'KeyError: white' >&2; exit 3; }");
    let fault = fault(&room, "./ann", "second_seat", &["genmove white", "KeyError: white"]);
    assert_eq!(fault["reason"], "crash");
}

#[test]
fn state_left_from_the_last_game_is_named() {
    let room = Room::new();
    let forgetful = "[ $command = clear_board ] && [ -n \"$tries\" ] && { echo =; continue; }";
    room.agent("ann", forgetful);
    fault(&room, "./ann", "next_game", &["is off the board", "left from the last game"]);
    let gives_up =
        "[ $command != clear_board ] && [ \"${tries:-0}\" -ge 25 ] && { echo '= resign'; continue; }";
    room.agent("bob", &format!("{forgetful}; [ $command = valid ] || {{ {gives_up}; }}"));
    fault(&room, "./bob", "next_game", &["= resign", "left from the last game"]);
}

#[test]
fn an_agent_that_exits_between_games_is_fit_with_a_note() {
    let room = Room::new();
    room.agent("ann", "[ $command = clear_board ] && [ -n \"$tries\" ] && exit");
    assert_says(&fit(&room, "./ann")["notes"], &["exits between games"]);
}

/// Nim with five sticks, whose referee lists no moves, and `./ann`, who takes one stick after running `on_go`.
fn room_with_unlisted_moves(on_go: &str) -> Room {
    let room = Room::new();
    let referee = r#"#!/bin/sh
while read -r line; do case $line in
    *hello*) echo '{"title":"Nim","hidden":false}' ;;
    *start*) taken=0; echo '{"turn":0,"view":"0"}' ;;
    *) taken=$((taken + 1))
       [ $taken = 5 ] && echo '{"winner":0}' || echo "{\"turn\":$((taken % 2)),\"view\":\"$taken\"}" ;;
esac; done
"#;
    room.script("referee", referee);
    let cases = format!("new) seat=$rest ;; go) {on_go}; echo 1 ;;");
    room.script("ann", &format!("#!/bin/sh\nwhile read -r word rest; do case $word in {cases} esac; done\n"));
    room
}

#[test]
fn an_agent_plays_itself_from_both_seats_if_the_referee_lists_no_moves() {
    let report = fit(&room_with_unlisted_moves("true"), "./ann --game custom --referee ./referee");
    assert_eq!(report["notes"], Value::Array(Vec::new()));
    let room = room_with_unlisted_moves("[ $seat = 1 ] && { echo 'KeyError: 1' >&2; exit 3; }");
    fault(&room, "./ann --game custom --referee ./referee", "second_seat", &["KeyError: 1", "go 1.000"]);
}

#[test]
fn an_agent_that_the_hall_restarts_is_not_said_to_exit() {
    // The first seat wins with its first move, so the hall restarts an agent that was never asked in the second.
    let room = room_with_unlisted_moves("true");
    room.script(
        "referee",
        &room
            .read("referee")
            .replace("$taken = 5", "$taken = 1")
            .replace(r#""view":"0""#, r#""view":"0","legal":["1"]"#),
    );
    let report = report(&room, "./ann --game custom --referee ./referee");
    assert_eq!((&report["ok"], &report["notes"]), (&Value::Bool(true), &Value::Array(Vec::new())));
}

#[test]
fn a_refused_command_and_a_repeated_collision_are_faults() {
    let room = Room::new();
    room.agent("ann", "[ $command = valid ] && { echo '? what'; continue; }");
    fault(&room, "./ann", "commands", &["valid", "? what", "Obey this command"]);
    room.agent("bob", "[ $command = occupied ] && tries=$((tries - 1))");
    fault(&room, "./bob", "collisions", &["occupied", "another move"]);
    room.agent("cy", "[ $command = occupied ] && continue");
    fault(&room, "./cy", "collisions", &["occupied", "another move", "flush"]);
}

#[test]
fn an_agent_that_resigns_after_every_collision_gets_a_note() {
    let room = Room::new();
    room.agent("ann", "[ $command = occupied ] && { echo '= resign'; continue; }");
    assert_says(&report(&room, "./ann")["notes"], &["resigns after a collision"]);
}

#[test]
fn a_late_move_is_told_from_one_that_never_comes() {
    let room = Room::new();
    room.agent_on_genmove("slow", "sleep 0.5");
    fault(&room, "./slow -t 0.1 --grace 0", "time_limit", &["The move came after", "= a1"]);
    room.agent_on_genmove("stuck", "read never");
    fault(&room, "./stuck -t 0.1 --grace 0", "time_limit", &["endless loop"]);
}

#[test]
fn the_checks_own_short_limit_fails_no_agent_that_refuses_to_be_told_its_time() {
    let room = Room::new();
    let refuses = "[ $command = set_time ] && { echo '? unknown'; continue; }";
    room.agent("ann", &format!("{refuses}; [ $command = genmove ] && sleep 1.6"));
    assert_says(&fit(&room, "./ann")["notes"], &["tried again with 10 s a move"]);
}

#[test]
fn a_move_that_the_path_game_would_ignore_is_a_fault() {
    let room = Room::new();
    room.script("ann", "#!/bin/sh\nwhile read -r line; do case $line in *'#') echo 99;; esac; done\n");
    fault(&room, "./ann --game path", "first_seat", &["Starting node", "`99`", "expected a neighbour of"]);
}

#[test]
fn an_illegal_chess_move_is_a_fault() {
    let room = Room::new();
    room.engine("ann", "e2e5", "");
    fault(&room, "./ann --game chess", "first_seat", &["go movetime 1000", "bestmove e2e5", "is illegal"]);
}

#[test]
fn a_class_gets_one_table_and_one_fault_stops_nobody_else() {
    let room = Room::new();
    room.script("class/zoë; o'hara /run", &agent_text("zoe", ""));
    room.script("class/bob/run", "#!/bin/sh\necho 'no module named \x1b[2J' >&2; exit 1\n");
    room.write("class/cy/notes.txt", "sorry");
    room.write("class/__MACOSX/junk", "");
    let ended = room.run("check class --no-sandbox");
    let table = ended.stdout.split_once("submission  ").unwrap().1;
    let rows: Vec<Vec<_>> =
        table.lines().skip(1).map(|row| row.split_whitespace().take(3).collect()).collect();
    let expected = [["bob", "FAILED", "start-up"], ["cy", "FAILED", "start-up"], ["zoë;", "o'hara", "ok"]];
    assert_eq!((ended.status, &rows[..3]), (Some(1), &expected.map(Vec::from)[..]));
    assert_says(&ended.stdout, &["no module named \\u{1b}[2J", "holds no program", "1 of 3 submissions"]);

    let ended = room.run("check class --json --no-sandbox");
    assert_eq!((ended.events("check").len(), ended.events("checked")[0]["failed"].as_u64()), (3, Some(2)));
}

#[test]
fn a_folder_with_a_program_is_one_agent_and_a_missing_agent_is_wrong_usage() {
    let room = Room::new();
    room.script("ann/run", &agent_text("ann", ""));
    room.write("ann/src/notes.txt", "");
    assert_eq!(fit(&room, "ann")["name"], "ann");
    room.run("check bob.py").fails(2, &["bob.py does not exist"]);
}

#[test]
#[ignore = "needs python3 and stockfish"]
fn the_other_games_starters_and_a_real_engine_are_fit() {
    let room = Room::new();
    fit(&room, &format!("'{EXAMPLES}/teams/starter' --game path"));
    fit(&room, &format!("'{EXAMPLES}/uci_engine.py' --game chess"));
    fit(&room, &format!("'files:{EXAMPLES}/files_player.py' --game chess"));
    fit(&room, "/usr/games/stockfish --game chess");
}

#[test]
#[ignore = "needs python3, java, g++ and node"]
fn the_five_starters_build_without_warnings_are_fit_and_play_each_other() {
    let room = Room::uncapped();
    // Outside this repository, Node.js takes the file for a script and not for a module.
    for (folder, file) in [("js", "agent.js"), ("python", "agent.py")] {
        room.write(&format!("class/{folder}/{file}"), std::fs::read(format!("{EXAMPLES}/{file}")).unwrap());
    }
    for folder in ["cpp", "java", "rust"] {
        std::fs::create_dir(room.path(&format!("class/{folder}"))).unwrap();
    }
    for (tool, arguments) in [
        ("g++", format!("-Wall -Wextra -Wpedantic -Werror -o class/cpp/agent '{EXAMPLES}/agent.cpp'")),
        ("rustc", format!("-D warnings -o class/rust/agent '{EXAMPLES}/agent.rs'")),
        ("javac", format!("-Xlint:all -Werror -d . '{EXAMPLES}/Agent.java'")),
        ("jar", "cfe class/java/agent.jar Agent Agent.class".to_owned()),
    ] {
        Process::start(room.command(tool, &arguments)).end().ok();
    }
    assert_eq!(room.run("check class --json --no-sandbox").ok().events("checked")[0]["passed"], 5);
    fit(&room, &format!("'{EXAMPLES}/agent.js'"));

    let ended = room.run("local class 2 -b 7 --json --no-sandbox").ok();
    assert_eq!(ended.reasons(), ["rules"; 40]);
    assert_eq!(ended.names(), ["cpp", "java", "js", "python", "rust"]);
}

#[test]
#[ignore = "needs python3"]
fn a_missing_flush_is_found_although_the_users_python_would_hide_it() {
    let room = Room::new();
    room.write("agent.py", "import sys\nfor line in sys.stdin:\n    print('= a1')\n");
    let mut check = room.command(crate::support::HALL, "check agent.py --startup 1 -t 0.5");
    check.env("PYTHONUNBUFFERED", "1");
    assert_says(crate::support::Process::start(check).end().stdout, &["FAILED: start-up", "flush=True"]);
}

#[test]
fn an_agent_goes_by_the_same_name_in_a_check_as_in_a_local_event() {
    let room = Room::new();
    room.script("file", &agent_text("Magpie", ""));
    room.script("mute", &agent_text("mute", "if [ $command = name ]; then echo '? no'; continue; fi"));
    let agents = ["./file", "bot:random,name=dice", "./mute"];
    room.write("list", agents.join("\n"));
    let checked = agents.map(|agent| report(&room, agent)["name"].as_str().unwrap().to_owned());
    assert_eq!(checked, ["Magpie", "dice", "mute"]);
    assert_eq!(room.run("local list 1 -b 3 --json").ok().names(), checked);
}
