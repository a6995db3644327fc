//! `matchhall serve`: a round robin between clients on the network.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use super::args::{GameArgs, OutputArgs, parse_count, parse_games, parse_jobs};
use super::stage::{ORDER_LIMIT, Stage};
use crate::agent::Manners;
use crate::agent::list::ENTRANT_LIMIT;
use crate::base::text::count;
use crate::clock::parse_seconds;
use crate::director::{Close, Order, Terms};
use crate::lobby::Lobby;
use crate::net::{SessionTerms, door};
use crate::report::{Style, json, print};

/// How long the server stays for its clients to hear the end.
const LONGEST_FAREWELL: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// How many agents to wait for
    #[arg(value_parser = |text: &str| parse_count(text, 2, ENTRANT_LIMIT as u64), allow_negative_numbers = true)]
    clients: usize,
    /// How many games each agent plays from each seat against each opponent
    #[arg(value_parser = parse_games, allow_negative_numbers = true)]
    games: u32,
    /// The port to listen on; 0 picks a free one
    #[arg(short, long, default_value_t = 1235, allow_negative_numbers = true)]
    port: u16,
    /// The address to listen on [default: every interface]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    /// The most games to play at once [default: as many as the clients can]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
    /// Seconds in all that one game waits for a dropped link
    #[arg(long, value_name = "S", default_value = "15", value_parser = parse_seconds, allow_negative_numbers = true)]
    reconnect: Duration,
    /// Seconds that an absent entrant is waited for, before it forfeits its remaining games
    #[arg(long, value_name = "S", default_value = "20", value_parser = parse_seconds, allow_negative_numbers = true)]
    absence: Duration,
    /// Show every line exchanged, and the board after each move
    #[arg(short, long)]
    verbose: bool,
    /// Start anew although this event lies unfinished in the data folder
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn parse_address(text: &str) -> Result<IpAddr, String> {
    let address = if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() };
    address.map_err(|_| "expected an address of this machine, such as 127.0.0.1".to_owned())
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let plan = args.game.plan(args.games)?;
    let terms = Terms {
        title: "serve".to_owned(),
        fingerprint: args.game.fingerprint(&plan, &[&args.clients.to_string()]),
        plan,
        fresh: args.fresh,
        quorum: args.clients,
        jobs: args.jobs.unwrap_or(usize::MAX),
        idle_limit: usize::MAX,
        absence: args.absence,
        verbose: args.verbose,
    };
    let listener = listen(args.bind, args.port)?;
    let mut stage = Stage::open(&args.output, Style::Server, Manners::default())?;
    say_where(listener.local_addr()?, args.clients, args.output.json);
    let close = host(&mut stage, listener, terms, args.reconnect, Order::Drain).await;
    stage.close(close).await
}

pub fn listen(address: Option<IpAddr>, port: u16) -> Result<TcpListener> {
    door::listen(address, port).map_err(|error| match (error.kind(), address) {
        (ErrorKind::AddrInUse, _) => {
            anyhow!("port {port} is in use; stop what is using it, or give another with -p")
        }
        (ErrorKind::AddrNotAvailable, Some(address)) => anyhow!("{address} is no address of this machine"),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })
}

/// Plays one event with whoever comes to `listener`.
pub async fn host(
    stage: &mut Stage,
    listener: TcpListener,
    terms: Terms,
    reconnect: Duration,
    on_signal: Order,
) -> Result<Close> {
    let (orders, queue) = mpsc::channel(ORDER_LIMIT);
    let (kind, farewells) = (terms.plan.kind, TaskTracker::new());
    let lobby = Lobby {
        kind,
        terms: SessionTerms {
            game: kind.name,
            control: terms.plan.control,
            hints: terms.plan.hints.clone(),
            reconnect,
        },
        orders: orders.clone(),
        pulse: stage.venue.pulse.clone(),
        farewells: farewells.clone(),
    };
    let lobby = tokio::spawn(lobby.run(listener));
    let close = stage.direct(terms, (orders, queue), on_signal).await;
    lobby.abort();
    farewells.close();
    let _slow_clients_miss_the_end = tokio::time::timeout(LONGEST_FAREWELL, farewells.wait()).await;
    close
}

pub fn say_where(address: SocketAddr, clients: usize, as_json: bool) {
    let port = address.port();
    if as_json {
        return print(&json::Line::Listening { port, web_port: None }.encode());
    }
    let hosts = reachable_at(address);
    let commands: String =
        hosts.iter().map(|host| format!("  matchhall-client {host} {port} ./agent\n")).collect();
    print(&format!(
        "Listening on port {port}, waiting for {}. To join:\n{commands}",
        count(clients, "agent")
    ));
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
