//! `matchhall roster`: gives out tokens.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::hall::server::Roster;
use crate::report::print;
use crate::util::exit::UsageError;
use crate::util::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a `name` column. It is changed in place
    file: PathBuf,
}

pub fn run(Args { file }: &Args) -> Result<ExitCode> {
    let added = Roster::fill_in(file).map_err(UsageError)?;
    print(&format!("Added {} to {}.\n", count(added, "token"), file.display()));
    Ok(ExitCode::SUCCESS)
}
