//! Games between two players who each make the move that is best at first sight.

use std::ops::Range;

use super::{Crew, Tally};
use crate::games::crossword::engine::{Generator, Move, Player, Position, Wins};
use crate::util::random::{Random, derive_seed};

/// The widest swing from a position to the end that a win table tells apart.
const SWING_LIMIT: i32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// The first player's wins, losses and ties.
    pub outcomes: [u64; 3],
    /// The games in which it moved first.
    pub firsts: u64,
    pub scores: [Tally; 2],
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
        self.scores.iter_mut().zip(scores).for_each(|(tally, score)| tally.add(score));
    }

    fn merge(&mut self, more: Self) {
        self.outcomes.iter_mut().zip(more.outcomes).for_each(|(own, more)| *own += more);
        self.firsts += more.firsts;
        self.scores.iter_mut().zip(more.scores).for_each(|(own, more)| own.merge(more));
    }
}

/// Game `number` of a seed's series, with `players` in the order of play. Returns their scores.
pub(super) fn play_game(
    players: [&Player; 2],
    [seed, number]: [u64; 2],
    generator: &mut Generator,
    mut watch: impl FnMut(&Position, &Move, &mut Generator),
) -> [i32; 2] {
    let mut random = Random::new(derive_seed(&[seed, number]));
    let mut game = Position::dealt(&players[0].rules, &mut random);
    while !game.is_over {
        let (player, next) = (players[game.mover], players[1 - game.mover]);
        let best = generator.best(&player.turn(&game));
        watch(&game, &best, generator);
        player.hand_over(next, &mut game, &best, &mut random);
    }
    game.scores
}

pub struct Series<'a> {
    pub players: [&'a Player; 2],
    pub seed: u64,
    /// Whether each bag is played twice, with each player first. If not, they take turns to start.
    pub in_pairs: bool,
}

impl Series<'_> {
    /// Adds these games or pairs to the `results` of all, and to those of the pairs in which the two ever
    /// chose differently.
    pub fn play(&self, numbers: Range<u64>, crew: Crew<'_>, results: &mut [Results; 2]) {
        let shares = crew.share(numbers, <[Results; 2]>::default, |number, generator, [all, divergent]| {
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
        shares
            .into_iter()
            .for_each(|share| results.iter_mut().zip(share).for_each(|(own, more)| own.merge(more)));
    }

    /// Adds these games to `swings`.
    pub fn watch_swings(&self, numbers: Range<u64>, crew: Crew<'_>, swings: &mut Swings) {
        let shares = crew.share(numbers, Swings::default, |number, generator, swings| {
            let (mut seen, first) = (Vec::new(), number as usize % 2);
            let players = [self.players[first], self.players[1 - first]];
            let scores = play_game(players, [self.seed, number], generator, |game, _, _| {
                seen.push((game.mover, game.spread(), game.unseen()))
            });
            for (mover, spread, unseen) in seen {
                swings.row(unseen)[Swings::column(scores[mover] - scores[1 - mover] - spread)] += 1;
            }
        });
        for (unseen, counts) in shares.iter().flat_map(|share| share.0.iter().enumerate()) {
            swings.row(unseen).iter_mut().zip(counts).for_each(|(own, more)| *own += more);
        }
    }
}

/// For each number of unseen tiles, how often the mover went on to gain each number of points.
#[derive(Default)]
pub struct Swings(Vec<Vec<u64>>);

impl Swings {
    /// A number of unseen tiles that came up less often than this, such as 92, borrows from its neighbours.
    const FEWEST: u64 = 2000;

    fn row(&mut self, unseen: usize) -> &mut [u64] {
        self.0.resize_with(self.0.len().max(unseen + 1), || vec![0; Self::column(SWING_LIMIT) + 1]);
        &mut self.0[unseen]
    }

    fn column(swing: i32) -> usize {
        (swing.clamp(-SWING_LIMIT, SWING_LIMIT) + SWING_LIMIT) as usize
    }

    pub fn wins(&self) -> Wins {
        let around = |unseen: usize, reach: usize| {
            self.0.iter().take(unseen + reach + 1).skip(unseen.saturating_sub(reach))
        };
        let pool = |unseen| {
            let has_enough = |&reach: &usize| around(unseen, reach).flatten().sum::<u64>() >= Self::FEWEST;
            let reach = (0..self.0.len()).find(has_enough).unwrap_or(self.0.len());
            Vec::from_iter(
                (0..=Self::column(SWING_LIMIT))
                    .map(|column| around(unseen, reach).map(|row| row[column]).sum::<u64>()),
            )
        };
        let pools: Vec<_> = (0..self.0.len().max(1)).map(pool).collect();
        Wins::new(pools.len(), |spread, unseen| {
            let (counts, tie) = (&pools[unseen], Self::column(-spread));
            let halves = 2 * counts[tie + 1..].iter().sum::<u64>() + counts[tie];
            (halves as f64 / 2.0 / counts.iter().sum::<u64>().max(1) as f64) as f32
        })
    }
}
