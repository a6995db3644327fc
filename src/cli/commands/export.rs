//! `matchhall export`: an event's games and results, for other programs.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use clap::builder::PossibleValue;

use super::grades;
use crate::cli::shared::stored_choice::{Reading, StoredChoice, rank};
use crate::course::{AliasArgs, Aliases, Cast, PublicResults};
use crate::games::GAMES;
use crate::games::notation::{Notation, Scoresheet};
use crate::report::{csv, print};
use crate::store::{Store, StoredEvent};
use crate::tournament::{GameId, Summary};
use crate::util::exit::Usage;
use crate::util::text::count;
use crate::web::site;

#[derive(Clone, Copy)]
enum Format {
    Records(&'static Notation),
    Csv,
    Site,
    Grades,
    Feedback,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
            let mut notations: Vec<_> = GAMES.iter().filter_map(|game| game.notation).collect();
            notations.sort_by_key(|notation| notation.name);
            notations.dedup_by_key(|notation| notation.name);
            let records = notations.into_iter().map(Format::Records);
            records.chain([Format::Csv, Format::Site, Format::Grades, Format::Feedback]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, about) = match self {
            Self::Records(notation) => (notation.name, notation.about),
            Self::Csv => ("csv", "The games, or with --standings the standings, for a spreadsheet"),
            Self::Site => ("site", "The event as static web pages with replays, in the folder that -o names"),
            Self::Grades => ("grades", "The class list with marks, by the [grades] table of EVENT_FILE"),
            Self::Feedback => (
                "feedback",
                "A page for each entrant with its own games and logs, in the folder that -o names",
            ),
        };
        Some(PossibleValue::new(name).help(about))
    }
}

#[derive(clap::Args)]
pub struct Args {
    format: Format,
    /// With grades: the TOML file of the entrants, or a server's config file
    event_file: Option<PathBuf>,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// With csv: the standings instead of the games
    #[arg(long, conflicts_with = "game_id")]
    standings: bool,
    #[command(flatten)]
    aliases: AliasArgs,
    #[command(flatten)]
    shelf: StoredChoice,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.check().map_err(|why| Usage(why.to_owned()))?;
    match args.format {
        Format::Records(notation) => args.with_event(|store, event, aliases| {
            write_records(&store, &event, notation, aliases.as_ref(), args)
        }),
        Format::Csv => {
            args.with_event(|store, event, aliases| write_csv(&store, &event, aliases.as_ref(), args))
        }
        Format::Site => args.with_event(|store, event, aliases| write_site(store, event, aliases, args)),
        Format::Grades => write_grades(args),
        Format::Feedback => grades::write_feedback(&args.shelf, &args.aliases, args.folder("feedback")?),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn write_records(
    store: &Store,
    event: &StoredEvent,
    Notation { name, write, .. }: &Notation,
    aliases: Option<&Aliases>,
    args: &Args,
) -> Result<()> {
    let (game_spec, cast) = (event.plan.game_spec, Cast::new(event, aliases));
    let own = game_spec.notation.map(|own| own.name);
    if own != Some(name) {
        let later = args.shelf.passed_over(store, event)?;
        let choice = later.unwrap_or_else(|| "choose another with --event-id".to_owned());
        let instead = own.map(|own| format!("export {own}, or ")).unwrap_or_default();
        let why =
            format!("event {} is {}, which has no {name}; {instead}{choice}", event.id, game_spec.title);
        return Err(Usage(why).into());
    }
    let is_folder = |path: &&PathBuf| {
        path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator)
    };
    if let Some(folder) = args.output.as_ref().filter(is_folder) {
        std::fs::create_dir_all(folder)
            .map_err(|error| Usage(format!("cannot make {}: {error}", folder.display())))?;
        if cast.has_aliases && args.shelf.game_id.is_none() {
            // An earlier export without aliases gave these games other file names, which would not be written over.
            store.each_summary(event.id, None, |game| {
                let file = folder.join(format!("game-{}.{name}", game.id));
                let removed = if file.exists() { std::fs::remove_file(&file) } else { Ok(()) };
                removed.with_context(|| format!("cannot replace {}", file.display()))
            })?;
        }
        return each_sheet(store, event, &cast, args.shelf.game_id, |sheet| {
            let file = folder.join(format!("game-{}.{name}", sheet.summary.id));
            std::fs::write(&file, write(sheet)).with_context(|| format!("cannot write {}", file.display()))
        });
    }
    args.write(|out| {
        each_sheet(store, event, &cast, args.shelf.game_id, |sheet| {
            Ok(out.write_all(write(sheet).as_bytes())?)
        })
    })
}

fn write_site(store: Store, event: StoredEvent, aliases: Option<Aliases>, args: &Args) -> Result<()> {
    let folder = args.folder("a site")?;
    let is_taken =
        folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !site::lies_in(folder);
    if is_taken {
        return Err(
            Usage(format!("{} holds other files; give a new or empty folder", folder.display())).into()
        );
    }
    let games = count(site::export(store, event, aliases, folder)?, "game");
    print(&format!(
        "Wrote {games}. Open {}, or copy the folder to a web host.\n",
        folder.join("index.html").display()
    ));
    Ok(())
}

fn write_grades(args: &Args) -> Result<()> {
    let missing = "grades need the file with the [grades] table, as in `matchhall export grades course.toml`";
    let file = args.event_file.as_ref().ok_or_else(|| Usage(missing.to_owned()))?;
    let csv = grades::grades(file, &args.shelf, args.output.as_deref())?;
    args.write(|out| Ok(out.write_all(&csv)?))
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
    fn check(&self) -> Result<(), &'static str> {
        match self.format {
            format if self.standings && !matches!(format, Format::Csv) => Err("--standings goes with csv"),
            Format::Grades | Format::Feedback if self.shelf.game_id.is_some() => {
                Err("grades and feedback are of a whole event; choose it with --event-id")
            }
            Format::Grades if self.aliases.file.is_some() => {
                Err("grades keep the roster's names; leave --aliases out")
            }
            Format::Grades => Ok(()),
            _ if self.event_file.is_some() => {
                Err("only grades take an event file; say where to write with -o")
            }
            _ => Ok(()),
        }
    }

    /// Opens the chosen event, says which it is, and hands it to `export`.
    fn with_event(
        &self,
        export: impl FnOnce(Store, StoredEvent, Option<Aliases>) -> Result<()>,
    ) -> Result<()> {
        let (store, event) = self.shelf.open(Reading::Export)?;
        let aliases = self.aliases.for_public(self.shelf.folder()).map_err(Usage)?;
        let note = PublicResults::new(&event, &Cast::new(&event, aliases.as_ref())).note();
        self.shelf.announce(&store, &event)?;
        export(store, event, aliases)?;
        if let Some(note) = note.filter(|_| self.shelf.game_id.is_none()) {
            tracing::warn!("{note}");
        }
        Ok(())
    }

    fn folder(&self, what: &str) -> Result<&Path, Usage> {
        self.output.as_deref().ok_or_else(|| Usage(format!("{what} needs a folder; give it with -o DIR")))
    }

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

fn write_csv(store: &Store, event: &StoredEvent, aliases: Option<&Aliases>, args: &Args) -> Result<()> {
    let cast = Cast::new(event, aliases);
    args.write(|out| {
        let mut writer =
            csv::start(out, if args.standings { &csv::STANDINGS_HEADINGS } else { &csv::GAME_HEADINGS })?;
        if args.standings {
            let results = PublicResults::read(store, event, &cast)?;
            let ranking = if cast.has_aliases { results.ranking(&cast) } else { rank(&results.standings) };
            ranking.places.iter().try_for_each(|place| writer.write_record(csv::place(place)))?;
        } else {
            each_sheet(store, event, &cast, args.shelf.game_id, |sheet| {
                Ok(writer.write_record(csv::game(sheet))?)
            })?;
        }
        Ok(writer.flush()?)
    })
}

fn each_sheet(
    store: &Store,
    event: &StoredEvent,
    cast: &Cast,
    only: Option<GameId>,
    mut write: impl FnMut(&Scoresheet<'_>) -> Result<()>,
) -> Result<()> {
    let mut write = |summary: Summary| {
        let players = summary.fixture.players.map(|id| cast.names[id].as_str());
        let (started, plays) = (cast.started(store, event, summary.id)?, &store.plays(summary.id)?);
        write(&event.plan.scoresheet(&event.title, &cast.retell(&summary), players, started, plays))
    };
    match only {
        Some(id) => {
            let void = || Usage(format!("game {id} is void; `matchhall report --game-id {id}` shows it"));
            write(store.summary(id)?.ok_or_else(void)?)
        }
        // In the order of their public ids, which is then also that of their files' times.
        None if cast.has_aliases => PublicResults::read(store, event, cast)?
            .games
            .values()
            .try_for_each(|game| store.summary(game.stored_id)?.map_or(Ok(()), &mut write)),
        None => store.each_summary(event.id, None, write),
    }
}
