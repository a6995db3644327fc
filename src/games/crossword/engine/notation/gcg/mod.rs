//! GCG: the record of a whole game. Its tiles stay text until it is replayed, since it names its own rules.

mod read;
mod replay;
#[cfg(test)]
mod tests;
mod write;

pub use self::replay::Played;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub players: [Person; 2],
    /// Such as `title` and `lexicon`, each with its value, in order.
    pub pragmas: Vec<(String, String)>,
    pub events: Vec<Event>,
    /// As far as they are known, at the end of a game that is not over.
    pub last_racks: [String; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    /// One word, which stands for them in the events.
    pub nickname: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Where it was read, or 0.
    pub line: usize,
    /// 0 or 1.
    pub player: usize,
    /// As far as it is known.
    pub rack: String,
    pub deed: Deed,
    pub score: i32,
    /// The player's, afterwards.
    pub total: i32,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    /// In the word, a dot is a tile that was on the board.
    Place {
        square: String,
        word: String,
    },
    /// The tiles, or only their number.
    Exchange(String),
    Pass,
    /// The placement just before was a phony, and is taken back.
    Withdrawal,
    /// The placement just before was challenged in vain.
    ChallengeBonus,
    /// With the opponent's tiles.
    WentOut(String),
    /// With the player's own tiles, after six scoreless turns.
    RackPenalty(String),
    Overtime,
}

impl Deed {
    fn is_turn(&self) -> bool {
        matches!(self, Self::Place { .. } | Self::Exchange(_) | Self::Pass)
    }
}

impl Record {
    pub fn pragma(&self, name: &str) -> Option<&str> {
        self.pragmas.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }
}
