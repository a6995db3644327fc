//! Estimates the cost of a position from its bottlenecks.
//!
//! The edges between the nodes `k + 1` and `k` hops from the goal form a ring that the player must cross. The nearer
//! the ring is to the goal, the more turns the adversary has to raise its cheapest crossing. The ring that then costs
//! the most gives the estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::position::Position;
use crate::games::path::rules::{DEAREST, Edge, Routes};

/// At most this many turns are simulated for one ring.
const HORIZON: u32 = 64;

pub struct Estimate {
    /// What the player can be expected to pay from here.
    pub cost: f64,
    /// The cheapest crossing of each ring, with the costliest ring first, and then the other edges that the adversary
    /// would raise in that ring.
    pub targets: Vec<Edge>,
}

impl Estimate {
    /// The adversary must be to move, and `ahead` must hold the position's routes.
    pub fn of(position: &Position, ahead: &Routes) -> Self {
        let (graph, back) = (&position.graph, position.routes_back());
        let distance = graph.hops_to_end(position.at);
        // A node whose cheapest route passes nearer the goal is not counted as a way into its ring.
        let mut nearest = vec![distance; graph.node_count()];
        let mut rings = vec![Vec::new(); distance as usize];
        for &node in back.nearest_first() {
            let hops = graph.hops_to_end(node);
            nearest[node as usize] =
                back.next(node).map_or(hops, |(from, _)| nearest[from as usize].min(hops));
            if nearest[node as usize] == hops {
                for &(to, edge) in
                    graph.neighbours(node).iter().filter(|&&(to, _)| graph.hops_to_end(to) < hops)
                {
                    let whole_way = back.cost(node) + position.price(edge) + ahead.cost(to);
                    rings[hops as usize - 1].push(Reverse((
                        whole_way.to_bits(),
                        edge,
                        position.price(edge).to_bits(),
                    )));
                }
            }
        }
        let mut ring_costs: Vec<_> = (0..distance)
            .zip(rings)
            .filter_map(|(hops, ring)| raise_ring(position, ring.into(), distance - hops))
            .collect();
        ring_costs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let cost = ring_costs.first().map_or(0.0, |ring| ring.0).max(ahead.cost(position.at));
        let firsts = ring_costs.iter().map(|(_, raised)| raised[0]);
        Self {
            cost,
            targets: firsts
                .chain(ring_costs.first().into_iter().flat_map(|(_, raised)| raised.clone()))
                .collect(),
        }
    }
}

/// A crossing is the cost of the whole route over it, its edge and its price. Floats are stored as bits to be `Ord`.
type Ring = BinaryHeap<Reverse<(u64, Edge, u64)>>;

/// The cost of getting through after `turns` raises, and the edges raised.
fn raise_ring(position: &Position, mut ring: Ring, turns: u32) -> Option<(f64, Vec<Edge>)> {
    let mut raised = Vec::new();
    for _ in 0..turns.min(HORIZON) {
        let Reverse((whole_way, edge, price)) = ring.pop()?;
        let rise = (f64::from_bits(price) * (position.factor(edge) - 1.0)).min(DEAREST);
        ring.push(Reverse((
            (f64::from_bits(whole_way) + rise).to_bits(),
            edge,
            (f64::from_bits(price) + rise).to_bits(),
        )));
        raised.push(edge);
    }
    let Reverse((cheapest, ..)) = ring.pop()?;
    // Of two rings with the same cost, the one with fewer cheapest crossings is harder to get through.
    let ties = ring.iter().filter(|Reverse((whole_way, ..))| *whole_way == cheapest).count();
    Some((f64::from_bits(cheapest) + 0.5 / (ties + 1) as f64, raised))
}
