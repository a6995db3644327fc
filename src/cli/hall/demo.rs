//! `matchhall demo`: a server and four clients in one process, over real sockets.

use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;

use super::args::{OutputArgs, new_seed};
use super::serve;
use super::stage::Stage;
use crate::agent::Manners;
use crate::catalog::{KHEX, Plan};
use crate::clock::{Limit, TimeControl};
use crate::director::{Order, Terms};
use crate::games::{Hints, Setup};
use crate::relay::{Errand, Journal, Relay, Screen, TcpDial};
use crate::report::Style;
use crate::wire::{Hello, Message, VERSION};

const ENTRANTS: [(&str, &str); 4] = [
    ("mcts-2000", "bot:mcts,playouts=2000"),
    ("mcts-20", "bot:mcts,playouts=20"),
    ("random", "bot:random"),
    ("random", "bot:random"),
];
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

struct NoScreen;

impl Screen for NoScreen {
    fn show(&mut self, _message: &Message) {}

    fn note(&mut self, _text: &str) {}
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let limit = Limit::PerMove { time: Duration::from_secs(1) };
    let plan = Plan {
        kind: &KHEX,
        setups: vec![Setup { title: "5x5".to_owned(), definition: "5".to_owned() }],
        games: 3,
        control: TimeControl { limit, grace: Duration::from_secs(1), startup: PATIENCE },
        seed: new_seed()?,
        hints: Hints::new(),
    };
    let terms = Terms {
        title: "demo".to_owned(),
        fingerprint: "demo".to_owned(),
        plan,
        fresh: true,
        quorum: ENTRANTS.len(),
        jobs: usize::MAX,
        idle_limit: usize::MAX,
        absence: PATIENCE,
        verbose: false,
    };
    let listener = serve::listen(Some(Ipv4Addr::LOCALHOST.into()), 0)?;
    let address = listener.local_addr()?;
    let mut stage = Stage::open_beside_others(&args.output, Style::Server, Manners::default())?;
    serve::say_where(address, ENTRANTS.len(), args.output.json);

    let mut clients = JoinSet::new();
    for (name, agent) in ENTRANTS {
        let errand = Errand {
            dial: Box::new(TcpDial { host: address.ip().to_string(), port: address.port() }),
            hello: Hello { version: VERSION, name: Some(name.to_owned()), relay: true, ..Hello::default() },
            agent: agent.to_owned(),
            wait: PATIENCE,
        };
        let mut relay = Relay::new(errand, stage.launcher.clone(), Box::new(NoScreen), Journal::default());
        clients.spawn(async move { relay.run().await });
    }
    let close = serve::host(&mut stage, listener, terms, PATIENCE, Order::Abort).await;
    drop(clients);
    stage.close(close).await
}
