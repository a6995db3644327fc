//! The standings as text, with their tie-breaks, ratings and bracket, and a word on how to read them.

use prettytable::format::Alignment;
use unicode_width::UnicodeWidthStr;

use crate::game::Scoring;
use crate::tournament::{Bound, Place, Ranking, Rating, Standings, Tie, TieBreak};
use crate::util::text::{NAME_LIMIT, quote};
use crate::util::text_table::{abbreviate, render};

/// Only a perfect score is shown as 100%, and only no points at all as 0%.
pub fn percent(rate: Option<f64>) -> String {
    match rate.map(|rate| rate * 100.0) {
        None => "-".to_owned(),
        Some(percent) if percent > 0.0 && percent < 100.0 => format!("{:.0}%", percent.clamp(1.0, 99.0)),
        Some(percent) => format!("{percent:.0}%"),
    }
}

/// A tie-break's heading, and what it is.
fn tie_break_words(tie_break: TieBreak) -> [&'static str; 2] {
    match tie_break {
        TieBreak::HeadToHead => ["H2H", "head to head"],
        TieBreak::SonnebornBerger => ["SB", "Sonneborn-Berger"],
        TieBreak::Buchholz => ["Buch", "Buchholz"],
    }
}

fn elo(rating: Rating) -> String {
    let sign = rating.bound.map_or("", |bound| match bound {
        Bound::Above => ">",
        Bound::Below => "<",
        Bound::Loose => "~",
    });
    rating.figure().map_or(sign.to_owned(), |elo| format!("{sign}{}", elo.round() as i64))
}

fn groups(ranking: &Ranking) -> usize {
    ranking.ratings.entrants.iter().flatten().map(|rating| rating.group).max().unwrap_or(0)
}

/// The standings, cut to this many `rows`.
pub fn table(standings: &Standings, ranking: &Ranking, rows: usize) -> String {
    type Column<'a> = (&'a str, Box<dyn Fn(&Place) -> String + 'a>);
    let rated = |show: fn(Rating) -> Option<String>| {
        Box::new(move |place: &Place| place.rating.and_then(show).unwrap_or("-".into()))
    };
    let mut columns: Vec<Column<'_>> = vec![
        ("#", Box::new(|place| place.place.to_string())),
        ("name", Box::new(|place| abbreviate(&place.row.name, NAME_LIMIT + 4))),
        ("wins", Box::new(|place| place.row.wins.to_string())),
        ("draws", Box::new(|place| place.row.draws.to_string())),
        ("losses", Box::new(|place| place.row.losses.to_string())),
        ("forfeits", Box::new(|place| place.row.forfeits.to_string())),
        ("score", Box::new(|place| percent(standings.total(place.entrant).rate()))),
    ];
    if ranking.places.iter().any(|place| place.byes > 0) {
        columns.push(("byes", Box::new(|place| place.byes.to_string())));
    }
    if !ranking.tie_breaks.is_empty() {
        columns.push(("points", Box::new(|place| place.points.to_string())));
    }
    for &tie_break in ranking.tie_breaks {
        columns.push((
            tie_break_words(tie_break)[0],
            Box::new(move |place| place.tie_break(tie_break).to_string()),
        ));
    }
    columns.push(("Elo", rated(|rating| Some(elo(rating)))));
    if ranking.places.iter().any(|place| place.rating.is_some_and(|rating| rating.error.is_some())) {
        columns.push(("+/-", rated(|rating| Some(format!("{:.0}", rating.error?)))));
    }
    if groups(ranking) > 1 {
        columns.push(("group", rated(|rating| Some(rating.group.to_string()))));
    }
    let lines =
        ranking.places.iter().take(rows).map(|place| columns.iter().map(|(_, cell)| cell(place)).collect());
    let headings = columns.iter().map(|(heading, _)| heading.to_string()).collect();
    render(
        [headings].into_iter().chain(lines),
        |column| if column == 1 { Alignment::LEFT } else { Alignment::RIGHT },
    )
}

/// A sentence each on the order and on the ratings.
pub fn notes(standings: &Standings, ranking: &Ranking) -> Vec<String> {
    let (scheme, ratings) = (standings.scheme(), &ranking.ratings);
    let words = ranking.tie_breaks.iter().map(|&tie_break| tie_break_words(tie_break));
    let tie_breaks: Vec<_> = words.map(|[heading, name]| format!("{name} ({heading})")).collect();
    let then =
        if tie_breaks.is_empty() { String::new() } else { format!(", then by {}", tie_breaks.join(", ")) };
    let mut notes = vec![format!("Places go by {}{then}.", scheme.format.system.order())];
    if ranking.places.iter().any(|place| place.byes > 0) {
        notes[0] += " A bye counts as a meeting won.";
    }
    let zero = scheme.format.anchor.elo.unwrap_or(0);
    let has_bounds = ratings.entrants.iter().flatten().any(|rating| rating.bound.is_some());
    let origin = match (ratings.anchor, &scheme.format.anchor.name) {
        (Some(id), _) => format!("{} is {zero}", standings.names()[id]),
        (None, Some(name)) => format!("the anchor {} has no result, so the mean is {zero}", quote(name)),
        (None, None) if has_bounds => format!("the mean of the unmarked is {zero}"),
        (None, None) => format!("the mean is {zero}"),
    };
    let advantage = ratings.advantage.filter(|_| scheme.scoring == Scoring::EachGame).map(|advantage| {
        match advantage.error {
            Some(error) => format!(" Moving first is worth {} +/- {error:.0}.", elo(advantage)),
            None => format!(" Moving first is worth {}.", elo(advantage)),
        }
    });
    if groups(ranking) > 0 {
        notes.push(format!(
            "Elo is by maximum likelihood, with 95% margins; {origin}.{}",
            advantage.unwrap_or_default()
        ));
    }
    if has_bounds || ratings.advantage.is_some_and(|advantage| advantage.bound.is_some()) {
        notes.push(
            "No finite Elo fits a clean sweep: > and < mark what half a point the other way would give, and ~ cannot be placed."
                .to_owned(),
        );
    }
    if groups(ranking) > 1 {
        notes.push("No game links one group with another, so their ratings cannot be compared.".to_owned());
    }
    notes
}

/// A tree that grows to the right, with each winner's name and score on the line that leaves its tie.
pub fn bracket(stages: &[Vec<Tie>], names: &[String]) -> String {
    const NAME_WIDTH: usize = 16;
    let name = |id: Option<usize>| id.map_or("?".to_owned(), |id| abbreviate(&names[id], NAME_WIDTH));
    let seeded =
        |id: Option<usize>| id.map_or("bye".to_owned(), |seed| format!("({}) {}", seed + 1, name(id)));
    let winner = |tie: &Tie| {
        let [most, least] = if tie.winner == tie.players[1] { [1, 0] } else { [0, 1] }
            .map(|side| tie.half_points[side] as f64 / 2.0);
        match tie.winner {
            Some(_) if tie.is_bye => name(tie.winner),
            Some(_) => {
                let why = if most == least {
                    " by seed"
                } else if most < least {
                    " before a correction"
                } else {
                    ""
                };
                format!("{} {most}-{least}{why}", name(tie.winner))
            }
            None => name(None),
        }
    };
    let first = stages.first().into_iter().flatten().flat_map(|tie| tie.players.map(seeded)).collect();
    let columns: Vec<Vec<_>> =
        [first].into_iter().chain(stages.iter().map(|ties| ties.iter().map(winner).collect())).collect();
    let mut lines = vec![String::new(); 2 * columns[0].len() - 1];
    for (stage, labels) in columns.iter().enumerate() {
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let (gap, is_last) = (2 << stage, labels.len() == 1);
        for (row, line) in lines.iter_mut().enumerate() {
            let (slot, offset) = ((row + 1) / gap, (row + 1) % gap);
            let is_inside_a_tie = !is_last && (gap / 2..3 * gap / 2).contains(&((row + 1) % (2 * gap)));
            *line += &match labels.get(slot).filter(|_| offset == gap / 2) {
                Some(label) if is_last => label.clone(),
                Some(label) => {
                    let rule = "─".repeat(width + 1 - label.width());
                    format!("{label} {rule}{} ", ["┐", "┘"][slot % 2])
                }
                None if is_inside_a_tie => format!("{:width$}  {} ", "", if offset == 0 { "├" } else { "│" }),
                None => format!("{:width$}    ", ""),
            };
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
