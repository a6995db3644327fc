//! What a player may have kept, if the move that it made was about its best.

use super::Crew;
use crate::games::crossword::engine::{
    Action, Equity, Generator, Letter, Move, POINT, Player, Position, RACK_SIZE, Rack, Sink, Turn,
};

/// A job is all the racks that start with the same so many unknown tiles.
const JOB_TILES: usize = 2;

#[derive(Clone, Copy)]
pub enum Seen {
    Played { tiles: Rack, score: i32 },
    Exchanged(usize),
}

/// A rack that explains the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Explanation {
    pub leave: Rack,
    pub exchanged: Rack,
    /// The ways in which its unknown tiles can be drawn.
    pub draws: u64,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub explanations: Vec<Explanation>,
    /// How many racks were tried, and their draws.
    pub racks: u64,
    pub draws: u64,
}

pub struct Inference<'a> {
    player: &'a Player,
    /// With the player to move, and holding all that it is known to have held.
    position: Position,
    seen: Seen,
    margin: Equity,
    /// How many of each letter it may have drawn, and how many tiles that was.
    pool: Vec<u64>,
    unknown: usize,
    jobs: Vec<(Rack, u64)>,
}

/// Learns whether any move reaches a mark, and wants nothing once one has.
struct Beaten(Equity);

impl Sink for Beaten {
    fn floor(&self) -> Equity {
        self.0
    }

    fn take(&mut self, _found: Move) {
        self.0 = Equity::MAX;
    }
}

impl<'a> Inference<'a> {
    /// `position` is from before the move, with the player to move. Any tiles on its rack are ones that it is
    /// known to have held.
    pub fn new(
        mut position: Position,
        player: &'a Player,
        seen: Seen,
        margin: Equity,
    ) -> Result<Self, String> {
        let (rules, mover) = (&player.rules, position.mover);
        if let Seen::Played { tiles, .. } = seen {
            let kept = tiles.iter().fold(position.rack(), |rack, &letter| {
                rack.without(Rack::from_iter([letter])).unwrap_or(rack)
            });
            if kept.len() + tiles.len() > RACK_SIZE {
                return Err(format!(
                    "with {} known to be on the rack, that makes more than {RACK_SIZE} tiles",
                    rules.alphabet.spell(&kept)
                ));
            }
            position.set_rack(rules, mover, kept.iter().chain(tiles.iter()).copied().collect())?;
        }
        let mut pool = vec![0; rules.alphabet.len()];
        position.bag.letters().for_each(|letter| pool[usize::from(letter)] += 1);
        let unknown = (RACK_SIZE - position.rack().len()).min(position.bag.len());
        // Which tiles these are does not matter, but the bag must be as large as it was.
        let mut full = position.rack();
        position.bag.refill(&mut full, mover);
        if matches!(seen, Seen::Exchanged(_)) && !position.can_exchange() {
            return Err(format!(
                "an exchange needs {RACK_SIZE} tiles in the bag, which had {}",
                position.in_bag()
            ));
        }
        let (mut inference, mut jobs) =
            (Self { player, position, seen, margin, pool, unknown, jobs: Vec::new() }, Vec::new());
        inference
            .draw(Rack::default(), 1, unknown.min(JOB_TILES), &mut |drawn, draws| jobs.push((drawn, draws)));
        inference.jobs = jobs;
        Ok(inference)
    }

    pub fn jobs(&self) -> u64 {
        self.jobs.len() as u64
    }

    /// Adds what these jobs find.
    pub fn run(&self, jobs: std::ops::Range<u64>, crew: Crew<'_>, findings: &mut Findings) {
        let shares = crew.share(jobs, Findings::default, |job, generator, found| {
            let (drawn, draws) = self.jobs[job as usize];
            self.draw(drawn, draws, self.unknown, &mut |drawn, draws| {
                (found.racks, found.draws) = (found.racks + 1, found.draws + draws);
                let explanation = self.explain(drawn, generator);
                found.explanations.extend(explanation.map(|[leave, exchanged]| Explanation {
                    leave,
                    exchanged,
                    draws,
                }));
            });
        });
        for share in shares {
            (findings.racks, findings.draws) = (findings.racks + share.racks, findings.draws + share.draws);
            findings.explanations.extend(share.explanations);
        }
    }

    /// Visits each way of going on from `drawn` to `size` tiles, in order, with its number of draws.
    fn draw(&self, drawn: Rack, draws: u64, size: usize, visit: &mut impl FnMut(Rack, u64)) {
        if drawn.len() == size {
            return visit(drawn, draws);
        }
        for letter in drawn.last().copied().unwrap_or(0)..self.pool.len() as Letter {
            let held = drawn.iter().filter(|&&other| other == letter).count() as u64;
            if let left @ 1.. = self.pool[usize::from(letter)] - held {
                let mut more = drawn;
                more.add(letter);
                self.draw(more, draws * left / (held + 1), size, visit);
            }
        }
    }

    /// The leave and the tiles exchanged, if no move with this rack was better by more than the margin.
    fn explain(&self, drawn: Rack, generator: &mut Generator) -> Option<[Rack; 2]> {
        let rack = self.position.rack().iter().chain(drawn.iter()).copied().collect();
        let turn = Turn { rack, ..self.player.turn(&self.position) };
        let keeping = |used| turn.value(Action::Exchange(used));
        let (used, exchanged, equity) = match self.seen {
            Seen::Played { tiles, score } => (tiles, Rack::default(), score * POINT + keeping(tiles).equity),
            Seen::Exchanged(count) => {
                let sets = (0u32..1 << rack.len()).filter(|set| set.count_ones() as usize == count);
                let best = sets
                    .map(|set| {
                        keeping((0..rack.len()).filter(|at| set >> at & 1 == 1).map(|at| rack[at]).collect())
                    })
                    .max()?;
                (best.action.used(), best.action.used(), best.equity)
            }
        };
        let mut better = Beaten(equity + self.margin + 1);
        generator.generate(&turn, &mut better);
        (better.0 != Equity::MAX).then_some([rack.without(used)?, exchanged])
    }
}
