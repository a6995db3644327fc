//! A relay with a Kriegspiel Hex agent built in, light enough that thousands fit in one thread.

use std::io;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const SIDE: usize = 5;
const BETWEEN_ARRIVALS: Duration = Duration::from_micros(500);

pub struct Client {
    pub number: usize,
    pub thinking: Duration,
}

impl Client {
    pub async fn play(self, port: u16) -> io::Result<()> {
        // The hall limits the connections that have yet to greet it, so clients arrive one by one.
        tokio::time::sleep(BETWEEN_ARRIVALS * self.number as u32).await;
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        let (reader, mut writer) = stream.into_split();
        let (name, mut lines) =
            (format!("guest-{}", self.number), BufReader::with_capacity(1024, reader).lines());
        let mut reply = json!({"type": "hello", "version": 1, "name": name, "key": name, "relay": true});
        let (mut heard, mut commands, mut tries) = (0, 0, 0);
        loop {
            if !reply.is_null() {
                writer.write_all(format!("{reply}\n").as_bytes()).await?;
            }
            let Some(line) = lines.next_line().await? else { return Ok(()) };
            // The standings of thousands are not worth reading, nor is the hall's call to an older client.
            let message: Value = if line.len() < 4096 {
                serde_json::from_str(&line).unwrap_or(json!({"type": "welcome"}))
            } else {
                Value::Null
            };
            let kind = message["type"].as_str().unwrap_or_default();
            heard += u64::from(!matches!(kind, "welcome" | "ping" | "pong" | "ack"));
            reply = match kind {
                "bye" | "error" => return Ok(()),
                "ping" => json!({"type": "pong", "heard": heard}),
                "probe" => json!({"type": "status", "run": message["run"]}),
                "line" => {
                    let command = message["text"].as_str().unwrap_or_default();
                    let time = if command.starts_with("genmove") { self.thinking } else { Duration::ZERO };
                    tokio::time::sleep(time).await;
                    (commands, tries) = (commands + 1, tries + usize::from(command != "valid"));
                    // Every cell in turn, by a stride that shares no factor with their number.
                    let cell = (self.number + 7 * tries) % (SIDE * SIDE);
                    let text = format!("= {}{}", char::from(b'a' + (cell % SIDE) as u8), cell / SIDE + 1);
                    json!({"type": "line", "run": message["run"], "text": text, "after": commands, "us": time.as_micros() as u64})
                }
                "start" => {
                    commands = 0;
                    Value::Null
                }
                _ => Value::Null,
            };
        }
    }
}
