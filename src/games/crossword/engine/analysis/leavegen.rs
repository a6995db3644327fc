//! Learns leave values from self-play, a generation at a time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicUsize};

use super::Workers;
use super::autoplay::play_game;
use crate::games::crossword::engine::{Equity, Leaves, Move, Player, RACK_SIZE, Rack, Ranks, Turn};
use crate::util::random::{Random, derive_seed};

/// This limits the number of full racks, and so the memory that their sums take.
const RACK_LIMIT: usize = 100_000_000;
/// How many rare racks are tried on each live board.
const FORCED_A_TURN: usize = 8;

/// A generation averages the best equity of each full rack, under the leave values of the generation before.
pub struct Generation {
    player: Player,
    ranks: Ranks,
    target: u32,
    seed: u64,
    /// Both are indexed by a rack's number among the full racks.
    sums: Vec<AtomicI64>,
    counts: Vec<AtomicU32>,
    /// The racks that were short of the target when last checked, in random order. `next_rare` is the next to try.
    rare: Vec<Rack>,
    next_rare: AtomicUsize,
    short: AtomicUsize,
    pub racks: usize,
    pub games: u64,
}

impl Generation {
    pub fn new(player: Player, target: u32, seed: u64) -> Result<Self, String> {
        let ranks = Ranks::new(&player.rules.alphabet);
        let numbers = ranks.of_size(RACK_SIZE).len();
        if numbers > RACK_LIMIT {
            return Err(format!("{} kinds of tile make too many racks", player.rules.alphabet.len()));
        }
        let mut rare = Vec::new();
        player.rules.alphabet.each_rack(RACK_SIZE, &mut |rack| rare.extend(rack.is_full().then_some(rack)));
        Random::new(seed).shuffle(&mut rare);
        Ok(Self {
            player: Player { uses_equity: true, ..player },
            ranks,
            target,
            seed,
            sums: std::iter::repeat_with(AtomicI64::default).take(numbers).collect(),
            counts: std::iter::repeat_with(AtomicU32::default).take(numbers).collect(),
            next_rare: AtomicUsize::new(0),
            short: AtomicUsize::new(rare.len()),
            racks: rare.len(),
            rare,
            games: 0,
        })
    }

    /// How many racks have yet to reach the target.
    pub fn short(&self) -> usize {
        self.short.load(Relaxed)
    }

    fn number(&self, rack: Rack) -> usize {
        self.ranks.of(rack) - self.ranks.of_size(RACK_SIZE).start
    }

    fn record(&self, rack: Rack, equity: Equity) {
        let number = self.number(rack);
        self.sums[number].fetch_add(equity.into(), Relaxed);
        if self.counts[number].fetch_add(1, Relaxed) + 1 == self.target {
            self.short.fetch_sub(1, Relaxed);
        }
    }

    fn is_short(&self, rack: Rack) -> bool {
        self.counts[self.number(rack)].load(Relaxed) < self.target
    }

    /// Plays up to `games` more games. From game `force_from` on, rare racks are also tried on their boards.
    pub fn play(&mut self, games: u64, force_from: u64, workers: Workers<'_>) {
        if self.short() < self.rare.len() / 2 {
            self.rare = self.rare.iter().copied().filter(|&rack| self.is_short(rack)).collect();
        }
        let should_stop = || self.short() == 0 || (workers.should_stop)();
        let numbers = self.games..self.games + games;
        let played = Workers { should_stop: &should_stop, ..workers }.run_jobs(
            numbers,
            || 0,
            |number, generator, played| {
                *played += 1;
                play_game([&self.player; 2], [self.seed, number], generator, |game, best, generator| {
                    // With the bag empty, leaves count for nothing.
                    if game.in_bag() == 0 {
                        return;
                    }
                    // A rack that can only pass has gained nothing, however a pass is ranked.
                    let worth = |best: Move| if best == Move::PASS { 0 } else { best.equity };
                    self.record(game.rack(), worth(*best));
                    if number < force_from {
                        return;
                    }
                    let first = self.next_rare.fetch_add(FORCED_A_TURN, Relaxed);
                    let rare = (first..first + FORCED_A_TURN)
                        .filter_map(|at| self.rare.get(at.checked_rem(self.rare.len())?));
                    for &rack in rare.filter(|&&rack| self.is_short(rack)) {
                        self.record(rack, worth(generator.best(&Turn { rack, ..self.player.turn(game) })));
                    }
                });
            },
        );
        self.games += played.iter().sum::<u64>();
    }

    /// A leave's value is the mean equity of the racks that can be drawn to it, less the mean of all racks.
    pub fn leaves(&self) -> Leaves {
        let alphabet = &self.player.rules.alphabet;
        let (tiles, full) = (
            alphabet.letters().map(|letter| alphabet.count(letter)).sum::<usize>(),
            self.ranks.of_size(RACK_SIZE),
        );
        let rack_means = self
            .sums
            .iter()
            .zip(&self.counts)
            .map(|(sum, count)| sum.load(Relaxed) as f64 / f64::from(count.load(Relaxed).max(1)));
        let mut means: Vec<f32> =
            std::iter::repeat_n(0.0, full.start).chain(rack_means.map(|mean| mean as f32)).collect();
        // A leave's mean is the mean of the leaves that are one tile longer, weighted by the chance of that tile.
        let mut work_out = |leave: Rack| {
            let after = |letter| {
                let (left, mut longer) =
                    (alphabet.count(letter) - leave.iter().filter(|&&held| held == letter).count(), leave);
                longer.add(letter);
                left as f32 * means[self.ranks.of(longer)]
            };
            means[self.ranks.of(leave)] =
                alphabet.letters().map(after).sum::<f32>() / (tiles - leave.len()) as f32;
        };
        for size in (1..RACK_SIZE).rev() {
            alphabet.each_rack(size, &mut |leave| {
                if leave.len() == size {
                    work_out(leave)
                }
            });
        }
        work_out(Rack::default());
        let mut leaves = Leaves::new(alphabet);
        alphabet.each_rack(RACK_SIZE - 1, &mut |leave| {
            leaves.set(leave, (means[self.ranks.of(leave)] - means[0]).round() as Equity)
        });
        leaves
    }

    /// Starts the next generation, which plays with these `leaves`.
    pub fn next(&self, leaves: Leaves, target: u32) -> Result<Self, String> {
        Self::new(
            Player { leaves: Arc::new(leaves), ..self.player.clone() },
            target,
            derive_seed(&[self.seed]),
        )
    }

    /// Writes what `resume` needs: the seed, the number of games, the leave values in use, and the sums.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes: Vec<_> = [self.seed, self.games].into_iter().flat_map(u64::to_le_bytes).collect();
        self.player.rules.alphabet.each_rack(RACK_SIZE - 1, &mut |leave| {
            bytes.extend(self.player.leaves.value(leave).to_le_bytes())
        });
        for (sum, count) in self.sums.iter().zip(&self.counts) {
            bytes.extend(sum.load(Relaxed).to_le_bytes());
            bytes.extend(count.load(Relaxed).to_le_bytes());
        }
        bytes
    }

    /// Returns `None` if the bytes are not what `save` gave for these tiles.
    pub fn resume(player: Player, target: u32, mut bytes: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        let [seed, games] = [take(&mut bytes)?, take(&mut bytes)?].map(u64::from_le_bytes);
        let mut leaves = Leaves::new(&player.rules.alphabet);
        player.rules.alphabet.each_rack(RACK_SIZE - 1, &mut |leave| {
            leaves.set(leave, take(&mut bytes).map_or(0, Equity::from_le_bytes))
        });
        let mut resumed =
            Self { games, ..Self::new(Player { leaves: Arc::new(leaves), ..player }, target, seed).ok()? };
        for (sum, count) in resumed.sums.iter_mut().zip(&mut resumed.counts) {
            (*sum, *count) =
                (i64::from_le_bytes(take(&mut bytes)?).into(), u32::from_le_bytes(take(&mut bytes)?).into());
        }
        resumed.short = resumed.rare.iter().filter(|&&rack| resumed.is_short(rack)).count().into();
        bytes.is_empty().then_some(resumed)
    }
}
