//! `endgame`: solves the position once the bag is empty.

use super::context;
use super::context::{ConsoleTable, Job};
use crate::games::crossword::engine::Action;
use crate::games::crossword::engine::analysis::endgame::{Solution, solve};
use crate::games::crossword::engine::notation::ucgi;

pub fn run(job: &mut Job<'_>) -> Result<(), String> {
    let ((players, table), settings) = (job.sit_down()?, &job.settings);
    let (rules, mut said) = (players.each_ref().map(|player| &player.rules), Ok(()));
    let solution = solve(&table.position, rules, settings.endgame_plies, job.crew(), |solution| {
        if said.is_ok() {
            said = job.say(&if settings.is_readable {
                progress(&table, solution)
            } else {
                info(&table, solution)
            });
        }
    })?;
    said?;
    job.say(&match settings.is_readable {
        true => readable(job, &table, &solution),
        false => format!("bestmove {}\n", table.write(&solution.line[0])),
    })
}

/// Each move of the line, written for the board that it is played on.
fn written(table: &ConsoleTable, solution: &Solution) -> Vec<String> {
    let (mut board, mut texts) = (table.position.board.clone(), Vec::new());
    for played in &solution.line {
        texts.push(ucgi::write(&played.action, &board, &table.rules));
        if let Action::Place(placement) = &played.action {
            board.place(&table.rules, placement);
        }
    }
    texts
}

fn info(table: &ConsoleTable, solution: &Solution) -> String {
    let Solution { gain, depth, nodes, is_exact, .. } = *solution;
    let (exact, line) = (u8::from(is_exact), written(table, solution).join(" "));
    format!("info depth {depth} nodes {nodes} exact {exact} spread {gain} pv {line}\n")
}

fn progress(table: &ConsoleTable, solution: &Solution) -> String {
    format!("depth {:>2}  {:>+4}  {}\n", solution.depth, solution.gain, written(table, solution).join(" "))
}

fn readable(job: &Job<'_>, table: &ConsoleTable, solution: &Solution) -> String {
    let name = |ply: usize| &job.settings.sides[(table.position.mover + ply) % 2].name;
    let rows = (written(table, solution).into_iter().zip(&solution.line).enumerate())
        .map(|(ply, (text, played))| vec![name(ply).clone(), text, played.score.to_string()]);
    let (gain, spread) = (solution.gain, solution.gain + table.position.spread());
    let verdict = match solution.is_exact {
        true => "With best play".to_owned(),
        false => format!("As estimated at depth {}", solution.depth),
    };
    format!(
        "\n{}{verdict}, {} gains {gain:+} from here and ends with a spread of {spread:+}, racks counted.\n",
        context::table(&["player", "move", "score"], 2, rows),
        name(0)
    )
}
