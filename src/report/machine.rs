//! Reports on local entrants: their submissions, and the CPU time and memory that they used.

use prettytable::format::Alignment;

use super::json::{Line, UsageRow};
use crate::tournament::{Standings, Submission};
use crate::util::text::{NAME_LIMIT, count, printable};
use crate::util::text_table::{abbreviate, render};

pub fn usage_rows(standings: &Standings) -> Vec<UsageRow<'_>> {
    let rows = standings.names().iter().enumerate().map(|(id, name)| {
        let effort = standings.effort(id);
        let usage = Some(effort.usage).filter(|usage| usage.peak_kib > 0);
        let (cpu_seconds, peak_mib) =
            usage.map(|usage| (usage.cpu_us as f64 / 1e6, usage.peak_kib as f64 / 1024.0)).unzip();
        UsageRow { name, thinking_seconds: effort.us as f64 / 1e6, cpu_seconds, peak_mib }
    });
    rows.collect()
}

/// Each entrant's CPU time and peak memory, if any was measured.
pub fn usage(standings: &Standings) -> Option<String> {
    let cells = |row: UsageRow<'_>| {
        let (cpu, peak) = row.cpu_seconds.zip(row.peak_mib)?;
        let name = abbreviate(row.name, NAME_LIMIT + 4);
        Some(vec![name, format!("{:.2}", row.thinking_seconds), format!("{cpu:.2}"), format!("{peak:.0}")])
    };
    let mut rows = usage_rows(standings).into_iter().filter_map(cells).peekable();
    rows.peek()?;
    let headings = ["name", "thinking s", "CPU s", "peak MiB"].map(String::from).into();
    let align = |column| if column == 0 { Alignment::LEFT } else { Alignment::RIGHT };
    Some(format!("Time and memory\n{}", render([headings].into_iter().chain(rows), align)))
}

/// As JSON, this gives a line for each submission. As text, it lists only those that could not play.
pub fn submissions(submissions: &[Submission], as_json: bool) -> String {
    if as_json {
        return submissions.iter().map(|one| Line::Submission(one).encode()).collect();
    }
    let line = |one: &Submission| Some(format!("  {} {}\n", one.name, one.fault.as_ref()?));
    let lines: Vec<_> = submissions.iter().filter_map(line).collect();
    let of_all = count(submissions.len(), "submission");
    let text = format!("Left out, {} of {of_all}:\n{}", lines.len(), lines.concat());
    if lines.is_empty() { String::new() } else { text }
}

/// One submission's hash and build log.
pub fn submission_details(Submission { name, origin, hash, fault, log, .. }: &Submission) -> String {
    let state = fault.as_deref().unwrap_or("played");
    let log = printable(log);
    format!("{name} {state}\nFrom:    {origin}\nSHA-256: {}\n{log}", hash.as_deref().unwrap_or("-"))
}
