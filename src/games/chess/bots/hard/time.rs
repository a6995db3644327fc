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

/// However long the bot has waited for a core, it searches this many nodes for each millisecond that it was given,
/// up to `MOST_ASSURED_NODES`. They take about a thirtieth of that time, and keep it from playing blindly.
const ASSURED_NODES_PER_MILLISECOND: u128 = 50;
const MOST_ASSURED_NODES: u128 = 2500;

pub struct TimePlan<'a> {
    timer: &'a dyn Timer,
    /// What an ordinary move should take, if time that is left over is kept.
    target: Option<Duration>,
    pub deadline: Duration,
    assured_nodes: u64,
    last_look: Duration,
    /// The longest time between two looks at the timer. On a busy machine, it is a wait for a core.
    pub longest_pause: Duration,
}

impl<'a> TimePlan<'a> {
    pub fn new(limit: TimeLimit, timer: &'a dyn Timer, longest_pause: Duration) -> Self {
        let (target, deadline) = match limit {
            TimeLimit::Move(time) => (None, time - time / 20),
            TimeLimit::Clock { left, increment, moves_to_go } => {
                let usable = left - RESERVE.min(left / 2);
                let ahead = if increment.is_zero() { MOVES_AHEAD } else { MOVES_AHEAD_WITH_INCREMENT };
                let moves = moves_to_go.map_or(ahead, |moves| moves.min(ahead.into()) as u32 + 1);
                let target = usable / moves + increment * 3 / 4;
                (Some(target), (target * 3).min(usable * 2 / 3))
            }
        };
        let assured_nodes =
            (deadline.as_millis() * ASSURED_NODES_PER_MILLISECOND).min(MOST_ASSURED_NODES) as u64;
        Self { timer, target, deadline, assured_nodes, last_look: Duration::ZERO, longest_pause }
    }

    /// Whether another pause like the longest would pass the deadline. Pauses take at most a quarter of the time.
    pub fn is_up(&mut self, nodes: u64) -> bool {
        let spent = self.timer.spent();
        let pause = spent.saturating_sub(std::mem::replace(&mut self.last_look, spent));
        self.longest_pause = self.longest_pause.max(pause).min(self.deadline / 4);
        spent == Duration::MAX || nodes >= self.assured_nodes && spent >= self.deadline - self.longest_pause
    }

    /// Whether to start another iteration, when the best move has stayed the same for `steady_iterations`.
    pub fn allows_iteration(&mut self, nodes: u64, steady_iterations: u32) -> bool {
        let percent = 110 - 12 * steady_iterations.min(5);
        !self.is_up(nodes)
            && (nodes < self.assured_nodes
                || self.target.is_none_or(|target| self.last_look < target / 100 * percent))
    }
}
