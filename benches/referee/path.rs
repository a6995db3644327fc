//! The path game's open table, beside apsdehal/Shortest-Adversarial-Path-Architecture.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::common::{Spread, runs};
use crate::support::{Cost, HALL, Running, Scratch, USUAL_RUNS, compare, free_port, wait_until};

/// The edges of the line that the player walks. A leg has twice as many moves, less one.
const WALK: u32 = 1000;
const LEGS: usize = 30;
/// Every label has as many digits, so that no move is the start of another.
const FIRST_LABEL: u32 = 1000;
/// Makes the peer listen on loopback, at the port that ends its command line.
const ON_LOOPBACK: &str = "
const { Server } = require('net'), listen = Server.prototype.listen;
Server.prototype.listen = function () { return listen.call(this, Number(process.argv.at(-1)), '127.0.0.1'); };
";

/// A line to walk, and beside it, joined to its start, as many more edges as make up `edges`.
fn graph(edges: u32) -> String {
    let (start, end) = (FIRST_LABEL, FIRST_LABEL + WALK);
    let line = (start..end).map(|node| (node, node + 1));
    let clique = (end + 1..).flat_map(|node| (end + 1..node).map(move |other| (other, node)));
    let all = line.chain([(start, end + 1)]).chain(clique).take(edges as usize);
    let lines: String = all.map(|(a, b)| format!("{a} {b}\n")).collect();
    format!("Starting node: {start}\nEnding node: {end}\nEdges:\n{lines}")
}

pub fn run(peer: Option<&Path>) {
    let loads = (0..runs(USUAL_RUNS)).map(|_| {
        let scratch = Scratch::new();
        scratch.write("graph", &graph(235_000));
        let started = Instant::now();
        scratch.start(&[HALL, "graph", "graph"]).cpu_at_exit();
        assert!(scratch.output().contains("235000 edges"));
        started.elapsed().as_secs_f64() * 1e3
    });
    println!("Path, loading and describing 235,000 edges: {} ms", Spread::of(loads));

    for edges in [WALK, 235_000] {
        let ours = |scratch: &Scratch| {
            cost(
                scratch,
                edges,
                &[HALL, "path", "-f", "graph", "--settle", "0", "--bind", "127.0.0.1", "-p", &free_port()],
            )
        };
        compare(
            &format!("Path, {edges} edges, a move"),
            ours,
            "the Node.js server",
            peer,
            |scratch, peer| {
                scratch.write("loopback.cjs", ON_LOOPBACK);
                let server = peer.join("index.js").to_string_lossy().into_owned();
                cost(scratch, edges, &["node", "-r", "./loopback.cjs", &server, "-f", "graph", &free_port()])
            },
        );
    }
}

/// Starts a server whose last argument is its port, and plays legs at it.
fn cost(scratch: &Scratch, edges: u32, command: &[&str]) -> Cost {
    scratch.write("graph", &graph(edges));
    let server = scratch.start(command);
    scratch.wait_for(&server, "Waiting for");
    let address = format!("127.0.0.1:{}", command[command.len() - 1]);
    ((0..LEGS).map(|_| leg(&server, &address)).sum(), LEGS * (2 * WALK as usize - 2))
}

/// The server's CPU time from when both sides have the graph to just before the last move.
fn leg(server: &Running, address: &str) -> Duration {
    let mut buffer = vec![0; 1 << 16];
    let mut read = |mut stream: &TcpStream| {
        let size = stream.read(&mut buffer).unwrap();
        assert!(size > 0, "the server closed the connection");
        buffer[size.saturating_sub(2)..size].to_vec()
    };
    let [mut player, mut adversary] = [(); 2].map(|()| {
        // The peer says that it is waiting a moment before it listens.
        let mut stream = None;
        wait_until(|| {
            stream = TcpStream::connect(address).ok();
            stream.is_some()
        });
        stream.unwrap()
    });
    for side in [&player, &adversary] {
        side.set_nodelay(true).unwrap();
        side.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        while !read(side).ends_with(b"#\n") {}
    }
    let before = server.cpu();
    for node in FIRST_LABEL + 1..FIRST_LABEL + WALK {
        player.write_all(node.to_string().as_bytes()).unwrap();
        read(&adversary);
        adversary.write_all(format!("{node} {}", node + 1).as_bytes()).unwrap();
        assert_eq!(read(&player), b" 2");
    }
    let spent = server.cpu() - before;
    player.write_all((FIRST_LABEL + WALK).to_string().as_bytes()).unwrap();
    assert_eq!([read(&player), read(&adversary)], [b"$", b"$"]);
    spent
}
