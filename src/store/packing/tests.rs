//! Whatever is packed comes back the same, and whatever is damaged is refused.

use rusqlite::Connection;

use super::*;
use crate::game::{Deal, Estimate, Score, Seat};
use crate::tournament::PlayKind;
use crate::util::fuzz::fuzz;
use crate::util::random::Random;

const PIECES: &[&[u8]] = &[
    b"\n",
    b"\n",
    b"\n0.000 ",
    b"\n12.345 ",
    b"\n012.345 ",
    b"\n9999999999.999 ",
    b"\n10000000000.000 ",
    b"\n.123 ",
    b"\n1.23 ",
    b"\n1.234",
    b"> position startpos moves",
    b" e2e4",
    b" l9",
    b"m0",
    b"< = ",
    b" ",
    b"-",
    b"\r",
    b"\0",
    b"\xff",
    b"\x80",
    b"1",
];

/// Pieces of a dialogue, any bytes, and changed copies of what came earlier.
fn any_bytes(random: &mut Random) -> Vec<u8> {
    let mut text = Vec::new();
    for _ in 0..random.below(300) {
        match random.below(8) {
            0 => text.push(random.below(256) as u8),
            1 if !text.is_empty() => {
                let (start, end) = (random.below(text.len()), text.len());
                text.extend_from_within(start..end.min(start + random.below(400)));
                let changed = end - 1 + random.below(text.len() - end + 1);
                text[changed] ^= 1;
            }
            _ => text.extend(*random.pick(PIECES).unwrap()),
        }
    }
    text
}

fn any_play(random: &mut Random) -> Play {
    use PlayKind::*;
    let text = ["", "e2e4", "k11", "é\n\"a1", "8d.WORDS and a long remark after them"][random.below(5)];
    let number = |random: &mut Random| [0, 127, 128, u64::MAX, random.seed()][random.below(5)];
    let maybe = |random: &mut Random, odds| (random.below(odds) == 0).then(|| number(random));
    let score = maybe(random, 2).map(|value| Estimate {
        score: [Score::Cp(value as i32), Score::Mate(value as i32), Score::Cp(i32::MIN)][random.below(3)],
        depth: maybe(random, 2).map(|depth| depth as u16),
        seldepth: maybe(random, 2).map(|depth| depth as u16),
        nodes: maybe(random, 2),
    });
    Play {
        text: text.into(),
        us: number(random),
        kind: [Stood, Stood, Stood, Stood, Refused, Refused, Declared, Passed, Start, Exit][random.below(10)],
        book: random.below(5) == 0,
        score,
        answer: maybe(random, 9).map(|turn| format!("{{\"turn\":\n{turn}}}").into()),
        deal: maybe(random, 9).map(|seed| Box::new(Deal { round: 1, seed, pair_seed: !seed })),
        seat: maybe(random, 9).map(|_| Seat::Third),
    }
}

fn any_plays(random: &mut Random) -> Vec<Play> {
    (0..random.below(40)).map(|_| any_play(random)).collect()
}

fn packed_lines(text: &[u8]) -> Vec<u8> {
    let mut packed = Writer::default();
    lines::write(&mut packed, text);
    packed.0
}

/// Returns the type that SQLite gave the value, and what `unpack` made of it.
fn through_sqlite<T>(value: impl ToSql, unpack: fn(ValueRef<'_>) -> Option<T>) -> (String, Option<T>) {
    let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, unpack(row.get_ref(1)?)));
    Connection::open_in_memory().unwrap().query_row("SELECT typeof(?1), ?1", [value], read).unwrap()
}

#[test]
fn any_bytes_come_back_the_same() {
    let many_steps = ["same 11 ", "same 22 "].map(|words| words.repeat(200)).join("\n");
    let many_kinds = String::from_iter((0..3000).map(|number| format!("{} {number}\n", number % 997)));
    let chosen = ["", "\n", "\n\n", "a", "a\n", "0.000 ", &many_steps, &many_kinds].map(Vec::from);
    let mut random = Random::new(1);
    for text in chosen.into_iter().chain((0..2000).map(|_| any_bytes(&mut random))) {
        let packed = packed_lines(&text);
        let mut reader = Reader(&packed);
        assert!(lines::read(&mut reader).as_ref() == Some(&text), "{}", text.escape_ascii());
        assert!(reader.0.is_empty());
    }
}

#[test]
fn any_plays_come_back_the_same() {
    let mut random = Random::new(2);
    for plays in (0..500).map(|_| any_plays(&mut random)) {
        assert_eq!(unpack_plays(ValueRef::Blob(&pack_plays(&plays).unwrap())), Some(plays));
    }
}

#[test]
fn what_is_too_short_or_too_long_to_pack_is_stored_as_text() {
    let (usual, long) = ("0.001 > genmove black\n".repeat(9), "\n".repeat(lines::TEXT_LIMIT + 1));
    for (text, form) in [("", "text"), ("[pruned]", "text"), (&usual, "blob"), (&long, "text")] {
        assert!(through_sqlite(PackedText(text), unpack_text) == (form.into(), Some(text.into())));
    }
    let plays = vec![Play { answer: Some("x".repeat(lines::TEXT_LIMIT).into()), ..Play::default() }];
    assert!(through_sqlite(PackedPlays(&plays), unpack_plays) == ("text".into(), Some(plays)));
}

#[test]
fn a_blob_that_is_cut_short_or_has_a_wrong_bit_is_refused() {
    let blob = pack_text("0.000 > genmove black\n0.012 < = a1\n0.012 > genmove black\n").unwrap();
    for at in 0..blob.len() {
        assert_eq!(unpack_text(ValueRef::Blob(&blob[..at])), None);
        for bit in 0..8 {
            let mut damaged = blob.clone();
            damaged[at] ^= 1 << bit;
            assert_eq!(unpack_text(ValueRef::Blob(&damaged)), None);
        }
    }
}

#[test]
fn a_text_that_claims_to_be_over_the_limit_is_refused() {
    let line = "x".repeat(4095) + "\n";
    let longest = line.repeat(lines::TEXT_LIMIT / line.len());
    assert!(lines::read(&mut Reader(&packed_lines(longest.as_bytes()))).is_some());
    assert!(lines::read(&mut Reader(&packed_lines((longest + "x").as_bytes()))).is_none());
}

/// The checksum is left out, since it would stop nearly everything.
#[test]
fn fuzz_packed_values() {
    let mut random = Random::new(3);
    let texts = [(); 4].map(|()| packed_lines(&any_bytes(&mut random)));
    fuzz(&texts, |bytes| lines::read(&mut Reader(bytes)).is_some());
    let games = [(); 4].map(|()| {
        let mut packed = Writer::default();
        plays::write(&mut packed, &any_plays(&mut random)).unwrap();
        packed.0
    });
    fuzz(&games, |bytes| plays::read(&mut Reader(bytes)).is_some());
}
