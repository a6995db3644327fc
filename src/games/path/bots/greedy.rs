//! Looks one move ahead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::position::Position;
use crate::games::path::rules::{Edge, Node};
use crate::util::random::Random;

/// The first step of a cheapest path.
pub fn step(position: &Position) -> Option<Node> {
    position.routes().next(position.at).map(|(node, _)| node)
}

/// Picks an edge whose raising makes the cheapest path cost the most. Ties are broken at random.
pub fn edge(position: &Position, random: &mut Random) -> Option<Edge> {
    let gains = gains(position);
    let most = gains.iter().map(|&(_, gain)| gain).fold(0.0, f64::max);
    let best: Vec<_> = gains.iter().filter(|&&(_, gain)| gain >= most).map(|&(edge, _)| edge).collect();
    random.pick(&best).copied()
}

/// For each edge of a cheapest path, how much raising it adds to the cheapest path's cost.
///
/// The player would either pay the rise or go round. Every way round leaves the tree of routes
/// before the edge and rejoins it after, so one pass over the other edges finds them all.
fn gains(position: &Position) -> Vec<(Edge, f64)> {
    let (ahead, back) = (position.routes(), position.routes_back());
    let path: Vec<_> = ahead.from(position.at).collect();
    // For each node, the place on the path at which its own route joins it.
    let mut joins = vec![None; position.graph.node_count()];
    for (place, node) in [position.at].into_iter().chain(path.iter().map(|&(node, _)| node)).enumerate() {
        joins[node as usize] = Some(place);
    }
    for &node in ahead.nearest_first() {
        joins[node as usize] = joins[node as usize].or_else(|| joins[ahead.next(node)?.0 as usize]);
    }
    let mut leaving = vec![Vec::new(); path.len()];
    for (edge, &[a, b]) in (0..).zip(position.graph.edges()) {
        for (from, to) in [(a, b), (b, a)] {
            if let (Some(leaves), Some(rejoins)) = (joins[from as usize], joins[to as usize])
                && leaves < rejoins
                && path[leaves].1 != edge
            {
                let cost = back.cost(from) + position.price(edge) + ahead.cost(to);
                leaving[leaves].push(Reverse((cost.to_bits(), rejoins)));
            }
        }
    }
    let mut detours = BinaryHeap::new();
    let gain = |(place, (&(_, edge), leaving)): (usize, (_, Vec<_>))| {
        detours.extend(leaving);
        while detours.peek().is_some_and(|&Reverse((_, rejoins))| rejoins <= place) {
            detours.pop();
        }
        let round = detours.peek().map_or(f64::INFINITY, |&Reverse((bits, _))| f64::from_bits(bits));
        let rise = position.price(edge) * (position.factor(edge) - 1.0);
        (edge, rise.min(round - ahead.cost(position.at)).max(0.0))
    };
    path.iter().zip(leaving).enumerate().map(gain).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::games::path::rules::Rule;
    use crate::games::path::rules::generate::{Recipe, generate};

    #[test]
    fn the_chosen_edge_raises_the_cheapest_path_as_much_as_any() {
        for seed in 0..60 {
            let graph =
                generate(Recipe { nodes: 14, edges: 14 + seed as usize % 12, distance: 5, seed }).unwrap();
            let (mut position, mut random) =
                (Position::new(Arc::new(graph), Rule::Double), Random::new(seed));
            for _ in 0..12 {
                let cost_after = |edge| {
                    let mut position = position.clone();
                    position.raise(edge);
                    position.routes().cost(position.at)
                };
                let costliest = (0..position.graph.edges().len() as Edge).map(cost_after).fold(0.0, f64::max);
                assert_eq!(cost_after(edge(&position, &mut random).unwrap()), costliest, "seed {seed}");
                position.raise(random.below(position.graph.edges().len()) as Edge);
            }
        }
    }
}
