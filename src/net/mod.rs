//! Connections: lines on a socket, sessions that outlive their sockets, and agents behind them.

mod channel;
mod connection;
#[cfg(feature = "server")]
pub mod door;
#[cfg(feature = "server")]
mod lag;
pub mod lookup;
pub mod noise;
#[cfg(feature = "server")]
mod peer;
#[cfg(feature = "server")]
mod remote;
#[cfg(feature = "server")]
mod session;
#[cfg(feature = "server")]
mod source;
#[cfg(feature = "tls")]
pub mod tls;

pub use channel::Channel;
pub use connection::{Connection, Lost};
#[cfg(feature = "server")]
pub use session::{Session, SessionTerms};
