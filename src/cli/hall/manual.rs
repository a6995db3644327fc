//! `matchhall completions` and `matchhall man`, both made from the command line's own definition.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::Usage;
use crate::cli::client::ClientArgs;
use crate::report::print;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: Shell,
    /// For matchhall-client instead
    #[arg(long)]
    client: bool,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// The folder to write them in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn completions(args: &CompletionsArgs, hall: Command) -> ExitCode {
    let (mut command, mut script) = (if args.client { ClientArgs::command() } else { hall }, Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    print(&String::from_utf8_lossy(&script));
    ExitCode::SUCCESS
}

pub fn man(ManArgs { output }: &ManArgs, hall: Command) -> Result<ExitCode> {
    let write =
        |command| std::fs::create_dir_all(output).and_then(|()| clap_mangen::generate_to(command, output));
    [hall, ClientArgs::command()]
        .into_iter()
        .try_for_each(write)
        .map_err(|error| Usage(format!("cannot write in {}: {error}", output.display())))?;
    Ok(ExitCode::SUCCESS)
}
