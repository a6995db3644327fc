//! Puts the entrants in order, by what their format counts and then by its tie-breaks.

use std::cmp::Reverse;

use serde::Serialize;

use super::format::System;
use super::pairing::knockout::{self, Tie};
use super::rating::{Rating, Ratings};
use super::{EntrantId, Standings, StandingsRow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    /// The points taken from those with as many points.
    HeadToHead,
    /// The points taken from each opponent, times that opponent's points.
    SonnebornBerger,
    /// The sum of the opponents' points.
    Buchholz,
}

/// An entrant's line in the standings.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub entrant: EntrantId,
    /// Places count from 1, and tied entrants share one.
    pub place: usize,
    #[serde(flatten)]
    pub row: StandingsRow,
    /// These include the points for byes.
    pub points: f64,
    pub byes: u64,
    pub head_to_head: f64,
    pub sonneborn_berger: f64,
    pub buchholz: f64,
    pub rating: Option<Rating>,
}

impl Place {
    pub fn tie_break(&self, tie_break: TieBreak) -> f64 {
        match tie_break {
            TieBreak::HeadToHead => self.head_to_head,
            TieBreak::SonnebornBerger => self.sonneborn_berger,
            TieBreak::Buchholz => self.buchholz,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ranking {
    /// Best first.
    pub places: Vec<Place>,
    /// The tie-breaks, in the order in which they apply.
    pub tie_breaks: &'static [TieBreak],
    pub ratings: Ratings,
    /// Empty except in a knockout.
    pub bracket: Vec<Vec<Tie>>,
}

impl Ranking {
    pub fn of(standings: &Standings) -> Self {
        Self::with(standings, Ratings::of(standings))
    }

    /// The order alone, which needs ratings only on a ladder.
    pub fn order(standings: &Standings) -> Vec<Place> {
        let is_ladder = standings.scheme().format.system == System::Ladder;
        let ratings = if is_ladder { Ratings::roughly(standings) } else { Ratings::default() };
        Self::with(standings, ratings).places
    }

    /// Ranks with the given ratings, which may be a little older than the standings.
    pub fn with(standings: &Standings, ratings: Ratings) -> Self {
        use TieBreak::{Buchholz, HeadToHead, SonnebornBerger};
        let system = standings.scheme().format.system;
        let tie_breaks: &[_] = match system {
            System::RoundRobin => &[HeadToHead, SonnebornBerger],
            System::Swiss => &[Buchholz, SonnebornBerger, HeadToHead],
            System::Gauntlet | System::Knockout | System::Ladder => &[],
        };
        let bracket = if system == System::Knockout { knockout::bracket(standings) } else { Vec::new() };
        let mut stages_survived = vec![bracket.len(); standings.names().len()];
        for (stage, ties) in bracket.iter().enumerate() {
            for tie in ties.iter().filter(|tie| tie.winner.is_some()) {
                let losers = tie.players.into_iter().filter(|&id| id != tie.winner).flatten();
                losers.for_each(|id| stages_survived[id] = stage);
            }
        }
        // Values are compared as millionths, so that rounding errors do not break a true tie.
        let sort_key = |place: &Place| {
            let first = match system {
                System::RoundRobin | System::Swiss => Some(place.points),
                System::Gauntlet => standings.total(place.entrant).rate(),
                System::Knockout => Some(stages_survived[place.entrant] as f64),
                System::Ladder => place.rating.and_then(Rating::sort_key),
            };
            let all = [first]
                .into_iter()
                .chain(tie_breaks.iter().map(|&tie_break| Some(place.tie_break(tie_break))));
            Reverse(all.map(|value| value.map(|value| (value * 1e6).round() as i128)).collect::<Vec<_>>())
        };
        let mut places = places(standings, &ratings);
        places.sort_by_cached_key(|place| (sort_key(place), place.row.losses, place.row.forfeits));
        for at in 0..places.len() {
            let is_tied = at > 0 && sort_key(&places[at - 1]) == sort_key(&places[at]);
            places[at].place = if is_tied { places[at - 1].place } else { at + 1 };
        }
        Self { places, tie_breaks, ratings, bracket }
    }
}

/// Each entrant's figures, in order of entry. Halves and quarters add up exactly, in any order.
fn places(standings: &Standings, ratings: &Ratings) -> Vec<Place> {
    let place = |entrant| Place {
        entrant,
        place: 0,
        row: standings.row(entrant),
        points: standings.half_points(entrant) as f64 / 2.0,
        byes: standings.byes(entrant),
        head_to_head: 0.0,
        sonneborn_berger: 0.0,
        buchholz: 0.0,
        rating: ratings.entrants.get(entrant).copied().flatten(),
    };
    let mut places: Vec<_> = (0..standings.names().len()).map(place).collect();
    for ([first, second], score) in standings.seatings() {
        let is_first_meeting = first < second || standings.with_first_seat(second, first).played() == 0;
        for (own, other, score) in [(first, second, score), (second, first, score.reversed())] {
            let (taken, theirs) = (score.half_points() as f64 / 2.0, places[other].points);
            let place = &mut places[own];
            place.head_to_head += if place.points == theirs { taken } else { 0.0 };
            place.sonneborn_berger += taken * theirs;
            place.buchholz += if is_first_meeting { theirs } else { 0.0 };
        }
    }
    // A bye counts as an opponent like oneself, so that it does not cost the tie-break too.
    places.iter_mut().for_each(|place| place.buchholz += place.byes as f64 * place.points);
    places
}
