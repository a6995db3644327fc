//! Accepts connections and hears their greetings, within limits.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use async_trait::async_trait;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{sleep, timeout};

use super::connection::{Connection, Lost, decode};
use crate::base::text::quote;
use crate::wire::{Hello, LINE_LIMIT, Message, VERSION};

/// The most connections that may be waiting to greet. One more closes the oldest.
const WAITING_LIMIT: usize = 512;
/// A connection that is silent for this long may be the older client, which never speaks first.
const SILENCE: Duration = Duration::from_secs(1);
/// Long enough to type a greeting by hand.
const LONGEST_GREETING: Duration = Duration::from_secs(60);
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);
const BACKLOG: i32 = 4096;

/// Where connections come from.
#[async_trait]
pub trait Listener: Send + 'static {
    async fn next_connection(&mut self) -> io::Result<(Connection, SocketAddr)>;
}

#[async_trait]
impl Listener for TcpListener {
    async fn next_connection(&mut self) -> io::Result<(Connection, SocketAddr)> {
        let (stream, peer) = self.accept().await?;
        let _reset_already = stream.set_nodelay(true);
        Ok((Connection::new(stream, LINE_LIMIT), SocketAddr::new(peer.ip().to_canonical(), peer.port())))
    }
}

/// Listens on `address`, or on every interface, IPv4 and IPv6 alike.
pub fn listen(address: Option<IpAddr>, port: u16) -> io::Result<TcpListener> {
    let bind = |ip: IpAddr| {
        let address = SocketAddr::new(ip, port);
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if ip.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        TcpListener::from_std(socket.into())
    };
    match bind(address.unwrap_or(Ipv6Addr::UNSPECIFIED.into())) {
        Err(error) if address.is_none() && error.kind() != io::ErrorKind::AddrInUse => {
            bind(Ipv4Addr::UNSPECIFIED.into())
        }
        listener => listener,
    }
}

/// A connection that has greeted.
pub struct Arrival {
    pub connection: Connection,
    pub peer: SocketAddr,
    pub hello: Hello,
    /// It is the older client, and `hello` holds only the name that it gave.
    pub older: bool,
}

/// Sends on each connection that greets, until nobody takes them.
pub async fn run(mut listener: impl Listener, arrivals: mpsc::Sender<Arrival>) {
    let mut greetings = JoinSet::new();
    let mut waiting = VecDeque::<AbortHandle>::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.next_connection() => accepted,
            Some(_) = greetings.join_next() => continue,
            () = arrivals.closed() => return,
        };
        waiting.retain(|greeting| !greeting.is_finished());
        if (waiting.len() >= WAITING_LIMIT || accepted.is_err())
            && let Some(oldest) = waiting.pop_front()
        {
            oldest.abort();
        }
        match accepted {
            Ok((connection, peer)) => {
                waiting.push_back(greetings.spawn(greet(connection, peer, arrivals.clone())))
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}; if files ran out, raise `ulimit -n`");
                sleep(ACCEPT_BACK_OFF).await;
            }
        }
    }
}

async fn greet(mut connection: Connection, peer: SocketAddr, arrivals: mpsc::Sender<Arrival>) {
    match timeout(LONGEST_GREETING, hear_greeting(&mut connection)).await {
        Ok(Ok((hello, older))) => {
            let _closing_time = arrivals.send(Arrival { connection, peer, hello, older }).await;
        }
        Ok(Err(Lost::Violation(why))) => {
            tracing::debug!("refused {peer}: {why}");
            connection.refuse(why).await;
        }
        Ok(Err(_)) | Err(_) => {}
    }
}

async fn hear_greeting(connection: &mut Connection) -> Result<(Hello, bool), Lost> {
    let line = match timeout(SILENCE, connection.next_line()).await {
        Ok(line) => line?,
        Err(_) => {
            connection.queue(b"name");
            let line = connection.next_line().await;
            if let Ok(name) = &line
                && is_older_clients_name(name)
            {
                // Someone who answers as an agent would is typing by hand, and is a plain client.
                let by_hand = name.strip_prefix('=').inspect(|_| connection.queue(b"\n"));
                let hello = Hello { name: Some(by_hand.unwrap_or(name).to_owned()), ..Hello::default() };
                return Ok((hello, by_hand.is_none()));
            }
            // Ends the line that `name` began, so that what follows can be read line by line.
            connection.queue(b"\n");
            line?
        }
    };
    match decode(&line)? {
        Message::Hello(hello) if hello.version >= VERSION => Ok((hello, false)),
        _ => Err(Lost::Violation(format!(
            r#"expected a greeting such as {{"type":"hello","version":{VERSION},"name":"ann"}}, not {}"#,
            quote(&line)
        ))),
    }
}

/// Anything but a greeting, binary noise or a web browser.
fn is_older_clients_name(line: &str) -> bool {
    !(line.starts_with("{\"")
        || line.starts_with("{ ")
        || line.contains(['\0', '\u{fffd}'])
        || line.contains(" HTTP/"))
}
