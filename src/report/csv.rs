//! Games and standings for a spreadsheet.

use std::io::{self, Write};

use crate::game::Seat;
use crate::games::notation::Scoresheet;
use crate::tournament::{Place, Rating};

pub const GAME_HEADINGS: [&str; 14] = [
    "game",
    "pair",
    "first",
    "second",
    "winner",
    "reason",
    "detail",
    "setup",
    "opening",
    "cost",
    "first_seconds",
    "second_seconds",
    "started_utc",
    "moves",
];
pub const STANDINGS_HEADINGS: [&str; 15] = [
    "place",
    "name",
    "wins",
    "draws",
    "losses",
    "forfeits",
    "byes",
    "points",
    "head_to_head",
    "sonneborn_berger",
    "buchholz",
    "elo",
    "elo_error",
    "elo_bound",
    "group",
];
/// A spreadsheet refuses a cell of more characters.
const CELL_LIMIT: usize = 32_000;

/// A byte-order mark is what makes a spreadsheet read accents rightly.
pub fn start<W: Write>(mut out: W, headings: &[&str]) -> io::Result<csv::Writer<W>> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    writer.write_record(headings)?;
    Ok(writer)
}

/// An apostrophe keeps a spreadsheet from taking text for a formula. Some split cells at semicolons
/// or tabs, so what follows one gets it too.
pub fn text(text: &str) -> String {
    let (mut safe, mut may_start_cell) = (String::new(), true);
    for c in text.chars().take(CELL_LIMIT) {
        if may_start_cell && "=+-@".contains(c) {
            safe.push('\'');
        }
        may_start_cell = matches!(c, ';' | '\t') || may_start_cell && (c == '"' || c.is_whitespace());
        safe.push(c);
    }
    safe
}

pub fn game(sheet: &Scoresheet<'_>) -> [String; GAME_HEADINGS.len()] {
    let (summary, outcome, opening) = (sheet.summary, &sheet.summary.outcome, sheet.opening);
    let moves: Vec<_> =
        sheet.plays.iter().filter(|play| play.kind.stood()).map(|play| play.text.replace(' ', "-")).collect();
    let opening: Vec<_> =
        opening.iter().flat_map(|opening| opening.position.iter().chain(&opening.moves)).cloned().collect();
    let seconds = |seat: Seat| {
        Some(summary.efforts[seat])
            .filter(|effort| effort.turns > 0)
            .map(|effort| format!("{:.3}", effort.us as f64 / 1e6))
    };
    [
        summary.id.to_string(),
        (summary.fixture.round + 1).to_string(),
        text(sheet.players[Seat::First]),
        text(sheet.players[Seat::Second]),
        text(outcome.winner.map_or("", |seat| sheet.players[seat])),
        outcome.reason.to_string(),
        text(&outcome.detail),
        text(&sheet.setup.title),
        text(&opening.join(" ")),
        outcome.cost.as_ref().map(|cost| text(&cost.0)).unwrap_or_default(),
        seconds(Seat::First).unwrap_or_default(),
        seconds(Seat::Second).unwrap_or_default(),
        format!("{} {}", sheet.date, sheet.time),
        text(&moves.join(" ")),
    ]
}

pub fn place(place: &Place) -> [String; STANDINGS_HEADINGS.len()] {
    let (row, rated) =
        (&place.row, |show: fn(Rating) -> Option<String>| place.rating.and_then(show).unwrap_or_default());
    [
        place.place.to_string(),
        text(&row.name),
        row.wins.to_string(),
        row.draws.to_string(),
        row.losses.to_string(),
        row.forfeits.to_string(),
        place.byes.to_string(),
        place.points.to_string(),
        place.head_to_head.to_string(),
        place.sonneborn_berger.to_string(),
        place.buchholz.to_string(),
        rated(|rating| Some((rating.figure()?.round() as i64).to_string())),
        rated(|rating| Some(format!("{:.0}", rating.error?))),
        rated(|rating| Some(format!("{:?}", rating.bound?).to_lowercase())),
        rated(|rating| Some(rating.group.to_string())),
    ]
}
