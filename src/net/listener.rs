//! Accepts connections and reads their greetings, within limits.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::FutureExt;
use futures::future::BoxFuture;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::connection::{Connection, Lost, decode};
use super::lookup::Token;
use super::wire::{Handshake, Hello, Message, VERSION};
use crate::util::os;
use crate::util::text::quote;

/// The most connections that may be waiting to greet. One more closes the oldest.
const WAITING_LIMIT: usize = 512;
/// A connection that is silent for this long may be the older client, which never speaks first.
const SILENCE: Duration = Duration::from_secs(1);
/// This is long enough to type a greeting by hand.
const LONGEST_GREETING: Duration = Duration::from_secs(60);
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);
const BACKLOG: i32 = 4096;

/// A connection that may have a handshake to go through first.
pub type Opening = BoxFuture<'static, Option<Connection>>;

/// Where connections come from.
#[async_trait]
pub trait Listener: Send + 'static {
    async fn accept(&mut self) -> io::Result<(Opening, SocketAddr)>;
}

/// Listens on `address`, or on every interface, IPv4 and IPv6 alike.
pub fn listen(address: Option<IpAddr>, port: u16) -> io::Result<TcpListener> {
    let bind = |ip: IpAddr| {
        let address = SocketAddr::new(ip, port);
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if ip.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_reuse_address(os::REUSES_ADDRESSES)?;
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

/// What a client has shown of a token.
#[derive(Clone)]
pub enum Credential {
    None,
    /// It came in a greeting that anyone on the way could read.
    Exposed(Token),
    /// It came in a greeting inside TLS.
    Sent(Token),
    /// The handshake has shown that the client has it.
    Proved(Token),
    /// The handshake was made without one, since the server had no roster.
    Withheld,
}

/// Answers a client that opens with a handshake, until it has sent its greeting.
#[async_trait]
pub trait Responder: Send + Sync {
    async fn respond(
        &self,
        connection: &mut Connection,
        peer: SocketAddr,
        first: Handshake,
    ) -> Result<(Hello, Credential), Lost>;
}

/// A connection that has greeted.
pub struct Arrival {
    pub connection: Connection,
    pub peer: SocketAddr,
    pub hello: Hello,
    pub credential: Credential,
    /// It is the older client, and `hello` holds only the name that it gave.
    pub older: bool,
}

/// Tasks for connections that have not yet shown who they are. One too many ends the oldest, so a
/// crowd of idle sockets cannot keep out a client that speaks at once.
struct PendingTasks {
    tasks: VecDeque<AbortOnDropHandle<()>>,
    limit: usize,
    warned: Option<Instant>,
}

impl PendingTasks {
    fn new(limit: usize) -> Self {
        Self { tasks: VecDeque::new(), limit, warned: None }
    }

    async fn add(&mut self, task: io::Result<impl Future + Send + 'static>) {
        self.tasks.retain(|task| !task.is_finished());
        if self.tasks.len() >= self.limit || task.is_err() {
            self.tasks.pop_front();
        }
        match task {
            Ok(task) => self.tasks.push_back(AbortOnDropHandle::new(tokio::spawn(task.map(drop)))),
            Err(error) => {
                if self.warned.is_none_or(|warned| warned.elapsed() >= BETWEEN_WARNINGS) {
                    self.warned = Some(Instant::now());
                    tracing::warn!("cannot accept a connection: {}", os::describe_error(&error));
                }
                sleep(ACCEPT_BACK_OFF).await;
            }
        }
    }
}

/// Runs `serve` for each connection, with at most `limit` at once.
pub async fn serve_each<F: Future + Send + 'static>(
    listener: &TcpListener,
    limit: usize,
    serve: impl Fn(TcpStream) -> F,
) {
    let mut pending = PendingTasks::new(limit);
    loop {
        pending.add(listener.accept().await.map(|(stream, _)| serve(stream))).await;
    }
}

/// Accepts connections, and sends each one that greets to `arrivals`.
pub async fn run(
    mut listener: impl Listener,
    responder: Arc<dyn Responder>,
    arrivals: mpsc::Sender<Arrival>,
) {
    let mut pending = PendingTasks::new(WAITING_LIMIT);
    loop {
        let greeting = |(opening, peer)| {
            timeout(LONGEST_GREETING, greet(opening, peer, responder.clone(), arrivals.clone()))
        };
        pending.add(listener.accept().await.map(greeting)).await;
    }
}

enum FirstMessage {
    Greeting(Hello),
    /// The name that the older client gave.
    Older(Hello),
    Handshake(Handshake),
}

async fn greet(
    opening: Opening,
    peer: SocketAddr,
    responder: Arc<dyn Responder>,
    arrivals: mpsc::Sender<Arrival>,
) {
    let Some(mut connection) = opening.await else { return };
    let first = read_first_message(&mut connection).await;
    let older = matches!(first, Ok(FirstMessage::Older(_)));
    let greeted = match first {
        Ok(FirstMessage::Handshake(first)) => responder.respond(&mut connection, peer, first).await,
        Ok(FirstMessage::Greeting(hello) | FirstMessage::Older(hello)) => {
            let shown = if connection.is_encrypted() { Credential::Sent } else { Credential::Exposed };
            let credential = hello.token.as_deref().map(Token::new).map_or(Credential::None, shown);
            Ok((hello, credential))
        }
        Err(why) => Err(why),
    };
    match greeted {
        Ok((hello, credential)) => {
            drop(arrivals.send(Arrival { connection, peer, hello, credential, older }).await)
        }
        Err(Lost::Violation(why)) => {
            tracing::debug!("refused a connection from {peer} that did not greet");
            connection.refuse(why).await;
        }
        Err(_) => {}
    }
}

async fn read_first_message(connection: &mut Connection) -> Result<FirstMessage, Lost> {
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
                return Ok(if by_hand.is_some() {
                    FirstMessage::Greeting(hello)
                } else {
                    FirstMessage::Older(hello)
                });
            }
            // Ends the line that `name` began, so that what follows can be read line by line.
            connection.queue(b"\n");
            line?
        }
    };
    match Handshake::decode(&line) {
        Some(first @ (Handshake::Lookup { .. } | Handshake::Encrypt { .. })) => {
            Ok(FirstMessage::Handshake(first))
        }
        _ => expect_hello(&line).map(FirstMessage::Greeting),
    }
}

pub fn expect_hello(line: &str) -> Result<Hello, Lost> {
    match decode(line)? {
        Message::Hello(hello) if hello.version >= VERSION => Ok(*hello),
        _ => Err(Lost::Violation(format!(
            r#"expected a greeting such as {{"type":"hello","version":{VERSION},"name":"ann"}}, not {}"#,
            quote(line)
        ))),
    }
}

/// Any line may be a name, unless it looks like JSON, binary data or an HTTP request.
fn is_older_clients_name(line: &str) -> bool {
    !(line.starts_with("{\"")
        || line.starts_with("{ ")
        || line.contains(['\0', '\u{fffd}'])
        || line.contains(" HTTP/"))
}
