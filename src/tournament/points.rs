//! What a place in a game is worth.

use super::Scheme;
use crate::game::{Outcome, Seat};

/// Points are counted in whole units, so that they add up alike in any order. Every number up to 16 divides a
/// thousandth of a point, so tied seats can share exactly.
pub type Units = i128;
const POINT: Units = 720_720 * 1000;

pub fn as_points(units: Units) -> f64 {
    units as f64 / POINT as f64
}

/// The worth of each place, best first.
#[derive(Clone, Debug)]
pub struct PlacePoints(Vec<Units>);

impl PlacePoints {
    pub fn of(scheme: &Scheme) -> Self {
        let worth = |place| {
            scheme.format.points.get(place).map_or(0, |points| (points * POINT as f64).round() as Units)
        };
        if scheme.format.points.is_empty() {
            Self::even(scheme.seats)
        } else {
            Self((0..scheme.seats).map(worth).collect())
        }
    }

    /// From 1 for the first place down to 0 for the last. A seat that is alone gets 1 unless it leaves early.
    pub fn even(seats: usize) -> Self {
        let steps = seats.max(2) as Units - 1;
        Self((0..=steps).rev().map(|above_last| POINT * above_last / steps).collect())
    }

    pub(super) fn first(&self) -> Units {
        self.0[0]
    }

    pub(super) fn last(&self) -> Units {
        self.0[self.0.len() - 1]
    }

    /// Seats that tie share their places. One that left early gets the last place's points, whoever else did.
    pub(super) fn units(&self, outcome: &Outcome, seat: Seat) -> Units {
        let own = &outcome.seats[seat];
        let tied =
            outcome.seats.iter().filter(|other| other.place == own.place && other.exit.is_none()).count();
        match self.0.iter().skip(own.place.saturating_sub(1)).take(tied) {
            shared if own.exit.is_none() => shared.sum::<Units>() / tied as Units,
            _ => self.last(),
        }
    }

    pub fn points(&self, outcome: &Outcome, seat: Seat) -> f64 {
        as_points(self.units(outcome, seat))
    }

    /// Where the `units` from so many results lie between last place every time, at 0, and first place, at 1.
    pub(super) fn share(&self, units: Units, results: u64) -> Option<f64> {
        let [least, most] = [self.last(), self.first()].map(|worth| worth * Units::from(results));
        (most > least).then(|| (units - least) as f64 / (most - least) as f64)
    }

    /// The mean of `first` and `last`, which each side gets for a drawn contest.
    pub(super) fn level(&self) -> Units {
        self.first().midpoint(self.last())
    }
}
