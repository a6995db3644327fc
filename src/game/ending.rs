//! How a game ends, as data. It is put into words once, when the game's record is closed.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::{Cost, Exit, Outcome, Reason, Scoring, Seat, SeatResult, places};

/// What ended a game: a value of the game's own enum, or one of the referee's faults. Anything that can be
/// displayed will do. Its words must fit after a player's name, as "gave checkmate" does.
#[derive(Clone)]
pub struct Cause(Arc<dyn Display + Send + Sync>);

impl Cause {
    pub fn words(&self) -> String {
        self.0.to_string()
    }
}

impl<T: Display + Send + Sync + 'static> From<T> for Cause {
    fn from(cause: T) -> Self {
        Self(Arc::new(cause))
    }
}

impl fmt::Debug for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// The seat that the cause is about. A plain draw is about none.
    subject: Option<Seat>,
    winner: Option<Seat>,
    loser: Option<Seat>,
    /// A number for each seat that orders those who neither won nor lost. If it is empty, they are level.
    merits: Vec<f64>,
    reason: Reason,
    cause: Cause,
}

/// All that a result holds besides its ending.
pub struct Tally<'a> {
    pub names: &'a [&'a str],
    pub scoring: Scoring,
    pub scores: Option<Vec<f64>>,
    pub cost: Option<Cost>,
    /// The seats that left while the game went on, the earliest first.
    pub exits: Vec<(Seat, Exit)>,
}

impl<'a> Tally<'a> {
    /// A game with no scores, no cost and no exits.
    pub fn of(names: &'a [&'a str]) -> Self {
        Self { names, scoring: Scoring::EachGame, scores: None, cost: None, exits: Vec::new() }
    }
}

impl Ending {
    pub fn won(winner: Seat, cause: impl Into<Cause>) -> Self {
        Self { winner: Some(winner), ..Self::without_winner(winner, Reason::Rules, cause) }
    }

    pub fn lost(loser: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { loser: Some(loser), ..Self::without_winner(loser, reason, cause) }
    }

    /// The words of the cause follow "drawn".
    pub fn drawn(reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { subject: None, winner: None, loser: None, merits: Vec::new(), reason, cause: cause.into() }
    }

    /// An ending that `seat` brought about and that nobody wins, such as arriving at the goal of the path game.
    pub fn without_winner(seat: Seat, reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { subject: Some(seat), ..Self::drawn(reason, cause) }
    }

    /// Places the seats by a number for each, where more is better.
    pub fn ranked_by(self, merits: Vec<f64>) -> Self {
        Self { merits, ..self }
    }

    /// Places the seats, and puts the ending into words.
    pub fn outcome(self, Tally { names, scoring, scores, cost, mut exits }: Tally<'_>) -> Outcome {
        let words = self.cause.words();
        if let Some(loser) = self.loser.filter(|_| self.reason != Reason::Rules) {
            exits.push((loser, Exit { reason: self.reason, words: words.clone() }));
        }
        let (reason, detail) = match exits.first() {
            Some((seat, exit)) => (exit.reason, format!("{} {}", names[*seat], exit.words)),
            None => (self.reason, format!("{} {words}", self.subject.map_or("drawn", |seat| names[seat]))),
        };
        let exit_of = |seat| exits.iter().find(|(left, _)| *left == seat).map(|(_, exit)| exit);
        let merit = |seat| {
            let is_last = exit_of(seat).is_some() || self.loser == Some(seat);
            (!is_last).then(|| (self.winner == Some(seat), self.merits.get(seat as usize)))
        };
        let places = places(&Seat::all(names.len()).map(merit).collect::<Vec<_>>());
        let worst = scores.as_deref().and_then(|scores| scoring.worst(scores.iter().copied()));
        let result = |seat| {
            let (exit, own) = (exit_of(seat).cloned(), scores.as_ref().map(|scores| scores[seat]));
            SeatResult { place: places[seat], score: worst.filter(|_| exit.is_some()).or(own), exit }
        };
        Outcome { seats: Seat::all(names.len()).map(result).collect(), reason, detail, cost }
    }
}

impl Outcome {
    /// The seat that `detail` is about, and the words after its name. Only the sentence is stored, so this looks
    /// for the name. If one name begins with another, the longer one counts.
    pub fn subject(&self, names: &[&str]) -> Option<(Seat, &str)> {
        let words_after =
            |seat: Seat| Some((seat, self.detail.strip_prefix(names[seat])?.strip_prefix(' ')?));
        Seat::all(names.len()).filter_map(words_after).min_by_key(|(_, words)| words.len())
    }
}
