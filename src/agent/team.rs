//! Finds a path team's two programs in its folder.

use std::path::{Path, PathBuf};

use super::program::{Program, files_in, in_real_folder, looks_runnable};
use crate::dialects::path::ROLES;
use crate::games::Seat;

/// The player's program and the adversary's.
#[derive(Clone, Debug)]
pub struct Team([Program; 2]);

impl Team {
    pub fn program(&self, seat: Seat) -> &Program {
        &self.0[seat]
    }

    /// Finds `NAME_player` and `NAME_adversary`, with any extension. `None` if there is neither.
    pub fn find(folder: &Path, name: &str) -> Result<Option<Self>, String> {
        let files = files_in(folder)?;
        let program = |seat: Seat, file: Option<&PathBuf>| {
            let wanted = folder.join(format!("{name}_{}", ROLES[seat]));
            let file = file.ok_or_else(|| format!("the team {name} lacks {}", wanted.display()))?;
            Ok::<_, String>(Program::from_file(&in_real_folder(file))?.living_in(folder))
        };
        match ROLES.map(|role| script_for(&files, name, role)) {
            [None, None] => Ok(None),
            [player, adversary] => {
                Ok(Some(Self([program(Seat::First, player)?, program(Seat::Second, adversary)?])))
            }
        }
    }
}

/// The best match: the exact name, then that with an extension, then the script of a renamed folder.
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
