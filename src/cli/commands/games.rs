//! `matchhall games`: what can be played on this machine.

use std::process::ExitCode;

use prettytable::format::Alignment;
use serde::Serialize;

use crate::games::{GAMES, GameSpec, LibraryGame};
use crate::report::print;
use crate::util::text::printable;
use crate::util::text_table::render;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "playable")]
struct Row {
    /// What `--game` takes.
    game: String,
    title: String,
    /// `None` if a referee program or the game's parameters decide.
    seats: Option<usize>,
}

impl Row {
    fn of(spec: &GameSpec) -> Self {
        let seats = spec.has_own_rules().then_some(spec.seats.len());
        Self { game: spec.name.to_owned(), title: spec.title.to_owned(), seats }
    }

    fn in_library(spec: &GameSpec, LibraryGame { name, title, seats }: LibraryGame) -> Self {
        Self { game: format!("{}:{name}", spec.name), title, seats }
    }
}

pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let built_in: Vec<_> =
        GAMES.iter().filter(|spec| spec.library.is_none()).map(|spec| Row::of(spec)).collect();
    print(&if args.json { json_lines(&built_in)? } else { table(&built_in, "set by --referee") });
    for spec in GAMES {
        let Some(library) = spec.library else { continue };
        match library.list().await {
            Ok(listing) => {
                let rows: Vec<_> =
                    listing.games.into_iter().map(|game| Row::in_library(spec, game)).collect();
                let heading = format!("\n{} {}, with default parameters:\n", spec.title, listing.version);
                print(&if args.json {
                    json_lines(&rows)?
                } else {
                    heading + &table(&rows, "needs parameters")
                });
            }
            Err(why) if args.json => tracing::warn!("{why}"),
            Err(why) => print(&format!("\n{} has more games, but {why}\n", spec.title)),
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn json_lines(rows: &[Row]) -> serde_json::Result<String> {
    rows.iter().map(|row| serde_json::to_string(row).map(|line| line + "\n")).collect()
}

fn table(rows: &[Row], without_seats: &str) -> String {
    let cells = |Row { game, title, seats }: &Row| {
        let seats = seats.map_or_else(|| without_seats.to_owned(), |seats| seats.to_string());
        [game, &seats, title].map(|text| printable(text).into_owned()).to_vec()
    };
    let headings = ["--game", "seats", "title"].map(String::from).to_vec();
    render([headings].into_iter().chain(rows.iter().map(cells)), |_| Alignment::LEFT)
}
