//! The hall's own time, which stands still while the hall does.
//!
//! A task ticks ten times a second. A late tick means that this process was frozen or overloaded, so the time before it
//! hardly counts. A tick waits for every thread that referees, and so is late if any of them is. Every limit is measured
//! in this time, so that nobody forfeits because we stalled.

use std::ops::{Add, Sub};
use std::pin::{Pin, pin};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{Either, join_all, poll_immediate, select};
use tokio::runtime::Handle;
use tokio::task::{unconstrained, yield_now};
use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::lock;

const TICK: Duration = Duration::from_millis(100);
const LATEST_TICK: Duration = Duration::from_millis(130);
/// What a stalled interval counts for. It is not zero, so that limits expire under lasting load.
const STALLED_TICK: Duration = Duration::from_millis(10);

/// A point in the hall's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(Duration);

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}

impl Sub for Moment {
    type Output = Duration;

    /// This is zero if `earlier` is in fact later, which can happen when a stall is noticed.
    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

/// Every move reads this, on any thread, so it has no lock. Its times are in nanoseconds.
#[derive(Debug)]
struct Tick {
    started: Instant,
    /// The hall's time at the last tick. It has the bit `STALLED` once anyone has found the next tick to be late.
    last: AtomicU64,
    /// How much real time has been left out so far.
    left_out: AtomicU64,
    /// The threads that referee. It is empty while there is only one.
    threads: Mutex<Vec<Handle>>,
}

const STALLED: u64 = 1 << 63;

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos() as u64
}

impl Tick {
    fn tick(&self) {
        self.last.update(SeqCst, SeqCst, |last| {
            self.time_if_not_stalled(last).unwrap_or_else(|| {
                let now = Self::time_in_stall(last);
                self.left_out.store(nanoseconds(self.started.elapsed()).saturating_sub(now), SeqCst);
                now
            })
        });
    }

    fn hall_time(&self) -> u64 {
        loop {
            let last = self.last.load(SeqCst);
            if let Some(now) = self.time_if_not_stalled(last) {
                return now;
            }
            // The mark keeps a tick that is under way from counting the time that this reading leaves out.
            if last & STALLED != 0 || self.last.compare_exchange(last, last | STALLED, SeqCst, SeqCst).is_ok()
            {
                return Self::time_in_stall(last);
            }
        }
    }

    fn time_if_not_stalled(&self, last: u64) -> Option<u64> {
        let left_out = self.left_out.load(SeqCst);
        let now = nanoseconds(self.started.elapsed()).saturating_sub(left_out);
        (last & STALLED == 0 && now <= last + nanoseconds(LATEST_TICK)).then_some(now)
    }

    fn time_in_stall(last: u64) -> u64 {
        (last & !STALLED) + nanoseconds(STALLED_TICK)
    }

    /// Starts a task on each thread that referees. The result waits for them all.
    fn on_each_thread<F>(&self, task: impl Fn() -> F) -> impl Future
    where
        F: Future<Output = ()> + Send + 'static,
    {
        join_all(lock(&self.threads).iter().map(|thread| thread.spawn(task())))
    }
}

/// How far a clock that can be held lags behind the hall's, and where it is held.
#[derive(Debug, Default)]
struct Hold {
    behind: Duration,
    stands_at: Option<Moment>,
}

#[derive(Clone, Debug)]
pub struct HallClock {
    tick: Arc<Tick>,
    hold: Option<Arc<Mutex<Hold>>>,
}

impl HallClock {
    /// Starts ticking on the current runtime, until the last clone is dropped.
    pub fn start() -> Self {
        let (last, left_out, threads) = Default::default();
        let tick = Arc::new(Tick { started: Instant::now(), last, left_out, threads });
        let (weak, hall_clock) = (Arc::downgrade(&tick), Self { tick, hold: None });
        tokio::spawn(async move {
            while let Some(tick) = weak.upgrade() {
                tick.tick();
                let next = Instant::now() + TICK;
                // Each thread waits on a timer of its own.
                let threads = tick.on_each_thread(|| async move { sleep_until(next).await });
                sleep_until(next).await;
                threads.await;
            }
        });
        hall_clock
    }

    /// From now on, the clock also stands still while the thread of this runtime does.
    pub fn watch(&self, thread: Handle) {
        lock(&self.tick.threads).push(thread);
    }

    /// Waits until every task that is ready, on any thread that referees, has had its turn.
    pub async fn let_threads_catch_up(&self) {
        self.tick.on_each_thread(yield_now).await;
    }

    /// A clock that runs with this one, but can be held by itself.
    pub fn holdable(&self) -> Self {
        Self { tick: self.tick.clone(), hold: Some(Arc::default()) }
    }

    /// Sets a holdable clock to `moment`, where it stands until it is released.
    pub fn hold_at(&self, moment: Moment) {
        self.hold.iter().for_each(|hold| lock(hold).stands_at = Some(moment));
    }

    pub fn release(&self) {
        if let Some(mut hold) = self.hold.as_deref().map(lock)
            && let Some(moment) = hold.stands_at.take()
        {
            hold.behind = self.hall_time() - moment;
        }
    }

    pub fn now(&self) -> Moment {
        let Some(hold) = self.hold.as_deref().map(lock) else { return self.hall_time() };
        hold.stands_at.unwrap_or_else(|| Moment(self.hall_time().0.saturating_sub(hold.behind)))
    }

    /// The time as it would be if this clock had never been held.
    pub fn hall_time(&self) -> Moment {
        Moment(Duration::from_nanos(self.tick.hall_time()))
    }

    /// The result of `work`, or `None` if `deadline` comes first.
    pub async fn until<T>(&self, deadline: Moment, work: impl Future<Output = T>) -> Option<T> {
        Alarm::new().until(self, deadline, work).await
    }

    pub async fn within<T>(&self, time: Duration, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        // Most writes are done at once, and need no look at the clock.
        match poll_immediate(&mut work).await {
            None => Box::pin(self.until(self.now() + time, work)).await,
            done => done,
        }
    }
}

/// A timer for one wait after another. Nearly every wait ends long before its deadline, and the next deadline is
/// later still, so the timer is left as it is until it rings.
pub struct Alarm {
    timer: Pin<Box<Sleep>>,
    /// The timer rings no later than this.
    set_for: Option<Moment>,
}

impl Alarm {
    pub fn new() -> Self {
        Self { timer: Box::pin(sleep(Duration::ZERO)), set_for: None }
    }

    /// The result of `work`, or `None` if `deadline` comes first.
    pub async fn until<T>(
        &mut self,
        hall_clock: &HallClock,
        deadline: Moment,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let mut work = pin!(work);
        loop {
            if self.set_for.is_none_or(|set_for| set_for > deadline) {
                self.timer.set(sleep(deadline - hall_clock.now()));
                self.set_for = Some(deadline);
            }
            // Work that uses up the task's budget must not keep the timer from being looked at.
            if let Either::Left((result, _)) = select(&mut work, unconstrained(&mut self.timer)).await {
                return Some(result);
            }
            self.set_for = None;
            if hall_clock.now() >= deadline {
                return None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_alarm_keeps_each_deadline_whatever_the_one_before_was() {
        let (hall_clock, mut alarm) = (HallClock::start(), Alarm::new());
        for (limit, work) in [(5, 1), (5, 6), (9, 1), (1, 3), (2, 1), (30, 29)]
            .map(|(a, b)| (Duration::from_secs(a), Duration::from_secs(b)))
        {
            let began = hall_clock.now();
            let done = alarm.until(&hall_clock, began + limit, sleep(work)).await;
            assert_eq!((done.is_some(), hall_clock.now() - began), (work < limit, work.min(limit)));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn time_runs_as_usual_but_leaves_out_a_stall() {
        let hall_clock = HallClock::start();
        sleep(Duration::from_secs(2)).await;
        assert_eq!(hall_clock.now() - Moment::default(), Duration::from_secs(2));
        tokio::time::advance(Duration::from_secs(60)).await;
        assert!(hall_clock.now() - Moment::default() <= Duration::from_secs(2) + STALLED_TICK);
    }
}
