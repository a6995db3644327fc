//! Opens a server's ports, says how to reach them, and runs it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::stage::Stage;
use crate::director::{Close, Terms};
use crate::metrics::Metrics;
use crate::net::door;
use crate::report::{Style, json, print};
use crate::server::control::{Command, Control, Request};
use crate::server::{Entrance, Premises, Programme, Server, web};

const REQUEST_LIMIT: usize = 32;

#[derive(clap::Args, Clone, Copy)]
pub struct WebArgs {
    /// The port for /health and /metrics; 0 picks a free one [default for a server: 8080, or the next free]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub web_port: Option<u16>,
    /// Open no web port
    #[arg(long)]
    pub no_web: bool,
}

/// The web port, open for as long as this is kept.
pub struct Web {
    pub port: u16,
    _task: AbortOnDropHandle<()>,
}

impl WebArgs {
    /// Opens the web port if one was given, or if the command `has_one_anyway`.
    pub fn open(
        self,
        address: Option<IpAddr>,
        has_one_anyway: bool,
        metrics: &Metrics,
    ) -> Result<Option<Web>> {
        let listener = match self.web_port {
            _ if self.no_web => return Ok(None),
            Some(port) => listen(address, port, "--web-port")?,
            None if has_one_anyway => web::listen_anywhere(address)?,
            None => return Ok(None),
        };
        let port = listener.local_addr()?.port();
        Ok(Some(Web {
            port,
            _task: AbortOnDropHandle::new(tokio::spawn(web::run(listener, metrics.clone()))),
        }))
    }
}

pub fn parse_address(text: &str) -> Result<IpAddr, String> {
    let address = if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() };
    address.map_err(|_| "expected an address of this machine, such as 127.0.0.1".to_owned())
}

/// Listens on a port that `flag` would change.
pub fn listen(address: Option<IpAddr>, port: u16, flag: &str) -> Result<TcpListener> {
    door::listen(address, port).map_err(|error| match (error.kind(), address) {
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

/// A server that is ready to run.
pub struct Host {
    pub entrance: Entrance,
    pub web: Option<Web>,
    pub programme: Programme,
    pub reread: Arc<dyn Fn() -> Result<Programme> + Send + Sync>,
    /// What the first signal does. A second stops the server.
    pub on_signal: Command,
}

impl Host {
    pub async fn run(self, stage: &mut Stage) -> Result<Close> {
        let (asking, requests) = mpsc::channel(REQUEST_LIMIT);
        let control = Control::open(&stage.folder)
            .await
            .inspect_err(|error| tracing::warn!("ctl will not work: {error}"));
        let _control =
            control.map(|control| AbortOnDropHandle::new(tokio::spawn(control.run(asking.clone()))));
        self.say_where(stage.venues.as_json)?;
        let venues = stage.venues.clone();
        let premises = Premises {
            archive: venues.archive.clone(),
            pulse: venues.pulse.clone(),
            reread: self.reread,
            venue_for: Box::new(move |terms: &Terms| {
                venues.open(Style::Server, terms.standing.map(|_| terms.title.clone()))
            }),
        };
        let server = Server::new(premises).run(self.programme, self.entrance, requests);
        let stop = async |is_second| {
            let command = if is_second { Command::Stop } else { self.on_signal.clone() };
            drop(asking.send((Request { event: None, command }, oneshot::channel().0)).await);
        };
        stage.run_until_stopped(server, stop).await
    }

    fn say_where(&self, as_json: bool) -> Result<()> {
        let (address, web_port) =
            (self.entrance.listener.local_addr()?, self.web.as_ref().map(|web| web.port));
        let (port, pin) = (address.port(), self.entrance.tls.as_ref().map(|tls| tls.pin.as_str()));
        if as_json {
            print(&json::Line::Listening { port, web_port, pin }.encode());
            return Ok(());
        }
        let (Programme { events, roster }, hosts) = (&self.programme, reachable_at(address));
        let mut text = match &events[..] {
            [Terms { standing: None, start, .. }] => {
                format!("Listening on port {port}, for {} agents. To join:\n", start.quorum.unwrap_or(0))
            }
            _ => format!("Listening on port {port}. To join:\n"),
        };
        let token = if roster.is_some() { " --token TOKEN" } else { "" };
        let pin = pin.map(|pin| format!(" --pin {pin}")).unwrap_or_default();
        for (terms, host) in events.iter().flat_map(|terms| hosts.iter().map(move |host| (terms, host))) {
            let event = if events.len() > 1 { format!(" --event {}", terms.title) } else { String::new() };
            text += &format!("  matchhall-client {host} {port} ./agent{event}{token}{pin}\n");
        }
        if let Some(web) = web_port.map(|port| SocketAddr::new(hosts[0], port)) {
            text += &format!("Health and metrics: http://{web}/health and /metrics\n");
        }
        print(&text);
        Ok(())
    }
}
