//! An event's tables, as text.

use prettytable::format::Alignment;

use super::grid::{abbreviate, crosstable, render};
use crate::base::text::{NAME_LIMIT, count};
use crate::catalog::Plan;
use crate::tournament::{Score, Standings};

/// What the event is, in a line.
pub fn headline(plan: &Plan, entrants: usize) -> String {
    let setups: Vec<_> = plan.setups.iter().map(|setup| setup.title.as_str()).collect();
    let (game, setups, entrants) = (plan.kind.title, setups.join(", "), count(entrants, "entrant"));
    format!("{game}, {setups}, {}, {entrants}, seed {}", plan.control.limit, plan.seed)
}

/// The table that is shown as the event goes.
pub fn running(plan: &Plan, standings: &Standings) -> String {
    let [first, second] = plan.kind.seats;
    let cells = crosstable(standings.names(), |down, across| match standings.with_first_seat(down, across) {
        Score { wins, draws: 0, losses } => format!("{wins}, {losses}"),
        Score { wins, draws, losses } => format!("{wins}, {losses}, {draws}"),
    });
    format!("Wins, losses for {first} (down the side) against {second} (along the top)\n{cells}")
}

/// Every table, for the end.
pub fn all(plan: &Plan, standings: &Standings) -> String {
    let rates = crosstable(standings.names(), |down, across| percent(standings.against(down, across).rate()));
    let (running, ranking) = (running(plan, standings), ranking(standings));
    format!(
        "{running}\nWin rate of the row against the column, over both colours\n{rates}\nStandings\n{ranking}"
    )
}

fn ranking(standings: &Standings) -> String {
    let mut table =
        vec![["#", "name", "wins", "draws", "losses", "forfeits", "score"].map(String::from).to_vec()];
    let mut last: Option<(usize, Score)> = None;
    for (place, row) in (1..).zip(standings.rows()) {
        let score = Score { wins: row.wins, draws: row.draws, losses: row.losses };
        let (place, _) = *last.insert(last.filter(|(_, above)| *above == score).unwrap_or((place, score)));
        let mut cells = vec![place.to_string(), abbreviate(&row.name, NAME_LIMIT + 4)];
        cells.extend([row.wins, row.draws, row.losses, row.forfeits].map(|number| number.to_string()));
        cells.push(percent(score.rate()));
        table.push(cells);
    }
    render(table, |column| if column == 1 { Alignment::LEFT } else { Alignment::RIGHT })
}

/// Only a perfect score reads 100%, and only a blank reads 0%.
fn percent(rate: Option<f64>) -> String {
    match rate.map(|rate| rate * 100.0) {
        None => "-".to_owned(),
        Some(percent) if percent > 0.0 && percent < 100.0 => format!("{:.0}%", percent.clamp(1.0, 99.0)),
        Some(percent) => format!("{percent:.0}%"),
    }
}
