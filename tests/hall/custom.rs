//! Games that a referee program decides.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{EXAMPLES, Room, assert_says, eventually, free_port, is_alive};

/// Nim with five sticks. `HOOK` runs on each line, and may answer it and `continue`.
const REFEREE: &str = r#"#!/bin/sh
echo $$ >> referee.pids
turn() {
    [ $sticks = 1 ] && legal='"1"' || legal='"1","2"'
    echo "{\"turn\":$1,\"view\":\"$sticks sticks\",\"views\":[\"$sticks for 0\",\"$sticks for 1\"],\"legal\":[$legal]}"
}
while IFS= read -r line; do
    printf '%s\n' "$line" >> referee.heard
    type=${line#*:\"}; type=${type%%\"*}
    seat=${line#*seat\":}; seat=${seat%%,*}
    move=${line#*move\":\"}; move=${move%\"*}
    HOOK
    case $type:$move in
        hello:*) echo '{"title":"Nim"}' ;;
        start:*) sticks=5; turn 0 ;;
        move:[12])
            sticks=$((sticks - move))
            if [ $sticks -gt 0 ]; then turn $((1 - seat)); continue; fi
            echo "{\"winner\":$seat,\"why\":\"took the last\",\"view\":\"none left\",\"views\":[\"done\",\"done\"]}" ;;
        *) echo '{"illegal":"take 1 or 2"}' ;;
    esac
done
"#;
const NIM: &str = "--game custom --referee ./referee";

/// A room with `./referee`, and the agents `./ann` and `./bob`, who always take one stick.
fn room_with(hook: &str) -> Room {
    let room = Room::new();
    room.script("referee", &REFEREE.replace("HOOK", hook));
    agent(&room, "ann", "echo 1");
    agent(&room, "bob", "echo 1");
    room.write("list.txt", "./ann\n./bob\n");
    room
}

fn on_move(deed: &str) -> String {
    format!("if [ $type = move ]; then {deed}; fi")
}

fn agent(room: &Room, name: &str, on_go: &str) {
    let body = format!(r#"echo "$word $rest" >> {name}.heard; if [ $word = go ]; then {on_go}; fi"#);
    room.script(name, &format!("#!/bin/sh\nwhile read -r word rest; do {body}; done\n"));
}

fn duel(room: &Room, flags: &str) -> Value {
    room.run(&format!("referee ./ann ./bob {NIM} --json {flags}")).ok().only_game()
}

#[test]
fn a_referee_decides_the_game_and_each_agent_hears_only_its_own_view() {
    let room = room_with("");
    let game = duel(&room, "-t 2");
    assert_eq!((&game["detail"], &game["moves"]), (&json!("ann took the last"), &json!(vec!["1"; 5])));
    eventually("the result", || room.read("bob.heard").contains("over"));
    let turn = |sticks| format!("view {sticks} for 1\nlegal 1\nlegal 2\ngo 2.000\n");
    assert_eq!(room.read("bob.heard"), format!("new 1\n{}{}view done\nover loss\n", turn(4), turn(2)));
}

#[test]
fn a_seat_may_move_again_a_try_may_be_refused_and_a_game_may_be_drawn() {
    let room = room_with(&on_move(
        r#"n=$((n + 1)); case $n in
            1) turn 0 ;; 2) echo '{"retry":"not now"}' ;; 3) turn 1 ;; *) echo '{"winner":null,"why":"at dusk"}' ;;
        esac; continue"#,
    ));
    let game = duel(&room, "");
    assert_eq!((&game["winner"], &game["detail"]), (&Value::Null, &json!("drawn at dusk")));
    assert_says(room.read("ann.heard"), &["retry not now\nview 5 for 0\nlegal 1"]);
    assert_eq!(["ann.heard", "bob.heard"].map(|file| room.read(file).matches("go ").count()), [3, 1]);
    assert_says(room.run("report --game-id 1").ok().stdout, &["1 (1) 1 1"]);
}

#[test]
fn nothing_that_an_agent_says_voids_its_game() {
    let room = room_with(
        "[ \"$move\" = boom ] && exit 1; [ \"$move\" = again ] && echo '{\"retry\":\"no\"}' && continue",
    );
    for (deed, reason, words) in [
        ("echo 3", "illegal", "ann played `3`: take 1 or 2"),
        ("echo boom", "illegal", "expected one of 1, 2"),
        ("echo again", "protocol", "refused 1001 times"),
        ("echo resign", "resign", "ann resigned"),
        (r#"echo '1","seat":1'"#, "protocol", "is no move"),
        (r"printf '1\r2\033\377\n'", "protocol", "is no move"),
        ("printf '%099999d\\n' 1", "protocol", "is no move"),
    ] {
        agent(&room, "ann", deed);
        let game = duel(&room, "-t 60");
        assert_eq!((&game["winner"], &game["reason"]), (&json!("bob"), &json!(reason)), "{deed}");
        assert_says(&game["detail"], &[words]);
    }
}

#[test]
fn a_referees_fault_voids_the_game_which_is_played_again() {
    for (deed, words) in [
        ("exit 3", "exited with status 3"),
        ("sleep 600", "gave no answer within 3 s"),
        ("echo hm; continue", "answered `hm`"),
        ("yes | tr -d '\\n'", "more than 1 MiB"),
        ("{ turn 1; turn 1; } > twice; cat twice; continue", "unasked"),
    ] {
        let room =
            room_with(&on_move(&format!("if mkdir once 2> /dev/null; then echo oops >&2; {deed}; fi")));
        let ended = room.run(&format!("local list.txt 1 {NIM} --startup 3 --json")).ok();
        assert_eq!(ended.reasons(), ["rules", "rules"]);
        assert_says(&ended.stderr, &["is void and will be played again", words, "the referee:\n  oops"]);
        eventually("the referees to end", || !room.pids("referee").into_iter().any(is_alive));
    }
}

#[test]
fn a_game_without_end_is_void() {
    let room = room_with(&on_move(
        r#"if [ -n "$endless" ] || mkdir once 2> /dev/null; then endless=yes; turn $seat; continue; fi"#,
    ));
    let ended = room.run(&format!("referee bot:random bot:random {NIM} --json")).ok();
    assert_eq!(ended.reasons(), ["rules"]);
    assert_says(&ended.stderr, &["will be played again", "must end within 100000 moves"]);
}

#[test]
fn a_game_that_always_fails_is_set_aside_until_the_referee_is_mended() {
    let room = room_with(&on_move("[ -e mended ] || exit 1"));
    let (event, single) =
        (format!("local list.txt 1 {NIM} -j 2 --json"), format!("referee ./ann ./bob {NIM} --json"));
    for (command, replays) in [(&single, 3), (&event, 6)] {
        let ended = room.run(command);
        assert_eq!((ended.status, ended.games().len()), (Some(1), 0));
        assert_eq!(ended.stderr.matches("will be played again").count(), replays);
    }
    room.write("mended", "");
    let ended = room.run(&event).ok();
    assert_says(&ended.stderr, &["Resuming"]);
    ended.assert_balanced(2, 1);
}

#[test]
fn a_missing_or_broken_referee_is_an_error_before_any_game() {
    let room = room_with("[ $type = start ] && echo '{\"turn\":0,\"view\":\"all\"}' && continue");
    let run = |flags: &str| room.run(&format!("local list.txt 1 {flags}"));
    run("--game custom").fails(2, &["needs --referee PROGRAM"]);
    run("--referee ./referee").fails(2, &["choose --game custom"]);
    run("--game custom --referee gone.py").fails(2, &["--referee: gone.py does not exist"]);
    run("--game custom --referee cat").fails(2, &["unknown field `type`"]);
    run(NIM).fails(2, &["a hidden game needs `views`"]);
    let ended = run(r#"--game custom --referee "sh -c 'echo no module >&2; exit 7'""#);
    assert_says(ended.stderr, &["exited with status 7", "\n  no module"]);
    assert!(!room.path("matchhall-data").exists());
}

#[test]
fn a_stuck_referee_holds_up_no_other_game_and_costs_no_player_time() {
    let room =
        room_with(&on_move("if mkdir once 2> /dev/null; then until [ -e go ]; do sleep 0.02; done; fi"));
    // Another game lasts until its agent's clock has run out, and so for longer than anyone's clock.
    agent(&room, "bob", "if [ -e once ] && mkdir asleep 2> /dev/null; then sleep 600; fi; echo 1");
    room.write("list.txt", "./ann\n./bob\nbot:random\n");
    let mut hall = room.start(&format!("local list.txt 2 {NIM} -j 2 --clock 2 --startup 80 --json"));
    hall.await_line(r#""reason":"timeout""#);
    room.write("go", "");
    let ended = hall.end().ok();
    ended.assert_balanced(3, 2);
    assert_eq!(ended.reasons().iter().filter(|reason| *reason != "rules").count(), 1);
}

#[test]
fn referees_are_kept_between_games_but_may_leave() {
    let room = room_with("");
    room.run(&format!("local list.txt 5 {NIM} -j 1")).ok();
    assert_eq!(room.pids("referee").len(), 2, "one is tried at the start, and one referees");
    let room = room_with("[ $type = start ] && [ -n \"$sticks\" ] && exit");
    let ended = room.run(&format!("local list.txt 2 {NIM} -j 1 --json")).ok();
    assert_eq!((ended.games().len(), &*ended.stderr), (4, ""));
}

#[test]
fn the_seed_decides_each_games_chance_and_a_pair_shares_a_seed() {
    let deals = |flags: &str| {
        let room = room_with("");
        room.run(&format!("local list.txt 3 {NIM} {flags}")).ok();
        let heard = room.read("referee.heard");
        heard.lines().filter(|line| line.contains("start")).skip(1).map(String::from).collect::<BTreeSet<_>>()
    };
    let starts = deals("--seed 1 -j 1");
    assert_eq!(starts, deals("--seed 1 -j 3"));
    assert!(starts.is_disjoint(&deals("--seed 2")));
    let different = |key| {
        let value = |line: &String| serde_json::from_str::<Value>(line).unwrap()[key].as_u64().unwrap();
        starts.iter().map(value).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(["seed", "pair_seed", "round"].map(different), [6, 3, 3]);
}

#[test]
fn stored_games_replay_without_the_referee() {
    let room = room_with("");
    duel(&room, "");
    let runs = room.pids("referee");
    assert_says(room.run("report --game-id 1").ok().stdout, &["Nim", "none left\nMoves: 1 1 1 1 1"]);
    assert_says(room.run("export csv").ok().stdout, &["ann took the last,Nim", ",1 1 1 1 1"]);
    room.run("export site -o site").ok();
    assert_says(room.read("site/data/games-1-view-second.js"), &["5 for 1", "1 for 1"]);
    let (_hall, _, web) = room.host("play --web");
    assert_eq!(web.get("games/1")["title"], "Nim");
    let frames = web.get("games/1")["frames"].take();
    let views: Vec<_> = frames.as_array().unwrap().iter().map(|frame| &frame["picture"]["text"]).collect();
    assert_eq!(views, ["5 sticks", "4 sticks", "3 sticks", "2 sticks", "1 sticks", "none left"]);
    assert_eq!(web.post("tables", json!({"game": "custom", "opponent": {"kind": "person"}})).0, 400);
    assert_eq!(room.pids("referee"), runs);
}

#[test]
fn the_public_sees_a_live_game_only_if_its_referee_hides_nothing() {
    let open = r#"[ $type = hello ] && echo '{"title":"Nim","hidden":false}' && continue"#;
    for (hook, is_shown) in [("", false), (open, true)] {
        let room = room_with(hook);
        agent(&room, "bob", ": > waiting; sleep 600");
        let (_hall, _, web) = room.host(&format!("local list.txt 1 {NIM} -j 1 -t 80"));
        room.await_file("waiting");
        for route in ["games/1", "games/1?view=first"] {
            let seen = web.get(route).to_string();
            assert_eq!(seen.contains("5 sticks") || seen.contains("5 for"), is_shown, "{seen}");
        }
        assert_says(web.bearing(&room.token()).get("games/1"), &["5 sticks"]);
    }
}

#[test]
fn a_server_finds_the_referee_beside_its_config_and_resumes_with_it() {
    let room = room_with("");
    room.script("club/nim", &room.read("referee"));
    room.write("club/hall.toml", "[[event]]\nname = 'nim'\ngame = 'custom'\nreferee = 'nim'\nentrants = 2\n");
    agent(&room, "ann", ": > waiting; until [ -e go ]; do sleep 0.02; done; echo 1");
    let (server, port) = room.serve_on(free_port(), "--config club/hall.toml");
    let clients = ["./ann", "bot:random"].map(|agent| room.client(port, agent));
    room.await_file("waiting");
    server.kill();
    room.write("go", "");
    let (mut server, _) = room.serve_on(port, "--config club/hall.toml");
    for _ in 0..2 {
        assert_eq!(server.await_event("game")["reason"], "rules");
    }
    drop(clients);
}

#[test]
fn a_person_plays_in_the_terminal_and_a_slip_costs_nothing() {
    let room = room_with("");
    let mut hall = room.start(&format!("play ./bob {NIM} --first"));
    hall.type_in("7\n1\n1\n1\n");
    assert_says(hall.end().ok().stdout, &["5 for 0", "expected one of 1, 2", "human took the last"]);
}

#[test]
#[ignore = "needs python3"]
fn the_connect_four_starter_beats_the_random_bot() {
    let room = Room::new();
    let example = format!("{EXAMPLES}/connect4");
    let ended = room
        .run(&format!("local {example}/agents.txt 20 --game custom --referee {example}/referee.py --json"))
        .ok();
    assert_eq!(ended.reasons(), ["rules"; 40]);
    assert!(ended.standings()["agent"][0] > 25, "{:?}", ended.standings());
}

#[test]
#[ignore = "needs python3"]
fn connect_four_knows_its_lines_a_full_column_and_a_full_board() {
    for (moves, detail) in [
        ("1212121", "ann connected four"),
        ("1122334", "ann connected four"),
        ("12233434474", "ann connected four"),
        ("76655454414", "ann connected four"),
        ("1111111", "ann played `1`"),
        ("121212212121343434434343565656656565777777", "drawn with a full board"),
    ] {
        let room = Room::new();
        for (seat, name) in ["ann", "bob"].into_iter().enumerate() {
            let own: String = moves.chars().skip(seat).step_by(2).collect();
            agent(&room, name, &format!("n=$((n + 1)); echo {own} | cut -c $n"));
        }
        let command =
            format!("referee ./ann ./bob --game custom --referee {EXAMPLES}/connect4/referee.py --json");
        assert_says(&room.run(&command).ok().only_game()["detail"], &[detail]);
    }
}

/// A referee that lists no moves, and dies of any text but `1` and `2`.
fn room_with_a_careless_referee(hook: &str) -> Room {
    let room = room_with("");
    let careless = REFEREE
        .replace(r#",\"legal\":[$legal]"#, "")
        .replace(r#"echo '{"illegal":"take 1 or 2"}'"#, "exit 1");
    room.script("referee", &careless.replace("HOOK", hook));
    agent(&room, "noisy", "echo thinking...; echo 1");
    agent(&room, "cy", "echo 1");
    room
}

#[test]
fn an_agent_whose_stray_line_kills_the_referee_forfeits_and_the_event_goes_on() {
    for (list, flags, games) in [
        ("./noisy\n./ann\n./bob\n./cy", "--format swiss --rounds 3 -j 1", 6),
        ("./noisy\n./ann\n./bob\n./cy", "--format knockout -j 2", 2),
        ("./noisy\n./ann", "-j 1", 2),
    ] {
        let room = room_with_a_careless_referee("");
        room.write("list.txt", list);
        let ended = room.run(&format!("local list.txt 1 {NIM} {flags} --json")).ok();
        for (name, [_, _, _, forfeits]) in ended.standings() {
            assert_eq!(forfeits, if name == "noisy" { games } else { 0 }, "{name} in {flags}");
        }
        assert_says(&ended.stdout, &["noisy played `thinking...`; the referee failed on it"]);
        assert_says(&ended.stderr, &["is forfeited by an unlisted move", "exited with status 1"]);
    }
}

#[test]
fn a_referee_that_fails_by_itself_costs_no_agent_a_game_although_it_lists_no_moves() {
    for (fault, status) in
        [("true", 1), ("[ $sticks = 1 ]", 1), ("[ $seat = 1 ]", 1), ("mkdir once 2> /dev/null", 0)]
    {
        let room = room_with_a_careless_referee(&on_move(&format!("{fault} && exit 1")));
        let ended = room.run(&format!("local list.txt 1 {NIM} -j 2 --json"));
        assert_eq!(ended.status, Some(status), "{fault}");
        assert!(ended.reasons().iter().all(|reason| reason == "rules"), "{fault}");
    }
}

#[test]
fn a_game_that_is_played_again_is_dealt_again() {
    let room = room_with(&on_move("mkdir once 2> /dev/null && exit 1"));
    agent(&room, "ann", "[ -e once ] && : > waiting && until [ -e go ]; do sleep 0.02; done; echo 1");
    let command = format!("local list.txt 1 {NIM} -j 1 --seed 1");
    let hall = room.start(&command);
    room.await_file("waiting");
    hall.kill();
    room.write("go", "");
    room.run(&command).ok();
    let heard = room.read("referee.heard");
    let starts = heard.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    // The hall's trial of the referee has the seed 0.
    let seeds: Vec<_> = starts.filter_map(|line| line["seed"].as_u64()).filter(|&seed| seed != 0).collect();
    assert_eq!((seeds.len(), BTreeSet::from_iter(&seeds).len()), (4, 4));
}

#[test]
fn a_seed_that_the_hall_chose_does_not_give_the_cards_away() {
    let room = room_with("");
    let told = room.run(&format!("local list.txt 1 {NIM} -j 1")).ok().stdout;
    let seed: String =
        told.split(", seed ").nth(1).unwrap().chars().take_while(char::is_ascii_digit).collect();
    room.run(&format!("local list.txt 1 {NIM} -j 1 --seed {seed}")).ok();
    let heard = room.read("referee.heard");
    let starts: BTreeSet<_> = heard.lines().filter(|line| line.contains("start")).collect();
    // Each run has its two games and the trial of its referee.
    assert_eq!(starts.len(), 6);
}

#[test]
fn an_agent_that_exits_after_each_game_loses_nothing_by_it() {
    let room = room_with("");
    // Through `cat`, all that it is sent is read at once, so it seems ready while it is on its way out.
    let play =
        "while read -r word rest; do case $word in go) echo 1 ;; over) sleep 0.05; kill 0 ;; esac; done";
    room.script("ann", &format!("#!/bin/sh\ncat | {play}\n"));
    room.script("bob", &format!("#!/bin/sh\n{}\n", play.replace("sleep 0.05; kill 0", "echo bye; exit")));
    assert_eq!(room.run(&format!("local list.txt 10 {NIM} -j 1 --json")).ok().reasons(), ["rules"; 20]);
    let (server, port) = room.serve(&format!("2 10 {NIM}"));
    let _clients = ["./ann", "./bob"].map(|agent| room.client(port, agent));
    assert_eq!(server.end().ok().reasons(), ["rules"; 20]);
}

#[test]
fn a_stray_line_is_the_agents_fault_even_before_the_referee_has_ruled_on_any_move() {
    let room = room_with_a_careless_referee("");
    let game = room.run(&format!("referee ./noisy ./ann {NIM} --json")).ok().only_game();
    assert_eq!((&game["winner"], &game["reason"]), (&json!("ann"), &json!("illegal")));
    let checked = room.run(&format!("check ./noisy {NIM}"));
    assert_eq!(checked.status, Some(1));
    assert_says(checked.stdout, &["print it to standard error"]);
}
