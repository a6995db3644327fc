//! An agent's connection, with a direct way to the two kinds that most moves go through.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use crate::agent::connection::{AgentConnection, AgentError, TimedLine};
use crate::agent::process::ProcessPipe;
use crate::agent::timeout::TimedPipe;
use crate::net::RemoteAgent;

/// Each call of an `async` method of `dyn AgentConnection` allocates its future. Where the type is known, none does.
pub enum KnownConnection {
    Process(Box<TimedPipe<ProcessPipe>>),
    Client(Box<RemoteAgent>),
    Other(Box<dyn AgentConnection>),
}

impl KnownConnection {
    pub fn new(connection: Box<dyn AgentConnection>) -> Self {
        let known = downcast(connection).map(Self::Process);
        known.or_else(|connection| downcast(connection).map(Self::Client)).unwrap_or_else(Self::Other)
    }

    pub async fn send(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError> {
        match self {
            Self::Process(process) => process.send_text(text, allowed).await,
            Self::Client(client) => client.send_text(text).await,
            Self::Other(other) => other.send(text, allowed).await,
        }
    }

    pub async fn receive_or_time_out(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        match self {
            Self::Process(process) => process.next_line(allowed).await,
            Self::Client(client) => client.next_line(allowed).await,
            Self::Other(other) => other.receive_or_time_out(allowed).await,
        }
    }
}

fn downcast<T: Any>(connection: Box<dyn AgentConnection>) -> Result<Box<T>, Box<dyn AgentConnection>> {
    if !(&*connection as &dyn Any).is::<T>() {
        return Err(connection);
    }
    Ok((connection as Box<dyn Any>).downcast().expect("its type has been checked"))
}

impl Deref for KnownConnection {
    type Target = dyn AgentConnection;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Process(process) => &**process,
            Self::Client(client) => &**client,
            Self::Other(other) => &**other,
        }
    }
}

impl DerefMut for KnownConnection {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Process(process) => &mut **process,
            Self::Client(client) => &mut **client,
            Self::Other(other) => &mut **other,
        }
    }
}
