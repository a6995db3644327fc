//! `load`: sets the table to a turn of a recorded game.

use std::path::Path;

use super::context::{ConsoleTable, Job};
use super::loader::find;
use super::settings::{Settings, number};
use crate::games::crossword::engine::notation::gcg::{Played, Record};
use crate::games::crossword::engine::notation::ucgi;
use crate::games::crossword::engine::{Layout, Ruleset, library};
use crate::util::files::read_bytes;
use crate::util::text::{clean_name, count, printable, quote};

const FILE_LIMIT_MIB: u64 = 1;
/// Under the wrong rules, every line would have one.
const DOUBT_LIMIT: usize = 3;

/// An option that `is_given` with the command outranks the record's own.
pub fn load(job: &mut Job<'_>, arguments: &[&str], is_given: &dyn Fn(&str) -> bool) -> Result<(), String> {
    let (file, turn) = match *arguments {
        [file] => (file, None),
        [file, turn] => (file, Some(turn)),
        _ => return Err("expected load FILE.gcg [TURN], such as load final.gcg 12".to_owned()),
    };
    let in_file = |why| format!("{file}: {why}");
    let record = Record::parse(&read_bytes(Path::new(file), FILE_LIMIT_MIB)?).map_err(in_file)?;
    adopt(&record, &mut job.settings, is_given);
    let players = job.players()?;
    let (rules, replay) = (&players[0].rules, record.replay(&players[0].rules).map_err(in_file)?);
    let turns = replay.turns.len();
    let turn = turn.map_or(Ok(turns + 1), |turn| {
        number(turn, 1..=turns + 1).map_err(|why| in_file(format!("there is no turn {}: {why}", quote(turn))))
    })?;
    replay.doubts.iter().take(DOUBT_LIMIT).for_each(|doubt| tracing::warn!("{file}: {doubt}"));
    let (position, report) = match replay.turns.get(turn - 1) {
        Some(played) => {
            let name = &job.settings.sides[played.event.player].name;
            (played.before.clone(), format!("turn {turn} of {turns}: {name} {}", describe(played, rules)))
        }
        None => (
            replay.end,
            format!("the end, after {}; add a TURN to see an earlier one\n", count(turns, "turn")),
        ),
    };
    job.table = Some(ConsoleTable::new(position, &players));
    if job.settings.is_readable {
        super::moves::show(job)?;
    }
    job.say(&report)
}

/// Takes the record's players, and those of its rules that are at hand.
fn adopt(record: &Record, settings: &mut Settings, is_given: &dyn Fn(&str) -> bool) {
    for (side, player) in settings.sides.iter_mut().zip(&record.players) {
        side.name = clean_name(&player.name).unwrap_or(side.name.clone());
    }
    let pragmas = [
        ("lexicon", "lex"),
        ("tile-distribution", "ld"),
        ("board-layout", "bdn"),
        ("game-type", "var"),
        ("bingo-bonus", "bb"),
    ];
    for (pragma, option) in pragmas.into_iter().filter(|(_, option)| !is_given(option)) {
        if let Some(name) = record.pragma(pragma)
            && at_hand(option, name, settings).is_none_or(|name| settings.set(option, &name).is_err())
        {
            tracing::warn!(
                "the game's {pragma}, {}, is not here, so -{option} stays as it is; load again with -{option} FILE to use it",
                quote(name)
            );
        }
    }
}

/// What we call the thing that a record names, if we have it. A record names no paths.
fn at_hand(option: &str, name: &str, settings: &Settings) -> Option<String> {
    let lower = match &*name.to_lowercase() {
        // As the game server Woogles writes them.
        "crosswordgame" => library::USUAL_LAYOUT.to_owned(),
        "supercrosswordgame" => "standard21".to_owned(),
        lower if option == "var" => lower.trim_end_matches("_super").to_owned(),
        lower => lower.to_owned(),
    };
    let is_here = |name: &String| match option {
        _ if name.contains(['/', '\\']) => false,
        "lex" => name == library::BUILT_IN_WORDS || find(library::LEXICA, name, settings).is_some(),
        "ld" => name == library::ENGLISH || find(library::TILES, name, settings).is_some(),
        "bdn" => Layout::named(name).is_some() || find(library::LAYOUTS, name, settings).is_some(),
        _ => true,
    };
    [name.to_owned(), lower, name.to_uppercase()].into_iter().find(is_here)
}

fn describe(Played { before, action, event, is_withdrawn }: &Played<'_>, rules: &Ruleset) -> String {
    let played = action.map_or_else(
        || event.deed.to_string().replace('-', "ex."),
        |action| ucgi::write(&action, &before.board, rules),
    );
    let rack = Some(rules.alphabet.spell(&before.rack())).filter(|rack| !rack.is_empty());
    let held = rack.map(|rack| format!("held {rack} and ")).unwrap_or_default();
    let fate = if *is_withdrawn { ", which was challenged off" } else { "" };
    let note: String = printable(&event.note).lines().map(|line| format!("note: {line}\n")).collect();
    format!("{held}played {played} for {}{fate}\n{note}", event.score)
}
