//! `--shard`: turns an event into one machine's share of it.

use anyhow::Result;

use super::args::GameArgs;
use crate::hall::event::EventSettings;
use crate::tournament::format::Shard;
use crate::util::exit::UsageError;
use crate::util::random::hash_of;

#[derive(clap::Args)]
pub struct ShardArgs {
    /// Play only share K of N of a round robin or a gauntlet; `matchhall merge` joins the shares
    #[arg(long, value_name = "K/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
}

impl ShardArgs {
    /// Narrows the settings of a whole event to one shard. Their plan must have been made from `game`.
    pub fn narrow(&self, mut settings: EventSettings, game: &GameArgs) -> Result<EventSettings> {
        let Some(shard) = self.shard else { return Ok(settings) };
        let plan = &mut settings.plan;
        plan.format.shard = Some(shard);
        plan.scheme().check(None).map_err(UsageError)?;
        if game.seed.is_none() {
            // The command is all that shards have in common, so their seed comes from that.
            plan.seed = hash_of([settings.fingerprint.as_str()].into_iter()) >> 32;
            if plan.book.as_ref().is_some_and(|book| book.is_shuffled) {
                let seeded = GameArgs { seed: Some(plan.seed), ..game.clone() };
                plan.book = seeded.plan(plan.games, plan.format.clone())?.book;
            }
        }
        settings.fingerprint = shard.mark(&settings.fingerprint);
        Ok(settings)
    }
}
