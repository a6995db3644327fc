//! Decides which games of a finished course can be kept when some students have handed in again.

use std::collections::BTreeMap;

use anyhow::Result;

use super::submissions::playing;
use crate::hall::event::EventSettings;
use crate::store::{CarryOver, SharedStore};
use crate::tournament::Submission;
use crate::util::text::one_line;

/// If the latest event of this command is finished, and only some of its submissions have changed, come or gone,
/// makes `settings` start with its other games. `fingerprint_with` gives the command's fingerprint for a class.
pub async fn keep_unchanged_games(
    settings: &mut EventSettings,
    store: &SharedStore,
    fingerprint_with: impl Fn(&[&Submission]) -> Option<String>,
) -> Result<()> {
    let classes = store.with(|store| store.classes()).await?;
    let own = classes
        .into_iter()
        .find(|(_, fingerprint, before)| fingerprint_with(&playing(before)).as_ref() == Some(fingerprint));
    let Some((id, _, before)) = own else { return Ok(()) };
    let Some(earlier) = store.with(move |store| store.event(id)).await?.filter(|event| event.is_finished)
    else {
        return Ok(());
    };
    let (now, format) = (&settings.submissions, &settings.plan.format);
    let is_in = |all: &[Submission], one: &Submission| {
        let state = |one: &Submission| (one.hash.clone(), one.fault.is_some());
        all.iter().any(|other| other.origin == one.origin && state(other) == state(one))
    };
    let changed = before.iter().chain(now).filter(|one| !is_in(&before, one) || !is_in(now, one));
    let changed: BTreeMap<_, _> = changed.map(|one| (one.origin.clone(), one.name.as_str())).collect();
    if changed.is_empty() || !before.iter().any(|old| now.iter().any(|new| new.origin == old.origin)) {
        return Ok(());
    }
    let since = format!(
        "{} changed since event {id}",
        one_line(&Vec::from_iter(changed.values().copied()).join(", "), 400)
    );
    if format.is_paired_in_stages() || format.shard.is_some() || format.sprt.test().is_some() {
        tracing::info!(
            "{since}. All games are played again, since only a whole round robin or gauntlet can keep any"
        );
    } else if !settings.programs.are_as_in(store, id).await? {
        tracing::info!("{since}, and so did a file of the staff's, so all games are played again");
    } else {
        tracing::info!("{since}. All games between the others are kept; --fresh would play them again too");
        settings.plan.follow(&earlier.plan);
        settings.carry_over = Some(Box::new(CarryOver { earlier, changed: changed.into_keys().collect() }));
    }
    Ok(())
}
