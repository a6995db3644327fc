//! One side of a leg on a socket, in the bytes that existing clients expect: after the graph,
//! nothing has a line end, and each read is one message.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::task::AbortOnDropHandle;

use super::protocol::{GAME_OVER, GraphText, MoveEnds, role};
use super::rules::{PLAYER, read_graph};
use crate::agent::SocketOptions;
use crate::agent::connection::{AGENT_LINE_LIMIT, AgentError};
use crate::agent::timeout::Pipe;
use crate::game::Seat;
use crate::util::short_text::ShortText;

/// The most out-of-turn bytes that are thrown away before one turn.
const DISCARD_LIMIT: usize = 4 << 20;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// The sending half. A task takes it to send the graph, so that nobody waits for a slow reader.
enum Writer {
    Free(OwnedWriteHalf),
    Busy(AbortOnDropHandle<io::Result<OwnedWriteHalf>>),
    Closed,
}

impl Writer {
    /// Waits until the graph has been sent and the pause after it is over.
    async fn settle(&mut self) -> io::Result<()> {
        if let Self::Busy(task) = self {
            let finished = task.await;
            *self = Self::Closed;
            *self = Self::Free(finished??);
        }
        Ok(())
    }

    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.settle().await?;
        match self {
            Self::Free(half) => half.write_all(bytes).await,
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }
}

pub struct SocketPipe {
    seat: Seat,
    socket_options: SocketOptions,
    /// Gone once the game is over.
    reader: Option<OwnedReadHalf>,
    writer: Writer,
    graph: GraphText,
    /// There once the graph has been sent.
    ends: Option<MoveEnds>,
    is_turn: bool,
    received: Vec<u8>,
    /// The text so far counts as a move at this moment, after a silence of this length.
    silence: Option<(Instant, Duration)>,
    waited: Duration,
}

fn lost(error: io::Error) -> AgentError {
    let how = if error.kind() == io::ErrorKind::ConnectionReset { "reset" } else { "closed" };
    AgentError::Disconnected(format!("{how} its connection"))
}

impl SocketPipe {
    pub fn new(stream: TcpStream, seat: Seat, socket_options: SocketOptions) -> Self {
        let _reset_already = stream.set_nodelay(true);
        let (reader, writer) = stream.into_split();
        Self {
            seat,
            socket_options,
            reader: Some(reader),
            writer: Writer::Free(writer),
            graph: GraphText::default(),
            ends: None,
            is_turn: false,
            received: Vec::new(),
            silence: None,
            waited: Duration::ZERO,
        }
    }

    pub async fn settle(&mut self) -> Result<(), AgentError> {
        self.writer.settle().await.map_err(lost)
    }

    fn message(&self, text: &str) -> Vec<u8> {
        [text, if self.socket_options.lines { "\n" } else { "" }].concat().into_bytes()
    }

    async fn send_graph(&mut self, text: String) -> Result<(), AgentError> {
        let unreadable = || AgentError::Hall("was to be sent a graph that cannot be read".to_owned());
        let (graph, text) =
            spawn_blocking(move || (read_graph(&text), text + "\n")).await.map_err(|_| unreadable())?;
        self.ends = Some(MoveEnds::new(graph.map_err(|_| unreadable())?, self.seat));
        if self.seat == PLAYER {
            self.begin_turn();
            return self.writer.write(text.as_bytes()).await.map_err(lost);
        }
        if let Writer::Free(mut half) = std::mem::replace(&mut self.writer, Writer::Closed) {
            let settle = self.socket_options.settle;
            self.writer = Writer::Busy(AbortOnDropHandle::new(tokio::spawn(async move {
                half.write_all(text.as_bytes()).await?;
                sleep(settle).await;
                Ok(half)
            })));
        }
        Ok(())
    }

    /// Sends `$` and closes, in the background. The peer closes first: a reset could destroy the `$`.
    fn send_game_over(&mut self) {
        let (Some(mut reader), Ok(runtime)) = (self.reader.take(), Handle::try_current()) else { return };
        let (mut writer, game_over) =
            (std::mem::replace(&mut self.writer, Writer::Closed), self.message(GAME_OVER));
        runtime.spawn(timeout(CLOSE_TIMEOUT, async move {
            writer.write(&game_over).await?;
            drop(writer);
            tokio::io::copy(&mut (&mut reader).take(DISCARD_LIMIT as u64), &mut tokio::io::sink()).await
        }));
    }

    /// Throws away what was sent out of turn.
    fn begin_turn(&mut self) {
        let mut discarded = 0;
        while discarded < DISCARD_LIMIT
            && let Some(reader) = &self.reader
        {
            self.received.clear();
            self.received.reserve(AGENT_LINE_LIMIT);
            let Ok(size @ 1..) = reader.try_read_buf(&mut self.received) else { break };
            discarded += size;
        }
        self.received.clear();
        (self.is_turn, self.silence, self.waited) = (true, None, Duration::ZERO);
    }

    /// Reads more, unless the silence that ends the move comes first. Returns whether it did.
    async fn read_more(&mut self) -> io::Result<bool> {
        let Some(reader) = &mut self.reader else { return std::future::pending().await };
        self.received.reserve(AGENT_LINE_LIMIT.saturating_sub(self.received.len()));
        let read = reader.read_buf(&mut self.received);
        let size = match self.silence {
            Some((until, _)) => timeout_at(until, read).await.unwrap_or(Ok(0))?,
            None => read.await.and_then(|size| {
                if size > 0 { Ok(size) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
            })?,
        };
        Ok(size > 0)
    }
}

impl Pipe for SocketPipe {
    async fn send(&mut self, text: &str) -> Result<(), AgentError> {
        if text == GAME_OVER {
            self.send_game_over();
        } else if self.ends.is_some() {
            self.settle().await?;
            self.begin_turn();
            self.writer.write(&self.message(text)).await.map_err(lost)?;
        } else if role(text).is_none()
            && let Some(graph) = self.graph.push(text)
        {
            self.send_graph(graph).await?;
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<ShortText, AgentError> {
        loop {
            let has_more = self.read_more().await.map_err(lost)?;
            let text = String::from_utf8_lossy(&self.received);
            // A line end that trails the last move is no move.
            let text = text.trim_start();
            let (line, has_ended) =
                text.split_once(['\n', '\r']).map_or((text, false), |(line, _)| (line, true));
            if line.is_empty() {
                self.received.clear();
                tokio::task::yield_now().await;
                continue;
            }
            if !self.is_turn {
                let out_of_turn = text.into();
                self.received.clear();
                return Ok(out_of_turn);
            }
            let silence_to_end = match &self.ends {
                Some(ends) if has_more && !has_ended && self.received.len() < AGENT_LINE_LIMIT => {
                    ends.silence_to_end(line)
                }
                _ => Duration::ZERO,
            };
            if !silence_to_end.is_zero() {
                self.silence = Some((Instant::now() + silence_to_end, silence_to_end));
                continue;
            }
            let line = ShortText::from(line);
            self.is_turn = false;
            if let Some(ends) = &mut self.ends {
                ends.follow(&line);
            }
            self.waited =
                self.silence.take().filter(|_| !has_more).map_or(Duration::ZERO, |(_, waited)| waited);
            self.received.clear();
            return Ok(line);
        }
    }

    fn describe_stall(&self) -> String {
        "did not read from its connection".to_owned()
    }

    fn waited(&self) -> Duration {
        self.waited
    }
}

/// A side that has forfeited is told that the game is over too.
impl Drop for SocketPipe {
    fn drop(&mut self) {
        self.send_game_over();
    }
}
