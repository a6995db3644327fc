//! `simulate`: plays the listed moves out.

use std::time::Instant;

use super::context::{ConsoleTable, Job, points};
use super::{context, moves};
use crate::games::crossword::engine::Rack;
use crate::games::crossword::engine::analysis::Crew;
use crate::games::crossword::engine::analysis::simulate::{CERTAIN, Candidate, Simulation, z_of};

/// Each has a board of its own.
const CANDIDATE_LIMIT: usize = 10_000;
const USUAL_CONFIDENCE: f64 = 99.0;

pub fn run(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let ((players, mut table), wins) = (job.sit_down()?, job.kit.wins(&job.settings)?);
    let known = match *arguments {
        [] => Rack::default(),
        [tiles] => Rack::parse(tiles.trim_matches('-'), &table.rules.alphabet)?,
        _ => {
            return Err(
                "expected simulate, or simulate TILES with what is known of the opponent's rack".to_owned()
            );
        }
    };
    if table.moves.is_empty() {
        table.moves = moves::best(job, &players, &table)?;
    }
    if table.moves.len() > CANDIDATE_LIMIT {
        return Err(format!(
            "{} moves are listed, and a simulation takes {CANDIDATE_LIMIT}; lower -numplays",
            table.moves.len()
        ));
    }
    let (mut position, settings, began) = (table.position.clone(), &job.settings, Instant::now());
    position.set_rack(&table.rules, 1 - position.mover, known)?;
    let mut simulation =
        Simulation::new(position, players.each_ref(), &wins, &table.moves, settings.plies, job.seed());
    let z = z_of(settings.confidence.unwrap_or(USUAL_CONFIDENCE));
    let report = |simulation: &Simulation<'_>| {
        if settings.is_readable { readable(&table, simulation, z) } else { lines(&table, simulation, z) }
    };
    job.in_batches(
        settings.iterations,
        "iterations",
        &[settings.check_every(), settings.print_every],
        |batch| {
            simulation.run(batch.end - batch.start, job.crew());
            let is_checked = simulation.iterations.checked_rem(settings.check_every()) == Some(0);
            if is_checked {
                simulation.prune(z);
            }
            let goes_on = !is_checked || simulation.survivors() > 1;
            if goes_on && job.is_report_due(batch.end, settings.iterations) {
                job.say(&report(&simulation))?;
            }
            Ok(goes_on)
        },
    )?;
    if simulation.iterations == 0 {
        // However soon it is stopped, its figures are figures of something.
        simulation.run(1, Crew { threads: 1, should_stop: &|| false });
    }
    let rollouts: u64 = simulation.candidates.iter().map(|candidate| candidate.wins.count).sum();
    let (rate, best) =
        (rollouts as f64 / began.elapsed().as_secs_f64(), table.write(&simulation.candidates[0].played));
    job.say(
        &(report(&simulation)
            + &match settings.is_readable {
                true => format!("{} iterations, {rate:.0} rollouts a second\n", simulation.iterations),
                false => format!("info nps {:.0}\nbestmove {best}\n", rate * (settings.plies + 1) as f64),
            }),
    )?;
    job.table = Some(table);
    Ok(())
}

/// The win percentage and the equity, each with its margin.
fn figures(Candidate { wins, equity, .. }: &Candidate, z: f64) -> [String; 4] {
    let percent = |share: f64| format!("{:.3}", 100.0 * share / CERTAIN);
    [percent(wins.mean()), percent(z * wins.error()), points(equity.mean()), points(z * equity.error())]
}

fn lines(table: &ConsoleTable, simulation: &Simulation<'_>, z: f64) -> String {
    let line = |candidate: &Candidate| {
        let ([wp, wpe, eq, eqe], Candidate { played, wins, is_dropped, plies, .. }) =
            (figures(candidate, z), candidate);
        let plies = (1..).zip(plies).map(|(ply, [scores, bingos])| {
            format!(
                " ply{ply}-scm {:.3} ply{ply}-scd {:.3} ply{ply}-bp {:.3}",
                scores.mean(),
                scores.deviation(),
                100.0 * bingos.mean()
            )
        });
        let (text, plies) = (table.write(played), plies.collect::<String>());
        format!(
            "info currmove {text} sc {} wp {wp} wpe {wpe} eq {eq} eqe {eqe} it {} ig {}{plies}\n",
            played.score,
            wins.count,
            u8::from(*is_dropped)
        )
    };
    simulation.candidates.iter().map(line).collect()
}

fn readable(table: &ConsoleTable, simulation: &Simulation<'_>, z: f64) -> String {
    let row = |candidate: &Candidate| {
        let replies = candidate.plies.first().map_or(["-".into(), "-".into()], |[scores, bingos]| {
            [scores.mean(), 100.0 * bingos.mean()].map(|mean| format!("{mean:.1}"))
        });
        let count =
            format!("{}{}", if candidate.is_dropped { "dropped at " } else { "" }, candidate.wins.count);
        table
            .cells(&candidate.played)
            .into_iter()
            .chain(figures(candidate, z))
            .chain(replies)
            .chain([count])
            .collect()
    };
    let headings =
        ["move", "leave", "score", "win %", "+/-", "equity", "+/-", "reply", "bingo %", "iterations"];
    context::table(&headings, 2, simulation.candidates.iter().map(row))
}
