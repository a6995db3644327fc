//! One game, as text.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use crate::base::text::{printable, seconds};
use crate::catalog::Plan;
use crate::games::{Ruling, Seat, Status, Viewer};
use crate::store::{Correction, Verdict, overruled};
use crate::tournament::{Record, Summary};

/// Who played, who won and why, in one line.
pub fn result(plan: &Plan, Summary { id, fixture, outcome, .. }: &Summary, names: &[String]) -> String {
    let players = fixture.players.map(|id| &names[id]);
    let [first, second] = Seat::BOTH.map(|seat| format!("{} ({})", players[seat], plan.kind.seats[seat]));
    let verdict = match outcome.winner {
        Some(seat) if outcome.reason.is_forfeit() => {
            format!("{} wins by forfeit ({}); ", players[seat], outcome.reason)
        }
        Some(seat) => format!("{} wins; ", players[seat]),
        None if outcome.cost.is_some() => String::new(),
        None if outcome.detail.starts_with("drawn ") => String::new(),
        None => "a draw; ".to_owned(),
    };
    let setup = plan.setup_title(fixture.round).map(|title| format!(" on {title}")).unwrap_or_default();
    format!("Game {id}: {first} v {second}{setup}: {verdict}{}\n", outcome.detail)
}

/// What replaying a game shows.
pub struct Replay {
    /// The last position, with nothing hidden.
    pub view: String,
    pub thinking: [Duration; 2],
    /// The moves that stood, with the refused tries in brackets.
    pub moves: String,
}

impl Replay {
    pub fn new(plan: &Plan, record: &Record) -> Result<Self, String> {
        let fixture = record.summary.fixture;
        let rules = (plan.kind.load)(&plan.setup(fixture.round).definition)?;
        let (mut game, plays) = plan.restart(&*rules, fixture, &record.plays);
        let (mut thinking, mut moves) = ([Duration::ZERO; 2], Vec::new());
        for play in plays {
            let Status::ToMove(seat) = game.status() else { break };
            thinking[seat] += Duration::from_micros(play.us);
            moves.push(match play.repeat(&mut *game) {
                Ruling::Stood(text) => text.replace(' ', "-"),
                Ruling::Passed => "(pass)".to_owned(),
                Ruling::Again(_) | Ruling::Lost(..) => format!("({})", play.text),
            });
        }
        Ok(Self { view: game.view(Viewer::Referee), thinking, moves: moves.join(" ") })
    }

    pub fn text(&self) -> String {
        let moves = if self.moves.is_empty() { "none" } else { &self.moves };
        let key = if moves.contains('(') { ", with those that did not stand in brackets" } else { "" };
        format!("{}\nMoves{key}: {moves}\n", self.view)
    }
}

/// Everything that is stored of a game.
pub struct Dossier {
    pub record: Record,
    /// Its result as last overruled.
    pub standing: Summary,
    pub corrections: Vec<Correction>,
}

impl Dossier {
    pub fn new(record: Record, corrections: Vec<Correction>) -> Self {
        let mut standing = record.summary.clone();
        if let Some(Correction { verdict: Verdict::Winner(winner), reason, .. }) = corrections.last() {
            standing.outcome = overruled(standing.outcome, *winner, reason);
        }
        Self { record, standing, corrections }
    }
}

fn timestamp(time: SystemTime) -> String {
    jiff::Timestamp::try_from(time).map(|time| format!("{time:.3}")).unwrap_or_default()
}

pub fn in_full(
    plan: &Plan,
    Dossier { record, corrections, .. }: &Dossier,
    names: &[String],
) -> Result<String, String> {
    let replay = Replay::new(plan, record)?;
    let setup = &plan.setup(record.summary.fixture.round).title;
    let started = timestamp(record.started);
    let mut text = result(plan, &record.summary, names);
    for Correction { verdict, reason, at } in corrections {
        let verdict = match verdict {
            Verdict::Void => "the game is void".to_owned(),
            Verdict::Winner(None) => "it is a draw".to_owned(),
            Verdict::Winner(Some(seat)) => format!("{} wins", names[record.summary.fixture.players[*seat]]),
        };
        text += &format!("Corrected at {}: {verdict} ({reason})\n", timestamp(*at));
    }
    text += &format!(
        "{}, {setup}, {}, started {started}\n\n{}",
        plan.kind.title,
        plan.control.limit,
        replay.text()
    );
    for seat in Seat::BOTH {
        let (name, evidence) = (&names[record.summary.fixture.players[seat]], &record.evidence[seat]);
        let (role, thinking) = (plan.kind.seats[seat], seconds(replay.thinking[seat]));
        let _infallible = writeln!(text, "\n{name} ({role}) was charged {thinking} for its moves.");
        if let Some(flag) = &evidence.flag {
            let _infallible = writeln!(text, "Its timing is suspicious: {flag}.");
        }
        text += &section(
            &format!("Transcript of {name} (> to the agent, < from it, # a note)"),
            &evidence.transcript,
        );
        text += &section(&format!("Standard error of {name}"), &evidence.stderr);
    }
    Ok(text)
}

/// An agent's words, indented so that they cannot pass for ours.
pub fn section(heading: &str, body: &str) -> String {
    let lines: String = body.lines().map(|line| format!("  {}\n", printable(line))).collect();
    if lines.is_empty() { format!("{heading}: empty\n") } else { format!("{heading}:\n{lines}") }
}
