//! A path team's programs, leg after leg, made to look like one on standard input and output.

use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::confine::{Leash, Needs};
use super::launcher::Launcher;
use super::process::{Child, Log};
use super::socket::{Manners, SocketPipe};
use super::team::Team;
use super::timed::Pipe;
use crate::base::usage::Usage;
use crate::dialects::path::{GAME_OVER, role};
use crate::games::Seat;
use crate::link::LinkError;
use crate::os::Door;

/// Starts one of the team's programs for each leg, with a port of its own to connect to.
pub struct TeamPipe {
    team: Team,
    launcher: Launcher,
    log: Log,
    leg: Option<Leg>,
    /// Of the legs that have ended.
    usage: Usage,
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
    Behind(Door),
    Awaited(TcpListener),
    Made(Box<SocketPipe>),
}

impl TeamPipe {
    pub fn new(team: Team, launcher: Launcher) -> Self {
        Self { team, launcher, log: Log::new(), leg: None, usage: Usage::default() }
    }

    async fn start_leg(&mut self, seat: Seat) -> Result<(), LinkError> {
        let no_port = |error| LinkError::Hall(format!("could not be given a port: {error}"));
        let turn = Some(self.launcher.take_turn().await);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(no_port)?;
        let port = listener.local_addr().map_err(no_port)?.port();
        let mut program = self.team.program(seat).clone();
        program.arguments.push(port.to_string().into());
        let door = self.launcher.sandbox().map(|_| Door::new()).transpose().map_err(no_port)?;
        let needs = Needs { port: door.as_ref().map(|door| (port, door.path())), ..Needs::default() };
        let (child, _, stdout) = self.launcher.start(&program, &needs, &self.log)?;
        child.log_too(stdout);
        let connection = door.map_or(Connection::Awaited(listener), Connection::Behind);
        self.leg = Some(Leg { seat, child, port, connection, turn });
        Ok(())
    }
}

impl Leg {
    /// Waits for the program to connect. Cancel safe.
    async fn socket(&mut self, manners: Manners) -> Result<(&mut SocketPipe, &mut Child), LinkError> {
        let shut_out = |error| LinkError::Hall(format!("could not be let in: {error}"));
        loop {
            match self.connection {
                Connection::Made(ref mut socket) => return Ok((socket, &mut self.child)),
                Connection::Behind(ref mut door) => tokio::select! {
                    biased;
                    listener = door.take_port() => self.connection = Connection::Awaited(listener.map_err(shut_out)?),
                    exit = self.child.exited() => return Err(exit),
                },
                Connection::Awaited(ref listener) => tokio::select! {
                    biased;
                    accepted = listener.accept() => {
                        let (stream, _) = accepted.map_err(shut_out)?;
                        self.turn = None;
                        self.connection = Connection::Made(Box::new(SocketPipe::new(stream, self.seat, manners)));
                    }
                    exit = self.child.exited() => return Err(exit),
                },
            }
        }
    }
}

/// A program that drops its connection has usually crashed, and its exit status says more.
async fn explain<T>(result: Result<T, LinkError>, child: &mut Child) -> Result<T, LinkError> {
    match result {
        Err(LinkError::Disconnected(how)) => Err(child.explain(&how).await),
        result => result,
    }
}

impl Pipe for TeamPipe {
    async fn send(&mut self, text: &str) -> Result<(), LinkError> {
        if let Some(seat) = role(text) {
            return self.start_leg(seat).await;
        }
        let Some(leg) = &mut self.leg else { return Ok(()) };
        let (socket, child) = leg.socket(self.launcher.manners).await?;
        if text == GAME_OVER {
            // The program is stopped only once it has been told.
            let _it_may_have_left = socket.settle().await;
            self.usage += child.leash.take_usage();
            self.leg = None;
            return Ok(());
        }
        explain(socket.send(text).await, child).await
    }

    async fn receive(&mut self) -> Result<String, LinkError> {
        let Some(leg) = &mut self.leg else { return std::future::pending().await };
        let (socket, child) = leg.socket(self.launcher.manners).await?;
        let received = socket.receive().await;
        explain(received, child).await
    }

    async fn ready(&mut self) -> Result<(), LinkError> {
        let Some(leg) = &mut self.leg else { return Ok(()) };
        leg.socket(self.launcher.manners).await.map(drop)
    }

    fn holdup(&self) -> String {
        match &self.leg {
            Some(Leg { connection: Connection::Made(socket), .. }) => socket.holdup(),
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
        self.launcher.manners.settle
    }

    fn leash(&mut self) -> Option<&mut Leash> {
        self.leg.as_mut().map(|leg| &mut leg.child.leash)
    }

    fn take_usage(&mut self) -> Usage {
        let mut usage = self.leash().map(Leash::take_usage).unwrap_or_default();
        usage += std::mem::take(&mut self.usage);
        usage
    }

    async fn take_stderr(&mut self) -> String {
        self.log.take().await
    }
}
