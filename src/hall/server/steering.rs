//! Answers the organiser's commands to events, for a server and for the commands that have none.

use futures::future::join_all;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::RunnerEntry;
use super::amending::amend;
use super::control::{Asking, Command, Reply, Request, StoreCommand};
use super::prune::prune;
use crate::hall::event::{Amendment, EventCommand, EventHandle, EventSettings, OrganiserCommand};
use crate::store::{EventId, SharedStore};
use crate::util::text::quote;

/// Steers a command that has no server: its one `event`, or else only the stored games. `stop` ends the command.
pub async fn serve_local_commands(
    event: Option<(EventSettings, EventHandle)>,
    store: SharedStore,
    stop: CancellationToken,
    mut requests: mpsc::Receiver<Asking>,
) {
    let entry = |(settings, handle): (EventSettings, _)| RunnerEntry {
        name: settings.title,
        fingerprint: settings.fingerprint,
        handle,
    };
    let entries = Vec::from_iter(event.map(entry));
    let handles = Vec::from_iter(entries.iter().map(|entry| entry.handle.clone()));
    let mut is_draining = false;
    while let Some((request, reply)) = requests.recv().await {
        let order_stop = async |order| {
            match handles.first() {
                Some(handle) => drop(handle.commands.send(order).await),
                None => stop.cancel(),
            }
            Reply::Done("the event is stopping".to_owned())
        };
        let chosen = match &request.event {
            Some(name) if entries.iter().all(|entry| entry.name != *name) => {
                Err(format!("no event {} is being played; leave out --event", quote(name)))
            }
            _ => Ok(handles.clone()),
        };
        drop(reply.send(match request.command {
            Command::Reload => {
                Reply::Error("nothing was reloaded, since only a server has a config".to_owned())
            }
            Command::Create(_) | Command::Remove => {
                Reply::Error("only a server can add or remove an event".to_owned())
            }
            Command::Drain | Command::Stop if let Err(why) = &chosen => Reply::Error(why.clone()),
            Command::Drain if std::mem::replace(&mut is_draining, true) => {
                Reply::Error("the event is stopping already".to_owned())
            }
            Command::Drain => order_stop(EventCommand::Drain).await,
            Command::Stop => order_stop(EventCommand::Abort).await,
            _ => steer(request, chosen, store.clone(), entries.clone()).await,
        }));
    }
}

/// Answers a command about the `chosen` events, or about stored games.
pub(super) async fn steer(
    Request { command, event, event_id }: Request,
    chosen: Result<Vec<EventHandle>, String>,
    store: SharedStore,
    entries: Vec<RunnerEntry>,
) -> Reply {
    let has_no_runner = entries.iter().all(|entry| entry.handle.commands.is_closed());
    match (command, chosen) {
        (Command::StoreCommand(command), _) => {
            change_stored_games(command, event, &store, &entries).await.unwrap_or_else(Reply::Error)
        }
        (Command::OrganiserCommand(OrganiserCommand::Withdraw { name }), _)
            if event_id.is_some() || has_no_runner =>
        {
            let event = match event_id {
                Some(id) => Ok(id),
                None => latest_event(&store, event).await,
            };
            match event {
                Ok(event) => amend(Amendment::Withdraw { event, name }, &store, &entries).await,
                Err(why) => Reply::Error(why),
            }
        }
        (_, Err(why)) => Reply::Error(why),
        (Command::OrganiserCommand(command), Ok(handles)) => command_each(handles, command).await,
        (_, Ok(handles)) => {
            let reports = join_all(handles.iter().map(|handle| handle.ask(EventCommand::Describe))).await;
            Reply::Events(reports.into_iter().flatten().collect())
        }
    }
}

/// If an `event` is named, no game of any other is changed.
async fn change_stored_games(
    command: StoreCommand,
    event: Option<String>,
    store: &SharedStore,
    entries: &[RunnerEntry],
) -> Result<Reply, String> {
    if let Some(name) = &event {
        latest_event(store, event.clone()).await?;
        if let StoreCommand::Void { game, .. } | StoreCommand::Overrule { game, .. } = command {
            let own = store.with(move |store| store.event_name_of(game)).await;
            if let Some(own) = own.map_err(|error| error.to_string())?.filter(|own| own != name) {
                return Err(format!(
                    "game {game} belongs to {} and not to {}, so nothing has changed",
                    quote(&own),
                    quote(name)
                ));
            }
        }
    }
    Ok(match command.amendment() {
        Ok(amendment) => amend(amendment, store, entries).await,
        Err(before) => prune(store, before, event).await,
    })
}

/// The latest stored event, or the latest with this `name`.
async fn latest_event(store: &SharedStore, name: Option<String>) -> Result<EventId, String> {
    let named = name.as_ref().map_or(String::new(), |name| format!(" {}", quote(name)));
    let events = store.with(move |store| store.default_events(name.as_deref())).await;
    let latest = events.map_err(|error| error.to_string())?.first().copied();
    latest.ok_or_else(|| format!("no event{named} has been played yet"))
}

/// Answers a command about stored games while nothing runs.
pub async fn steer_stored(request: Request, store: SharedStore) -> Reply {
    steer(request, Ok(Vec::new()), store, Vec::new()).await
}

/// It fails only if no event has obeyed.
async fn command_each(handles: Vec<EventHandle>, command: OrganiserCommand) -> Reply {
    let order = |answer| EventCommand::OrganiserCommand(command.clone(), answer);
    let answers = join_all(handles.iter().map(|handle| handle.ask(order))).await;
    let answers = Vec::from_iter(
        answers.into_iter().map(|answer| answer.unwrap_or_else(|| Err("the event has ended".to_owned()))),
    );
    let lines = Vec::from_iter(answers.iter().map(|(Ok(line) | Err(line))| line.as_str())).join("\n");
    match answers.iter().any(Result::is_ok) {
        true => Reply::Done(lines),
        false if answers.is_empty() => Reply::Error("no event is being played".to_owned()),
        false => Reply::Error(lines),
    }
}
