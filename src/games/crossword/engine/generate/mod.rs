//! Finds moves, without walking a word graph.
//!
//! Each slot, which is a run of empty squares that a word could fill, gets a bound on its equity from the
//! premiums and the rack alone. The slots are then tried from the most promising down, until none can beat what
//! has been found. To try one is to ask the word map about each part of the rack, with the tiles in between.

mod fill;
mod queue;
mod slot;
mod subracks;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use self::fill::Filler;
use self::queue::{Entry, Queue};
use self::slot::{Gaps, Slot};
use self::subracks::Subracks;
use super::{Action, Board, Direction, Equity, Leaves, Move, POINT, Placement, Rack, Ruleset};

/// What an opening vowel costs for each step of premium on the squares beside it.
const OPENING_VOWEL: Equity = 350;

/// What it costs to be left with tiles once the bag is empty, besides twice their value.
const STUCK: Equity = 10 * POINT;

/// How a move's equity comes from its score.
#[derive(Clone, Copy)]
pub enum Valuation<'a> {
    Score,
    Leaves(&'a Leaves),
    /// With the value of the opponent's tiles.
    EmptyBag {
        opponent: i32,
    },
}

impl Valuation<'_> {
    /// What it is worth to keep no tiles, or tiles of this `value`, which `look_up` finds among the leaves.
    #[inline]
    fn of(self, keeps_none: bool, value: i32, look_up: impl FnOnce(&Leaves) -> Equity) -> Equity {
        match self {
            Self::Score => 0,
            Self::Leaves(leaves) => look_up(leaves),
            Self::EmptyBag { opponent } if keeps_none => 2 * opponent * POINT,
            Self::EmptyBag { .. } => -STUCK - 2 * value * POINT,
        }
    }
}

/// A rack to be played on a board, which was checked under these rules.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub rules: &'a Ruleset,
    pub board: &'a Board,
    pub rack: Rack,
    pub valuation: Valuation<'a>,
    pub can_exchange: bool,
}

impl Turn<'_> {
    /// Any one action as the generator would give it. Its tiles are taken to be on the rack.
    pub fn value(&self, action: Action) -> Move {
        let kept = self.rack.without(action.used()).unwrap_or_default();
        let leave =
            self.valuation.of(kept.is_empty(), kept.value(&self.rules.alphabet), |leaves| leaves.value(kept));
        let (score, penalty) = match &action {
            Action::Place(placement) => {
                (self.board.score(self.rules, placement), self.opening_penalty(placement))
            }
            Action::Exchange(_) => (0, 0),
            Action::Pass => return Move::PASS,
        };
        Move { action, score, equity: fill::equity(score, leave - penalty) }
    }

    #[inline]
    fn opening_penalty(&self, placement: &Placement) -> Equity {
        if !self.board.is_empty() || matches!(self.valuation, Valuation::Score) {
            return 0;
        }
        let (direction, line) = (placement.direction, usize::from(placement.line));
        let vowels = placement
            .span()
            .zip(placement.tiles())
            .filter(|(_, tile)| self.rules.alphabet.is_vowel(tile.letter()));
        let flanks = vowels.flat_map(|(at, _)| {
            [line.wrapping_sub(1), line + 1].map(|beside| direction.orient([beside, at]))
        });
        let premiums = flanks.map(|square| self.rules.layout.premium(square));
        premiums
            .map(|premium| OPENING_VOWEL * Equity::from((premium.letter + premium.word).saturating_sub(2)))
            .sum()
    }
}

/// Takes moves as they are found, in no order.
pub trait Sink {
    /// A move with less equity is of no interest. It must never fall.
    fn floor(&self) -> Equity;

    fn take(&mut self, found: Move);
}

/// Keeps them all.
impl Sink for Vec<Move> {
    fn floor(&self) -> Equity {
        Equity::MIN
    }

    fn take(&mut self, found: Move) {
        self.push(found);
    }
}

/// Keeps the best.
impl Sink for Move {
    fn floor(&self) -> Equity {
        self.equity
    }

    fn take(&mut self, found: Move) {
        *self = found.max(*self);
    }
}

/// Keeps the best so many.
struct Top(usize, BinaryHeap<Reverse<Move>>);

impl Sink for Top {
    fn floor(&self) -> Equity {
        self.1.peek().filter(|_| self.1.len() >= self.0).map_or(Equity::MIN, |worst| worst.0.equity)
    }

    fn take(&mut self, found: Move) {
        self.1.push(Reverse(found));
        if self.1.len() > self.0 {
            self.1.pop();
        }
    }
}

/// Room to work in, which is worth keeping from turn to turn.
#[derive(Default)]
pub struct Generator {
    subracks: Subracks,
    gaps: Gaps,
    queue: Queue,
}

impl Generator {
    pub fn best(&mut self, turn: &Turn<'_>) -> Move {
        let mut best = Move::PASS;
        self.generate(turn, &mut best);
        best
    }

    /// The best so many, best first. With `usize::MAX`, all.
    pub fn top(&mut self, turn: &Turn<'_>, count: usize) -> Vec<Move> {
        let mut top = Top(count, BinaryHeap::new());
        self.generate(turn, &mut top);
        top.1.into_sorted_vec().into_iter().map(|Reverse(found)| found).collect()
    }

    /// Gives the sink every placement, exchange and pass that reaches its floor.
    pub fn generate(&mut self, turn: &Turn<'_>, sink: &mut impl Sink) {
        self.subracks.fill(turn);
        if Move::PASS.equity >= sink.floor() {
            sink.take(Move::PASS);
        }
        if turn.can_exchange {
            self.exchanges(sink);
        }
        self.gaps.list(turn, &self.subracks);
        self.queue_slots(turn, sink.floor());
        for entry in self.queue.sorted() {
            if entry.bound >= sink.floor() {
                self.fill(turn, entry, sink);
            } else if queue::is_past(entry, sink.floor()) {
                break;
            }
        }
    }

    fn exchanges(&self, sink: &mut impl Sink) {
        let parts = self.subracks.choices.iter().fold(0, |parts, [_, all]| parts | all.parts);
        subracks::each(parts, |places| {
            let equity = self.subracks.parts[places % 128].leave;
            if equity >= sink.floor() {
                sink.take(Move { action: Action::Exchange(self.subracks.tiles(places)), score: 0, equity });
            }
        });
    }

    fn queue_slots(&mut self, turn: &Turn<'_>, floor: Equity) {
        let (tiles, bingo, all) = (turn.rack.len(), turn.rules.bingo, &self.gaps);
        self.queue.reset(all.gaps.len() * tiles);
        for (place, first) in all.gaps.iter().enumerate().filter(|(_, gap)| usize::from(gap.reach) <= tiles) {
            // One tile that makes a word both ways counts once, as the play across.
            let is_twin = first.direction == Direction::Down && first.cross_multiplier > 0;
            let least = usize::from(first.reach).max(1 + usize::from(is_twin));
            let mut slot = Slot::starting_at(first, all);
            for gap in all.gaps[place..].iter().take(tiles).take_while(|gap| gap.fitting != 0) {
                slot.extend(gap, all);
                let bound = slot.bound(&self.subracks, bingo).min(Equity::MAX.into()) as Equity;
                let is_open = (slot.size >= least) & slot.can_be_a_word() & (slot.parts(&self.subracks) != 0);
                self.queue.offer(
                    Entry { bound, first: place as u16, size: slot.size as u8 },
                    is_open & (bound >= floor),
                );
            }
        }
        self.queue.sort();
    }

    fn fill(&self, turn: &Turn<'_>, entry: &Entry, sink: &mut impl Sink) {
        let gaps = &self.gaps.gaps[entry.first.into()..][..entry.size.into()];
        let mut slot = Slot::starting_at(&gaps[0], &self.gaps);
        gaps.iter().for_each(|gap| slot.extend(gap, &self.gaps));
        Filler::fill(turn, &self.subracks, &slot, gaps, sink);
    }
}
