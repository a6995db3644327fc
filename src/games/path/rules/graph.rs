//! An undirected graph with a start and an end, laid out for quick steps.

use std::collections::{HashSet, VecDeque};
use std::fmt::Write;
use std::sync::Arc;

use super::words::{Label, label, words};

/// A node's place among all nodes, in order of label.
pub type Node = u32;
/// An edge's place in the file, not counting repeats.
pub type Edge = u32;

/// The distance of a node that cannot be reached.
pub const UNREACHABLE: u32 = u32::MAX;

#[derive(Debug)]
pub struct Graph {
    pub start: Node,
    pub end: Node,
    labels: Vec<Label>,
    edges: Vec<[Node; 2]>,
    /// Each node's neighbours in order, with the edges to them. A node's run ends where the next starts.
    neighbours: Vec<(Node, Edge)>,
    runs: Vec<usize>,
    hops_to_end: Vec<u32>,
    text: Arc<str>,
}

impl Graph {
    /// Builds a graph from edges that may repeat, or says why no game can be played on it.
    pub fn new(start: Label, end: Label, given: &[[Label; 2]]) -> Result<Self, String> {
        let mut labels: Vec<Label> = given.as_flattened().to_vec();
        labels.sort_unstable();
        labels.dedup();
        labels.shrink_to_fit();
        let node = |label| labels.binary_search(&label).map(|node| node as Node);
        let lonely = |role, label| format!("the {role} node, {label}, is in no edge");
        let (start, end) = (
            node(start).map_err(|_| lonely("starting", start))?,
            node(end).map_err(|_| lonely("ending", end))?,
        );
        let edges =
            without_repeats(given.iter().map(|ends| ends.map(|label| node(label).unwrap_or(0))).collect());
        let (neighbours, runs) = adjacency(labels.len(), &edges);
        let mut graph =
            Self { start, end, labels, edges, neighbours, runs, hops_to_end: Vec::new(), text: "".into() };
        graph.hops_to_end = graph.hops_from(end);
        graph.text = graph.write().into();
        let (from, to) = (graph.label(start), graph.label(end));
        match graph.hops_to_end(start) {
            0 => Err(format!("the starting node and the ending node are both {from}; they must differ")),
            UNREACHABLE => {
                Err(format!("the ending node, {to}, cannot be reached from the starting node, {from}"))
            }
            _ => Ok(graph),
        }
    }

    fn write(&self) -> String {
        let mut text = format!(
            "Starting node: {}\nEnding node: {}\nEdges:\n",
            self.label(self.start),
            self.label(self.end)
        );
        for &[a, b] in &self.edges {
            let _infallible = writeln!(text, "{} {}", self.label(a), self.label(b));
        }
        text + "#"
    }

    /// The graph as agents are sent it: a clean file, and then `#`.
    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// The graph as a clean file.
    pub fn file(&self) -> &str {
        self.text.trim_end_matches('#')
    }

    pub fn node_count(&self) -> usize {
        self.labels.len()
    }

    pub fn edges(&self) -> &[[Node; 2]] {
        &self.edges
    }

    pub fn label(&self, node: Node) -> Label {
        self.labels[node as usize]
    }

    /// Every label, in order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The node that `text` names.
    pub fn node(&self, text: &str) -> Option<Node> {
        self.labels.binary_search(&label(text)?).ok().map(|node| node as Node)
    }

    pub fn neighbours(&self, node: Node) -> &[(Node, Edge)] {
        &self.neighbours[self.runs[node as usize]..self.runs[node as usize + 1]]
    }

    pub fn edge(&self, from: Node, to: Node) -> Option<Edge> {
        let neighbours = self.neighbours(from);
        neighbours.binary_search_by_key(&to, |&(node, _)| node).ok().map(|place| neighbours[place].1)
    }

    /// The step that `text` names, if it is one from `from`.
    pub fn read_step(&self, from: Node, text: &str) -> Option<(Node, Edge)> {
        let mut words = words(text);
        let node = self.node(words.next()?).filter(|_| words.next().is_none())?;
        Some((node, self.edge(from, node)?))
    }

    /// `84 163`.
    pub fn edge_name(&self, edge: Edge) -> String {
        let [a, b] = self.edges[edge as usize];
        format!("{} {}", self.label(a), self.label(b))
    }

    pub fn hops_to_end(&self, node: Node) -> u32 {
        self.hops_to_end[node as usize]
    }

    /// The hops from an edge's nearer end to the graph's end.
    pub fn edge_hops(&self, edge: Edge) -> u32 {
        let [a, b] = self.edges[edge as usize];
        self.hops_to_end(a).min(self.hops_to_end(b))
    }

    fn hops_from(&self, origin: Node) -> Vec<u32> {
        let mut hops = vec![UNREACHABLE; self.node_count()];
        hops[origin as usize] = 0;
        let mut queue = VecDeque::from([origin]);
        while let Some(node) = queue.pop_front() {
            for &(next, _) in self.neighbours(node) {
                if hops[next as usize] == UNREACHABLE {
                    hops[next as usize] = hops[node as usize] + 1;
                    queue.push_back(next);
                }
            }
        }
        hops
    }
}

/// Keeps the first of each edge, whichever way round it comes again.
fn without_repeats(edges: Vec<[Node; 2]>) -> Vec<[Node; 2]> {
    let mut seen = HashSet::with_capacity(edges.len());
    edges.into_iter().filter(|&[a, b]| seen.insert(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))).collect()
}

fn adjacency(nodes: usize, edges: &[[Node; 2]]) -> (Vec<(Node, Edge)>, Vec<usize>) {
    let mut runs = vec![0; nodes + 1];
    for &node in edges.as_flattened() {
        runs[node as usize + 1] += 1;
    }
    for node in 0..nodes {
        runs[node + 1] += runs[node];
    }
    let (mut neighbours, mut free) = (vec![(0, 0); edges.len() * 2], runs.clone());
    for (edge, &[a, b]) in (0..).zip(edges) {
        for (from, to) in [(a, b), (b, a)] {
            neighbours[free[from as usize]] = (to, edge);
            free[from as usize] += 1;
        }
    }
    for run in runs.windows(2) {
        neighbours[run[0]..run[1]].sort_unstable_by_key(|&(node, _)| node);
    }
    (neighbours, runs)
}
