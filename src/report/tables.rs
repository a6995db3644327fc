//! An event's tables, as text.

use prettytable::format::Alignment;

use super::grid::{abbreviate, crosstable, render};
use crate::base::text::{NAME_LIMIT, count};
use crate::catalog::Plan;
use crate::games::Scoring;
use crate::tournament::{Costs, Place, Score, Standings};

/// The most characters of a cost in a table.
const COST_WIDTH: usize = 9;

/// What the event is, in a line.
pub fn headline(plan: &Plan, entrants: usize) -> String {
    format!("{}, seed {}", public_headline(plan, entrants), plan.seed)
}

/// The same without the seed, from which a bot's hidden moves could be worked out.
pub fn public_headline(plan: &Plan, entrants: usize) -> String {
    let setups = match &plan.setups[..] {
        [first, _, _, .., last] => {
            format!("{} to {} ({} in all)", first.title, last.title, plan.setups.len())
        }
        few => few.iter().map(|setup| setup.title.as_str()).collect::<Vec<_>>().join(", "),
    };
    let (game, entrants) = (plan.kind.title, count(entrants, "entrant"));
    format!("{game}, {setups}, {}, {entrants}", plan.control.limit)
}

/// The table that is shown as the event goes.
pub fn running(plan: &Plan, standings: &Standings) -> String {
    match plan.kind.scoring {
        Scoring::EachGame => wins(plan, standings),
        Scoring::LowerCostOfPair if plan.setups.len() == 1 => costs(plan, standings, 0),
        Scoring::LowerCostOfPair => contests(standings),
    }
}

/// Every table, for the end.
pub fn all(plan: &Plan, standings: &Standings) -> String {
    let mut tables = match plan.kind.scoring {
        Scoring::EachGame => vec![wins(plan, standings), win_rates(standings)],
        Scoring::LowerCostOfPair => (0..plan.setups.len())
            .map(|setup| costs(plan, standings, setup))
            .chain([contests(standings)])
            .collect(),
    };
    tables.push(format!("Standings\n{}", ranking(standings)));
    tables.join("\n")
}

fn wins(plan: &Plan, standings: &Standings) -> String {
    let [first, second] = plan.kind.seats;
    let cells = crosstable(standings.names(), |down, across| match standings.with_first_seat(down, across) {
        Score { wins, draws: 0, losses } => format!("{wins}, {losses}"),
        Score { wins, draws, losses } => format!("{wins}, {losses} ({draws} drawn)"),
    });
    format!("Wins, losses for {first} (down the side) against {second} (along the top)\n{cells}")
}

fn win_rates(standings: &Standings) -> String {
    let cells = crosstable(standings.names(), |down, across| percent(standings.against(down, across).rate()));
    format!("Win rate of the row against the column, over both colours\n{cells}")
}

fn costs(plan: &Plan, standings: &Standings, setup: usize) -> String {
    let cell = |Costs { range, lost }: &Costs| {
        let range =
            range.as_ref().map(|(least, most)| match [least, most].map(|cost| cost.brief(COST_WIDTH)) {
                [least, most] if least == most => least,
                [least, most] => format!("{least} to {most}"),
            });
        let forfeits = ["forfeit", "unopposed"].iter().zip(lost).filter(|&(_, &legs)| legs > 0);
        range.into_iter().chain(forfeits.map(|(word, _)| word.to_string())).collect::<Vec<_>>().join(", ")
    };
    let cells = crosstable(standings.names(), |down, across| {
        standings.costs(setup, [down, across]).map_or("-".into(), cell)
    });
    let ([first, second], title) = (plan.kind.seats, &plan.setups[setup].title);
    format!("Cost on {title} for each {first} (down the side) against each {second} (along the top)\n{cells}")
}

fn contests(standings: &Standings) -> String {
    let cells = crosstable(standings.names(), |down, across| {
        let Score { wins, draws, losses } = standings.against(down, across);
        format!("{wins}, {draws}, {losses}")
    });
    format!("Contests won, drawn, lost by the row against the column\n{cells}")
}

fn ranking(standings: &Standings) -> String {
    let mut table =
        vec![["#", "name", "wins", "draws", "losses", "forfeits", "score"].map(String::from).to_vec()];
    for Place { place, row, .. } in standings.places() {
        let score = Score { wins: row.wins, draws: row.draws, losses: row.losses };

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
