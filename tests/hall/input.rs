//! Arguments and files as people really give them.

use std::net::TcpListener;

use crate::support::{Room, agent_text, assert_says};

#[test]
fn wrong_arguments_get_one_line_and_status_2() {
    let room = Room::new();
    room.write("empty", "\n# nobody\n");
    room.write("one", "bot:random\n");
    for (arguments, words) in [
        ("referee bot:random bot:random -b 0", "from 1 to 26"),
        ("referee bot:random bot:random -b 27", "from 1 to 26"),
        ("referee bot:random bot:random -t -1", "expected seconds"),
        ("referee bot:random bot:random -t nan", "expected seconds"),
        ("referee bot:random bot:random --game go", "expected one of khex"),
        ("referee bot:random bot:genius", "it has bot:random, bot:mcts"),
        ("referee bot:random bot:mcts,depth=3", "no setting `depth=3`"),
        ("local empty 1", "empty has 0 entrants"),
        ("local one 1", "one has 1 entrant,"),
        ("local absent 1", "absent does not exist"),
        ("local one 0", "from 1 to"),
        ("serve 1 1", "from 2 to"),
        ("report", "holds no events"),
    ] {
        room.run(arguments).fails(2, &[words]);
    }
    assert!(!room.path("matchhall-data").exists());
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Room::new()
        .run(&format!("serve 2 1 --bind 127.0.0.1 -p {port}"))
        .fails(1, &[&format!("port {port} is in use")]);
}

#[test]
fn a_missing_entrant_is_named_before_any_game() {
    let room = Room::new();
    for (entry, path) in [
        ("bots/ana.py", "bots/ana.py"),
        ("sh -e bots/ana.sh --fast", "bots/ana.sh"),
        ("my agent (1).py", "my agent (1).py"),
        ("./ana --fast 2> log", "./ana"),
        ("DEPTH=3 ./ana", "./ana"),
        ("ana,depth=3", "ana,depth=3"),
        ("ana;bob", "ana;bob"),
    ] {
        room.write("class/agents.txt", format!("bot:random\n\n{entry}\n"));
        let ended = room.run("local class/agents.txt 1");
        ended.fails(2, &["agents.txt line 3", path, "does not exist", "looked beside"]);
        assert_eq!(ended.stdout, "");
    }
    room.run("referee bot:random gone.py").fails(2, &["gone.py does not exist"]);
    room.client(1, "gone.py").end().fails(2, &["gone.py does not exist"]);
}

#[test]
fn a_list_from_windows_or_a_spreadsheet_reads_like_the_clean_one() {
    let room = Room::new();
    room.script("class/bots/zoë a.sh", &agent_text("zoe", ""));
    let play = |list: &[u8]| {
        room.write("class/list", list);
        let _first_run = std::fs::remove_dir_all(room.path("matchhall-data"));
        room.run("local class/list 1 -b 3 -j 1 --seed 1 --json").ok().stdout
    };
    let clean = play("bots/zoë a.sh\nbot:random,seed=4\n".as_bytes());
    let utf16 = "\u{feff}bots/zoë a.sh\r\nbot:random,seed=4".encode_utf16().flat_map(u16::to_le_bytes);
    for list in [
        "\u{feff}bots\\zoë a.sh\r\n\r\n  bot:random,seed=4 \t\r\n".into(),
        "Agent,,\r\n\"bots/zoë a.sh\",,\r\n,,\r\n\"bot:random,seed=4\",,\r\n".into(),
        "sep=;\n\"sh \"\"bots/zoë a.sh\"\"\";\nbot:random,seed=4;\n".into(),
        b"bots/zo\xeb a.sh\rbot:random,seed=4".to_vec(),
        utf16.collect(),
    ] {
        assert_eq!(play(&list), clean, "{}", String::from_utf8_lossy(&list));
    }
}

#[test]
fn an_agent_runs_however_it_is_handed_in() {
    let room = Room::new();
    let text = agent_text("ann", "");
    room.write("no run bit.sh", &text);
    room.script("crlf", &text.replace('\n', "\r\n"));
    room.script("no-first-line", text.split_once('\n').unwrap().1);
    room.script("folder/play", &text);
    room.write("folder/notes.txt", "");
    room.script("$(touch injected); x", &text);
    for agent in [
        "no run bit.sh",
        "crlf",
        "no-first-line",
        "folder",
        "$(touch injected); x",
        "A=1 ./folder/play 2> log",
    ] {
        let ended = room.run(&format!("referee '{agent}' bot:random -b 3 --json")).ok();
        assert_eq!((ended.reasons(), &ended.names()[0]), (vec!["rules".into()], &"ann".into()), "{agent}");
    }
    assert!(!room.path("injected").exists());
}

#[test]
fn what_cannot_be_run_is_explained() {
    let room = Room::new();
    room.write("binary", [0x7f, b'E', b'L', b'F', 0]);
    room.script("exotic", "#!/usr/bin/env no-such-language\n");
    room.script("two/a.sh", "");
    room.script("two/b.sh", "");
    for (agent, words) in
        [("binary", "chmod +x"), ("exotic", "needs `no-such-language`"), ("two", "(a.sh, b.sh)")]
    {
        room.run(&format!("referee {agent} bot:random")).fails(2, &[words]);
    }
}

#[test]
fn names_are_cleaned_and_capped_before_they_are_made_unique() {
    let room = Room::new();
    room.agent("ann", "if [ $command = name ]; then printf '= \\033[31m%0100d\\007\\n' 0; continue; fi");
    room.agent("mute", "if [ $command = name ]; then echo '? unknown command'; continue; fi");
    room.write("list", "./ann\n./ann\n./ann\n./mute\n");
    let name = format!("[31m{}", "0".repeat(36));
    let names = room.run("local list 1 -b 2 --json").ok().names();
    assert_eq!(names, [name.clone(), format!("{name}I"), format!("{name}II"), "mute".into()]);
    assert_says(room.run("report").ok().stdout, &["[31m0000~000000000II"]);
}
