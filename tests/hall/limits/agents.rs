//! What agents and referee programs say, and how many of them are kept running.

use std::time::{Duration, Instant};

use super::{KIB, nested, room};
use crate::support::{Room, agent_text, assert_says, eventually, is_alive};

/// Writes `./referee`, which answers each move by running `on_move`.
fn referee(room: &Room, on_move: &str) {
    let text = format!(
        r#"#!/bin/sh
echo $$ >> referee.pids
while read -r line; do case $line in
    *hello*) echo '{{"title":"Nim","hidden":false}}' ;;
    *start*) echo '{{"turn":0,"view":"","legal":["1"]}}' ;;
    *) {on_move} ;;
esac; done"#
    );
    room.script("referee", &text);
}

#[test]
fn a_line_a_transcript_and_standard_error_are_cut() {
    let room = room();
    let flood = "head -c 300000000 /dev/zero >&2; head -c 20000000 /dev/zero | tr '\\0' x; echo; seq 50000";
    room.agent_once("loud", flood);
    assert_eq!(room.run("referee ./loud bot:random -b 2 -t 60 --json").ok().reasons(), ["rules"]);
    let game = room.run("report --game-id 1 --json").ok().only_game();
    let [transcript, stderr] = ["transcripts", "stderr"].map(|key| game[key][0].as_str().unwrap());
    assert_eq!(transcript.lines().map(|line| line.matches('x').count()).max(), Some(8 * KIB));
    assert_says(transcript, &["bytes cut ...]", "< 50000"]);
    assert_eq!(transcript.len() / KIB, 128);
    assert_says(stderr, &[&format!("[... {} bytes cut ...]", 300_000_000 - 16 * KIB)]);
}

#[test]
fn an_engine_may_offer_any_number_of_options_and_the_first_are_remembered() {
    let room = room();
    let offer = "seq 100000 | sed 's/.*/option name o& type check default true/'";
    room.engine("ann", "", &format!("[ $command = uci ] && {offer}"));
    let options = "--option o1024=true --option o1025=true";
    let ended = room.run(&format!("referee ./ann bot:random --game chess --startup 60 {options}")).ok();
    let is_missed = |option| ended.stderr.contains(&format!("ann has no option `{option}`"));
    assert_eq!(["o1024", "o1025"].map(is_missed), [false, true]);
}

#[test]
fn slow_starters_take_turns_on_the_cores() {
    let (room, began) = (room(), Instant::now());
    room.script("slow", "#!/bin/sh\necho $$ >> slow.pids\nexec sleep 60\n");
    room.write("list", "./slow\n".repeat(8));
    let _hall = room.start("local list 1 --startup 600");
    eventually("all to start", || room.pids("slow").len() == 8);
    let turns = 8usize.div_ceil(std::thread::available_parallelism().unwrap().get()) as u32;
    assert!(began.elapsed() >= Duration::from_millis(300) * (turns - 1));
}

#[test]
fn no_game_starts_while_too_many_wait_to_be_stored() {
    let room = room();
    room.agent("ann", "");
    room.write("list", "./ann\nbot:random\n");
    let mut hall = room.start("local list 1000000 -b 1 -j 1 --json");
    hall.await_event("game");
    let database = rusqlite::Connection::open(room.path("matchhall-data/matchhall.db")).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    hall.await_line("games cannot be stored");
    let stored: usize = database.query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap();
    let waiting = room.read("ann.heard").matches("clear_board").count() - stored;
    assert!((1..=512).contains(&waiting), "{waiting}");
}

#[test]
fn a_files_program_finds_a_thousand_of_its_own_files() {
    let room = room();
    (0..1100).for_each(|number| room.write(&format!("ann/own{number}"), ""));
    room.script("ann/run", &format!("#!/bin/sh\nls > '{}'\n", room.path("seen").display()));
    room.run("referee ann bot:random --game chess --dialect files").ok();
    assert_eq!(
        room.read("seen").lines().filter(|name| name.starts_with("own") || *name == "run").count(),
        1000
    );
}

#[test]
fn a_script_from_windows_is_mended_only_if_it_is_small() {
    let room = room();
    for (size, is_mended) in [(100 * KIB - 1, true), (100 * KIB, false)] {
        let script = agent_text("ann", "").replace('\n', "\r\n");
        room.script("ann", &format!("{script}{}", "#".repeat(size - script.len())));
        assert_eq!(room.run("referee ./ann bot:random -b 2 --json").ok().reasons() == ["rules"], is_mended);
    }
}

#[test]
fn only_so_many_agents_are_kept_between_games() {
    let room = room();
    room.agent_that_waits("ann");
    room.write("list", "./ann\n".repeat(50));
    let _hall = room.start("local list 1 -b 2 -j 1 -t 600");
    room.await_file("ann.waiting");
    assert!(room.pids("ann").len() >= 50);
    eventually("the idle to end", || {
        room.pids("ann").into_iter().filter(|&pid| is_alive(pid)).count() <= 32 + 2
    });
}

#[test]
fn with_many_jobs_twice_as_many_agents_are_kept() {
    let room = room();
    room.agent("ann", "");
    // No game starts while the last entrant withholds its name.
    room.agent("mute", "continue");
    room.write("list", "./ann\n".repeat(60) + "./mute\n");
    let _hall = room.start("local list 1 -b 2 -j 20 --startup 600");
    let alive = || room.pids("ann").into_iter().filter(|&pid| is_alive(pid)).count();
    eventually("the idle to end", || room.pids("ann").len() == 60 && alive() <= 40);
    assert_eq!(alive(), 40);
}

#[test]
fn only_so_many_referees_are_kept_between_games() {
    let room = room();
    let wait = |file| format!("until [ -e {file} ]; do sleep 0.2; done");
    // The first to be asked holds its game, and so the event, open.
    let on_move = format!(
        r#"echo >> asked; mkdir once 2> /dev/null && {}; {}; echo '{{"winner":0}}'"#,
        wait("never"),
        wait("go")
    );
    referee(&room, &on_move);
    let mut hall = room.start("local two 35 -j 70 --game custom --referee ./referee --startup 80 --json");
    eventually("every game", || room.read("asked").len() == 70);
    room.write("go", "");
    (0..69).for_each(|_| drop(hall.await_event("game")));
    eventually("the rest to end", || {
        room.pids("referee").into_iter().filter(|&pid| is_alive(pid)).count() == 64 + 1
    });
    hall.signal(rustix::process::Signal::TERM);
    room.write("never", "");
    hall.end();
}

#[test]
fn a_referees_answers_have_a_depth_and_a_total_size() {
    let (room, long) = (room(), "x".repeat(60_000));
    for (answer, status, words) in [
        (format!(r#"{{"turn":0,"view":"","legal":{}}}"#, nested(30_000)), 1, "recursion limit"),
        (format!(r#"{{"turn":0,"view":"{long}","legal":["1"]}}"#), 1, "64 MiB of answers"),
        (format!(r#"{{"retry":"{long}"}}"#), 0, "refused 35 times"),
    ] {
        room.write("answer", answer + "\n");
        referee(&room, "cat answer");
        let ended = room.run("referee bot:random bot:random --game custom --referee ./referee");
        assert_eq!(ended.status, Some(status), "{ended:?}");
        assert_says(ended.stdout + &ended.stderr, &[words]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn both_programs_raise_their_limit_on_open_files() {
    use rustix::process::{Resource, getrlimit};

    use crate::support::{CLIENT, HALL, Process};

    let room = room();
    let start = |program, arguments: &str| {
        Process::start(
            room.command("sh", &format!(r#"-c 'ulimit -S -n 64; exec "$0" "$@"' '{program}' {arguments}"#)),
        )
    };
    let mut server = start(HALL, "serve 2 1 --json --no-web --bind 127.0.0.1 -p 0");
    let port = server.await_event("listening")["port"].take();
    let client = start(CLIENT, &format!("127.0.0.1 {port} bot:random"));
    server.await_event("joined");
    let most = getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX).min(65_536);
    for process in [server, client] {
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", process.id())).unwrap();
        let soft = limits.split("Max open files").nth(1).unwrap().split_whitespace().next();
        assert_eq!(soft, Some(&*most.to_string()));
    }
}
