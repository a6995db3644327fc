//! A hall that may open only a few files.

use super::room;
use crate::support::{HALL, Process, Room, Socket, assert_says};

fn start_with(room: &Room, files: usize, arguments: &str) -> Process {
    room.write("cramped", format!("ulimit -n {files} && exec '{HALL}' {arguments} --json"));
    Process::start(room.command("sh", "cramped"))
}

#[test]
fn local_keeps_fewer_agents_running_and_loses_no_game_or_name() {
    let room = room();
    room.agent("ann", "");
    room.write("list", "./ann\n".repeat(40));
    let ended = start_with(&room, 100, "local list 1 -b 2 -j 2 --format swiss --rounds 2").end().ok();
    assert_eq!(ended.reasons(), ["rules"; 80]);
    assert!(!ended.stderr.contains("open files"), "{}", ended.stderr);
    assert_eq!(room.read("ann.heard").matches("name").count(), 40);
}

#[test]
fn threads_leave_room_for_the_agents() {
    let room = room();
    room.agent("ann", "");
    room.write("list", "./ann\n./ann\n");
    let ended = start_with(&room, 256, "local list 60 -b 2 -j 4 --threads 100").end().ok();
    assert_eq!(ended.reasons(), ["rules"; 120]);
    assert_says(&ended.stderr, &["only 8 threads fit in the limit of 256 open files"]);
    assert_eq!(ended.stderr.lines().count(), 1, "{}", ended.stderr);
}

#[test]
fn local_says_what_to_set_when_its_games_cannot_fit() {
    let room = room();
    room.agent("ann", "sleep 0.1");
    room.write("list", "./ann\n./ann\n");
    let mut hall = start_with(&room, 64, "local list 20 -b 2 -j 20");
    hall.await_line("40 agents in play at once need up to 232 open files, and the limit is 64; raise it");
    hall.await_line("the limit is 64, so raise it as root with `ulimit -n`");
}

#[test]
fn a_server_warns_at_once_and_then_does_not_repeat_itself() {
    let room = room();
    let mut server = start_with(&room, 64, "serve 100 1 --bind 127.0.0.1 -p 0 --no-web");
    let port = server.await_event("listening")["port"].as_u64().unwrap() as u16;
    let _idle: Vec<_> = (0..70).map(|_| Socket::connect(port)).collect();
    // It gets in only after each connection before it has failed once.
    room.client(port, "bot:random").await_line("Joined");
    server.signal(rustix::process::Signal::INT);
    let stderr = server.end().stderr;
    assert_says(&stderr, &["100 clients need up to 132 open files, and the limit is 64"]);
    assert_eq!(stderr.matches("cannot accept a connection").count(), 1, "{stderr}");
}
