//! What an organiser wants to know of a graph.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Edge, Graph, Label, Node, Routes};

#[derive(Debug, Serialize)]
pub struct Survey {
    pub nodes: usize,
    pub edges: usize,
    pub start: Label,
    pub end: Label,
    /// The edges on a shortest path, and the nodes of one.
    pub distance: usize,
    pub shortest_path: Vec<Label>,
    /// How few edges can part the start from the end, and the cut of that size that is nearest the end.
    pub smallest_cut: usize,
    pub cut_edges: Vec<[Label; 2]>,
}

impl Survey {
    pub fn of(graph: &Graph) -> Self {
        let routes = Routes::to(graph, graph.end, &vec![1.0; graph.edges().len()]);
        let path = [graph.start].into_iter().chain(routes.from(graph.start).map(|(node, _)| node));
        let shortest_path: Vec<_> = path.map(|node| graph.label(node)).collect();
        let cut_edges: Vec<_> = smallest_cut(graph).map(|ends| ends.map(|node| graph.label(node))).collect();
        Self {
            nodes: graph.node_count(),
            edges: graph.edges().len(),
            start: graph.label(graph.start),
            end: graph.label(graph.end),
            distance: shortest_path.len() - 1,
            shortest_path,
            smallest_cut: cut_edges.len(),
            cut_edges,
        }
    }
}

/// Pushes units of flow from the end to the start until none gets through. The edges that then
/// leave what can still be reached are a smallest cut.
fn smallest_cut(graph: &Graph) -> impl Iterator<Item = [Node; 2]> {
    // The node that each edge's flow runs into, if it carries any.
    let mut flow: Vec<Option<Node>> = vec![None; graph.edges().len()];
    loop {
        let came_by = search(graph, &flow);
        if came_by[graph.start as usize].is_none() {
            let is_reached = move |node: Node| node == graph.end || came_by[node as usize].is_some();
            return graph.edges().iter().copied().filter(move |&[a, b]| is_reached(a) != is_reached(b));
        }
        let mut node = graph.start;
        while let Some((from, edge)) = came_by[node as usize] {
            flow[edge as usize] = flow[edge as usize].is_none().then_some(node);
            node = from;
        }
    }
}

/// How each node is reached from the end over edges with room. It stops early at the start.
fn search(graph: &Graph, flow: &[Option<Node>]) -> Vec<Option<(Node, Edge)>> {
    let (mut came_by, mut queue) = (vec![None; graph.node_count()], VecDeque::from([graph.end]));
    while came_by[graph.start as usize].is_none()
        && let Some(node) = queue.pop_front()
    {
        for &(next, edge) in graph.neighbours(node) {
            if came_by[next as usize].is_none() && next != graph.end && flow[edge as usize] != Some(next) {
                came_by[next as usize] = Some((node, edge));
                queue.push_back(next);
            }
        }
    }
    came_by
}
