//! The options of chess.

use serde::Deserialize;

use super::rules::{Adjudication, DrawRule, ResignRule, parse_draw, parse_resign};
use crate::game::{Options, Setup, SetupContext};
use crate::games::keys::parsed_type;

parsed_type!(Draw(DrawRule) = parse_draw);
parsed_type!(Resign(ResignRule) = parse_resign);

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[group(skip)]
pub struct ChessOptions {
    /// From move MOVE on, it is a draw once both scores stay within CP centipawns for COUNT moves
    #[arg(long, value_name = "MOVE,COUNT,CP")]
    draw: Option<Draw>,
    /// An engine loses once its own score stays CP centipawns or more down for COUNT moves
    #[arg(long, value_name = "COUNT,CP")]
    resign: Option<Resign>,
}

impl Options for ChessOptions {
    fn setups(&self, _context: SetupContext<'_>) -> Result<Vec<Setup>, String> {
        let (draw, resign) = (self.draw.as_ref().map(|rule| rule.0), self.resign.as_ref().map(|rule| rule.0));
        let definition = serde_json::json!(Adjudication { draw, resign }).to_string();
        Ok(vec![Setup { title: "standard".to_owned(), definition }])
    }
}
