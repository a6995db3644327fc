//! Tries whether an agent is fit to play, in a few short games against the game's `random` bot.

mod advice;
mod candidate;
mod findings;
mod recorder;
mod trial_games;

use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt, stream};

pub use self::findings::{CheckReport, Finding, Mark, Trial};
use self::trial_games::TrialGames;
use super::referee::{RefereePool, VerboseOutput};
use crate::agent::connection::AgentFactory;
use crate::agent::{AgentSpec, BOT_PREFIX, Launcher};
use crate::game::Rules;
use crate::game::clock::{Limit, TimeControl};
use crate::games::{Plan, resolve_agent};
use crate::util::hall_clock::HallClock;

/// The limit for an agent that can be told it. Many take whole seconds only.
const BRISK: Limit = Limit::PerMove { time: Duration::from_secs(1) };
/// The limit for one that cannot.
const PATIENT: Limit = Limit::PerMove { time: Duration::from_secs(10) };

/// A name, and its agent or why it has none that can play.
pub type Entry = (String, Result<AgentSpec, String>);

pub struct Checker {
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    bench: RefereePool,
    opponent: AgentSpec,
    launcher: Launcher,
    hall_clock: HallClock,
    /// The plan's limit is the user's. If not, a short one takes its place.
    pub keeps_limit: bool,
    /// Who is shown every line and position.
    pub verbose_output: Option<VerboseOutput>,
}

impl Checker {
    pub fn new(plan: Plan, mut launcher: Launcher, hall_clock: HallClock) -> Result<Self, String> {
        launcher.is_strict = true;
        let opponent = resolve_agent(&format!("{BOT_PREFIX}random"), Some(plan.game_spec), None)?;
        Ok(Self {
            rules: plan.warm_rules()?,
            plan,
            bench: RefereePool::default(),
            opponent,
            launcher,
            hall_clock,
            keeps_limit: false,
            verbose_output: None,
        })
    }

    /// Examines `jobs` entries at a time. The verdicts come as they are reached.
    pub fn examine_all(&self, entries: Vec<Entry>, jobs: usize) -> impl Stream<Item = CheckReport> {
        let verdicts = stream::iter(entries).map(async |(name, spec)| match spec {
            Ok(spec) => self.examine(name, &spec).await,
            Err(why) => CheckReport { name, fault: Some(Finding::unplayable(why)), ..self.blank_verdict() },
        });
        verdicts.buffer_unordered(jobs)
    }

    async fn examine(&self, name: String, spec: &AgentSpec) -> CheckReport {
        let limit = if self.keeps_limit { self.plan.control.limit } else { self.short_limit(spec) };
        let mut verdict = TrialGames::new(self, spec, limit).hold().await;
        // Haste that was our own choice must fail nobody who had no way to keep up with it.
        let was_rushed = verdict.fault.as_ref().is_some_and(|fault| fault.is_excusable);
        if was_rushed && !self.keeps_limit && limit == BRISK {
            verdict = TrialGames::new(self, spec, PATIENT).hold().await;
            verdict.notes.push(format!("It did not keep to {BRISK}, and was tried again with {PATIENT}"));
        }
        CheckReport { name, ..verdict }
    }

    fn short_limit(&self, spec: &AgentSpec) -> Limit {
        let agent_settings = spec.agent_settings.clone().over(&self.plan.agent_settings);
        if (self.plan.game_spec.protocol(&agent_settings).open)(&agent_settings, BRISK).tells_time() {
            BRISK
        } else {
            PATIENT
        }
    }

    fn control(&self, limit: Limit) -> TimeControl {
        TimeControl { limit, ..self.plan.control }
    }

    fn source(&self, spec: &AgentSpec, limit: Limit) -> Arc<dyn AgentFactory> {
        let dialect = self.plan.agent_settings.dialect.as_deref();
        Arc::new(self.launcher.source(spec.clone(), limit, &self.plan.hints, dialect))
    }

    fn blank_verdict(&self) -> CheckReport {
        CheckReport::blank(self.rules.iter().any(|rules| rules.start_with_ambush().is_some()))
    }
}
