//! How long a client tries to reach the server, and what it tells its user meanwhile.

use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::Instant;

use crate::util::text::seconds;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy)]
pub struct RetryLimits {
    /// This applies to the first connection, where the address may simply be wrong.
    pub first: Duration,
    /// This applies after a drop, when the hall may be waiting for this client.
    pub again: Duration,
    /// This applies after a drop, while the server's machine refuses connections. The server may be restarting, but the
    /// event may also have ended without this client.
    pub while_stopped: Duration,
}

impl RetryLimits {
    pub const USUAL: Self =
        Self { first: MINUTE, again: Duration::from_secs(6 * HOUR.as_secs()), while_stopped: HOUR };

    pub fn of(wait: Duration) -> Self {
        Self { first: wait, again: wait, while_stopped: wait }
    }
}

/// An attempt that failed in a way that may be temporary.
pub struct FailedAttempt {
    pub why: String,
    /// The machine answered, and nothing listens on the port.
    pub is_stopped: bool,
}

/// One stretch of time without the server.
pub struct Outage {
    limits: RetryLimits,
    address: String,
    was_welcomed: bool,
    began: Instant,
    stopped_since: Option<Instant>,
    last_notice: Option<Instant>,
}

impl Outage {
    pub fn new(limits: RetryLimits, address: String, was_welcomed: bool) -> Self {
        Self { limits, address, was_welcomed, began: Instant::now(), stopped_since: None, last_notice: None }
    }

    /// How much longer the server is to be tried.
    pub fn left(&self) -> Duration {
        let RetryLimits { first, again, while_stopped } = self.limits;
        let left = if self.was_welcomed { again } else { first }.saturating_sub(self.began.elapsed());
        match self.stopped_since {
            Some(since) => left.min(while_stopped.saturating_sub(since.elapsed())),
            None => left,
        }
    }

    /// Records a failed attempt. Returns what to tell the user, or an error if it is time to give up.
    pub fn note(&mut self, FailedAttempt { why, is_stopped }: FailedAttempt) -> Result<Option<String>> {
        let (now, is_stopped) = (Instant::now(), is_stopped && self.was_welcomed);
        let has_just_stopped = is_stopped && self.stopped_since.is_none();
        self.stopped_since = is_stopped.then(|| self.stopped_since.unwrap_or(now));
        let (address, left) = (&self.address, self.left());
        if left.is_zero() && self.was_welcomed {
            bail!(
                "no server answered at {address} within {} ({why}); if the event is over, your results \
                 stand, and if not, the same command takes your place again",
                rounded(self.began.elapsed())
            );
        } else if left.is_zero() {
            let wait = seconds(self.limits.first);
            bail!(
                "no server answered at {address} within {wait} ({why}); check the address, or raise --wait"
            );
        }
        let is_due = self.last_notice.is_none_or(|said| self.was_welcomed && now - said >= MINUTE);
        if !is_due && !has_just_stopped {
            return Ok(None);
        }
        self.last_notice = Some(now);
        let left = rounded(left);
        Ok(Some(if !self.was_welcomed {
            format!("no server at {address} yet ({why}); trying for up to {}", seconds(self.limits.first))
        } else if is_stopped {
            format!(
                "the server at {address} is not running. In case it is being restarted, this client tries \
                 for another {left}. If the event is over, your results stand: press Ctrl-C"
            )
        } else {
            format!("cannot reach the server at {address} ({why}); trying for another {left}")
        }))
    }
}

/// A length of time, rounded to the unit that a person would use.
pub fn rounded(time: Duration) -> String {
    match (time.as_secs_f64().round() as u64, (time.as_secs() + 30) / 60) {
        (seconds @ ..120, _) => format!("{seconds} s"),
        (_, minutes @ ..120) => format!("{minutes} minutes"),
        (_, minutes) => format!("{} hours", (minutes + 30) / 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries once a second. Returns the seconds until the client gives up, and how often it spoke.
    async fn retry(limits: RetryLimits, was_welcomed: bool, is_stopped: impl Fn(u64) -> bool) -> (u64, u64) {
        let mut outage = Outage::new(limits, "hall:1235".to_owned(), was_welcomed);
        let (mut second, mut words) = (0, 0);
        while let Ok(word) =
            outage.note(FailedAttempt { why: "no route".to_owned(), is_stopped: is_stopped(second) })
        {
            tokio::time::advance(Duration::from_secs(1)).await;
            (second, words) = (second + 1, words + u64::from(word.is_some()));
        }
        (second, words)
    }

    #[tokio::test(start_paused = true)]
    async fn a_welcomed_client_tries_for_hours_and_says_so_every_minute() {
        assert_eq!(retry(RetryLimits::USUAL, true, |_| false).await, (6 * 3600, 6 * 60));
        assert_eq!(retry(RetryLimits::USUAL, true, |_| true).await, (3600, 60));
        assert_eq!(retry(RetryLimits::USUAL, true, |second| second >= 7200).await.0, 7200 + 3600);
        assert_eq!(retry(RetryLimits::USUAL, true, |second| second < 3000).await.0, 6 * 3600);
    }

    #[tokio::test(start_paused = true)]
    async fn the_first_connection_and_a_given_wait_are_not_stretched() {
        for is_stopped in [false, true] {
            assert_eq!(retry(RetryLimits::USUAL, false, |_| is_stopped).await, (60, 1));
            for wait in [5, 9000] {
                let limits = RetryLimits::of(Duration::from_secs(wait));
                assert_eq!(retry(limits, true, |_| is_stopped).await.0, wait);
            }
        }
    }
}
