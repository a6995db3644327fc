//! A cyclic design: few tables, at which every two entrants still meet, and about equally often.
//!
//! The entrants stand in a shuffled circle. A *block* is a choice of spots on it, and gives one table for each turn
//! of the circle, so everyone has equally many tables. Two entrants meet once for each time that their distance
//! occurs within a block. The search for blocks must never change, since stored events depend on it.

use foldhash::{HashMap, HashSet};

use crate::tournament::{EntrantId, Players};
use crate::util::random::Random;

/// How many spots are tried for each member of a block. This bounds the work in a large field.
const TRIES: usize = 128;
/// How often every member is moved, after each growth of the design.
const PASSES: usize = 4;
/// A small field is searched several times, until this many entrants have been placed, and the best design is kept.
const EFFORT: usize = 600;
/// The cost of a distance at which nobody meets. It outweighs any unevenness that one move can mend.
const NEVER_MET: i64 = 1 << 30;

/// Spots on the circle.
type Block = Players;

#[derive(Debug)]
pub struct Design {
    circle: Vec<EntrantId>,
    spot_of: Vec<usize>,
    /// Each is in its lowest turn.
    blocks: Vec<Block>,
    numbers: HashMap<Block, usize>,
}

impl Design {
    /// There must be at least two entrants more than seats.
    pub fn new(entrants: usize, seats: usize, random: &mut Random) -> Self {
        let (mut circle, mut spot_of) = (Vec::from_iter(0..entrants), vec![0; entrants]);
        random.shuffle(&mut circle);
        circle.iter().enumerate().for_each(|(spot, &id)| spot_of[id] = spot);
        let designs = (0..EFFORT.div_ceil(entrants)).map(|_| Search::run(entrants, seats, random));
        let (_, blocks) = designs.min_by_key(|(spread, blocks)| (*spread, blocks.len())).unwrap_or_default();
        Self { circle, spot_of, numbers: blocks.iter().copied().zip(0..).collect(), blocks }
    }

    pub fn len(&self) -> usize {
        self.blocks.len() * self.circle.len()
    }

    pub fn players(&self, number: usize) -> Players {
        let size = self.circle.len();
        self.turned(&self.blocks[number / size], number % size).sorted()
    }

    fn turned(&self, block: &Block, turn: usize) -> Players {
        block.iter().map(|spot| self.circle[(spot + turn) % self.circle.len()]).collect()
    }

    pub fn number_of(&self, table: Players) -> Option<usize> {
        let spots: Option<Block> = table.iter().map(|&id| self.spot_of.get(id).copied()).collect();
        let (block, turn) = lowest_turn(&spots?, self.circle.len())?;
        Some(self.numbers.get(&block)? * self.circle.len() + turn)
    }

    pub fn each_of(&self, entrant: EntrantId, mut visit: impl FnMut(usize, &[EntrantId])) {
        let (Some(own), size) = (self.spot_of.get(entrant), self.circle.len()) else { return };
        for (number, block) in self.blocks.iter().enumerate() {
            for turn in block.iter().map(|spot| (own + size - spot) % size) {
                visit(number * size + turn, &self.turned(block, turn));
            }
        }
    }
}

/// The one form that all turns of a block share, and how far that must be turned to give `block`. It is `None` if
/// part of a full turn already gives the same spots, since such a block would repeat its tables.
fn lowest_turn(block: &Block, size: usize) -> Option<(Block, usize)> {
    let turned_back = |&turn: &usize| {
        (block.iter().map(|spot| (spot + size - turn) % size).collect::<Block>().sorted(), turn)
    };
    let mut forms: Vec<_> = block.iter().map(turned_back).collect();
    forms.sort_unstable();
    forms.first().copied().filter(|(lowest, _)| forms.get(1).is_none_or(|(next, _)| next != lowest))
}

struct Search<'a> {
    size: usize,
    seats: usize,
    /// How often two entrants meet, by their distance round the circle.
    meetings: Vec<i64>,
    taken: HashSet<Block>,
    random: &'a mut Random,
}

impl<'a> Search<'a> {
    /// Adds as few blocks as could cover the missing distances and improves them all, until none is missing. Also
    /// returns by how much the most meetings of any two exceed the fewest.
    fn run(size: usize, seats: usize, random: &'a mut Random) -> (i64, Vec<Block>) {
        let mut search =
            Self { size, seats, meetings: vec![0; size / 2 + 1], taken: HashSet::default(), random };
        let mut blocks = Vec::new();
        loop {
            let mut missing: Vec<_> =
                (1..=size / 2).filter(|&distance| search.meetings[distance] == 0).collect();
            if missing.is_empty() {
                let [least, most] = [i64::min, i64::max]
                    .map(|extreme| search.meetings[1..].iter().copied().reduce(extreme).unwrap_or(0));
                return (most - least, blocks);
            }
            let wanted = blocks.len() + missing.len().div_ceil(seats * (seats - 1) / 2);
            search.random.shuffle(&mut missing);
            for distance in missing {
                if blocks.len() < wanted && search.meetings[distance] == 0 {
                    blocks.extend(search.block_with(distance));
                }
            }
            for _ in 0..PASSES {
                blocks.iter_mut().for_each(|block| *block = search.improved(*block));
            }
        }
    }

    fn block_with(&mut self, distance: usize) -> Option<Block> {
        let mut spots = vec![0, distance];
        self.count(&[0], distance, 1);
        while spots.len() < self.seats {
            let Some(spot) = self.best_spot(&spots, None) else {
                (1..spots.len()).for_each(|at| _ = self.count(&spots[..at], spots[at], -1));
                return None;
            };
            self.count(&spots, spot, 1);
            spots.push(spot);
        }
        self.take(spots.into_iter())
    }

    /// Moves each member in turn to the best spot that it finds.
    fn improved(&mut self, block: Block) -> Block {
        self.taken.remove(&block);
        let mut spots = block.to_vec();
        for _ in 0..self.seats {
            let old = spots.remove(0);
            self.count(&spots, old, -1);
            let new = self.best_spot(&spots, Some(old)).unwrap_or(old);
            self.count(&spots, new, 1);
            spots.push(new);
        }
        self.take(spots.into_iter()).unwrap_or(block)
    }

    fn take(&mut self, spots: impl Iterator<Item = usize>) -> Option<Block> {
        let (block, _) = lowest_turn(&spots.collect(), self.size)?;
        self.taken.insert(block).then_some(block)
    }

    /// The cheapest spot to add to `others` that repeats no table. The `old` one wins only if no other is as good.
    fn best_spot(&mut self, others: &[usize], old: Option<usize>) -> Option<usize> {
        let (start, size) = (self.random.below(self.size), self.size);
        let tried = (start..start + TRIES.min(size)).map(|spot| spot % size);
        let free = tried.filter(|spot| !others.contains(spot) && Some(*spot) != old).chain(old);
        let mut best = None;
        for spot in free {
            let cost = self.count(others, spot, 1);
            self.count(others, spot, -1);
            if best.is_none_or(|(least, _)| cost < least) && self.is_new(others, spot) {
                best = Some((cost, spot));
            }
        }
        best.map(|(_, spot)| spot)
    }

    fn is_new(&self, others: &[usize], spot: usize) -> bool {
        let block = || others.iter().copied().chain([spot]).collect();
        others.len() + 1 < self.seats
            || lowest_turn(&block(), self.size).is_some_and(|(block, _)| !self.taken.contains(&block))
    }

    /// Adds the meetings between `spot` and `others`, or takes them away. Returns how much the cost rose.
    fn count(&mut self, others: &[usize], spot: usize, change: i64) -> i64 {
        let cost = |meetings: i64| if meetings == 0 { NEVER_MET } else { meetings * meetings };
        let mut rise = 0;
        for other in others {
            let distance = other.abs_diff(spot).min(self.size - other.abs_diff(spot));
            let before = self.meetings[distance];
            // Each entrant has two others at most distances. It has only one opposite, whom it meets from both sides.
            let others_there = if 2 * distance == self.size { 1 } else { 2 };
            self.meetings[distance] += 2 * change / others_there;
            rise += others_there * (cost(self.meetings[distance]) - cost(before));
        }
        rise
    }
}
