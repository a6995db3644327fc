//! Makes a contest graph from a seed.
//!
//! The nodes lie in layers, with the start alone in the first and the end alone in the last. Edges
//! stay within a layer or join neighbouring ones, so no path is shorter than the layers are many.

use std::collections::HashSet;
use std::ops::Range;

use super::{EDGE_LIMIT, Graph, Label};
use crate::util::random::Random;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub nodes: usize,
    pub edges: usize,
    /// The edges on a shortest path from the start to the end.
    pub distance: usize,
    pub seed: u64,
}

/// The most edges that a graph of so many nodes can have at this distance.
pub fn most_edges(nodes: usize, distance: usize) -> usize {
    if (1..nodes).contains(&distance) {
        capacity(&layer_sizes(nodes, usize::MAX, distance)).min(EDGE_LIMIT)
    } else {
        0
    }
}

pub fn generate(Recipe { nodes, edges, distance, seed }: Recipe) -> Result<Graph, String> {
    if distance == 0 || distance >= nodes {
        return Err(format!(
            "a distance of {distance} needs to be at least 1 and less than the {nodes} nodes"
        ));
    } else if edges + 1 < nodes {
        return Err(format!("{nodes} nodes need at least {} edges to be connected", nodes - 1));
    }
    let (sizes, most) = (layer_sizes(nodes, edges, distance), most_edges(nodes, distance));
    if edges > most {
        return Err(format!(
            "{nodes} nodes at a distance of {distance} have room for at most {most} edges; lower --edges or --distance"
        ));
    }
    let layers: Vec<Range<usize>> =
        sizes.iter().scan(0, |first, size| Some(std::mem::replace(first, *first + size)..*first)).collect();
    let mut random = Random::new(seed);
    let mut chosen = choose_edges(&layers, edges, &mut random);
    let mut labels: Vec<Label> = (0..nodes as Label).collect();
    random.shuffle(&mut labels);
    random.shuffle(&mut chosen);
    // Which way round an edge is written must not give the layers away.
    let write = |[a, b]: [usize; 2]| [labels[a].min(labels[b]), labels[a].max(labels[b])];
    Graph::new(labels[0], labels[nodes - 1], &chosen.into_iter().map(write).collect::<Vec<_>>())
}

/// Even layers if the edges fit in them, and else as many nodes as need be moved to the middle.
fn layer_sizes(nodes: usize, edges: usize, distance: usize) -> Vec<usize> {
    if distance == 1 {
        return vec![nodes];
    }
    let (inner, spare) = (distance - 1, nodes - distance - 1);
    let with_crowd = |crowd: usize| {
        let mut sizes = vec![1; distance + 1];
        for (place, size) in sizes[1..distance].iter_mut().enumerate() {
            *size += (spare - crowd + place) / inner;
        }
        sizes[distance / 2] += crowd;
        sizes
    };
    let mut crowds = (0..=16).map(|sixteenths| with_crowd(spare * sixteenths / 16));
    crowds.find(|sizes| capacity(sizes) >= edges).unwrap_or_else(|| with_crowd(spare))
}

fn capacity(sizes: &[usize]) -> usize {
    let within: usize = sizes.iter().map(|size| size * (size - 1) / 2).sum();
    within + sizes.windows(2).map(|pair| pair[0] * pair[1]).sum::<usize>()
}

fn choose_edges(layers: &[Range<usize>], wanted: usize, random: &mut Random) -> Vec<[usize; 2]> {
    let within = |random: &mut Random, range: &Range<usize>| range.start + random.below(range.len());
    // For each node, the earlier nodes that it may be joined to.
    let mut reach = Vec::new();
    // First a tree, which connects every node to the start by as few edges as its layer allows.
    let mut edges = Vec::with_capacity(wanted);
    for (place, layer) in layers.iter().enumerate() {
        let before = place.checked_sub(1).map_or(0..1, |before| layers[before].clone());
        reach.extend(layer.clone().map(|node| before.start..node));
        edges.extend(layer.clone().filter(|&node| node > 0).map(|node| [within(random, &before), node]));
    }
    let mut taken: HashSet<_> = edges.iter().copied().collect();
    let ends: Vec<usize> = reach
        .iter()
        .scan(0, |sum, range| Some(std::mem::replace(sum, *sum + range.len()) + range.len()))
        .collect();
    let possible = ends.last().copied().unwrap_or(0);
    while edges.len() < wanted {
        let pick = random.below(possible);
        let node = ends.partition_point(|&end| end <= pick);
        let edge = [node - (ends[node] - pick), node];
        if taken.insert(edge) {
            edges.push(edge);
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::path::rules::survey::Survey;

    /// The fewest edges across any split of the nodes that parts the start from the end.
    fn smallest_cut_by_trying_all(graph: &Graph) -> usize {
        let side = |split: u32, node: u32| split >> node & 1;
        let splits =
            (0..1 << graph.node_count()).filter(|&split| side(split, graph.start) != side(split, graph.end));
        splits
            .map(|split| graph.edges().iter().filter(|&&[a, b]| side(split, a) != side(split, b)).count())
            .min()
            .unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_graph_is_as_ordered_and_its_survey_is_true(nodes in 2..11usize, extra in 0..20usize, distance in 1..8usize, seed: u64) {
            let edges = nodes - 1 + extra;
            match generate(Recipe { nodes, edges, distance, seed }) {
                Ok(graph) => {
                    let survey = Survey::of(&graph);
                    prop_assert_eq!((survey.nodes, survey.edges, survey.distance), (nodes, edges, distance));
                    prop_assert_eq!(survey.smallest_cut, smallest_cut_by_trying_all(&graph));
                }
                Err(_) if distance == 1 => prop_assert!(edges > nodes * (nodes - 1) / 2),
                // The densest such graph is a path whose middle node has become a clique.
                Err(_) => prop_assert!(distance >= nodes || extra > (nodes - distance - 1) * (nodes - distance + 2) / 2),
            }
        }
    }
}
