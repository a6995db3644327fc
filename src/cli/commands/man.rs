//! `matchhall completions` and `matchhall man`, both made from the command line's own definition.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::cli::client::ClientArgs;
use crate::cli::help::group_by_game;
use crate::report::print;
use crate::util::exit::UsageError;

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
    let write = |command: Command| {
        let mut command = command.disable_help_subcommand(true);
        command.build();
        fs::create_dir_all(output).and_then(|()| write_pages(&command, output))
    };
    [hall, ClientArgs::command()]
        .into_iter()
        .map(group_by_game)
        .try_for_each(write)
        .map_err(|error| UsageError(format!("cannot write in {}: {error}", output.display())))?;
    Ok(ExitCode::SUCCESS)
}

/// A page for `command`, and one for each command within it.
fn write_pages(command: &Command, folder: &Path) -> io::Result<()> {
    let man =
        Man::new(command.clone().after_help(None)).source(concat!("matchhall ", env!("CARGO_PKG_VERSION")));
    let mut page = Vec::new();
    man.date("\"\"").render(&mut page)?;
    closing_sections(&command.get_after_help().map(ToString::to_string).unwrap_or_default())
        .to_writer(&mut page)?;
    let name = command.get_display_name().unwrap_or(command.get_name());
    fs::write(folder.join(format!("{name}.1")), page)?;
    command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set())
        .try_for_each(|inner| write_pages(inner, folder))
}

/// A section for each paragraph of the text that ends a command's help, with its lines as they are.
fn closing_sections(text: &str) -> Roff {
    let mut roff = Roff::new();
    for paragraph in text.split_terminator("\n\n") {
        let (head, rest) = paragraph.split_once(":\n").unwrap_or(("Notes", paragraph));
        let (title, body) = head.split_once(';').map_or((head, rest), |(title, _)| (title, paragraph));
        roff.control("SH", [&*title.to_uppercase()]).control("nf", []);
        for line in body.lines() {
            roff.text([roman(line.trim_start())]);
        }
        roff.control("fi", []);
    }
    roff
}
