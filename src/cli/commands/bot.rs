//! `matchhall bot`: a built-in player as an ordinary agent.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::agent::connection::AGENT_LINE_LIMIT;
use crate::agent::{BOT_PREFIX, Stopwatch};
use crate::cli::shared::args::{FILES, GameChoice};
use crate::game::bot::Response;
use crate::game::{BotSpec, Purpose, SetupContext};
use crate::games::{GAMES, OwnOptions};
use crate::report::print;
use crate::util::exit::UsageError;
use crate::util::random::{BotSeed, new_seed};

#[derive(clap::Args)]
pub struct Args {
    /// The bot, with any settings after commas
    #[arg(required_unless_present = "list")]
    name: Option<String>,
    // The time limit is used only if the game's protocol does not send one.
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    options: OwnOptions<true>,
    /// The seed of the bot's random choices [default: a new one]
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
    let spec = BotSpec::parse(name.trim_start_matches(BOT_PREFIX), args.game.game_spec().agents.bots)
        .map_err(UsageError)?;
    let mut bot =
        spec.make(BotSeed { event: args.seed.unwrap_or_else(new_seed), game: 0 }, args.game.limit());
    let context = SetupContext { purpose: Purpose::Event, files: FILES, home: Path::new("") };
    if let Some(command) =
        args.options.of(args.game.game_spec()).command_for_bots(context).map_err(UsageError)?
    {
        bot.hear(&command);
        bot.think(&Stopwatch::start());
    }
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
    for game_spec in GAMES {
        text += &format!("{} (--game {})\n", game_spec.title, game_spec.name);
        for bot in game_spec.agents.bots {
            let settings = [bot.settings, &["seed", "name"]].concat().join(", ");
            text += &format!("  {BOT_PREFIX}{:<8} {} (settings: {settings})\n", bot.name, bot.about);
        }
    }
    text
}
