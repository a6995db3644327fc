//! Plays games between two static players.

use std::ops::Range;

use super::{Stats, Workers};
use crate::games::crossword::engine::{Generator, Move, Player, Position, WinTable};
use crate::util::random::{Random, derive_seed};

/// A swing is the change in spread from a position to the end of the game. Larger swings count as this one.
const SWING_LIMIT: i32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// The first player's wins, losses and ties.
    pub outcomes: [u64; 3],
    /// The games in which it moved first.
    pub firsts: u64,
    pub scores: [Stats; 2],
}

impl Results {
    pub fn games(&self) -> u64 {
        self.scores[0].count
    }

    /// The first player's share of the points.
    pub fn rate(&self) -> f64 {
        (self.outcomes[0] as f64 + self.outcomes[2] as f64 / 2.0) / self.games().max(1) as f64
    }

    fn add(&mut self, scores: [i32; 2], is_first: bool) {
        self.outcomes[if scores[0] == scores[1] { 2 } else { usize::from(scores[0] < scores[1]) }] += 1;
        self.firsts += u64::from(is_first);
        self.scores.iter_mut().zip(scores).for_each(|(stats, score)| stats.add(score));
    }

    fn merge(&mut self, more: Self) {
        self.outcomes.iter_mut().zip(more.outcomes).for_each(|(own, more)| *own += more);
        self.firsts += more.firsts;
        self.scores.iter_mut().zip(more.scores).for_each(|(own, more)| own.merge(more));
    }
}

/// Plays game `number` of a seed, with the `players` in their order of play, and returns their scores.
pub(super) fn play_game(
    players: [&Player; 2],
    [seed, number]: [u64; 2],
    generator: &mut Generator,
    mut on_move: impl FnMut(&Position, &Move, &mut Generator),
) -> [i32; 2] {
    let mut random = Random::new(derive_seed(&[seed, number]));
    let mut game = Position::dealt(&players[0].rules, &mut random);
    while !game.is_over {
        let (player, next) = (players[game.mover], players[1 - game.mover]);
        let best = generator.best(&player.turn(&game));
        on_move(&game, &best, generator);
        player.play_for_next(next, &mut game, &best, &mut random);
    }
    game.scores
}

pub struct Autoplay<'a> {
    pub players: [&'a Player; 2],
    pub seed: u64,
    /// Whether each bag is played twice, with each player first. If not, they take turns to start.
    pub in_pairs: bool,
}

impl Autoplay<'_> {
    /// Plays these games or pairs. `results[0]` counts all, and `results[1]` the pairs whose moves ever differed.
    pub fn play(&self, numbers: Range<u64>, workers: Workers<'_>, results: &mut [Results; 2]) {
        let partials =
            workers.run_jobs(numbers, <[Results; 2]>::default, |number, generator, [all, divergent]| {
                let mut play = |first: usize| {
                    let (players, mut moves) =
                        ([self.players[first], self.players[1 - first]], Vec::with_capacity(32));
                    let mut scores = play_game(players, [self.seed, number], generator, |_, played, _| {
                        moves.push(played.action)
                    });
                    scores.rotate_left(first);
                    all.add(scores, first == 0);
                    (scores, moves)
                };
                if !self.in_pairs {
                    play(number as usize % 2);
                } else if let [(one, moves), (other, other_moves)] = [0, 1].map(play)
                    && moves != other_moves
                {
                    divergent.add(one, true);
                    divergent.add(other, false);
                }
            });
        partials
            .into_iter()
            .for_each(|partial| results.iter_mut().zip(partial).for_each(|(own, more)| own.merge(more)));
    }

    /// Plays these games, and counts the swing from each of their positions.
    pub fn count_swings(&self, numbers: Range<u64>, workers: Workers<'_>, swings: &mut Swings) {
        let partials = workers.run_jobs(numbers, Swings::default, |number, generator, swings| {
            let (mut seen, first) = (Vec::new(), number as usize % 2);
            let players = [self.players[first], self.players[1 - first]];
            let scores = play_game(players, [self.seed, number], generator, |game, _, _| {
                seen.push((game.mover, game.spread(), game.unseen()))
            });
            for (mover, spread, unseen) in seen {
                swings.row(unseen)[Swings::column(scores[mover] - scores[1 - mover] - spread)] += 1;
            }
        });
        for (unseen, counts) in partials.iter().flat_map(|partial| partial.0.iter().enumerate()) {
            swings.row(unseen).iter_mut().zip(counts).for_each(|(own, more)| *own += more);
        }
    }
}

/// For each number of unseen tiles, how often the mover went on to gain each number of points.
#[derive(Default)]
pub struct Swings(Vec<Vec<u64>>);

impl Swings {
    /// A number of unseen tiles with fewer samples than this, such as 92, is pooled with its neighbours.
    const MIN_SAMPLES: u64 = 2000;

    fn row(&mut self, unseen: usize) -> &mut [u64] {
        self.0.resize_with(self.0.len().max(unseen + 1), || vec![0; Self::column(SWING_LIMIT) + 1]);
        &mut self.0[unseen]
    }

    fn column(swing: i32) -> usize {
        (swing.clamp(-SWING_LIMIT, SWING_LIMIT) + SWING_LIMIT) as usize
    }

    pub fn wins(&self) -> WinTable {
        let around = |unseen: usize, reach: usize| {
            self.0.iter().take(unseen + reach + 1).skip(unseen.saturating_sub(reach))
        };
        let pool = |unseen| {
            let has_enough =
                |&reach: &usize| around(unseen, reach).flatten().sum::<u64>() >= Self::MIN_SAMPLES;
            let reach = (0..self.0.len()).find(has_enough).unwrap_or(self.0.len());
            Vec::from_iter(
                (0..=Self::column(SWING_LIMIT))
                    .map(|column| around(unseen, reach).map(|row| row[column]).sum::<u64>()),
            )
        };
        let pools: Vec<_> = (0..self.0.len().max(1)).map(pool).collect();
        WinTable::new(pools.len(), |spread, unseen| {
            let (counts, tie) = (&pools[unseen], Self::column(-spread));
            let halves = 2 * counts[tie + 1..].iter().sum::<u64>() + counts[tie];
            (halves as f64 / 2.0 / counts.iter().sum::<u64>().max(1) as f64) as f32
        })
    }
}
