//! `matchhall serve`: one tournament between clients on the network, or a server that stays on, for the events of
//! a config file and those that are made on its page.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::agent::SocketOptions;
use crate::arena::NextSetups;
use crate::arena::term::{check_deadlines, check_withdrawals, note_first_starts};
use crate::cli::shared::args::{GameArgs, GameCount, OutputArgs, RunArgs, ThreadArgs};
use crate::cli::shared::config::{Config, PaceArgs, Quorum, ServerArgs};
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::course_file::CommandLine;
use crate::cli::shared::event_form::Referees;
use crate::cli::shared::format_args::FormatArgs;
use crate::cli::shared::ports::listen;
use crate::cli::shared::server::Host;
use crate::cli::shared::{dry_run, open_files};
use crate::games::keys::flags_of;
use crate::hall::event::{EventEnd, EventSettings};
use crate::hall::server::control::Command;
use crate::hall::server::{Roster, ServerConfig, ServerPort, Tls};
use crate::store::{SharedStore, TranscriptBudget, keep_transcript_budget};
use crate::util::exit::UsageError;
use crate::util::files::read_bytes;
use crate::util::{digest, lock};

const DEFAULT_PORT: u16 = 1235;
const FILE_LIMIT_MIB: u64 = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    command_line: CommandLine,
    /// How many agents to wait for. With no arguments, create events on the organiser's page
    #[arg(allow_negative_numbers = true, requires = "games")]
    clients: Option<Quorum>,
    /// How many games each agent plays from each seat against each opponent
    #[arg(allow_negative_numbers = true)]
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
    threads: ThreadArgs,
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
    /// A hash of the config file and the roster, if there is either.
    fn hash(&self, config: &Config) -> Option<String> {
        let files = self.config.iter().chain(&config.server.roster);
        files.map(|file| digest(read_bytes(file, FILE_LIMIT_MIB).unwrap_or_default())).reduce(|a, b| a + &b)
    }

    fn read(&self) -> Result<(Config, Option<Roster>), UsageError> {
        let mut config = match &self.config {
            Some(file) => Config::read(file, self.flags.roster.as_deref()).map_err(UsageError)?,
            None => Config::of_flags(self.flags.clone(), self.event.clone()),
        };
        let (flags, file) = (self.flags.clone(), config.server);
        config.server = ServerArgs {
            port: flags.port.or(file.port),
            bind: flags.bind.or(file.bind),
            roster: flags.roster.or(file.roster),
            allow_plain_text: flags.allow_plain_text || file.allow_plain_text,
            tls: flags.tls || file.tls,
            web: flags.web.or(file.web),
        };
        for settings in &mut config.events {
            (settings.verbose, settings.fresh) = (self.verbose, self.fresh);
            settings.programs.may_have_changed = self.accepts_changes;
        }
        let mut roster = config.server.roster.as_deref().map(Roster::read).transpose().map_err(UsageError)?;
        if let Some(roster) = &mut roster {
            roster.allows_plain_text = config.server.allow_plain_text;
            config.check_roster(roster).map_err(UsageError)?;
        }
        if config.events.is_empty() && config.server.web.no_web {
            let why = "a server without CLIENTS and GAMES or --config gets its events on the page, so it does not go with --no-web";
            return Err(UsageError(why.to_owned()));
        }
        if config.has_arena() && config.server.web.no_web {
            let why = "an event with `uploads` gets them on the web port, so it does not go with --no-web";
            return Err(UsageError(why.to_owned()));
        }
        Ok((config, roster))
    }
}

/// Hands a config that has been read to the parts that run beside the server.
struct Preparer {
    sources: ConfigSources,
    referees: Referees,
    next_setups: NextSetups,
    /// The data folder.
    folder: PathBuf,
    store: SharedStore,
    budget: watch::Sender<Option<TranscriptBudget>>,
}

impl Preparer {
    fn prepare(&self, (config, roster): (Config, Option<Roster>)) -> Result<ServerConfig> {
        let budget = TranscriptBudget::new(config.transcript_budget, config.has_arena());
        let source = self.sources.hash(&config);
        let Config { mut events, hosted, referees, .. } = config;
        let now = jiff::Timestamp::now();
        check_deadlines(&hosted, roster.as_ref(), &self.folder, now).map_err(UsageError)?;
        check_withdrawals(&hosted, roster.as_ref(), &self.folder).map_err(UsageError)?;
        note_first_starts(&hosted, &self.store, now)?;
        self.next_setups.prepare(hosted, &mut events).map_err(UsageError)?;
        self.budget.send_replace(budget);
        if self.sources.config.is_some() {
            *lock(&self.referees) = referees;
        }
        Ok(ServerConfig { events, roster, source })
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    if args.clients.is_none()
        && let Some(flag) = event_flags().iter().find(|flag| args.command_line.has(flag.as_str()))
    {
        let flag = flag.as_str().replace('_', "-");
        let why = format!(
            "--{flag} describes one event, so it needs CLIENTS and GAMES, as in `matchhall serve 4 2`"
        );
        return Err(UsageError(why).into());
    }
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
    let (config, roster) = sources.read()?;
    if args.run.dry_run {
        return dry_run::describe_config(&config, roster.as_ref(), args.output.json)
            .map(|()| ExitCode::SUCCESS);
    }
    let (server, takes_uploads) = (config.server.clone(), config.has_arena());
    let hosted = config.hosted.iter().map(|event| event.load.agents);
    let clients = config.events.iter().filter_map(|settings| settings.start.quorum);
    open_files::expect_clients(clients.chain(hosted).sum());
    let address = server.bind.map(|address| address.0);
    let listener = listen(address, server.port.unwrap_or(DEFAULT_PORT), "-p")?;
    let output = OutputArgs { data: args.output.data.or(config.data.clone()), ..args.output };
    let mut context = CommandContext::open(&output, SocketOptions::default())?;
    args.threads.apply(&context.contexts.threads);
    let next_setups = NextSetups::new(context.launcher.clone(), context.folder.clone());
    let (budget, budgets) = watch::channel(None);
    let referees = Referees::default();
    let refereed = sources.event.iter().filter(|settings| settings.plan.referee.is_some());
    lock(&referees).extend(refereed.map(|settings| (settings.title.clone(), args.game.clone())));
    let preparer = Preparer {
        sources: sources.clone(),
        referees: referees.clone(),
        next_setups: next_setups.clone(),
        folder: context.folder.clone(),
        store: context.contexts.store.clone(),
        budget,
    };
    let config = preparer.prepare((config, roster))?;
    let keeping = keep_transcript_budget(context.contexts.store.clone(), context.folder.clone(), budgets);
    let _keeping = AbortOnDropHandle::new(tokio::spawn(keeping));
    let is_always_on = sources.event.is_none();
    let host = Host {
        port: ServerPort { listener, tls: server.tls.then(|| Tls::open(&context.folder)).transpose()? },
        web: server.web.open(address, true, &context)?.map(|mut page| {
            page.takes_uploads = takes_uploads;
            page.graded_by = sources.config.as_deref().and_then(Config::if_graded);
            page
        }),
        aliases: server.web.aliases.read(&context.folder).map_err(UsageError)?,
        config,
        next_setups,
        reread: Arc::new(move || preparer.prepare(sources.read()?)),
        on_signal: Command::Drain,
        referees,
        owns_clients: false,
    };
    // An always-on server ends only by being stopped, so that counts as success.
    let end = host.run(&mut context).await.map(|end| if is_always_on { EventEnd::Drained } else { end });
    context.close(end).await
}
