//! `matchhall serve`: one tournament between clients on the network, or the events of a config file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use crate::agent::SocketOptions;
use crate::cli::shared::args::{GameArgs, GameCount, OutputArgs, RunArgs};
use crate::cli::shared::config::{Config, PaceArgs, Quorum, ServerArgs};
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::format_args::FormatArgs;
use crate::cli::shared::ports::listen;
use crate::cli::shared::server::Host;
use crate::cli::shared::web::WebArgs;
use crate::cli::shared::{dry_run, open_files};
use crate::games::keys::flags_of;
use crate::hall::event::{EventEnd, EventSettings};
use crate::hall::server::control::Command;
use crate::hall::server::{Roster, ServerConfig, ServerPort, Tls};
use crate::util::exit::UsageError;

const DEFAULT_PORT: u16 = 1235;

#[derive(clap::Args)]
pub struct Args {
    /// How many agents to wait for
    #[arg(allow_negative_numbers = true, required_unless_present = "config")]
    clients: Option<Quorum>,
    /// How many games each agent plays from each seat against each opponent
    #[arg(allow_negative_numbers = true, required_unless_present = "config")]
    games: Option<GameCount>,
    /// Stay on, and run the events in this TOML file
    #[arg(long, value_name = "FILE", conflicts_with_all = event_flags())]
    config: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// The flags that describe one event. With a config file, they belong in the file.
fn event_flags() -> Vec<clap::Id> {
    let groups = [flags_of::<FormatArgs>(), flags_of::<GameArgs>(), flags_of::<PaceArgs>()];
    let flags = groups.iter().flat_map(clap::Command::get_arguments).map(|flag| flag.get_id().clone());
    flags.chain(["clients".into(), "games".into()]).collect()
}

/// Where a server's settings come from.
#[derive(Clone)]
struct ConfigSources {
    config: Option<PathBuf>,
    flags: ServerArgs,
    /// The event that the command line describes, if there is no config file.
    event: Option<EventSettings>,
    verbose: bool,
    fresh: bool,
    accepts_changes: bool,
}

impl ConfigSources {
    fn read(&self) -> Result<(Config, Option<Roster>), UsageError> {
        let mut config = match &self.config {
            Some(file) => Config::read(file).map_err(UsageError)?,
            None => Config {
                server: self.flags.clone(),
                data: None,
                events: self.event.iter().cloned().collect(),
            },
        };
        let (flags, file) = (self.flags.clone(), config.server);
        config.server = ServerArgs {
            port: flags.port.or(file.port),
            bind: flags.bind.or(file.bind),
            roster: flags.roster.or(file.roster),
            allow_plain_text: flags.allow_plain_text || file.allow_plain_text,
            tls: flags.tls || file.tls,
            web: WebArgs {
                web_port: flags.web.web_port.or(file.web.web_port),
                no_web: flags.web.no_web || file.web.no_web,
                no_web_play: flags.web.no_web_play || file.web.no_web_play,
                stay: flags.web.stay,
                aliases: flags.web.aliases.or(file.web.aliases),
            },
        };
        for settings in &mut config.events {
            (settings.verbose, settings.fresh) = (self.verbose, self.fresh);
            settings.programs.may_have_changed = self.accepts_changes;
        }
        let mut roster = config.server.roster.as_deref().map(Roster::read).transpose().map_err(UsageError)?;
        if let Some(roster) = &mut roster {
            roster.allows_plain_text = config.server.allow_plain_text;
        }
        Ok((config, roster))
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let event =
        args.clients.zip(args.games).map(|(Quorum(clients), GameCount(games))| {
            let plan = args.game.plan(games, args.format.format())?;
            plan.scheme().check(Some(clients)).map_err(UsageError)?;
            let fingerprint = args.game.fingerprint(&plan, &[&clients.to_string()]);
            let programs = args.game.programs(&[], &plan);
            anyhow::Ok(args.pace.apply(EventSettings {
                programs,
                ..EventSettings::once("serve", fingerprint, plan, clients)
            }))
        });
    let (verbose, fresh, accepts_changes) = (args.run.verbose, args.run.fresh, args.run.accept_changes);
    let sources = ConfigSources {
        config: args.config,
        flags: args.server,
        event: event.transpose()?,
        verbose,
        fresh,
        accepts_changes,
    };
    let (Config { server, data, events }, roster) = sources.read()?;
    if args.run.dry_run {
        events.iter().try_for_each(|settings| dry_run::describe(settings, 1, args.output.json))?;
        return Ok(ExitCode::SUCCESS);
    }
    open_files::expect_clients(events.iter().filter_map(|settings| settings.start.quorum).sum());
    let address = server.bind.map(|address| address.0);
    let listener = listen(address, server.port.unwrap_or(DEFAULT_PORT), "-p")?;
    let output = OutputArgs { data: args.output.data.or(data), ..args.output };
    let mut context = CommandContext::open(&output, SocketOptions::default())?;
    let is_always_on = sources.config.is_some();
    let host = Host {
        port: ServerPort { listener, tls: server.tls.then(|| Tls::open(&context.folder)).transpose()? },
        web: server.web.open(address, true, &context)?,
        aliases: server.web.aliases.read(&context.folder).map_err(UsageError)?,
        config: ServerConfig { events, roster },
        reread: Arc::new(move || {
            Ok(sources.read().map(|(config, roster)| ServerConfig { events: config.events, roster })?)
        }),
        on_signal: Command::Drain,
    };
    // An always-on server ends only by being stopped, so that counts as success.
    let end = host.run(&mut context).await.map(|end| if is_always_on { EventEnd::Drained } else { end });
    context.close(end).await
}
