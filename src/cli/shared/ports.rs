//! Opens ports, and finds the addresses at which others reach them.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Result, anyhow};
use tokio::net::TcpListener;

use crate::net::listener;

pub const LOOPBACK: Option<IpAddr> = Some(IpAddr::V4(Ipv4Addr::LOCALHOST));

pub fn parse_address(text: &str) -> Result<IpAddr, String> {
    let address = if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() };
    address.map_err(|_| "expected an address of this machine, such as 127.0.0.1".to_owned())
}

/// Listens on a port that `flag` would change.
pub fn listen(address: Option<IpAddr>, port: u16, flag: &str) -> Result<TcpListener> {
    listener::listen(address, port).map_err(|error| match (error.kind(), address) {
        (ErrorKind::AddrInUse, _) => {
            anyhow!("port {port} is in use; stop what is using it, or give another with {flag}")
        }
        (ErrorKind::AddrNotAvailable, Some(address)) => anyhow!("{address} is no address of this machine"),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })
}

/// What others should connect to: the bound address, or else this machine's IPv4 addresses.
pub fn reachable_at(bound: SocketAddr) -> Vec<IpAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound.ip()];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let reachable = interfaces.iter().filter(|interface| !interface.is_loopback() && interface.is_oper_up());
    let addresses: Vec<_> = reachable.map(if_addrs::Interface::ip).filter(IpAddr::is_ipv4).collect();
    if addresses.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { addresses }
}
