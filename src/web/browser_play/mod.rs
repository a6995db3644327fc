//! Games in a browser: how many there may be, and how each is played by the one referee.

mod game;
mod offer;
mod request;

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

pub use self::game::BrowserGame;
use self::game::Guest;
use self::request::{Arrangement, Rival};
pub use self::request::{Opponent, Wish};
use crate::agent::Launcher;
use crate::game::Seat;
use crate::hall::event::{EventContext, SingleGames};
use crate::hall::referee::{Agent, Player};
use crate::store::CASUAL;
use crate::tournament::Fixture;
use crate::util::lock;

const TABLE_LIMIT: usize = 16;
const TABLES_PER_ADDRESS: usize = 4;
/// Each game is stored, so there is a limit to them in any one day.
const DAILY_LIMIT: usize = 2000;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// How much a game in a browser may ask for.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Allowance {
    size: u64,
    depth: u64,
    seconds: f64,
    /// Its games are not to be taken for the latest event.
    #[serde(skip)]
    is_beside_events: bool,
}

impl Allowance {
    pub const BESIDE_EVENTS: Self = Self { size: 13, depth: 4, seconds: 2.0, is_beside_events: true };
    pub const ALONE: Self = Self { size: 19, depth: 6, seconds: 10.0, is_beside_events: false };
}

pub struct BrowserPlay {
    allowance: Allowance,
    context: EventContext,
    launcher: Launcher,
    /// The games run on the hall's thread, beside the connections of their agents.
    runtime: Handle,
    /// Those of the last day, oldest first.
    sittings: Mutex<VecDeque<(Instant, IpAddr, Arc<BrowserGame>)>>,
}

impl BrowserPlay {
    pub fn new(allowance: Allowance, context: EventContext, launcher: &Launcher) -> Self {
        let (launcher, runtime) = (launcher.modest(), Handle::current());
        let context = EventContext { is_aside: allowance.is_beside_events, ..context };
        Self { allowance, context, launcher, runtime, sittings: Mutex::default() }
    }

    pub(super) fn find(&self, id: &str) -> Option<Arc<BrowserGame>> {
        lock(&self.sittings)
            .iter()
            .rev()
            .map(|(.., sitting)| sitting)
            .find(|sitting| sitting.id == id)
            .cloned()
    }

    pub(super) fn has_room_for(&self, address: IpAddr) -> Result<(), String> {
        let mut sittings = lock(&self.sittings);
        sittings.retain(|(opened, _, sitting)| opened.elapsed() < DAY || !sitting.is_over());
        let in_use = || sittings.iter().filter(|(.., sitting)| !sitting.is_over());
        if in_use().filter(|(_, from, _)| *from == address).count() >= TABLES_PER_ADDRESS {
            Err(format!(
                "you have {TABLES_PER_ADDRESS} games going, which is the limit; finish or resign one"
            ))
        } else if in_use().count() >= TABLE_LIMIT {
            Err(format!("all {TABLE_LIMIT} tables are in use; try again in a while"))
        } else if sittings.len() >= DAILY_LIMIT {
            Err(format!("{DAILY_LIMIT} games have been played here in a day, which is the limit"))
        } else {
            Ok(())
        }
    }

    /// Returns the table's id, and its opener's key.
    pub(super) fn open(&self, game: Arrangement, address: IpAddr) -> Result<(String, String), String> {
        self.has_room_for(address)?;
        let sitting = Arc::new(BrowserGame::new(game.plan.game_spec, game.seat, game.rival.name()));
        let key = sitting.take_seat(game.seat, &game.name);
        lock(&self.sittings).push_back((Instant::now(), address, sitting.clone()));
        let (id, context) = (sitting.id.clone(), self.context.clone());
        self.runtime.spawn(async move {
            // In a task of its own, so that even a panic frees the table.
            let played = tokio::spawn(host(game, sitting.clone(), context)).await;
            sitting.close(played.map_err(anyhow::Error::from).flatten().err().map(|error| error.to_string()));
        });
        Ok((id, key))
    }
}

async fn host(
    Arrangement { plan, seat, rival, .. }: Arrangement,
    sitting: Arc<BrowserGame>,
    context: EventContext,
) -> Result<()> {
    let (source, recall) = match &rival {
        Rival::Person => (None, CancellationToken::new()),
        Rival::Bot(_, source) => (Some(source.clone()), CancellationToken::new()),
        Rival::Agent(_, loan) => (Some(loan.source.clone()), loan.recall.clone()),
    };
    let entrants = sitting.await_both().await?.map(|name| (name, "the browser".to_owned()));
    let mut other: Box<dyn Player> = match source {
        Some(source) => Box::new(Agent::new(source, plan.game_spec, &plan.agent_settings, plan.control)),
        None => Box::new(Guest::new(&sitting, seat.other())),
    };
    let mut opener = Guest::new(&sitting, seat);
    let mut players: [&mut dyn Player; 2] = [&mut opener, &mut *other];
    if seat == Seat::Second {
        players.reverse();
    }
    let play = async {
        let duel = SingleGames::open(context, CASUAL, plan, entrants, None).await?;
        let table = duel.table(Fixture { players: [0, 1], round: 0 });
        sitting.begin(table.live.game.id);
        duel.play_at(table, players).await?;
        duel.finish().await
    };
    // The agent is stopped before `rival` is dropped, which gives a lent one back.
    tokio::select! {
        played = play => played,
        () = recall.cancelled() => bail!("the agent was called away to its event"),
    }
}
