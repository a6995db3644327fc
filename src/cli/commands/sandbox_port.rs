//! The hidden command that starts a program inside its sandbox, with a port that leads to its referee.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::util::os::open_port_and_run;

#[derive(clap::Args)]
pub struct Args {
    socket: PathBuf,
    port: u16,
    program: OsString,
    arguments: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let error = open_port_and_run(&args.socket, args.port, &args.program, &args.arguments);
    Err(error).with_context(|| format!("cannot run {}", args.program.display()))
}
