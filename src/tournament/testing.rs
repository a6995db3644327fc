//! Made-up events, for tests.

use super::format::Format;
use super::{EntrantId, Fixture, Scheme, Standings, Summary};
use crate::game::{Outcome, Reason, Scoring, Seat};

/// `format` is as it would be stored.
pub fn field(entrants: usize, format: serde_json::Value) -> Standings {
    let format: Format = serde_json::from_value(format).unwrap();
    let mut standings = Standings::new(Scheme {
        scoring: Scoring::EachGame,
        setups: 1,
        rounds: 1,
        format,
        seed: entrants as u64,
    });
    (0..entrants).for_each(|id| standings.enter(id.to_string()));
    standings
}

pub fn game(players: [EntrantId; 2], round: u32, winner: Option<Seat>) -> Summary {
    let outcome = Outcome { winner, reason: Reason::Rules, detail: String::new(), cost: None };
    Summary { id: 0, fixture: Fixture { players, round }, outcome, efforts: Default::default(), line: None }
}

/// Adds games written as `0>1` or `0<1` or `0=1`, with the first seat on the left.
pub fn play(standings: &mut Standings, games: &str) {
    for (round, text) in (0..).zip(games.split_whitespace()) {
        let (first, second) = text.split_once(['>', '<', '=']).unwrap();
        let winner = Seat::BOTH.into_iter().find(|&seat| text.contains(['>', '<'][seat]));
        standings.add(&game([first.parse().unwrap(), second.parse().unwrap()], round, winner));
    }
}
