//! The commands that set up a position and list its moves.

use super::context;
use super::context::{ConsoleTable, Job, points};
use super::settings::number;
use crate::games::crossword::engine::notation::cgp::Cgp;
use crate::games::crossword::engine::notation::{cgp, ucgi};
use crate::games::crossword::engine::{
    Action, Generator, Move, Player, RACK_SIZE, Rack, SCORELESS_LIMIT, diagram,
};
use crate::util::text::quote;

pub fn cgp(job: &mut Job<'_>, text: &str) -> Result<(), String> {
    let (cgp, mut ignores_opponent) = (Cgp::split(text)?, false);
    for &(name, value) in &cgp.operations {
        let only = |usual: usize| {
            number(value, usual..=usual).map(drop).map_err(|_| format!("`{name}` can only be {usual} here"))
        };
        match name {
            "lex" | "ld" | "bb" | "bdn" | "var" => job.settings.set(name, value)?,
            "etl" => only(RACK_SIZE)?,
            "mcnz" => only(SCORELESS_LIMIT.into())?,
            "oru" => ignores_opponent = true,
            // These do not change which move is best.
            "cr" | "lm" | "gid" | "tmr" | "ti" | "to" => {}
            _ => return Err(format!("a CGP has no operation {}", quote(name))),
        }
    }
    let players = job.players()?;
    let mut position = cgp.position(&players[0].rules)?;
    if ignores_opponent {
        position.set_rack(&players[0].rules, 1, Rack::default())?;
    }
    job.table = Some(ConsoleTable::new(position, &players));
    if job.settings.is_readable { show(job) } else { Ok(()) }
}

pub fn player_number(text: &str) -> Result<usize, String> {
    number(text, 1..=2)
        .map(|number: usize| number - 1)
        .map_err(|_| format!("expected player 1 or 2, not {}", quote(text)))
}

pub fn rack(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let (player, tiles) = match *arguments {
        [player, tiles] => (player_number(player)?, tiles.trim_matches('-')),
        _ => return Err("expected rack PLAYER TILES, such as rack 1 AEINRS?; - is an empty rack".to_owned()),
    };
    let (_, ConsoleTable { mut position, rules, .. }) = job.sit_down()?;
    position.set_rack(&rules, player, Rack::parse(tiles, &rules.alphabet)?)?;
    job.table = Some(ConsoleTable { position, rules, moves: Vec::new() });
    Ok(())
}

pub fn show(job: &mut Job<'_>) -> Result<(), String> {
    let (_, ConsoleTable { position, rules, .. }) = job.sit_down()?;
    let line = |player: usize| {
        let mark = if player == position.mover { "to move" } else { "" };
        vec![
            job.settings.sides[player].name.clone(),
            rules.alphabet.spell(&position.racks[player]),
            mark.to_owned(),
            position.scores[player].to_string(),
        ]
    };
    let (board, players) = (
        diagram::draw(&position.board, &rules),
        context::table(&["", "rack", "", "score"], 3, (0..2).map(line)),
    );
    job.say(&format!(
        "{board}\n{players}{} in the bag\ncgp {}\n",
        position.in_bag(),
        cgp::write(&position, &rules, true)
    ))
}

/// The best moves, as many as the settings keep.
pub fn best(job: &Job<'_>, players: &[Player; 2], table: &ConsoleTable) -> Result<Vec<Move>, String> {
    let (position, mover) = (&table.position, table.position.mover);
    if position.is_over {
        return Err("the game is over".to_owned());
    } else if position.rack().is_empty() {
        return Err(format!("the mover has no tiles; give them with cgp, or with rack {} TILES", mover + 1));
    }
    let count = if job.settings.sides[mover].keeps_all { job.settings.plays } else { 1 };
    Ok(Generator::default().top(&players[mover].turn(position), count))
}

pub fn generate(job: &mut Job<'_>) -> Result<(), String> {
    let (players, mut table) = job.sit_down()?;
    table.moves = best(job, &players, &table)?;
    list(job, table)
}

pub fn add(job: &mut Job<'_>, texts: &str) -> Result<(), String> {
    let (players, mut table) = job.sit_down()?;
    let (position, rules) = (&table.position, &table.rules);
    if texts.trim_matches(',').is_empty() {
        return Err("expected addmoves MOVE,MOVE, such as addmoves 8d.WORD,ex.ABC".to_owned());
    }
    for text in texts.split(',').filter(|text| !text.is_empty()) {
        let action = ucgi::read(text, position, rules)
            .map_err(|why| format!("{} cannot be played: {why}", quote(text)))?;
        if let Action::Place(placement) = &action {
            // A phony is a move too, and may be worth simulating.
            for word in position.board.phonies(rules, placement) {
                tracing::warn!("{} is not in the lexicon", rules.alphabet.spell(&word));
            }
        }
        table.moves.push(players[position.mover].turn(position).value(action));
    }
    table.moves.sort_by(|a, b| b.cmp(a));
    table.moves.dedup();
    list(job, table)
}

impl ConsoleTable {
    pub fn write(&self, played: &Move) -> String {
        ucgi::write(&played.action, &self.position.board, &self.rules)
    }

    /// A move's first cells in a table: itself, its leave and its score.
    pub fn cells(&self, played: &Move) -> [String; 3] {
        let leave = self.position.rack().without(played.action.used()).unwrap_or_default();
        [self.write(played), self.rules.alphabet.spell(&leave), played.score.to_string()]
    }
}

fn list(job: &mut Job<'_>, table: ConsoleTable) -> Result<(), String> {
    let text = if job.settings.is_readable {
        let row = |played: &Move| {
            table
                .cells(played)
                .into_iter()
                .chain([if *played == Move::PASS { "-".to_owned() } else { points(played.equity) }])
                .collect()
        };
        context::table(&["move", "leave", "score", "equity"], 2, table.moves.iter().map(row))
    } else {
        let line = |played: &Move| {
            format!(
                "info currmove {} sc {} eq {} it 0\n",
                table.write(played),
                played.score,
                points(played.equity)
            )
        };
        table
            .moves
            .iter()
            .map(line)
            .chain(table.moves.first().map(|best| format!("bestmove {}\n", table.write(best))))
            .collect()
    };
    job.table = Some(table);
    job.say(&text)
}
