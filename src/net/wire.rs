//! The messages of the line protocol, which docs/reference/protocol.md describes. Each is one line of JSON.

use serde::{Deserialize, Serialize};
use tokio_util::bytes::{BufMut, Bytes, BytesMut};

use crate::game::clock::TimeControl;
use crate::game::{AgentSettings, Hints};
use crate::tournament::StandingsRow;
use crate::util::short_text::ShortText;

/// The protocol's version. It changes only if old clients could no longer follow.
pub const VERSION: u32 = 1;
/// The longest line, in bytes, that the server accepts.
pub const LINE_LIMIT: usize = 128 * 1024;
/// The longest line that a client accepts. It must fit large standings, or a cost of a million digits.
pub const SERVER_LINE_LIMIT: usize = 64 << 20;
/// The most games that one client plays at once.
pub const SLOT_LIMIT: u16 = 1024;

/// A run is one life of an agent, from its start to its stop. The server numbers the runs.
pub type RunId = u64;
/// The number under which a client reports an agent that it started by itself, and that exited before any run.
pub const EARLY_RUN: RunId = 0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message {
    Hello(Box<Hello>),
    Welcome(Box<Welcome>),
    /// The server will not serve this client, and closes the connection.
    Error {
        text: String,
    },
    /// Asks for a `Pong`, and says how many counted messages the sender has received.
    Ping {
        #[serde(default)]
        heard: u64,
    },
    Pong {
        #[serde(default)]
        heard: u64,
    },
    /// Confirms messages like a `Pong`, but without a `Ping` before it.
    Ack {
        heard: u64,
    },

    Start {
        run: RunId,
    },
    Stop {
        run: RunId,
    },
    /// The agent is between games, and may be kept from running until its next line.
    Idle {
        run: RunId,
    },
    /// Text for an agent, or one line from it.
    Line {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        run: Option<RunId>,
        text: ShortText,
        /// How many lines the agent had been sent when it said this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        after: Option<u64>,
        /// The microseconds since the last of those lines was sent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        us: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        next: Option<Next>,
    },
    /// Asks for a `Status`: at once, or with `ready` when the agent has read all that it was sent.
    Probe {
        run: RunId,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ready: bool,
    },
    Status {
        run: RunId,
        #[serde(default)]
        us: u64,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        stderr: String,
    },
    Exited {
        run: RunId,
        #[serde(default)]
        detail: String,
        /// The agent is running, but takes no input.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        stuck: bool,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        stderr: String,
    },

    /// The entrant has a place, under this name.
    Joined {
        name: String,
    },
    /// The web page's port, and the pass with which it shows this entrant's logs.
    Page {
        port: u16,
        pass: String,
    },
    Notice {
        text: String,
    },
    Game {
        id: u64,
        opponent: String,
        seat: String,
    },
    Result(Box<GameResult>),
    Standings {
        rows: Vec<StandingsRow>,
        /// The place of each row, from 1.
        #[serde(default)]
        places: Vec<usize>,
        /// What the places go by, in words.
        #[serde(default)]
        order: String,
        /// The rows of the withdrawn entrants, from 0.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        withdrawn: Vec<usize>,
    },
    /// From the server: the event is over. From a client: it is leaving.
    Bye,

    /// A counted message that is already encoded, so that any number of clients can share one copy of it.
    #[serde(skip)]
    Encoded(Bytes),

    /// A message of a later version, which is counted and otherwise ignored.
    #[serde(other)]
    Unknown,
}

/// What is said before the greeting, to start encryption. Bytes are written in hexadecimal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Handshake {
    /// The client asks for the key of its token, which it does not show.
    Lookup {
        short: bool,
        blinded: String,
    },
    /// The server's answer. `Tags` follows it.
    Evaluated {
        element: String,
    },
    /// The tag of every token on the roster that is short, or of every other.
    Tags {
        tags: String,
    },
    /// The server has no roster.
    Anyone,
    /// The client has not found its tag, and leaves.
    Unlisted,
    /// A message of the Noise handshake. The client's names the key, if there is one.
    Encrypt {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tag: Option<String>,
        noise: String,
    },
    /// The server has no key with that tag, so the client must look its token up again.
    Forgotten,
    Error {
        text: String,
    },
}

impl Handshake {
    /// The message as it is sent, with its line end.
    pub fn encode(&self) -> Bytes {
        encode(self)
    }

    pub fn decode(line: &str) -> Option<Self> {
        serde_json::from_str(line).ok()
    }
}

fn encode(message: &impl Serialize) -> Bytes {
    let mut line = serde_json::to_vec(message).expect("messages have only string keys");
    line.push(b'\n');
    line.into()
}

/// A line that a relay is to give its agent as soon as that has answered the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Next {
    /// How the answer starts.
    pub sign: char,
    pub text: ShortText,
}

#[derive(Deserialize)]
struct AgentLine {
    run: Option<RunId>,
    text: ShortText,
    after: Option<u64>,
    us: Option<u64>,
    next: Option<Next>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: u32,
    /// The name to enter under. Without one, the agent is asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The name to use if the agent gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The client starts and stops agents, times them, answers pings and can resume.
    pub relay: bool,
    /// The relay supports the `next` of a line.
    pub takes_next: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slots: Option<u16>,
    /// A secret of the client's choosing, by which the entrant is known again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// How the agent is to be spoken to.
    #[serde(flatten)]
    pub agent_settings: AgentSettings,
    /// The session to resume, and how many counted messages of it the client has received.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    pub heard: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub version: u32,
    /// The session that the client asked to resume, or else a new one.
    pub session: String,
    pub heard: u64,
    /// The event's name on an always-on server, to be given again after a drop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    pub game: String,
    pub clock: TimeControl,
    /// These are for a built-in bot that runs in the client.
    #[serde(default, skip_serializing_if = "Hints::is_empty")]
    pub hints: Hints,
    /// The protocol of every agent whose client has named none. It is left out if it is the game's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<String>,
}

/// A finished game, as one of its players is told of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    pub id: u64,
    /// The names of all the others at the table.
    pub opponent: String,
    pub seat: String,
    /// `win`, `loss`, `draw`, or `played` for a leg that is judged with its pair and for a game for one.
    pub result: String,
    pub reason: String,
    pub detail: String,
    /// The seat's place, at a table of more than two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl Message {
    pub fn line(run: Option<RunId>, text: impl Into<ShortText>) -> Self {
        Self::Line { run, text: text.into(), after: None, us: None, next: None }
    }

    /// Whether this belongs to the session, and is counted and sent again after a drop, rather
    /// than to the connection.
    pub fn is_counted(&self) -> bool {
        use Message::{Ack, Error, Hello, Ping, Pong, Welcome};
        !matches!(self, Hello(_) | Welcome(_) | Error { .. } | Ping { .. } | Pong { .. } | Ack { .. })
    }

    /// The message as it is sent, with its line end.
    pub fn encode(&self) -> Bytes {
        if let Self::Encoded(line) = self {
            return line.clone();
        }
        encode(self)
    }

    /// Encodes a message that is not `Encoded` into the room that an empty `buffer` has left.
    pub(super) fn encode_in(&self, buffer: &mut BytesMut) -> Bytes {
        serde_json::to_writer(buffer.writer(), self).expect("messages have only string keys");
        buffer.put_u8(b'\n');
        buffer.split().freeze()
    }

    /// Reads a line. One that does not open with `{` is a line from the agent, as a person types it.
    pub fn decode(line: &str) -> serde_json::Result<Self> {
        // To find the type, serde would first copy the whole object. Most messages are lines, so they skip that.
        if line.starts_with(r#"{"type":"line","#) {
            let AgentLine { run, text, after, us, next } = serde_json::from_str(line)?;
            return Ok(Self::Line { run, text, after, us, next });
        }
        if line.starts_with('{') { serde_json::from_str(line) } else { Ok(Self::line(None, line)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_released_message_is_read_and_written_with_all_its_fields() {
        for line in include_str!("../../tests/fixtures/interface/wire.jsonl").lines() {
            let released: serde_json::Value = serde_json::from_str(line).unwrap();
            let mut written = serde_json::to_value(Message::decode(line).unwrap()).unwrap();
            // A row may gain fields too.
            for (at, row) in
                written.get_mut("rows").and_then(|rows| rows.as_array_mut()).into_iter().flatten().enumerate()
            {
                row.as_object_mut().unwrap().retain(|key, _| released["rows"][at].get(key).is_some());
            }
            assert!(
                released.as_object().unwrap().iter().all(|(key, value)| written[key] == *value),
                "{line}\n{written}"
            );
        }
    }

    #[test]
    fn every_released_message_of_the_handshake_is_read_and_written_as_it_was() {
        for line in include_str!("../../tests/fixtures/interface/handshake.jsonl").lines() {
            assert_eq!(Handshake::decode(line).unwrap().encode(), format!("{line}\n"));
        }
    }

    #[test]
    fn unknown_fields_and_messages_are_ignored() {
        let hello = Message::decode(r#"{"version":1,"mood":{"a":[1]},"type":"hello"}"#).unwrap();
        assert_eq!(hello, Message::Hello(Box::new(Hello { version: 1, ..Hello::default() })));
        assert_eq!(Message::decode(r#"{"type":"bye","why":"tea"}"#).unwrap(), Message::Bye);
        assert_eq!(Message::decode(r#"{"type":"chat","text":"hi"}"#).unwrap(), Message::Unknown);
    }

    #[test]
    fn a_line_carries_only_the_fields_that_it_has() {
        let encoded = Message::line(Some(3), "genmove black").encode();
        assert_eq!(&encoded[..], b"{\"type\":\"line\",\"run\":3,\"text\":\"genmove black\"}\n");
    }

    #[test]
    #[cfg(feature = "server")]
    fn no_mangled_line_breaks_the_decoder() {
        use tokio_util::codec::Decoder;

        use crate::util::fuzz::fuzz;
        use crate::util::lines::LineCodec;

        let samples: Vec<_> = include_str!("../../tests/fixtures/interface/wire.jsonl").lines().collect();
        fuzz(&samples, |bytes| {
            let (mut codec, mut buffer) = (LineCodec::new(1024), BytesMut::from(bytes));
            let mut lines = std::iter::from_fn(|| codec.decode_eof(&mut buffer).unwrap());
            lines.all(|line| Message::decode(&line.text()).is_ok_and(|message| !message.encode().is_empty()))
        });
    }
}
