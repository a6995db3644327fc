//! `autoplay` plays the two players against each other, and prints their results or a win table.

use std::time::Instant;

use super::context::{self, Context};
use super::settings::argument;
use crate::games::crossword::engine::analysis::autoplay::{Autoplay, Results, Swings};

const USAGE: &str = "expected autoplay games N, or autoplay winpct N";

pub fn run(context: &mut Context<'_>, arguments: &[&str]) -> Result<(), String> {
    let [what @ ("games" | "winpct"), count] = *arguments else { return Err(USAGE.to_owned()) };
    let total = argument(count, "the number of games", 1..=1 << 40)?;
    let players = context.players()?;
    let autoplay =
        Autoplay { players: players.each_ref(), seed: context.seed(), in_pairs: context.settings.in_pairs };
    if what == "winpct" {
        let mut swings = Swings::default();
        context.in_batches(total, "games", &[], |batch| {
            autoplay.count_swings(batch, context.workers(), &mut swings);
            Ok(true)
        })?;
        return context.print(&swings.wins().to_csv());
    }
    let (mut results, began) = (<[Results; 2]>::default(), Instant::now());
    context.in_batches(
        total,
        if autoplay.in_pairs { "pairs" } else { "games" },
        &[context.settings.print_every],
        |batch| {
            autoplay.play(batch.clone(), context.workers(), &mut results);
            if context.is_report_due(batch.end, total) {
                context.print(&format!("info {}", line(&results[0])))?;
            }
            Ok(true)
        },
    )?;
    let shown = &results[..1 + usize::from(autoplay.in_pairs)];
    if !context.settings.is_human_readable {
        return context.print(&shown.iter().map(line).collect::<String>());
    }
    let [first, second] = context.settings.sides.each_ref().map(|side| &*side.name);
    let headings =
        ["", "games", "won", "lost", "tied", "score", &format!("points of {first}"), &format!("of {second}")];
    let rate = results[0].games() as f64 / began.elapsed().as_secs_f64();
    let rows = context::render_table(&headings, 1, ["all", "divergent"].into_iter().zip(shown).map(row));
    context
        .print(&format!("{first} against {second}, seed {}, {rate:.0} games a second\n{rows}", autoplay.seed))
}

fn line(results @ Results { outcomes: [wins, losses, ties], firsts, scores }: &Results) -> String {
    let [own, other] = scores.map(|scores| format!("{:.6} {:.6}", scores.mean(), scores.deviation()));
    format!("autoplay games {} {wins} {losses} {ties} {firsts} {own} {other}\n", results.games())
}

fn row((label, results): (&str, &Results)) -> Vec<String> {
    let counts = [results.games()].into_iter().chain(results.outcomes).map(|count| count.to_string());
    let scores = results.scores.map(|scores| format!("{:.1} (sd {:.1})", scores.mean(), scores.deviation()));
    [label.to_owned()]
        .into_iter()
        .chain(counts)
        .chain([format!("{:.2}%", 100.0 * results.rate())])
        .chain(scores)
        .collect()
}
