//! The work and the time that one try may take.

use std::time::Duration;

use crate::game::bot::Timer;

/// A search ends with whichever runs out first.
pub struct Budget<'a> {
    playouts: u64,
    played: u64,
    /// These two are readings of the timer.
    start: Duration,
    end: Duration,
    timer: &'a dyn Timer,
}

impl<'a> Budget<'a> {
    pub fn new(playouts: u64, time: Duration, timer: &'a dyn Timer) -> Self {
        Self { playouts, played: 0, start: Duration::ZERO, end: time, timer }
    }

    /// Whether this share of the time has gone.
    pub fn has_spent(&self, share: f64) -> bool {
        self.timer.spent() >= self.start + (self.end - self.start).mul_f64(share)
    }

    /// Takes a share of the playouts and of the time that are left.
    pub fn part(&mut self, share: f64) -> Self {
        let left = self.playouts - self.played;
        let playouts = left.min((left as f64 * share) as u64);
        self.played += playouts;
        let start = self.timer.spent().min(self.end);
        Self { playouts, played: 0, start, end: start + (self.end - start).mul_f64(share), timer: self.timer }
    }

    /// Counts one more playout, if there is room for it.
    pub fn allows_playout(&mut self) -> bool {
        let has_room = self.played < self.playouts && self.timer.spent() < self.end;
        self.played += u64::from(has_room);
        has_room
    }
}
