//! The commands that set up a position and list its moves.

use super::context::{self, Context, GameState, points};
use super::settings::number;
use crate::games::crossword::engine::notation::cgp::Cgp;
use crate::games::crossword::engine::notation::{cgp, ucgi};
use crate::games::crossword::engine::{
    Action, Generator, Move, Player, RACK_SIZE, Rack, SCORELESS_LIMIT, diagram,
};
use crate::util::text::quote;

pub fn cgp(context: &mut Context<'_>, text: &str) -> Result<(), String> {
    let (cgp, mut ignores_opponent) = (Cgp::split(text)?, false);
    for &(name, value) in &cgp.operations {
        let only = |usual: usize| {
            number(value, usual..=usual).map(drop).map_err(|_| format!("`{name}` can only be {usual} here"))
        };
        match name {
            "lex" | "ld" | "bb" | "bdn" | "var" => context.settings.set(name, value)?,
            "etl" => only(RACK_SIZE)?,
            "mcnz" => only(SCORELESS_LIMIT.into())?,
            "oru" => ignores_opponent = true,
            // These do not change which move is best.
            "cr" | "lm" | "gid" | "tmr" | "ti" | "to" => {}
            _ => return Err(format!("a CGP has no operation {}", quote(name))),
        }
    }
    let players = context.players()?;
    let mut position = cgp.position(&players[0].rules)?;
    if ignores_opponent {
        position.set_rack(&players[0].rules, 1, Rack::default())?;
    }
    context.game = Some(GameState::new(position, &players));
    if context.settings.is_human_readable { show(context) } else { Ok(()) }
}

pub fn player_number(text: &str) -> Result<usize, String> {
    number(text, 1..=2)
        .map(|number: usize| number - 1)
        .map_err(|_| format!("expected player 1 or 2, not {}", quote(text)))
}

pub fn rack(context: &mut Context<'_>, arguments: &[&str]) -> Result<(), String> {
    let (player, tiles) = match *arguments {
        [player, tiles] => (player_number(player)?, tiles.trim_matches('-')),
        _ => return Err("expected rack PLAYER TILES, such as rack 1 AEINRS?; - is an empty rack".to_owned()),
    };
    let (_, GameState { mut position, rules, .. }) = context.load_game()?;
    position.set_rack(&rules, player, Rack::parse(tiles, &rules.alphabet)?)?;
    context.game = Some(GameState { position, rules, moves: Vec::new() });
    Ok(())
}

pub fn show(context: &mut Context<'_>) -> Result<(), String> {
    let (_, GameState { position, rules, .. }) = context.load_game()?;
    let line = |player: usize| {
        let mark = if player == position.mover { "to move" } else { "" };
        vec![
            context.settings.sides[player].name.clone(),
            rules.alphabet.spell(&position.racks[player]),
            mark.to_owned(),
            position.scores[player].to_string(),
        ]
    };
    let (board, players) = (
        diagram::draw(&position.board, &rules),
        context::render_table(&["", "rack", "", "score"], 3, (0..2).map(line)),
    );
    context.print(&format!(
        "{board}\n{players}{} in the bag\ncgp {}\n",
        position.in_bag(),
        cgp::write(&position, &rules, true)
    ))
}

/// Returns as many of the best moves as the settings ask for.
pub fn best(context: &Context<'_>, players: &[Player; 2], game: &GameState) -> Result<Vec<Move>, String> {
    let (position, mover) = (&game.position, game.position.mover);
    position.check_can_move()?;
    let count = if context.settings.sides[mover].keeps_all { context.settings.plays } else { 1 };
    Ok(Generator::default().top(&players[mover].turn(position), count))
}

pub fn generate(context: &mut Context<'_>) -> Result<(), String> {
    let (players, mut game) = context.load_game()?;
    game.moves = best(context, &players, &game)?;
    list(context, game)
}

pub fn add(context: &mut Context<'_>, texts: &str) -> Result<(), String> {
    let (players, mut game) = context.load_game()?;
    let (position, rules) = (&game.position, &game.rules);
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
        game.moves.push(players[position.mover].turn(position).value(action));
    }
    game.moves.sort_by(|a, b| b.cmp(a));
    game.moves.dedup();
    list(context, game)
}

impl GameState {
    pub fn write(&self, played: &Move) -> String {
        ucgi::write(&played.action, &self.position.board, &self.rules)
    }

    /// Returns the first cells of a move's row in a table: the move, its leave and its score.
    pub fn cells(&self, played: &Move) -> [String; 3] {
        let leave = self.position.rack().without(played.action.used()).unwrap_or_default();
        [self.write(played), self.rules.alphabet.spell(&leave), played.score.to_string()]
    }
}

fn list(context: &mut Context<'_>, game: GameState) -> Result<(), String> {
    let text = if context.settings.is_human_readable {
        let row = |played: &Move| {
            game.cells(played)
                .into_iter()
                .chain([if *played == Move::PASS { "-".to_owned() } else { points(played.equity) }])
                .collect()
        };
        context::render_table(&["move", "leave", "score", "equity"], 2, game.moves.iter().map(row))
    } else {
        let line = |played: &Move| {
            format!(
                "info currmove {} sc {} eq {} it 0\n",
                game.write(played),
                played.score,
                points(played.equity)
            )
        };
        game.moves
            .iter()
            .map(line)
            .chain(game.moves.first().map(|best| format!("bestmove {}\n", game.write(best))))
            .collect()
    };
    context.game = Some(game);
    context.print(&text)
}
