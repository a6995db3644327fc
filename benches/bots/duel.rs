//! Plays a bot against a peer through the real `matchhall local`, with each side moving first in half of the games.
//!
//! Every duel takes `--games N`, `--time SECONDS` for a move, `--jobs N` for the games at once and `--seed N`. With
//! `--bot AGENT`, another agent plays in the bot's place. Only one side thinks at a time, so a game needs one core.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{HALL, scratch_folder, value_after};

/// The entrants' names. The bot comes first in every pair of figures.
const SIDES: [&str; 2] = ["bot", "peer"];

pub struct Duel<'a> {
    /// Such as `bot:belief`.
    pub bot: &'a str,
    pub peer_name: &'a str,
    /// The peer's program and its arguments. Paths must be absolute.
    pub peer_command: &'a [&'a str],
    /// More lines for the peer's `[[entrant]]` table, such as its `options` or `setup`.
    pub peer_settings: &'a str,
    /// The flags of `matchhall local` that describe the game.
    pub flags: &'a [&'a str],
    /// The default of `--games`.
    pub games: usize,
    /// The default of `--time`.
    pub time: f64,
}

impl Duel<'_> {
    /// Plays the match and prints its figures.
    pub fn run(&self) {
        let value = |flag, default: &dyn ToString| value_after(flag).unwrap_or_else(|| default.to_string());
        let (bot, time) = (value("--bot", &self.bot), value("--time", &self.time));
        let games: usize = value("--games", &self.games).parse().expect("--games takes a whole number");
        let peer = shlex::try_join(self.peer_command.iter().copied()).unwrap();
        let entrant =
            |name, agent| format!("[[entrant]]\nname = {}\nagent = {}\n", json!(name), json!(agent));
        let entrants = entrant(SIDES[0], &bot) + &entrant(SIDES[1], &peer) + self.peer_settings;
        let folder = scratch_folder();
        fs::write(folder.path().join("duel.toml"), entrants).unwrap();

        let mut local = Command::new(HALL);
        local.args(["local", "duel.toml", &games.div_ceil(2).to_string(), "--time", &time, "--no-web"]);
        local.args(["--jobs", &value("--jobs", &1), "--seed", &value("--seed", &1)]).args(self.flags);
        let lines = json_lines(&mut local, folder.path());
        let usage = json_lines(Command::new(HALL).args(["report", "--usage"]), folder.path());
        let games = Vec::from_iter(lines.iter().filter(|line| line["event"] == "game"));
        println!("{bot} against {}, at {time} s a move:", self.peer_name);
        print_score(&games, lines.last().unwrap());
        print_times(&games, usage.last().unwrap());
        print_forfeits(&games);
    }
}

fn json_lines(command: &mut Command, folder: &Path) -> Vec<Value> {
    let output = command.arg("--json").current_dir(folder).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn print_score(games: &[&Value], standings: &Value) {
    // The hall counts the pairs in which its first entrant scored 0, 1/2, 1, 3/2 and 2 points.
    assert_eq!(standings["match"]["players"][0], SIDES[0]);
    let counts = standings["match"]["all"]["pairs"].as_array().unwrap();
    let percentages =
        |(halves, count): (usize, &Value)| vec![25.0 * halves as f64; count.as_u64().unwrap() as usize];
    let (mean, margin) = mean_and_margin(&Vec::from_iter(counts.iter().enumerate().flat_map(percentages)));
    println!("score: {mean:.1}% +/- {margin:.1} (95%) over {} games", games.len());
    for (seat, name) in ["first", "second"].into_iter().enumerate() {
        let in_seat = games.iter().filter(|game| game["players"][seat] == SIDES[0]);
        let [won, drawn, lost] = [Some(SIDES[0]), None, Some(SIDES[1])]
            .map(|winner| in_seat.clone().filter(|game| game["winner"].as_str() == winner).count());
        println!("  in the {name} seat: {won} won, {drawn} drawn, {lost} lost");
    }
}

/// The margin is half the width of the mean's 95% interval.
fn mean_and_margin(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 1.96 * (variance / count).sqrt())
}

fn print_times(games: &[&Value], usage: &Value) {
    for row in usage["rows"].as_array().unwrap() {
        let name = row["name"].as_str().unwrap();
        let moves: usize = games.iter().map(|game| moves_chosen_by(name, game)).sum();
        let each = |key: &str| row[key].as_f64().map(|seconds| 1000.0 * seconds / moves as f64);
        let cpu = each("cpu_seconds").map(|cpu| format!(", and {cpu:.1} ms of CPU time with its start"));
        println!("{name}: {:.1} ms a move{}", each("thinking_seconds").unwrap(), cpu.unwrap_or_default());
    }
}

/// This leaves out the moves of a book.
fn moves_chosen_by(name: &str, game: &Value) -> usize {
    let [book, all] =
        [&game["opening"]["moves"], &game["moves"]].map(|moves| moves.as_array().map_or(0, Vec::len));
    (book..all).filter(|ply| game["players"][ply % 2] == name).count()
}

fn print_forfeits(games: &[&Value]) {
    let forfeited = Vec::from_iter(games.iter().filter(|game| game["forfeits"] != json!([])));
    println!("forfeits: {}", forfeited.len());
    forfeited.iter().for_each(|game| println!("  game {}: {}", game["id"], game["detail"]));
}
