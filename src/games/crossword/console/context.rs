//! What a command works with.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use prettytable::format::Alignment;

use super::loader::Kit;
use super::settings::{Mode, Settings};
use crate::games::crossword::engine::analysis::Crew;
use crate::games::crossword::engine::{Move, Player, Position, Ruleset};
use crate::util::random::new_seed;
use crate::util::text_table::render;

/// A batch of work grows until it takes about this long: long enough that starting threads costs nothing.
const BATCH_TIME: Duration = Duration::from_millis(200);

/// A position, the rules that its board was checked under, and the moves that are being looked at.
#[derive(Clone)]
pub struct ConsoleTable {
    pub position: Position,
    pub rules: Ruleset,
    pub moves: Vec<Move>,
}

impl ConsoleTable {
    pub fn new(mut position: Position, players: &[Player; 2]) -> Self {
        let rules = players[position.mover].rules.clone();
        position.board.recheck(&rules);
        Self { position, rules, moves: Vec::new() }
    }
}

pub struct Job<'a> {
    pub settings: Settings,
    pub table: Option<ConsoleTable>,
    pub kit: &'a mut Kit,
    pub outfile: Option<Arc<File>>,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Job<'a> {
    pub fn players(&mut self) -> Result<[Player; 2], String> {
        self.kit.players(&self.settings)
    }

    /// The players, and the table as the present settings have it. With other tiles or another layout, that is a new game.
    pub fn sit_down(&mut self) -> Result<([Player; 2], ConsoleTable), String> {
        let players = self.players()?;
        let fits = |table: &ConsoleTable| {
            table.rules.alphabet == players[0].rules.alphabet && table.rules.layout == players[0].rules.layout
        };
        let mut table = self
            .table
            .clone()
            .filter(fits)
            .unwrap_or_else(|| ConsoleTable::new(Position::new(&players[0].rules), &players));
        let (old, player) = (&table.rules, &players[table.position.mover]);
        if !Arc::ptr_eq(&old.lexicon, &player.rules.lexicon) || old.variant != player.rules.variant {
            table = ConsoleTable::new(table.position, &players);
        }
        let turn = player.turn(&table.position);
        (table.moves, table.rules) =
            (table.moves.iter().map(|known| turn.value(known.action)).collect(), player.rules.clone());
        Ok((players, table))
    }

    pub fn crew(&self) -> Crew<'a> {
        Crew { threads: self.settings.threads, should_stop: self.should_stop }
    }

    pub fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or_else(new_seed)
    }

    pub fn say(&self, text: &str) -> Result<(), String> {
        let written = match self.outfile.as_deref() {
            Some(mut file) => file.write_all(text.as_bytes()),
            None => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        };
        written.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(format!("cannot write the output: {error}"))
            }
        })
    }

    /// On a terminal, and gone once it is dropped.
    pub fn progress_bar(&self, total: u64, noun: &'static str) -> ProgressBar {
        if !io::stderr().is_terminal() || self.settings.mode == Mode::Ucgi || self.settings.print_every > 0 {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} {msg}, {eta} left; Ctrl-C stops");
        ProgressBar::new(total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(noun)
    }

    /// Hands out `0..total` in batches, until it is done, stopped, or `work` returns false. A batch ends at each
    /// multiple of the `marks` that are not 0.
    pub fn in_batches(
        &self,
        total: u64,
        noun: &'static str,
        marks: &[u64],
        mut work: impl FnMut(Range<u64>) -> Result<bool, String>,
    ) -> Result<(), String> {
        let (bar, mut done, mut size) = (self.progress_bar(total, noun), 0, 4 * self.settings.threads as u64);
        while done < total && !(self.should_stop)() {
            let ends = marks.iter().filter_map(|&mark| (done + 1).checked_next_multiple_of(mark));
            let (end, began) = (ends.fold(total.min(done + size), u64::min), Instant::now());
            if !work(done..end)? {
                break;
            }
            size *= if end - done == size && began.elapsed() < BATCH_TIME { 4 } else { 1 };
            done = end;
            bar.set_position(done);
        }
        Ok(())
    }

    /// Whether `-pfrequency` asks for a report after so much of the `total`.
    pub fn is_report_due(&self, done: u64, total: u64) -> bool {
        done < total && done.checked_rem(self.settings.print_every) == Some(0)
    }
}

/// Its first so many columns hold `words`, and the rest numbers.
pub fn table(headings: &[&str], words: usize, rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(ToString::to_string).collect();
    render([headings].into_iter().chain(rows), |column| {
        if column < words { Alignment::LEFT } else { Alignment::RIGHT }
    })
}

/// Thousandths of a point, as points.
pub fn points(equity: impl Into<f64>) -> String {
    format!("{:.3}", equity.into() / 1000.0)
}
