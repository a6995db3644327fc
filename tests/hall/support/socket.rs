//! A client made by hand.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};

use serde_json::Value;
use socket2::{Domain, Type};

use super::PATIENCE;

pub struct Socket(BufReader<TcpStream>);

impl Socket {
    pub fn connect(port: u16) -> Self {
        Self::over(TcpStream::connect(("127.0.0.1", port)).unwrap())
    }

    /// From another address on loopback, of which Linux has many.
    pub fn connect_from(address: Ipv4Addr, port: u16) -> Self {
        let socket = socket2::Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from((address, 0)).into()).unwrap();
        socket.connect(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into()).unwrap();
        Self::over(socket.into())
    }

    fn over(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::with_capacity(1 << 16, stream))
    }

    /// Sends what it can: the server may have closed the connection.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let _closed = self.0.get_mut().write_all(bytes.as_ref());
    }

    /// What one read brings. It is empty once the server has closed.
    pub fn read(&mut self) -> String {
        let mut bytes = vec![0; 1 << 16];
        let size = match self.0.read(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => panic!("waited in vain for the server"),
            read => read.unwrap_or(0),
        };
        String::from_utf8_lossy(&bytes[..size]).into_owned()
    }

    /// All that comes until the server closes.
    pub fn rest(&mut self) -> String {
        std::iter::repeat_with(|| self.read()).take_while(|part| !part.is_empty()).collect()
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line
    }

    pub fn message(&mut self) -> Value {
        let line = self.line();
        serde_json::from_str(&line).expect(&line)
    }

    /// Reads up to the next message of this type.
    pub fn await_message(&mut self, kind: &str) -> Value {
        std::iter::repeat_with(|| self.message()).find(|message| message["type"] == kind).unwrap()
    }
}
