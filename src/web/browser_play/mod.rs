//! Games in a browser: how many there may be, and how each is handed to the referee.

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

use self::game::Person;
pub use self::game::{BrowserGame, BrowserGameInfo};
pub use self::offer::Offer;
pub use self::request::{GameRequest, OpponentRequest};
use self::request::{NewGame, Opponent};
use crate::agent::Launcher;
use crate::game::Seat;
use crate::hall::event::{EventContext, SingleGames};
use crate::hall::referee::{Agent, Player};
use crate::store::BROWSER_FINGERPRINT;
use crate::tournament::Fixture;
use crate::util::lock;

const GAME_LIMIT: usize = 16;
const GAMES_PER_ADDRESS: usize = 4;
/// Each game is stored, so there is a limit to them in any one day.
const DAILY_LIMIT: usize = 2000;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// The largest board, search depth and thinking time that a visitor may ask for.
#[derive(Clone, Copy, serde::Serialize)]
pub struct PlayLimits {
    size: u64,
    depth: u64,
    seconds: f64,
    /// If set, a browser game never counts as the latest event.
    #[serde(skip)]
    is_beside_events: bool,
}

impl PlayLimits {
    pub const BESIDE_EVENTS: Self = Self { size: 13, depth: 4, seconds: 2.0, is_beside_events: true };
    pub const ALONE: Self = Self { size: 19, depth: 6, seconds: 10.0, is_beside_events: false };
}

pub struct BrowserPlay {
    play_limits: PlayLimits,
    context: EventContext,
    launcher: Launcher,
    /// The games run on the hall's thread, beside the connections of their agents.
    runtime: Handle,
    /// The games of the last day, oldest first, each with when and from where it was opened.
    games: Mutex<VecDeque<(Instant, IpAddr, Arc<BrowserGame>)>>,
}

impl BrowserPlay {
    pub fn new(play_limits: PlayLimits, context: EventContext, launcher: &Launcher) -> Self {
        let (launcher, runtime) = (launcher.low_priority(), Handle::current());
        let context = EventContext { is_aside: play_limits.is_beside_events, ..context };
        Self { play_limits, context, launcher, runtime, games: Mutex::default() }
    }

    pub(super) fn find(&self, id: &str) -> Option<Arc<BrowserGame>> {
        lock(&self.games)
            .iter()
            .rev()
            .map(|(.., browser_game)| browser_game)
            .find(|browser_game| browser_game.id == id)
            .cloned()
    }

    pub(super) fn check_room_for(&self, address: IpAddr) -> Result<(), String> {
        let mut games = lock(&self.games);
        games.retain(|(opened, _, browser_game)| opened.elapsed() < DAY || !browser_game.is_over());
        let in_use = || games.iter().filter(|(.., browser_game)| !browser_game.is_over());
        if in_use().filter(|(_, from, _)| *from == address).count() >= GAMES_PER_ADDRESS {
            Err(format!("you have {GAMES_PER_ADDRESS} games going, which is the limit; finish or resign one"))
        } else if in_use().count() >= GAME_LIMIT {
            Err(format!("all {GAME_LIMIT} tables are in use; try again in a while"))
        } else if games.len() >= DAILY_LIMIT {
            Err(format!("{DAILY_LIMIT} games have been played here in a day, which is the limit"))
        } else {
            Ok(())
        }
    }

    /// Returns the game's id, and the key to its creator's seat.
    pub(super) fn open(&self, game: NewGame, address: IpAddr) -> Result<(String, String), String> {
        self.check_room_for(address)?;
        let browser_game = Arc::new(BrowserGame::new(game.plan.game_spec, game.seat, game.opponent.name()));
        let key = browser_game.take_seat(game.seat, &game.name);
        lock(&self.games).push_back((Instant::now(), address, browser_game.clone()));
        let (id, context) = (browser_game.id.clone(), self.context.clone());
        self.runtime.spawn(async move {
            // It runs in a task of its own, so that the game is closed even after a panic.
            let played = tokio::spawn(host(game, browser_game.clone(), context)).await;
            browser_game
                .close(played.map_err(anyhow::Error::from).flatten().err().map(|error| error.to_string()));
        });
        Ok((id, key))
    }
}

async fn host(
    NewGame { plan, seat, opponent, .. }: NewGame,
    browser_game: Arc<BrowserGame>,
    context: EventContext,
) -> Result<()> {
    let (factory, recall) = match &opponent {
        Opponent::Person => (None, CancellationToken::new()),
        Opponent::Bot(_, factory) => (Some(factory.clone()), CancellationToken::new()),
        Opponent::Agent(_, reservation) => (Some(reservation.contact.clone()), reservation.recall.clone()),
    };
    let entrants = browser_game.wait_for_players().await?.map(|name| (name, "the browser".to_owned()));
    let mut other: Box<dyn Player> = match factory {
        Some(factory) => Box::new(Agent::new(factory, plan.game_spec, &plan.agent_settings, plan.control)),
        None => Box::new(Person::new(&browser_game, seat.other())),
    };
    let mut creator = Person::new(&browser_game, seat);
    let mut players: [&mut dyn Player; 2] = [&mut creator, &mut *other];
    if seat == Seat::Second {
        players.reverse();
    }
    let play = async {
        let event = SingleGames::open(context, BROWSER_FINGERPRINT, plan, entrants, None).await?;
        let table = event.referee(Fixture { players: [0, 1], round: 0 });
        browser_game.begin(table.live.game.id);
        event.play_at(table, players).await?;
        event.finish().await
    };
    // Dropping `opponent` gives a borrowed agent back to its event, so the agent must be stopped first.
    tokio::select! {
        played = play => played,
        () = recall.cancelled() => bail!("the agent was called away to its event"),
    }
}
