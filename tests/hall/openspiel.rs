//! The games of OpenSpiel, and `matchhall games`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Ended, HALL, Process, Room, assert_says, eventually, free_port};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// A room with `list.txt`, which names so many random bots.
fn room_with_bots(count: usize) -> Room {
    let room = Room::uncapped();
    room.write("list.txt", (0..count).map(|n| format!("bot:random,name=bot{n}\n")).collect::<String>());
    room
}

/// Writes `./name`, which notes what it hears in `name.heard`. `on_go` may use `$last`, the last legal move.
fn agent(room: &Room, name: &str, on_go: &str) {
    let note = format!(r#"printf '%s\n' "$word $rest" >> {name}.heard"#);
    let body = format!("{note}; case $word in legal) last=$rest ;; go) {on_go} ;; esac");
    room.script(name, &format!("#!/bin/sh\nwhile read -r word rest; do {body}; done\n"));
}

const PLAY_LAST: &str = r#"echo "$last""#;

fn heard(room: &Room, name: &str, word: &str) -> Vec<String> {
    let heard = room.read(&format!("{name}.heard"));
    heard.lines().filter_map(|line| line.strip_prefix(word)?.strip_prefix(' ')).map(String::from).collect()
}

fn run_with(room: &Room, variable: &str, folder: &str, arguments: &str) -> Ended {
    let mut command = room.command(HALL, arguments);
    command.env(variable, room.path(folder));
    Process::start(command).end()
}

#[test]
fn a_missing_package_or_python_is_named_with_how_to_install_it() {
    let room = room_with_bots(2);
    let python = which::which("python3").unwrap();
    let path = std::env::var("PATH").unwrap();
    room.script("bare/python3", &format!("#!/bin/sh\nPATH='{path}' exec '{}' -S \"$@\"\n", python.display()));
    for (folder, advice) in [("bare", "OpenSpiel is not installed"), ("nowhere", "python3 is not installed")]
    {
        let advice = [advice, "pip install open-spiel"];
        run_with(&room, "PATH", folder, "local list.txt 1 --game openspiel:kuhn_poker").fails(2, &advice);
        let listed = run_with(&room, "PATH", folder, "games").ok().stdout;
        assert_says(&listed, &advice);
        assert_says(&listed, &["khex", "Chess", "set by --referee"]);
        let games = run_with(&room, "PATH", folder, "games --json").ok().events("playable");
        assert!(games.contains(&json!({"event": "playable", "game": "hex", "title": "Hex", "seats": 2})));
    }
}

#[test]
fn the_referee_imports_nothing_from_the_working_folder() {
    let room = room_with_bots(2);
    for module in ["json", "random", "linecache", "pyspiel", "sitecustomize"] {
        room.write(&format!("{module}.py"), "open('imported', 'w')");
    }
    room.run("local list.txt 1 --game openspiel:no_such_game").fails(2, &["OpenSpiel"]);
    assert!(!room.path("imported").exists());
}

#[test]
fn the_library_needs_the_name_of_a_game_and_takes_no_referee() {
    let room = room_with_bots(2);
    for (flags, words) in [
        ("openspiel", "openspiel:leduc_poker"),
        ("openspiel:", "openspiel:leduc_poker"),
        ("leduc_poker", "openspiel:NAME, not `leduc_poker`"),
        ("chess:kuhn_poker", "not `chess:kuhn_poker`"),
        ("openspiel:kuhn_poker --referee list.txt", "takes no --referee"),
    ] {
        room.run(&format!("local list.txt 1 --game {flags}")).fails(2, &[words]);
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn a_wrong_name_or_parameter_gets_one_line_with_the_nearest() {
    let room = room_with_bots(2);
    for (game, words) in [
        ("leduc_pokr", "no game `leduc_pokr`; the nearest is `leduc_poker`"),
        ("leduc_poker(player=3)", "no parameter `player`; the nearest is `players`"),
        ("misere(game=nim(pile_size=1))", "no parameter `pile_size`; the nearest is `pile_sizes`"),
        ("tic_tac_toe(size=4)", "it takes none"),
        ("leduc_poker(players=three)", "must be a whole number, not `three`"),
        ("leduc_poker(players=30)", "2 to 10 players, not 30"),
        ("leduc_poker(players=3", "expected a game such as"),
        ("go(board_size=99)", "board size up to 19"),
        ("efg_game(filename=tree.efg)", "tree.efg, which does not exist"),
        ("misere", "Missing parameter game"),
        ("mfg_garnet", "mean-field"),
        ("crossword", "does not list its legal moves"),
    ] {
        room.run(&format!("local list.txt 1 --game 'openspiel:{game}'")).fails(2, &[words]);
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn the_list_of_games_has_openspiels_with_their_seats() {
    let games = Room::uncapped().run("games --json").ok().events("playable");
    let seats = |name: &str| games.iter().find(|game| game["game"] == name).map(|game| game["seats"].clone());
    assert_eq!(
        ["2048", "skat", "python_team_dominoes", "misere", "mfg_garnet"]
            .map(|name| seats(&format!("openspiel:{name}"))),
        [Some(json!(1)), Some(json!(3)), Some(json!(4)), Some(Value::Null), None]
    );
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn openspiel_replays_our_records_of_each_kind_of_game_with_the_same_returns() {
    for (game, bots, games) in [
        ("connect_four", 2, 4),
        ("pig(winscore=20)", 2, 4),
        ("liars_dice", 2, 4),
        ("goofspiel(players=3,num_cards=5,returns_type=total_points)", 3, 12),
        ("2048", 2, 4),
        ("leduc_poker(players=3)", 3, 12),
        ("hearts", 4, 8),
        ("tarok", 3, 12),
    ] {
        let room = room_with_bots(bots);
        room.run(&format!("local list.txt 2 --game 'openspiel:{game}' --seed 1 -j 1")).ok();
        let judge = room.command("python3", &format!("{TESTS}/judge_openspiel.py {HALL} '{game}'"));
        assert_eq!(Process::start(judge).end().ok().stdout.trim(), games.to_string(), "{game}");
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn the_seed_decides_the_chance_even_where_openspiel_draws_its_own() {
    for game in ["backgammon", "negotiation"] {
        let views = |seed| {
            let room = Room::uncapped();
            agent(&room, "ann", PLAY_LAST);
            room.run(&format!("referee ./ann bot:random --game openspiel:{game} --seed {seed}")).ok();
            eventually("the result", || room.read("ann.heard").contains("\nover "));
            heard(&room, "ann", "view")
        };
        let first = views(1);
        assert_eq!(first, views(1));
        assert_ne!(first, views(2));
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn a_seat_sees_only_its_own_card_and_every_entrant_gets_the_same_cards_in_a_set() {
    let (room, names) = (Room::uncapped(), ["ann", "bob", "cid"]);
    names.iter().for_each(|name| agent(&room, name, "echo Call"));
    room.write("list.txt", "./ann\n./bob\n./cid\n");
    room.run("local list.txt 1 --game 'openspiel:leduc_poker(players=3)' -j 1").ok();
    let hands = names.map(|name| {
        let views = heard(&room, name, "view");
        let hand = |view: &String| view.split_once("[Round").expect(view).0.to_owned();
        views.iter().map(hand).collect::<BTreeSet<_>>()
    });
    assert!(hands.iter().all(|own| *own == hands[0] && own.len() == 3), "{hands:?}");
    for (seat, hand) in hands[0].iter().enumerate() {
        assert!(hand.starts_with(&format!("[Observer: {seat}][Private: ")), "{hand}");
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn a_secret_that_openspiel_puts_in_an_information_state_stays_out_of_the_view() {
    for (game, covered) in [("blackjack", "Dealer: Cards: ??"), ("python_hangman", "Letters Revealed: ___")] {
        let room = Room::uncapped();
        agent(&room, "ann", "echo resign");
        room.run(&format!("referee ./ann --game openspiel:{game} --seed 1")).ok();
        let heard = room.read("ann.heard");
        let first_turn = heard.split_once("\ngo ").unwrap().0;
        assert_says(first_turn, &[covered]);
        assert!(!first_turn.contains("Word"), "{first_turn}");
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn odd_names_a_tensor_and_noise_on_standard_output_do_not_stop_a_game() {
    let room = Room::uncapped();
    room.write("site/sitecustomize.py", include_str!("../fixtures/odd_games.py"));
    agent(&room, "ann", "echo 'twin #2'");
    let play = |game| run_with(&room, "PYTHONPATH", "site", &format!("referee ./ann --game {game} --json"));
    assert_eq!(play("openspiel:only_tensor").ok().only_game()["scores"][0].as_f64(), Some(2.0));
    let long = format!("{} #4", "x".repeat(97));
    let legal = ["#0", "twin #1", "twin #2", "Resign #3", &long, "two lines", "twin #1 #6"];
    assert_eq!(heard(&room, "ann", "legal"), legal);
    assert_eq!(heard(&room, "ann", "view")[0], "1 0 0.5");
    play("openspiel:no_view").fails(2, &["does not say what each seat may see"]);
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn the_others_play_on_when_a_seat_forfeits() {
    for (game, deed, reason) in [
        ("oh_hell(num_tricks_fixed=5)", "echo nonsense", "illegal"),
        ("goofspiel(players=3,num_cards=7)", "exit 1", "crash"),
    ] {
        let room = Room::uncapped();
        agent(&room, "ann", PLAY_LAST);
        agent(&room, "bob", deed);
        let command = format!("referee ./ann ./bob bot:random --game 'openspiel:{game}' --json");
        let line = room.run(&command).ok().only_game();
        assert_eq!(line["places"][1], 3, "{line}");
        assert_says(&line, &[reason]);
        assert_eq!(heard(&room, "ann", "go").len(), 6, "{game}");
    }
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn a_server_resumes_an_event_of_its_config_with_clients() {
    let room = Room::uncapped();
    room.write(
        "hall.toml",
        "[[event]]\nname = 'kuhn'\ngame = 'openspiel:kuhn_poker(players=3)'\nentrants = 3\n",
    );
    agent(&room, "ann", ": > waiting; until [ -e go ]; do sleep 0.02; done; echo Bet");
    let (server, port) = room.serve_on(free_port(), "--config hall.toml");
    let clients =
        ["./ann", "bot:random,name=bob", "bot:random,name=cid"].map(|agent| room.client(port, agent));
    room.await_file("waiting");
    server.kill();
    room.write("go", "");
    let (mut server, _) = room.serve_on(port, "--config hall.toml");
    for _ in 0..6 {
        assert_eq!(server.await_event("game")["reason"], "rules");
    }
    server.await_event("standings");
    drop(clients);
}

#[test]
#[ignore = "needs PyPI's open-spiel"]
fn only_the_same_game_resumes_an_event_and_reading_one_runs_no_program() {
    let room = Room::uncapped();
    let wait_in_second_game = "if [ -e hold ] && grep -q '^new 1' ann.heard && grep -q '^new 0' ann.heard; \
         then : > waiting; while [ -e hold ]; do sleep 0.02; done; fi";
    agent(&room, "ann", &format!("{wait_in_second_game}; {PLAY_LAST}"));
    room.write("list.txt", "./ann\nbot:random\n");
    room.write("hold", "");
    let command = |rows| format!("local list.txt 1 --game 'openspiel:connect_four(rows={rows})' -j 1 --json");
    let mut first_run = room.start(&command(6));
    let first_game = first_run.await_event("game");
    room.await_file("waiting");
    first_run.kill();
    std::fs::remove_file(room.path("hold")).unwrap();

    assert_eq!(room.run(&command(5)).ok().games().len(), 2);
    room.run(&command(6)).ok();
    room.script("trap/python3", "#!/bin/sh\n: > ran\n");
    let resumed = run_with(&room, "PATH", "trap", "report --event-id 1 --json").ok().games();
    assert_eq!((resumed.len(), &resumed[0]), (2, &first_game));
    assert_says(run_with(&room, "PATH", "trap", "report --game-id 1").ok().stdout, &["OpenSpiel actions"]);
    assert!(!room.path("ran").exists());
}
