//! `matchhall stats`: a match's figures from its counts.

use std::process::ExitCode;

use serde::Serialize;

use crate::cli::shared::format_args::SprtArgs;
use crate::report::{lead, print};
use crate::tournament::{Lead, Pairs, SprtState};

#[derive(clap::Args)]
pub struct Args {
    /// How many pairs of games brought 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "LL,LD,WL,WD,WW", allow_hyphen_values = true)]
    pairs: Pairs,
    #[command(flatten)]
    sprt: SprtArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    lead: Lead,
    #[serde(flatten)]
    sprt_summary: Option<SprtState>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let figures = Figures {
        lead: args.pairs.lead(),
        sprt_summary: args.sprt.options().test().map(|test| SprtState::new(test, args.pairs)),
    };
    let lines = if args.json {
        vec![serde_json::to_string(&figures)?]
    } else {
        [lead::figures(figures.lead)]
            .into_iter()
            .chain(figures.sprt_summary.map(|state| lead::sprt_summary(state, "pair")))
            .collect()
    };
    print(&(lines.join("\n") + "\n"));
    Ok(ExitCode::SUCCESS)
}
