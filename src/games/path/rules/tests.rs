//! The rules of one leg.

use super::knowledge::NO_CHANGE;
use super::*;
use crate::game::{Knowledge, Tally};

fn ending(leg: &Leg) -> (Option<Seat>, Reason) {
    let Status::Over(ending) = leg.status() else { panic!("the leg is not over") };
    let outcome = ending.outcome(Tally::of(&["", ""]));
    (outcome.winner(), outcome.reason)
}

/// Nodes 0 to `edges` in a row.
fn line(edges: Label, rule: Rule, max_turns: u32) -> Leg {
    let graph = Graph::new(0, edges, &(0..edges).map(|node| [node, node + 1]).collect::<Vec<_>>());
    Leg::new(Arc::new(graph.unwrap()), rule, max_turns)
}

fn cost_with_the_last_edge_raised(edges: Label, rule: Rule) -> String {
    let mut leg = line(edges, rule, 10_000);
    for node in 1..edges {
        leg.play(&node.to_string());
        leg.play(&format!("{edges} {}", edges - 1));
    }
    leg.play(&edges.to_string());
    assert_eq!(ending(&leg), (None, Reason::Rules));
    leg.cost().unwrap().0
}

#[test]
fn costs_are_exact_at_any_size() {
    assert_eq!(cost_with_the_last_edge_raised(70, Rule::Double), (69 + (1u128 << 69)).to_string());
    let huge = BigUint::from(1999u32) + BigUint::from(2u32).pow(1999);
    assert_eq!(cost_with_the_last_edge_raised(2000, Rule::Double), huge.to_string());
}

#[test]
fn the_sqrt_rule_multiplies_by_one_plus_the_root_of_the_hops() {
    assert_eq!(cost_with_the_last_edge_raised(5, Rule::Sqrt), "5");
    let mut leg = line(6, Rule::Sqrt, 100);
    for (text, news) in [("3 4", "3 4 2.414213562373"), ("4 3", "4 3 5.828427124746"), ("1 2", "1 2 3")] {
        leg.play("nothing");
        leg.play(text);
        assert_eq!(leg.news(PLAYER).unwrap(), news);
    }
    for text in ["1", "", "2", "", "3", "", "4"] {
        leg.play(text);
    }
    assert_eq!(leg.cost().unwrap().0, "10.828427124746");
}

#[test]
fn what_is_no_move_is_ignored_and_the_turn_passes() {
    let mut leg = line(3, Rule::Double, 100);
    assert_eq!(leg.news(PLAYER), None);
    for (step, edge) in [("2", "0 2"), ("0", "1"), ("one", "0 1 2"), ("1 2", "0 9"), ("resign", "-1 -1")] {
        assert_eq!((leg.play(step), leg.news(ADVERSARY).unwrap()), (Ruling::Passed, "0".to_owned()));
        assert_eq!((leg.play(edge), leg.news(PLAYER).unwrap()), (Ruling::Passed, NO_CHANGE.to_owned()));
    }
    assert_eq!(leg.cost().unwrap().0, "0");
}

#[test]
fn a_player_may_arrive_on_its_last_turn_and_no_later() {
    for (last, expected) in [("2", (None, Reason::Rules)), ("0", (Some(ADVERSARY), Reason::Timeout))] {
        let mut leg = line(2, Rule::Double, 2);
        for text in ["1", "0 1", last] {
            leg.play(text);
        }
        assert_eq!(ending(&leg), expected);
    }
}
