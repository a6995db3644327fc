//! What every command that plays games sets up first and clears away last.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::args::OutputArgs;
use crate::agent::{AgentSpec, Launcher, Manners, StopSignals};
use crate::catalog::Plan;
use crate::cli::{INTERRUPTED, Usage};
use crate::director::{self, Announcement, Close, Order, Terms, Venue};
use crate::link::Source;
use crate::pulse::Pulse;
use crate::referee::{Agent, Fault, Transcript};
use crate::report::{Console, Style};
use crate::store::{Archive, Store, StoreError};

const ANNOUNCEMENT_LIMIT: usize = 1024;
pub const ORDER_LIMIT: usize = 64;
/// How many spare data folders a short command tries while the usual one is in use.
const SPARE_FOLDERS: usize = 64;

pub struct Stage {
    pub venue: Venue,
    pub launcher: Launcher,
    pub signals: StopSignals,
    console: JoinHandle<()>,
}

/// An agent on this machine that has been asked its name.
pub struct Introduced {
    pub name: String,
    pub origin: String,
    pub source: Arc<dyn Source>,
    pub agent: Agent,
}

impl Introduced {
    pub fn entrant(&self) -> (String, String) {
        (self.name.clone(), self.origin.clone())
    }
}

impl Stage {
    pub fn open(output: &OutputArgs, style: Style, manners: Manners) -> Result<Self> {
        Self::with_store(Store::open(output.folder()), Console::new(style, output.json), manners)
    }

    /// For a command that has nothing to resume: it need not wait for the usual data folder.
    pub fn open_beside_others(output: &OutputArgs, style: Style, manners: Manners) -> Result<Self> {
        let mut store = Store::open(output.folder());
        for number in 2..SPARE_FOLDERS {
            if !matches!(store, Err(StoreError::InUse(_))) || output.data.is_some() {
                break;
            }
            let spare = PathBuf::from(format!("{}-{number}", output.folder().display()));
            store = Store::open(&spare).inspect(|_| say_where(output.folder(), &spare));
        }
        Self::with_store(store, Console::new(style, output.json), manners)
    }

    fn with_store(store: Result<Store, StoreError>, console: Console, manners: Manners) -> Result<Self> {
        let archive = Archive::new(store.map_err(blame_folder)?)?;
        let (pulse, signals) = (Pulse::start(), StopSignals::listen()?);
        let (announcements, queue) = mpsc::channel(ANNOUNCEMENT_LIMIT);
        let console = tokio::spawn(console.run(queue));
        Ok(Self {
            launcher: Launcher::new(pulse.clone(), manners),
            venue: Venue { archive, pulse, announcements },
            signals,
            console,
        })
    }

    /// Starts an agent on this machine and asks its name.
    pub fn introduce(
        &self,
        spec: AgentSpec,
        plan: &Plan,
        verbose: bool,
    ) -> impl Future<Output = Introduced> + use<> {
        let (label, origin) = (spec.label.clone(), spec.text.clone());
        let source: Arc<dyn Source> = Arc::new(self.launcher.source(spec, plan.control.limit, &plan.hints));
        let mut agent = Agent::new(source.clone(), plan.kind.dialect, plan.control);
        let echo = verbose.then(|| (self.venue.commentary(), label.clone()));
        let mut transcript = Transcript::new(self.venue.pulse.clone(), echo);
        async move {
            let name = agent.introduce(&mut transcript).await.unwrap_or_else(|fault| {
                if let Fault::Player(_, why) = fault {
                    tracing::warn!("{label} {why}");
                }
                None
            });
            Introduced { name: name.unwrap_or(label), origin, source, agent }
        }
    }

    /// Runs an event. The first signal gives `on_signal`, and a second aborts.
    pub async fn direct(
        &mut self,
        terms: Terms,
        (orders, queue): (mpsc::Sender<Order>, mpsc::Receiver<Order>),
        on_signal: Order,
    ) -> Result<Close> {
        let relay_signals = async {
            for order in [on_signal, Order::Abort] {
                self.signals.next().await;
                let _already_over = orders.send(order).await;
            }
            self.signals.next().await;
        };
        tokio::select! {
            close = director::direct(terms, self.venue.clone(), queue) => close,
            () = relay_signals => Ok(Close::Aborted),
        }
    }

    /// Runs games that have no director, until they end or a signal ends them as `on_signal`.
    pub async fn run_until_signal(
        mut self,
        games: impl Future<Output = Result<()>>,
        on_signal: Close,
    ) -> Result<ExitCode> {
        let close = tokio::select! {
            played = games => played.map(|()| Close::Finished),
            () = self.signals.next() => Ok(on_signal),
        };
        if let Ok(close) = &close {
            self.venue.announce(Announcement::Ended(close.clone())).await;
        }
        self.close(close).await
    }

    /// Sees the agents out and the last tables printed.
    pub async fn close(self, close: Result<Close>) -> Result<ExitCode> {
        let Self { venue, launcher, mut signals, console } = self;
        drop(venue);
        tokio::select! {
            _ = futures::future::join(console, launcher.see_out()) => {}
            () = signals.next() => {}
        }
        match close? {
            Close::Finished | Close::Drained => Ok(ExitCode::SUCCESS),
            Close::Aborted => Ok(INTERRUPTED.into()),
            Close::Failed(why) => bail!("{why}; the same command resumes the event"),
        }
    }
}

fn say_where(usual: &Path, spare: &Path) {
    tracing::info!("{} is in use, so these games are stored in {}", usual.display(), spare.display());
}

/// A folder that cannot be used is bad input. One that is merely busy is not.
pub fn blame_folder(error: StoreError) -> anyhow::Error {
    match error {
        StoreError::InUse(_) | StoreError::Sqlite(_) => error.into(),
        _ => Usage(error.to_string()).into(),
    }
}
