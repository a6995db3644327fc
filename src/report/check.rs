//! What `check` has found: one agent's report, a class's table, or the same as JSON Lines.

use prettytable::format::Alignment;
use serde_json::{Value, json};

use crate::game::Seat;
use crate::games::GameSpec;
use crate::hall::check::{CheckReport, Finding, Mark, Trial};
use crate::util::text::{count, one_line, printable, seconds};
use crate::util::text_table;

const LABEL_WIDTH: usize = 11;
const NAME_WIDTH: usize = 40;
const DETAIL_WIDTH: usize = 70;

fn title(trial: Trial, game_spec: &GameSpec) -> String {
    match trial {
        Trial::Startup => "start-up".to_owned(),
        Trial::Commands => "commands".to_owned(),
        Trial::FirstSeat => format!("playing {}", game_spec.seats[Seat::First]),
        Trial::SecondSeat => format!("playing {}", game_spec.seats[Seat::Second]),
        Trial::LaterSeats => "playing the later seats".to_owned(),
        Trial::Collisions => "collisions".to_owned(),
        Trial::NextGame => "two games in a row".to_owned(),
        Trial::TimeLimit => "time limit".to_owned(),
    }
}

fn failed_at(fault: &Finding, game_spec: &GameSpec) -> String {
    fault.trial.map_or_else(|| "not checked".to_owned(), |trial| title(trial, game_spec))
}

/// Every check of one agent, and its fault in full.
pub fn agent_report(report: &CheckReport, game_spec: &GameSpec) -> String {
    let row = |(trial, mark)| {
        let mark = match mark {
            Mark::Passed => "ok",
            Mark::Failed => "FAILED",
            Mark::Untried => "not tried",
        };
        vec![title(trial, game_spec), mark.to_owned()]
    };
    let mut text = text_table::render(report.marks().map(row), |_| Alignment::LEFT);
    text.extend(report.notes.iter().map(|note| format!("\n{}.\n", printable(note))));
    let name = one_line(&report.name, NAME_WIDTH);
    let ending = failure(report, game_spec).unwrap_or_else(|| {
        let (moves, games) = (count(report.moves, "move"), count(report.games, "game"));
        let limit = report.limit.map(|limit| format!(", with {limit}")).unwrap_or_default();
        let slowest = seconds(report.slowest_move);
        format!(
            "{name} is fit to play {}: {moves} in {games}{limit}; the slowest took {slowest}.\n",
            report.game_title
        )
    });
    format!("{text}\n{ending}")
}

/// What was sent, what came back and what to change, if there is a fault.
pub fn failure(report: &CheckReport, game_spec: &GameSpec) -> Option<String> {
    let fault = report.fault.as_ref()?;
    let mut received = fault.received.clone();
    received.extend(fault.unfinished.iter().map(|text| format!("{text} [no line end]")));
    if received.is_empty() && !fault.sent.is_empty() {
        received.push("[nothing]".to_owned());
    }
    let parts = [
        ("problem", fault.detail.clone()),
        ("sent", fault.sent.join("\n")),
        ("came back", received.join("\n")),
        ("stderr", fault.stderr.join("\n")),
        ("position", fault.position.clone().unwrap_or_default()),
        ("to change", format!("{}.", fault.advice)),
    ];
    let mut text =
        format!("{} FAILED: {}\n", one_line(&report.name, NAME_WIDTH), failed_at(fault, game_spec));
    for (mut label, part) in parts {
        for line in printable(&part).lines() {
            text += &format!("  {:LABEL_WIDTH$}{line}\n", std::mem::take(&mut label));
        }
    }
    Some(text)
}

/// One row for each submission, and how many are fit.
pub fn table(reports: &[CheckReport], game_spec: &GameSpec) -> String {
    let row = |report: &CheckReport| {
        let (result, check, detail) = match &report.fault {
            Some(fault) => ("FAILED", failed_at(fault, game_spec), fault.detail.as_str()),
            None => ("ok", String::new(), report.notes.first().map_or("", String::as_str)),
        };
        let detail = one_line(detail.trim_start_matches("the agent "), DETAIL_WIDTH);
        vec![one_line(&report.name, NAME_WIDTH), result.to_owned(), check, detail]
    };
    let headings = ["submission", "result", "check", "problem"].map(str::to_owned).to_vec();
    let rows = text_table::render([headings].into_iter().chain(reports.iter().map(row)), |_| Alignment::LEFT);
    format!(
        "{rows}\nFit to play {}: {} of {}\n",
        reports.first().map_or(game_spec.title, |report| &report.game_title),
        fit(reports),
        count(reports.len(), "submission")
    )
}

fn fit(reports: &[CheckReport]) -> usize {
    reports.iter().filter(|report| report.is_fit()).count()
}

pub fn json_line(report: &CheckReport, game_spec: &GameSpec) -> String {
    let checks: Vec<_> =
        report.marks().map(|(trial, mark)| json!({"check": trial, "result": mark})).collect();
    let fields = json!({
        "name": report.name,
        "game": game_spec.name,
        "ok": report.is_fit(),
        "checks": checks,
        "fault": report.fault,
        "notes": report.notes,
        "limit": report.limit,
        "games": report.games,
        "moves": report.moves,
        "slowest_move": report.slowest_move.as_secs_f64(),
    });
    event("check", &fields)
}

pub fn json_total(reports: &[CheckReport]) -> String {
    event("checked", &json!({"passed": fit(reports), "failed": reports.len() - fit(reports)}))
}

/// As on every other line, the event comes first.
fn event(event: &str, fields: &Value) -> String {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        event: &'a str,
        #[serde(flatten)]
        fields: &'a Value,
    }
    serde_json::to_string(&Line { event, fields }).unwrap_or_default() + "\n"
}
