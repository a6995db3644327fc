//! `matchhall play`: a person against an agent, in the terminal or in a browser.

use std::net::IpAddr;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use crate::agent::ConfineOptions;
use crate::cli::shared::args::LocalGameArgs;
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::ports::{LOOPBACK, parse_address};
use crate::cli::shared::terminal_player::Person;
use crate::cli::shared::web::{Hosted, Page, WebArgs};
use crate::game::Seat;
use crate::games::{GameSpec, resolve_agent};
use crate::hall::event::{EventEnd, SingleGames};
use crate::report::Style;
use crate::tournament::Fixture;
use crate::tournament::format::Format;
use crate::util::exit::UsageError;
use crate::util::text::quote;
use crate::web::PlayLimits;

#[derive(clap::Args)]
pub struct Args {
    /// Your opponent: a file, a folder, a quoted command line or bot:NAME
    #[arg(required_unless_present = "web")]
    agent: Option<String>,
    /// Open the web page instead, to play there and to look at the stored events
    #[arg(long, conflicts_with_all = ["agent", "first", "role", "no_web", "no_web_play"])]
    web: bool,
    /// The address of the web page [default: loopback]
    #[arg(long, value_name = "ADDR", value_parser = parse_address, requires = "web")]
    bind: Option<IpAddr>,
    #[command(flatten)]
    page: WebArgs,
    /// Move first; otherwise the agent does
    #[arg(long)]
    first: bool,
    /// Your seat by its name, such as black, white, player or adversary
    #[arg(long, conflicts_with = "first")]
    role: Option<String>,
    #[command(flatten)]
    table: LocalGameArgs,
    #[command(flatten)]
    confine: ConfineOptions,
}

async fn play_in_browser(args: Args) -> Result<ExitCode> {
    let mut context = CommandContext::open_beside_others(&args.table.output, args.table.socket_options)?;
    let page = args.page.open(args.bind.or(LOOPBACK), true, &context)?.context("the page is turned off")?;
    Page { play_limits: Some(PlayLimits::ALONE), stays: true, ..page }
        .serve_alone(&mut context, Hosted::default())?;
    context.close(Ok(EventEnd::Finished)).await
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Some(agent) = &args.agent else { return play_in_browser(args).await };
    if args.page.web_port.is_some() {
        bail!(UsageError("--web-port goes with --web, which takes no AGENT".to_owned()));
    }
    let plan = args.table.game.plan(1, Format::default())?;
    let is_first = match &args.role {
        Some(role) => seat_named(role, plan.game_spec).map_err(UsageError)? == Seat::First,
        None => args.first,
    };
    let spec = resolve_agent(agent, Some(plan.game_spec), None).map_err(UsageError)?;
    let mut context = CommandContext::open_beside_others(&args.table.output, args.table.socket_options)?;
    context.confine(&args.confine, std::slice::from_ref(&spec), 1, None)?;
    let event_context = context.contexts.open(Style::SingleGames, None);
    let (opponent, games_context) = (context.introduce(spec, &plan, None), event_context.clone());
    let games = async move {
        let mut opponent = opponent.await;
        let (mut person, rounds) =
            (Person::new(plan.game_spec, &opponent.name, args.table.output.json), plan.rounds());
        let entrants = [("human".to_owned(), "the terminal".to_owned()), opponent.entrant()];
        let games = SingleGames::open(games_context, "play", plan, entrants, None).await?;
        for round in 0..rounds {
            let fixture = Fixture { players: if is_first { [0, 1] } else { [1, 0] }, round };
            games.play(fixture, [&mut person, &mut opponent.agent]).await?;
        }
        games.finish().await
    };
    context.run_single_games(event_context, games, EventEnd::Aborted).await
}

fn seat_named(role: &str, game_spec: &GameSpec) -> Result<Seat, String> {
    let seat = Seat::BOTH.into_iter().find(|&seat| game_spec.seats[seat].eq_ignore_ascii_case(role));
    seat.ok_or_else(|| format!("--role must be {}, not {}", game_spec.seats.join(" or "), quote(role)))
}
