//! Parses the lines of a GCG. The replay checks whether its moves can be played.

use encoding_rs::Encoding;

use super::{Event, EventKind, GcgPlayer, Record};
use crate::games::crossword::engine::notation::first_word;
use crate::util::text::{NOT_UTF_8, decode, decode_as, quote};

/// This limits events and pragmas together. A real game has fewer than a hundred.
const ENTRY_LIMIT: usize = 2000;
const SCORE_LIMIT: i32 = 1_000_000;
/// Only these pragmas end a note. Any other line that starts with `#` is part of it.
const AMONG_EVENTS: [&str; 4] = ["note", "rack1", "rack2", "incomplete"];
/// We use these pragmas too. Those that we ignore may hold bytes that are not UTF-8.
const RULES: [&str; 5] = ["lexicon", "tile-distribution", "board-layout", "game-type", "bingo-bonus"];
const ENCODING: &str = "character-encoding";

impl Record {
    /// The file is read as UTF-8, unless a byte-order mark or a `#character-encoding` line says otherwise.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (mut decoded, mut record, mut is_in_note) = (decode(bytes), Self::default(), false);
        if let Some(encoding) = declared_encoding(&decoded.text)? {
            decoded = decode_as(encoding, bytes);
        }
        decoded.check_is_text()?;
        for (number, line) in (1..).zip(decoded.text.lines()) {
            let read = record.read_line(number, line, &mut is_in_note);
            if decoded.has_stray_byte(line)
                && (read.is_err()
                    || line.trim_start().starts_with('>')
                    || record.used().any(|text| decoded.has_stray_byte(text)))
            {
                return Err(format!(
                    "line {number}: {NOT_UTF_8}, or name its encoding in a first line such as #{ENCODING} ISO-8859-1"
                ));
            }
            read.map_err(|why| format!("line {number}: {why}"))?;
        }
        if record.players.iter().any(|player| player.nickname.is_empty()) {
            return Err("it is no GCG: expected the lines #player1 and #player2".to_owned());
        }
        record.events.iter_mut().for_each(|event| event.note = event.note.trim().to_owned());
        Ok(record)
    }

    /// Returns the texts that we show or use, and that the latest line may have changed.
    fn used(&self) -> impl Iterator<Item = &String> {
        let names = self.players.iter().flat_map(|player| [&player.nickname, &player.name]);
        let rule = self.pragmas.last().filter(|(name, _)| RULES.contains(&&**name)).map(|(_, value)| value);
        let note = self.events.last().map(|event| &event.note);
        names.chain(rule).chain(note).chain(&self.last_racks)
    }

    fn read_line(&mut self, number: usize, line: &str, is_in_note: &mut bool) -> Result<(), String> {
        if self.events.len() + self.pragmas.len() >= ENTRY_LIMIT {
            return Err(format!("there are more than {ENTRY_LIMIT} events and pragmas"));
        }
        // In a note, a space before a `#` or a `>` keeps it text.
        let line = if *is_in_note { line.trim_end() } else { line.trim() };
        let pragma = line.strip_prefix('#').map(first_word).map(|(name, value)| (name.to_lowercase(), value));
        let pragma = pragma.filter(|(name, _)| !*is_in_note || AMONG_EVENTS.contains(&&**name));
        match (pragma, line.strip_prefix('>'), self.events.last_mut()) {
            (Some((name, value)), _, Some(event)) if name == "note" => {
                event.note.extend(["\n", value]);
                *is_in_note = true;
            }
            (Some((name, value)), ..) => {
                self.read_pragma(name, value)?;
                *is_in_note = false;
            }
            (None, Some(event), _) => {
                self.events.push(self.read_event(number, event)?);
                *is_in_note = false;
            }
            (None, None, Some(event)) if *is_in_note => event.note.extend(["\n", line.trim_start()]),
            _ if line.is_empty() => {}
            _ => match self.pragmas.last_mut() {
                Some((name, value))
                    if self.events.is_empty() && ["description", "note"].contains(&&**name) =>
                {
                    value.extend([" ", line]);
                }
                _ => return Err(format!("expected a #pragma or an >event, not {}", quote(line))),
            },
        }
        Ok(())
    }

    fn read_pragma(&mut self, name: String, value: &str) -> Result<(), String> {
        let player = usize::from(name.ends_with('2'));
        match &*name {
            ENCODING => {}
            "player1" | "player2" => {
                let (nickname, full_name) = first_word(value);
                if !self.players[player].nickname.is_empty() {
                    return Err(format!("#{name} is there twice; a file holds one game"));
                } else if nickname.is_empty() || nickname == self.players[1 - player].nickname {
                    return Err(format!("expected a nickname of the player's own after #{name}"));
                }
                let name = if full_name.is_empty() { nickname } else { full_name };
                self.players[player] = GcgPlayer { nickname: nickname.to_owned(), name: name.to_owned() };
            }
            "rack1" | "rack2" => self.last_racks[player] = value.to_owned(),
            _ => self.pragmas.push((name, value.to_owned())),
        }
        Ok(())
    }

    fn read_event(&self, line: usize, text: &str) -> Result<Event, String> {
        let after_nickname = |player: usize| {
            let nickname = Some(&self.players[player].nickname).filter(|nickname| !nickname.is_empty())?;
            Some((player, text.trim_start().strip_prefix(nickname)?.trim_start().strip_prefix(':')?))
        };
        let (player, rest) = after_nickname(0).or(after_nickname(1)).ok_or_else(|| {
            let nickname = quote(text.split(':').next().unwrap_or(text));
            format!("{nickname} is not the nickname of an earlier #player1 or #player2")
        })?;
        let expected =
            || format!("expected an event such as RACK 8D WORD +24 24, not {}", quote(rest.trim()));
        // An event has at most five words, so a sixth is enough to refuse it.
        let words: Vec<_> = rest.split_whitespace().take(6).collect();
        let [ref words @ .., score, total] = words[..] else { return Err(expected()) };
        let (rack, kind) = read_kind(words).ok_or_else(expected)?;
        let (score, total) = read_points(score).zip(read_points(total)).ok_or_else(expected)?;
        Ok(Event { line, player, rack: rack.to_owned(), kind, score, total, note: String::new() })
    }
}

/// Returns the encoding that a `#character-encoding` line before the first event names.
fn declared_encoding(text: &str) -> Result<Option<&'static Encoding>, String> {
    let head = (1..).zip(text.lines().map(str::trim)).take_while(|(_, line)| !line.starts_with('>'));
    let mut pragmas = head.filter_map(|(number, line)| Some((number, first_word(line.strip_prefix('#')?))));
    let Some((number, (_, label))) = pragmas.find(|(_, (name, _))| name.eq_ignore_ascii_case(ENCODING))
    else {
        return Ok(None);
    };
    let spellings = [label.replace(['_', ' '], "-"), label.replace(['-', '_', ' '], "")];
    let encoding = spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let unknown =
        || format!("line {number}: expected an encoding such as UTF-8 or ISO-8859-1, not {}", quote(label));
    // If the line could be read without a byte-order mark, the file is not the UTF-16 that it may claim to be.
    Ok(Some(encoding.ok_or_else(unknown)?.output_encoding()))
}

/// Reads the rack, which may be left out, and what was done with it.
fn read_kind<'a>(words: &[&'a str]) -> Option<(&'a str, EventKind)> {
    let (&last, before) = words.split_last()?;
    let bracketed = last.strip_prefix('(').and_then(|last| last.strip_suffix(')'));
    let (before, kind) = match (before, bracketed.map(str::to_lowercase).as_deref()) {
        ([before @ .., square], _) if square.contains(|c: char| c.is_ascii_digit()) => {
            (before, EventKind::Place { square: square.to_uppercase(), word: last.to_owned() })
        }
        (_, Some("challenge")) => (before, EventKind::ChallengeBonus),
        (_, Some("time")) => (before, EventKind::Overtime),
        ([], Some(_)) => (before, EventKind::WentOut(bracketed?.to_owned())),
        (_, Some(_)) => (before, EventKind::RackPenalty(bracketed?.to_owned())),
        _ if last == "-" => (before, EventKind::Pass),
        _ if last == "--" => (before, EventKind::Withdrawal),
        _ => (before, EventKind::Exchange(last.strip_prefix('-')?.to_owned())),
    };
    (before.len() < 2).then(|| (before.first().copied().unwrap_or_default(), kind))
}

/// Some programs write a loss as `+-9`.
fn read_points(text: &str) -> Option<i32> {
    let points = text.strip_prefix('+').unwrap_or(text).parse().ok();
    points.filter(|points| (-SCORE_LIMIT..=SCORE_LIMIT).contains(points))
}
