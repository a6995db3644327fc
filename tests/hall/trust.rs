//! Who may play, and what strangers on the port can do.

mod encryption;
mod shared_drive;

use std::time::Duration;

use crate::support::{CLIENT, Cable, Process, Room, Socket, allow_many_files, assert_says};

#[test]
fn the_token_decides_the_name_and_is_never_shown_or_stored() {
    let room = Room::new();
    room.write("class.csv", "Name;Group\r\nann;1\r\nbob;2\r\ncat;2\r\n");
    room.run("serve 2 1 --roster class.csv --bind 127.0.0.1 -p 0")
        .fails(2, &["line 2", "matchhall roster class.csv"]);
    assert_says(room.run("roster class.csv").ok().stdout, &["3 tokens"]);
    let roster = room.read("class.csv");
    let tokens: Vec<_> = roster.lines().skip(1).map(|row| row.rsplit(';').next().unwrap()).collect();
    let (mut server, port) = room.serve("2 1 -b 2 --roster class.csv --log-level trace");
    room.client(port, "bot:random --name ann").end().fails(1, &["needs a token"]);
    room.client(port, "bot:random --token wrong").end().fails(1, &["not on this server's roster"]);

    // A reload turns away someone who has been taken off the roster.
    let cat = room.client(port, &format!("bot:random --token {}", tokens[2]));
    server.await_event("joined");
    room.write("class.csv", roster.split("cat").next().unwrap());
    room.run("ctl reload").ok();
    assert_says(cat.end().stderr, &["not on this server's roster"]);
    server.await_event("left");

    room.agent("spy", "env >&2");
    room.write("token", format!("{}\r\n", tokens[0]));
    let ann = room.client(port, "./spy --token-file token --name bob -v");
    let mut bob = room.command(CLIENT, &format!("127.0.0.1 {port} ./spy -v"));
    bob.env("MATCHHALL_TOKEN", tokens[1]);
    let ends = [Process::start(bob), ann, server].map(|process| process.end().ok());
    assert_eq!(ends[2].names(), ["ann", "bob"]);
    let files = ["matchhall-data", ".matchhall-client"]
        .into_iter()
        .flat_map(|folder| room.path(folder).read_dir().unwrap());
    let kept: Vec<u8> = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let everything = format!("{ends:?}{}", String::from_utf8_lossy(&kept));
    assert_says(&everything, &["PATH=", r#"server {"type":"line","run":1,"text":"clear_board"}"#]);
    assert!(!tokens.iter().any(|token| everything.contains(token)));
}

#[test]
fn tls_admits_only_clients_that_pin_its_certificate_which_outlasts_a_restart() {
    let room = Room::new();
    let start = || {
        let mut server = room.start("serve 2 1 -b 3 --tls --json --no-web --bind 127.0.0.1 -p 0");
        let listening = server.await_event("listening");
        (server, listening["port"].as_u64().unwrap() as u16, listening["pin"].as_str().unwrap().to_owned())
    };
    let (_, _, pin) = start();
    room.run("ctl backup copy").ok();
    assert_eq!(room.read("copy/tls.pem"), room.read("matchhall-data/tls.pem"));
    let (server, port, _) = start();
    room.client(port, "bot:random").end().fails(1, &["this server speaks TLS"]);
    room.client(port, &format!("bot:random --pin {}", "0".repeat(64)))
        .end()
        .fails(1, &["does not match --pin"]);
    let clients = [(); 2].map(|()| room.client(port, &format!("bot:random --pin {pin}")));
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
    clients.into_iter().for_each(|client| drop(client.end().ok()));

    let (_plain, port) = room.serve("2 1");
    room.client(port, &format!("bot:random --pin {pin}")).end().fails(1, &["does not speak TLS"]);
}

#[test]
fn a_class_behind_one_address_gets_in_through_idle_sockets_noise_and_a_storm() {
    let room = Room::new();
    let (server, port) = room.serve("30 1 -b 2");
    allow_many_files();
    let mut idle: Vec<_> = (0..600).map(|_| Socket::connect(port)).collect();
    let storm = std::thread::spawn(move || {
        for round in 0..1000usize {
            if let Ok(mut stream) = std::net::TcpStream::connect(("127.0.0.1", port)) {
                let _closed = std::io::Write::write_all(&mut stream, &vec![round as u8; round * 200]);
            }
        }
    });
    // The oldest idle socket has made way for newer ones.
    while !idle[0].read().is_empty() {}
    let _class: Vec<_> = (0..30).map(|_| room.client(port, "bot:random")).collect();
    assert_eq!(server.end().ok().reasons(), ["rules"; 30 * 29]);
    storm.join().unwrap();
}

#[test]
fn a_client_that_asks_and_never_reads_is_dropped() {
    let room = Room::new();
    let (mut server, port) = room.serve("2 1");
    let mut deaf = Socket::connect(port);
    deaf.send("{\"type\":\"hello\",\"version\":1,\"relay\":true,\"name\":\"deaf\"}\n");
    let pings = "{\"type\":\"ping\"}\n".repeat(10_000);
    (0..100).for_each(|_| deaf.send(&pings));
    server.await_line("what is sent is not being read");
    assert_eq!(room.status()[0]["entrants"], serde_json::json!([]));
}

#[test]
fn a_clients_endless_line_costs_only_its_own_games() {
    let room = Room::new();
    let (server, port) = room.serve("3 1 -b 3 --absence 0");
    let cable = Cable::new(port, Duration::ZERO, Duration::ZERO, |text, is_to_server| {
        if is_to_server && text.contains("= a") {
            *text = "x".repeat(1 << 20);
        }
        true
    });
    room.agent("bad", "");
    let _clients =
        [room.client(cable.port, "./bad"), room.client(port, "bot:random"), room.client(port, "bot:random")];
    let standings = server.end().ok().standings();
    assert_eq!([standings["bad"][3], standings["bot:random"][3], standings["bot:randomI"][3]], [4, 0, 0]);
}
