//! The Python harness, which runs a student's function as an agent.

use std::fs;

use crate::course::zip;
use crate::support::{EXAMPLES, Ended, Process, Room, assert_says};

const FIRST_LEGAL: &str = "def move(view, legal, seconds):\n    return legal[0]\n";
const TURN: &str = "view a b\nview  c\nlegal 1\nlegal 2\ngo 1.500\n";

type Files = &'static [(&'static str, &'static str)];

/// Work that would lose every game, each with words that only its own message has.
const BROKEN: [(Files, &str); 14] = [
    (&[("player.py", FIRST_LEGAL), ("board.py", "")], "no file called agent.py"),
    (&[("agent.py", "x = 1\ndef move(view, legal, seconds)\n")], "agent.py line 2: SyntaxError"),
    (
        &[("agent.py", "def choose(view, legal, seconds):\n    pass\n")],
        "no function called move (it has choose)",
    ),
    (&[("agent.py", "def move(view):\n    pass\n")], "Write `def move(view, legal, seconds):`"),
    (
        &[("agent.py", "class Mine:\n    def move(view, legal, seconds):\n        pass\n")],
        "Write `def move(self, view, legal, seconds):`",
    ),
    (&[("agent.py", "name = input('Your name? ')\n")], "agent.py line 1 calls input()"),
    (&[("agent.py", "import sys\nsys.exit()\n")], "agent.py line 2 ends the program"),
    (
        &[("agent.py", "n = 0\nwhile n >= 0: n += 1\n")],
        "agent.py line 2 was still running after 1 s of loading",
    ),
    (
        &[("agent.py", "def move(view, legal, seconds):\n    while view: view = view[:]\n")],
        "agent.py line 2 was still running after 2 s on its first move",
    ),
    (
        &[
            ("agent.py", "import random\ndef move(view, legal, seconds):\n    return random.choice(legal)\n"),
            ("random.py", "print('my first program')\n"),
        ],
        "your file random.py hides Python's own module",
    ),
    (
        &[
            ("agent.py", "import json\n"),
            ("json.py", "import json\njson.dumps(1)\n"),
            ("traceback.py", "1 / 0"),
        ],
        "your file json.py hides Python's own module",
    ),
    (&[("agent.py", "def move(view, legal, seconds):\n    print(legal[0], end='')\n")], "move returned None"),
    (&[("agent.py", "def move(view, legal, seconds):\n    return 0\n")], "returned '0', which is not legal"),
    (&[("agent.py", "import no_such_library\n")], "line 1 imports no_such_library, which was not found"),
];

fn with_harness(files: &[(&str, &str)]) -> Room {
    let room = Room::uncapped();
    room.write("harness.py", fs::read(format!("{EXAMPLES}/function/harness.py")).unwrap());
    files.iter().for_each(|(name, text)| room.write(name, text));
    room
}

fn python(room: &Room, arguments: &str) -> Process {
    Process::start(room.command("python3", arguments))
}

fn play(room: &Room, arguments: &str, lines: &str) -> Ended {
    room.write("lines", lines);
    Process::start(room.command("sh", &format!("-c 'python3 {arguments} < lines'"))).end()
}

#[test]
fn a_function_is_given_the_view_the_legal_moves_the_seconds_and_the_seat_if_it_asks() {
    let agent = "def move(view, legal, seconds, seat):\n    print(repr((view, legal, seconds, seat)))\n    return int(legal.pop())\n";
    let room = with_harness(&[("bots/my-bot.v2.py", agent)]);
    let lines = format!("new 1\nnews 7\n{TURN}view last\nover win\nnew 0\n{TURN}");
    let ended = play(&room, "harness.py bots/my-bot.v2.py", &lines).ok();
    assert_eq!(ended.stdout, "2\n2\n");
    assert_eq!(ended.stderr, "('a b\\n c', ['1', '2'], 1.5, 1)\n('a b\\n c', ['1', '2'], 1.5, 0)\n");
}

#[test]
fn a_class_gets_one_instance_for_each_game_and_is_told_apart_from_its_base_and_a_board() {
    for (parameter, seat, moves) in [("", "7", "8\n9\n8\n"), (", seat", "seat", "3\n4\n2\n")] {
        let agent = format!(
            "class Board:\n    def move(self, column): pass\nclass Base:\n    def move(self, view, legal, seconds):\n        \
             self.count += 1\n        return self.count\nclass Mine(Base):\n    def __init__(self{parameter}):\n        self.count = {seat}\n"
        );
        let room = with_harness(&[("agent.py", &agent)]);
        assert_eq!(
            play(&room, "harness.py", "new 2\ngo 1\ngo 1\nover win\nnew 1\ngo 1\n").ok().stdout,
            moves
        );
    }
}

#[test]
fn whatever_prints_it_goes_to_the_log_and_a_child_cannot_read_the_protocol() {
    let agent = "import ctypes, os, sys\nprint('at import')\nos.system('cat; echo from a child')\n\
        def move(view, legal, seconds):\n    print('é', end='')\n    sys.__stdout__.write('the first stdout')\n    \
        ctypes.CDLL(None).printf(b'from C')\n    return legal[0]\n";
    let room = with_harness(&[("agent.py", agent)]);
    let mut harness = python(&room, "harness.py");
    // Nothing has been sent yet, so the import is on no clock.
    harness.await_line("from a child");
    harness.type_in(&format!("new 0\n{TURN}"));
    harness.await_line("1");
    let ended = harness.kill();
    assert_eq!(ended.stdout, "1\n");
    assert_says(ended.stderr, &["at import", "é", "the first stdout", "from C"]);
}

#[test]
fn a_traceback_begins_with_the_students_line_and_has_none_of_the_harness() {
    let agent = "def move(view, legal, seconds):\n    import board\n";
    let room = with_harness(&[("agent.py", agent), ("board.py", "\n\n1 / 0\n")]);
    let ended = play(&room, "harness.py", &format!("new 0\n{TURN}"));
    let frames: Vec<_> = ended.stderr.lines().filter(|line| line.starts_with("  File")).collect();
    assert_eq!(
        frames,
        [r#"  File "agent.py", line 2, in move"#, r#"  File "board.py", line 3, in <module>"#]
    );
    assert!(ended.stderr.ends_with("\nProblem: board.py line 3: ZeroDivisionError: division by zero\n"));
    assert_eq!((ended.status, &*ended.stdout), (Some(1), ""));
}

#[test]
fn a_move_that_is_not_listed_is_explained_and_left_to_the_referee_but_two_lines_are_never_sent() {
    let room = with_harness(&[("agent.py", "def move(view, legal, seconds):\n    return view\n")]);
    let lines = format!("new 0\nview 3\nlegal 1\ngo 1\nretry too far\n{TURN}");
    let ended = play(&room, "harness.py", &lines);
    assert_eq!((ended.status, &*ended.stdout), (Some(1), "3\n"));
    assert_says(ended.stderr, &["'3', which is not legal", "['1']", "refused: too far", r"'a b\n c', which"]);
}

#[test]
fn the_check_ends_with_one_line_that_says_what_would_lose_every_game() {
    let checks = BROKEN.map(|(files, words)| {
        let room = with_harness(files);
        room.write("first_turns.txt", "new 0\nview a\nlegal 1\ngo 1\n");
        // An installed package may import `random` as Python starts, and then no file can hide it.
        (python(&room, "-S harness.py --check --startup 1"), words, room)
    });
    for (check, words, _room) in checks {
        let ended = check.end();
        let problem = ended.stderr.lines().last().and_then(|line| line.strip_prefix("Problem: "));
        assert_says(problem.expect(&ended.stderr), &[words]);
        assert!(ended.status == Some(1) && !ended.stderr.contains("harness"), "{ended:?}");
    }
}

#[test]
fn the_check_passes_work_that_can_win_a_game() {
    let slow_library = "import time\nend = time.process_time() + 1\nwhile time.process_time() < end: pass\n";
    let agent = "import slow, threading\nthreading.Thread(target=threading.Event().wait).start()\n\
        def move(view, legal, seconds, seat):\n    return legal[0] if seat else None\n\
        if __name__ == '__main__':\n    input()\n";
    let turns = format!("# A note\nnew 0\n{TURN}new 1\n{TURN}");
    let room = with_harness(&[
        ("libraries/slow.py", slow_library),
        ("agent.py", agent),
        ("json.py", "1 / 0"),
        ("first_turns.txt", &turns),
    ]);
    let mut check = room.command("python3", "harness.py --check --startup 0.5");
    check.env("PYTHONPATH", room.path("libraries"));
    assert_says(Process::start(check).end().ok().stderr, &["Warning: your file json.py", "ready to play"]);
}

#[test]
fn a_courses_own_harness_adapts_another_kind_of_function_and_keeps_the_messages() {
    let own = "import harness, json\ndef adapt(module):\n    strategy = harness.require(module, 'strategy')\n    \
        return lambda view, legal, seconds: json.dumps(strategy(len(legal)))\nharness.main(adapt, file='team')\n";
    let room = with_harness(&[("run.py", own), ("json.py", "1 / 0"), ("team/__init__.py", "")]);
    assert_says(python(&room, "run.py --check").end().stderr, &["no function or class called strategy"]);
    room.write("team/__init__.py", "from team.player import strategy\n");
    room.write("team/player.py", "def strategy(count):\n    return 2 // count\n");
    let ended = play(&room, "run.py", &format!("new 0\n{TURN}go 1\n"));
    assert_eq!(ended.stdout, "1\n");
    assert_says(&ended.stderr, &["Problem: team/player.py line 2: ZeroDivisionError"]);
    assert!(!ended.stderr.contains("run.py"), "{ended:?}");
}

/// Adds one student's files to a download from Canvas, as they are or in a zip file.
fn hand_in(download: &mut Vec<(String, Vec<u8>)>, id: usize, files: &[(&str, &[u8])], is_zipped: bool) {
    let room = Room::new();
    zip(&room, "work.zip", files);
    let zipped = fs::read(room.path("work.zip")).unwrap();
    let uploads = if is_zipped { vec![("work.zip", &*zipped)] } else { files.to_vec() };
    for (name, bytes) in uploads {
        let upload = 9000 + download.len();
        download.push((format!("student{id}_{id}_{upload}_{name}"), bytes.to_vec()));
    }
}

/// A zip file in which `agent.py` lies inside so many zip files.
fn nested(depth: usize) -> Vec<u8> {
    let room = Room::new();
    match depth {
        1 => zip(&room, "inner.zip", &[("agent.py", FIRST_LEGAL.as_bytes())]),
        _ => zip(&room, "inner.zip", &[("inner.zip", &nested(depth - 1))]),
    }
    fs::read(room.path("inner.zip")).unwrap()
}

#[test]
#[ignore = "needs bubblewrap and the system's Python"]
fn a_class_of_150_goes_from_a_canvas_zip_to_marks_and_each_broken_submission_gets_its_own_message() {
    let room = Room::uncapped();
    room.run("new course .").ok();
    let course = (room.read("course.toml").replace("\"submissions\"", "\"submissions.zip\""))
        .replace("--check", "--check --startup 1")
        .replace("games = 5", "games = 1")
        .replace("8 of 10", "1 of 2");
    room.write("course.toml", course);
    let working = [room.read("bots/expert.py"), room.read("submissions/student2/agent.py")];
    let (mut download, mut roster, mut messages) = (Vec::new(), "Student,ID\n".to_owned(), Vec::new());
    for place in 0..150 {
        let (id, is_zipped) = (1000 + place, place % 2 == 0);
        roster += &format!("\"{id}, Student\",{id}\n");
        let broken = (place % 3 == 0).then(|| BROKEN.get(place / 3 % (BROKEN.len() + 1)));
        match broken {
            None => hand_in(&mut download, id, &[("agent.py", working[place % 3 - 1].as_bytes())], is_zipped),
            Some(None) => hand_in(&mut download, id, &[("inner.zip", &nested(8))], true),
            Some(Some((files, _))) => {
                let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
                hand_in(&mut download, id, &files, is_zipped);
            }
        }
        messages.push(broken.map(|kind| kind.map_or("zip files within zip files", |(_, words)| words)));
    }
    let files: Vec<_> = download.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    zip(&room, "submissions.zip", &files);
    room.write("class.csv", roster);

    let mut event = room.start("local course.toml --json -j 2");
    for _ in 0..400 {
        event.await_event("game");
    }
    let reasons = event.end().ok().reasons();
    assert!(reasons.len() >= 400 && reasons.iter().all(|reason| reason == "rules"), "{reasons:?}");
    let grades = room.run("export grades course.toml").ok().stdout;
    let rows: Vec<_> = csv::Reader::from_reader(grades.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 150);
    let mut passes = 0;
    for (row, message) in rows.iter().zip(messages) {
        let (mark, comment) = (row[2].parse::<f64>().unwrap(), &row[3]);
        assert_eq!(comment.contains("could not play"), message.is_some(), "{row:?}");
        assert!(message.is_none_or(|words| mark == 0.0 && comment.contains(words)), "{message:?} {row:?}");
        passes += usize::from(mark >= 4.0);
    }
    assert!(passes > 50, "{grades}");
}
