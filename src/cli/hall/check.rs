//! `matchhall check`: whether an agent is fit to play, or each submission in a folder.

use std::io::Write;
use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use futures::StreamExt;

use super::args::{GameArgs, TableArgs, parse_jobs};
use crate::agent::{AgentSpec, Launcher, StopSignals, entries_in, looks_runnable};
use crate::base::text::printable;
use crate::catalog::{Kind, Plan};
use crate::cli::{INTERRUPTED, Usage};
use crate::examiner::{Entry, Examiner, Verdict};
use crate::format::Format;
use crate::games::path::generate::{Recipe, generate};
use crate::pulse::Pulse;
use crate::referee::Commentary;
use crate::report::{check, print};

const SMALL_BOARD: i64 = 5;
const SMALL_GRAPH: Recipe = Recipe { nodes: 20, edges: 40, distance: 4, seed: 1 };
/// A student and a lecturer should see the same games.
const SEED: u64 = 1;

#[derive(clap::Args)]
#[command(
    mut_arg("time", |time| time.help("Seconds a move [default: 1, or 10 for an agent that cannot be told]")),
    mut_arg("boardsize", |size| size.help("Hex: the board's side, 1 to 26 [default: 5]")),
    mut_arg("graphs", |graph| graph.help("Path: a graph [default: a small one]")),
    mut_arg("seed", |seed| seed.help("The seed of the opponent's chance [default: 1]")),
    mut_arg("data", |data| data.hide(true))
)]
pub struct Args {
    /// A file, a folder, a quoted command line or bot:NAME; or a folder of submissions
    agent: String,
    /// How many submissions to check at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
    /// Show every line exchanged, and the board after each move, on standard error
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    table: TableArgs,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let (game, as_json) = (&args.table.game, args.table.output.json);
    let plan = small_plan(game.clone())?;
    let (kind, path) = (plan.kind, Path::new(&args.agent));
    let is_class = is_class(path, kind);
    let entries =
        if is_class { submissions(path, kind) } else { lone_agent(&args.agent, kind) }.map_err(Usage)?;

    let (mut signals, pulse) = (StopSignals::listen()?, Pulse::start());
    let launcher = Launcher::new(pulse.clone(), args.table.manners);
    let keeps_limit = game.choice.time.is_some() || game.choice.clock.is_some() || plan.wishes.untimed;
    let mut examiner = Examiner::new(plan, launcher.clone(), pulse).map_err(|why| anyhow!(why))?;
    examiner.keeps_limit = keeps_limit;
    examiner.commentary = args.verbose.then(commentary);
    // The lines of several agents at once could not be told apart.
    let cores = std::thread::available_parallelism().ok().filter(|_| !args.verbose).map_or(1, NonZero::get);

    let show = |verdict: &Verdict| match (as_json, is_class) {
        (true, _) => check::json_line(verdict, kind),
        (false, true) => check::failure(verdict, kind).map(|text| text + "\n").unwrap_or_default(),
        (false, false) => check::account(verdict, kind),
    };
    let verdicts = examiner.examine_all(entries, args.jobs.unwrap_or(cores));
    let verdicts = verdicts.inspect(|verdict| print(&show(verdict))).collect::<Vec<_>>();
    let verdicts = tokio::select! { verdicts = verdicts => Some(verdicts), () = signals.next() => None };
    launcher.see_out().await;

    let Some(mut verdicts) = verdicts else { return Ok(INTERRUPTED.into()) };
    verdicts.sort_by(|a, b| a.name.cmp(&b.name));
    match (as_json, is_class) {
        (true, true) => print(&check::json_total(&verdicts)),
        (false, true) => print(&check::table(&verdicts, kind)),
        (_, false) => {}
    }
    Ok(if verdicts.iter().all(Verdict::is_fit) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The plan for `game`, with a small board or graph unless one is given.
fn small_plan(mut game: GameArgs) -> Result<Plan> {
    let (flags, options) = (game.choice.kind.flags, &mut game.options);
    game.seed.get_or_insert(SEED);
    if flags.contains(&"boardsize") {
        options.board.boardsize = options.board.boardsize.or(SMALL_BOARD.try_into().ok());
    }
    if !flags.contains(&"graph") || !options.path.graphs.is_empty() {
        return game.plan(1, Format::default());
    }
    let graph = generate(SMALL_GRAPH).map_err(|why| anyhow!(why))?;
    let file = tempfile::NamedTempFile::new()
        .and_then(|mut file| file.write_all(graph.file().as_bytes()).map(|()| file))
        .context("cannot write a graph to the folder for temporary files; give --graph")?;
    options.path.graphs.push(file.path().to_owned());
    game.plan(1, Format::default())
}

/// Whether `path` is a folder of folders, with no program of its own.
fn is_class(path: &Path, kind: &Kind) -> bool {
    let entries = entries_in(path).unwrap_or_default();
    entries.iter().any(|entry| entry.is_dir())
        && !entries.iter().any(|entry| entry.is_file() && looks_runnable(entry))
        && AgentSpec::from_path("", path, Some(kind)).is_err()
}

fn submissions(folder: &Path, kind: &Kind) -> Result<Vec<Entry>, String> {
    Ok(entries_in(folder)?.iter().filter(|path| path.is_dir()).map(|path| entry(path, kind)).collect())
}

/// What is there but cannot be run has a fault. What is not there is a slip of the user's.
fn lone_agent(text: &str, kind: &Kind) -> Result<Vec<Entry>, String> {
    if Path::new(text).exists() {
        return Ok(vec![entry(Path::new(text), kind)]);
    }
    let spec = AgentSpec::resolve(text, Some(kind), None)?;
    Ok(vec![(spec.label.clone(), Ok(spec))])
}

fn entry(path: &Path, kind: &Kind) -> Entry {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    (name, AgentSpec::from_path(&path.to_string_lossy(), path, Some(kind)))
}

fn commentary() -> Commentary {
    Commentary::new(|text| {
        let _closed_pipe = writeln!(std::io::stderr(), "{}", printable(&text));
        None
    })
}
