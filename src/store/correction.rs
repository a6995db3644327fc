//! A later change to a game's result. The game's own record never changes.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::game::referee_program::check_score;
use crate::game::{Outcome, Reason, Scoring, SeatResult, places};
use crate::util::text::{count, list, quote};

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub result: CorrectedResult,
    pub reason: String,
    pub at: SystemTime,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CorrectedResult {
    /// The game does not count, and is played again.
    Void,
    /// It counts with these places and scores.
    Result(Vec<SeatResult>),
}

/// `original` as it counts once the organiser has given its `seats` other results.
pub fn overruled(original: Outcome, seats: Vec<SeatResult>, reason: &str) -> Outcome {
    let detail = format!("overruled by the organiser: {reason}");
    Outcome { seats, reason: Reason::Adjudicated, detail, cost: original.cost }
}

// A result as the organiser gives it.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[group(required = true)]
#[serde(default)]
pub struct NewResult {
    /// The entrant who wins, or `draw`. The others keep their order
    #[arg(long, value_name = "NAME")]
    pub winner: Option<String>,
    /// Each seat's score, in seat order, such as 8,9,8
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    pub scores: Vec<f64>,
    /// Each seat's place, in seat order, such as 2,1,2
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "winner")]
    pub places: Vec<usize>,
}

impl NewResult {
    /// The result of each seat of a game that ended as `played`. An error follows the words "game 7".
    pub(super) fn seats(
        &self,
        played: &Outcome,
        names: &[&str],
        scoring: Scoring,
    ) -> Result<Vec<SeatResult>, String> {
        for (what, given) in [("scores", self.scores.len()), ("places", self.places.len())] {
            if given != 0 && given != names.len() {
                let seats = count(names.len(), "seat");
                return Err(format!(
                    "has {seats} ({}), so it needs as many {what}, not {given}",
                    names.join(", ")
                ));
            }
        }
        self.scores
            .iter()
            .try_for_each(|&score| check_score(score))
            .map_err(|why| format!("is unchanged: {why}"))?;
        if let Some(place) = self.places.iter().find(|place| !(1..=names.len()).contains(place)) {
            return Err(format!("has the places 1 to {}, and not {place}", names.len()));
        }
        if scoring.is_by_mean() && self.scores.is_empty() {
            return Err(format!("is ranked by its scores; give --scores for {}, in that order", list(names)));
        }
        let winner =
            self.winner.as_deref().map(|winner| (winner, names.iter().position(|&name| name == winner)));
        let merits: Vec<_> = match winner {
            Some((_, Some(winner))) => {
                let others = |seat: usize| match self.scores.get(seat) {
                    Some(&score) => scoring.merit(score),
                    None => -(played.seats[seat].place as f64),
                };
                (0..names.len())
                    .map(|seat| if seat == winner { f64::INFINITY } else { others(seat) })
                    .collect()
            }
            Some(("draw", _)) | None if scoring == Scoring::LowerCostOfPair => {
                return Err("is a leg, which cannot be drawn; name a winner, or void it".to_owned());
            }
            Some(("draw", _)) => vec![0.0; names.len()],
            Some((name, None)) => {
                return Err(format!("was between {}, and not {}", list(names), quote(name)));
            }
            None if !self.places.is_empty() => self.places.iter().map(|&place| -(place as f64)).collect(),
            None if !self.scores.is_empty() => {
                self.scores.iter().map(|&score| scoring.merit(score)).collect()
            }
            None => return Err("needs a winner, scores or places".to_owned()),
        };
        let result = |(seat, place)| SeatResult { place, score: self.scores.get(seat).copied(), exit: None };
        Ok(places(&merits).into_iter().enumerate().map(result).collect())
    }
}

impl std::fmt::Display for NewResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let scores = (!self.scores.is_empty()).then(|| format!("scores {:?}", self.scores));
        let places = (!self.places.is_empty()).then(|| format!("places {:?}", self.places));
        f.write_str(&Vec::from_iter([self.winner.clone(), scores, places].into_iter().flatten()).join(", "))
    }
}
