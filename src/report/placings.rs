//! Each seat's part in a game's result, as JSON.

use serde::Serialize;

use crate::game::{Exit, Outcome, Reason, Seat};
use crate::games::Plan;
use crate::tournament::PlacePoints;

/// The lists are by seat, apart from that of the forfeits.
#[derive(Serialize)]
pub struct Placings {
    /// The game's own, or the usual points for the places if it has none. It is null for a seat that got no score.
    scores: Vec<Option<f64>>,
    places: Vec<usize>,
    forfeits: Vec<Forfeit>,
}

#[derive(Serialize)]
struct Forfeit {
    seat: Seat,
    player: String,
    reason: Reason,
    detail: String,
}

impl Placings {
    pub fn new(plan: &Plan, outcome: &Outcome, players: &[&str]) -> Self {
        let forfeit = |(seat, Exit { reason, words }): (Seat, &Exit)| Forfeit {
            seat,
            player: players[seat].to_owned(),
            reason: *reason,
            detail: format!("{} {words}", players[seat]),
        };
        Self {
            scores: scores(plan.scheme().has_scores, outcome),
            places: outcome.seats.iter().map(|result| result.place).collect(),
            forfeits: outcome.forfeits().map(forfeit).collect(),
        }
    }
}

/// A game that `has_scores` never gets points in their place, even after a walkover.
pub fn scores(has_scores: bool, outcome: &Outcome) -> Vec<Option<f64>> {
    let own: Vec<_> = outcome.seats.iter().map(|result| result.score).collect();
    if has_scores || own.iter().any(Option::is_some) {
        return own;
    }
    let usual = PlacePoints::even(own.len());
    Seat::all(own.len()).map(|seat| Some(usual.points(outcome, seat))).collect()
}
