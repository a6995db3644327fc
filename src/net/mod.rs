//! Connections: lines on a socket, sessions that outlive their sockets, and agents behind them.

mod channel;
mod connection;
#[cfg(feature = "server")]
mod contact;
#[cfg(feature = "server")]
mod lag;
#[cfg(feature = "server")]
pub mod listener;
pub mod lookup;
pub mod noise;
#[cfg(feature = "server")]
mod peer;
pub mod relay;
#[cfg(feature = "server")]
mod remote;
#[cfg(feature = "server")]
mod session;
#[cfg(feature = "tls")]
pub mod tls;
pub mod wire;

pub use self::channel::Channel;
pub use self::connection::{Connection, Lost};
#[cfg(feature = "server")]
pub use self::contact::Contact;
#[cfg(feature = "server")]
pub use self::remote::RemoteAgent;
#[cfg(feature = "server")]
pub use self::session::{Session, SessionSettings};

/// Whether the host of a URL is this machine, whatever a name server may say.
pub fn is_loopback_host(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}
