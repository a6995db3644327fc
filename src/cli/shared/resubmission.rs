//! Decides which games of a finished course can be kept when some students have handed in again.

use std::collections::BTreeSet;

use anyhow::Result;

use super::submissions::playing;
use crate::hall::event::EventSettings;
use crate::store::{CarryOver, SharedStore};
use crate::tournament::Submission;
use crate::util::text::one_line;

/// If the latest event of this class is finished, and only some of its submissions have changed, come or gone, makes
/// `settings` start with its other games. Otherwise it says why all are played again. `fingerprint_with` gives the
/// command's fingerprint for a class.
pub async fn keep_unchanged_games(
    settings: &mut EventSettings,
    store: &SharedStore,
    fingerprint_with: impl Fn(&[&Submission]) -> Option<String>,
) -> Result<()> {
    let (now, format) = (&settings.submissions, &settings.plan.format);
    let mut classes = store.with(|store| store.classes()).await?;
    classes.retain(|class| class.submissions.iter().any(|old| same_work(old, now).is_some()));
    let fits =
        |before: &[Submission], fingerprint| fingerprint_with(&playing(before)).as_ref() == Some(fingerprint);
    let latest =
        classes.iter().find(|class| class.is_finished || fits(&class.submissions, &class.fingerprint));
    let Some(class) = latest.filter(|class| class.is_finished) else { return Ok(()) };
    let (id, before) = (class.event, &class.submissions);
    // The marks come from this event, so games of an older one must not take its place unnoticed.
    if !fits(before, &class.fingerprint) {
        tracing::warn!("event {id} had other settings, flags or bots, so none of its games is kept");
        return Ok(());
    }
    let Some(earlier) = store.with(move |store| store.event(id)).await? else { return Ok(()) };
    let changed = before.iter().filter(|old| same_work(old, now).is_none());
    let changed = changed.chain(now.iter().filter(|new| same_work(new, before).is_none()));
    let changed: BTreeSet<_> = changed.map(|one| one.name.as_str()).collect();
    let is_as_stored = |old: &Submission| {
        same_work(old, now).is_some_and(|new| {
            (&new.origin, new.is_late, new.handed_in) == (&old.origin, old.is_late, old.handed_in)
        })
    };
    let since = match one_line(&Vec::from_iter(changed.iter().copied()).join(", "), 400) {
        names if !changed.is_empty() => format!("{names} changed since event {id}"),
        _ if !before.iter().all(is_as_stored) => format!("only the download changed since event {id}"),
        _ => {
            tracing::warn!(
                "event {id} is finished and no submission has changed. This plays all games again, and grades will then come from the new event"
            );
            return Ok(());
        }
    };
    if format.is_paired_in_stages() || format.shard.is_some() || format.sprt.test().is_some() {
        tracing::info!(
            "{since}. All games are played again, since only a whole round robin or gauntlet can keep any"
        );
    } else if !settings.programs.are_as_in(store, id).await? {
        tracing::info!("{since}, and so did a file of the staff's, so all games are played again");
    } else {
        tracing::info!("{since}. All games between the others are kept; --fresh would play them again too");
        let origins =
            before.iter().map(|old| (old.origin.clone(), same_work(old, now).map(|new| new.origin.clone())));
        settings.carry_over =
            Some(Box::new(CarryOver { earlier: earlier.clone(), origins: origins.collect() }));
        settings.plan.follow(&earlier.plan);
    }
    Ok(())
}

/// The submission among `others` that has this one's student and files, and was built as well or as badly. It may
/// lie in another download.
fn same_work<'a>(one: &Submission, others: &'a [Submission]) -> Option<&'a Submission> {
    let is_alike = |other: &&Submission| {
        (&other.name, &other.hash, other.fault.is_some()) == (&one.name, &one.hash, one.fault.is_some())
    };
    others.iter().filter(is_alike).min_by_key(|other| other.origin != one.origin)
}
