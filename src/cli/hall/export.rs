//! `matchhall export`: an event's games, for other programs.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::shelf::{Shelf, rank};
use crate::base::text::count;
use crate::catalog::Notation;
use crate::cli::Usage;
use crate::report::export::{Scoresheet, csv};
use crate::report::print;
use crate::store::{Store, StoredEvent};
use crate::tournament::GameId;
use crate::web::site;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Chess games
    Pgn,
    /// Games of Hex or Kriegspiel Hex
    Sgf,
    /// The games, or with --standings the standings, for a spreadsheet
    Csv,
    /// The event as static web pages with replays, in the folder that -o names
    Site,
}

#[derive(clap::Args)]
pub struct Args {
    format: Format,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// With csv: the standings instead of the games
    #[arg(long, conflicts_with = "game_id")]
    standings: bool,
    #[command(flatten)]
    shelf: Shelf,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (store, event) = args.shelf.open()?;
    let notation = match args.format {
        Format::Csv => {
            return args.write(|out| write_csv(&store, &event, args, out)).map(|()| ExitCode::SUCCESS);
        }
        _ if args.standings => return Err(Usage("--standings goes with csv".to_owned()).into()),
        Format::Pgn => Notation::Pgn,
        Format::Sgf => Notation::Sgf,
        Format::Site => return write_site(store, &event, args),
    };
    let kind = event.plan.kind;
    if kind.notation != Some(notation) {
        let instead = kind.notation.map(|own| format!("export {own}, or ")).unwrap_or_default();
        let why = format!(
            "event {} is {}, which has no {notation}; {instead}choose another with --event-id",
            event.id, kind.title
        );
        return Err(Usage(why).into());
    }
    args.write(|out| {
        each_sheet(&store, &event, args.shelf.game_id, |sheet| {
            Ok(out.write_all(sheet.write(notation).as_bytes())?)
        })
    })?;
    Ok(ExitCode::SUCCESS)
}

fn write_site(store: Store, event: &StoredEvent, args: &Args) -> Result<ExitCode> {
    let folder =
        args.output.as_ref().ok_or_else(|| Usage("a site needs a folder; give it with -o DIR".to_owned()))?;
    let is_taken =
        folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !site::lies_in(folder);
    if is_taken {
        return Err(
            Usage(format!("{} holds other files; give a new or empty folder", folder.display())).into()
        );
    }
    let games = count(site::export(store, event.clone(), folder)?, "game");
    print(&format!(
        "Wrote {games}. Open {}, or copy the folder to a web host.\n",
        folder.join("index.html").display()
    ));
    Ok(ExitCode::SUCCESS)
}

/// A reader such as `head` has had enough.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let of_csv = error.downcast_ref::<::csv::Error>().and_then(|error| match error.kind() {
        ::csv::ErrorKind::Io(error) => Some(error),
        _ => None,
    });
    error.downcast_ref::<io::Error>().or(of_csv).is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

impl Args {
    fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let sink: Box<dyn Write> = match &self.output {
            Some(path) => Box::new(
                File::create(path)
                    .map_err(|error| Usage(format!("cannot write {}: {error}", path.display())))?,
            ),
            None => Box::new(io::stdout().lock()),
        };
        let mut out = BufWriter::new(sink);
        match fill(&mut out).and_then(|()| Ok(out.flush()?)) {
            Err(error) if is_broken_pipe(&error) => Ok(()),
            written => written.context("the export is incomplete"),
        }
    }
}

fn write_csv(store: &Store, event: &StoredEvent, args: &Args, out: &mut dyn Write) -> Result<()> {
    let mut writer =
        csv::start(out, if args.standings { &csv::STANDINGS_HEADINGS } else { &csv::GAME_HEADINGS })?;
    if args.standings {
        let mut standings = store.standings_before_games(event)?;
        store.each_summary(event.id, None, |game| {
            standings.add(&game);
            anyhow::Ok(())
        })?;
        rank(&standings).places.iter().try_for_each(|place| writer.write_record(csv::place(place)))?;
    } else {
        each_sheet(store, event, args.shelf.game_id, |sheet| Ok(writer.write_record(csv::game(sheet))?))?;
    }
    Ok(writer.flush()?)
}

fn each_sheet(
    store: &Store,
    event: &StoredEvent,
    only: Option<GameId>,
    mut write: impl FnMut(&Scoresheet<'_>) -> Result<()>,
) -> Result<()> {
    let mut written = 0;
    store.each_summary(event.id, None, |summary| {
        if only.is_none_or(|id| id == summary.id) {
            let players = summary.fixture.players.map(|id| event.entrants[id].name.as_str());
            let (started, plays) = (store.started(summary.id)?, &store.plays(summary.id)?);
            let sheet = Scoresheet {
                event: &event.title,
                plan: &event.plan,
                summary: &summary,
                players,
                started,
                plays,
            };
            write(&sheet)?;
            written += 1;
        }
        anyhow::Ok(())
    })?;
    match only.filter(|_| written == 0) {
        Some(id) => {
            Err(Usage(format!("game {id} is void; `matchhall report --game-id {id}` shows it")).into())
        }
        None => Ok(()),
    }
}
