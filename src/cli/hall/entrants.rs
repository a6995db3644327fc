//! The entrants of a local event, from a list, a folder or a TOML file that says more about each.

use std::path::Path;

use clap::Parser;

use super::keys::Document;
use crate::agent::files::read_text;
use crate::agent::{AgentSpec, list};
use crate::base::text::clean_name;
use crate::catalog::Kind;
use crate::dialects::Wishes;

#[derive(Parser)]
struct NoKeys {}

#[derive(Parser)]
struct EntrantKeys {
    #[arg(long, alias = "command")]
    agent: String,
    #[arg(long, value_parser = |name: &str| clean_name(name).ok_or("expected a name that is not blank"))]
    name: Option<String>,
    #[command(flatten)]
    wishes: Wishes,
}

pub fn read(path: &Path, kind: &Kind) -> Result<Vec<AgentSpec>, String> {
    if path.is_dir() || !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
        return list::read(path, kind);
    }
    let text = read_text(path, list::LIST_LIMIT_MIB)?;
    let document = Document::parse(path, &text)?.without("grades");
    let NoKeys {} = document.top::<_, EntrantKeys>("entrant")?;
    let entrants = document.tables::<EntrantKeys>("entrant")?.into_iter().map(|(place, keys)| {
        let spec = AgentSpec::resolve(&keys.agent, Some(kind), Some(path));
        let mut spec = spec
            .and_then(|spec| spec.wishing(keys.wishes.clone(), Some(kind)))
            .map_err(|why| format!("{place}: {why}"))?;
        // Other wishes make it another entrant, whose games a resumed event must not take over.
        if !keys.wishes.is_empty() {
            spec.text += &format!(" {}", serde_json::json!(keys.wishes));
        }
        spec.name = keys.name;
        Ok(spec)
    });
    list::enough(list::all_or_faults(entrants)?, path, "give each an [[entrant]] table with its `agent`")
}
