//! A starter agent for any custom game, or any game of OpenSpiel. Make `choose` cleverer.

use std::collections::hash_map::RandomState;
use std::hash::BuildHasher;
use std::io::{self, BufRead};

/// Returns one of the `legal` moves. Use `eprintln!` for anything that you want to print.
fn choose<'a>(_view: &[String], legal: &'a [String], _seconds: f64, _seat: usize) -> &'a str {
    let random = RandomState::new().hash_one(()) as usize;
    &legal[random % legal.len()]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut seat, mut view, mut legal) = (0, Vec::new(), Vec::new());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        match word {
            "new" => seat = rest.parse()?,
            "view" => view.push(rest.to_owned()),
            "legal" => legal.push(rest.to_owned()),
            "go" => println!("{}", choose(&view, &legal, rest.parse()?, seat)),
            _ => {}
        }
        if word == "new" || word == "go" {
            view.clear();
            legal.clear();
        }
    }
    Ok(())
}
