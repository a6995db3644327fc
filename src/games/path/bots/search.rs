//! Alpha-beta search with iterative deepening.
//!
//! Prices only rise, so the best player never returns to a node, and no line here does. That makes
//! the tree finite: on a small graph every move is tried, and the result is exact.

use super::estimate::Estimate;
use super::greedy;
use super::position::Position;
use crate::games::path::rules::{Edge, Node, Routes};

/// A graph of at most this many edges is searched in full.
const SMALL: usize = 24;
/// On a larger one, how many of the player's steps and of the adversary's edges are tried.
const STEPS_TRIED: usize = 4;
const EDGES_TRIED: usize = 5;
const DEPTH_LIMIT: u32 = 64;

/// The player's best step.
pub fn step(position: &Position, positions: u64, stop: &dyn Fn() -> bool) -> Option<Node> {
    Search::new(position, positions, stop).deepen(greedy::step(position), Search::best_step).1
}

/// The adversary's best edge.
pub fn edge(position: &Position, positions: u64, stop: &dyn Fn() -> bool) -> Option<Edge> {
    let tightest = Estimate::of(position, &position.routes()).targets.first().copied();
    Search::new(position, positions, stop).deepen(tightest, Search::best_edge).1
}

/// The alpha-beta window. The adversary can force at least `low`, and the player at most `high`.
#[derive(Clone, Copy)]
struct Window {
    low: f64,
    high: f64,
}

/// What the player pays from here, and the move that leads to it. It is `None` if the budget ran out.
type Found<M> = Option<(f64, Option<M>)>;

struct Search<'a> {
    position: Position,
    /// The nodes that the player has stood on in the line being searched.
    line: Vec<Node>,
    positions_left: u64,
    stop: &'a dyn Fn() -> bool,
    is_small: bool,
    /// Some line ended in an estimate, so a deeper search may know better.
    was_cut_short: bool,
}

impl<'a> Search<'a> {
    fn new(position: &Position, positions_left: u64, stop: &'a dyn Fn() -> bool) -> Self {
        let (line, is_small) = (vec![position.at], position.graph.edges().len() <= SMALL);
        Self { position: position.clone(), line, positions_left, stop, is_small, was_cut_short: true }
    }

    fn deepen<M: Copy>(
        mut self,
        fallback: Option<M>,
        search: impl Fn(&mut Self, u32, Window, Option<M>) -> Found<M>,
    ) -> (f64, Option<M>) {
        let mut best = (f64::INFINITY, fallback);
        for depth in 1..=DEPTH_LIMIT {
            if !std::mem::take(&mut self.was_cut_short) {
                break;
            }
            let window = Window { low: 0.0, high: f64::INFINITY };
            let Some((cost, found)) = search(&mut self, depth, window, best.1) else { break };
            best = (cost, found.or(best.1));
        }
        best
    }

    fn spend(&mut self) -> Option<()> {
        self.positions_left = self.positions_left.checked_sub(1).filter(|_| !(self.stop)())?;
        Some(())
    }

    fn best_step(&mut self, depth: u32, window: Window, first: Option<Node>) -> Found<Node> {
        self.spend()?;
        let (ahead, from) = (self.position.routes(), self.position.at);
        let open = self.position.graph.neighbours(from).iter().filter(|(node, _)| !self.line.contains(node));
        let mut steps: Vec<_> = open.map(|&(node, edge)| (node, self.position.price(edge))).collect();
        let least = |&(node, price): &(Node, f64)| price + ahead.cost(node);
        steps.sort_by(|a, b| {
            (Some(b.0) == first).cmp(&(Some(a.0) == first)).then(least(a).total_cmp(&least(b)))
        });
        if !self.is_small {
            steps.truncate(if self.line.len() == 1 { 4 * STEPS_TRIED } else { STEPS_TRIED });
        }
        let mut best = (f64::INFINITY, None);
        for step @ (node, price) in steps {
            let high = window.high.min(best.0);
            // The adversary can never make a route cheaper than it is now.
            let cost = if least(&step) >= high || node == self.position.graph.end {
                least(&step)
            } else {
                self.position.at = node;
                self.line.push(node);
                let window = Window { low: window.low - price, high: high - price };
                let rest = self.best_edge_given(&ahead, depth - 1, window, None)?.0;
                self.line.pop();
                self.position.at = from;
                price + rest
            };
            if cost < best.0 {
                best = (cost, Some(node));
            }
            if best.0 <= window.low {
                break;
            }
        }
        Some(best)
    }

    fn best_edge(&mut self, depth: u32, window: Window, first: Option<Edge>) -> Found<Edge> {
        self.best_edge_given(&self.position.routes(), depth, window, first)
    }

    fn best_edge_given(
        &mut self,
        ahead: &Routes,
        depth: u32,
        window: Window,
        first: Option<Edge>,
    ) -> Found<Edge> {
        self.spend()?;
        let estimate = Estimate::of(&self.position, ahead);
        if depth == 0 {
            self.was_cut_short = true;
            return Some((estimate.cost, None));
        }
        let mut best = (f64::NEG_INFINITY, None);
        for edge in self.edges_to_try(first, estimate, ahead) {
            let price = self.position.price(edge);
            self.position.raise(edge);
            let cost = self.best_step(depth, Window { low: window.low.max(best.0), ..window }, None)?.0;
            self.position.set_price(edge, price);
            if cost > best.0 {
                best = (cost, Some(edge));
            }
            if best.0 >= window.high {
                break;
            }
        }
        Some(best)
    }

    fn edges_to_try(&self, first: Option<Edge>, estimate: Estimate, ahead: &Routes) -> Vec<Edge> {
        let next = ahead.next(self.position.at).map(|(_, edge)| edge);
        let (tightest, others) = estimate.targets.split_at(estimate.targets.len().min(2));
        let promising =
            first.into_iter().chain(tightest.iter().copied()).chain(next).chain(others.iter().copied());
        let everything = 0..if self.is_small { self.position.graph.edges().len() as Edge } else { 0 };
        let mut edges = Vec::new();
        for edge in promising.chain(everything) {
            if !edges.contains(&edge) && (self.is_small || edges.len() < EDGES_TRIED) {
                edges.push(edge);
            }
        }
        edges
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::Arc;

    use super::*;
    use crate::games::path::rules::generate::{Recipe, generate};
    use crate::games::path::rules::{Graph, Rule};

    /// Tries every step, backwards too, and every edge, for up to `turns` turns.
    struct BruteForce<'a>(&'a Graph, HashMap<(Node, Vec<u64>, u32), u64>);

    impl BruteForce<'_> {
        const NEVER: u64 = 1 << 40;

        fn player(&mut self, at: Node, prices: &[u64], turns: u32) -> u64 {
            let key = (at, prices.to_vec(), turns);
            if turns == 0 || self.1.contains_key(&key) {
                return self.1.get(&key).copied().unwrap_or(Self::NEVER);
            }
            let steps = self.0.neighbours(at).iter();
            let cost = steps
                .map(|&(to, edge)| prices[edge as usize] + self.adversary(to, prices, turns - 1))
                .min()
                .unwrap();
            self.1.insert(key, cost);
            cost
        }

        fn adversary(&mut self, at: Node, prices: &[u64], turns: u32) -> u64 {
            let edges = if at == self.0.end { 0..0 } else { 0..prices.len() };
            edges.map(|edge| self.after_doubling(edge, at, prices, turns)).max().unwrap_or(0)
        }

        fn after_doubling(&mut self, edge: usize, at: Node, prices: &[u64], turns: u32) -> u64 {
            let mut prices = prices.to_vec();
            prices[edge] *= 2;
            self.player(at, &prices, turns)
        }
    }

    #[test]
    fn on_small_graphs_both_roles_play_as_well_as_brute_force() {
        for seed in 0..30 {
            let (nodes, edges, distance) = (6, 6 + seed as usize % 2, 2 + seed as usize % 3);
            let graph = Arc::new(generate(Recipe { nodes, edges, distance, seed }).unwrap());
            let (mut position, mut brute) =
                (Position::new(graph.clone(), Rule::Double), BruteForce(&graph, HashMap::new()));
            let (mut prices, turns) = (vec![1; edges], nodes as u32 + 1);
            for edge in [seed as usize % edges, seed as usize * 5 % edges] {
                position.raise(edge as Edge);
                prices[edge] *= 2;
            }
            let search = || Search::new(&position, u64::MAX, &|| false);

            let (cost, node) = search().deepen(None, Search::best_step);
            let (node, best) = (node.unwrap(), brute.player(graph.start, &prices, turns));
            let price = prices[graph.edge(graph.start, node).unwrap() as usize];
            assert_eq!(
                (cost as u64, price + brute.adversary(node, &prices, turns - 1)),
                (best, best),
                "seed {seed}"
            );

            let (cost, edge) = search().deepen(None, Search::best_edge);
            let best = brute.adversary(graph.start, &prices, turns - 1);
            let chosen = brute.after_doubling(edge.unwrap() as usize, graph.start, &prices, turns - 1);
            assert_eq!((cost as u64, chosen), (best, best), "seed {seed}");
        }
    }
}
