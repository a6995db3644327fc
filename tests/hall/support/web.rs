//! A server's web port, spoken to as a script would.

use std::net::Ipv4Addr;

use serde_json::Value;

use super::{Process, Room, Socket};

#[derive(Clone)]
pub struct Web {
    pub port: u16,
    /// More header lines, each with its end.
    headers: String,
    origin: Option<Ipv4Addr>,
}

impl Room {
    /// Starts a command with its page on loopback. Returns the agents' port too, if it has one.
    pub fn host(&self, arguments: &str) -> (Process, u16, Web) {
        let mut server = self.start(&format!("{arguments} --json --bind 127.0.0.1 --web-port 0"));
        let listening = server.await_event("listening");
        let [port, web_port] = ["port", "web_port"].map(|key| listening[key].as_u64().unwrap_or(0) as u16);
        (server, port, Web { port: web_port, headers: String::new(), origin: None })
    }

    pub fn token(&self) -> String {
        self.read("matchhall-data/organiser.token").trim().to_owned()
    }
}

impl Web {
    pub fn with(&self, header: &str) -> Self {
        Self { headers: format!("{}{header}\r\n", self.headers), ..*self }
    }

    pub fn visited_from(&self, address: Ipv4Addr) -> Self {
        Self { origin: Some(address), ..self.clone() }
    }

    pub fn bearing(&self, token: &str) -> Self {
        self.with(&format!("Authorization: Bearer {token}"))
    }

    fn request(&self, method: &str, route: &str, body: &str) -> Socket {
        let mut socket = self
            .origin
            .map_or_else(|| Socket::connect(self.port), |from| Socket::connect_from(from, self.port));
        let (headers, length) = (&self.headers, body.len());
        socket.send(format!(
            "{method} /api/{route} HTTP/1.1\r\nHost: hall\r\nContent-Type: application/json\r\n\
             Content-Length: {length}\r\n{headers}\r\n{body}"
        ));
        socket
    }

    /// Asks for the stream of news, and reads none of it.
    pub fn watch(&self) -> Socket {
        self.request("GET", "stream", "")
    }

    fn exchange(&self, method: &str, route: &str, body: &str) -> (u16, Value) {
        let response = self.request(method, route, body).rest();
        (
            response[9..12].parse().unwrap(),
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap(),
        )
    }

    pub fn try_get(&self, route: &str) -> (u16, Value) {
        self.exchange("GET", route, "")
    }

    #[track_caller]
    pub fn get(&self, route: &str) -> Value {
        let (status, answer) = self.try_get(route);
        assert_eq!(status, 200, "{route}: {answer}");
        answer
    }

    pub fn post(&self, route: &str, body: Value) -> (u16, Value) {
        self.exchange("POST", route, &body.to_string())
    }
}
