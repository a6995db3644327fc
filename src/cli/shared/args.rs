//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde::Deserialize;
use serde_json::json;

use crate::agent::{AgentSpec, SocketOptions};
use crate::game::Files;
use crate::game::clock::{Limit, TimeControl, parse_seconds};
use crate::games::keys::parsed_type;
use crate::games::{GAMES, GameOptions, GameSpec, NamedGame, Plan, PlanSettings, resolve_agent};
use crate::hall::event::ProgramHashes;
use crate::hall::referee::set_referee_program;
use crate::tournament::format::{Anchor, Format};
use crate::util::digest;
use crate::util::exit::UsageError;
pub use crate::util::files::DEFAULT_DATA;
use crate::util::files::read_bytes;
use crate::util::random::new_seed;
use crate::util::threads::{THREAD_LIMIT, Threads};

/// The limit that catches a hung agent when depth or nodes are to end each search.
const UNTIMED: Limit = Limit::PerMove { time: Duration::from_secs(600) };
pub const FILES: Files = Files { bytes: read_bytes, is_file: Path::is_file };

parsed_type!(pub GameCount(u32) = |text| parse_count(text, 1, 10_000_000).map(|games| games as u32));
parsed_type!(pub Jobs(usize) = parse_jobs);
parsed_type!(ThreadCount(usize) = |text| parse_count(text, 1, THREAD_LIMIT));
parsed_type!(pub Seconds(Duration) = parse_seconds);
parsed_type!(pub MoveLimit(Limit) = Limit::parse_time);
parsed_type!(pub GameLimit(Limit) = Limit::parse_clock);

#[derive(Args, Clone, Deserialize)]
pub struct GameChoice {
    #[arg(long, value_name = "GAME", default_value = GAMES[0].name, help = game_help())]
    pub game: NamedGame,
    #[arg(short, long, value_name = "S", help = time_help(), allow_negative_numbers = true)]
    time: Option<MoveLimit>,
    /// Seconds a game, instead of --time: 60, 60+0.5, or 40/60 for every 40 moves
    #[arg(long, value_name = "CLOCK", conflicts_with = "time", allow_negative_numbers = true)]
    clock: Option<GameLimit>,
}

fn game_help() -> String {
    format!("One of {}", GameSpec::all_names())
}

fn time_help() -> String {
    let usual = GAMES[0].limit;
    let others = GAMES.iter().filter(|game| game.limit != usual);
    let words = |limit| match limit {
        Limit::PerMove { time } => time.as_secs_f64().to_string(),
        Limit::PerGame { .. } => limit.to_string(),
    };
    let others: String = others.map(|game| format!("; for {}, {}", game.name, words(game.limit))).collect();
    format!("Seconds a move [default: {}{others}]", words(usual))
}

impl GameChoice {
    pub fn game_spec(&self) -> &'static GameSpec {
        self.game.spec
    }

    /// Whether a limit is given.
    pub fn is_timed(&self) -> bool {
        self.time.is_some() || self.clock.is_some()
    }

    pub fn limit(&self) -> Limit {
        match (&self.time, &self.clock) {
            (Some(MoveLimit(limit)), _) | (_, Some(GameLimit(limit))) => *limit,
            (None, None) => self.game.spec.limit,
        }
    }
}

// The flags of every command that runs its games on this machine.
#[derive(Args)]
pub struct LocalGameArgs {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub socket_options: SocketOptions,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args, Clone, Deserialize)]
#[command(next_help_heading = "The game")]
pub struct GameArgs {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: GameChoice,
    /// Seconds added to each limit
    #[arg(long, value_name = "S", default_value = "0.5", allow_negative_numbers = true)]
    pub grace: Seconds,
    /// Seconds that a new process gets before its first command counts
    #[arg(long, value_name = "S", default_value = "10", allow_negative_numbers = true)]
    pub startup: Seconds,
    /// The seed of every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub options: GameOptions,
    /// The config file that these settings come from. A referee program is looked for beside it.
    #[arg(skip)]
    #[serde(skip)]
    pub config_file: Option<PathBuf>,
}

impl GameArgs {
    pub fn plan(&self, games: u32, format: Format) -> Result<Plan> {
        let control =
            TimeControl { limit: self.choice.limit(), grace: self.grace.0, startup: self.startup.0 };
        let seed = self.seed.unwrap_or_else(new_seed);
        let options = self.options.with_game(&self.choice.game);
        let mut plan = Plan::new(
            self.choice.game_spec(),
            &options,
            FILES,
            PlanSettings { games, control, seed, format },
        )
        .map_err(UsageError)?;
        // A given seed decides every random choice, so that the event can be repeated.
        plan.secret.take_if(|_| self.seed.is_some());
        if !self.choice.is_timed()
            && (plan.agent_settings.depth.is_some() || plan.agent_settings.nodes.is_some())
        {
            (plan.agent_settings.untimed, plan.control.limit) = (true, UNTIMED);
        }
        set_referee_program(&options, self.config_file.as_deref(), &mut plan).map_err(UsageError)?;
        Ok(plan)
    }

    /// The files that the commands of the referee and of `agents` name, and the built-in bots among those.
    pub fn programs(&self, agents: &[AgentSpec], plan: &Plan) -> ProgramHashes {
        let referee =
            self.options.referee().map(|text| resolve_agent(text, None, self.config_file.as_deref()));
        let settings = [&plan.agent_settings.setup[..], &plan.agent_settings.options].concat();
        let specs = agents.iter().chain(referee.iter().flatten());
        ProgramHashes {
            files: specs.flat_map(|spec| spec.named_files(&settings)).collect(),
            bots: agents.iter().filter_map(|spec| Some((spec.text.clone(), spec.bot_revision()?))).collect(),
            ..ProgramHashes::default()
        }
    }

    /// Identifies an event when its command is given again. Stored events are found by their fingerprints,
    /// so these parts must never change. A new setting is added to them only when it is used.
    pub fn fingerprint(&self, plan: &Plan, entrants: &[&str]) -> String {
        let setups: Vec<_> =
            plan.setups.iter().map(|setup| digest(&*(plan.game_spec.identity)(&setup.definition))).collect();
        let parts = (
            plan.game_spec.name,
            setups,
            plan.games,
            plan.control.limit,
            plan.control.grace.as_micros(),
            self.seed,
        );
        let mut parts = vec![json!(parts), json!(entrants)];
        parts.extend((!plan.agent_settings.is_empty()).then(|| json!(plan.agent_settings)));
        // An anchor changes no game.
        let format = Format { anchor: Anchor::default(), ..plan.format.clone() };
        parts.extend((format != Format::default()).then(|| json!(format)));
        parts.extend(plan.book.as_ref().map(|book| json!(book.fingerprint)));
        digest(json!(parts).to_string())
    }
}

// The flags of every command that runs a whole event.
#[derive(Args)]
pub struct RunArgs {
    /// Show every line exchanged, and the board after each move
    #[arg(short, long)]
    pub verbose: bool,
    /// Start again, instead of resuming an unfinished event
    #[arg(long)]
    pub fresh: bool,
    /// Resume although a program, a file that it is given or a built-in bot has changed; this is recorded
    #[arg(long, conflicts_with = "fresh")]
    pub accept_changes: bool,
    /// Only say how many games there are and how long they can take
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct ThreadArgs {
    /// Referee on N threads, whatever the load [default: one, and up to one a core when it is busy]
    #[arg(
        long,
        value_name = "N",
        env = "MATCHHALL_THREADS",
        hide_env_values = true,
        allow_negative_numbers = true
    )]
    threads: Option<ThreadCount>,
}

impl ThreadArgs {
    pub fn apply(&self, threads: &Threads) {
        self.threads.iter().for_each(|count| threads.use_exactly(count.0));
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Results")]
pub struct OutputArgs {
    /// Where events are stored [default: matchhall-data]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Print JSON Lines instead of text
    #[arg(long)]
    pub json: bool,
}

impl OutputArgs {
    pub fn folder(&self) -> &Path {
        self.data.as_deref().unwrap_or(Path::new(DEFAULT_DATA))
    }
}

pub fn parse_jobs(text: &str) -> Result<usize, String> {
    parse_count(text, 1, 10_000)
}

pub fn parse_count(text: &str, least: usize, most: usize) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a whole number from {least} to {most}"))
}
