//! How `matchhall ctl` reaches a running server: a port on loopback, whose number and token lie in
//! the data folder in a file that only the organiser can read.

use std::io::{self, Read, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{EventForm, is_same_secret};
use crate::game::clock::parse_days;
use crate::hall::event::{Amendment, OrganiserCommand, Status};
use crate::net::Connection;
use crate::net::listener::{listen, serve_each};
use crate::net::wire::{LINE_LIMIT, SERVER_LINE_LIMIT};
use crate::store::{LaterRounds, NewResult};
use crate::tournament::{EventId, GameId};
use crate::util::os::private_file;
use crate::util::secret;
use crate::util::text::one_line;

const ADDRESS_FILE: &str = "control.json";
const ADDRESS_LIMIT: u64 = 1024;
const CONNECTION_LIMIT: usize = 32;
const LONGEST_REQUEST: Duration = Duration::from_secs(5);
/// Pruning a term's transcripts can take this long.
const LONGEST_ANSWER: Duration = Duration::from_secs(600);
const REASON_LIMIT: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize, clap::Subcommand)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    /// Show each event and its entrants
    Status,
    #[command(flatten)]
    OrganiserCommand(OrganiserCommand),
    #[command(flatten)]
    StoreCommand(StoreCommand),
    /// Read the config file and the roster again
    Reload,
    #[command(skip)]
    Create(Box<EventForm>),
    /// Remove the event that --event names, if it was made on the page
    Remove,
    /// Let the games in play finish, and then stop
    Drain,
    /// Stop now; the games in play are played again after a restart
    Stop,
}

/// These need only the data folder, so they work whether or not a server is running.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Subcommand)]
#[serde(rename_all = "lowercase")]
pub enum StoreCommand {
    /// Take a game out of the standings, and have it played again
    Void {
        game: GameId,
        /// Why; it is kept with the game
        #[arg(long, default_value = "no reason was given")]
        reason: String,
        #[command(flatten)]
        #[serde(default)]
        bracket: BracketChoice,
    },
    /// Change a game's result. The original is kept beside it
    #[command(
        override_usage = "matchhall ctl overrule GAME --reason TEXT <--winner|--scores|--places> VALUE"
    )]
    Overrule {
        game: GameId,
        #[command(flatten)]
        #[serde(flatten)]
        ruling: NewResult,
        /// Why; it is kept with the game
        #[arg(long, value_parser = parse_reason)]
        reason: String,
        #[command(flatten)]
        #[serde(default)]
        bracket: BracketChoice,
    },
    /// Drop old transcripts and standard error, and shrink the data folder. Results and moves stay
    Prune {
        /// Of the games that started more than so many days ago
        #[arg(long, value_name = "DAYS", value_parser = parse_days)]
        older_than: Duration,
    },
}

fn parse_reason(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("expected a few words on why") } else { Ok(text.to_owned()) }
}

// What to do with the rounds of a knockout that were drawn after the corrected game.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, clap::Args)]
pub struct BracketChoice {
    /// In a knockout, set aside the later games that rest on this one, and play on from here
    #[arg(long)]
    pub replay: bool,
    /// In a knockout, leave the later rounds as they were drawn [default, except on a terminal, which asks]
    #[arg(long, conflicts_with = "replay")]
    pub keep_bracket: bool,
    /// Change nothing if there are such rounds, and answer with a question
    #[arg(long, hide = true)]
    pub ask: bool,
}

impl StoreCommand {
    /// The correction that it asks for, or else the time before which it prunes.
    pub(super) fn amendment(self) -> Result<Amendment, SystemTime> {
        let (game, ruling, reason, bracket) = match self {
            Self::Void { game, reason, bracket } => (game, None, reason, bracket),
            Self::Overrule { game, ruling, reason, bracket } => (game, Some(ruling), reason, bracket),
            Self::Prune { older_than } => return Err(SystemTime::now() - older_than),
        };
        let later = match bracket {
            BracketChoice { replay: true, .. } => LaterRounds::Replay,
            BracketChoice { keep_bracket: false, ask: true, .. } => LaterRounds::Ask,
            _ => LaterRounds::Keep,
        };
        Ok(Amendment::Game { game, ruling, reason: one_line(&reason, REASON_LIMIT), later })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Which event is meant, if there are several.
    pub event: Option<String>,
    /// The stored event that an entrant is withdrawn from, if it is not the one that is hosted.
    #[serde(default)]
    pub event_id: Option<EventId>,
    pub command: Command,
}

impl Request {
    /// Refuses an `event_id` that would be ignored, or that could contradict the name of the `event`.
    pub fn new(
        command: Command,
        event: Option<String>,
        event_id: Option<EventId>,
    ) -> Result<Self, &'static str> {
        let is_withdrawal = matches!(command, Command::OrganiserCommand(OrganiserCommand::Withdraw { .. }));
        match event_id {
            Some(_) if !is_withdrawal => Err("--event-id goes only with `withdraw`"),
            Some(_) if event.is_some() => Err("give either --event or --event-id, and not both"),
            _ => Ok(Self { event, event_id, command }),
        }
    }

    pub fn of(command: Command) -> Self {
        Self { event: None, event_id: None, command }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Done(String),
    Events(Vec<Status>),
    Error(String),
    /// Nothing has changed, because the organiser must first choose what becomes of a knockout's later rounds.
    Question(String),
}

pub type Asking = (Request, oneshot::Sender<Reply>);

#[derive(Serialize, Deserialize)]
struct Address {
    port: u16,
    token: String,
}

/// Removes the address file when dropped.
pub struct Control {
    listener: TcpListener,
    token: String,
    file: PathBuf,
}

impl Control {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let listener = listen(Some(Ipv4Addr::LOCALHOST.into()), 0)?;
        let (address, file) =
            (Address { port: listener.local_addr()?.port(), token: secret() }, folder.join(ADDRESS_FILE));
        let _left_by_a_crash = std::fs::remove_file(&file);
        private_file().write(true).create_new(true).open(&file)?.write_all(&serde_json::to_vec(&address)?)?;
        Ok(Self { listener, token: address.token, file })
    }

    pub async fn run(self, server: mpsc::Sender<Asking>) {
        serve_each(&self.listener, CONNECTION_LIMIT, |stream| {
            answer(stream, self.token.clone(), server.clone())
        })
        .await;
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        let _already_gone = std::fs::remove_file(&self.file);
    }
}

async fn answer(stream: TcpStream, token: String, server: mpsc::Sender<Asking>) -> Option<()> {
    let mut connection = Connection::new(stream, LINE_LIMIT);
    let line = timeout(LONGEST_REQUEST, connection.next_line()).await.ok()?.ok()?;
    let reply = match serde_json::from_str::<(String, Request)>(&line) {
        Ok((given, request)) if is_same_secret(&given, &token) => {
            let (reply, replied) = oneshot::channel();
            server.send((request, reply)).await.ok()?;
            replied.await.ok()?
        }
        _ => Reply::Error("expected the organiser's token and a command of this version".to_owned()),
    };
    connection.queue(&[serde_json::to_vec(&reply).ok()?, vec![b'\n']].concat());
    connection.close().await;
    Some(())
}

/// Asks the server that uses `folder`. `None` if there is none.
pub async fn ask(folder: &Path, request: &Request) -> Result<Option<Reply>> {
    let file = folder.join(ADDRESS_FILE);
    let mut address = Vec::new();
    match std::fs::File::open(&file).and_then(|file| file.take(ADDRESS_LIMIT).read_to_end(&mut address)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| {
            format!("only the organiser can steer this server: cannot read {}", file.display())
        })?,
    };
    let Ok(Address { port, token }) = serde_json::from_slice(&address) else { return Ok(None) };
    let Ok(stream) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await else { return Ok(None) };
    let mut connection = Connection::new(stream, SERVER_LINE_LIMIT);
    connection.queue(&[serde_json::to_vec(&(token, request))?, vec![b'\n']].concat());
    let longest_wait = if matches!(request.command, Command::StoreCommand(_) | Command::Reload) {
        LONGEST_ANSWER
    } else {
        4 * LONGEST_REQUEST
    };
    let line = timeout(longest_wait, connection.next_line())
        .await
        .map_err(|_| anyhow!("the server did not answer"))?;
    Ok(Some(serde_json::from_str(&line.context("the server did not answer")?)?))
}
