//! A server's web port, spoken to as a script would.

use serde_json::Value;

use super::{Process, Room, Socket};

#[derive(Clone)]
pub struct Web {
    pub port: u16,
    /// More header lines, each with its end.
    headers: String,
}

impl Room {
    /// Starts a command with its page on loopback. Returns the agents' port too, if it has one.
    pub fn host(&self, arguments: &str) -> (Process, u16, Web) {
        let mut server = self.start(&format!("{arguments} --json --bind 127.0.0.1 --web-port 0"));
        let listening = server.await_event("listening");
        let [port, web_port] = ["port", "web_port"].map(|key| listening[key].as_u64().unwrap_or(0) as u16);
        (server, port, Web { port: web_port, headers: String::new() })
    }

    pub fn token(&self) -> String {
        self.read("matchhall-data/organiser.token").trim().to_owned()
    }
}

impl Web {
    pub fn with(&self, header: &str) -> Self {
        Self { headers: format!("{}{header}\r\n", self.headers), ..*self }
    }

    pub fn bearing(&self, token: &str) -> Self {
        self.with(&format!("Authorization: Bearer {token}"))
    }

    fn exchange(&self, method: &str, route: &str, body: &str) -> (u16, Value) {
        let (mut socket, headers, length) = (Socket::connect(self.port), &self.headers, body.len());
        socket.send(format!(
            "{method} /api/{route} HTTP/1.1\r\nHost: hall\r\nContent-Type: application/json\r\n\
             Content-Length: {length}\r\n{headers}\r\n{body}"
        ));
        let response: String =
            std::iter::repeat_with(|| socket.read()).take_while(|part| !part.is_empty()).collect();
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
