//! Adds results up. Nothing here is stored: it is all computed from the games.

use std::cmp::Ordering;

use foldhash::{HashMap, HashMapExt};

use super::format::System;
use super::{Effort, EntrantId, Fixture, Match, Pairing, Scheme, StandingsRow, Summary};
use crate::game::{Cost, Outcome, Scoring, Seat};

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

    fn without(self, part: Self) -> Self {
        Self {
            wins: self.wins - part.wins,
            draws: self.draws - part.draws,
            losses: self.losses - part.losses,
        }
    }

    /// The opponent's score.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The share of the points, with a draw as half; `None` before any result.
    pub fn rate(self) -> Option<f64> {
        (self.played() > 0).then(|| self.half_points() as f64 / 2.0 / self.played() as f64)
    }

    pub fn played(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }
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
    scheme: Scheme,
    names: Vec<String>,
    totals: Vec<Score>,
    forfeits: Vec<u64>,
    byes: Vec<u64>,
    efforts: Vec<Effort>,
    /// Each entrant's score from the first seat, against each opponent.
    seatings: Vec<HashMap<EntrantId, Score>>,
    /// The part of it that was awarded without play, and says nothing of strength.
    walkovers: HashMap<[EntrantId; 2], Score>,
    /// Games that wait for the other of their pair, each with its line.
    half_pairs: HashMap<Fixture, (Outcome, Option<u64>)>,
    costs: HashMap<(usize, [EntrantId; 2]), Costs>,
    /// Between the first two entrants.
    duel: Match,
    /// A ladder's are not kept, since they never end and decide nothing.
    pairings: Vec<Pairing>,
    stages: u32,
    games: u64,
    is_closed: bool,
}

impl Standings {
    pub fn new(scheme: Scheme) -> Self {
        Self {
            duel: Match::new(scheme.format.sprt.test()),
            scheme,
            names: Vec::new(),
            totals: Vec::new(),
            forfeits: Vec::new(),
            byes: Vec::new(),
            efforts: Vec::new(),
            seatings: Vec::new(),
            walkovers: HashMap::new(),
            half_pairs: HashMap::new(),
            costs: HashMap::new(),
            pairings: Vec::new(),
            stages: 0,
            games: 0,
            is_closed: false,
        }
    }

    /// The same entrants and pairings, before any game.
    pub fn emptied(&self) -> Self {
        let mut empty =
            Self { stages: self.stages, is_closed: self.is_closed, ..Self::new(self.scheme.clone()) };
        self.names.iter().for_each(|name| empty.enter(name.clone()));
        self.pairings.iter().for_each(|pairing| empty.pair(pairing));
        empty
    }

    pub fn enter(&mut self, name: String) {
        self.names.push(name);
        self.totals.push(Score::default());
        self.forfeits.push(0);
        self.byes.push(0);
        self.efforts.push(Effort::default());
        self.seatings.push(HashMap::new());
    }

    pub fn pair(&mut self, pairing: &Pairing) {
        let system = self.scheme.format.system;
        self.stages = self.stages.max(pairing.stage + 1);
        self.byes[pairing.first] += u64::from(system == System::Swiss && pairing.second.is_none());
        self.pairings.extend((system != System::Ladder).then(|| pairing.clone()));
    }

    /// Says whether the event is over, so that no tie will be played off any more.
    pub fn set_closed(&mut self, is_closed: bool) {
        self.is_closed = is_closed;
    }

    pub fn add(&mut self, game: &Summary) {
        let Summary { fixture, outcome, .. } = game;
        self.games += 1;
        for seat in Seat::BOTH {
            self.efforts[fixture.players[seat]] += game.efforts[seat];
        }
        if let Some(seat) = outcome.forfeited_by() {
            self.forfeits[fixture.players[seat]] += 1;
        }
        match self.scheme.scoring {
            Scoring::EachGame => self.award(game, outcome.winner),
            Scoring::LowerCostOfPair => self.add_cost(game),
        }
        if self.scheme.scoring == Scoring::LowerCostOfPair || is_of_the_first_two(fixture.players) {
            match self.half_pairs.remove(&fixture.other_leg()) {
                Some((other, line)) => self.add_pair(game, &other, line),
                None => drop(self.half_pairs.insert(*fixture, (outcome.clone(), game.line))),
            }
        }
    }

    fn add_pair(
        &mut self,
        game @ Summary { fixture, outcome, line, .. }: &Summary,
        other: &Outcome,
        other_line: Option<u64>,
    ) {
        // By their seats in `fixture`.
        let winners = match self.scheme.scoring {
            Scoring::EachGame => [outcome.winner, other.winner.map(Seat::other)],
            Scoring::LowerCostOfPair => {
                let winner = contest_winner(outcome, other);
                self.award(game, winner);
                [winner; 2]
            }
        };
        if is_of_the_first_two(fixture.players) {
            let half_points =
                winners.map(|winner| winner.map_or(1, |seat| 2 * usize::from(fixture.players[seat] == 0)));
            let is_alike = line.is_some() && *line == other_line && outcome.winner == other.winner;
            self.duel.add(fixture.round, half_points.iter().sum(), !is_alike);
        }
    }

    fn award(&mut self, game: &Summary, winner: Option<Seat>) {
        let players = game.fixture.players;
        if game.is_walkover() {
            self.walkovers.entry(players).or_default().add(winner, Seat::First);
        }
        self.seatings[players[0]].entry(players[1]).or_default().add(winner, Seat::First);
        for seat in Seat::BOTH {
            self.totals[players[seat]].add(winner, seat);
        }
    }

    fn add_cost(&mut self, Summary { fixture, outcome, .. }: &Summary) {
        let costs = self.costs.entry((fixture.setup(self.scheme.setups), fixture.players)).or_default();
        match (outcome.winner, outcome.cost.clone()) {
            (Some(winner), _) => costs.lost[winner.other()] += 1,
            (None, Some(cost)) => {
                let (least, most) = costs.range.take().unwrap_or_else(|| (cost.clone(), cost.clone()));
                costs.range = Some((least.min(cost.clone()), most.max(cost)));
            }
            (None, None) => {}
        }
    }

    pub fn costs(&self, setup: usize, players: [EntrantId; 2]) -> Option<&Costs> {
        self.costs.get(&(setup, players))
    }

    /// Over all of an entrant's games.
    pub fn effort(&self, entrant: EntrantId) -> Effort {
        self.efforts[entrant]
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// How `first` has done from the first seat against `second`.
    pub fn with_first_seat(&self, first: EntrantId, second: EntrantId) -> Score {
        self.seatings[first].get(&second).copied().unwrap_or_default()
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

    pub fn seatings(&self) -> impl Iterator<Item = ([EntrantId; 2], Score)> {
        let rows = self.seatings.iter().enumerate();
        rows.flat_map(|(first, row)| row.iter().map(move |(&second, &score)| ([first, second], score)))
    }

    /// The same without walkovers, and in an order that does not depend on that of the games.
    pub fn contested_seatings(&self) -> Vec<([EntrantId; 2], Score)> {
        let contested = |(players, score): (_, Score)| {
            (players, self.walkovers.get(&players).map_or(score, |&awarded| score.without(awarded)))
        };
        let mut seatings: Vec<_> =
            self.seatings().map(contested).filter(|(_, score)| score.played() > 0).collect();
        for row in seatings.chunk_by_mut(|(a, _), (b, _)| a[0] == b[0]) {
            row.sort_unstable_by_key(|&([_, second], _)| second);
        }
        seatings
    }

    pub fn total(&self, entrant: EntrantId) -> Score {
        self.totals[entrant]
    }

    pub fn byes(&self, entrant: EntrantId) -> u64 {
        self.byes[entrant]
    }

    /// With each bye as a meeting won.
    pub fn half_points(&self, entrant: EntrantId) -> u64 {
        self.totals[entrant].half_points()
            + 2 * self.byes[entrant] * self.scheme.results_in(self.scheme.rounds)
    }

    pub fn row(&self, entrant: EntrantId) -> StandingsRow {
        let Score { wins, draws, losses } = self.totals[entrant];
        StandingsRow {
            name: self.names[entrant].clone(),
            wins,
            draws,
            losses,
            forfeits: self.forfeits[entrant],
        }
    }

    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// Whether a pairing that may rest on this game's result has been drawn: a later stage, or a tie-break of its own.
    pub fn has_paired_after(&self, fixture: Fixture) -> bool {
        let has_it = |pairing: &Pairing| {
            pairing.rounds.contains(&fixture.round)
                && pairing
                    .players()
                    .is_some_and(|[a, b]| fixture.players == [a, b] || fixture.players == [b, a])
        };
        let Some(place) = self.pairings.iter().rposition(has_it) else { return false };
        let own = &self.pairings[place];
        self.pairings[place + 1..]
            .iter()
            .any(|later| later.stage > own.stage || later.position == own.position)
    }

    /// How many stages have been drawn.
    pub fn stages(&self) -> u32 {
        self.stages
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The event as a match, if it has two entrants.
    pub fn as_match(&self) -> Option<&Match> {
        (self.names.len() == 2).then_some(&self.duel)
    }
}

fn is_of_the_first_two(players: [EntrantId; 2]) -> bool {
    matches!(players, [0, 1] | [1, 0])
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
    use crate::game::Reason;

    /// Each leg is the player's cost, or the seat that forfeits it. Returns entrant 0's score.
    fn contest(legs: [Result<&str, Seat>; 2]) -> (u64, u64, u64) {
        let mut standings = Standings::new(Scheme {
            scoring: Scoring::LowerCostOfPair,
            setups: 1,
            rounds: 1,
            format: Default::default(),
            seed: 0,
        });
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
                line: None,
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
