//! The path game's bots, each able to play both roles.

mod estimate;
mod greedy;
mod leg;
mod position;
mod search;

use std::time::Duration;

use self::leg::{Leg, Strategy};
use self::position::Position;
use super::protocol::{GAME_OVER, GraphText};
use super::rules::{PLAYER, Rule};
use super::{protocol, rules};
use crate::game::bot::{Bot, Response, Timer};
use crate::game::clock::Limit;
use crate::game::{BotSpec, BotType, Seat};
use crate::util::random::Random;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "steps to any neighbour, and raises any edge",
        settings: &[],
        make: |spec, random, limit| Box::new(PathBot::new(spec, Strategy::Random, random, limit)),
    },
    BotType {
        name: "greedy",
        revision: 1,
        about: "follows the cheapest path, and raises the edge that makes it costliest",
        settings: &["sqrt"],
        make: |spec, random, limit| Box::new(PathBot::new(spec, Strategy::Greedy, random, limit)),
    },
    BotType {
        name: "search",
        revision: 1,
        about: "an alpha-beta search that knows about bottlenecks near the goal",
        settings: &["positions", "sqrt", "max_turns"],
        make: |spec, random, limit| {
            let positions = spec.setting("positions").unwrap_or(5000);
            Box::new(PathBot::new(spec, Strategy::Search { positions }, random, limit))
        },
    },
];

struct PathBot {
    strategy: Strategy,
    random: Random,
    limit: Limit,
    rule: Rule,
    max_turns: Option<u64>,
    phase: BotPhase,
}

enum BotPhase {
    BetweenLegs,
    ReceivingGraph(Seat, GraphText),
    /// The graph has come. It is read when there is time to think.
    GraphReceived {
        seat: Seat,
        graph: String,
        opponent_move: Option<String>,
    },
    Playing(Box<Leg>),
}

impl PathBot {
    fn new(spec: &BotSpec, strategy: Strategy, random: Random, limit: Limit) -> Self {
        let rule = if spec.setting("sqrt").is_some_and(|on| on > 0) { Rule::Sqrt } else { Rule::Double };
        Self {
            strategy,
            random,
            limit,
            rule,
            max_turns: spec.setting("max_turns"),
            phase: BotPhase::BetweenLegs,
        }
    }

    fn begin(&self, seat: Seat, graph: &str, opponent_move: Option<&str>) -> Option<Leg> {
        let position = Position::new(rules::read_graph(graph).ok()?, self.rule);
        let mut leg = Leg::new(seat, position, self.limit, self.max_turns);
        leg.apply_opponent_move(opponent_move.unwrap_or_default());
        Some(leg)
    }
}

impl Bot for PathBot {
    fn hear(&mut self, text: &str) -> Response {
        match (&mut self.phase, protocol::role(text)) {
            (_, Some(seat)) => self.phase = BotPhase::ReceivingGraph(seat, GraphText::default()),
            _ if text == GAME_OVER => self.phase = BotPhase::BetweenLegs,
            (BotPhase::BetweenLegs, _) => {}
            (&mut BotPhase::ReceivingGraph(seat, ref mut graph), _) => {
                if let Some(graph) = graph.push(text) {
                    self.phase = BotPhase::GraphReceived { seat, graph, opponent_move: None };
                    return if seat == PLAYER { Response::Think } else { Response::Silence };
                }
            }
            (BotPhase::GraphReceived { opponent_move, .. }, _) => {
                *opponent_move = Some(text.to_owned());
                return Response::Think;
            }
            (BotPhase::Playing(leg), _) => {
                leg.apply_opponent_move(text);
                let is_instant = self.strategy == Strategy::Random;
                return if is_instant { Response::Say(self.think(&Duration::ZERO)) } else { Response::Think };
            }
        }
        Response::Silence
    }

    fn think(&mut self, timer: &dyn Timer) -> String {
        if let BotPhase::GraphReceived { seat, graph, opponent_move } = &self.phase
            && let Some(leg) = self.begin(*seat, graph, opponent_move.as_deref())
        {
            self.phase = BotPhase::Playing(Box::new(leg));
        }
        let reply = match &mut self.phase {
            BotPhase::Playing(leg) => leg.reply(self.strategy, &mut self.random, timer),
            _ => None,
        };
        reply.unwrap_or_else(|| "pass".to_owned())
    }
}
