//! `matchhall merge`: joins shards into the data folder, and names what is missing.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::cli::shared::args::OutputArgs;
use crate::cli::shared::context::blame_folder;
use crate::report::{print, tables};
use crate::store::{EventId, MergeCounts, Merged, ShardFolder, StoreError, merge};
use crate::tournament::format::Shard;
use crate::util::exit::UsageError;
use crate::util::text::count;

/// How many missing games are named, in JSON and in text.
const GAMES_LISTED: usize = 1000;
const GAMES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The data folders of the shards, which are only read
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let data = args.output.folder();
    let folders = args.folders.iter().filter_map(|folder| open(folder, data).transpose());
    let merged = merge(folders.collect::<Result<_>>()?, data).map_err(blame_folder)?;
    let report = MergeReport::of(&merged);
    if args.output.json {
        print(&format!("{}\n", serde_json::to_string(&report)?));
    } else {
        let headline = tables::headline(&merged.event.plan, merged.event.entrants.len());
        print(&format!("Event {} in {}: {headline}\n{}", merged.event.id, data.display(), report.text()));
    }
    Ok(if merged.event.is_finished { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A shard that is not ready is merely missing, and does not hold up the others.
fn open(folder: &Path, data: &Path) -> Result<Option<ShardFolder>> {
    let name = folder.display();
    if data.canonicalize().is_ok_and(|data| folder.canonicalize().is_ok_and(|folder| folder == data)) {
        let remedy = "leave it out, or give another folder with --data";
        return Err(
            UsageError(format!("{name} is the data folder, and shards are only read; {remedy}")).into()
        );
    }
    match ShardFolder::open(folder) {
        Ok(Some(shards)) => return Ok(Some(shards)),
        Ok(None) => tracing::warn!("{name} is left out, since its shard has not begun"),
        Err(StoreError::InUse(_)) => tracing::warn!("{name} is left out, since it is still being played"),
        Err(StoreError::Damaged { why, .. }) => {
            let remedy = "leave it out, and play its shard again in a new folder";
            return Err(UsageError(format!("{name} is damaged ({why}). Nothing was merged; {remedy}")).into());
        }
        Err(error) => return Err(blame_folder(error)),
    }
    Ok(None)
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "merged")]
struct MergeReport<'a> {
    event_id: EventId,
    shards: u32,
    #[serde(flatten)]
    counts: MergeCounts,
    games: u64,
    total: u64,
    missing_shards: Vec<MissingShard>,
    missing_games: Vec<MissingGame<'a>>,
}

#[derive(Serialize)]
struct MissingShard {
    shard: Shard,
    missing: u64,
    total: u64,
}

#[derive(Serialize)]
struct MissingGame<'a> {
    shard: Shard,
    players: Vec<&'a str>,
    /// The number of the set of games at this table, from 1.
    pair: u32,
}

impl<'a> MergeReport<'a> {
    fn of(&Merged { ref event, shards, ref played, counts }: &'a Merged) -> Self {
        let (shard_plan, entrants) = (event.plan.scheme().shard_plan(event.entrants.len()), &event.entrants);
        let total = shard_plan.size();
        let untouched = |number| {
            let shard = Shard { number, of: shards };
            MissingShard { shard, missing: shard_plan.share(shard), total: shard_plan.share(shard) }
        };
        let mut missing_shards: Vec<_> = (1..=shards).map(untouched).collect();
        for shard in played.iter().filter_map(|&fixture| shard_plan.shard_of(fixture, shards)) {
            let MissingShard { missing, .. } = &mut missing_shards[shard.number as usize - 1];
            *missing = missing.saturating_sub(1);
        }
        missing_shards.retain(|shard| shard.missing > 0);
        let unplayed = shard_plan.fixtures().filter(|fixture| !played.contains(fixture));
        let missing_games = unplayed.take(GAMES_LISTED).filter_map(|fixture| {
            Some(MissingGame {
                shard: shard_plan.shard_of(fixture, shards)?,
                players: fixture.players.map(|id| entrants[id].name.as_str()),
                pair: fixture.round + 1,
            })
        });
        let (games, missing_games) = (played.len() as u64, missing_games.collect());
        Self { event_id: event.id, shards, counts, games, total, missing_shards, missing_games }
    }

    fn text(&self) -> String {
        let MergeCounts { added, repeats, replays, corrections } = self.counts;
        let mut text = format!("Added {}", count(added, "game"));
        text.extend((corrections > 0).then(|| format!(" and {}", count(corrections, "correction"))));
        text.extend((repeats > 0).then(|| format!(", and ignored {}", count(repeats, "repeat"))));
        text += ".\n";
        if replays > 0 {
            text += &format!(
                "{} had been played twice; the result that was merged first stands.\n",
                count(replays, "game")
            );
        }
        let missing = self.total.saturating_sub(self.games);
        if missing == 0 {
            return format!("{text}The event is complete, with {}.\n", count(self.total, "game"));
        }
        text += &format!("\nMissing: {missing} of {}\n", count(self.total, "game"));
        for MissingShard { shard, missing, total } in &self.missing_shards {
            text += &format!("  shard {shard}: {missing} of its {}\n", count(*total, "game"));
        }
        text += "\n";
        for MissingGame { shard, players, pair } in self.missing_games.iter().take(GAMES_SHOWN) {
            let unit = if players.len() == 2 { "pair" } else { "set" };
            text += &format!("  {}, {unit} {pair}, in shard {shard}\n", players.join(" v "));
        }
        text.extend(
            (missing > GAMES_SHOWN as u64).then(|| format!("  and {} more\n", missing - GAMES_SHOWN as u64)),
        );
        text + "\nPlay those shards and merge again, or give the command without --shard on this data folder.\n"
    }
}
