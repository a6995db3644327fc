//! Answers the organiser's commands to events, for a server and for the commands that have none.

use futures::future::join_all;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::RunnerEntry;
use super::amending::amend;
use super::control::{Asking, Command, Reply, Request};
use super::prune::prune;
use crate::hall::event::{Amendment, EventCommand, EventHandle, EventSettings, OrganiserCommand};
use crate::store::SharedStore;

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
        drop(reply.send(match request.command {
            Command::Reload => {
                Reply::Error("nothing was reloaded, since only a server has a config".to_owned())
            }
            Command::Create(_) | Command::Remove => {
                Reply::Error("only a server can add or remove an event".to_owned())
            }
            Command::Drain if std::mem::replace(&mut is_draining, true) => {
                Reply::Error("the event is stopping already".to_owned())
            }
            Command::Drain => order_stop(EventCommand::Drain).await,
            Command::Stop => order_stop(EventCommand::Abort).await,
            _ => steer(request, Ok(handles.clone()), store.clone(), entries.clone()).await,
        }));
    }
}

/// Answers a command about the `chosen` events, or about stored games.
pub(super) async fn steer(
    Request { command, event_id, .. }: Request,
    chosen: Result<Vec<EventHandle>, String>,
    store: SharedStore,
    entries: Vec<RunnerEntry>,
) -> Reply {
    let has_no_runner = entries.iter().all(|entry| entry.handle.commands.is_closed());
    match (command, chosen) {
        (Command::StoreCommand(command), _) => match command.amendment() {
            Ok(amendment) => amend(amendment, &store, &entries).await,
            Err(before) => prune(&store, before).await,
        },
        (Command::OrganiserCommand(OrganiserCommand::Withdraw { name }), _)
            if event_id.is_some() || has_no_runner =>
        {
            match store
                .with(move |store| event_id.map_or_else(|| store.latest_event_id(), |id| Ok(Some(id))))
                .await
            {
                Ok(Some(event)) => amend(Amendment::Withdraw { event, name }, &store, &entries).await,
                Ok(None) => Reply::Error("no event has been played yet".to_owned()),
                Err(error) => Reply::Error(error.to_string()),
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
