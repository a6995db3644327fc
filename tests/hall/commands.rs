//! `demo`, `referee`, `play`, `bot` and `report`, and the examples.

use serde_json::json;

use crate::support::{EXAMPLES, HALL, Process, Room, assert_says};

#[test]
fn the_demo_plays_over_sockets_and_prints_both_tables() {
    let room = Room::new();
    let shown = room.run("demo").ok().stdout;
    assert_says(
        &shown,
        &["matchhall-client 127.0.0.1", "randomI joined", "Finished: 36 games", "xxxxxxxx", "Win rate"],
    );
    assert!(!shown.contains("by forfeit"));
    let report = room.run("report").ok().stdout;
    assert!(shown.ends_with(report.split_once("\n\n").unwrap().1));
}

#[test]
fn an_agent_is_sent_exactly_the_seven_commands() {
    let room = Room::new();
    room.agent("ann", "");
    room.agent("bob", "");
    let game = room.run("referee ./ann ./bob -b 2 -t 3 --json").ok().only_game();
    let expected = json!({
        "event": "game", "id": 1, "players": ["ann", "bob"], "winner": "ann", "reason": "rules",
        "detail": "ann joined top to bottom", "moves": ["a1", "b1", "a2"],
        "scores": [1.0, 0.0], "places": [1, 2], "forfeits": [],
    });
    assert_eq!(game, expected);
    assert_eq!(
        room.read("bob.heard"),
        "name \nboardsize 2\nset_time 3\nclear_board \ngenmove white\noccupied \nvalid \n"
    );
    assert!(room.read("ann.heard").ends_with("genmove black\noccupied \nvalid \n"));
}

#[test]
fn replies_are_accepted_in_every_real_spelling() {
    for reply in ["=a1\\n", "= A1\\r\\n\\r\\n", "thinking...\\n\\n=\\ta1  \\n\\n", "= a1\\nboard\\n\\n"] {
        let room = Room::new();
        room.agent_on_genmove("ann", &format!("printf '{reply}'; continue"));
        let game = room.run("referee ./ann bot:random -b 1 --json").ok().only_game();
        assert_eq!((&game["moves"], &game["winner"]), (&json!(["a1"]), &json!("ann")), "{reply}");
    }
}

#[test]
fn resigning_loses_but_is_no_forfeit() {
    let room = Room::new();
    room.agent_on_genmove("ann", "echo '= Resign'; continue");
    let ended = room.run("referee ./ann bot:random --json").ok();
    assert_eq!((ended.reasons(), ended.standings()["ann"]), (vec!["resign".into()], [0, 0, 1, 0]));
}

#[test]
fn verbose_shows_every_line_and_the_board_and_so_does_the_report() {
    let room = Room::new();
    room.agent("ann", "echo \"pondering $command\"");
    let shown = room.run("referee ./ann ./ann -b 2 -v").ok().stdout;
    assert_says(
        shown,
        &["ann > genmove black", "annI > occupied", "ann < = a1", "   a b\n 1 @ O\n  2 . .\n"],
    );
    let report = room.run("report --game-id 1").ok().stdout;
    assert_says(
        report,
        &["in brackets: a1 (a1) b1 (b1) a2", "Transcript of annI", "< pondering occupied", "> valid"],
    );
    room.run("report --game-id 2").fails(2, &["has no game 2"]);
}

#[test]
fn a_person_sees_only_known_stones_may_mistype_and_sees_all_at_the_end() {
    let room = Room::new();
    room.agent("ann", "");
    let mut hall = room.start("play ./ann -b 3 -t 0.001 --grace 5");
    hall.type_in("nonsense\nz9\n\nA1\na2\na2\nb2\nc2\n");
    let shown = hall.end().ok().stdout;
    let (during, after) = shown.split_once("The game is over").unwrap();
    assert_says(
        during,
        &["`nonsense` cannot be played", "a1 is occupied", "a2 is taken", " 1 @ . .\n  2 O O .\n"],
    );
    assert!(!during.contains("@ @"));
    assert_says(after, &[" 1 @ @ @\n  2 O O O\n", "human wins"]);
}

#[test]
fn a_person_whose_input_ends_resigns() {
    assert_eq!(Room::new().run("play bot:random --first --json").ok().reasons(), ["resign"]);
}

#[test]
fn bots_run_as_ordinary_agents() {
    let room = Room::new();
    let ended =
        room.run(&format!("referee '{HALL} bot mcts,playouts=200' '{HALL} bot random' -b 4 --json")).ok();
    assert_eq!(ended.reasons(), ["rules"]);
    assert_says(room.run("bot --list").ok().stdout, &["bot:random", "bot:mcts"]);
}

#[test]
fn mcts_keeps_to_its_time() {
    assert_eq!(
        Room::new().run("referee bot:mcts bot:random -t 0.05 --grace 2 --json").ok().reasons(),
        ["rules"]
    );
}

#[test]
fn a_game_can_be_refereed_while_a_server_has_the_data_folder() {
    let room = Room::new();
    let (_server, _) = room.serve("2 1");
    assert_says(room.run("referee bot:random bot:random").ok().stderr, &["stored in matchhall-data-2"]);
}

#[test]
fn the_rust_starter_builds_alone_and_plays() {
    let room = Room::new();
    Process::start(room.command("rustc", &format!("'{EXAMPLES}/agent.rs'"))).end().ok();
    room.write("list", "./agent\nbot:random\n");
    let ended = room.run("local list 3 -b 7 --json").ok();
    assert_eq!(ended.reasons(), ["rules"; 6]);
    assert_eq!(ended.names(), ["bot:random", "rust-starter"]);
}

#[test]
#[ignore = "needs python3"]
fn the_example_list_plays_with_the_python_starter() {
    let ended = Room::new().run(&format!("local '{EXAMPLES}/agents.txt' 1 -b 4 -t 2.5 --json")).ok();
    assert_eq!(ended.reasons(), ["rules"; 6]);
    assert_eq!(ended.names(), ["bot:random", "mcts", "python-starter"]);
}
