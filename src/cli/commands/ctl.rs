//! `matchhall ctl`: steers a running server, or corrects stored games.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::cli::shared::args::OutputArgs;
use crate::cli::shared::config::Config;
use crate::cli::shared::context::blame_folder;
use crate::hall::event::{OrganiserCommand, Status};
use crate::hall::server::control::{BracketChoice, Command, Reply, Request, StoreCommand};
use crate::hall::server::{Tls, control, steer_stored};
use crate::report::print;
use crate::store::{EventId, SharedStore, Store};
use crate::util::exit::UsageError;
use crate::util::text::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Which event is meant, if there are several. `reload` and `backup` always cover them all
    #[arg(long, global = true, value_name = "NAME")]
    event: Option<String>,
    /// With withdraw: a stored event that is not being played
    #[arg(long, global = true, value_name = "N")]
    event_id: Option<EventId>,
    /// The server's data folder [default: matchhall-data]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Take the data folder from the server's config file
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Ask(Command),
    /// Copy the stored events and the uploaded code into a new data folder, while games go on
    Backup { folder: PathBuf },
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let configured = args.config.map(|file| Config::data_of(&file)).transpose().map_err(UsageError)?;
    let output = OutputArgs { data: args.data.or(configured.flatten()), json: args.json };
    let reply = match args.action {
        Action::Backup { folder } => {
            let missing = Store::back_up(output.folder(), &folder).map_err(blame_folder)?;
            Tls::back_up(output.folder(), &folder)?;
            if let Some(first) = missing.first() {
                let (files, folder) = (count(missing.len(), "uploaded file"), folder.display());
                bail!(
                    "the backup in {folder} lacks {files}, such as uploads/{first}, which the data folder has lost"
                );
            }
            Reply::Done(format!("the backup is in {}; it can be given to --data", folder.display()))
        }
        Action::Ask(command) => {
            let request =
                Request::new(command, args.event, args.event_id).map_err(|why| UsageError(why.to_owned()))?;
            let is_interactive =
                std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !output.json;
            ask_and_confirm(output.folder(), request, is_interactive).await?
        }
    };
    match reply {
        Reply::Error(why) => bail!("{why}"),
        reply if output.json => print(&(serde_json::to_string(&reply)? + "\n")),
        Reply::Done(text) | Reply::Question(text) => print(&(text + "\n")),
        Reply::Events(events) => print(&events.iter().map(describe).collect::<String>()),
    }
    Ok(ExitCode::SUCCESS)
}

/// On a terminal, asks what becomes of a knockout's later rounds, unless a flag says.
async fn ask_and_confirm(folder: &Path, mut request: Request, is_interactive: bool) -> Result<Reply> {
    if let Some(bracket) = bracket_of(&mut request) {
        bracket.ask |= is_interactive;
    }
    let question = match ask(folder, request.clone()).await? {
        Reply::Question(question) if is_interactive => question,
        reply => return Ok(reply),
    };
    print(&format!(
        "{question}\nType `replay` to play again from there, or `keep` to leave the bracket as it is: "
    ));
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    match (answer.trim(), bracket_of(&mut request)) {
        ("replay" | "r", Some(bracket)) => bracket.replay = true,
        ("keep" | "k", Some(bracket)) => bracket.keep_bracket = true,
        _ => bail!("nothing has changed"),
    }
    ask(folder, request).await
}

fn bracket_of(request: &mut Request) -> Option<&mut BracketChoice> {
    match &mut request.command {
        Command::StoreCommand(
            StoreCommand::Void { bracket, .. } | StoreCommand::Overrule { bracket, .. },
        ) => Some(bracket),
        _ => None,
    }
}

async fn ask(folder: &Path, request: Request) -> Result<Reply> {
    let needs_no_server = match request.command {
        Command::StoreCommand(_) => true,
        Command::OrganiserCommand(OrganiserCommand::Withdraw { .. }) => request.event_id.is_some(),
        _ => false,
    };
    match (control::ask(folder, &request).await?, needs_no_server) {
        (Some(reply), _) => Ok(reply),
        (None, true) => {
            let store = Store::open_to_read(folder)
                .map(drop)
                .and_then(|()| Store::open(folder))
                .map_err(blame_folder)?;
            Ok(steer_stored(request, SharedStore::new(store)?).await)
        }
        (None, _) => bail!(
            "no server is running with the data folder {}; give its folder with --data",
            folder.display()
        ),
    }
}

fn describe(
    Status { name, game, state, awaits, missing, played, total, in_play, entrants, .. }: &Status,
) -> String {
    let state = format!("{state:?}").to_lowercase();
    let progress = match awaits {
        Some(awaits) => format!(" for {awaits}"),
        None if *total > 0 => format!(", {played} of {total} games played, {in_play} in play"),
        None if *played > 0 => format!(", {} played, {in_play} in play", count(*played, "game")),
        None => String::new(),
    };
    let entrants = entrants.iter().map(|entrant| {
        let warning =
            entrant.warning.as_ref().map(|words| format!("; its agent {words}")).unwrap_or_default();
        format!("  {}: {}, from {}{warning}\n", entrant.name, entrant.presence, entrant.origin)
    });
    let waiting =
        if missing.is_empty() { String::new() } else { format!("; waiting for {}", missing.join(", ")) };
    format!("{name} ({game}): {state}{progress}{waiting}\n{}", entrants.collect::<String>())
}
