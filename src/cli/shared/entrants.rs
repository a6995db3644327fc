//! The entrants of a local event, from a list, a folder of submissions or a TOML file.

use std::path::{Path, PathBuf};

use super::course_file::EntrantTables;
use super::list_file;
use crate::agent::AgentSpec;
use crate::course::submission::{self, HandedIn, StaffSetup};
use crate::games::Plan;
use crate::tournament::ENTRANT_LIMIT;
use crate::util::text::count;

pub struct EntrantList {
    pub agents: Vec<AgentSpec>,
    /// The folder or zip file of submissions, and the submissions in it, which are not built yet.
    pub folder: Option<PathBuf>,
    pub handed_in: Vec<HandedIn>,
}

impl EntrantList {
    /// `course` is what the file at `path` names, if it is a TOML file: its tables and its submissions.
    pub fn read(
        path: &Path,
        course: Option<(EntrantTables, Option<PathBuf>)>,
        staff: &StaffSetup,
        plan: &Plan,
    ) -> Result<Self, String> {
        let is_class = path.is_dir() || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
        let (agents, folder, remedy) = match course {
            Some((tables, folder)) => (
                tables.resolve(path, plan.game_spec)?,
                folder,
                "give each an [[entrant]] table with its `agent`",
            ),
            None if is_class => {
                (Vec::new(), Some(path.to_owned()), "each is a folder, a zip file or a program in it")
            }
            None => (list_file::read(path, plan.game_spec)?, None, "put one agent on each line"),
        };
        let handed_in = folder
            .as_deref()
            .map(|folder| submission::handed_in(folder, staff))
            .transpose()?
            .unwrap_or_default();
        let entrants = agents.len() + handed_in.len();
        let has = format!("{} has {}", path.display(), count(entrants, "entrant"));
        match entrants {
            0 | 1 if plan.seats() == 2 => {
                Err(format!("{has}, and a tournament needs at least two; {remedy}"))
            }
            ..=ENTRANT_LIMIT => Ok(Self { agents, folder, handed_in }),
            _ => Err(format!("{has}, and the limit is {ENTRANT_LIMIT}")),
        }
    }
}
