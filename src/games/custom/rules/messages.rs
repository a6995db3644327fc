//! The JSON lines between the hall and a referee program, which docs/games/custom.md describes.

use serde::{Deserialize, Deserializer, Serialize};

use crate::game::referee_program::{WHY_LIMIT, read_object};
use crate::game::{Deal, Ending, Reason, Seat};
use crate::util::text::{one_line, printable, quote};

/// The most characters in a move.
pub(super) const MOVE_LIMIT: usize = 100;
/// The bits of a number that every language's JSON reads exactly.
const EXACT_BITS: u64 = (1 << 53) - 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Question<'a> {
    Start {
        seed: u64,
        pair_seed: u64,
        round: u32,
    },
    Move {
        seat: Seat,
        #[serde(rename = "move")]
        text: &'a str,
    },
}

impl Question<'_> {
    pub(super) fn start(Deal { round, seed, pair_seed }: Deal) -> Self {
        Self::Start { seed: seed & EXACT_BITS, pair_seed: pair_seed & EXACT_BITS, round }
    }

    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("questions have only string keys")
    }
}

/// The answer to `start` or `move`.
pub(super) struct Answer {
    pub ruling: RefereeRuling,
    pub views: Option<Views>,
    pub legal: Option<Vec<String>>,
}

pub(super) enum RefereeRuling {
    Turn(Seat),
    Retry(String),
    Illegal(String),
    Over(Ending),
}

#[derive(Default)]
pub(super) struct Views {
    pub whole: String,
    /// Without them, each seat sees the whole.
    pub seats: Option<[String; 2]>,
}

/// An answer as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    turn: Option<usize>,
    retry: Option<String>,
    illegal: Option<String>,
    #[serde(default, deserialize_with = "even_if_null")]
    winner: Option<Option<usize>>,
    why: Option<String>,
    view: Option<String>,
    views: Option<[String; 2]>,
    legal: Option<Vec<String>>,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<usize>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl Answer {
    pub fn read(line: &str, is_hidden: bool) -> Result<Self, String> {
        let Fields { turn, retry, illegal, winner, why, view, views, legal } = read_object(line)?;
        let words = |text: &str| one_line(text.trim(), WHY_LIMIT);
        let why_or = |usual| words(why.as_deref().unwrap_or(usual));
        let ruling = match (turn, retry, illegal, winner) {
            (Some(_), None, None, None) if view.is_none() => return Err("a `turn` needs a `view`".into()),
            (Some(turn), None, None, None) => RefereeRuling::Turn(seat(turn)?),
            (None, Some(why), None, None) => RefereeRuling::Retry(words(&why)),
            (None, None, Some(why), None) => RefereeRuling::Illegal(words(&why)),
            (None, None, None, Some(Some(winner))) => {
                RefereeRuling::Over(Ending::won(seat(winner)?, why_or("won by the rules")))
            }
            (None, None, None, Some(None)) => {
                RefereeRuling::Over(Ending::drawn(Reason::Rules, why_or("by the rules")))
            }
            _ => return Err("expected exactly one of `turn`, `winner`, `retry` and `illegal`".into()),
        };
        let views = match (view, views) {
            (None, None) => None,
            (None, Some(_)) => return Err("`views` needs a `view` of the whole game beside it".into()),
            (Some(_), None) if is_hidden => {
                return Err(r#"a hidden game needs `views`, one for each seat; if nothing is hidden, answer hello with "hidden": false"#.into());
            }
            (Some(whole), seats) => {
                Some(Views { whole: tidy(&whole), seats: seats.map(|seats| seats.map(|view| tidy(&view))) })
            }
        };
        if let (RefereeRuling::Turn(_) | RefereeRuling::Retry(_), Some(legal)) = (&ruling, &legal) {
            check_moves(legal)?;
        }
        Ok(Self { ruling, views, legal })
    }
}

fn seat(number: usize) -> Result<Seat, String> {
    Seat::BOTH.get(number).copied().ok_or_else(|| format!("a seat is 0 or 1, not {number}"))
}

/// A view goes to terminals and to agents, so it keeps no control characters.
fn tidy(view: &str) -> String {
    view.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// An agent must be able to say each of them.
fn check_moves(legal: &[String]) -> Result<(), String> {
    if legal.is_empty() {
        return Err("`legal` is empty; list a move such as \"pass\", or leave `legal` out".into());
    }
    match legal.iter().find(|text| text.is_empty() || one_line(text.trim(), MOVE_LIMIT) != **text) {
        Some(text) => Err(format!(
            "the legal move {} is not 1 to {MOVE_LIMIT} printable characters with no space at either end",
            quote(text)
        )),
        None => Ok(()),
    }
}
