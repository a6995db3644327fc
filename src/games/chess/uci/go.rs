//! The limits of one search: the `go` command, and when an engine has run past them.

use std::time::Duration;

use super::info::Info;
use crate::game::clock::Limit;
use crate::game::protocol::GameStep;
use crate::game::{AgentSettings, Seat};

/// Adds the limits for the `turn` of `seat` to a `go` command.
pub fn write_limits(text: &mut String, settings: &AgentSettings, limit: Limit, turn: GameStep, seat: Seat) {
    let mut add = |key: &str, value: u64| text.extend([key, itoa::Buffer::new().format(value)]);
    // Some engines read a time of zero as no limit at all.
    let millis = |time: Duration| (time.as_millis() as u64).max(1);
    match (limit, turn) {
        _ if settings.untimed => {}
        (Limit::PerMove { time }, _) => add(" movetime ", millis(time)),
        (_, GameStep::Turn { own_time, other_time, other_increment, moves_to_go }) => {
            let mut clocks = [(other_time, other_increment); 2];
            clocks[seat] = (own_time, limit.increment());
            let [(wtime, winc), (btime, binc)] = clocks;
            add(" wtime ", millis(wtime));
            add(" btime ", millis(btime));
            for (key, increment) in [(" winc ", winc), (" binc ", binc)] {
                if !increment.is_zero() {
                    add(key, millis(increment));
                }
            }
            moves_to_go.inspect(|&moves| add(" movestogo ", moves.into()));
        }
        _ => {}
    }
    settings.depth.inspect(|&depth| add(" depth ", depth.into()));
    settings.nodes.inspect(|&nodes| add(" nodes ", nodes));
}

/// Given several limits, some engines heed only one. What they report shows that they have run past another.
#[derive(Default)]
pub struct Overrun {
    after_ms: Option<u64>,
    after_nodes: Option<u64>,
    has_happened: bool,
}

impl Overrun {
    /// For a turn with `own_time` on the clock. The engine's reports include the time that it has `pondered_ms`.
    pub fn new(settings: &AgentSettings, limit: Limit, own_time: Duration, pondered_ms: u64) -> Self {
        let after_ms = (settings.depth.is_some() || settings.nodes.is_some()).then(|| {
            let time = match limit {
                Limit::PerMove { time } => time,
                Limit::PerGame { increment, .. } => (own_time / 20 + increment).min(own_time / 2),
            };
            (time.as_millis() as u64).saturating_add(pondered_ms)
        });
        let after_nodes = settings.nodes.map(|nodes| nodes.saturating_mul(2).max(1000));
        Self { after_ms, after_nodes, has_happened: false }
    }

    /// Whether `info` is the first report that is past a limit.
    pub fn begins_with(&mut self, info: &Info) -> bool {
        let is_past = |count: Option<u64>, limit: Option<u64>| limit.is_some() && count > limit;
        let begins = !self.has_happened
            && (is_past(info.time_ms, self.after_ms) || is_past(info.nodes, self.after_nodes));
        self.has_happened |= begins;
        begins
    }

    /// What to try, for an engine that had both kinds of limit and ran out of time.
    pub fn remedy(&self, settings: &AgentSettings) -> Option<&'static str> {
        (self.after_ms.is_some() && !settings.untimed).then_some(
            "Some engines ignore their time once they are given a depth or nodes; give only one kind of limit",
        )
    }
}
