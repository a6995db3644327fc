//! One game, as text.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use crate::game::{Ruling, Seat, Status, Viewer};
use crate::games::Plan;
use crate::store::{CorrectedResult, Correction, overruled};
use crate::tournament::{Record, Summary};
use crate::util::text::{printable, seconds};

/// Who played, who won and why, in one line.
pub fn result(plan: &Plan, Summary { id, fixture, outcome, .. }: &Summary, names: &[String]) -> String {
    let players = fixture.players.map(|id| &names[id]);
    let [first, second] =
        Seat::BOTH.map(|seat| format!("{} ({})", players[seat], plan.game_spec.seats[seat]));
    let result = match outcome.winner {
        Some(seat) if outcome.reason.is_forfeit() => {
            format!("{} wins by forfeit ({}); ", players[seat], outcome.reason)
        }
        Some(seat) => format!("{} wins; ", players[seat]),
        None if outcome.cost.is_some() => String::new(),
        None if outcome.detail.starts_with("drawn ") => String::new(),
        None => "a draw; ".to_owned(),
    };
    let setup = plan.setup_title(fixture.round).map(|title| format!(" on {title}")).unwrap_or_default();
    format!("Game {id}: {first} v {second}{setup}: {result}{}\n", outcome.detail)
}

/// What replaying a game shows.
pub struct TextReplay {
    /// The last position, with nothing hidden.
    pub view: String,
    pub thinking: [Duration; 2],
    /// The moves that stood, with the refused tries in brackets.
    pub moves: String,
}

impl TextReplay {
    pub fn new(plan: &Plan, record: &Record) -> Result<Self, String> {
        let fixture = record.summary.fixture;
        let rules = (plan.game_spec.load)(&plan.setup(fixture.round).definition)?;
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
pub struct GameDetails {
    pub record: Record,
    /// The result after its latest correction.
    pub corrected: Summary,
    pub corrections: Vec<Correction>,
}

impl GameDetails {
    pub fn new(record: Record, corrections: Vec<Correction>) -> Self {
        let mut corrected = record.summary.clone();
        if let Some(Correction { result: CorrectedResult::Winner(winner), reason, .. }) = corrections.last() {
            corrected.outcome = overruled(corrected.outcome, *winner, reason);
        }
        Self { record, corrected, corrections }
    }
}

fn timestamp(time: SystemTime) -> String {
    jiff::Timestamp::try_from(time).map(|time| format!("{time:.3}")).unwrap_or_default()
}

pub fn in_full(
    plan: &Plan,
    GameDetails { record, corrections, .. }: &GameDetails,
    names: &[String],
) -> Result<String, String> {
    let replay = TextReplay::new(plan, record)?;
    let setup = &plan.setup(record.summary.fixture.round).title;
    let started = timestamp(record.started);
    let mut text = result(plan, &record.summary, names);
    for Correction { result, reason, at } in corrections {
        let result = match result {
            CorrectedResult::Void => "the game is void".to_owned(),
            CorrectedResult::Winner(None) => "it is a draw".to_owned(),
            CorrectedResult::Winner(Some(seat)) => {
                format!("{} wins", names[record.summary.fixture.players[*seat]])
            }
        };
        text += &format!("Corrected at {}: {result} ({reason})\n", timestamp(*at));
    }
    text += &format!(
        "{}, {setup}, {}, started {started}\n\n{}",
        plan.game_spec.title,
        plan.control.limit,
        replay.text()
    );
    for seat in Seat::BOTH {
        let (name, evidence) = (&names[record.summary.fixture.players[seat]], &record.evidence[seat]);
        let (role, thinking) = (plan.game_spec.seats[seat], seconds(replay.thinking[seat]));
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
