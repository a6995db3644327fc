//! The JSON lines between the hall and a referee program, which docs/games/custom.md describes.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::game::referee_program::{WHY_LIMIT, check_score, read_object};
use crate::game::{Deal, Ending, Greeting, Reason, Seat, places};
use crate::util::text::{count, one_line, printable, quote};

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
    Moves {
        moves: Vec<Option<&'a str>>,
    },
    Forfeit {
        seat: Seat,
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

/// The answer to any question but `hello`.
pub(super) struct Answer {
    pub ruling: RefereeRuling,
    pub texts: Option<Views>,
    pub pictures: Views,
    /// By seat after `AtOnce`. Otherwise it has one list, for the seat to move, or none.
    pub legal: Vec<Vec<String>>,
}

pub(super) enum RefereeRuling {
    Turn(Seat),
    /// The seats are in order.
    AtOnce(Vec<Seat>),
    Retry(String),
    Illegal(String),
    Over(Ending, Option<Vec<f64>>),
}

/// The game as text, or as SVG.
#[derive(Default)]
pub(super) struct Views {
    pub whole: Option<String>,
    /// What each seat sees. It is empty if the referee gives only the whole.
    pub seats: Vec<String>,
}

/// An answer as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    turn: Option<Value>,
    retry: Option<String>,
    illegal: Option<String>,
    #[serde(default, deserialize_with = "even_if_null")]
    winner: Option<Option<Value>>,
    scores: Option<Vec<Value>>,
    why: Option<String>,
    view: Option<String>,
    views: Option<Vec<String>>,
    svg: Option<String>,
    svgs: Option<Vec<String>>,
    legal: Option<Value>,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Value>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl Answer {
    pub fn read(line: &str, game: &Greeting) -> Result<Self, String> {
        let Fields { turn, retry, illegal, winner, scores, why, view, views, svg, svgs, legal } =
            read_object(line)?;
        let (seats, is_over) = (game.seats(), winner.is_some() || scores.is_some());
        let ruling = match (turn, retry, illegal, is_over) {
            (Some(Value::Array(list)), None, None, false) => RefereeRuling::AtOnce(movers(&list, seats)?),
            (Some(turn), None, None, false) => RefereeRuling::Turn(seat(&turn, seats)?),
            (None, Some(why), None, false) => RefereeRuling::Retry(words(&why)),
            (None, None, Some(why), false) => RefereeRuling::Illegal(words(&why)),
            (None, None, None, true) => {
                let scores = scores
                    .map(|scores| scores.iter().map(score).collect::<Result<Vec<_>, _>>())
                    .transpose()?;
                let winner = winner.flatten().map(|winner| seat(&winner, seats)).transpose()?;
                RefereeRuling::Over(ending(game, winner, scores.as_deref(), why.as_deref())?, scores)
            }
            _ => {
                return Err(
                    "expected exactly one of `turn`, `winner` or `scores`, `retry` and `illegal`".into()
                );
            }
        };
        let legal = match (&ruling, legal) {
            (RefereeRuling::Turn(_) | RefereeRuling::Retry(_), Some(legal)) => vec![moves(legal)?],
            (RefereeRuling::AtOnce(movers), Some(legal)) => moves_by_seat(legal, movers, seats)?,
            _ => Vec::new(),
        };
        let texts = match (view, views) {
            (None, None) if matches!(ruling, RefereeRuling::Turn(_) | RefereeRuling::AtOnce(_)) => {
                return Err("a `turn` needs a `view`".into());
            }
            (None, None) => None,
            (None, Some(_)) => return Err("`views` needs a `view` of the whole game beside it".into()),
            (Some(_), None) if game.is_hidden => {
                return Err(r#"a hidden game needs `views`, one for each seat; if nothing is hidden, answer hello with "hidden": false"#.into());
            }
            (Some(whole), views) => {
                let seats = by_seat("views", views, seats)?.iter().map(|view| tidy(view)).collect();
                Some(Views { whole: Some(tidy(&whole)), seats })
            }
        };
        Ok(Self {
            ruling,
            texts,
            pictures: Views { whole: svg, seats: by_seat("svgs", svgs, seats)? },
            legal,
        })
    }
}

fn words(text: &str) -> String {
    one_line(text.trim(), WHY_LIMIT)
}

fn seat(number: &Value, seats: usize) -> Result<Seat, String> {
    let seat = Seat::all(seats).find(|&seat| number.as_u64() == Some(seat as u64));
    seat.ok_or_else(|| match seats {
        1 => format!("the only seat is 0, not {number}"),
        2 => format!("a seat is 0 or 1, not {number}"),
        _ => format!("a seat is from 0 to {}, not {number}", seats - 1),
    })
}

fn score(number: &Value) -> Result<f64, String> {
    let score = number.as_f64().ok_or_else(|| format!("a score is a number, not {number}"))?;
    check_score(score).map(|()| score)
}

fn movers(list: &[Value], seats: usize) -> Result<Vec<Seat>, String> {
    let mut movers = list.iter().map(|number| seat(number, seats)).collect::<Result<Vec<_>, _>>()?;
    movers.sort_unstable();
    match movers.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(format!("`turn` names seat {} twice", pair[0] as u8)),
        None => Ok(movers),
    }
}

fn check_length(key: &str, length: usize, seats: usize) -> Result<(), String> {
    let why = || {
        format!(
            "`{key}` has {}, and the game has {}; expected one for each",
            count(length, "item"),
            count(seats, "seat")
        )
    };
    (length == seats).then_some(()).ok_or_else(why)
}

fn by_seat(key: &str, list: Option<Vec<String>>, seats: usize) -> Result<Vec<String>, String> {
    list.map_or(Ok(Vec::new()), |list| check_length(key, list.len(), seats).map(|()| list))
}

fn ending(
    game: &Greeting,
    winner: Option<Seat>,
    scores: Option<&[f64]>,
    why: Option<&str>,
) -> Result<Ending, String> {
    match scores {
        Some(scores) => check_length("scores", scores.len(), game.seats())?,
        None if game.scoring().is_by_mean() => {
            return Err("a game that is ranked by a mean must end with `scores`".into());
        }
        None => {}
    }
    let scores = scores.unwrap_or_default();
    let merits: Vec<_> = scores.iter().map(|&score| game.scoring().merit(score)).collect();
    let best: Vec<_> = Seat::ALL.into_iter().zip(places(&merits)).filter(|&(_, place)| place == 1).collect();
    let alone = best.first().filter(|_| best.len() == 1).map(|&(seat, _)| seat);
    let why_or = |usual: String| words(why.unwrap_or(&usual));
    let ending = match (winner.or(alone), scores.is_empty()) {
        (Some(winner), true) => Ending::won(winner, why_or("won by the rules".into())),
        (Some(winner), false) => Ending::won(winner, why_or(format!("scored {}", scores[winner]))),
        (None, _) if best.len() < scores.len() => {
            Ending::drawn(Reason::Rules, why_or("for first place".into()))
        }
        (None, _) => Ending::drawn(Reason::Rules, why_or("by the rules".into())),
    };
    Ok(ending.ranked_by(merits))
}

/// A view goes to terminals and to agents, so it keeps no control characters.
fn tidy(view: &str) -> String {
    view.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// An agent must be able to say each of them.
fn moves(legal: Value) -> Result<Vec<String>, String> {
    let legal: Vec<String> =
        serde_json::from_value(legal).map_err(|error| format!("`legal` is no list of strings: {error}"))?;
    match legal.iter().find(|text| text.is_empty() || one_line(text.trim(), MOVE_LIMIT) != **text) {
        Some(text) => Err(format!(
            "the legal move {} is not 1 to {MOVE_LIMIT} printable characters with no space at either end",
            quote(text)
        )),
        None => Ok(legal),
    }
}

fn moves_by_seat(legal: Value, movers: &[Seat], seats: usize) -> Result<Vec<Vec<String>>, String> {
    let lists: Vec<Option<Vec<Value>>> = serde_json::from_value(legal)
        .map_err(|_| "if `turn` is a list, `legal` has a list of moves for each seat of the game")?;
    check_length("legal", lists.len(), seats)?;
    let read = |(seat, list): (Seat, Option<Vec<_>>)| {
        moves(list.filter(|_| movers.contains(&seat)).unwrap_or_default().into())
    };
    Seat::ALL.into_iter().zip(lists).map(read).collect()
}
