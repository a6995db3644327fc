//! A game that the bot has played against itself, and the line of text that it is saved as.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use cozy_chess::Move;

/// It starts from the usual position.
pub struct Game {
    /// Each move, with the centipawns that its search found for White. A random move has none.
    pub moves: Vec<(Move, Option<i32>)>,
    /// White's points.
    pub points: f32,
}

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.points)?;
        self.moves.iter().try_for_each(|(mv, score)| match score {
            Some(score) => write!(out, " {mv}:{score}"),
            None => write!(out, " {mv}"),
        })
    }
}

impl FromStr for Game {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut words = line.split(' ');
        let points = words.next().context("no points")?.parse()?;
        let moves = words.map(|word| {
            let (mv, score) = word.split_once(':').map_or((word, None), |(mv, score)| (mv, Some(score)));
            Ok((mv.parse().map_err(anyhow::Error::msg)?, score.map(str::parse).transpose()?))
        });
        Ok(Self { moves: moves.collect::<Result<_>>()?, points })
    }
}
