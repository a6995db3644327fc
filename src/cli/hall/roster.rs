//! `matchhall roster`: gives out tokens.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::base::text::count;
use crate::cli::Usage;
use crate::report::print;
use crate::server::Roster;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a `name` column. It is changed in place
    file: PathBuf,
}

pub fn run(Args { file }: &Args) -> Result<ExitCode> {
    let added = Roster::fill_in(file).map_err(Usage)?;
    print(&format!("Added {} to {}.\n", count(added, "token"), file.display()));
    Ok(ExitCode::SUCCESS)
}
