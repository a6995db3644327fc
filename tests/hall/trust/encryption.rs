//! What a listener, or someone who poses as the server, gets to see of a client with a token.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::spawn;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use voprf::{BlindedElement, EvaluationElement, OprfClient, OprfServer, Ristretto255};

use crate::support::{PATIENCE, Room, Socket, assert_says, free_port};

const LONG: &str = "mh0123456789abcdef0123456789abcdef";

fn room() -> Room {
    let room = Room::new();
    room.write("class.csv", format!("name,token\nann,teapot\nbob,{LONG}\n"));
    room
}

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

/// A proxy that keeps every byte.
#[derive(Default)]
struct Tap {
    bytes: Mutex<Vec<u8>>,
    /// Changes one bit of what next goes to the server.
    spoils: AtomicBool,
}

impl Tap {
    fn open(server: u16) -> (Arc<Self>, u16) {
        let (tap, listener) = (Arc::<Self>::default(), TcpListener::bind("127.0.0.1:0").unwrap());
        let opened = (tap.clone(), listener.local_addr().unwrap().port());
        spawn(move || {
            for near in listener.incoming().take(100).flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", server)) else { continue };
                tap.clone().carry(near.try_clone().unwrap(), far.try_clone().unwrap(), true);
                tap.clone().carry(far, near, false);
            }
        });
        opened
    }

    fn carry(self: Arc<Self>, mut from: TcpStream, mut to: TcpStream, is_to_server: bool) {
        to.set_nodelay(true).unwrap();
        spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(size @ 1..) = from.read(&mut buffer) {
                self.bytes.lock().unwrap().extend(&buffer[..size]);
                buffer[size - 1] ^= u8::from(is_to_server && self.spoils.swap(false, Ordering::Relaxed));
                let _closed = to.write_all(&buffer[..size]);
            }
            to.shutdown(Shutdown::Both)
        });
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }
}

/// Either end of a connection, made by hand from docs/reference/protocol.md.
struct End(BufReader<TcpStream>);

impl End {
    fn over(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    fn connect(port: u16) -> Self {
        Self::over(TcpStream::connect(("127.0.0.1", port)).unwrap())
    }

    fn say(&mut self, message: Value) {
        let _closed = self.0.get_mut().write_all(format!("{message}\n").as_bytes());
    }

    /// The next message, or null once the other end has closed.
    fn hear(&mut self) -> Value {
        let mut line = String::new();
        while matches!(self.0.read_line(&mut line), Ok(1..)) && line == "name\n" {
            line.clear();
        }
        if line.is_empty() { Value::Null } else { serde_json::from_str(&line).expect(&line) }
    }

    /// The function's output for `token` and whether its tag is listed, if the server answers.
    fn look_up(&mut self, token: &str, short: bool) -> Option<(Vec<u8>, bool)> {
        let input = hash(token);
        let asked = OprfClient::<Ristretto255>::blind(input.as_bytes(), &mut rand_core::OsRng).unwrap();
        self.say(
            json!({"type": "lookup", "short": short, "blinded": hex::encode(asked.message.serialize())}),
        );
        let element = hex::decode(self.hear()["element"].as_str()?).unwrap();
        let evaluated = EvaluationElement::deserialize(&element).unwrap();
        let output = asked.state.finalize(input.as_bytes(), &evaluated).unwrap().to_vec();
        let is_listed = bytes(&self.hear()["tags"]).chunks(8).any(|tag| *tag == output[..8]);
        Some((output, is_listed))
    }

    /// Ends the handshake and greets. Returns the first encrypted text, or the server's refusal.
    fn greet(&mut self, tag: &[u8], key: &[u8], hello: Value) -> String {
        let builder = snow::Builder::new("Noise_NNpsk0_25519_ChaChaPoly_SHA256".parse().unwrap());
        let builder = builder.prologue(b"matchhall 1").unwrap().psk(0, key.try_into().unwrap()).unwrap();
        let (mut noise, mut buffer) = (builder.build_initiator().unwrap(), vec![0; 1 << 16]);
        let size = noise.write_message(&[], &mut buffer).unwrap();
        self.say(json!({"type": "encrypt", "tag": hex::encode(tag), "noise": hex::encode(&buffer[..size])}));
        let answer = self.hear();
        if answer["type"] != "encrypt" {
            return answer.to_string();
        }
        noise.read_message(&bytes(&answer["noise"]), &mut buffer).unwrap();
        let mut noise = noise.into_transport_mode().unwrap();
        let size = noise.write_message(format!("{hello}\n").as_bytes(), &mut buffer).unwrap();
        self.0.get_mut().write_all(&[&(size as u16).to_be_bytes(), &buffer[..size]].concat()).unwrap();
        let mut length = [0; 2];
        self.0.read_exact(&mut length).unwrap();
        let mut frame = vec![0; u16::from_be_bytes(length).into()];
        self.0.read_exact(&mut frame).unwrap();
        let size = noise.read_message(&frame, &mut buffer).unwrap();
        String::from_utf8_lossy(&buffer[..size]).into_owned()
    }

    /// Greets as a relay with `token`, and returns the session that it is given.
    fn session(port: u16, token: &str, session: &Value) -> Value {
        let mut end = Self::connect(port);
        let (output, _) = end.look_up(token, token.len() < 32).unwrap();
        let hello = json!({"type": "hello", "version": 1, "relay": true, "session": session});
        let text = end.greet(&output[..8], &output[32..], hello);
        serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap()["session"].take()
    }
}

fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

#[test]
fn a_listener_reads_no_token_and_no_move_with_a_roster_or_without() {
    let secrets = ["teapot", LONG, &hash("teapot"), &hash(LONG)];
    let play = ["hello", "welcome", "genmove", "\"line\""];
    for (roster, tokens) in [("--roster class.csv", true), ("", true), ("", false)] {
        let room = room();
        let (server, port) = room.serve(&format!("2 2 -b 3 {roster}"));
        let (tap, port) = Tap::open(port);
        let clients = ["teapot", LONG].map(|token| {
            room.client(
                port,
                &if tokens { format!("bot:random --token {token}") } else { "bot:random".into() },
            )
        });
        assert_eq!(server.end().ok().reasons(), ["rules"; 4]);
        for client in clients {
            assert_eq!(client.end().ok().stderr.contains("has no roster"), tokens && roster.is_empty());
        }
        let heard = tap.text();
        assert_eq!(secrets.map(|secret| heard.contains(secret)), [false; 4]);
        assert_eq!(play.map(|word| heard.contains(word)), [!tokens; 4]);
    }
}

#[test]
fn a_server_without_the_token_is_refused_and_is_sent_nothing_that_depends_on_it() {
    let (room, listener) = (room(), TcpListener::bind("127.0.0.1:0").unwrap());
    let secret = OprfServer::<Ristretto255>::new(&mut rand_core::OsRng).unwrap();
    let guesses =
        ["kettle", "cup"].map(|guess| hex::encode(&secret.evaluate(hash(guess).as_bytes()).unwrap()[..8]));
    let clock = json!({"limit": {"time": 1.0}, "grace": 0.5, "startup": 1.0});
    let welcome =
        json!({"type": "welcome", "version": 1, "session": "s", "heard": 0, "game": "khex", "clock": clock});
    let mut questions = Vec::new();
    for (answer, complaint) in [
        (Value::Null, "not on this server's roster"),
        (welcome, "is no Matchhall server"),
        (json!({"type": "forgotten"}), "is no Matchhall server"),
        (json!({"type": "error", "text": "expected a greeting such as this"}), "the token was not sent"),
        (json!({"type": "error", "text": "use plain text"}), "turned this client away"),
    ] {
        let client = room.client(listener.local_addr().unwrap().port(), "bot:random --token teapot");
        let mut impostor = End::over(listener.accept().unwrap().0);
        let question = impostor.hear();
        assert_eq!(question, json!({"type": "lookup", "short": true, "blinded": question["blinded"]}));
        if answer.is_null() {
            let blinded = BlindedElement::deserialize(&bytes(&question["blinded"])).unwrap();
            let element = hex::encode(secret.blind_evaluate(&blinded).serialize());
            impostor.say(json!({"type": "evaluated", "element": element}));
            impostor.say(json!({"type": "tags", "tags": guesses.concat()}));
            assert_eq!(impostor.hear(), json!({"type": "unlisted"}));
        } else {
            impostor.say(answer);
        }
        assert_eq!(impostor.hear(), Value::Null);
        client.end().fails(1, &[complaint]);
        assert!(!questions.contains(&question));
        questions.push(question);
    }
}

#[test]
fn a_client_follows_a_roster_that_is_added_and_a_restart_but_not_a_server_that_drops_the_roster() {
    let (room, port) = (room(), free_port());
    room.write("c.toml", "[[event]]\nname = 'a'\n");
    let (server, _) = room.serve_on(port, "--config c.toml");
    let mut client = room.client(port, "bot:random --token teapot --name guest");
    client.await_line("Joined as guest");
    room.write("c.toml", "roster = 'class.csv'\n[[event]]\nname = 'a'\n");
    room.run("ctl reload").ok();
    client.await_line("Joined as ann");
    server.kill();
    let (server, _) = room.serve_on(port, "--config c.toml");
    client.await_line("Joined as ann");
    server.kill();
    let (_other, _) = room.serve_on(port, "2 1");
    let ended = client.end();
    assert_eq!((ended.status, ended.stdout.matches("Joined").count()), (Some(1), 3));
    assert_says(ended.stderr, &["knew the token before and now has no roster"]);
}

#[test]
fn plain_text_is_refused_under_a_roster_unless_the_organiser_allows_it() {
    let room = room();
    let config =
        |allows| format!("roster = 'class.csv'\nallow_plain_text = {allows}\n[[event]]\nname = 'a'\n");
    let greet = |port, token: &str| {
        let mut socket = Socket::connect(port);
        socket.send(format!("{}\n", json!({"type": "hello", "version": 1, "token": token, "name": "x"})));
        socket
    };
    room.write("c.toml", config(false));
    let (server, port) = room.serve("--config c.toml");
    let refusal = greet(port, "teapot").await_message("error");
    assert_says(&refusal, &["no token in plain text", "--allow-plain-text"]);
    assert_eq!(greet(port, "wrong").await_message("error"), refusal);
    room.write("c.toml", config(true));
    room.run("ctl reload").ok();
    let mut plain = greet(port, "teapot");
    assert_eq!(plain.await_message("joined")["name"], "ann");
    room.write("c.toml", config(false));
    room.run("ctl reload").ok();
    assert_eq!(plain.await_message("error"), refusal);
    server.kill();

    let (_server, port) = room.serve("2 1 --roster class.csv --allow-plain-text");
    assert_eq!(greet(port, "teapot").await_message("joined")["name"], "ann");
    let (tap, port) = Tap::open(port);
    room.client(port, &format!("bot:random --token {LONG}")).await_line("Joined as bob");
    assert!(!tap.text().contains("hello"));
}

#[test]
fn a_token_works_inside_tls_and_still_brings_the_link_to_the_page() {
    let room = room();
    let mut server =
        room.start("serve 2 1 --roster class.csv --tls --json --bind 127.0.0.1 -p 0 --web-port 0");
    let listening = server.await_event("listening");
    let (port, pin) = (listening["port"].as_u64().unwrap() as u16, listening["pin"].as_str().unwrap());
    room.client(port, "bot:random --token teapot").end().fails(1, &["this server speaks TLS"]);
    let link = room.client(port, &format!("bot:random --token teapot --pin {pin}")).await_line("/#/enter/");
    server.kill();
    let (_server, port, _) = room.host("serve 2 1 --roster class.csv -p 0");
    let again = room.client(port, "bot:random --token teapot").await_line("/#/enter/");
    assert_eq!(link.rsplit('/').next(), again.rsplit('/').next());
}

#[test]
fn a_client_made_from_the_docs_gets_in_and_a_tag_or_a_session_without_its_key_does_not() {
    let room = room();
    let (_server, port) = room.serve("2 1 --roster class.csv --reconnect 600");
    let session = End::session(port, "teapot", &Value::Null);
    assert!(session.is_string());
    assert_ne!(End::session(port, LONG, &session), session);
    let mut plain = End::connect(port);
    plain.say(json!({"type": "hello", "version": 1, "relay": true, "session": session}));
    assert_says(plain.hear(), &["needs a token"]);
    assert_eq!(End::session(port, "teapot", &session), session);

    let (output, is_listed) = End::connect(port).look_up("teapot", true).unwrap();
    assert!(is_listed);
    assert_says(End::connect(port).greet(&output[..8], &[0; 32], Value::Null), &["does not match the token"]);
    for (message, complaint) in [
        (json!({"type": "encrypt", "noise": "00".repeat(32)}), "needs a token"),
        (json!({"type": "encrypt", "tag": hex::encode(&output[..8]), "noise": "é"}), "does not match"),
        (
            json!({"type": "encrypt", "tag": hex::encode(&output[..8]), "noise": "ab".repeat(999)}),
            "does not match",
        ),
        (json!({"type": "lookup", "short": true, "blinded": "00".repeat(32)}), "no element"),
    ] {
        let mut stranger = End::connect(port);
        stranger.say(message);
        assert_says(stranger.hear(), &[complaint]);
    }
}

#[test]
fn guessing_is_held_back_and_keeps_out_neither_long_tokens_nor_a_client_whose_link_was_spoilt() {
    let room = room();
    room.agent_that_waits("ann");
    let (server, port) = room.serve("2 1 -b 2 -t 600 --roster class.csv --reconnect 600");
    let (tap, tapped) = Tap::open(port);
    let mut ann = room.client(tapped, "./ann --token teapot");
    ann.await_line("Joined as ann");
    let guess = |token: &str| End::connect(port).look_up(token, true).map(|(_, is_listed)| is_listed);
    let (output, _) = End::connect(port).look_up("teapot", true).unwrap();
    let answered = (0..1000).take_while(|number| guess(&number.to_string()) == Some(false)).count();
    assert_eq!((answered, guess("teapot")), (99, None));
    // Calling a short token long gives another function's output.
    assert_ne!(End::connect(port).look_up("teapot", false).unwrap().0, output);
    let _bob = room.client(port, &format!("bot:random --token {LONG}"));
    room.await_file("ann.waiting");
    tap.spoils.store(true, Ordering::Relaxed);
    ann.await_line("reconnected, and going on");
    assert_eq!(tap.text().matches("lookup").count(), 1);
    room.write("go", "");
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
}

#[test]
fn the_last_of_ten_thousand_short_tokens_is_found_and_one_more_is_refused() {
    let room = Room::new();
    let rows: String = (1..=10_000).map(|number| format!("n{number},t{number}\n")).collect();
    room.write("class.csv", format!("name,token\n{rows}"));
    let (_server, port) = room.serve("2 1 --roster class.csv");
    room.client(port, "bot:random --token t10000").await_line("Joined as n10000");
    room.write("class.csv", format!("name,token\n{rows}more,t0\n"));
    room.run("serve 2 1 --roster class.csv --dry-run").fails(2, &["short tokens than the limit of 10000"]);
}
