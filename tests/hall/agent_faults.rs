//! Whatever an agent does, it costs only that agent, and it is told why.

use rustix::process::Signal;

use crate::support::{Ended, Room, assert_says, eventually, is_alive};

/// Plays `bad` four games against a sound agent.
fn four_games(room: &Room, flags: &str) -> Ended {
    room.agent("good", "");
    room.write("list", "./bad\n./good\n");
    room.run(&format!("local list 2 -b 3 -j 1 --json {flags}")).ok()
}

#[test]
fn a_bad_answer_forfeits_that_game_and_leaves_the_others_untouched() {
    let clean = Room::new();
    clean.agent("bad", "");
    let clean = four_games(&clean, "").games();
    for (answer, reason, words) in [
        ("= a0", "illegal", "`a0`, which is off the board; expected a cell from a1 to c3"),
        ("= z99", "illegal", "`z99`"),
        ("= banana", "protocol", "`banana`, which is no cell"),
        ("=", "protocol", "expected a cell"),
        ("? no idea", "protocol", "refused `genmove black` with `? no idea`"),
        ("= \\033[2J\\377", "protocol", "`\\u{1b}[2J"),
    ] {
        let room = Room::new();
        room.agent_once("bad", &format!("printf '{answer}\\n'; continue"));
        let games = four_games(&room, "").games();
        assert_eq!((&games[0]["winner"], &games[0]["reason"]), (&"good".into(), &reason.into()), "{answer}");
        assert_says(games[0]["detail"].as_str().unwrap(), &["bad ", words]);
        assert_eq!(games[1..], clean[1..]);
    }
}

#[test]
fn an_agent_that_exits_forfeits_with_its_status_and_is_started_anew() {
    let room = Room::new();
    // The child keeps the pipes open, and the limit is longer than the test would wait.
    room.agent_once("bad", "sleep 600 & echo Traceback >&2; exit 3");
    let ended = four_games(&room, "-t 600");
    assert_eq!(ended.reasons(), ["crash", "rules", "rules", "rules"]);
    assert_says(&ended.games()[0]["detail"], &["bad exited with status 3", "`genmove black`"]);
    assert_eq!((room.pids("bad").len(), room.pids("good").len()), (2, 1));
    assert_eq!(room.read("bad.heard").matches("boardsize 3\nset_time 600\nclear_board").count(), 2);
    assert_says(room.run("report --game-id 1").ok().stdout, &["Standard error of bad:\n  Traceback"]);
}

#[test]
fn an_agent_that_leaves_between_games_loses_nothing() {
    let room = Room::new();
    room.agent("bad", "if [ $command = clear_board ] && [ -n \"$tries\" ]; then exit; fi");
    assert_eq!(four_games(&room, "").reasons(), ["rules"; 4]);
}

#[test]
fn a_winning_move_stands_although_its_maker_then_crashes() {
    let room = Room::new();
    room.agent("bad", "if [ $command = valid ]; then exit 1; fi");
    let game = room.run("referee ./bad bot:random -b 1 --json").ok().only_game();
    assert_eq!((&game["winner"], &game["reason"]), (&"bad".into(), &"rules".into()));
}

#[test]
fn an_agent_that_hangs_times_out_and_its_late_reply_is_never_used() {
    let room = Room::new();
    room.agent_once(
        "bad",
        "trap '' TERM; until [ $(wc -l < bad.pids) = 2 ]; do sleep 0.01; done; echo '= z99'",
    );
    let ended = four_games(&room, "-t 1 --grace 0.25");
    assert_eq!(ended.reasons(), ["rules", "rules", "rules", "timeout"]);
    assert_says(
        &ended.games()[0]["detail"],
        &["bad did not answer `genmove black`", "1 s a move, plus 0.25 s"],
    );
}

#[test]
fn the_limit_covers_a_move_with_all_its_retries() {
    let room = Room::new();
    room.agent("bad", "case $command in genmove | occupied) sleep 0.2; echo '= a1'; continue; esac");
    let game = room.run("referee ./bad bot:random -b 3 -t 1 --json").ok().only_game();
    assert_eq!((&game["winner"], &game["reason"]), (&"bot:random".into(), &"timeout".into()));
}

#[test]
fn an_agent_that_tries_taken_cells_for_ever_breaks_the_protocol() {
    let room = Room::new();
    room.agent("bad", "case $command in genmove | occupied) echo '= a1'; continue; esac");
    let game = room.run("referee ./bad bot:random -b 3 --json").ok().only_game();
    assert_eq!(game["reason"], "protocol");
    assert_eq!(room.read("bad.heard").matches("occupied").count(), 180);
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_on_standard_error_is_cut_and_costs_no_memory() {
    let room = Room::new();
    room.agent_on_genmove("bad", "head -c 10000000 /dev/zero | tr '\\0' x >&2");
    room.write("list", "./bad\nbot:random\n");
    let mut hall = room.start("local list 100 -b 4 -t 60 --json");
    for _ in 0..4 {
        assert_eq!(hall.await_event("game")["reason"], "rules");
    }
    assert!(hall.peak_memory() < 60_000, "{} KiB", hall.peak_memory());
    let report = room.run("report --game-id 1").ok().stdout;
    assert_says(&report, &["bytes cut ...]"]);
    assert!(report.len() < 40_000);
}

#[test]
fn a_flood_on_standard_output_ends_at_the_limit() {
    for flood in ["yes thinking", "tr '\\0' x < /dev/zero"] {
        let room = Room::new();
        room.agent_on_genmove("bad", flood);
        assert_eq!(room.run("referee ./bad bot:random -t 0.3 --json").ok().reasons(), ["timeout"]);
        assert!(room.run("report --game-id 1").ok().stdout.len() < 200_000);
    }
}

const STUBBORN: &str = "sh -c 'trap \"\" TERM HUP INT; echo $$ >> bad.pids; : > born; exec sleep 600' & \
                        until [ -e born ]; do sleep 0.01; done; wait";

#[test]
fn no_process_outlives_an_agent_that_is_stopped() {
    let room = Room::new();
    room.agent_once("bad", STUBBORN);
    room.agent_on_genmove("slow", "sleep 600");
    room.write("list", "./bad\n./slow\n");
    let mut hall = room.start("local list 100 -t 1 --json");
    assert_eq!(hall.await_event("game")["reason"], "timeout");
    eventually("the agent and its child to die", || !room.pids("bad")[..2].iter().any(|&pid| is_alive(pid)));
    assert!(is_alive(hall.id()));
}

#[test]
fn ctrl_c_prints_the_tables_so_far_and_leaves_no_process() {
    [Signal::INT, Signal::TERM, Signal::QUIT].into_iter().for_each(stop_in_mid_game);
}

fn stop_in_mid_game(signal: Signal) {
    let room = Room::new();
    room.agent("bad", &format!("if [ \"$argument\" = white ]; then {STUBBORN}; fi"));
    room.write("list", "./bad\nbot:random\n");
    let mut hall = room.start("local list 5 -b 3 -t 600 -j 1");
    hall.await_line("Game 1:");
    room.await_file("born");
    hall.signal(signal);
    let ended = hall.end();
    assert_eq!(ended.status, Some(130));
    assert_says(ended.stdout, &["Stopped after 1 of 10 games", "Win rate", "Standings"]);
    eventually("the agent and its child to die", || !room.pids("bad").into_iter().any(is_alive));
}

#[test]
fn an_agent_that_never_flushes_is_told_to() {
    let room = Room::new();
    room.agent("buffered", "");
    let game = room.run("referee './buffered | sort' bot:random -t 0.1 --startup 0 --json").ok().only_game();
    assert_eq!(game["reason"], "timeout");
    assert_says(&game["detail"], &["did not answer `boardsize 11`", "flush"]);
}

#[test]
fn a_timeout_names_the_likely_slip() {
    for (deed, words) in
        [("printf '= a1'", "wrote `= a1` without a line end"), ("echo a1", "`a1`, is no reply")]
    {
        let room = Room::new();
        room.agent_on_genmove("bad", &format!("{deed}; continue"));
        assert_says(&room.run("referee ./bad bot:random -t 0.5 --json").ok().only_game()["detail"], &[words]);
    }
}

#[test]
fn an_agent_gets_time_to_start_before_its_first_command_counts() {
    let room = Room::new();
    room.agent("slow", "");
    let ended = room.run("referee 'sleep 2; exec ./slow' bot:random -b 3 -t 0.5 --json").ok();
    assert_eq!(
        (ended.reasons(), ended.names()),
        (vec!["rules".into()], vec!["bot:random".into(), "slow".into()])
    );
}

#[test]
fn one_that_fails_on_hearing_valid_loses_and_leaves_its_opponent_in_step() {
    let room = Room::new();
    room.agent("ann", "if [ $command = valid ]; then exit 3; fi");
    room.agent("bob", "");
    let game = room.run("referee ./ann ./bob -b 3 --json").ok().only_game();
    assert_eq!([&game["winner"], &game["reason"]], ["bob", "crash"]);
    assert!(room.read("bob.heard").ends_with("genmove white\noccupied \nvalid \n"));
}
