//! `matchhall bot`: a built-in player as an ordinary agent.

use std::io::{BufRead, Read, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::args::new_seed;
use crate::agent::{BOT_PREFIX, Stopwatch};
use crate::base::chance::Luck;
use crate::bots::{BotSpec, Response};
use crate::catalog::{KINDS, Kind};
use crate::cli::Usage;
use crate::clock::{Limit, parse_positive};
use crate::link::AGENT_LINE_LIMIT;
use crate::report::print;

#[derive(clap::Args)]
pub struct Args {
    /// The bot, with any settings after commas
    #[arg(required_unless_present = "list")]
    name: Option<String>,
    /// The game to play
    #[arg(long = "game", value_name = "GAME", default_value = KINDS[0].name, value_parser = Kind::find)]
    kind: &'static Kind,
    /// Seconds a move, where the game's dialect does not tell
    #[arg(short, long, value_name = "S", value_parser = parse_positive)]
    time: Option<Duration>,
    /// Seconds a game, where the game's dialect does not tell
    #[arg(long, value_name = "BASE[+INCREMENT]", value_parser = Limit::parse_clock, conflicts_with = "time")]
    clock: Option<Limit>,
    /// The seed of the bot's chance [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// List every game's bots
    #[arg(long)]
    list: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(name) = args.name.as_deref().filter(|_| !args.list) else {
        print(&list());
        return Ok(ExitCode::SUCCESS);
    };
    let spec = BotSpec::parse(name.trim_start_matches(BOT_PREFIX), args.kind.bots).map_err(Usage)?;
    let limit = args.time.map(|time| Limit::PerMove { time }).or(args.clock).unwrap_or(args.kind.limit);
    let mut bot = spec.make(Luck { event: args.seed.map_or_else(new_seed, Ok)?, game: 0 }, limit);
    let (mut input, mut output, mut line) = (std::io::stdin().lock(), std::io::stdout().lock(), Vec::new());
    while input.by_ref().take(AGENT_LINE_LIMIT as u64).read_until(b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(&line);
        let reply = match bot.hear(text.trim()) {
            Response::Silence => None,
            Response::Say(reply) => Some(reply),
            Response::Think => Some(bot.think(&Stopwatch::start())),
        };
        let written =
            reply.map(|reply| output.write_all((reply + "\n").as_bytes()).and_then(|()| output.flush()));
        if matches!(written, Some(Err(_))) || text.trim() == "quit" {
            break;
        }
        line.clear();
    }
    Ok(ExitCode::SUCCESS)
}

fn list() -> String {
    let mut text = String::new();
    for kind in KINDS {
        text += &format!("{} (--game {})\n", kind.title, kind.name);
        for bot in kind.bots {
            let settings = [bot.settings, &["seed", "name"]].concat().join(", ");
            text += &format!("  {BOT_PREFIX}{:<8} {} (settings: {settings})\n", bot.name, bot.about);
        }
    }
    text
}
