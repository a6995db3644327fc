//! Plays `bot:hard` against Stockfish with its strength limited.
//!
//! `--stockfish PROGRAM` is the engine, and `--elo N` its limit. Each of 50 common openings is played with both colours.

use crate::common::{path_after, value_after};
use crate::duel::Duel;

const OPENINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bots/openings.pgn");

pub fn run() {
    let stockfish = path_after("--stockfish").expect("--stockfish names the program");
    let elo: u32 = value_after("--elo").map_or(2300, |elo| elo.parse().expect("--elo takes a whole number"));
    Duel {
        bot: "bot:hard",
        peer_name: &format!("Stockfish limited to {elo} Elo"),
        peer_command: &[stockfish.to_str().unwrap()],
        peer_settings: &format!("options = {{ UCI_LimitStrength = true, UCI_Elo = {elo} }}"),
        flags: &["--game", "chess", "--openings", OPENINGS, "--shuffle"],
        games: 200,
        time: 0.05,
    }
    .run();
}
