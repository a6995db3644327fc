//! Shortest adversarial path: the player walks to the end, and after each step the adversary makes
//! one edge dearer.

mod drawing;
mod ending;
pub mod generate;
mod graph;
mod knowledge;
pub mod parse;
mod routes;
mod rule;
pub mod survey;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigUint;

use self::ending::LegEnd;
pub use self::graph::{Edge, Graph, Node};
pub use self::parse::{EDGE_LIMIT, FILE_LIMIT_MIB, read as read_graph};
pub use self::routes::{DEAREST, Routes};
pub use self::rule::Rule;
use self::words::two_words;
pub use self::words::{Label, label, words};
use crate::game::{Cost, Ending, Game, Length, Reason, Rules, Ruling, Seat, Status};

pub const PLAYER: Seat = Seat::First;
pub const ADVERSARY: Seat = Seat::Second;

/// One leg. Only the raised edges are kept, so it starts and steps in the same time on any graph.
#[derive(Clone)]
pub struct Leg {
    graph: Arc<Graph>,
    rule: Rule,
    max_turns: u32,
    one: BigUint,
    raised: HashMap<Edge, BigUint>,
    position: Node,
    paid: BigUint,
    /// The player's turns so far, ignored ones too.
    turns: u32,
    last: Option<Step>,
}

#[derive(Clone)]
enum Step {
    Walked {
        from: Node,
    },
    /// The edge as the adversary spelt it, and its new cost.
    Raised(String, Cost),
    Passed(Seat),
}

impl Leg {
    pub fn new(graph: Arc<Graph>, rule: Rule, max_turns: u32) -> Self {
        let (position, one, paid) = (graph.start, rule.one(), BigUint::ZERO);
        Self { graph, rule, max_turns, one, raised: HashMap::new(), position, paid, turns: 0, last: None }
    }

    fn mover(&self) -> Seat {
        match self.last {
            Some(Step::Walked { .. } | Step::Passed(PLAYER)) => ADVERSARY,
            _ => PLAYER,
        }
    }

    fn amount(&self, edge: Edge) -> &BigUint {
        self.raised.get(&edge).unwrap_or(&self.one)
    }

    fn read_edge<'a>(&self, text: &'a str) -> Option<([&'a str; 2], [Node; 2], Edge)> {
        let words = two_words(text)?;
        let ends = [self.graph.node(words[0])?, self.graph.node(words[1])?];
        Some((words, ends, self.graph.edge(ends[0], ends[1])?))
    }

    fn walk(&mut self, text: &str) -> Option<(Step, String)> {
        self.turns += 1;
        let (node, edge) = self.graph.read_step(self.position, text)?;
        self.paid += self.raised.get(&edge).unwrap_or(&self.one);
        let from = std::mem::replace(&mut self.position, node);
        Some((Step::Walked { from }, self.graph.label(node).to_string()))
    }

    fn raise(&mut self, text: &str) -> Option<(Step, String)> {
        let (spelling, ends, edge) = self.read_edge(text)?;
        let amount = self.raised.entry(edge).or_insert_with(|| self.one.clone());
        self.rule.raise(amount, self.graph.edge_hops(edge));
        let [a, b] = ends.map(|node| self.graph.label(node));
        Some((Step::Raised(spelling.join(" "), self.rule.cost(amount)), format!("{a} {b}")))
    }
}

impl Rules for Leg {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn length(&self) -> Length {
        Length { turns: 2 * self.max_turns, is_bound: true }
    }
}

impl Game for Leg {
    fn status(&self) -> Status {
        if self.position == self.graph.end {
            let cause = LegEnd::Arrived { turns: self.turns, paid: self.rule.cost(&self.paid) };
            Status::Over(Ending::without_winner(PLAYER, Reason::Rules, cause))
        } else if self.turns >= self.max_turns {
            let cause = LegEnd::OutOfTurns { turns: self.turns, end: self.graph.label(self.graph.end) };
            Status::Over(Ending::lost(PLAYER, Reason::Timeout, cause))
        } else {
            Status::ToMove(self.mover())
        }
    }

    fn play(&mut self, text: &str) -> Ruling {
        let mover = self.mover();
        let (step, stood) = if mover == PLAYER { self.walk(text) } else { self.raise(text) }.unzip();
        self.last = Some(step.unwrap_or(Step::Passed(mover)));
        stood.map_or(Ruling::Passed, |text| Ruling::Stood(text.into()))
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        let here = self.graph.label(self.position);
        match self.mover() {
            PLAYER => self
                .graph
                .read_step(self.position, text)
                .map(|_| text.to_owned())
                .ok_or_else(|| format!("expected a neighbour of {here}")),
            _ => self
                .read_edge(text)
                .map(|_| text.to_owned())
                .ok_or_else(|| "expected an edge, as its two nodes".to_owned()),
        }
    }

    /// What each seat has paid: the adversary is paid what the player pays. The limit keeps sums of squares finite.
    fn scores(&self) -> Option<Vec<f64>> {
        let cost = self.cost()?.0.parse::<f64>().ok()?.min(1e100);
        matches!(self.status(), Status::Over(_)).then(|| vec![cost, 0.0 - cost])
    }

    fn cost(&self) -> Option<Cost> {
        Some(self.rule.cost(&self.paid))
    }
}
