//! Makes a class's submissions ready to play, and says what became of each.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt};

use crate::agent::Launcher;
use crate::agent::submission::{Prepared, Workshop, has_teams};
use crate::base::text::one_line;
use crate::catalog::Kind;
use crate::cli::Usage;
use crate::clock::parse_positive;
use crate::store::Archive;
use crate::tournament::Submission;

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Seconds that a submission's build may take
    #[arg(long, value_name = "S", default_value = "120", value_parser = parse_positive, allow_negative_numbers = true)]
    build_time: Duration,
}

impl BuildArgs {
    /// Builds each of `paths` under `folder`, unless that was done before. `retries` tries failed builds again.
    pub async fn prepare(
        &self,
        paths: &[PathBuf],
        kind: &'static Kind,
        launcher: &Launcher,
        folder: &Path,
        retries: bool,
    ) -> Result<Vec<Prepared>> {
        let workshop = Workshop {
            folder: folder.join("builds"),
            kind,
            launcher: launcher.clone(),
            build_time: self.build_time,
            retries,
            expects_teams: has_teams(paths, kind),
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        // Unordered, so that one slow build leaves no core idle.
        let builds = futures::stream::iter(paths).map(|path| workshop.prepare(path)).buffer_unordered(cores);
        let mut prepared: Vec<_> = builds
            .try_collect()
            .await
            .with_context(|| format!("cannot build in {}", workshop.folder.display()))?;
        prepared.sort_by(|a, b| Path::new(&a.submission.origin).cmp(Path::new(&b.submission.origin)));
        Ok(prepared)
    }
}

/// Refuses to resume an event with other programs than it began with.
pub async fn refuse_changes(archive: &Archive, fingerprint: &str, now: &[Submission]) -> Result<()> {
    let fingerprint = fingerprint.to_owned();
    let read = move |store: &mut crate::store::Store| {
        store.resume_event(&fingerprint)?.map(|event| store.submissions(event.id)).transpose()
    };
    let before = archive.with(read).await?.unwrap_or_default();
    let has_changed = |old: &&Submission| {
        old.fault.is_none() && now.iter().any(|new| new.origin == old.origin && new.hash != old.hash)
    };
    let changed: Vec<_> = before.iter().filter(has_changed).map(|old| old.origin.as_str()).collect();
    if changed.is_empty() {
        return Ok(());
    }
    let changed = one_line(&changed.join(", "), 400);
    Err(Usage(format!(
        "{changed} changed after this event began; put back what played, or start anew with --fresh"
    ))
    .into())
}
