//! A stream of messages that survives its connections: each arrives once, and in order.
//!
//! Both ends count the messages that they receive and keep the ones that they send until the
//! other's count covers them. On a new connection each tells its count, and the other sends the rest.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};
use tokio_util::bytes::{Bytes, BytesMut};

use super::connection::{Connection, Lost, decode};
use super::wire::Message;
use crate::util::when_woken::WhenWoken;

const TICK: Duration = Duration::from_secs(1);
/// After this many silent ticks the connection is dead. Ticks are counted in place of time, so that a freeze at this
/// end is not blamed on the peer.
const DEAD_AFTER_TICKS: u32 = 6;
/// The peer is told our count each time that this many bytes have come.
const ACK_EVERY: usize = 64 * 1024;
/// With this many bytes unconfirmed, the channel asks to be given no more.
const BACKLOG_LIMIT: usize = 1 << 20;
/// Short messages are kept together in buffers of this size, so that each needs no allocation of its own.
const BUFFER_SIZE: usize = 4096;
/// The longest text of such a message, and room for the rest of it.
const SHORT_TEXT: usize = 64;
const SHORT_MESSAGE: usize = 256;

pub struct Channel {
    connection: Option<Connection>,
    unconfirmed: VecDeque<Bytes>,
    /// What is left of the newest buffer of short messages.
    buffer: BytesMut,
    confirmed: u64,
    backlog: usize,
    heard: u64,
    bytes_since_ack: usize,
    ticks: Interval,
    when_ticked: WhenWoken,
    quiet_ticks: u32,
}

impl Channel {
    pub fn new() -> Self {
        let mut ticks = interval_at(Instant::now() + TICK, TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            connection: None,
            unconfirmed: VecDeque::new(),
            buffer: BytesMut::new(),
            confirmed: 0,
            backlog: 0,
            heard: 0,
            bytes_since_ack: 0,
            ticks,
            when_ticked: WhenWoken::default(),
            quiet_ticks: 0,
        }
    }

    /// How many counted messages have arrived.
    pub fn heard(&self) -> u64 {
        self.heard
    }

    pub fn has_room(&self) -> bool {
        self.backlog < BACKLOG_LIMIT
    }

    /// Continues on a new `connection`, to a peer that has received `heard` of our messages.
    pub fn attach(&mut self, mut connection: Connection, heard: u64) {
        self.confirm(heard);
        for message in &self.unconfirmed {
            connection.share(message);
        }
        self.connection = Some(connection);
        self.quiet_ticks = 0;
    }

    pub fn detach(&mut self) -> Option<Connection> {
        self.connection.take()
    }

    /// Queues a message. It goes out while `next` is awaited.
    pub fn send(&mut self, message: &Message) {
        let line = match message {
            Message::Line { text, .. } if text.len() <= SHORT_TEXT => {
                if self.buffer.capacity() < SHORT_MESSAGE {
                    self.buffer.reserve(BUFFER_SIZE);
                }
                message.encode_in(&mut self.buffer)
            }
            _ => message.encode(),
        };
        if let Some(connection) = &mut self.connection {
            connection.share(&line);
        }
        if message.is_counted() {
            self.backlog += line.len();
            self.unconfirmed.push_back(line);
        }
    }

    /// Returns the next message, and answers pings. After an error, detach the connection. Without a connection, this
    /// waits for ever. It is cancel safe.
    pub async fn next(&mut self) -> Result<Message, Lost> {
        tokio::task::consume_budget().await;
        poll_fn(|context| self.poll_next(context)).await
    }

    fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, Lost>> {
        let Some(connection) = &mut self.connection else { return Poll::Pending };
        let Poll::Ready(line) = connection.poll_line(context) else {
            return self.poll_timeout(context).map(Err);
        };
        let line = line?;
        let line = line.text();
        let message = decode(&line)?;
        self.quiet_ticks = 0;
        match message {
            Message::Ping { heard } => {
                self.confirm(heard);
                self.send(&Message::Pong { heard: self.heard });
            }
            Message::Pong { heard } | Message::Ack { heard } => self.confirm(heard),
            _ if message.is_counted() => self.count(line.len()),
            _ => {}
        }
        Poll::Ready(Ok(message))
    }

    fn poll_timeout(&mut self, context: &mut Context<'_>) -> Poll<Lost> {
        while self.quiet_ticks < DEAD_AFTER_TICKS {
            ready!(self.when_ticked.poll(context, |context| self.ticks.poll_tick(context)));
            self.quiet_ticks += 1;
        }
        Poll::Ready(Lost::Dead(TICK * (DEAD_AFTER_TICKS - 1)))
    }

    fn count(&mut self, bytes: usize) {
        self.heard += 1;
        self.bytes_since_ack += bytes;
        if self.bytes_since_ack >= ACK_EVERY {
            self.bytes_since_ack = 0;
            self.send(&Message::Ack { heard: self.heard });
        }
    }

    fn confirm(&mut self, heard: u64) {
        while self.confirmed < heard
            && let Some(line) = self.unconfirmed.pop_front()
        {
            self.confirmed += 1;
            self.backlog -= line.len();
        }
    }
}
