//! `matchhall-client new agent`: a starter for someone who has installed only the client.

use std::process::ExitCode;

use clap::Parser;

use crate::cli::starter::{AgentArgs, write_agent};

/// Writes a starter agent
#[derive(Parser)]
#[command(bin_name = "matchhall-client new agent")]
struct NewArgs {
    #[command(flatten)]
    agent: AgentArgs,
}

/// Whether the first argument is the command `new`. If a port follows, it is the name of a host.
pub fn is_asked_for() -> bool {
    let word = |place| std::env::args_os().nth(place).unwrap_or_default();
    word(1) == "new" && word(2).to_string_lossy().parse::<u16>().is_err()
}

pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    // The client can write nothing else, so the word `agent` may be left out. Clap skips the first word.
    let has_kind = words.get(1).is_some_and(|word| word == "agent");
    if words.get(1).is_some_and(|word| word == "course") {
        crate::util::exit::print_error("the client writes only agents; use `matchhall new course DIR`");
        return ExitCode::from(2);
    }
    let args = NewArgs::parse_from(&words[usize::from(has_kind)..]);
    crate::cli::run(async { write_agent(&args.agent, false) })
}
