//! Chess games in Portable Game Notation.

use std::time::Duration;

use super::rules::Position;
use crate::game::clock::{Clock, Limit};
use crate::game::{Estimate, Reason, Score, Seat};
use crate::games::notation::{Notation, Scoresheet, wrap};

pub static PGN: Notation = Notation { name: "pgn", about: "Chess games", write };

fn write(sheet: &Scoresheet<'_>) -> String {
    let (outcome, control) = (&sheet.summary.outcome, sheet.control);
    let result = outcome.winner().map_or("1/2-1/2", |seat| ["1-0", "0-1"][seat]);
    let fen = sheet.opening.and_then(|opening| opening.position.as_deref());
    let mut tags = vec![
        ("Event", sheet.event.to_owned()),
        ("Site", "Matchhall".to_owned()),
        ("Date", sheet.date.replace('-', ".")),
        ("Round", (sheet.summary.fixture.round + 1).to_string()),
        ("White", sheet.players[Seat::First].to_owned()),
        ("Black", sheet.players[Seat::Second].to_owned()),
        ("Result", result.to_owned()),
        ("GameId", sheet.summary.id.to_string()),
        ("UTCTime", sheet.time.clone()),
        ("TimeControl", if sheet.is_untimed { "-".to_owned() } else { time_control(control.limit) }),
        ("Termination", termination(outcome.reason).to_owned()),
        ("PlyCount", sheet.plays.len().to_string()),
    ];
    tags.extend(fen.into_iter().flat_map(|fen| [("SetUp", "1".to_owned()), ("FEN", fen.to_owned())]));
    let start = fen.and_then(|fen| Position::read(fen).ok()).unwrap_or_default();
    let (mut position, mut clocks) = (start, [Clock::new(control), Clock::new(control)]);
    let mut words = Vec::new();
    for play in sheet.plays {
        let Ok(step) = position.read_uci(&play.text) else { break };
        let (seat, spent) = (position.mover(), Duration::from_micros(play.us));
        if !play.book {
            clocks[seat].charge(spent);
            clocks[seat].end_turn();
        }
        let mut notes = Vec::from_iter(play.score.map(|score| evaluation(score, seat)));
        if matches!(control.limit, Limit::PerGame { .. }) {
            notes.push(format!("[%clk {}]", clock_face(clocks[seat].shown_time())));
        }
        notes.push(format!("[%emt {}]", clock_face(spent)));
        let number = format!("{}{}", position.board().fullmove_number(), [".", "..."][seat]);
        words.extend([
            format!("{number} {}", position.san(step)),
            format!("{{{}}}", if play.book { "book".to_owned() } else { notes.join(" ") }),
        ]);
        position.play(step);
    }
    // A comment has no escape for its own end, and `[%` in one would start a command.
    let ending = outcome.detail.replace('{', "(").replace('}', ")").replace("[%", "[ %");
    words.extend(format!("{{{ending}}} {result}").split_whitespace().map(str::to_owned));
    let tag = |(name, value): &(&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', "\\\""))
    };
    format!("{}\n{}\n\n", tags.iter().map(tag).collect::<String>(), wrap(words))
}

fn time_control(limit: Limit) -> String {
    match limit {
        Limit::PerMove { time } => format!("1/{}", time.as_secs_f64()),
        Limit::PerGame { base, increment: Duration::ZERO } => base.as_secs_f64().to_string(),
        Limit::PerGame { base, increment } => format!("{}+{}", base.as_secs_f64(), increment.as_secs_f64()),
    }
}

fn termination(reason: Reason) -> &'static str {
    match reason {
        Reason::Rules | Reason::Resign => "normal",
        Reason::Adjudicated => "adjudication",
        Reason::Timeout => "time forfeit",
        Reason::Illegal | Reason::Protocol => "rules infraction",
        Reason::Crash | Reason::Disconnect => "abandoned",
    }
}

/// From White's side, as readers expect.
fn evaluation(Estimate { score, depth }: Estimate, seat: Seat) -> String {
    let (sign, depth) = ([1, -1][seat], depth.map(|depth| format!(",{depth}")).unwrap_or_default());
    match score {
        Score::Cp(cp) => format!("[%eval {:.2}{depth}]", (sign * i64::from(cp)) as f64 / 100.0),
        Score::Mate(moves) => format!("[%eval #{}{depth}]", sign * i64::from(moves)),
    }
}

fn clock_face(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, time.subsec_millis())
}
