//! Programs that come to the open table by themselves, two at a time.

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use tokio::io::{copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::socket::{Manners, SocketPipe};
use super::timed::Timed;
use crate::base::chance::Luck;
use crate::base::lock;
use crate::games::Seat;
use crate::link::{Link, LinkError, Source};
use crate::pulse::Pulse;

/// Long enough to notice that a connection was closed while it waited to be accepted.
const GLANCE: Duration = Duration::from_millis(2);
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);

/// One connection, good for one leg.
pub struct Visitor(Mutex<Option<Timed<SocketPipe>>>);

impl Visitor {
    /// Waits for a player and then an adversary. One who leaves before the game gives up its seat.
    pub async fn pair(
        listener: &TcpListener,
        manners: Manners,
        pulse: &Pulse,
        on_seat: impl Fn(Seat),
    ) -> [Self; 2] {
        let seat = |stream, seat| {
            Self(Mutex::new(Some(Timed::new(SocketPipe::new(stream, seat, manners), pulse.clone()))))
        };
        loop {
            on_seat(Seat::First);
            let mut player = next_live(listener).await;
            on_seat(Seat::Second);
            tokio::select! {
                biased;
                _ = until_closed(&mut player) => {}
                adversary = next_live(listener) => return [seat(player, Seat::First), seat(adversary, Seat::Second)],
            }
        }
    }
}

/// Reads and drops what is said before the game, which is all out of turn.
async fn until_closed(stream: &mut TcpStream) -> io::Result<u64> {
    copy(stream, &mut sink()).await
}

async fn next_live(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((mut stream, _)) => {
                if timeout(GLANCE, until_closed(&mut stream)).await.is_err() {
                    return stream;
                }
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                sleep(ACCEPT_BACK_OFF).await;
            }
        }
    }
}

#[async_trait]
impl Source for Visitor {
    async fn start(&self, _luck: Luck) -> Result<Box<dyn Link>, LinkError> {
        let link = lock(&self.0).take().ok_or_else(|| LinkError::Disconnected("has left".to_owned()))?;
        Ok(Box::new(link))
    }
}
