//! How large an event is and how long it can take, before any game.

use std::time::Duration;

use super::Scheme;
use super::format::{Shard, System};
use super::pairing::swiss;

pub struct Forecast {
    /// The number of games if no tie is played off. On a ladder, it counts one round.
    pub games: u64,
    pub most_games: u64,
    /// How many rounds or stages must follow one another.
    pub stages: u32,
    pub at_once: u64,
    pub longest: Duration,
}

/// How many games can be played at once: in all, and by one entrant.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub jobs: usize,
    pub slots: usize,
}

impl Forecast {
    pub fn new(scheme: &Scheme, entrants: usize, capacity: Capacity, longest_game: Duration) -> Self {
        let (n, each) = (entrants as u64, 2 * u64::from(scheme.rounds));
        let challengers = (scheme.format.challengers() as u64).min(n);
        let tie_breaks =
            if scheme.format.system == System::Knockout { scheme.format.tie_breaks() } else { 0 };
        // For each stage: its meetings, and how many of them the busiest entrant has.
        let stages: Vec<(u64, u64)> = match scheme.format.system {
            System::RoundRobin => vec![(n * (n - 1) / 2, n - 1)],
            System::Gauntlet => {
                vec![(challengers * (challengers - 1) / 2 + challengers * (n - challengers), n - 1)]
            }
            System::Swiss => vec![(n / 2, 1); swiss::rounds(scheme, entrants) as usize],
            System::Ladder => vec![(n / 2, 1)],
            System::Knockout => {
                let halves = (0..n.next_power_of_two().ilog2()).map(|stage| 1 << stage);
                halves.map(|ties: u64| (ties.min(n - ties), 1)).collect()
            }
        };
        let slots = (capacity.slots as u64).min(1 << 32);
        let at_once = (capacity.jobs as u64).min(n * slots / 2);
        let share = |games| scheme.format.shard.unwrap_or(Shard::WHOLE).share_of(games);
        let waves = |(meetings, busiest): (u64, u64), games: u64| {
            share(meetings * games).div_ceil(at_once).max(share(busiest * games).div_ceil(slots))
        };
        let play_off = 2 * scheme.setups as u64;
        let all_waves: u64 = stages
            .iter()
            .map(|&stage| waves(stage, each) + u64::from(tie_breaks) * waves(stage, play_off))
            .sum();
        let meetings: u64 = stages.iter().map(|(meetings, _)| meetings).sum();
        Self {
            games: share(meetings * each),
            most_games: share(meetings * (each + u64::from(tie_breaks) * play_off)),
            stages: stages.len() as u32,
            at_once: stages
                .iter()
                .map(|&stage| share(stage.0 * each).div_ceil(waves(stage, each).max(1)))
                .max()
                .unwrap_or(0),
            longest: Duration::try_from_secs_f64(longest_game.as_secs_f64() * all_waves as f64)
                .unwrap_or(Duration::MAX),
        }
    }
}
