//! Kriegspiel Hex on 11x11, one game at a time, beside kenjyoung/KHex.

use std::path::Path;

use crate::counts;
use crate::support::{CLIENT, Cost, HALL, Running, Scratch, compare, free_port};

const OUR_GAMES: &str = "250";
const THEIR_GAMES: &str = "50";
/// Runs one of the peer's scripts on loopback, with what it needs to start on today's Python.
const PEER: &str = "
import os, runpy, socket, sys, threading
sys.argv.pop(0)
sys.path.insert(0, os.path.dirname(sys.argv[0]))
import tournament
threading.Thread.isAlive = threading.Thread.is_alive
tournament.web_agent.lock = threading.Lock()
socket.gethostname = lambda: '127.0.0.1'
accept = socket.socket.accept
socket.socket.accept = lambda self: sys.stdout.flush() or accept(self)
runpy.run_path(sys.argv[0], run_name='__main__')
";

pub fn run(peer: Option<&Path>) {
    let agent = format!("{HALL} bot random");
    let list = format!("{agent}\n{agent}\n");
    let script = |peer: &Path, name| peer.join(name).to_string_lossy().into_owned();

    let ours = |scratch: &Scratch| {
        scratch.write("list", &list);
        let hall = scratch.start(&[HALL, "local", "list", OUR_GAMES, "-j", "1", "--json"]);
        (hall.cpu_at_exit(), scratch.moves_played())
    };
    let work = "Kriegspiel Hex, local, a stone";
    counts::print(work, ours);
    compare(work, ours, "KHex", peer, |scratch, peer| {
        scratch.write("list", &list);
        let script = script(peer, "local_tournament.py");
        their_cost(scratch, scratch.start(&["python3", "-c", PEER, &script, "list", THEIR_GAMES]))
    });

    let ours = |scratch: &Scratch| {
        let port = free_port();
        let server = scratch.start(&[
            HALL,
            "serve",
            "2",
            OUR_GAMES,
            "--no-web",
            "--bind",
            "127.0.0.1",
            "-p",
            &port,
            "--json",
        ]);
        let _clients = [(); 2].map(|()| scratch.start_helper(&[CLIENT, "127.0.0.1", &port, &agent]));
        (server.cpu_at_exit(), scratch.moves_played())
    };
    let work = "Kriegspiel Hex, over TCP, a stone";
    counts::print(work, ours);
    compare(work, ours, "KHex", peer, |scratch, peer| {
        let port = free_port();
        let [server, client] =
            ["tournament_server.py", "tournament_client.py"].map(|name| script(peer, name));
        let server = scratch.start(&["python3", "-c", PEER, &server, "2", THEIR_GAMES, "-p", &port]);
        scratch.wait_for(&server, "server address");
        let _clients =
            [(); 2].map(|()| scratch.start_helper(&["python3", &client, "127.0.0.1", &port, &agent]));
        their_cost(scratch, server)
    });
}

/// The peer prints each game's moves as one line of cells.
fn their_cost(scratch: &Scratch, peer: Running) -> Cost {
    let cpu = peer.cpu_at_exit();
    let is_cell = |word: &str| word.starts_with(char::is_lowercase) && word[1..].parse::<u8>().is_ok();
    let output = scratch.output();
    (
        cpu,
        output.lines().filter(|line| line.split(' ').all(is_cell)).map(|line| line.split(' ').count()).sum(),
    )
}
