//! `matchhall graph`: makes a contest graph, or describes one.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cli::shared::args::parse_count;
use crate::games::path::options::read_graph_file;
use crate::games::path::rules::EDGE_LIMIT;
use crate::games::path::rules::generate::{Recipe, generate, most_edges};
use crate::games::path::rules::survey::Survey;
use crate::report::print;
use crate::util::exit::UsageError;
use crate::util::files::read_bytes;
use crate::util::random::new_seed;
use crate::util::text::count;

/// The most nodes of a path, or edges of a cut, that are listed as text.
const LISTED: usize = 30;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("given").conflicts_with_all(["nodes", "edges", "distance", "seed", "output"]))]
pub struct Args {
    /// A graph to describe; without one, a new graph is made
    #[arg(group = "given")]
    file: Option<PathBuf>,
    /// The same as FILE
    #[arg(short = 'f', long, value_name = "FILE", group = "given")]
    graph: Option<PathBuf>,
    /// How many nodes
    #[arg(long, value_name = "N", default_value = "200", value_parser = parse_size, allow_negative_numbers = true)]
    nodes: usize,
    /// How many edges [default: four times the nodes, if they fit]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    edges: Option<usize>,
    /// How many edges the shortest path from the start to the end has [default: 8, or a third of the nodes]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    distance: Option<usize>,
    /// The same seed makes the same graph [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the new graph here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Describe the graph as one JSON object
    #[arg(long, requires = "given")]
    json: bool,
}

fn parse_size(text: &str) -> Result<usize, String> {
    parse_count(text, 1, EDGE_LIMIT)
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(file) = args.file.as_ref().or(args.graph.as_ref()) {
        let survey = Survey::of(&*read_graph_file(file, read_bytes).map_err(UsageError)?);
        print(&if args.json { serde_json::to_string(&survey)? + "\n" } else { describe(&survey) });
        return Ok(ExitCode::SUCCESS);
    }
    let (distance, seed) =
        (args.distance.unwrap_or((args.nodes / 3).clamp(1, 8)), args.seed.unwrap_or_else(new_seed));
    let edges = args.edges.unwrap_or_else(|| (4 * args.nodes).min(most_edges(args.nodes, distance)));
    let graph = generate(Recipe { nodes: args.nodes, edges, distance, seed }).map_err(UsageError)?;
    if args.seed.is_none() {
        tracing::info!("--seed {seed} makes this graph again");
    }
    match &args.output {
        Some(file) => {
            std::fs::write(file, graph.file()).with_context(|| format!("cannot write {}", file.display()))?;
            print(&describe(&Survey::of(&graph)));
        }
        None => print(graph.file()),
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(survey: &Survey) -> String {
    let list = |mut items: Vec<String>, separator| {
        if items.len() > LISTED {
            items.splice(LISTED - 1..items.len() - 1, ["...".to_owned()]);
        }
        items.join(separator)
    };
    let path = list(survey.shortest_path.iter().map(ToString::to_string).collect(), " > ");
    let cut = list(survey.cut_edges.iter().map(|[a, b]| format!("{a} {b}")).collect(), ", ");
    format!(
        "Size: {}, {}\nShortest path: {} ({path})\nSmallest cut: {} ({cut})\n",
        count(survey.nodes, "node"),
        count(survey.edges, "edge"),
        count(survey.distance, "edge"),
        count(survey.smallest_cut, "edge"),
    )
}
