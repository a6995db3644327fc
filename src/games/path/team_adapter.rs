//! A path team's programs, leg after leg, made to look like one on standard input and output.

use std::time::Duration;

use tokio::sync::oneshot;

use super::protocol::{GAME_OVER, role};
use super::socket::SocketPipe;
use super::team_port::TeamPort;
use crate::agent::confine::{ProcessControl, SandboxAccess};
use crate::agent::connection::AgentError;
use crate::agent::process::{Child, Log};
use crate::agent::team::Team;
use crate::agent::timeout::Pipe;
use crate::agent::{Launcher, SocketOptions};
use crate::game::Seat;
use crate::util::os::SandboxPort;
use crate::util::resource_usage::ResourceUsage;
use crate::util::short_text::ShortText;

/// Starts one of the team's programs for each leg, with a port of its own to connect to.
pub struct TeamPipe {
    team: Team,
    launcher: Launcher,
    log: Log,
    leg: Option<Leg>,
    /// What the legs that have ended took of the machine.
    usage: ResourceUsage,
}

struct Leg {
    seat: Seat,
    child: Child,
    port: u16,
    connection: Connection,
    /// The program's turn at starting, until it has connected.
    turn: Option<oneshot::Sender<()>>,
}

enum Connection {
    /// The port has yet to be handed out of the sandbox.
    Behind(SandboxPort),
    Awaited(TeamPort),
    Made(Box<SocketPipe>),
}

impl TeamPipe {
    pub fn new(team: Team, launcher: Launcher) -> Self {
        Self { team, launcher, log: Log::new(), leg: None, usage: ResourceUsage::default() }
    }

    async fn start_leg(&mut self, seat: Seat) -> Result<(), AgentError> {
        let no_port = |error| AgentError::Hall(format!("could not be given a port: {error}"));
        let turn = Some(self.launcher.wait_to_start().await);
        let listener = TeamPort::open().await.map_err(no_port)?;
        let port = listener.number;
        let mut program = self.team.program(seat).clone();
        program.arguments.push(port.to_string().into());
        let sandbox_port =
            self.launcher.sandbox().map(|_| SandboxPort::new()).transpose().map_err(no_port)?;
        let needs = SandboxAccess {
            port: sandbox_port.as_ref().map(|sandbox_port| (port, sandbox_port.path())),
            ..SandboxAccess::default()
        };
        let (child, _, stdout) = self.launcher.start(&program, &needs, &self.log)?;
        child.log_too(stdout);
        let connection = sandbox_port.map_or(Connection::Awaited(listener), Connection::Behind);
        self.leg = Some(Leg { seat, child, port, connection, turn });
        Ok(())
    }
}

impl Leg {
    /// Waits for the program to connect. Cancel safe.
    async fn socket(
        &mut self,
        socket_options: SocketOptions,
    ) -> Result<(&mut SocketPipe, &mut Child), AgentError> {
        let cannot_accept = |error| AgentError::Hall(format!("could not be let in: {error}"));
        loop {
            match self.connection {
                Connection::Made(ref mut socket) => return Ok((socket, &mut self.child)),
                Connection::Behind(ref mut sandbox_port) => tokio::select! {
                    biased;
                    listener = sandbox_port.take_port() => self.connection = Connection::Awaited(listener.and_then(TeamPort::of).map_err(cannot_accept)?),
                    exit = self.child.exited() => return Err(exit),
                },
                Connection::Awaited(ref listener) => tokio::select! {
                    biased;
                    accepted = listener.accept() => {
                        let stream = accepted.map_err(cannot_accept)?;
                        self.turn = None;
                        self.connection = Connection::Made(Box::new(SocketPipe::new(stream, self.seat, socket_options)));
                    }
                    exit = self.child.exited() => return Err(exit),
                },
            }
        }
    }
}

/// A program that drops its connection has usually crashed, and its exit status says more.
async fn explain<T>(result: Result<T, AgentError>, child: &mut Child) -> Result<T, AgentError> {
    match result {
        Err(AgentError::Disconnected(how)) => Err(child.explain(&how).await),
        result => result,
    }
}

impl Pipe for TeamPipe {
    async fn send(&mut self, text: &str) -> Result<(), AgentError> {
        if let Some(seat) = role(text) {
            return self.start_leg(seat).await;
        }
        let Some(leg) = &mut self.leg else { return Ok(()) };
        let (socket, child) = leg.socket(self.launcher.socket_options).await?;
        if text == GAME_OVER {
            // The program is stopped only once it has been told.
            let _it_may_have_left = socket.settle().await;
            self.usage += child.process_control.take_usage();
            self.leg = None;
            return Ok(());
        }
        explain(socket.send(text).await, child).await
    }

    async fn receive(&mut self) -> Result<ShortText, AgentError> {
        let Some(leg) = &mut self.leg else { return std::future::pending().await };
        let (socket, child) = leg.socket(self.launcher.socket_options).await?;
        let received = socket.receive().await;
        explain(received, child).await
    }

    async fn ready(&mut self) -> Result<(), AgentError> {
        let Some(leg) = &mut self.leg else { return Ok(()) };
        leg.socket(self.launcher.socket_options).await.map(drop)
    }

    fn describe_stall(&self) -> String {
        match &self.leg {
            Some(Leg { connection: Connection::Made(socket), .. }) => socket.describe_stall(),
            Some(Leg { port, .. }) => {
                format!("did not connect to localhost on the port in its first argument ({port})")
            }
            None => "could not be started in time".to_owned(),
        }
    }

    fn waited(&self) -> Duration {
        match &self.leg {
            Some(Leg { connection: Connection::Made(socket), .. }) => socket.waited(),
            _ => Duration::ZERO,
        }
    }

    fn time_to_read(&self) -> Duration {
        self.launcher.socket_options.settle
    }

    fn process_control(&mut self) -> Option<&mut ProcessControl> {
        self.leg.as_mut().map(|leg| &mut leg.child.process_control)
    }

    fn take_usage(&mut self) -> ResourceUsage {
        let mut usage = self.process_control().map(ProcessControl::take_usage).unwrap_or_default();
        usage += std::mem::take(&mut self.usage);
        usage
    }

    async fn take_stderr(&mut self) -> String {
        self.log.take().await
    }
}
