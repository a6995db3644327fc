//! The state of a leg as a bot keeps it, with prices as floats.

use std::sync::Arc;

use crate::games::path::rules::{DEAREST, Edge, Graph, Node, Routes, Rule};

#[derive(Clone)]
pub struct Position {
    pub graph: Arc<Graph>,
    /// Where the player is.
    pub at: Node,
    rule: Rule,
    prices: Vec<f64>,
}

impl Position {
    pub fn new(graph: Arc<Graph>, rule: Rule) -> Self {
        Self { at: graph.start, prices: vec![1.0; graph.edges().len()], graph, rule }
    }

    pub fn price(&self, edge: Edge) -> f64 {
        self.prices[edge as usize]
    }

    pub fn set_price(&mut self, edge: Edge, price: f64) {
        self.prices[edge as usize] = if price >= 1.0 { price.min(DEAREST) } else { 1.0 };
    }

    /// What raising multiplies this edge's price by.
    pub fn factor(&self, edge: Edge) -> f64 {
        self.rule.factor(self.graph.edge_hops(edge))
    }

    pub fn raise(&mut self, edge: Edge) {
        self.set_price(edge, self.price(edge) * self.factor(edge));
    }

    /// The cheapest ways to the end.
    pub fn routes(&self) -> Routes {
        Routes::to(&self.graph, self.graph.end, &self.prices)
    }

    /// The cheapest ways back to the player.
    pub fn routes_back(&self) -> Routes {
        Routes::to(&self.graph, self.at, &self.prices)
    }
}
