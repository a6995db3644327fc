//! Graphs for the path game, and a replay that shares no code with the referee.

use std::collections::HashMap;

use serde_json::Value;

/// Nodes 0 to `edges` in a row.
pub fn line(edges: u32) -> String {
    let edges_text: String = (0..edges).map(|node| format!("{node} {}\n", node + 1)).collect();
    format!("Starting node: 0\nEnding node: {edges}\nEdges:\n{edges_text}")
}

/// Adds two numbers written as decimal digits, lowest first.
fn add(a: &[u8], b: &[u8]) -> Vec<u8> {
    let (mut sum, mut carry) = (Vec::new(), 0);
    while sum.len() < a.len().max(b.len()) || carry > 0 {
        carry += a.get(sum.len()).unwrap_or(&0) + b.get(sum.len()).unwrap_or(&0);
        sum.push(carry % 10);
        carry /= 10;
    }
    sum
}

/// Plays a leg's moves on a clean graph file, and checks that they arrive at the cost announced.
#[track_caller]
pub fn assert_replays(graph: &str, leg: &Value) {
    let key = |a: &str, b: &str| (a.min(b).to_owned(), a.max(b).to_owned());
    let lines: Vec<_> = graph.lines().collect();
    let [mut at, end] = [0, 1].map(|line| lines[line].rsplit(' ').next().unwrap());
    let edges = lines[3..].iter().map(|line| line.split_once(' ').unwrap());
    let mut costs: HashMap<_, _> = edges.map(|(a, b)| (key(a, b), vec![1])).collect();
    let mut paid = vec![0];
    for text in leg["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()) {
        if let Some((a, b)) = text.split_once(' ') {
            let cost = costs.get_mut(&key(a, b)).unwrap();
            *cost = add(cost, cost);
        } else {
            paid = add(&paid, &costs[&key(at, text)]);
            at = text;
        }
    }
    let paid: String = paid.iter().rev().map(u8::to_string).collect();
    assert_eq!((leg["cost"].as_str().unwrap(), at == end), (paid.as_str(), leg["reason"] == "rules"));
}
