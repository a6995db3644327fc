//! Turns a page's wish for a game into a plan. The page can name a bot or an entrant, never a command.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Parlour;
use crate::agent::AgentSpec;
use crate::base::chance::new_seed;
use crate::base::secret;
use crate::base::text::quote;
use crate::bots::BotSpec;
use crate::catalog::{Draft, GameOptions, KINDS, Kind, Plan};
use crate::clock::{Limit, TimeControl};
use crate::director::Loan;
use crate::format::Format;
use crate::games::hex::Swap;
use crate::games::hexboard::Size;
use crate::games::{Files, Seat};
use crate::link::Source;

/// A bot gives way to every event, so it may be slow without losing for it.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    /// These three are the event's, for a game against an entrant.
    game: Option<String>,
    size: Option<Size>,
    swap: Option<Swap>,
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
    Bot(String, Arc<dyn Source>),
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
fn check_is_offered(kind: &Kind) -> Result<(), String> {
    if kind.has_own_rules() { Ok(()) } else { Err("a custom game is not played in the browser".to_owned()) }
}

impl Parlour {
    /// What the page may choose from.
    pub(in crate::web) fn offer(&self) -> Value {
        let game = |kind: &&Kind| {
            let bots = kind.bots.iter().map(|bot| json!({"name": bot.name, "about": bot.about, "has_depth": bot.settings.contains(&"depth")}));
            json!({
                "name": kind.name, "title": kind.title, "seats": kind.seats, "bots": bots.collect::<Vec<_>>(),
                "has_size": kind.flags.contains(&"boardsize"), "has_swap": kind.flags.contains(&"swap"),
            })
        };
        json!({"games": KINDS.iter().filter(|kind| kind.has_own_rules()).map(game).collect::<Vec<_>>(), "limits": self.allowance})
    }

    /// `loan` is that of the entrant that the wish names.
    pub(in crate::web) fn arrange(&self, wish: Wish, loan: Option<Loan>) -> Result<Arrangement, String> {
        let seat = *Seat::BOTH.get(usize::from(wish.seat)).ok_or("the seat is 0, which moves first, or 1")?;
        let (plan, rival) = match (&wish.opponent, loan) {
            (Opponent::Agent { name, .. }, Some(loan)) => {
                check_is_offered(loan.plan.kind)?;
                let plan = Plan {
                    games: 1,
                    seed: new_seed(),
                    secret: loan.plan.kind.deals_secrets.then(secret),
                    setups: loan.plan.setups[..1].to_vec(),
                    format: Format::default(),
                    book: None,
                    ..loan.plan.clone()
                };
                (plan, Rival::Agent(name.clone(), Box::new(loan)))
            }
            (Opponent::Bot { name, depth, seconds }, _) => {
                let plan = self.plan(&wish, *seconds)?;
                let spec = AgentSpec::of_bot(self.bot(plan.kind, name, *depth)?);
                let (name, source) =
                    (spec.label.clone(), self.launcher.source(spec, plan.control.limit, &plan.hints, None));
                (plan, Rival::Bot(name, Arc::new(source)))
            }
            _ => (self.plan(&wish, None)?, Rival::Person),
        };
        Ok(Arrangement { plan, seat, name: wish.name, rival })
    }

    fn plan(&self, wish: &Wish, seconds: Option<f64>) -> Result<Plan, String> {
        let (kind, most) = (wish.game.as_deref().map_or(Ok(KINDS[0]), Kind::find)?, self.allowance);
        check_is_offered(kind)?;
        let seconds = seconds.unwrap_or(1.0);
        if !(0.01..=most.seconds).contains(&seconds) {
            return Err(format!("a bot may think for 0.01 to {} seconds here", most.seconds));
        } else if wish.size.is_some_and(|size| size.get() > most.size) {
            return Err(format!("the largest board here is {0}x{0}", most.size));
        }
        let control = TimeControl {
            limit: Limit::PerMove { time: Duration::from_secs_f64(seconds) },
            grace: GRACE,
            startup: GRACE,
        };
        let draft = Draft { games: 1, control, seed: new_seed(), format: Format::default() };
        Plan::new(kind, &GameOptions::casual(wish.size, wish.swap), Files::NONE, draft)
    }

    fn bot(&self, kind: &Kind, name: &str, depth: Option<u64>) -> Result<BotSpec, String> {
        // Only a bare name passes, since settings such as `threads` are not the page's to choose.
        let bot = kind
            .bots
            .iter()
            .find(|bot| bot.name == name)
            .ok_or_else(|| format!("{} has no bot {}", kind.title, quote(name)))?;
        match depth {
            None => BotSpec::parse(bot.name, kind.bots),
            Some(depth) if (1..=self.allowance.depth).contains(&depth) => {
                BotSpec::parse(&format!("{},depth={depth}", bot.name), kind.bots)
            }
            Some(_) => Err(format!("the depth is from 1 to {} here", self.allowance.depth)),
        }
    }
}
