//! Tries whether an agent is fit to play, in a few short games against the game's `random` bot.

mod advice;
mod candidate;
mod sitting;
mod tap;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt, stream};
pub use verdict::{Finding, Mark, Trial, Verdict};

use self::sitting::Sitting;
use crate::agent::{AgentSpec, BOT_PREFIX, Launcher};
use crate::catalog::Plan;
use crate::clock::{Limit, TimeControl};
use crate::games::Rules;
use crate::link::Source;
use crate::pulse::Pulse;
use crate::referee::{Bench, Commentary};

/// The limit for an agent that can be told it. Many take whole seconds only.
const BRISK: Limit = Limit::PerMove { time: Duration::from_secs(1) };
/// The limit for one that cannot.
const PATIENT: Limit = Limit::PerMove { time: Duration::from_secs(10) };

/// A name, and its agent or why it has none that can play.
pub type Entry = (String, Result<AgentSpec, String>);

pub struct Examiner {
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    bench: Bench,
    opponent: AgentSpec,
    launcher: Launcher,
    pulse: Pulse,
    /// The plan's limit is the user's. If not, a short one takes its place.
    pub keeps_limit: bool,
    /// Who is shown every line and position.
    pub commentary: Option<Commentary>,
}

impl Examiner {
    pub fn new(plan: Plan, mut launcher: Launcher, pulse: Pulse) -> Result<Self, String> {
        launcher.is_strict = true;
        let opponent = AgentSpec::resolve(&format!("{BOT_PREFIX}random"), Some(plan.kind), None)?;
        Ok(Self {
            rules: plan.warm_rules()?,
            plan,
            bench: Bench::default(),
            opponent,
            launcher,
            pulse,
            keeps_limit: false,
            commentary: None,
        })
    }

    /// Examines `jobs` entries at a time. The verdicts come as they are reached.
    pub fn examine_all(&self, entries: Vec<Entry>, jobs: usize) -> impl Stream<Item = Verdict> {
        let verdicts = stream::iter(entries).map(async |(name, spec)| match spec {
            Ok(spec) => self.examine(name, &spec).await,
            Err(why) => Verdict { name, fault: Some(Finding::unplayable(why)), ..self.blank_verdict() },
        });
        verdicts.buffer_unordered(jobs)
    }

    async fn examine(&self, name: String, spec: &AgentSpec) -> Verdict {
        let limit = if self.keeps_limit { self.plan.control.limit } else { self.short_limit(spec) };
        let mut verdict = Sitting::new(self, spec, limit).hold().await;
        // Haste that was our own choice must fail nobody who had no way to keep up with it.
        let was_rushed = verdict.fault.as_ref().is_some_and(|fault| fault.is_excusable);
        if was_rushed && !self.keeps_limit && limit == BRISK {
            verdict = Sitting::new(self, spec, PATIENT).hold().await;
            verdict.notes.push(format!("It did not keep to {BRISK}, and was tried again with {PATIENT}"));
        }
        Verdict { name, ..verdict }
    }

    fn short_limit(&self, spec: &AgentSpec) -> Limit {
        let wishes = spec.wishes.clone().over(&self.plan.wishes);
        if (self.plan.kind.dialect(&wishes).open)(&wishes, BRISK).tells_time() { BRISK } else { PATIENT }
    }

    fn control(&self, limit: Limit) -> TimeControl {
        TimeControl { limit, ..self.plan.control }
    }

    fn source(&self, spec: &AgentSpec, limit: Limit) -> Arc<dyn Source> {
        let dialect = self.plan.wishes.dialect.as_deref();
        Arc::new(self.launcher.source(spec.clone(), limit, &self.plan.hints, dialect))
    }

    fn blank_verdict(&self) -> Verdict {
        Verdict::blank(self.rules.iter().any(|rules| rules.start_with_ambush().is_some()))
    }
}
