//! Cheapest ways from every node to one, by Dijkstra's algorithm over approximate prices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, Graph, Node};

/// The highest price that an edge is given, which keeps every sum finite.
pub const DEAREST: f64 = 1e290;

pub struct Routes {
    costs: Vec<f64>,
    next: Vec<Option<(Node, Edge)>>,
    /// The nodes that have a route, each after the next node on it.
    order: Vec<Node>,
}

impl Routes {
    pub fn to(graph: &Graph, target: Node, prices: &[f64]) -> Self {
        let nodes = graph.node_count();
        let (mut costs, mut next, mut order) =
            (vec![f64::INFINITY; nodes], vec![None; nodes], Vec::with_capacity(nodes));
        costs[target as usize] = 0.0;
        // Floats that are not negative sort as their bits do. Hops break the ties that rounding makes.
        let mut open = BinaryHeap::from([Reverse((0f64.to_bits(), 0u32, target))]);
        while let Some(Reverse((bits, hops, node))) = open.pop() {
            if bits != costs[node as usize].to_bits() {
                continue;
            }
            order.push(node);
            for &(other, edge) in graph.neighbours(node) {
                let cost = f64::from_bits(bits) + prices[edge as usize];
                if cost < costs[other as usize] {
                    (costs[other as usize], next[other as usize]) = (cost, Some((node, edge)));
                    open.push(Reverse((cost.to_bits(), hops + 1, other)));
                }
            }
        }
        Self { costs, next, order }
    }

    pub fn cost(&self, node: Node) -> f64 {
        self.costs[node as usize]
    }

    /// The first step of the route from `node`.
    pub fn next(&self, node: Node) -> Option<(Node, Edge)> {
        self.next[node as usize]
    }

    /// Each step of the route from `node`: where it leads, and over which edge.
    pub fn from(&self, node: Node) -> impl Iterator<Item = (Node, Edge)> {
        std::iter::successors(self.next(node), |&(node, _)| self.next(node))
    }

    pub fn nearest_first(&self) -> &[Node] {
        &self.order
    }
}
