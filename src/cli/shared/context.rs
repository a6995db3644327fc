//! What every command that plays games sets up first and clears away last.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use futures::future::OptionFuture;

use super::args::OutputArgs;
use super::event_contexts::EventContexts;
use crate::agent::{AgentSpec, ConfineOptions, Launcher, Load, SocketOptions, Submissions};
use crate::games::Plan;
use crate::hall::event::{Announcement, EventContext, EventEnd};
use crate::hall::referee::{Agent, Fault, Transcript, VerboseOutput};
use crate::net::Contact;
use crate::report::print;
use crate::store::{SharedStore, Store, StoreError};
use crate::util::exit::{INTERRUPTED, Usage};
use crate::util::hall_clock::HallClock;
use crate::util::os::StopSignals;
use crate::web::Web;

/// How many spare data folders a short command tries while the usual one is in use.
const SPARE_FOLDERS: usize = 64;

pub struct CommandContext {
    /// First, so that its connection to the store closes before the one that writes.
    pub web: Option<Web>,
    /// The address of a page that is to stay up after the last game.
    pub stays_at: Option<SocketAddr>,
    pub folder: PathBuf,
    pub contexts: EventContexts,
    pub launcher: Launcher,
    signals: StopSignals,
}

/// An agent on this machine that has been asked its name.
pub struct Introduced {
    pub name: String,
    pub origin: String,
    pub source: Arc<dyn Contact>,
    pub agent: Agent,
}

impl Introduced {
    pub fn entrant(&self) -> (String, String) {
        (self.name.clone(), self.origin.clone())
    }
}

impl CommandContext {
    pub fn open(output: &OutputArgs, socket_options: SocketOptions) -> Result<Self> {
        Self::new(output.folder().to_owned(), Store::open(output.folder()), output.json, socket_options)
    }

    /// For a command that has nothing to resume: it need not wait for the usual data folder.
    pub fn open_beside_others(output: &OutputArgs, socket_options: SocketOptions) -> Result<Self> {
        let (mut folder, mut store) = (output.folder().to_owned(), Store::open(output.folder()));
        for number in 2..SPARE_FOLDERS {
            if !matches!(store, Err(StoreError::InUse(_))) || output.data.is_some() {
                break;
            }
            folder = PathBuf::from(format!("{}-{number}", output.folder().display()));
            store = Store::open(&folder).inspect(|_| say_where(output.folder(), &folder));
        }
        Self::new(folder, store, output.json, socket_options)
    }

    fn new(
        folder: PathBuf,
        store: Result<Store, StoreError>,
        as_json: bool,
        socket_options: SocketOptions,
    ) -> Result<Self> {
        let (archive, hall_clock) = (SharedStore::new(store.map_err(blame_folder)?)?, HallClock::start());
        let launcher = Launcher::new(hall_clock.clone(), socket_options);
        let contexts = EventContexts::new(archive, hall_clock, as_json);
        Ok(Self { web: None, stays_at: None, folder, contexts, launcher, signals: StopSignals::listen()? })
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
        verbose_output: Option<VerboseOutput>,
    ) -> impl Future<Output = Introduced> + use<> {
        let (label, origin, name) = (spec.label.clone(), spec.text.clone(), spec.name.clone());
        let source: Arc<dyn Contact> = Arc::new(self.launcher.source(
            spec,
            plan.control.limit,
            &plan.hints,
            plan.agent_settings.dialect.as_deref(),
        ));
        let mut agent = Agent::new(source.clone(), plan.game_spec, &plan.agent_settings, plan.control);
        let echo = verbose_output.map(|verbose_output| (verbose_output, label.clone()));
        let mut transcript = Transcript::new(self.contexts.hall_clock.clone(), echo);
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
        work: impl Future<Output = Result<EventEnd>>,
        stop: impl AsyncFn(bool),
    ) -> Result<EventEnd> {
        let relay_signals = async {
            for is_second in [false, true] {
                self.signals.next().await;
                stop(is_second).await;
            }
            self.signals.next().await;
        };
        tokio::select! {
            close = work => close,
            () = relay_signals => Ok(EventEnd::Aborted),
        }
    }

    /// Runs games that have no director, until they end or a signal ends them as `on_signal`.
    pub async fn run_duel(
        mut self,
        context: EventContext,
        games: impl Future<Output = Result<()>>,
        on_signal: EventEnd,
    ) -> Result<ExitCode> {
        let close = tokio::select! {
            played = games => played.map(|()| EventEnd::Finished),
            () = self.signals.next() => Ok(on_signal),
        };
        if let Ok(close) = &close {
            context.announce(Announcement::Ended(close.clone())).await;
        }
        drop(context);
        self.close(close).await
    }

    /// Says its piece after all the tables, and keeps the page up until a signal if that is wanted.
    async fn see_the_page_off(&mut self) {
        self.contexts.finish().await;
        if let Some(address) = self.stays_at {
            if !self.contexts.as_json {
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
    pub async fn close(mut self, close: Result<EventEnd>) -> Result<ExitCode> {
        if self.web.is_some() && matches!(close, Ok(EventEnd::Finished)) {
            self.see_the_page_off().await;
        }
        let last_look = OptionFuture::from(self.web.as_ref().map(Web::last_look));
        tokio::select! {
            _ = futures::future::join3(self.contexts.finish(), self.launcher.see_out(), last_look) => {}
            () = self.signals.next() => {}
        }
        match close? {
            EventEnd::Finished | EventEnd::Drained => Ok(ExitCode::SUCCESS),
            EventEnd::Aborted => Ok(INTERRUPTED.into()),
            EventEnd::Failed(why) => bail!("{why}; the same command resumes the event"),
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
