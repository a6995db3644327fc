//! A game at one moment, and how a move changes it.

use super::{Action, Bag, Board, Leaves, Move, RACK_SIZE, Rack, Ruleset, Turn, Valuation};
use crate::util::random::Random;

/// This many scoreless turns in a row end a game.
pub const SCORELESS_LIMIT: u8 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub board: Board,
    /// Every tile that is neither on the board nor on a rack. While a rack is not fully known, the rest of it
    /// is here too.
    pub bag: Bag,
    pub racks: [Rack; 2],
    pub scores: [i32; 2],
    pub mover: usize,
    /// How many scoreless turns have just been played.
    pub zeros: u8,
    pub is_over: bool,
}

impl Position {
    pub fn new(rules: &Ruleset) -> Self {
        let (board, bag) = (Board::new(&rules.layout), Bag::full(&rules.alphabet));
        Self { board, bag, racks: Default::default(), scores: [0; 2], mover: 0, zeros: 0, is_over: false }
    }

    /// Starts a game with both racks drawn.
    pub fn dealt(rules: &Ruleset, random: &mut Random) -> Self {
        let mut position = Self::new(rules);
        position.bag.shuffle(random);
        for player in [1, 0] {
            position.bag.refill(&mut position.racks[player], player);
        }
        position
    }

    /// Returns a player's tiles to the bag and gives it these, or says which the bag lacks and changes nothing.
    pub fn set_rack(&mut self, rules: &Ruleset, player: usize, rack: Rack) -> Result<(), String> {
        let mut bag = self.bag.clone();
        bag.put_back(self.racks[player]);
        if let Some(&letter) = rack.iter().find(|&&letter| !bag.take(letter)) {
            let [rack, letter] = [&rack, &[letter][..]].map(|letters| rules.alphabet.spell(letters));
            return Err(format!("the rack {rack} has more of {letter} than are left"));
        }
        (self.bag, self.racks[player]) = (bag, rack);
        Ok(())
    }

    pub fn rack(&self) -> Rack {
        self.racks[self.mover]
    }

    /// The mover's lead.
    pub fn spread(&self) -> i32 {
        self.scores[self.mover] - self.scores[1 - self.mover]
    }

    /// The tiles that the mover cannot see.
    pub fn unseen(&self) -> usize {
        self.bag.len() + self.racks[1 - self.mover].len()
    }

    /// Counts the tiles that are really in the bag. The opponent's rack is full unless the bag is empty.
    pub fn in_bag(&self) -> usize {
        self.unseen().saturating_sub(RACK_SIZE)
    }

    pub fn check_can_move(&self) -> Result<(), String> {
        if self.is_over {
            Err("the game is over".to_owned())
        } else if self.rack().is_empty() {
            Err(format!("the mover has no tiles; give them with cgp, or with rack {} TILES", self.mover + 1))
        } else {
            Ok(())
        }
    }

    pub fn can_exchange(&self) -> bool {
        self.in_bag() >= RACK_SIZE
    }

    /// Prepares the generator's input from what the mover may know. Moves rank by equity with `leaves`, or else by
    /// score.
    pub fn turn<'a>(&'a self, rules: &'a Ruleset, leaves: Option<&'a Leaves>) -> Turn<'a> {
        let valuation = match leaves {
            None => Valuation::Score,
            Some(leaves) if self.in_bag() > 0 => Valuation::Leaves(leaves),
            Some(_) => {
                let unseen = self.bag.letters().chain(self.racks[1 - self.mover].iter().copied());
                Valuation::EmptyBag { opponent: unseen.map(|letter| rules.alphabet.value(letter)).sum() }
            }
        };
        Turn { rules, board: &self.board, rack: self.rack(), valuation, can_exchange: self.can_exchange() }
    }

    /// Plays a move that the mover's rack allows, in a position that has been dealt. Only an exchange uses `random`.
    pub fn play(&mut self, rules: &Ruleset, played: &Move, random: &mut Random) {
        if let Action::Place(placement) = &played.action {
            self.board.place(rules, placement);
        }
        self.play_without_board(rules, played, random);
    }

    /// Applies a move without placing its tiles, for a board that already has them or is not needed again.
    pub fn play_without_board(&mut self, rules: &Ruleset, played: &Move, random: &mut Random) {
        let (mover, used) = (self.mover, played.action.used());
        self.racks[mover] = self.rack().without(used).unwrap_or(self.rack());
        self.bag.refill(&mut self.racks[mover], mover);
        (self.scores[mover], self.zeros, self.mover) =
            (self.scores[mover] + played.score, self.zeros + 1, 1 - mover);
        match &played.action {
            Action::Place(_) => {
                (self.zeros, self.is_over) = (0, self.racks[mover].is_empty());
                if self.is_over {
                    self.scores[mover] += 2 * self.rack().value(&rules.alphabet);
                }
            }
            Action::Exchange(_) => self.bag.mix_in(used, random),
            Action::Pass => {}
        }
        if self.zeros >= SCORELESS_LIMIT {
            self.is_over = true;
            (0..2).for_each(|player| self.scores[player] -= self.racks[player].value(&rules.alphabet));
        }
    }
}
