//! Turns a page's request for a game into a plan. The page can name a bot or an entrant, never a command.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::BrowserPlay;
use super::offer::field_keys;
use crate::agent::AgentSpec;
use crate::agent::connection::AgentFactory;
use crate::game::clock::{Limit, TimeControl};
use crate::game::{BotSpec, Files, Purpose, Seat};
use crate::games::{GAMES, GameOptions, GameSpec, OwnOptions, Plan, PlanSettings};
use crate::hall::event::Reservation;
use crate::tournament::format::Format;
use crate::util::random::new_seed;
use crate::util::secret;
use crate::util::text::quote;

/// A bot gets only the CPU that events leave free, so it must not lose for being slow.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct GameRequest {
    /// A game against an entrant ignores these two, and takes those of the entrant's event.
    game: Option<String>,
    #[serde(flatten)]
    fields: FieldValues,
    /// The seat and the name of the person who asks.
    #[serde(default)]
    seat: u8,
    #[serde(default)]
    name: String,
    pub opponent: OpponentRequest,
}

/// The values of the fields that games add to the form, by key.
#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
struct FieldValues(Map<String, Value>);

impl TryFrom<Map<String, Value>> for FieldValues {
    type Error = String;

    fn try_from(mut values: Map<String, Value>) -> Result<Self, String> {
        if let Some(key) = values.keys().find(|&key| field_keys().all(|known| known != key)) {
            return Err(format!("unknown field {}; /api/hall lists the fields of each game", quote(key)));
        }
        values.retain(|_, value| !value.is_null() && value != "");
        Ok(Self(values))
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum OpponentRequest {
    Bot { name: String, depth: Option<u64>, seconds: Option<f64> },
    Agent { name: String, event: Option<String> },
    Person,
}

pub struct NewGame {
    pub(super) plan: Plan,
    pub(super) seat: Seat,
    pub(super) name: String,
    pub(super) opponent: Opponent,
}

pub(super) enum Opponent {
    Person,
    Bot(String, Arc<dyn AgentFactory>),
    Agent(String, Box<Reservation>),
}

impl Opponent {
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Person => None,
            Self::Bot(name, _) | Self::Agent(name, _) => Some(name.clone()),
        }
    }
}

/// A visitor must never be able to start the organiser's referee program.
fn check_is_offered(game_spec: &GameSpec) -> Result<(), String> {
    if game_spec.has_own_rules() {
        Ok(())
    } else {
        Err(format!("a {} game is not played in the browser", game_spec.name))
    }
}

impl BrowserPlay {
    /// `reservation` is the borrowed agent, if the request names an entrant.
    pub(in crate::web) fn new_game(
        &self,
        request: GameRequest,
        reservation: Option<Reservation>,
    ) -> Result<NewGame, String> {
        let seat =
            *Seat::BOTH.get(usize::from(request.seat)).ok_or("the seat is 0, which moves first, or 1")?;
        let (plan, opponent) = match (&request.opponent, reservation) {
            (OpponentRequest::Agent { name, .. }, Some(reservation)) => {
                check_is_offered(reservation.plan.game_spec)?;
                let plan = Plan {
                    games: 1,
                    seed: new_seed(),
                    secret: reservation.plan.game_spec.deals_secrets.then(secret),
                    setups: reservation.plan.setups[..1].to_vec(),
                    format: Format::default(),
                    book: None,
                    ..reservation.plan.clone()
                };
                (plan, Opponent::Agent(name.clone(), Box::new(reservation)))
            }
            (OpponentRequest::Bot { name, depth, seconds }, _) => {
                let plan = self.plan(&request, *seconds)?;
                let spec = AgentSpec::of_bot(self.bot(plan.game_spec, name, *depth)?);
                let (name, source) =
                    (spec.label.clone(), self.launcher.source(spec, plan.control.limit, &plan.hints, None));
                (plan, Opponent::Bot(name, Arc::new(source)))
            }
            _ => (self.plan(&request, None)?, Opponent::Person),
        };
        Ok(NewGame { plan, seat, name: request.name, opponent })
    }

    fn plan(&self, request: &GameRequest, seconds: Option<f64>) -> Result<Plan, String> {
        let (game_spec, most) =
            (request.game.as_deref().map_or(Ok(GAMES[0]), GameSpec::find)?, self.play_limits);
        check_is_offered(game_spec)?;
        let seconds = seconds.unwrap_or(1.0);
        if !(0.01..=most.seconds).contains(&seconds) {
            return Err(format!("a bot may think for 0.01 to {} seconds here", most.seconds));
        }
        let control = TimeControl {
            limit: Limit::PerMove { time: Duration::from_secs_f64(seconds) },
            grace: GRACE,
            startup: GRACE,
        };
        let settings = PlanSettings { games: 1, control, seed: new_seed(), format: Format::default() };
        let options = GameOptions {
            own: OwnOptions::from_keys(game_spec, self.options(game_spec, &request.fields)?)?,
            purpose: Purpose::Browser,
            ..GameOptions::default()
        };
        Plan::new(game_spec, &options, Files::NONE, settings)
    }

    /// Turns the form's fields into the game's options. No other option can be set from the page.
    fn options(&self, game_spec: &GameSpec, values: &FieldValues) -> Result<Map<String, Value>, String> {
        let option = |(key, value): (&String, &Value)| {
            let field = game_spec.page.fields.iter().find(|field| field.key == key);
            let field = field.ok_or_else(|| format!("{} takes no {key}; remove it", game_spec.title))?;
            field.check(value, self.play_limits.size).map(|()| (field.option.to_owned(), value.clone()))
        };
        values.0.iter().map(option).collect()
    }

    fn bot(&self, game_spec: &GameSpec, name: &str, depth: Option<u64>) -> Result<BotSpec, String> {
        // Only a bare name is accepted, because a visitor may not choose settings such as `threads`.
        let bot = game_spec
            .agents
            .bots
            .iter()
            .find(|bot| bot.name == name)
            .ok_or_else(|| format!("{} has no bot {}", game_spec.title, quote(name)))?;
        match depth {
            None => BotSpec::parse(bot.name, game_spec.agents.bots),
            Some(depth) if (1..=self.play_limits.depth).contains(&depth) => {
                BotSpec::parse(&format!("{},depth={depth}", bot.name), game_spec.agents.bots)
            }
            Some(_) => Err(format!("the depth is from 1 to {} here", self.play_limits.depth)),
        }
    }
}
