//! `matchhall tune`: tunes an engine's options by SPSA.

use std::cell::Cell;
use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::agent::{ConfineOptions, Load};
use crate::cli::shared::args::{Jobs, LocalGameArgs, RunArgs};
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::ports::{LOOPBACK, parse_address};
use crate::cli::shared::web::{Hosted, WebArgs};
use crate::cli::shared::{dry_run, open_files};
use crate::game::AgentSettings;
use crate::games::{GAMES, resolve_agent};
use crate::hall::event::{EventEnd, EventSettings, TunedEngine, TuningRun};
use crate::hall::referee::VerboseOutput;
use crate::report::{print, tables, tuning};
use crate::tournament::format::Format;
use crate::tournament::tuning::{Parameter, Tuner, Tuning};
use crate::util::exit::UsageError;
use crate::util::files::read_text;
use crate::util::in_range::InRange;
use crate::util::text::{count, printable};

const FILE_LIMIT_MIB: u64 = 1;
/// A run prints about this many lines of progress.
const PROGRESS_LINES: u32 = 100;

#[derive(clap::Args)]
#[command(mut_arg("game", |game| game.default_value(game_with_options()).hide(true)))]
pub struct Args {
    /// The engine: a file or a quoted command line
    engine: String,
    /// A file of lines such as `Margin, int, 100, 50, 200, 7.5, 0.002`
    parameters: PathBuf,
    /// Pairs of games to play in all
    #[arg(allow_negative_numbers = true)]
    pairs: InRange<1, 1_000_000>,
    /// Games to play at once [default: as many as keep every core busy]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<Jobs>,
    #[command(flatten)]
    run: RunArgs,
    /// The address of the web page [default: loopback]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    #[command(flatten)]
    web: WebArgs,
    #[command(flatten)]
    spsa: SpsaArgs,
    #[command(flatten)]
    table: LocalGameArgs,
    #[command(flatten)]
    confine: ConfineOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "SPSA")]
struct SpsaArgs {
    /// Pairs to play with each choice of values, by the same two processes
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    pairs_per_iteration: InRange<1, 1000>,
    /// How fast the steps shrink
    #[arg(long, value_name = "X", default_value = "0.602", value_parser = parse_share, allow_negative_numbers = true)]
    alpha: f64,
    /// How fast the distance between the two sides shrinks
    #[arg(long, value_name = "X", default_value = "0.101", value_parser = parse_share, allow_negative_numbers = true)]
    gamma: f64,
    /// The stability constant A, as a share of the iterations
    #[arg(long, value_name = "X", default_value = "0.1", value_parser = parse_share, allow_negative_numbers = true)]
    a_ratio: f64,
}

/// The first game whose agents take `--option`.
fn game_with_options() -> &'static str {
    GAMES.iter().find(|game| game.takes("option")).unwrap_or(&GAMES[0]).name
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

impl Args {
    fn tuning(&self) -> Result<Tuning, String> {
        let parameters = Parameter::read_all(&read_text(&self.parameters, FILE_LIMIT_MIB)?)
            .map_err(|why| format!("{} {why}", self.parameters.display()))?;
        let SpsaArgs { pairs_per_iteration, alpha, gamma, a_ratio } = self.spsa;
        let (pairs, pairs_per_iteration) = (self.pairs.get(), pairs_per_iteration.get());
        Ok(Tuning { parameters, pairs, pairs_per_iteration, alpha, gamma, a_ratio })
    }

    /// The sides take turns, so a game needs the cores of only one, unless both think all the time or keep their own.
    fn jobs(&self, settings: &AgentSettings) -> usize {
        let threads = settings.options.iter().rev().find_map(|option| {
            let (name, value) = option.split_once('=')?;
            name.trim().eq_ignore_ascii_case("Threads").then(|| value.trim().parse().ok())?
        });
        let sides = if settings.ponder || self.confine.pin { 2 } else { 1 };
        let usual = self.confine.usual_agents(false) / threads.unwrap_or(1usize).max(1) / sides;
        self.jobs.as_ref().map_or(usual.max(1), |jobs| jobs.0)
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let (game, as_json) = (&args.table.game, args.table.output.json);
    if !game.choice.game_spec().takes("option") {
        bail!(UsageError(format!("the agents of {} have no options to tune", game.choice.game_spec().name)));
    }
    let tuning = args.tuning().map_err(UsageError)?;
    let mut plan = game.plan(tuning.pairs, Format::default())?;
    plan.tuning = Some(tuning.clone());
    let specs = [resolve_agent(&args.engine, Some(plan.game_spec), None).map_err(UsageError)?];
    let jobs = args.jobs(&plan.agent_settings).min(tuning.iterations() as usize);
    let fingerprint = game.fingerprint(&plan, &["tune", &specs[0].text, &json!(tuning).to_string()]);
    let mut programs = game.programs(&specs, &plan);
    programs.may_have_changed = args.run.accept_changes;
    let once = EventSettings::once("tune", fingerprint, plan, 2);
    let settings = EventSettings { fresh: args.run.fresh, jobs, programs, ..once };
    if args.run.dry_run {
        return dry_run::describe(&settings, &specs, usize::MAX, as_json).map(|()| ExitCode::SUCCESS);
    }

    let mut context = CommandContext::open(&args.table.output, args.table.socket_options)?;
    context.confine(&args.confine, &specs, Load { games: jobs, agents: 2 * jobs }, None)?;
    open_files::room_for_agents(2 * jobs);
    let [spec] = specs;
    let engine = TunedEngine::new(spec, &settings.plan, &context.launcher);
    match context.unless_stopped(engine.check(&settings.plan, &tuning.parameters)).await {
        Some(Ok(())) => {}
        Some(Err(why)) => return context.close(Err(UsageError(why).into())).await,
        None => return context.close(Ok(EventEnd::Aborted)).await,
    }
    let page = args.web.open(args.bind.or(LOOPBACK), false, &context)?;
    let event_context = context.contexts.without_console();
    let echo = VerboseOutput::new(|text| {
        let _closed_pipe = writeln!(std::io::stderr(), "{}", printable(&text));
        None
    });
    let run =
        TuningRun::open(event_context.clone(), settings, engine, args.run.verbose.then_some(echo)).await?;
    let (address, control) = (page.as_ref().map(|page| page.address), Some(context.steer(None)));
    if let Some(page) = page {
        page.serve_alone(&mut context, Hosted { control, ..Hosted::default() })?;
    }
    if !as_json {
        print(&opening_words(&run, jobs));
        address.inspect(|address| {
            print(&format!("The values' paths: http://{address}/#/event/{}\n", run.event))
        });
    }
    let games = async {
        let shown = Cell::new(run.with_tuner(|tuner| tuner.pairs));
        let show = |tuner: &Tuner| {
            if tuner.pairs >= shown.get() + tuning.pairs.div_ceil(PROGRESS_LINES) {
                shown.set(tuner.pairs);
                print(&tuning::progress(tuner, as_json));
            }
        };
        run.play(show).await.context("tuning has stopped, and the same command resumes it")?;
        print_result(&run, as_json);
        Ok(())
    };
    let status = context.run_single_games(event_context, games, EventEnd::Aborted).await;
    if !run.with_tuner(Tuner::is_finished) {
        run.watch_exits().await;
        print_result(&run, as_json);
    }
    status
}

fn opening_words(run: &TuningRun, jobs: usize) -> String {
    let (options, played) = run.with_tuner(|tuner| (count(tuner.values.len(), "option"), tuner.pairs));
    let (pairs, games) = (count(run.plan.games, "pair"), count(jobs, "game"));
    let mut text =
        format!("{}\nTuning {options} over {pairs}, {games} at once.\n", tables::headline(&run.plan, 2));
    if run.is_resumed {
        text += &format!("Resuming after {}.\n", count(played, "pair"));
    }
    if run.plan.book.is_none() {
        text += "Without --openings, the pairs may all start from the same position.\n";
    }
    text
}

fn print_result(run: &TuningRun, as_json: bool) {
    let (result, is_finished) = run.with_tuner(|tuner| (tuning::result(tuner, as_json), tuner.is_finished()));
    let ending = if is_finished { "" } else { "\nThe same command resumes the run.\n" };
    print(&if as_json { result } else { format!("\n{result}{ending}") });
}
