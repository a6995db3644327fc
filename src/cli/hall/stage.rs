//! What every command that plays games sets up first and clears away last.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use futures::future::OptionFuture;

use super::args::OutputArgs;
use super::venues::Venues;
use crate::agent::{AgentSpec, ConfineOptions, Launcher, Load, Manners, Submissions};
use crate::catalog::Plan;
use crate::cli::{INTERRUPTED, Usage};
use crate::director::{Announcement, Close, Venue};
use crate::link::Source;
use crate::os::StopSignals;
use crate::pulse::Pulse;
use crate::referee::{Agent, Commentary, Fault, Transcript};
use crate::report::print;
use crate::store::{Archive, Store, StoreError};
use crate::web::Web;

/// How many spare data folders a short command tries while the usual one is in use.
const SPARE_FOLDERS: usize = 64;

pub struct Stage {
    /// First, so that its connection to the store closes before the one that writes.
    pub web: Option<Web>,
    /// The address of a page that is to stay up after the last game.
    pub stays_at: Option<SocketAddr>,
    pub folder: PathBuf,
    pub venues: Venues,
    pub launcher: Launcher,
    signals: StopSignals,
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
    pub fn open(output: &OutputArgs, manners: Manners) -> Result<Self> {
        Self::new(output.folder().to_owned(), Store::open(output.folder()), output.json, manners)
    }

    /// For a command that has nothing to resume: it need not wait for the usual data folder.
    pub fn open_beside_others(output: &OutputArgs, manners: Manners) -> Result<Self> {
        let (mut folder, mut store) = (output.folder().to_owned(), Store::open(output.folder()));
        for number in 2..SPARE_FOLDERS {
            if !matches!(store, Err(StoreError::InUse(_))) || output.data.is_some() {
                break;
            }
            folder = PathBuf::from(format!("{}-{number}", output.folder().display()));
            store = Store::open(&folder).inspect(|_| say_where(output.folder(), &folder));
        }
        Self::new(folder, store, output.json, manners)
    }

    fn new(
        folder: PathBuf,
        store: Result<Store, StoreError>,
        as_json: bool,
        manners: Manners,
    ) -> Result<Self> {
        let (archive, pulse) = (Archive::new(store.map_err(blame_folder)?)?, Pulse::start());
        let launcher = Launcher::new(pulse.clone(), manners);
        let venues = Venues::new(archive, pulse, as_json);
        Ok(Self { web: None, stays_at: None, folder, venues, launcher, signals: StopSignals::listen()? })
    }

    /// Holds the agents of so many games at once to `options`. The data folder and the folder of the `class`, if there
    /// is one, are out of sight in the sandbox.
    pub fn confine(
        &mut self,
        options: &ConfineOptions,
        agents: &[AgentSpec],
        games: usize,
        class: Option<PathBuf>,
    ) -> Result<()> {
        let submissions = if class.is_some() { Submissions::Class } else { Submissions::None };
        let private: Vec<_> = class.into_iter().chain([self.folder.clone()]).collect();
        let load = Load { games, agents: 2 * games };
        self.launcher.confine(options, agents, submissions, load, &private).map_err(|why| Usage(why).into())
    }

    /// `None` if a signal comes first.
    pub async fn unless_stopped<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! { done = work => Some(done), () = self.signals.next() => None }
    }

    /// Starts an agent on this machine and asks its name, unless it has been given one.
    pub fn introduce(
        &self,
        spec: AgentSpec,
        plan: &Plan,
        commentary: Option<Commentary>,
    ) -> impl Future<Output = Introduced> + use<> {
        let (label, origin, name) = (spec.label.clone(), spec.text.clone(), spec.name.clone());
        let source: Arc<dyn Source> = Arc::new(self.launcher.source(
            spec,
            plan.control.limit,
            &plan.hints,
            plan.wishes.dialect.as_deref(),
        ));
        let mut agent = Agent::new(source.clone(), plan.kind, &plan.wishes, plan.control);
        let echo = commentary.map(|commentary| (commentary, label.clone()));
        let mut transcript = Transcript::new(self.venues.pulse.clone(), echo);
        async move {
            if let Some(name) = name {
                return Introduced { name, origin, source, agent };
            }
            let name = agent.introduce(&mut transcript).await.unwrap_or_else(|fault| {
                if let Fault::Player(_, why) = fault {
                    tracing::warn!("{label} {why}");
                }
                None
            });
            Introduced { name: name.unwrap_or(label), origin, source, agent }
        }
    }

    /// Runs `work`, and calls `stop` at the first signal and with `true` at the second. A third
    /// waits for nothing.
    pub async fn run_until_stopped(
        &mut self,
        work: impl Future<Output = Result<Close>>,
        stop: impl AsyncFn(bool),
    ) -> Result<Close> {
        let relay_signals = async {
            for is_second in [false, true] {
                self.signals.next().await;
                stop(is_second).await;
            }
            self.signals.next().await;
        };
        tokio::select! {
            close = work => close,
            () = relay_signals => Ok(Close::Aborted),
        }
    }

    /// Runs games that have no director, until they end or a signal ends them as `on_signal`.
    pub async fn run_duel(
        mut self,
        venue: Venue,
        games: impl Future<Output = Result<()>>,
        on_signal: Close,
    ) -> Result<ExitCode> {
        let close = tokio::select! {
            played = games => played.map(|()| Close::Finished),
            () = self.signals.next() => Ok(on_signal),
        };
        if let Ok(close) = &close {
            venue.announce(Announcement::Ended(close.clone())).await;
        }
        drop(venue);
        self.close(close).await
    }

    /// Says its piece after all the tables, and keeps the page up until a signal if that is wanted.
    async fn see_the_page_off(&mut self) {
        self.venues.finish().await;
        if let Some(address) = self.stays_at {
            if !self.venues.as_json {
                print(&format!(
                    "\nReplay games or play the bots at http://{address}/ until you press Ctrl-C.\n"
                ));
            }
            self.signals.next().await;
            self.web = None;
        } else {
            tracing::info!(
                "the page closes now; --stay would keep it up, and `matchhall play --web` shows it again"
            );
        }
    }

    /// Sees the agents out and the last tables printed. Every venue must have been dropped.
    pub async fn close(mut self, close: Result<Close>) -> Result<ExitCode> {
        if self.web.is_some() && matches!(close, Ok(Close::Finished)) {
            self.see_the_page_off().await;
        }
        let last_look = OptionFuture::from(self.web.as_ref().map(Web::last_look));
        tokio::select! {
            _ = futures::future::join3(self.venues.finish(), self.launcher.see_out(), last_look) => {}
            () = self.signals.next() => {}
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
