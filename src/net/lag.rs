//! Decides how much of a slow reply is blamed on the network and not on the agent.
//!
//! A client reports its agent's thinking time, and the difference from what the server measured is
//! credited from three bounded accounts: the usual round trip, jitter, and outages that the
//! server itself saw.

use std::collections::VecDeque;
use std::time::Duration;

use crate::util::hall_clock::Moment;
use crate::util::text::seconds;

/// These limit the round-trip credit for one reply, and for one game.
const ROUND_TRIP_LIMIT: Duration = Duration::from_millis(500);
const ROUND_TRIPS_LIMIT: Duration = Duration::from_secs(120);
/// This limits the credit in one game that rests only on the client's report.
const JITTER_LIMIT: Duration = Duration::from_secs(2);
/// Pings go out every second, so a longer gap between answers is an outage.
const OUTAGE_AFTER: Duration = Duration::from_millis(1500);
/// A game is flagged if more than this was claimed with only the client's report to support it.
const FLAG_ABOVE: Duration = Duration::from_secs(1);
/// Outages happen to anyone, but a client whose link fails so often is flagged for them too.
const FLAG_FROM_OUTAGE: u32 = 3;
const NOTE_LIMIT: usize = 64;

/// What the server has itself seen of a client's connection.
#[derive(Debug, Default)]
pub struct ConnectionHealth {
    /// The last two round trips, the newest first.
    round_trips: [Duration; 2],
    last_contact: Moment,
    pub has_answered: bool,
    /// The connection has been lost since the last contact.
    broken: bool,
    past_outages: Duration,
    outage_count: u32,
    notes: VecDeque<(Moment, String)>,
}

impl ConnectionHealth {
    pub fn new(now: Moment) -> Self {
        Self { last_contact: now, ..Self::default() }
    }

    /// Notes that a ping was answered. Returns whether that ends an outage.
    pub fn contact(&mut self, pinged: Moment, now: Moment) -> bool {
        let was_in_outage = self.is_in_outage(now);
        if was_in_outage {
            self.outage_count += 1;
        } else {
            self.round_trips = [now - pinged, self.round_trips[0]];
        }
        self.past_outages += self.current_outage(now);
        (self.last_contact, self.has_answered, self.broken) = (now, true, false);
        was_in_outage
    }

    /// Counts the link as down until the next contact, and returns the time of the last.
    pub fn lose(&mut self) -> Moment {
        self.broken = true;
        self.last_contact
    }

    pub fn note(&mut self, now: Moment, text: String) {
        if self.notes.len() == NOTE_LIMIT {
            self.notes.pop_front();
        }
        self.notes.push_back((now, text));
    }

    pub fn notes_since(&self, start: Moment) -> Vec<(Moment, String)> {
        self.notes.iter().filter(|(at, _)| *at >= start).cloned().collect()
    }

    pub fn is_in_outage(&self, now: Moment) -> bool {
        self.broken || now - self.last_contact > OUTAGE_AFTER
    }

    fn current_outage(&self, now: Moment) -> Duration {
        if self.is_in_outage(now) { now - self.last_contact } else { Duration::ZERO }
    }

    /// The length of all outages so far.
    pub fn outages(&self, now: Moment) -> Duration {
        self.past_outages + self.current_outage(now)
    }

    /// What a reply may usually be late by.
    pub fn round_trip(&self) -> Duration {
        let measured = self.round_trips[0].max(self.round_trips[1]);
        (measured + measured / 4 + Duration::from_millis(10)).min(ROUND_TRIP_LIMIT)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Credit {
    round_trips: Duration,
    outages: Duration,
    jitter: Duration,
    /// This time was claimed, but not credited.
    refused: Duration,
}

/// One seat's credit in one game.
#[derive(Debug)]
pub struct LagAccount {
    outage_limit: Duration,
    /// The credit for the replies before the one that is awaited.
    settled: Credit,
    /// The same, plus the credit for the awaited reply according to the latest report.
    current: Credit,
}

impl LagAccount {
    pub fn new(outage_limit: Duration) -> Self {
        Self { outage_limit, settled: Credit::default(), current: Credit::default() }
    }

    /// Moves on to the next reply.
    pub fn settle(&mut self) {
        self.settled = self.current;
    }

    /// The most that the awaited reply could be credited.
    pub fn most(&self) -> Duration {
        ROUND_TRIP_LIMIT + (JITTER_LIMIT - self.settled.jitter) + (self.outage_limit - self.settled.outages)
    }

    /// Returns the time to charge for a reply that took `elapsed` at the server and `claimed` at the client.
    pub fn charge(
        &mut self,
        elapsed: Duration,
        claimed: Duration,
        round_trip: Duration,
        outage: Duration,
    ) -> Duration {
        let mut lag = elapsed.saturating_sub(claimed);
        let mut draw = |used: Duration, limit: Duration, at_most: Duration| {
            let drawn = lag.min(at_most).min(limit - used);
            lag -= drawn;
            used + drawn
        };
        self.current = Credit {
            round_trips: draw(self.settled.round_trips, ROUND_TRIPS_LIMIT, round_trip),
            outages: draw(self.settled.outages, self.outage_limit, outage),
            jitter: draw(self.settled.jitter, JITTER_LIMIT, JITTER_LIMIT),
            refused: self.settled.refused + lag,
        };
        claimed + lag
    }

    /// Ends the game's account. Returns a summary, and whether the game should be flagged.
    pub fn close(&mut self, health: &ConnectionHealth) -> (String, bool) {
        let Credit { round_trips, outages, jitter, refused } = self.current;
        *self = Self::new(self.outage_limit);
        let [round_trips, outage_text, jitter_text, refused_text] =
            [round_trips, outages, jitter, refused].map(seconds);
        let summary = format!(
            "credited {round_trips} of round trips, {outage_text} of outages and {jitter_text} of jitter; \
             refused {refused_text}"
        );
        let doubtful = if health.outage_count >= FLAG_FROM_OUTAGE { outages } else { Duration::ZERO };
        (summary, doubtful + jitter + refused > FLAG_ABOVE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(ms: u64) -> Duration {
        Duration::from_millis(ms)
    }

    #[test]
    fn an_honest_client_on_a_slow_link_is_charged_its_own_time_and_not_flagged() {
        let mut account = LagAccount::new(ms(15_000));
        for _ in 0..200 {
            assert_eq!(account.charge(ms(1200), ms(900), ms(385), ms(0)), ms(900));
            account.settle();
        }
        assert!(!account.close(&ConnectionHealth::default()).1);
    }

    #[test]
    fn a_client_that_claims_no_time_gains_two_seconds_a_game_and_is_flagged() {
        let mut account = LagAccount::new(ms(15_000));
        let mut charged = ms(0);
        for _ in 0..10 {
            charged += account.charge(ms(1010), ms(0), ms(10), ms(0));
            account.settle();
        }
        assert_eq!(charged, ms(8000));
        assert!(account.close(&ConnectionHealth::default()).1);
    }

    #[test]
    fn an_outage_is_credited_once_and_up_to_its_limit() {
        let mut account = LagAccount::new(ms(15_000));
        for _chatter_then_the_reply in 0..2 {
            assert_eq!(account.charge(ms(10_100), ms(100), ms(0), ms(10_000)), ms(100));
        }
        account.settle();
        assert_eq!(account.charge(ms(10_100), ms(100), ms(0), ms(10_000)), ms(3100));
    }

    #[test]
    fn outages_are_flagged_only_once_they_are_a_habit() {
        let (mut account, mut health, mut now) =
            (LagAccount::new(ms(15_000)), ConnectionHealth::default(), Moment::default());
        let flags = [(); 3].map(|()| {
            now = now + ms(3000);
            health.contact(now, now);
            account.charge(ms(3000), ms(0), ms(0), ms(3000));
            account.close(&health).1
        });
        assert_eq!(flags, [false, false, true]);
    }
}
