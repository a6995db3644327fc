//! Games of Hex and Kriegspiel Hex in the Smart Game Format.

use super::rules::Swap;
use crate::game::{Reason, Seat};
use crate::games::notation::{Notation, Scoresheet, wrap};

pub static SGF: Notation = Notation { name: "sgf", about: "Games of Hex or Kriegspiel Hex", write };

const COLOURS: [&str; 2] = ["B", "W"];

fn property(name: &str, value: &str) -> String {
    format!("{name}[{}]", value.replace('\\', r"\\").replace(']', r"\]"))
}

fn write(sheet: &Scoresheet<'_>) -> String {
    let outcome = &sheet.summary.outcome;
    // The names and the result go by the colours that the players ended with. Either maps to the other.
    let has_changed_sides = sheet.plays.iter().any(|play| play.text == Swap::Sides.word());
    let exchanged = |seat: Seat| if has_changed_sides { seat.other() } else { seat };
    let how = match outcome.reason {
        Reason::Rules | Reason::Adjudicated => "",
        Reason::Resign => "Resign",
        Reason::Timeout => "Time",
        _ => "Forfeit",
    };
    let result =
        outcome.winner().map_or("0".to_owned(), |seat| format!("{}+{how}", COLOURS[exchanged(seat)]));
    let root = [
        ("SZ", sheet.setup.definition.split(' ').next().unwrap_or_default()),
        ("PB", sheet.players[exchanged(Seat::First)]),
        ("PW", sheet.players[exchanged(Seat::Second)]),
        ("RE", &result),
        ("EV", sheet.event),
        ("RO", &(sheet.summary.fixture.round + 1).to_string()),
        ("GN", &sheet.summary.id.to_string()),
        ("DT", &sheet.date),
        ("RU", if sheet.is_hidden { "Kriegspiel" } else { "Standard" }),
        ("OT", &sheet.control.limit.to_string()),
    ];
    let root: String = root.iter().map(|(name, value)| property(name, value)).collect();
    let (mut nodes, mut colour, mut collisions) = (Vec::new(), Seat::First, Vec::new());
    for play in sheet.plays {
        if !play.kind.stood() {
            collisions.push(play.text.as_str());
            continue;
        }
        let note =
            (!collisions.is_empty()).then(|| property("C", &format!("ran into {}", collisions.join(" "))));
        nodes.push(format!(";{}{}", property(COLOURS[colour], &play.text), note.unwrap_or_default()));
        collisions.clear();
        if play.text != Swap::Sides.word() {
            colour = colour.other();
        }
    }
    let last_move = outcome.winner().filter(|_| !how.is_empty()).map(|winner| {
        let word = if outcome.reason == Reason::Resign { "resign" } else { "forfeit" };
        format!(";{}", property(COLOURS[exchanged(winner.other())], word))
    });
    let ending = property("GC", &outcome.detail);
    nodes.extend(last_move.map(|node| node + &property("C", &outcome.detail)));
    format!("(;FF[4]GM[11]CA[UTF-8]{root}{ending}\n{})\n", wrap(nodes))
}
