//! `matchhall check`: whether an agent is fit to play, or each submission in a folder.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use futures::StreamExt;
use tempfile::TempDir;

use crate::agent::{ConfineOptions, Launcher, Load, Submissions};
use crate::cli::shared::args::{GameArgs, LocalGameArgs, parse_jobs};
use crate::cli::shared::submissions::BuildArgs;
use crate::course::submission;
use crate::course::submission::Prepared;
use crate::game::Purpose;
use crate::games::{Plan, resolve_agent};
use crate::hall::check::{CheckReport, Checker, Entry};
use crate::hall::referee::VerboseOutput;
use crate::report::{check, print};
use crate::tournament::Submission;
use crate::tournament::format::Format;
use crate::util::exit::{INTERRUPTED, UsageError};
use crate::util::hall_clock::HallClock;
use crate::util::os::StopSignals;
use crate::util::text::{last_lines, one_line, printable};

/// A student and a lecturer should see the same games.
const SEED: u64 = 1;
/// How many of the last lines of a failed build's log are shown.
const BUILD_LINES: usize = 20;

#[derive(clap::Args)]
#[command(
    mut_arg("time", |time| time.help("Seconds a move [default: 1, or 10 for an agent that cannot be told]")),
    mut_arg("boardsize", |size| size.help("The board's side, 1 to 26 [default: 5]")),
    mut_arg("graphs", |graph| graph.help("A graph [default: a small one]")),
    mut_arg("seed", |seed| seed.help("The seed of the opponent's chance [default: 1]")),
    mut_arg("data", |data| data.hide(true))
)]
pub struct Args {
    /// A file, a folder, a zip file, a quoted command line or bot:NAME; or a folder of submissions
    agent: String,
    /// How many submissions to check at once [default: one for each core, as far as memory allows]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
    /// Show every line exchanged, and the board after each move, on standard error
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    table: LocalGameArgs,
    #[command(flatten)]
    confine: ConfineOptions,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let (game, as_json) = (&args.table.game, args.table.output.json);
    let plan = small_plan(game.clone())?;
    let (game_spec, path) = (plan.game_spec, Path::new(&args.agent));
    let is_class = submission::is_class(path, game_spec);
    // A path that exists but cannot be run fails the check. A path that does not exist is wrong usage.
    let (handed_in, named) = match path.exists() {
        true if is_class => (submission::handed_in(path).map_err(UsageError)?, None),
        true => (vec![path.to_owned()], None),
        false => (Vec::new(), Some(resolve_agent(&args.agent, Some(game_spec), None).map_err(UsageError)?)),
    };
    // A single program file counts as named by hand, since it may need the files around it.
    let submissions = match path.exists() && submission::is_packed(path) {
        true if is_class => Submissions::Class,
        true => Submissions::One,
        false => Submissions::None,
    };
    // The lines of several agents at once could not be told apart.
    let usual_jobs = || if args.verbose { 1 } else { args.confine.usual_agents(true) };
    let jobs = if is_class { args.jobs.unwrap_or_else(usual_jobs) } else { 1 };

    let (mut signals, hall_clock) = (StopSignals::listen()?, HallClock::start());
    let (mut launcher, builds) =
        (Launcher::new(hall_clock.clone(), args.table.socket_options), TempDir::with_prefix("matchhall-")?);
    let private = Vec::from_iter(is_class.then(|| path.to_owned()));
    // Each game here has one agent, since its opponent is a bot.
    let load = Load { games: jobs, agents: jobs };
    launcher.confine(&args.confine, named.as_slice(), submissions, load, &private).map_err(UsageError)?;
    if is_class && !handed_in.iter().any(|path| submission::is_packed(path)) {
        tracing::info!(
            "each program in {} is checked as a submission; if they are one agent, name its main file agent, main or run",
            path.display()
        );
    }
    let prepared = tokio::select! {
        prepared = args.build.prepare(&handed_in, game_spec, &launcher, builds.path(), true) => prepared?,
        () = signals.next() => return Ok(INTERRUPTED.into()),
    };
    let entries =
        prepared.into_iter().map(entry).chain(named.map(|spec| (spec.label.clone(), Ok(spec)))).collect();
    let keeps_limit = game.choice.is_timed() || plan.agent_settings.untimed;
    let mut checker = Checker::new(plan, launcher.clone(), hall_clock).map_err(|why| anyhow!(why))?;
    checker.keeps_limit = keeps_limit;
    checker.verbose_output = args.verbose.then(verbose_output);

    let show = |report: &CheckReport| match (as_json, is_class) {
        (true, _) => check::json_line(report, game_spec),
        (false, true) => check::failure(report, game_spec).map(|text| text + "\n").unwrap_or_default(),
        (false, false) => check::agent_report(report, game_spec),
    };
    let reports = checker.check_all(entries, jobs);
    let reports = reports.inspect(|report| print(&show(report))).collect::<Vec<_>>();
    let reports = tokio::select! { reports = reports => Some(reports), () = signals.next() => None };
    launcher.wait_for_exits().await;

    let Some(mut reports) = reports else { return Ok(INTERRUPTED.into()) };
    reports.sort_by(|a, b| a.name.cmp(&b.name));
    match (as_json, is_class) {
        (true, true) => print(&check::json_total(&reports)),
        (false, true) => print(&check::table(&reports, game_spec)),
        (_, false) => {}
    }
    Ok(if reports.iter().all(CheckReport::is_fit) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The plan for short games, and the same ones every time, unless `game` says otherwise.
fn small_plan(mut game: GameArgs) -> Result<Plan> {
    game.seed.get_or_insert(SEED);
    game.options.purpose = Purpose::Check;
    game.plan(1, Format::default())
}

fn entry(Prepared { submission: Submission { name, fault, log, .. }, agent }: Prepared) -> Entry {
    let why = || {
        let log = last_lines(&log, BUILD_LINES).map(|line| format!("\n{}", one_line(line, 200)));
        format!("{name} {}{}", fault.unwrap_or_default(), log.collect::<String>())
    };
    (name.clone(), agent.ok_or_else(why))
}

fn verbose_output() -> VerboseOutput {
    VerboseOutput::new(|text| {
        let _closed_pipe = writeln!(std::io::stderr(), "{}", printable(&text));
        None
    })
}
