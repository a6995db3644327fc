//! `autoplay`: the two players against each other, for their results or for a win table.

use std::time::Instant;

use super::context;
use super::context::Job;
use super::settings::number;
use crate::games::crossword::engine::analysis::autoplay::{Results, Series, Swings};
use crate::util::text::quote;

const USAGE: &str = "expected autoplay games N, or autoplay winpct N";

pub fn run(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let [what @ ("games" | "winpct"), count] = *arguments else { return Err(USAGE.to_owned()) };
    let total = number(count, 1..=1 << 40)
        .map_err(|why| format!("{} cannot be the number of games: {why}", quote(count)))?;
    let players = job.players()?;
    let series = Series { players: players.each_ref(), seed: job.seed(), in_pairs: job.settings.in_pairs };
    if what == "winpct" {
        let mut swings = Swings::default();
        job.in_batches(total, "games", &[], |batch| {
            series.watch_swings(batch, job.crew(), &mut swings);
            Ok(true)
        })?;
        return job.say(&swings.wins().to_csv());
    }
    let (mut results, began) = (<[Results; 2]>::default(), Instant::now());
    job.in_batches(
        total,
        if series.in_pairs { "pairs" } else { "games" },
        &[job.settings.print_every],
        |batch| {
            series.play(batch.clone(), job.crew(), &mut results);
            job.is_report_due(batch.end, total)
                .then(|| job.say(&format!("info {}", line(&results[0]))))
                .transpose()
                .map(|_| true)
        },
    )?;
    let shown = &results[..1 + usize::from(series.in_pairs)];
    if !job.settings.is_readable {
        return job.say(&shown.iter().map(line).collect::<String>());
    }
    let [first, second] = job.settings.sides.each_ref().map(|side| &*side.name);
    let headings =
        ["", "games", "won", "lost", "tied", "score", &format!("points of {first}"), &format!("of {second}")];
    let rate = results[0].games() as f64 / began.elapsed().as_secs_f64();
    let table = context::table(&headings, 1, ["all", "divergent"].into_iter().zip(shown).map(row));
    job.say(&format!("{first} against {second}, seed {}, {rate:.0} games a second\n{table}", series.seed))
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
