//! `matchhall demo`: a server and four clients in one process, over real sockets.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::task::JoinSet;

use super::args::OutputArgs;
use super::host::Host;
use super::page::WebArgs;
use super::ports::{LOOPBACK, listen};
use super::stage::Stage;
use crate::agent::Manners;
use crate::base::chance::new_seed;
use crate::catalog::{Draft, KHEX, Plan};
use crate::clock::{Limit, TimeControl};
use crate::director::Terms;
use crate::format::Format;
use crate::games::Setup;
use crate::relay::{Errand, Journal, NoScreen, Relay, TcpDial};
use crate::server::control::Command;
use crate::server::{Entrance, Programme};
use crate::wire::{Hello, VERSION};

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
    web: WebArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let limit = Limit::PerMove { time: Duration::from_secs(1) };
    let control = TimeControl { limit, grace: Duration::from_secs(1), startup: PATIENCE };
    let setups = vec![Setup { title: "5x5".to_owned(), definition: "5".to_owned() }];
    let plan =
        Plan::plain(&KHEX, setups, Draft { games: 3, control, seed: new_seed(), format: Format::default() });
    let terms = Terms {
        fresh: true,
        absence: PATIENCE,
        ..Terms::once("demo", "demo".to_owned(), plan, ENTRANTS.len())
    };

    let listener = listen(LOOPBACK, 0, "-p")?;
    let address = listener.local_addr()?;
    let mut stage = Stage::open_beside_others(&args.output, Manners::default())?;
    let is_watched = std::io::stdout().is_terminal() && !args.output.json;
    let host = Host {
        entrance: Entrance { listener, tls: None },
        web: WebArgs { stay: args.web.stay || is_watched, ..args.web }.open(LOOPBACK, true, &stage)?,
        programme: Programme { events: vec![terms], roster: None },
        reread: Arc::new(|| bail!("the demo has no config file")),
        on_signal: Command::Stop,
    };

    let mut clients = JoinSet::new();
    for (name, agent) in ENTRANTS {
        let errand = Errand {
            dial: Box::new(TcpDial { host: address.ip().to_string(), port: address.port(), pin: None }),
            hello: Hello { version: VERSION, name: Some(name.to_owned()), relay: true, ..Hello::default() },
            agent: agent.to_owned(),
            wait: PATIENCE,
        };
        let mut relay = Relay::new(errand, stage.launcher.clone(), Box::new(NoScreen), Journal::default());
        clients.spawn(async move { relay.run().await });
    }
    let close = host.run(&mut stage).await;
    drop(clients);
    stage.close(close).await
}
