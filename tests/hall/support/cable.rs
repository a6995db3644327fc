//! A link between a client and the server that can be slow, and can be pulled.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

/// Sees what passes, and whether it goes to the server. It returns false to pull the cable instead.
type Watcher = dyn FnMut(&mut String, bool) -> bool + Send;

#[derive(Clone)]
pub struct Cable {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

struct State {
    lag: Duration,
    watcher: Box<Watcher>,
    /// How long the link stays down once it is pulled.
    outage: Duration,
    down_until: Instant,
}

impl Cable {
    pub fn new(
        server: u16,
        lag: Duration,
        outage: Duration,
        watcher: impl FnMut(&mut String, bool) -> bool + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = State { lag, watcher: Box::new(watcher), outage, down_until: Instant::now() };
        let cable = Self { port: listener.local_addr().unwrap().port(), state: Arc::new(Mutex::new(state)) };
        let plugged = cable.clone();
        spawn(move || {
            for near in listener.incoming().take(1000).flatten() {
                if plugged.state.lock().unwrap().down_until <= Instant::now()
                    && let Ok(far) = TcpStream::connect(("127.0.0.1", server))
                {
                    plugged.carry(near.try_clone().unwrap(), far.try_clone().unwrap(), true);
                    plugged.carry(far, near, false);
                }
            }
        });
        cable
    }

    fn carry(&self, mut from: TcpStream, mut to: TcpStream, is_to_server: bool) {
        let (state, (sender, in_flight)) = (self.state.clone(), mpsc::channel::<(Instant, String)>());
        to.set_nodelay(true).unwrap();
        spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(size @ 1..) = from.read(&mut buffer) {
                let (mut text, mut state) =
                    (String::from_utf8_lossy(&buffer[..size]).into_owned(), state.lock().unwrap());
                if !(state.watcher)(&mut text, is_to_server) {
                    state.down_until = Instant::now() + state.outage;
                    break;
                }
                let _closed = sender.send((Instant::now() + state.lag, text));
            }
        });
        spawn(move || {
            for (due, text) in in_flight {
                sleep(due.saturating_duration_since(Instant::now()));
                let _closed = to.write_all(text.as_bytes());
            }
            to.shutdown(Shutdown::Both)
        });
    }
}
