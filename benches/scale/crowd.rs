//! A relay with a Kriegspiel Hex agent built in, light enough that thousands fit in one thread.
//!
//! It picks its few fields out of a line without parsing it, so that it costs little more than its system calls.

use std::io::{self, Write};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const SIDE: usize = 5;
const BETWEEN_ARRIVALS: Duration = Duration::from_micros(500);
/// Only the standings are longer, and they are not worth reading.
const LINE_LIMIT: u64 = 4096;

pub struct Client {
    pub number: usize,
    pub thinking: Duration,
}

/// The text or the number that follows `key`, which ends with its colon.
fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let value = line.split_once(key).map_or("", |(_, rest)| rest.trim_start_matches('"'));
    value.split(['"', ',', '}']).next().unwrap_or_default()
}

impl Client {
    /// Returns how many moves it has made, with those that hit a hidden stone.
    pub async fn play(self, port: u16) -> io::Result<usize> {
        // The hall limits the connections that have yet to greet it, so clients arrive one by one.
        tokio::time::sleep(BETWEEN_ARRIVALS * self.number as u32).await;
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        let (mut stream, name) = (BufReader::with_capacity(1024, stream), format!("guest-{}", self.number));
        let (mut line, mut reply) = (String::new(), Vec::new());
        writeln!(reply, r#"{{"type":"hello","version":1,"name":"{name}","key":"{name}","relay":true}}"#)?;
        let (mut heard, mut commands, mut tries, mut moves) = (0, 0, 0, 0);
        loop {
            stream.write_all(&reply).await?;
            reply.clear();
            line.clear();
            (&mut stream).take(LINE_LIMIT).read_line(&mut line).await?;
            if !line.ends_with('\n') {
                tokio::io::copy(&mut stream.into_inner(), &mut tokio::io::sink()).await?;
                return Ok(moves);
            }
            let (kind, run) = (field(&line, r#""type":"#), field(&line, r#""run":"#));
            // A line without a type is the hall's call to an older client.
            heard += u64::from(!matches!(kind, "" | "welcome" | "ping" | "pong" | "ack"));
            match kind {
                "bye" | "error" => return Ok(moves),
                "ping" => writeln!(reply, r#"{{"type":"pong","heard":{heard}}}"#)?,
                "probe" => writeln!(reply, r#"{{"type":"status","run":{run}}}"#)?,
                "start" => commands = 0,
                "line" => {
                    let command = field(&line, r#""text":"#);
                    let is_turn = command.starts_with("genmove");
                    let time = if is_turn { self.thinking } else { Duration::ZERO };
                    if !time.is_zero() {
                        tokio::time::sleep(time).await;
                    }
                    (commands, tries) = (commands + 1, tries + usize::from(command != "valid"));
                    moves += usize::from(is_turn || command == "occupied");
                    // Every cell in turn, by a stride that shares no factor with their number.
                    let cell = (self.number + 7 * tries) % (SIDE * SIDE);
                    let (column, row, us) =
                        (char::from(b'a' + (cell % SIDE) as u8), cell / SIDE + 1, time.as_micros());
                    writeln!(
                        reply,
                        r#"{{"type":"line","run":{run},"text":"= {column}{row}","after":{commands},"us":{us}}}"#
                    )?;
                }
                _ => {}
            }
        }
    }
}

/// Plays `size` clients to the end of their event, and returns how many moves they have made.
pub async fn play_all(size: usize, thinking: Duration, port: u16) -> usize {
    let clients = (0..size).map(|number| tokio::spawn(Client { number, thinking }.play(port)));
    futures::future::join_all(clients).await.into_iter().flatten().flatten().sum()
}
