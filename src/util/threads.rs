//! The threads on which games are refereed, and the choice of one for each game.
//!
//! Each thread has a runtime of its own, with its own timers and its own list of sockets and pipes, and no task passes
//! between them by itself. The first is the thread that runs the command. The others are started when it is busy.

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::hall_clock::HallClock;
use super::{lock, os};

pub const THREAD_LIMIT: usize = 256;
/// A thread keeps four files open. There is at most one for this many of the limit, so that agents and clients have the rest.
const FILES_FOR_EACH_THREAD: usize = 32;
/// A thread with this many games counts as busy. A round can start them all before any load shows.
const MANY_GAMES: usize = 32;
/// Starting a game and announcing it cost the first thread about one part in this many of what playing it does.
const RUNNERS_SHARE: usize = 16;
/// A thread is busy if it has worked for over half of the last period of at least this length.
const LOAD_PERIOD: Duration = Duration::from_millis(100);
/// How long the process waits for the threads to stop, and then for the blocking work that they have started.
const STOP_WAITS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(200)];

/// How to stop each thread that was started, and get its runtime back. A thread lasts as long as the process, because
/// Linux kills an agent when the thread that started it ends.
static STARTED: Mutex<Vec<(oneshot::Sender<()>, mpsc::Receiver<Runtime>)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct Threads(Arc<Mutex<Pool>>);

struct Pool {
    hall_clock: HallClock,
    threads: Vec<Thread>,
    limit: usize,
    /// If the threads take turns whatever the load, the one that got the last game.
    last_turn: Option<usize>,
}

struct Thread {
    runtime: Handle,
    /// Each of its games holds a clone.
    games: Arc<()>,
    /// When its load was last measured, and how long it had worked by then.
    measured: (Instant, Duration),
    has_worked_hard: bool,
}

/// The thread that was chosen for a game. The game counts towards its load until this is dropped.
pub struct ChosenThread {
    /// The thread that runs the command has the number 0.
    pub number: usize,
    pub runtime: Handle,
    _game: Arc<()>,
}

impl ChosenThread {
    pub fn spawn<T: Send + 'static>(
        self,
        games: &mut JoinSet<T>,
        game: impl Future<Output = T> + Send + 'static,
    ) {
        // The box keeps the game's large state from being stored twice.
        let (game, runtime) = (Box::pin(game), self.runtime.clone());
        let counted = async move {
            let _until_it_ends = self;
            game.await
        };
        games.spawn_on(counted, &runtime);
    }
}

impl Threads {
    /// The current thread, and more under load, up to one for each core.
    pub fn new(hall_clock: HallClock) -> Self {
        let (threads, limit) =
            (vec![Thread::new(Handle::current())], os::core_count().min(room_for_threads()));
        Self(Arc::new(Mutex::new(Pool { hall_clock, threads, limit, last_turn: None })))
    }

    /// Has `count` threads take the games in turn, whatever the load. Call it before the first game.
    pub fn use_exactly(&self, count: usize) {
        let (mut pool, room) = (lock(&self.0), room_for_threads());
        if count > room {
            let limit = os::open_file_limit();
            tracing::warn!("only {room} threads fit in the limit of {limit} open files; {}", os::MORE_FILES);
        }
        (pool.limit, pool.last_turn) = (count.min(room), Some(0));
    }

    /// Threads that all have the current runtime, for a test in simulated time.
    #[cfg(test)]
    pub fn simulated(hall_clock: HallClock, count: usize) -> Self {
        let threads = Self::new(hall_clock);
        threads.use_exactly(count);
        (1..count).for_each(|_| lock(&threads.0).add(Handle::current()));
        threads
    }

    pub fn choose(&self) -> ChosenThread {
        let mut pool = lock(&self.0);
        let number = match pool.last_turn {
            Some(last) => pool.next_in_turn(last),
            None => pool.first_with_room(),
        };
        let Thread { runtime, games, .. } = &pool.threads[number];
        ChosenThread { number, runtime: runtime.clone(), _game: games.clone() }
    }

    /// How many have been started, with the first.
    pub fn count(&self) -> usize {
        lock(&self.0).threads.len()
    }

    /// How many tasks are alive on them all.
    pub fn tasks(&self) -> usize {
        lock(&self.0).threads.iter().map(|thread| thread.runtime.metrics().num_alive_tasks()).sum()
    }
}

impl Pool {
    fn first_with_room(&mut self) -> usize {
        let with_room = self.threads.iter_mut().position(Thread::has_room);
        with_room.or_else(|| self.grow()).unwrap_or_else(|| self.with_least_work())
    }

    /// The first thread also runs the events, so it gets fewer games, and among many threads hardly any.
    fn with_least_work(&self) -> usize {
        let of_events = self.threads.iter().map(Thread::games).sum::<usize>() / RUNNERS_SHARE;
        let work = |&number: &usize| self.threads[number].games() + if number == 0 { of_events } else { 0 };
        (0..self.threads.len()).min_by_key(work).unwrap_or(0)
    }

    fn next_in_turn(&mut self, last: usize) -> usize {
        let number = self.grow().unwrap_or_else(|| self.with_fewest_games(last + 1));
        *self.last_turn.insert(number)
    }

    /// Among equals, it is the first from the number `first` on.
    fn with_fewest_games(&self, first: usize) -> usize {
        let numbers = (0..self.threads.len()).map(|step| (first + step) % self.threads.len());
        numbers.min_by_key(|&number| self.threads[number].games()).unwrap_or(0)
    }

    /// Starts another thread if the limit allows, and returns its number.
    fn grow(&mut self) -> Option<usize> {
        let number = Some(self.threads.len()).filter(|&number| number < self.limit)?;
        match start_thread(number) {
            Ok(runtime) => self.add(runtime),
            Err(error) => {
                tracing::warn!("cannot start another thread for games: {}", os::describe_error(&error));
                self.limit = number;
            }
        }
        (number < self.limit).then_some(number)
    }

    fn add(&mut self, runtime: Handle) {
        if let [first] = &self.threads[..] {
            self.hall_clock.watch(first.runtime.clone());
        }
        self.hall_clock.watch(runtime.clone());
        self.threads.push(Thread::new(runtime));
    }
}

impl Thread {
    fn new(runtime: Handle) -> Self {
        let measured = (Instant::now(), runtime.metrics().worker_total_busy_duration(0));
        Self { runtime, games: Arc::default(), measured, has_worked_hard: false }
    }

    fn games(&self) -> usize {
        Arc::strong_count(&self.games) - 1
    }

    /// A thread without a game always has room, so a lone game stays on the first however fast it is.
    fn has_room(&mut self) -> bool {
        self.games() == 0 || self.games() < MANY_GAMES && !self.works_hard()
    }

    fn works_hard(&mut self) -> bool {
        let (period, worked_before) = (self.measured.0.elapsed(), self.measured.1);
        if period >= LOAD_PERIOD {
            self.measured = (Instant::now(), self.runtime.metrics().worker_total_busy_duration(0));
            self.has_worked_hard = self.measured.1.saturating_sub(worked_before) > period / 2;
        }
        self.has_worked_hard
    }
}

fn room_for_threads() -> usize {
    (os::open_file_limit() / FILES_FOR_EACH_THREAD).clamp(1, THREAD_LIMIT)
}

fn start_thread(number: usize) -> io::Result<Handle> {
    let ((stop, stopped), (give_back, given_back)) = (oneshot::channel(), mpsc::channel());
    let (report, started) = mpsc::channel();
    // The runtime is built on its own thread, since it could not be dropped on this one after a failure.
    std::thread::Builder::new().name(format!("games-{number}")).spawn(move || {
        match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                drop(report.send(Ok(runtime.handle().clone())));
                let _when_dropped = runtime.block_on(stopped);
                drop(give_back.send(runtime));
            }
            Err(error) => drop(report.send(Err(error))),
        }
    })?;
    let runtime = started.recv().map_err(io::Error::other)??;
    lock(&STARTED).push((stop, given_back));
    Ok(runtime)
}

/// Ends the threads that were started, and drops their tasks. Call it once the command has ended.
///
/// A task may hold a timer of another thread, so no runtime is shut down until all have stopped.
pub fn stop_all() {
    let (stops, threads): (Vec<_>, Vec<_>) = std::mem::take(&mut *lock(&STARTED)).into_iter().unzip();
    drop(stops);
    let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
    let deadline = Instant::now() + STOP_WAITS[0];
    let runtimes: Vec<_> = threads.iter().flat_map(|thread| thread.recv_timeout(left(deadline))).collect();
    let deadline = Instant::now() + STOP_WAITS[1];
    runtimes.into_iter().for_each(|runtime| runtime.shutdown_timeout(left(deadline)));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_limit(limit: usize) -> (Threads, HallClock) {
        let hall_clock = HallClock::start();
        let threads = Threads::new(hall_clock.clone());
        lock(&threads.0).limit = limit;
        (threads, hall_clock)
    }

    /// Keeps the current thread at work for a whole period.
    async fn work_hard() {
        std::thread::sleep(2 * LOAD_PERIOD);
        tokio::task::yield_now().await;
    }

    #[tokio::test]
    async fn a_lone_game_stays_on_a_busy_thread_and_a_second_game_does_not() {
        let (threads, _) = with_limit(4);
        work_hard().await;
        assert_eq!([(); 3].map(|()| threads.choose().number), [0; 3]);
        assert_eq!(threads.count(), 1);
        assert_eq!([(); 2].map(|()| threads.choose()).map(|game| game.number), [0, 1]);
    }

    #[tokio::test]
    async fn many_games_are_shared_between_the_cores_and_the_first_thread_gets_fewer() {
        for shares in [&[321][..], &[94, 114, 113]] {
            let (threads, _) = with_limit(shares.len());
            let games: Vec<_> = (0..321).map(|_| threads.choose()).collect();
            let share = |number| games.iter().filter(|game| game.number == number).count();
            assert_eq!(Vec::from_iter((0..shares.len()).map(share)), shares);
        }
    }

    #[tokio::test]
    async fn a_given_number_of_threads_take_even_lone_games_in_turn() {
        let ((threads, _), mut names) = (with_limit(1), Vec::new());
        threads.use_exactly(3);
        for _ in 0..4 {
            let mut games = JoinSet::new();
            threads.choose().spawn(&mut games, async { std::thread::current().name().map(String::from) });
            names.extend(games.join_next().await.unwrap().unwrap());
        }
        assert_eq!(names, ["games-1", "games-2", std::thread::current().name().unwrap(), "games-1"]);
    }

    #[tokio::test]
    async fn the_halls_clock_leaves_out_the_stall_of_any_thread() {
        let (threads, hall_clock) = with_limit(1);
        threads.use_exactly(2);
        let (other, began) = (threads.choose().runtime, hall_clock.now());
        other.spawn(async { std::thread::sleep(Duration::from_secs(2)) }).await.unwrap();
        assert!(hall_clock.now() - began < Duration::from_secs(1));
        assert_eq!(hall_clock.within(LOAD_PERIOD, std::future::pending::<()>()).await, None);
    }
}
