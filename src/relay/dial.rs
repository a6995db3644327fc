//! Reaches the server and exchanges greetings, trying again with back-off.

use std::io;
use std::time::Duration;

use anyhow::{Result, bail};
use async_trait::async_trait;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use crate::base::text::seconds;
use crate::net::{Connection, Lost};
use crate::wire::{Hello, Message, SERVER_LINE_LIMIT, Welcome};

/// An attempt that hangs is given up soon, since a new one may find the network mended.
const LONGEST_CONNECT: Duration = Duration::from_secs(2);
const LONGEST_WELCOME: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// A way to the server.
#[async_trait]
pub trait Dial: Send + Sync {
    fn address(&self) -> String;

    /// An error of kind `InvalidData` is final, and any other may pass.
    async fn connect(&self) -> io::Result<Connection>;
}

pub struct TcpDial {
    pub host: String,
    pub port: u16,
    /// Speak TLS, to a server whose certificate has this hash.
    pub pin: Option<String>,
}

#[async_trait]
impl Dial for TcpDial {
    fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }

    async fn connect(&self) -> io::Result<Connection> {
        // The name is looked up first, because a slow look-up is no reason to start again.
        let addresses: Vec<_> = tokio::net::lookup_host((self.host.as_str(), self.port)).await?.collect();
        let stream = timeout(LONGEST_CONNECT, TcpStream::connect(&addresses[..])).await??;
        stream.set_nodelay(true)?;
        match &self.pin {
            None => Ok(Connection::new(stream, SERVER_LINE_LIMIT)),
            #[cfg(feature = "tls")]
            Some(pin) => {
                let stream = timeout(LONGEST_WELCOME, crate::net::tls::connect(stream, pin)).await??;
                Ok(Connection::new(stream, SERVER_LINE_LIMIT))
            }
            #[cfg(not(feature = "tls"))]
            Some(_) => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "--pin needs a client built with --features tls",
            )),
        }
    }
}

enum Failure {
    Passing(String),
    Final(String),
}

/// Tries until the server welcomes or refuses us, or `wait` is over.
pub async fn persist(
    dial: &dyn Dial,
    hello: Hello,
    wait: Duration,
    on_first_failure: impl FnOnce(&str),
) -> Result<(Connection, Welcome)> {
    let (deadline, hello) = (Instant::now() + wait, Message::Hello(Box::new(hello)));
    let (mut pause, mut on_first_failure) = (FIRST_PAUSE, Some(on_first_failure));
    loop {
        let why = match attempt(dial, &hello).await {
            Ok(welcomed) => return Ok(welcomed),
            Err(Failure::Final(why)) => bail!("{why}"),
            Err(Failure::Passing(why)) => why,
        };
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            let (address, wait) = (dial.address(), seconds(wait));
            bail!(
                "no server answered at {address} within {wait} ({why}); check the address, or raise --wait"
            );
        }
        if let Some(say) = on_first_failure.take() {
            say(&why);
        }
        sleep(pause.min(left)).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

async fn attempt(dial: &dyn Dial, hello: &Message) -> Result<(Connection, Welcome), Failure> {
    let mut connection = dial.connect().await.map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => Failure::Final(error.to_string()),
        _ => Failure::Passing(error.to_string()),
    })?;
    connection.queue(&hello.encode());
    let answer = timeout(LONGEST_WELCOME, hear_answer(&mut connection)).await;
    match answer.map_err(|_| Failure::Passing("no greeting came back".to_owned()))? {
        Ok(Message::Welcome(welcome)) => Ok((connection, *welcome)),
        Ok(Message::Error { text }) => {
            Err(Failure::Final(format!("the server turned this client away: {text}")))
        }
        Ok(_) | Err(Lost::Violation(_)) => {
            Err(Failure::Final(format!("what answers at {} is no Matchhall server", dial.address())))
        }
        Err(why) => Err(Failure::Passing(why.to_string())),
    }
}

async fn hear_answer(connection: &mut Connection) -> Result<Message, Lost> {
    let mut line = connection.next_line().await?;
    // Our greeting was slow to arrive, and the server has tried us for the older client.
    if line == "name" {
        line = connection.next_line().await?;
    }
    Message::decode(&line).map_err(|error| Lost::Violation(error.to_string()))
}
