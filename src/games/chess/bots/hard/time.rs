//! Decides how long a move may take, and watches the time during its search.

use std::time::Duration;

use crate::game::bot::Timer;
use crate::games::chess::bots::player::TimeLimit;

/// A clock is planned as if this many moves were always left.
const MOVES_AHEAD: u32 = 28;
/// With an increment the clock fills again, so it can be spent sooner.
const MOVES_AHEAD_WITH_INCREMENT: u32 = 20;
/// This much of a clock, or half of it, is kept for delays that the bot cannot see.
const RESERVE: Duration = Duration::from_millis(200);

pub struct TimePlan<'a> {
    timer: &'a dyn Timer,
    /// What an ordinary move should take, if time that is left over is kept.
    target: Option<Duration>,
    pub deadline: Duration,
    last_look: Duration,
    /// The longest time between two looks at the timer. On a busy machine, it is a wait for a core.
    pub longest_pause: Duration,
}

impl<'a> TimePlan<'a> {
    pub fn new(limit: TimeLimit, timer: &'a dyn Timer, longest_pause: Duration) -> Self {
        let (target, deadline) = match limit {
            TimeLimit::Move(time) => (None, time - time / 10),
            TimeLimit::Clock { left, increment, moves_to_go } => {
                let usable = left - RESERVE.min(left / 2);
                let ahead = if increment.is_zero() { MOVES_AHEAD } else { MOVES_AHEAD_WITH_INCREMENT };
                let moves = moves_to_go.map_or(ahead, |moves| moves.min(ahead.into()) as u32 + 1);
                let target = usable / moves + increment * 3 / 4;
                (Some(target), (target * 3).min(usable * 2 / 3))
            }
        };
        Self { timer, target, deadline, last_look: Duration::ZERO, longest_pause }
    }

    /// Whether another pause like the longest would pass the deadline. Pauses take at most half of the time away.
    pub fn is_up(&mut self) -> bool {
        let spent = self.timer.spent();
        let pause = spent.saturating_sub(std::mem::replace(&mut self.last_look, spent));
        self.longest_pause = self.longest_pause.max(pause).min(self.deadline / 2);
        spent >= self.deadline - self.longest_pause
    }

    /// Whether to start another iteration, when the best move has stayed the same for `steady_iterations`.
    pub fn allows_iteration(&mut self, steady_iterations: u32) -> bool {
        let percent = 110 - 12 * steady_iterations.min(5);
        !self.is_up() && self.target.is_none_or(|target| self.last_look < target / 100 * percent)
    }
}
