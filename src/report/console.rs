//! Prints announcements as they come. Writing happens off the runtime's thread, so a stuck
//! terminal holds back new games but never one in play.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use super::{game, json, tables};
use crate::game::Scoring;
use crate::games::Plan;
use crate::hall::event::{Announcement, EventEnd, SharedStandings};
use crate::store::StoredEvent;
use crate::tournament::{GameId, Pairing, Ranking, Record};
use crate::util::lock;
use crate::util::text::{count, one_line, printable};

const BATCH_LIMIT: usize = 1024;
/// Announcements gather for this long, so that a quick game costs one write and not one for each move.
const BETWEEN_WRITES: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Results and tables.
    Tournament,
    /// Results and tables, and who joins and leaves.
    Server,
    /// Each game's last position, and no table of one cell.
    SingleGames,
    /// Results only: the positions come as commentary.
    OpenTable,
}

impl Style {
    fn has_tables(self) -> bool {
        matches!(self, Self::Tournament | Self::Server)
    }
}

/// Writes to standard output. If nobody reads it any more, the games are still played and stored.
pub fn print(text: &str) {
    let mut out = std::io::stdout().lock();
    let _closed_pipe = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

pub struct Console {
    style: Style,
    as_json: bool,
    /// The event's name, on a server that prints several into one stream.
    label: Option<String>,
    event: Option<Shown>,
    bar: ProgressBar,
    /// Waiting to be written to standard output, and to standard error.
    out: String,
    aside: String,
}

struct Shown {
    plan: Plan,
    standings: SharedStandings,
    total: u64,
    /// The table is out of date, and may be printed from `next_table` on.
    is_stale: bool,
    next_table: Instant,
    last_forfeit: Option<u64>,
}

impl Console {
    pub fn new(style: Style, as_json: bool, label: Option<String>) -> Self {
        Self {
            style,
            as_json,
            label,
            event: None,
            bar: ProgressBar::hidden(),
            out: String::new(),
            aside: String::new(),
        }
    }

    /// Prints until the last announcer is gone.
    pub async fn run(mut self, mut announcements: mpsc::Receiver<Announcement>) {
        let mut batch = Vec::new();
        loop {
            let table_due = self.event.as_ref().filter(|event| event.is_stale).map(|event| event.next_table);
            tokio::select! {
                size = announcements.recv_many(&mut batch, BATCH_LIMIT) => if size == 0 {
                    return;
                },
                () = sleep_until(table_due.unwrap_or_else(Instant::now)), if table_due.is_some() => {}
            }
            for announcement in batch.drain(..) {
                self.show(announcement);
            }
            self.show_table_if_due();
            self.flush().await;
            if announcements.len() < BATCH_LIMIT / 2 && !announcements.is_closed() {
                sleep(BETWEEN_WRITES).await;
            }
        }
    }

    fn show(&mut self, announcement: Announcement) {
        match announcement {
            Announcement::BeforeStart { name, joined, present, awaited } => {
                self.gathering(&name, joined, present, awaited)
            }
            Announcement::Started { event, standings, played, total, is_resumed } => {
                self.start(*event, standings, played, total, is_resumed)
            }
            Announcement::Entered { name, total } => self.enter(name, total),
            Announcement::Rescheduled { pairings, is_tie_break, total } => {
                self.reschedule(&pairings, is_tie_break, total)
            }
            Announcement::Corrected { games, is_void } => self.correct(&games, is_void),
            Announcement::Game(record) => self.game(&record),
            Announcement::Notice(text) if self.as_json => tracing::warn!("{text}"),
            Announcement::Notice(text) => self.out += &format!("{text}\n"),
            Announcement::VerboseOutput(text) => {
                let stream = if self.as_json { &mut self.aside } else { &mut self.out };
                stream.extend([&printable(&text), "\n"]);
            }
            Announcement::Ended(close) => self.end(&close),
        }
    }

    fn gathering(&mut self, name: &str, joined: bool, present: usize, awaited: usize) {
        self.out += &match (self.as_json, joined) {
            _ if self.style != Style::Server => return,
            (true, true) => json::Line::Joined { name, awaited }.encode_for(self.label.as_deref()),
            (true, false) => json::Line::Left { name, awaited }.encode_for(self.label.as_deref()),
            (false, _) => {
                let verb = if joined { "joined" } else { "left" };
                match awaited {
                    0 => format!("{name} {verb}: {} in all\n", count(present, "entrant")),
                    _ => format!(
                        "{name} {verb}: {present} of {}, waiting for {awaited} more\n",
                        present + awaited
                    ),
                }
            }
        };
    }

    fn start(
        &mut self,
        event: StoredEvent,
        standings: SharedStandings,
        played: u64,
        total: u64,
        is_resumed: bool,
    ) {
        let headline = tables::headline(&event.plan, event.entrants.len());
        if is_resumed {
            let mut text = format!("Resuming after {}; --fresh would start anew.", out_of(played, total));
            if self.style == Style::Server {
                text += &format!(" The entrants are {}.", one_line(&event.names().join(", "), 400));
            }
            self.show(Announcement::Notice(text));
        }
        if !self.as_json && self.style.has_tables() {
            let is_endless = total == 0 && event.plan.format.shard.is_none();
            let size = if is_endless { "games until it is stopped".to_owned() } else { count(total, "game") };
            self.out += &format!("{headline}: {size}\n");
            self.bar = if self.label.is_none() && total > 0 {
                progress_bar(played, total)
            } else {
                ProgressBar::hidden()
            };
        }
        let (plan, next_table) = (event.plan, Instant::now());
        self.event = Some(Shown { plan, standings, total, is_stale: false, next_table, last_forfeit: None });
    }

    fn enter(&mut self, name: String, total: u64) {
        let Some(event) = &mut self.event else { return };
        event.total = total;
        let present = lock(&event.standings).names().len();
        self.gathering(&name, true, present, 0);
    }

    fn reschedule(&mut self, pairings: &[Pairing], is_tie_break: bool, total: u64) {
        let Some(event) = &mut self.event else { return };
        event.total = total;
        self.bar.set_length(total);
        // A ladder draws all the time, and its games tell as much.
        let Some(round) = pairings.first().map(|pairing| pairing.stage + 1).filter(|_| total > 0) else {
            return;
        };
        let standings = lock(&event.standings);
        let names = |pairing: &Pairing| pairing.players.map(|id| standings.names()[id].as_str());
        let pairs: Vec<Vec<_>> = pairings.iter().map(names).collect();
        self.out += &if self.as_json {
            json::Line::Pairings { round, pairs }.encode_for(self.label.as_deref())
        } else {
            let line = |names: &Vec<&str>| {
                format!("  {}{}\n", names.join(" v "), if names.len() == 1 { " has a bye" } else { "" })
            };
            format!(
                "\nRound {round}{}\n{}",
                if is_tie_break { ", to break ties" } else { "" },
                pairs.iter().map(line).collect::<String>()
            )
        };
    }

    fn correct(&mut self, games: &[GameId], void: bool) {
        let Some(event) = &mut self.event else { return };
        self.bar.set_position(lock(&event.standings).games());
        event.is_stale = !self.as_json;
        let ids = one_line(&games.iter().map(GameId::to_string).collect::<Vec<_>>().join(", "), 200);
        let line = |&id| json::Line::Correction { id, void }.encode_for(self.label.as_deref());
        self.out += &match (self.as_json, void) {
            (true, _) => games.iter().map(line).collect(),
            (false, true) if games.len() > 1 => format!("Games {ids} are void, and will be played again.\n"),
            (false, true) => format!("Game {ids} is void, and will be played again.\n"),
            (false, false) => format!("The organiser has overruled game {ids}.\n"),
        };
    }

    fn game(&mut self, record: &Record) {
        let Some(event) = &mut self.event else { return };
        let standings = lock(&event.standings);
        self.bar.set_position(standings.games());
        let (names, summary) = (standings.names(), &record.summary);
        for (_, entrant) in
            summary.fixture.players.seated().filter(|&(seat, _)| record.evidence[seat].flag.is_some())
        {
            let (id, name) = (summary.id, &names[entrant]);
            tracing::warn!(
                "the timing of {name} in game {id} is suspicious; see `matchhall report --game-id {id}`"
            );
        }
        if self.as_json {
            self.out += &json::Line::Game(json::Game::new(&event.plan, summary, &record.plays, names))
                .encode_for(self.label.as_deref());
            return;
        }
        if self.style == Style::SingleGames
            && let Ok(replay) = game::TextReplay::new(&event.plan, record)
        {
            self.out += &replay.text();
        }
        self.out += &game::result(&event.plan, summary, names);
        event.is_stale = self.style.has_tables();
        for (seat, _) in summary.outcome.forfeits() {
            event.last_forfeit = Some(summary.id);
            let stderr = &record.evidence[seat].stderr;
            if self.style == Style::SingleGames && !stderr.is_empty() {
                let heading = format!("Standard error of {}", names[summary.fixture.players[seat]]);
                self.aside += &game::section(&heading, stderr);
            }
        }
    }

    fn show_table_if_due(&mut self) {
        let now = Instant::now();
        let Some(event) = self.event.as_mut().filter(|event| event.is_stale && event.next_table <= now)
        else {
            return;
        };
        event.is_stale = false;
        // The last game's table comes with the others. A large table is printed less often.
        let standings = lock(&event.standings);
        if standings.games() != event.total {
            let cells = standings.names().len().pow(2) as u32;
            event.next_table = now + Duration::from_secs(1) * (cells / 200).max(1);
            let (played, table) = (standings.games(), tables::running(&event.plan, &standings));
            self.out += &format!("\nAfter {}\n{table}\n", out_of(played, event.total));
        }
    }

    fn end(&mut self, close: &EventEnd) {
        self.bar.finish_and_clear();
        let Some(Shown { plan, standings, total, last_forfeit, .. }) = self.event.take() else { return };
        let standings = lock(&standings);
        let ranking = Ranking::of(&standings);
        match self.style {
            _ if self.as_json => {
                self.out += &json::Line::standings(&standings, &ranking).encode_for(self.label.as_deref())
            }
            Style::SingleGames if plan.scoring() != Scoring::EachGame && standings.games() > 1 => {
                self.out += &format!("\n{}", tables::all(&plan, &standings, &ranking));
            }
            Style::SingleGames | Style::OpenTable => {}
            Style::Tournament | Style::Server => {
                let state = match close {
                    EventEnd::Finished => format!("Finished: {}", count(total, "game")),
                    _ => format!(
                        "Stopped after {}; the same command resumes",
                        out_of(standings.games(), total)
                    ),
                };
                self.out += &format!("\n{state}\n\n{}", tables::all(&plan, &standings, &ranking));
                if let Some(id) = last_forfeit {
                    self.out += &format!("\nTo see what led to a forfeit: matchhall report --game-id {id}\n");
                }
            }
        }
    }

    async fn flush(&mut self) {
        if let Some(label) = self.label.as_ref().filter(|_| !self.as_json) {
            self.out = self
                .out
                .lines()
                .map(|line| format!("{}\n", format!("[{label}] {line}").trim_end()))
                .collect();
        }
        let (out, aside, bar) =
            (std::mem::take(&mut self.out), std::mem::take(&mut self.aside), self.bar.clone());
        let write = move || {
            bar.suspend(|| {
                print(&out);
                let _closed_pipe = std::io::stderr().write_all(aside.as_bytes());
            });
        };
        let _nothing_to_add = tokio::task::spawn_blocking(write).await;
    }
}

/// An endless event has a total of 0.
fn out_of(played: u64, total: u64) -> String {
    if total == 0 { count(played, "game") } else { format!("{played} of {total} games") }
}

fn progress_bar(played: u64, total: u64) -> ProgressBar {
    let is_wanted =
        std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let time_left = move |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        if state.pos() > played {
            let _infallible = write!(text, ", about {} left", HumanDuration(state.eta()));
        }
    };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games{time_left}");
    match style {
        Ok(style) if is_wanted => {
            let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::stderr());
            let bar = bar.with_style(style.with_key("time_left", time_left)).with_position(played);
            bar.reset_eta();
            bar
        }
        _ => ProgressBar::hidden(),
    }
}
