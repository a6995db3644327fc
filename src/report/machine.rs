//! What is known of entrants that ran on this machine: what they handed in, and what they took of it.

use prettytable::format::Alignment;

use super::grid::{abbreviate, render};
use super::json::Line;
use crate::base::text::{NAME_LIMIT, count, printable};
use crate::tournament::{Place, Ranking, Submission};

/// Each entrant's CPU time and peak memory, if any was measured.
pub fn usage(ranking: &Ranking) -> Option<String> {
    let row = |place: &Place| {
        let (cpu, peak) = place.cpu_seconds.zip(place.peak_mib)?;
        let name = abbreviate(&place.row.name, NAME_LIMIT + 4);
        Some(vec![name, format!("{:.2}", place.thinking_seconds), format!("{cpu:.2}"), format!("{peak:.0}")])
    };
    let mut rows = ranking.places.iter().filter_map(row).peekable();
    rows.peek()?;
    let headings = ["name", "thinking s", "CPU s", "peak MiB"].map(String::from).into();
    let align = |column| if column == 0 { Alignment::LEFT } else { Alignment::RIGHT };
    Some(format!("Time and memory\n{}", render([headings].into_iter().chain(rows), align)))
}

/// A line for each as JSON. As text, only those that could not play.
pub fn submissions(submissions: &[Submission], as_json: bool) -> String {
    if as_json {
        submissions.iter().map(|one| Line::Submission(one).encode()).collect()
    } else {
        left_out(submissions).unwrap_or_default()
    }
}

fn left_out(submissions: &[Submission]) -> Option<String> {
    let line = |one: &Submission| Some(format!("  {} {}\n", one.name, one.fault.as_ref()?));
    let lines: Vec<_> = submissions.iter().filter_map(line).collect();
    let of_all = count(submissions.len(), "submission");
    (!lines.is_empty()).then(|| format!("Left out, {} of {of_all}:\n{}", lines.len(), lines.concat()))
}

/// One submission's hash and build log.
pub fn dossier(Submission { name, origin, hash, fault, log }: &Submission) -> String {
    let state = fault.as_deref().unwrap_or("played");
    let log = printable(log);
    format!("{name} {state}\nFrom:    {origin}\nSHA-256: {}\n{log}", hash.as_deref().unwrap_or("-"))
}
