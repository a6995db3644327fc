//! One interface for the three kinds of client.

use super::channel::Channel;
use super::connection::{Connection, Lost, decode};
use super::listener::Arrival;
use super::wire::{Message, Welcome};

pub enum Peer {
    /// This client starts, stops and times its agents, and can resume after a drop.
    Relay(Channel),
    /// This client is the agent itself, such as a person with `nc` or a short script.
    Plain(Connection),
    /// KHex's client takes commands without a line end, and sends replies without their `=`.
    Older { connection: Connection, owes_reply: bool },
}

impl Peer {
    pub fn greet(Arrival { mut connection, hello, older, .. }: Arrival, welcome: &Welcome) -> Self {
        if older {
            return Self::Older { connection, owes_reply: false };
        }
        connection.queue(&Message::Welcome(Box::new(welcome.clone())).encode());
        if !hello.relay {
            return Self::Plain(connection);
        }
        let mut channel = Channel::new();
        channel.attach(connection, 0);
        Self::Relay(channel)
    }

    pub fn send(&mut self, message: Message) {
        match (self, message) {
            (Self::Relay(channel), message) => channel.send(&message),
            (_, Message::Start { .. } | Message::Stop { .. }) => {}
            (Self::Plain(connection), Message::Line { text, .. }) => {
                connection.queue(&Message::line(None, text).encode());
            }
            (Self::Plain(connection), message) => connection.share(&message.encode()),
            (Self::Older { connection, owes_reply }, Message::Line { text, .. }) => {
                connection.queue(text.as_bytes());
                *owes_reply = true;
            }
            (Self::Older { .. }, _) => {}
        }
    }

    pub async fn next(&mut self) -> Result<Message, Lost> {
        tokio::task::consume_budget().await;
        match self {
            Self::Relay(channel) => channel.next().await,
            Self::Plain(connection) => decode(&connection.next_line().await?),
            Self::Older { connection, owes_reply } => {
                let line = connection.next_line().await?;
                let sign = if std::mem::take(owes_reply) { '=' } else { '#' };
                Ok(Message::line(None, format!("{sign} {line}")))
            }
        }
    }

    pub fn has_room(&self) -> bool {
        match self {
            Self::Relay(channel) => channel.has_room(),
            Self::Plain(connection) | Self::Older { connection, .. } => connection.has_room(),
        }
    }

    pub async fn close(self) {
        let connection = match self {
            Self::Relay(mut channel) => channel.detach(),
            Self::Plain(connection) | Self::Older { connection, .. } => Some(connection),
        };
        if let Some(connection) = connection {
            connection.close().await;
        }
    }
}
