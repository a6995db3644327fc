//! `matchhall report`: what is in the data folder.

use std::process::ExitCode;

use anyhow::{Result, anyhow};

use super::args::OutputArgs;
use super::stage::blame_folder;
use crate::base::text::{count, quote};
use crate::cli::Usage;
use crate::report::{game, json, print, tables};
use crate::store::{EventId, Store, StoreError, StoredEvent};
use crate::tournament::GameId;

#[derive(clap::Args)]
pub struct Args {
    /// Print this game, with its moves, transcripts and standard error
    #[arg(long, value_name = "N")]
    game_id: Option<GameId>,
    /// Print this event instead of the latest; events are numbered from 1
    #[arg(long, value_name = "N", conflicts_with = "game_id")]
    event_id: Option<EventId>,
    /// Print the latest event of this name in the server's config file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["game_id", "event_id"])]
    event: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let folder = args.output.folder();
    let store = Store::open_to_read(folder).map_err(blame_folder)?;
    let missing = |what: String| Usage(format!("{} has no {what}", folder.display()));
    let event = |id| store.event(id)?.ok_or_else(|| anyhow!(missing(format!("event {id}"))));
    if let Some(id) = args.game_id {
        let (event_id, record) = store.record(id)?.ok_or_else(|| missing(format!("game {id}")))?;
        let event = event(event_id)?;
        let names: Vec<_> = event.entrants.iter().map(|entrant| entrant.name.clone()).collect();
        let dossier = game::Dossier::new(record, store.corrections(id)?);
        print(&if args.output.json {
            json::Line::Game(json::Game::in_full(&event.plan, &dossier, &names)).encode()
        } else {
            game::in_full(&event.plan, &dossier, &names).map_err(|why| anyhow!(why))?
        });
    } else {
        let event = match (args.event_id, &args.event) {
            (Some(id), _) => event(id)?,
            (None, Some(name)) => {
                store.event_titled(name)?.ok_or_else(|| missing(format!("event {}", quote(name))))?
            }
            (None, None) => {
                store.latest_event()?.ok_or_else(|| blame_folder(StoreError::Empty(folder.to_owned())))?
            }
        };
        print_event(&store, &event, args.output.json)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print_event(store: &Store, event: &StoredEvent, as_json: bool) -> Result<()> {
    let mut standings = event.empty_standings();
    store.each_summary(event.id, None, |game| {
        standings.add(&game);
        if as_json {
            print(
                &json::Line::Game(json::Game::new(
                    &event.plan,
                    &game,
                    &store.plays(game.id)?,
                    standings.names(),
                ))
                .encode(),
            );
        }
        Ok(())
    })?;
    if as_json {
        print(&json::Line::standings(&standings).encode());
    } else {
        let (headline, games) =
            (tables::headline(&event.plan, event.entrants.len()), count(standings.games(), "game"));
        let state = if event.is_finished { "" } else { " so far" };
        print(&format!("Event {} ({}): {headline}: {games}{state}\n\n", event.id, event.title));
        // Legs without their pairs, as at the open table, add up to nothing, so they are listed.
        if standings.games() > 0 && standings.rows().iter().all(|row| row.wins + row.draws == 0) {
            let list = |game| {
                print(&game::result(&event.plan, &game, standings.names()));
                Ok(())
            };
            return Ok(store.each_summary(event.id, None, list)?);
        }
        print(&tables::all(&event.plan, &standings));
    }
    Ok(())
}
