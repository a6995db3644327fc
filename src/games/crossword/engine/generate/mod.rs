//! The move generator, which uses a word map in place of a word graph.
//!
//! A slot is a run of empty squares that a word could fill. Each slot gets an upper bound on its equity, like MAGPIE's
//! shadow, from the premiums and the rack alone. The slots are tried from the highest bound down, until none can beat
//! the moves found so far. Trying a slot means looking up each subrack, with the tiles played through.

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
const OPENING_VOWEL_PENALTY: Equity = 350;

/// What it costs to be left with tiles once the bag is empty, besides twice their value.
const NON_OUTPLAY_PENALTY: Equity = 10 * POINT;

/// How a move's equity comes from its score.
#[derive(Clone, Copy)]
pub enum Valuation<'a> {
    Score,
    Leaves(&'a Leaves),
    /// The bag is empty, and the `opponent` holds tiles of this value.
    EmptyBag {
        opponent: i32,
    },
}

impl Valuation<'_> {
    /// Returns the value of a leave. `value` is the sum of its tiles' scores, and `look_up` finds it in the leave
    /// table.
    #[inline]
    fn of(self, keeps_none: bool, value: i32, look_up: impl FnOnce(&Leaves) -> Equity) -> Equity {
        match self {
            Self::Score => 0,
            Self::Leaves(leaves) => look_up(leaves),
            Self::EmptyBag { opponent } if keeps_none => 2 * opponent * POINT,
            Self::EmptyBag { .. } => -NON_OUTPLAY_PENALTY - 2 * value * POINT,
        }
    }
}

/// The input of the generator. The board's cross sets must have been computed under these rules.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub rules: &'a Ruleset,
    pub board: &'a Board,
    pub rack: Rack,
    pub valuation: Valuation<'a>,
    pub can_exchange: bool,
}

impl Turn<'_> {
    /// Gives one action the score and equity that the generator would. It assumes that the rack has the tiles.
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
        let neighbours = vowels.flat_map(|(at, _)| {
            [line.wrapping_sub(1), line + 1].map(|beside| direction.orient([beside, at]))
        });
        let premiums = neighbours.map(|square| self.rules.layout.premium(square));
        premiums
            .map(|premium| {
                OPENING_VOWEL_PENALTY * Equity::from((premium.letter + premium.word).saturating_sub(2))
            })
            .sum()
    }
}

/// Receives moves as they are found, in no particular order.
pub trait MoveRecorder {
    /// The generator skips moves with less equity than this. It must never decrease.
    fn min_equity(&self) -> Equity;

    fn record(&mut self, found: Move);
}

impl MoveRecorder for Vec<Move> {
    fn min_equity(&self) -> Equity {
        Equity::MIN
    }

    fn record(&mut self, found: Move) {
        self.push(found);
    }
}

/// A single move records only the best.
impl MoveRecorder for Move {
    fn min_equity(&self) -> Equity {
        self.equity
    }

    fn record(&mut self, found: Move) {
        *self = found.max(*self);
    }
}

/// Records the given number of best moves.
struct TopMoves(usize, BinaryHeap<Reverse<Move>>);

impl MoveRecorder for TopMoves {
    fn min_equity(&self) -> Equity {
        self.1.peek().filter(|_| self.1.len() >= self.0).map_or(Equity::MIN, |worst| worst.0.equity)
    }

    fn record(&mut self, found: Move) {
        self.1.push(Reverse(found));
        if self.1.len() > self.0 {
            self.1.pop();
        }
    }
}

/// The generator's buffers. Reusing one from turn to turn saves allocations.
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

    /// Returns the `count` best moves, the best first.
    pub fn top(&mut self, turn: &Turn<'_>, count: usize) -> Vec<Move> {
        let mut top = TopMoves(count, BinaryHeap::new());
        self.generate(turn, &mut top);
        top.1.into_sorted_vec().into_iter().map(|Reverse(found)| found).collect()
    }

    /// Gives the recorder every placement, exchange and pass that has at least its minimum equity.
    pub fn generate(&mut self, turn: &Turn<'_>, recorder: &mut impl MoveRecorder) {
        self.subracks.fill(turn);
        if Move::PASS.equity >= recorder.min_equity() {
            recorder.record(Move::PASS);
        }
        if turn.can_exchange {
            self.exchanges(recorder);
        }
        self.gaps.list(turn, &self.subracks);
        self.queue_slots(turn, recorder.min_equity());
        for entry in self.queue.sorted() {
            if entry.bound >= recorder.min_equity() {
                self.fill(turn, entry, recorder);
            } else if queue::is_past(entry, recorder.min_equity()) {
                break;
            }
        }
    }

    fn exchanges(&self, recorder: &mut impl MoveRecorder) {
        let parts = self.subracks.sets.iter().fold(0, |parts, [_, all]| parts | all.parts);
        subracks::for_each(parts, |places| {
            let equity = self.subracks.parts[places % 128].leave;
            if equity >= recorder.min_equity() {
                let action = Action::Exchange(self.subracks.tiles(places));
                recorder.record(Move { action, score: 0, equity });
            }
        });
    }

    fn queue_slots(&mut self, turn: &Turn<'_>, min_equity: Equity) {
        let (tiles, bingo, all) = (turn.rack.len(), turn.rules.bingo, &self.gaps);
        self.queue.reset(all.gaps.len() * tiles);
        for (place, first) in all.gaps.iter().enumerate().filter(|(_, gap)| usize::from(gap.reach) <= tiles) {
            // A single tile that makes a word both ways is generated only once, as the play across.
            let is_duplicate = first.direction == Direction::Down && first.cross_multiplier > 0;
            let least = usize::from(first.reach).max(1 + usize::from(is_duplicate));
            let mut slot = Slot::starting_at(first, all);
            for gap in all.gaps[place..].iter().take(tiles).take_while(|gap| gap.fitting != 0) {
                slot.extend(gap, all);
                let bound = slot.bound(&self.subracks, bingo).min(Equity::MAX.into()) as Equity;
                let is_open = (slot.size >= least) & slot.can_be_a_word() & (slot.parts(&self.subracks) != 0);
                self.queue.offer(
                    Entry { bound, first: place as u16, size: slot.size as u8 },
                    is_open & (bound >= min_equity),
                );
            }
        }
        self.queue.sort();
    }

    fn fill(&self, turn: &Turn<'_>, entry: &Entry, recorder: &mut impl MoveRecorder) {
        let gaps = &self.gaps.gaps[entry.first.into()..][..entry.size.into()];
        let mut slot = Slot::starting_at(&gaps[0], &self.gaps);
        gaps.iter().for_each(|gap| slot.extend(gap, &self.gaps));
        Filler::fill(turn, &self.subracks, &slot, gaps, recorder);
    }
}
