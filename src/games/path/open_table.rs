//! Programs that come to the open table by themselves, two at a time.

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use tokio::io::{copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::socket::SocketPipe;
use crate::agent::SocketOptions;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory};
use crate::agent::timeout::TimedPipe;
use crate::game::Seat;
use crate::util::hall_clock::HallClock;
use crate::util::lock;
use crate::util::random::BotSeed;

/// Long enough to notice that a connection was closed while it waited to be accepted.
const GLANCE: Duration = Duration::from_millis(2);
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);

/// One connection, good for one leg.
pub struct OpenTableClient(Mutex<Option<TimedPipe<SocketPipe>>>);

impl OpenTableClient {
    /// Waits for a player and then an adversary. One who leaves before the game gives up its seat.
    pub async fn pair(
        listener: &TcpListener,
        socket_options: SocketOptions,
        hall_clock: &HallClock,
        on_seat: impl Fn(Seat),
    ) -> [Self; 2] {
        let seat = |stream, seat| {
            Self(Mutex::new(Some(TimedPipe::new(
                SocketPipe::new(stream, seat, socket_options),
                hall_clock.clone(),
            ))))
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
impl AgentFactory for OpenTableClient {
    async fn start(&self, _luck: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        let link = lock(&self.0).take().ok_or_else(|| AgentError::Disconnected("has left".to_owned()))?;
        Ok(Box::new(link))
    }
}
