//! Finds a team's two programs in its folder.

use std::path::{Path, PathBuf};

use super::program::{Program, files_in, in_real_folder, looks_runnable};
use super::support::TeamAdapter;
use crate::game::Seat;

/// A program for each seat.
#[derive(Clone)]
pub struct Team {
    programs: [Program; 2],
    pub(super) adapter: &'static TeamAdapter,
}

impl Team {
    pub fn program(&self, seat: Seat) -> &Program {
        &self.programs[seat]
    }

    /// Finds `NAME_ROLE` for each role, with any extension. `None` if there is neither.
    pub fn find(folder: &Path, name: &str, adapter: &'static TeamAdapter) -> Result<Option<Self>, String> {
        let files = files_in(folder)?;
        let program = |seat: Seat, file: Option<&PathBuf>| {
            let wanted = folder.join(format!("{name}_{}", adapter.roles[seat]));
            let file = file.ok_or_else(|| format!("the team {name} lacks {}", wanted.display()))?;
            Ok::<_, String>(Program::from_file(&in_real_folder(file))?.with_own_folder(folder))
        };
        match adapter.roles.map(|role| script_for(&files, name, role)) {
            [None, None] => Ok(None),
            [first, second] => Ok(Some(Self {
                programs: [program(Seat::First, first)?, program(Seat::Second, second)?],
                adapter,
            })),
        }
    }
}

/// Prefers the exact name, then that name with an extension, then any script that ends with the role.
fn script_for<'a>(files: &'a [PathBuf], team: &str, role: &str) -> Option<&'a PathBuf> {
    let (wanted, ending) = (format!("{team}_{role}").to_lowercase(), format!("_{role}"));
    let rank = |file: &PathBuf| {
        let [name, stem] =
            [file.file_name()?, file.file_stem()?].map(|part| part.to_string_lossy().to_lowercase());
        let is_runnable = name == stem || looks_runnable(file);
        [name == wanted, stem == wanted && is_runnable, stem.ends_with(&ending) && is_runnable]
            .iter()
            .position(|&fits| fits)
    };
    files.iter().filter_map(|file| Some((rank(file)?, file))).min().map(|(_, file)| file)
}
