//! How large an event is and how long it can take, before any game.

use std::time::Duration;

use super::Scheme;
use super::format::{Shard, System};
use super::pairing::{knockout, swiss};
use super::schedule::Tables;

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
        let (n, seats, set) = (entrants as u64, scheme.seats as u64, scheme.set_size() as u64);
        let each = set * u64::from(scheme.rounds);
        let tie_breaks =
            if scheme.format.system == System::Knockout { scheme.format.tie_breaks() } else { 0 };
        // For each stage: its meetings, and how many of them the busiest entrant has.
        let stages: Vec<(u64, u64)> = match scheme.format.system {
            System::RoundRobin | System::Gauntlet => {
                let tables = Tables::draw(scheme, entrants);
                vec![(tables.len() as u64, tables.most_of_one_entrant() as u64)]
            }
            System::Swiss => vec![(n / seats, 1); swiss::rounds(scheme, entrants) as usize],
            System::Ladder => vec![(n / seats, 1)],
            System::Knockout => knockout::stages(scheme.seats, entrants)
                .iter()
                .map(|stage| (stage.tables as u64, 1))
                .collect(),
        };
        let slots = (capacity.slots as u64).min(1 << 32);
        let at_once = (capacity.jobs as u64).min(n * slots / seats).max(1);
        let share = |games| scheme.format.shard.unwrap_or(Shard::WHOLE).share_of(games, set);
        let waves = |(meetings, busiest): (u64, u64), games: u64| {
            share(meetings * games).div_ceil(at_once).max(share(busiest * games).div_ceil(slots))
        };
        let play_off = set * scheme.setups as u64;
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
