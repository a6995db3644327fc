//! A starter agent for Kriegspiel Hex. It needs no crate: `rustc -O agent.rs` builds it.
//! Copy it, give it a name, and make `choose` cleverer.

use std::collections::hash_map::RandomState;
use std::hash::BuildHasher;
use std::io::{self, BufRead, Write};

const NAME: &str = "rust-starter";

struct Agent {
    size: u8,
    /// The cells that it has not tried in this game, as column and row from 0.
    untried: Vec<(u8, u8)>,
}

impl Agent {
    /// Picks a cell such as `c3`. Black joins top to bottom, White left to right.
    fn choose(&mut self) -> Option<String> {
        let random = RandomState::new().hash_one(()) as usize;
        let (column, row) = self.untried.swap_remove(random.checked_rem(self.untried.len())?);
        Some(format!("{}{}", char::from(b'a' + column), row + 1))
    }

    /// Obeys one command and returns the reply, or `None` to refuse it.
    fn answer(&mut self, command: &str, argument: &str) -> Option<String> {
        match command {
            "name" => return Some(NAME.to_owned()),
            // `occupied` says that the last try holds a stone of the opponent's.
            "genmove" | "occupied" => return self.choose(),
            "boardsize" => self.size = argument.parse().ok()?,
            "clear_board" => {
                let size = self.size;
                self.untried = (0..size).flat_map(|row| (0..size).map(move |column| (column, row))).collect();
            }
            // `valid` says that the last try now holds a stone of ours.
            "valid" | "set_time" => {}
            _ => return None,
        }
        Some(String::new())
    }
}

fn main() -> io::Result<()> {
    let mut agent = Agent { size: 11, untried: Vec::new() };
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        let (command, argument) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = match agent.answer(command, argument) {
            Some(text) => format!("= {text}\n\n"),
            None => format!("? cannot do {command}\n\n"),
        };
        output.write_all(reply.as_bytes())?;
        // Without the flush, the reply could sit in a buffer until the time ran out.
        output.flush()?;
    }
    Ok(())
}
