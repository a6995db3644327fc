//! `matchhall path`: the open table, at which whoever connects plays, leg after leg.

use std::net::IpAddr;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use tokio::net::TcpListener;

use crate::agent::SocketOptions;
use crate::cli::shared::args::TableArgs;
use crate::cli::shared::context::CommandContext;
use crate::cli::shared::ports::{listen, parse_address, reachable_at};
use crate::cli::shared::web::{Hosted, WebArgs};
use crate::games::path::OpenTableClient;
use crate::games::{GameOptions, Plan, path};
use crate::hall::event::{Announcement, EventContext, EventEnd, SingleGames};
use crate::hall::referee::Agent;
use crate::report::{Style, json, print};
use crate::tournament::Fixture;
use crate::tournament::format::Format;

#[derive(clap::Args)]
#[command(mut_args = hide_if_idle)]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(short, long, default_value_t = 5000, allow_negative_numbers = true)]
    port: u16,
    /// The address to listen on [default: every interface]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    #[command(flatten)]
    web: WebArgs,
    #[command(flatten)]
    table: TableArgs,
}

/// Keeps out of the help the flags that mean nothing at this table.
fn hide_if_idle(flag: clap::Arg) -> clap::Arg {
    static OF_GAMES: LazyLock<clap::Command> =
        LazyLock::new(|| <GameOptions as clap::Args>::augment_args(clap::Command::new("")));
    let name = flag.get_long().unwrap_or_default();
    let is_of_a_game = OF_GAMES.get_arguments().any(|other| other.get_id() == flag.get_id());
    let is_idle = ["game", "seed"].contains(&name) || is_of_a_game && !path::SPEC.takes(name);
    flag.hide(is_idle)
}

pub async fn run(mut args: Args) -> Result<ExitCode> {
    args.table.game.choice.game_spec = &path::SPEC;
    let plan = args.table.game.plan(1, Format::default())?;
    let listener = listen(args.bind, args.port, "-p")?;
    let mut stage = CommandContext::open_beside_others(&args.table.output, args.table.socket_options)?;
    let context = stage.contexts.open(Style::OpenTable, None);
    let (address, port) = (listener.local_addr()?, listener.local_addr()?.port());
    let page = args.web.open(args.bind, false, &stage)?;
    let web_port = page.as_ref().map(|page| page.address.port());
    if args.table.output.json {
        print(&json::Line::Listening { port: Some(port), web_port, pin: None }.encode());
    } else {
        let hosts: Vec<_> = reachable_at(address).iter().map(IpAddr::to_string).collect();
        print(&format!("Listening on port {port}, at {}. Ctrl-C closes the table.\n", hosts.join(" and ")));
        print(&page.as_ref().map(|page| page.directions(&stage)).unwrap_or_default());
    }
    page.map(|page| page.serve(&mut stage, Hosted::default())).transpose()?;
    let legs = host(listener, plan, context.clone(), args.table.socket_options, !args.table.output.json);
    stage.run_duel(context, legs, EventEnd::Drained).await
}

async fn host(
    listener: TcpListener,
    plan: Plan,
    context: EventContext,
    socket_options: SocketOptions,
    shows_steps: bool,
) -> Result<()> {
    let (game_spec, control, agent_settings) = (plan.game_spec, plan.control, plan.agent_settings.clone());
    let mut steps = context.verbose_output();
    steps.wants_lines = false;
    let entrants = game_spec.seats.map(|role| (role.to_owned(), "the open table".to_owned()));
    let duel =
        SingleGames::open(context.clone(), "path", plan, entrants, shows_steps.then_some(steps)).await?;
    let say_who_is_awaited = |seat| {
        let waiting = Announcement::VerboseOutput(format!("Waiting for the {}", game_spec.seats[seat]));
        let _only_a_courtesy = shows_steps.then(|| context.announcements.try_send(waiting).is_ok());
    };
    for round in 0..u32::MAX {
        let visitors =
            OpenTableClient::pair(&listener, socket_options, &context.hall_clock, say_who_is_awaited).await;
        let [mut player, mut adversary] =
            visitors.map(|visitor| Agent::new(Arc::new(visitor), game_spec, &agent_settings, control));
        if let Err(error) = duel.play(Fixture { players: [0, 1], round }, [&mut player, &mut adversary]).await
        {
            tracing::error!("this game is void: {error}");
        }
    }
    duel.finish().await
}
