//! Adds results up. Nothing here is stored: it is all computed from the games.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{EntrantId, Summary};
use crate::games::Seat;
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

    /// The share of the points, with a draw as half; `None` before any result.
    pub fn rate(self) -> Option<f64> {
        let played = self.wins + self.draws + self.losses;
        (played > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / played as f64)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Standings {
    names: Vec<String>,
    totals: Vec<Score>,
    forfeits: Vec<u64>,
    /// For each seating, the score of the first seat.
    seatings: HashMap<[EntrantId; 2], Score>,
    games: u64,
}

impl Standings {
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
        self.seatings.entry(players).or_default().add(game.outcome.winner, Seat::First);
        for seat in Seat::BOTH {
            self.totals[players[seat]].add(game.outcome.winner, seat);
        }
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
    pub fn rows(&self) -> Vec<StandingsRow> {
        let mut rows: Vec<_> = (self.names.iter().zip(&self.totals).zip(&self.forfeits))
            .map(|((name, &Score { wins, draws, losses }), &forfeits)| StandingsRow {
                name: name.clone(),
                wins,
                draws,
                losses,
                forfeits,
            })
            .collect();
        rows.sort_by_key(|row| (Reverse(row.wins * 2 + row.draws), row.losses, row.forfeits));
        rows
    }
}
