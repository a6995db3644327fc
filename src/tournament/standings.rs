//! Adds results up. Nothing here is stored: it is all computed from the games.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;

use super::{EntrantId, Fixture, Summary};
use crate::games::{Cost, Outcome, Scoring, Seat};
use crate::wire::StandingsRow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Score {
    fn add(&mut self, winner: Option<Seat>, seat: Seat) {
        match winner {
            None => self.draws += 1,
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    /// The opponent's score.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The share of the points, with a draw as half; `None` before any result.
    pub fn rate(self) -> Option<f64> {
        let played = self.wins + self.draws + self.losses;
        (played > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / played as f64)
    }
}

/// An entrant's line in the standings.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Place {
    pub entrant: EntrantId,
    /// From 1. Those who are tied share one.
    pub place: usize,
    #[serde(flatten)]
    pub row: StandingsRow,
}

/// What one entrant paid against another on one setup, over all their legs.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// The least and the most, of the legs that were played out.
    pub range: Option<(Cost, Cost)>,
    /// The legs that each seat lost outright.
    pub lost: [u64; 2],
}

#[derive(Clone, Debug)]
pub struct Standings {
    scoring: Scoring,
    setups: usize,
    names: Vec<String>,
    totals: Vec<Score>,
    forfeits: Vec<u64>,
    /// For each seating, the score of the first seat.
    seatings: HashMap<[EntrantId; 2], Score>,
    /// Legs that wait for the other of their pair.
    half_pairs: HashMap<Fixture, Outcome>,
    costs: HashMap<(usize, [EntrantId; 2]), Costs>,
    games: u64,
}

impl Standings {
    pub fn new(scoring: Scoring, setups: usize) -> Self {
        let (names, totals, forfeits, seatings, half_pairs, costs) = Default::default();
        Self { scoring, setups, names, totals, forfeits, seatings, half_pairs, costs, games: 0 }
    }

    /// The same entrants, before any game.
    pub fn emptied(&self) -> Self {
        let mut empty = Self::new(self.scoring, self.setups);
        self.names.iter().for_each(|name| empty.enter(name.clone()));
        empty
    }

    pub fn enter(&mut self, name: String) {
        self.names.push(name);
        self.totals.push(Score::default());
        self.forfeits.push(0);
    }

    pub fn add(&mut self, game: &Summary) {
        let players = game.fixture.players;
        self.games += 1;
        if let Some(seat) = game.outcome.forfeited_by() {
            self.forfeits[players[seat]] += 1;
        }
        match self.scoring {
            Scoring::EachGame => self.award(players, game.outcome.winner),
            Scoring::LowerCostOfPair => self.add_leg(game),
        }
    }

    fn award(&mut self, players: [EntrantId; 2], winner: Option<Seat>) {
        self.seatings.entry(players).or_default().add(winner, Seat::First);
        for seat in Seat::BOTH {
            self.totals[players[seat]].add(winner, seat);
        }
    }

    fn add_leg(&mut self, Summary { fixture, outcome, .. }: &Summary) {
        let costs = self.costs.entry((fixture.setup(self.setups), fixture.players)).or_default();
        match (outcome.winner, outcome.cost.clone()) {
            (Some(winner), _) => costs.lost[winner.other()] += 1,
            (None, Some(cost)) => {
                let (least, most) = costs.range.take().unwrap_or_else(|| (cost.clone(), cost.clone()));
                costs.range = Some((least.min(cost.clone()), most.max(cost)));
            }
            (None, None) => {}
        }
        match self.half_pairs.remove(&fixture.other_leg()) {
            Some(other) => self.award(fixture.players, contest_winner(outcome, &other)),
            None => drop(self.half_pairs.insert(*fixture, outcome.clone())),
        }
    }

    pub fn costs(&self, setup: usize, players: [EntrantId; 2]) -> Option<&Costs> {
        self.costs.get(&(setup, players))
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// How `first` has done from the first seat against `second`.
    pub fn with_first_seat(&self, first: EntrantId, second: EntrantId) -> Score {
        self.seatings.get(&[first, second]).copied().unwrap_or_default()
    }

    /// How `entrant` has done against `opponent` from both seats.
    pub fn against(&self, entrant: EntrantId, opponent: EntrantId) -> Score {
        let (home, away) = (self.with_first_seat(entrant, opponent), self.with_first_seat(opponent, entrant));
        Score {
            wins: home.wins + away.losses,
            draws: home.draws + away.draws,
            losses: home.losses + away.wins,
        }
    }

    /// Best first: by points, then by fewer losses, then by fewer forfeits, then in order of entry.
    pub fn places(&self) -> Vec<Place> {
        let place = |entrant: EntrantId| {
            let Score { wins, draws, losses } = self.totals[entrant];
            let row = StandingsRow {
                name: self.names[entrant].clone(),
                wins,
                draws,
                losses,
                forfeits: self.forfeits[entrant],
            };
            Place { entrant, place: 0, row }
        };
        let mut places: Vec<_> = (0..self.names.len()).map(place).collect();
        places.sort_by_key(|Place { row, .. }| (Reverse(row.wins * 2 + row.draws), row.losses, row.forfeits));
        for at in 0..places.len() {
            let is_tied = at > 0 && self.totals[places[at - 1].entrant] == self.totals[places[at].entrant];
            places[at].place = if is_tied { places[at - 1].place } else { at + 1 };
        }
        places
    }

    pub fn rows(&self) -> Vec<StandingsRow> {
        self.places().into_iter().map(|place| place.row).collect()
    }
}

/// Who wins a contest, by their seat in `leg`. One who loses a leg outright loses, unless both do.
fn contest_winner(leg: &Outcome, other_leg: &Outcome) -> Option<Seat> {
    let has_lost = |seat: Seat| leg.winner == Some(seat.other()) || other_leg.winner == Some(seat);
    let order = match Seat::BOTH.map(has_lost) {
        [false, false] => leg.cost.cmp(&other_leg.cost),
        [first, second] => first.cmp(&second),
    };
    match order {
        Ordering::Less => Some(Seat::First),
        Ordering::Equal => None,
        Ordering::Greater => Some(Seat::Second),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Reason;

    /// Each leg is the player's cost, or the seat that forfeits it. Returns entrant 0's score.
    fn contest(legs: [Result<&str, Seat>; 2]) -> (u64, u64, u64) {
        let mut standings = Standings::new(Scoring::LowerCostOfPair, 1);
        standings.enter("ann".into());
        standings.enter("bob".into());
        for (leg, players) in legs.into_iter().zip([[0, 1], [1, 0]]) {
            let (winner, cost) = (leg.err().map(Seat::other), Some(Cost(leg.unwrap_or("0").into())));
            let reason = if leg.is_ok() { Reason::Rules } else { Reason::Crash };
            let outcome = Outcome { winner, reason, detail: String::new(), cost };
            standings.add(&Summary {
                id: 1,
                fixture: Fixture { players, round: 0 },
                outcome,
                efforts: Default::default(),
            });
        }
        let Score { wins, draws, losses } = standings.against(0, 1);
        (wins, draws, losses)
    }

    #[test]
    fn the_lower_cost_wins_a_contest_and_a_forfeit_loses_it_unless_both_forfeit() {
        assert_eq!(contest([Ok("9"), Ok("10")]), (1, 0, 0));
        assert_eq!(contest([Ok("10"), Ok("10")]), (0, 1, 0));
        assert_eq!(contest([Ok("1"), Err(Seat::Second)]), (0, 0, 1));
        assert_eq!(contest([Err(Seat::Second), Err(Seat::First)]), (1, 0, 0));
        assert_eq!(contest([Err(Seat::First), Err(Seat::First)]), (0, 1, 0));
    }
}
