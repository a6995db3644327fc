//! Round robins on one machine.

#[cfg(target_os = "linux")]
mod neighbours;

use crate::support::{Room, assert_says};

#[test]
fn every_two_play_the_same_games_from_each_seat_whatever_the_jobs() {
    for (entrants, games, jobs) in [(2, 3, 4), (3, 2, 1), (5, 2, 7), (150, 1, 8)] {
        let room = Room::new();
        room.write("list", "bot:random\n".repeat(entrants));
        room.run(&format!("local list {games} -b 2 -j {jobs} --json")).ok().assert_balanced(entrants, games);
    }
}

#[test]
fn a_seed_gives_the_same_games_whatever_the_jobs() {
    let play = |flags: &str| {
        let room = Room::new();
        room.write("list", "bot:random\nbot:random\nbot:mcts,playouts=20\n");
        let games = room.run(&format!("local list 3 -b 4 --json {flags}")).ok().games();
        let mut games: Vec<_> =
            games.iter().map(|game| format!("{} {}", game["players"], game["moves"])).collect();
        games.sort();
        games
    };
    assert_eq!(play("--seed 5 -j 1"), play("--seed 5 -j 6"));
    assert_ne!(play("--seed 5"), play("--seed 6"));
}

#[test]
fn one_entrant_plays_several_games_at_once_with_a_process_for_each() {
    let room = Room::new();
    room.agent_on_genmove("ann", "until [ $(wc -l < ann.pids) -ge 4 ]; do sleep 0.01; done");
    room.write("list", "./ann\nbot:random\n");
    assert_eq!(room.run("local list 4 -b 3 -t 60 -j 4 --json").ok().reasons(), ["rules"; 8]);
    assert_eq!(room.pids("ann").len(), 4);
}

#[test]
fn the_tables_show_each_result_from_both_sides() {
    let room = Room::new();
    room.agent("ann", "");
    room.agent("bob", "if [ \"$argument\" = black ] && mkdir once; then echo '= resign'; continue; fi");
    room.write("list", "./ann\n./bob\n");
    let shown = room.run("local list 5 -b 1").ok().stdout;
    let wins = "     ann       bob\nann  xxxxxxxx  5, 0\nbob  4, 1      xxxxxxxx\n";
    let rates = "     ann       bob\nann  xxxxxxxx  60%\nbob  40%       xxxxxxxx\n";
    assert_says(&shown, &[wins, rates, "1  ann      6      0       4         0    60%"]);
    assert!(!shown.contains(['\u{1b}', '\r']));
}

#[test]
fn fast_games_do_not_each_print_a_table() {
    let room = Room::new();
    room.write("list", "bot:random\n".repeat(40));
    let shown = room.run("local list 1 -b 1").ok().stdout;
    assert!(shown.matches("Wins, losses").count() < 20);
    assert!(shown.lines().all(|line| line.starts_with("Game") || line.len() <= 120), "{shown}");
}

#[test]
fn the_report_repeats_the_latest_event_exactly() {
    let room = Room::new();
    room.write("list", "bot:random\nbot:random\nbot:mcts,playouts=20\n");
    let first = room.run("local list 1 -b 3 --json --data kept").ok().stdout;
    let second = room.run("local list 2 -b 4 -j 3 --json --data kept").ok().stdout;
    assert_eq!(room.run("report --json --data kept").ok().stdout, second);
    assert_eq!(room.run("report --json --data kept --event-id 1").ok().stdout, first);
}
