//! Plain Hex over GTP, and SGF.

use serde_json::json;

use crate::support::{Room, assert_says};

/// Writes an agent that answers `genmove` with `moves` in turn, and refuses `set_time`.
fn scripted(room: &Room, name: &str, moves: &str, hook: &str) {
    let genmove = format!("set -- {moves}; shift ${{asked:-0}}; asked=$((asked + 1)); echo \"= $1\"");
    room.agent(
        name,
        &format!(
            "{hook}\ncase $command in genmove) {genmove}; continue;; set_time) echo '? no'; continue;; esac"
        ),
    );
}

/// What an agent was told in its first game.
fn heard(room: &Room, name: &str) -> String {
    let text = room.read(&format!("{name}.heard"));
    text.split_once("clear_board \n").unwrap().1.lines().map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn each_agent_hears_the_others_moves_with_their_colours() {
    let room = Room::new();
    scripted(&room, "ann", "A1 a2", "");
    scripted(&room, "bob", "b1", "");
    let game = room.run("referee ./ann ./bob --game hex -b 2 --json").ok().only_game();
    assert_eq!((&game["winner"], &game["moves"]), (&json!("ann"), &json!(["a1", "b1", "a2"])));
    assert_eq!(heard(&room, "ann"), "genmove black; play white b1; genmove black");
    assert_eq!(heard(&room, "bob"), "play black a1; genmove white");
    assert_says(
        room.run("export sgf").ok().stdout,
        &["(;FF[4]GM[11]", "SZ[2]PB[ann]PW[bob]RE[B+]", ";B[a1] ;W[b1] ;B[a2])"],
    );
}

#[test]
fn swapping_pieces_mirrors_the_stone_whatever_the_agent_calls_it() {
    for word in ["swap", "SWAP-PIECES", "swap-sides"] {
        let room = Room::new();
        scripted(&room, "ann", "b1 a1", "");
        scripted(&room, "bob", &format!("{word} b2"), "");
        let game = room.run("referee ./ann ./bob --game hex -b 2 --swap pieces --json").ok().only_game();
        assert_eq!(
            (&game["winner"], &game["moves"]),
            (&json!("bob"), &json!(["b1", "swap-pieces", "a1", "b2"]))
        );
        assert_eq!(heard(&room, "ann"), "genmove black; clear_board; play white a2; genmove black");
        assert!(heard(&room, "bob").ends_with("clear_board; play white a2; play black a1; genmove white"));
        assert_says(room.run("export sgf").ok().stdout, &["RE[W+]", ";B[b1] ;W[swap-pieces] ;B[a1] ;W[b2])"]);
    }
}

#[test]
fn swapping_sides_changes_the_colours_and_not_the_seats() {
    let room = Room::new();
    scripted(&room, "ann", "b1 a1", "[ \"$argument\" = 'white swap-sides' ] && { echo '? what'; continue; }");
    scripted(&room, "bob", "swap-pieces b2", "");
    let game = room.run("referee ./ann ./bob --game hex -b 2 --swap sides --json").ok().only_game();
    assert_eq!((&game["winner"], &game["players"]), (&json!("bob"), &json!(["ann", "bob"])));
    assert!(
        heard(&room, "ann")
            .ends_with("play black b1; play white swap-sides; play white swap-pieces; genmove white")
    );
    assert!(heard(&room, "bob").ends_with("clear_board; play black b1; play white a1; genmove black"));
    assert_says(
        room.run("export sgf").ok().stdout,
        &["PB[bob]PW[ann]RE[B+]", ";B[b1] ;W[swap-sides] ;W[a1] ;B[b2])"],
    );
}

#[test]
fn a_wrong_move_forfeits_and_the_record_keeps_it_as_text() {
    for (moves, flags, reason, node) in [
        ("a1", "", "illegal", ";W[forfeit]C[bob answered `a1`, which is taken"),
        ("swap", "", "illegal", "not allowed without --swap"),
        ("c3 swap", "--swap pieces", "illegal", "only as the second move"),
        ("'x]\\'", "", "protocol", r"`x\]\\`"),
        ("resign", "", "resign", ";W[resign]"),
    ] {
        let room = Room::new();
        scripted(&room, "ann", "a1 b1", "");
        scripted(&room, "bob", moves, "");
        let game = room.run(&format!("referee ./ann ./bob --game hex -b 3 {flags} --json")).ok().only_game();
        assert_eq!((&game["winner"], &game["reason"]), (&json!("ann"), &json!(reason)));
        assert_says(room.run("export sgf").ok().stdout, &[node, "RE[B+"]);
    }
}

#[test]
fn set_up_commands_follow_every_start_from_a_file_or_a_client() {
    let room = Room::new();
    room.agent("ann", "case $command in nonsense) echo '? no'; continue;; genmove) exit;; esac");
    let commands = "setup = ['param max_time {time}', 'nonsense']";
    room.write(
        "list.toml",
        format!("[[entrant]]\nagent = './ann'\n{commands}\n[[entrant]]\nagent = 'bot:random'\n"),
    );
    let ended = room.run("local list.toml 1 --game hex -b 3 -t 1.5").ok();
    assert_says(ended.stderr, &["ann refused the set-up command `nonsense`"]);
    assert_eq!(
        room.read("ann.heard").matches("set_time 1.5\nparam max_time 1.5\nnonsense \nclear_board").count(),
        2
    );

    let (server, port) = room.serve("2 1 --game hex -b 3 -t 2");
    let clients = ["./ann --setup 'param max_time {time}' --setup nonsense", "bot:random"]
        .map(|words| room.client(port, words));
    server.end().ok();
    assert_eq!(room.read("ann.heard").matches("param max_time 2\n").count(), 2);
    assert_says(clients.into_iter().next().unwrap().end().stdout, &["your agent refused the set-up command"]);
}

#[test]
fn a_person_can_swap() {
    let room = Room::new();
    scripted(&room, "ann", "b1 a1", "");
    let mut game = room.start("play ./ann --game hex -b 2 --swap sides");
    game.type_in("b1\nswap\nb2\n");
    assert_says(
        game.end().ok().stdout,
        &["You may answer swap", "it is taken", "You are Black", "human wins"],
    );
}

#[test]
fn a_kriegspiel_record_names_its_collisions_and_escapes_names() {
    let room = Room::new();
    room.agent("ann", r"[ $command = name ] && { printf '%s\n' '= a]\b'; continue; }");
    room.run("referee ./ann ./ann -b 2").ok();
    assert_says(room.run("export sgf").ok().stdout, &[r"PB[a\]\\b]", ";B[a1] ;W[b1]C[ran into a1]"]);
}
