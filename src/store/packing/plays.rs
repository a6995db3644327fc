//! Packs a game's plays. The usual ones take a few bytes, and any other is a line of JSON.
//!
//! First comes a packed text with those lines, and then the number of plays. Each play starts with a number: eight times
//! the length of its text, plus its form. Unless the form is `JSON`, its text and its microseconds follow, and then any score.

use super::bytes::{Reader, Writer, unzigzag, zigzag};
use super::lines::{self, TEXT_LIMIT};
use crate::game::{Estimate, Score};
use crate::tournament::{Play, PlayKind};

const STOOD: usize = 0;
const REFUSED: usize = 1;
const BOOK: usize = 2;
const SCORED: usize = 3;
const JSON: usize = 4;
const FORMS: usize = 8;

/// The flags in the four lowest bits of a score's first number. Each of the last three announces another number.
const IS_MATE: u64 = 1;
const HAS_DEPTH: u64 = 2;
const HAS_SELDEPTH: u64 = 4;
const HAS_NODES: u64 = 8;

fn form_of(play: &Play) -> usize {
    // Every field is named, so that a new one cannot be left out unnoticed.
    let Play { text: _, us: _, kind, book, score, answer: None, deal: None, seat: None } = play else {
        return JSON;
    };
    match (kind, book, score) {
        (PlayKind::Stood, false, None) => STOOD,
        (PlayKind::Refused, false, None) => REFUSED,
        (PlayKind::Stood, true, None) => BOOK,
        (PlayKind::Stood, false, Some(_)) => SCORED,
        _ => JSON,
    }
}

/// Returns `None` if the plays are too long to be packed.
pub fn write(packed: &mut Writer, plays: &[Play]) -> Option<()> {
    let mut json = Vec::new();
    for play in plays.iter().filter(|play| form_of(play) == JSON) {
        serde_json::to_writer(&mut json, play).ok().filter(|()| json.len() < TEXT_LIMIT)?;
        json.push(b'\n');
    }
    lines::write(packed, &json);
    packed.size(plays.len());
    for play in plays {
        let form = form_of(play);
        if form == JSON {
            packed.size(JSON);
            continue;
        }
        packed.size(FORMS * play.text.len() + form);
        packed.text(play.text.as_bytes());
        packed.number(play.us);
        if let Some(estimate) = play.score {
            write_estimate(packed, estimate);
        }
    }
    Some(())
}

fn write_estimate(packed: &mut Writer, Estimate { score, depth, seldepth, nodes }: Estimate) {
    let (value, flags) = match score {
        Score::Cp(value) => (value, 0),
        Score::Mate(value) => (value, IS_MATE),
    };
    let parts =
        [(depth.map(u64::from), HAS_DEPTH), (seldepth.map(u64::from), HAS_SELDEPTH), (nodes, HAS_NODES)];
    let flags = parts.iter().fold(flags, |flags, &(part, flag)| flags | part.map_or(0, |_| flag));
    packed.number((zigzag(value.into()) << 4) | flags);
    parts.iter().filter_map(|&(part, _)| part).for_each(|part| packed.number(part));
}

/// Returns `None` if `packed` is damaged.
pub fn read(packed: &mut Reader<'_>) -> Option<Vec<Play>> {
    let json = lines::read(packed)?;
    let (mut json, mut plays) = (json.split(|&byte| byte == b'\n'), Vec::new());
    for _ in 0..packed.size()? {
        let head = packed.size()?;
        plays.push(match head {
            JSON => serde_json::from_slice(json.next()?).ok()?,
            _ => read_play(packed, head / FORMS, head % FORMS)?,
        });
    }
    Some(plays)
}

fn read_play(packed: &mut Reader<'_>, length: usize, form: usize) -> Option<Play> {
    let mut text = Vec::new();
    packed.text(length, &mut text)?;
    let mut play = Play { text: str::from_utf8(&text).ok()?.into(), us: packed.number()?, ..Play::default() };
    match form {
        STOOD => {}
        REFUSED => play.kind = PlayKind::Refused,
        BOOK => play.book = true,
        SCORED => play.score = Some(read_estimate(packed)?),
        _ => return None,
    }
    Some(play)
}

fn read_estimate(packed: &mut Reader<'_>) -> Option<Estimate> {
    let head = packed.number()?;
    let value = unzigzag(head >> 4).try_into().ok()?;
    let mut part = |flag| if head & flag == 0 { Some(None) } else { packed.number().map(Some) };
    Some(Estimate {
        score: if head & IS_MATE == 0 { Score::Cp(value) } else { Score::Mate(value) },
        depth: part(HAS_DEPTH)?.map(u16::try_from).transpose().ok()?,
        seldepth: part(HAS_SELDEPTH)?.map(u16::try_from).transpose().ok()?,
        nodes: part(HAS_NODES)?,
    })
}
