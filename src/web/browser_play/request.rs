//! Turns a page's wish for a game into a plan. The page can name a bot or an entrant, never a command.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::BrowserPlay;
use crate::agent::AgentSpec;
use crate::agent::connection::AgentFactory;
use crate::game::clock::{Limit, TimeControl};
use crate::game::{BotSpec, Files, Purpose, Seat};
use crate::games::{GAMES, GameOptions, GameSpec, OwnOptions, Plan, PlanSettings};
use crate::hall::event::Loan;
use crate::tournament::format::Format;
use crate::util::random::new_seed;
use crate::util::secret;
use crate::util::text::quote;

/// A bot gives way to every event, so it may be slow without losing for it.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    /// These three are the event's, for a game against an entrant.
    game: Option<String>,
    size: Option<usize>,
    swap: Option<String>,
    /// The seat and the name of the person who asks.
    #[serde(default)]
    seat: u8,
    #[serde(default)]
    name: String,
    pub opponent: Opponent,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Opponent {
    Bot { name: String, depth: Option<u64>, seconds: Option<f64> },
    Agent { name: String, event: Option<String> },
    Person,
}

pub struct Arrangement {
    pub(super) plan: Plan,
    pub(super) seat: Seat,
    pub(super) name: String,
    pub(super) rival: Rival,
}

pub(super) enum Rival {
    Person,
    Bot(String, Arc<dyn AgentFactory>),
    Agent(String, Box<Loan>),
}

impl Rival {
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Person => None,
            Self::Bot(name, _) | Self::Agent(name, _) => Some(name.clone()),
        }
    }
}

/// A visitor never causes the organiser's program to be run.
fn check_is_offered(game_spec: &GameSpec) -> Result<(), String> {
    if game_spec.has_own_rules() {
        Ok(())
    } else {
        Err("a custom game is not played in the browser".to_owned())
    }
}

impl BrowserPlay {
    /// What the page may choose from.
    pub(in crate::web) fn offer(&self) -> Value {
        let game = |game_spec: &&GameSpec| {
            let bots = game_spec.agents.bots.iter().map(|bot| json!({"name": bot.name, "about": bot.about, "has_depth": bot.settings.contains(&"depth")}));
            json!({
                "name": game_spec.name, "title": game_spec.title, "seats": game_spec.seats, "bots": bots.collect::<Vec<_>>(),
                "has_size": game_spec.takes("boardsize"), "has_swap": game_spec.takes("swap"),
            })
        };
        json!({"games": GAMES.iter().filter(|game_spec| game_spec.has_own_rules()).map(game).collect::<Vec<_>>(), "limits": self.allowance})
    }

    /// `loan` is that of the entrant that the wish names.
    pub(in crate::web) fn arrange(&self, wish: Wish, loan: Option<Loan>) -> Result<Arrangement, String> {
        let seat = *Seat::BOTH.get(usize::from(wish.seat)).ok_or("the seat is 0, which moves first, or 1")?;
        let (plan, rival) = match (&wish.opponent, loan) {
            (Opponent::Agent { name, .. }, Some(loan)) => {
                check_is_offered(loan.plan.game_spec)?;
                let plan = Plan {
                    games: 1,
                    seed: new_seed(),
                    secret: loan.plan.game_spec.deals_secrets.then(secret),
                    setups: loan.plan.setups[..1].to_vec(),
                    format: Format::default(),
                    book: None,
                    ..loan.plan.clone()
                };
                (plan, Rival::Agent(name.clone(), Box::new(loan)))
            }
            (Opponent::Bot { name, depth, seconds }, _) => {
                let plan = self.plan(&wish, *seconds)?;
                let spec = AgentSpec::of_bot(self.bot(plan.game_spec, name, *depth)?);
                let (name, source) =
                    (spec.label.clone(), self.launcher.source(spec, plan.control.limit, &plan.hints, None));
                (plan, Rival::Bot(name, Arc::new(source)))
            }
            _ => (self.plan(&wish, None)?, Rival::Person),
        };
        Ok(Arrangement { plan, seat, name: wish.name, rival })
    }

    fn plan(&self, wish: &Wish, seconds: Option<f64>) -> Result<Plan, String> {
        let (game_spec, most) = (wish.game.as_deref().map_or(Ok(GAMES[0]), GameSpec::find)?, self.allowance);
        check_is_offered(game_spec)?;
        let seconds = seconds.unwrap_or(1.0);
        if !(0.01..=most.seconds).contains(&seconds) {
            return Err(format!("a bot may think for 0.01 to {} seconds here", most.seconds));
        } else if wish.size.is_some_and(|size| size > most.size) {
            return Err(format!("the largest board here is {0}x{0}", most.size));
        }
        let control = TimeControl {
            limit: Limit::PerMove { time: Duration::from_secs_f64(seconds) },
            grace: GRACE,
            startup: GRACE,
        };
        let draft = PlanSettings { games: 1, control, seed: new_seed(), format: Format::default() };
        let choices =
            [("boardsize", wish.size.map(Value::from)), ("swap", wish.swap.clone().map(Value::from))];
        let keys = choices.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let options = GameOptions {
            own: OwnOptions::from_keys(game_spec, keys)?,
            purpose: Purpose::Browser,
            ..GameOptions::default()
        };
        Plan::new(game_spec, &options, Files::NONE, draft)
    }

    fn bot(&self, game_spec: &GameSpec, name: &str, depth: Option<u64>) -> Result<BotSpec, String> {
        // Only a bare name passes, since settings such as `threads` are not the page's to choose.
        let bot = game_spec
            .agents
            .bots
            .iter()
            .find(|bot| bot.name == name)
            .ok_or_else(|| format!("{} has no bot {}", game_spec.title, quote(name)))?;
        match depth {
            None => BotSpec::parse(bot.name, game_spec.agents.bots),
            Some(depth) if (1..=self.allowance.depth).contains(&depth) => {
                BotSpec::parse(&format!("{},depth={depth}", bot.name), game_spec.agents.bots)
            }
            Some(_) => Err(format!("the depth is from 1 to {} here", self.allowance.depth)),
        }
    }
}
