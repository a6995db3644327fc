//! The entrants of a local event, from a list, a folder or a TOML file that says more about each.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;

use super::list_file;
use super::toml_file::Document;
use crate::agent::AgentSpec;
use crate::course::submission;
use crate::game::AgentSettings;
use crate::games::keys::{KeyError, Keys, Settings, parsed_type};
use crate::games::{GameSpec, Plan, add_settings, resolve_agent};
use crate::tournament::ENTRANT_LIMIT;
use crate::util::files::read_text;
use crate::util::text::{clean_name, count};

parsed_type!(EntrantName(String) = |name| clean_name(name).ok_or("expected a name that is not blank"));

#[derive(Args, Deserialize)]
struct TopKeys {
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
}

impl Settings for TopKeys {}

#[derive(Args, Deserialize)]
struct EntrantKeys {
    #[arg(long, alias = "command")]
    agent: String,
    #[arg(long)]
    name: Option<EntrantName>,
    #[command(flatten)]
    #[serde(flatten)]
    agent_settings: AgentSettings,
}

impl Settings for EntrantKeys {
    fn check(&self, _keys: &Keys<'_>) -> Result<(), KeyError> {
        check_search_limits(&self.agent_settings)
    }
}

/// The types of these fields allow 0, because clients send the same struct over the wire.
pub fn check_search_limits(settings: &AgentSettings) -> Result<(), KeyError> {
    let key = match (settings.depth, settings.nodes) {
        (Some(0), _) => "depth",
        (_, Some(0)) => "nodes",
        _ => return Ok(()),
    };
    Err(KeyError { key: key.to_owned(), why: "cannot be `0`: expected at least 1".to_owned() })
}

#[derive(Default)]
pub struct EntrantList {
    pub agents: Vec<AgentSpec>,
    /// The folder of submissions, and the submissions in it, which are not built yet.
    pub folder: Option<PathBuf>,
    pub handed_in: Vec<PathBuf>,
}

impl EntrantList {
    pub fn read(path: &Path, plan: &Plan) -> Result<Self, String> {
        let game_spec = plan.game_spec;
        let (list, remedy) = if path.is_dir() {
            (Self::new(Vec::new(), Some(path.to_owned()))?, "each is a folder, a zip file or a program in it")
        } else if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
            (read_tables(path, game_spec)?, "give each an [[entrant]] table with its `agent`")
        } else {
            (Self::new(list_file::read(path, game_spec)?, None)?, "put one agent on each line")
        };
        let has = format!("{} has {}", path.display(), count(list.len(), "entrant"));
        match list.len() {
            0 | 1 if plan.seats() == 2 => {
                Err(format!("{has}, and a tournament needs at least two; {remedy}"))
            }
            ..=ENTRANT_LIMIT => Ok(list),
            _ => Err(format!("{has}, and the limit is {ENTRANT_LIMIT}")),
        }
    }

    fn new(agents: Vec<AgentSpec>, folder: Option<PathBuf>) -> Result<Self, String> {
        let handed_in = folder.as_deref().map(submission::handed_in).transpose()?.unwrap_or_default();
        Ok(Self { agents, folder, handed_in })
    }

    pub fn len(&self) -> usize {
        self.agents.len() + self.handed_in.len()
    }
}

fn read_tables(path: &Path, game_spec: &GameSpec) -> Result<EntrantList, String> {
    let text = read_text(path, list_file::LIST_LIMIT_MIB)?;
    let document = Document::parse(path, &text)?.without("grades");
    let TopKeys { submissions } = document.top::<_, EntrantKeys>("entrant")?;
    let entrants =
        document.tables::<EntrantKeys>("entrant", ENTRANT_LIMIT)?.into_iter().map(|(place, keys)| {
            let spec = resolve_agent(&keys.agent, Some(game_spec), Some(path));
            let mut spec = spec
                .and_then(|spec| add_settings(spec, keys.agent_settings.clone(), Some(game_spec)))
                .map_err(|why| format!("{place}: {why}"))?;
            // Other settings make it another entrant, so a resumed event must not reuse its games.
            if !keys.agent_settings.is_empty() {
                spec.text += &format!(" {}", serde_json::json!(keys.agent_settings));
            }
            spec.name = keys.name.map(|name| name.0);
            Ok(spec)
        });
    EntrantList::new(list_file::all_or_faults(entrants)?, submissions)
}
