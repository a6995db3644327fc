//! The tables of a round robin or a gauntlet, each with a number. Stored events depend on them, so for given
//! settings they must never change.

use foldhash::HashMap;

use super::design::Design;
use crate::tournament::format::System;
use crate::tournament::{EntrantId, Players, Scheme};
use crate::util::random::{Random, derive_seed};

/// If tables of more than two can be formed in at most so many ways, all of them are played.
const COMBINATION_LIMIT: usize = 250;

/// Every table lists its entrants in order of entry.
#[derive(Debug)]
pub enum Tables {
    /// Everyone plays alone.
    Singles {
        entrants: usize,
    },
    /// Each entrant meets every challenger before it. A late entrant's tables come after all others.
    Pairs {
        entrants: usize,
        challengers: usize,
    },
    Listed(Listed),
    Cyclic(Design),
}

#[derive(Debug)]
pub struct Listed {
    tables: Vec<Players>,
    numbers: HashMap<Players, usize>,
    of_entrant: Vec<Vec<usize>>,
}

impl Tables {
    pub fn draw(scheme: &Scheme, entrants: usize) -> Self {
        if let Some(follow_up) = &scheme.format.follow_up {
            let tables = follow_up.tables.iter().filter(|table| table.iter().all(|&id| id < entrants));
            return Self::listed(
                tables.map(|table| Players::from_iter(table.clone()).sorted()).collect(),
                entrants,
            );
        }
        let (seats, is_gauntlet) = (scheme.seats, scheme.format.system == System::Gauntlet);
        let challengers = if is_gauntlet { scheme.format.challengers() } else { usize::MAX };
        match seats {
            1 => return Self::Singles { entrants },
            2 => return Self::Pairs { entrants, challengers },
            _ => {}
        }
        let mut random = Random::new(derive_seed(&[scheme.seed, seats as u64, entrants as u64]));
        let all = combinations(entrants, seats).take_while(|table| table[0] < challengers);
        match all.take(COMBINATION_LIMIT + 1).collect::<Vec<_>>() {
            all if all.len() <= COMBINATION_LIMIT => Self::listed(all, entrants),
            _ if is_gauntlet => Self::listed(gauntlet(entrants, seats, challengers, &mut random), entrants),
            _ => Self::Cyclic(Design::new(entrants, seats, &mut random)),
        }
    }

    fn listed(tables: Vec<Players>, entrants: usize) -> Self {
        let mut of_entrant = vec![Vec::new(); entrants];
        for (number, table) in tables.iter().enumerate() {
            table.iter().for_each(|&id| of_entrant[id].push(number));
        }
        Self::Listed(Listed { numbers: tables.iter().copied().zip(0..).collect(), tables, of_entrant })
    }

    /// Adds the tables of a late entrant. Larger tables are drawn once, so there it gets none.
    pub fn enter(&mut self) {
        if let Self::Singles { entrants } | Self::Pairs { entrants, .. } = self {
            *entrants += 1;
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Singles { entrants } => *entrants,
            Self::Pairs { entrants, challengers } => pairs_among(*entrants, *challengers),
            Self::Listed(listed) => listed.tables.len(),
            Self::Cyclic(design) => design.len(),
        }
    }

    /// No entrant has more tables than the first, unless there are several challengers at tables of more than two.
    pub fn most_of_one_entrant(&self) -> usize {
        if let Self::Listed(listed) = self {
            return listed.of_entrant.iter().map(Vec::len).max().unwrap_or(0);
        }
        let mut count = 0;
        self.each_of(0, |_, _| count += 1);
        count
    }

    pub fn players(&self, number: usize) -> Players {
        match self {
            Self::Singles { .. } => [number].into(),
            &Self::Pairs { entrants, challengers } => {
                let among_challengers = pairs_among(challengers.min(entrants), challengers);
                let later = match number.checked_sub(among_challengers) {
                    Some(beyond) => challengers + beyond / challengers,
                    None => (8 * number + 1).isqrt().div_ceil(2),
                };
                [number - pairs_among(later, challengers), later].into()
            }
            Self::Listed(listed) => listed.tables[number],
            Self::Cyclic(design) => design.players(number),
        }
    }

    pub fn number_of(&self, players: Players) -> Option<usize> {
        let table = players.sorted();
        match (self, &*table) {
            (&Self::Singles { entrants }, &[id]) => (id < entrants).then_some(id),
            (&Self::Pairs { entrants, challengers }, &[a, b]) => {
                (a < b.min(challengers) && b < entrants).then(|| pairs_among(b, challengers) + a)
            }
            (Self::Listed(listed), _) => listed.numbers.get(&table).copied(),
            (Self::Cyclic(design), _) => design.number_of(table),
            _ => None,
        }
    }

    /// Visits the number and the entrants, in any order, of each table that `entrant` sits at.
    pub fn each_of(&self, entrant: EntrantId, mut visit: impl FnMut(usize, &[EntrantId])) {
        match self {
            Self::Singles { .. } => visit(entrant, &[entrant]),
            &Self::Pairs { entrants, challengers } => {
                let first = pairs_among(entrant, challengers);
                (0..entrant.min(challengers)).for_each(|earlier| visit(first + earlier, &[earlier, entrant]));
                for later in entrant + 1..if entrant < challengers { entrants } else { 0 } {
                    visit(pairs_among(later, challengers) + entrant, &[later, entrant]);
                }
            }
            Self::Listed(Listed { tables, of_entrant, .. }) => of_entrant
                .get(entrant)
                .into_iter()
                .flatten()
                .for_each(|&number| visit(number, &tables[number])),
            Self::Cyclic(design) => design.each_of(entrant, visit),
        }
    }
}

/// How many tables of two the first `entrants` have between them.
fn pairs_among(entrants: usize, challengers: usize) -> usize {
    let top = challengers.min(entrants);
    top * top.saturating_sub(1) / 2 + top * (entrants - top)
}

/// Every table, in the order of a dictionary.
fn combinations(entrants: usize, seats: usize) -> impl Iterator<Item = Players> {
    std::iter::successors((seats <= entrants).then(|| (0..seats).collect()), move |table: &Players| {
        let moved = (0..seats).rfind(|&at| table[at] < entrants - seats + at)?;
        Some(table[..moved].iter().copied().chain(table[moved] + 1..).take(seats).collect())
    })
}

/// The entrants after each challenger stand in a shuffled circle, and it sits down with every run of neighbours. So
/// it has a table for each of them, as it does with two seats, and meets them all equally often.
fn gauntlet(entrants: usize, seats: usize, challengers: usize, random: &mut Random) -> Vec<Players> {
    let mut tables = Vec::new();
    for challenger in 0..challengers.min(entrants + 1 - seats) {
        let mut circle: Vec<_> = (challenger + 1..entrants).collect();
        random.shuffle(&mut circle);
        for start in 0..if circle.len() < seats { 1 } else { circle.len() } {
            let others = (start..start + seats - 1).map(|at| circle[at % circle.len()]);
            tables.push(others.chain([challenger]).collect::<Players>().sorted());
        }
    }
    tables
}
