//! The options of chess.

use serde::Deserialize;

use super::rules::{Adjudication, DrawRule, ResignRule, parse_draw, parse_resign};
use crate::game::{Options, Setup, SetupContext};

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[group(skip)]
#[serde(default)]
pub struct ChessOptions {
    /// Chess: from move MOVE on, it is a draw once both scores stay within CP centipawns for COUNT moves
    #[arg(long, value_name = "MOVE,COUNT,CP", value_parser = parse_draw)]
    draw: Option<DrawRule>,
    /// Chess: an engine loses once its own score stays CP centipawns or more down for COUNT moves
    #[arg(long, value_name = "COUNT,CP", value_parser = parse_resign)]
    resign: Option<ResignRule>,
}

impl Options for ChessOptions {
    fn setups(&self, _context: SetupContext<'_>) -> Result<Vec<Setup>, String> {
        let definition = serde_json::json!(Adjudication { draw: self.draw, resign: self.resign }).to_string();
        Ok(vec![Setup { title: "standard".to_owned(), definition }])
    }
}
