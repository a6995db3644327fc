//! `matchhall referee`: plays two agents against each other, without a tournament.

use std::process::ExitCode;

use anyhow::Result;

use crate::agent::ConfineOptions;
use crate::cli::shared::args::LocalGameArgs;
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::ports::LOOPBACK;
use crate::cli::shared::web::{Hosted, WebArgs};
use crate::game::Scoring;
use crate::games::resolve_agent;
use crate::hall::event::{EventEnd, SingleGames};
use crate::report::Style;
use crate::tournament::Fixture;
use crate::tournament::format::Format;
use crate::util::exit::UsageError;

#[derive(clap::Args)]
pub struct Args {
    /// The agent that moves first: a file, a folder, a quoted command line or bot:NAME
    #[arg(value_name = "AGENT")]
    first: String,
    /// The agent that moves second
    #[arg(value_name = "AGENT")]
    second: String,
    /// Show every line exchanged, and the board after each move
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    web: WebArgs,
    #[command(flatten)]
    table: LocalGameArgs,
    #[command(flatten)]
    confine: ConfineOptions,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let plan = args.table.game.plan(1, Format::default())?;
    let resolve = |text| resolve_agent(text, Some(plan.game_spec), None).map_err(UsageError);
    let specs = [resolve(&args.first)?, resolve(&args.second)?];
    let mut context = CommandContext::open_beside_others(&args.table.output, args.table.socket_options)?;
    context.confine(&args.confine, &specs, 1, None)?;
    if let Some(page) = args.web.open(LOOPBACK, false, &context)? {
        page.serve_alone(&mut context, Hosted::default())?;
    }
    let event_context = context.contexts.open(Style::SingleGames, None);
    let (games_context, verbose_output) =
        (event_context.clone(), args.verbose.then(|| event_context.verbose_output()));
    let [first, second] = specs.map(|spec| context.introduce(spec, &plan, verbose_output.clone()));
    let games = async move {
        let (mut first, mut second) = tokio::join!(first, second);
        let (rounds, scoring) = (plan.rounds(), plan.game_spec.scoring);
        let games = SingleGames::open(
            games_context,
            "referee",
            plan,
            [first.entrant(), second.entrant()],
            verbose_output,
        )
        .await?;
        for fixture in (0..rounds).map(|round| Fixture { players: [0, 1], round }) {
            games.play(fixture, [&mut first.agent, &mut second.agent]).await?;
            if scoring == Scoring::LowerCostOfPair {
                games.play(fixture.other_leg(), [&mut first.agent, &mut second.agent]).await?;
            }
        }
        games.finish().await
    };
    context.run_single_games(event_context, games, EventEnd::Aborted).await
}
