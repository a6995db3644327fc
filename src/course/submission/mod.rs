//! What students hand in, made ready to play: copied or unpacked, built once, and its program found.

mod build;
mod copy;
mod recipe;
mod unzip;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::recipe::Recipe;
use crate::agent::command::label_of;
use crate::agent::program::{Program, entries_in, looks_runnable};
use crate::agent::{AgentSpec, Launcher};
use crate::games::GameSpec;
use crate::tournament::Submission;
use crate::util::digest;
use crate::util::files::has_extension;
use crate::util::text::{clean_name, one_line};

const OTHER_ARCHIVES: [&str; 6] = ["rar", "7z", "tar", "gz", "tgz", "xz"];
/// Moodle puts what a student has typed in a folder beside the one with the files.
const MOODLE_COMMENTS: [&str; 2] = ["_assignsubmission_onlinetext", "_assignsubmission_comments"];
const NAME_LIMIT: usize = 200;

/// The entries of `folder` that look like submissions.
pub fn handed_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut paths = entries_in(folder)?;
    let is_comment = |path: &Path| MOODLE_COMMENTS.iter().any(|mark| label_of(path).contains(mark));
    paths.retain(|path| {
        !copy::is_ignored(path) && !is_comment(path) && (is_packed(path) || looks_runnable(path))
    });
    Ok(paths)
}

/// Whether `path` is a folder or an archive, rather than a program.
pub fn is_packed(path: &Path) -> bool {
    path.is_dir() || has_extension(path, &["zip"]) || has_extension(path, &OTHER_ARCHIVES)
}

/// Whether `folder` holds a class of submissions, rather than being one.
pub fn is_class(folder: &Path, game_spec: &GameSpec) -> bool {
    let (packed, programs): (Vec<_>, Vec<_>) =
        handed_in(folder).unwrap_or_default().into_iter().partition(|path| is_packed(path));
    let own = match Recipe::of(folder, game_spec) {
        Ok(Some(own)) if !own.is_declared => own,
        Ok(None) => return packed.len() > 1,
        _ => return false,
    };
    let archives = packed.iter().filter(|path| !path.is_dir()).count();
    let folders: Vec<_> = packed
        .iter()
        .filter(|path| path.is_dir())
        .filter_map(|path| Recipe::find(path, game_spec).ok())
        .collect();
    let with_main_file = folders.iter().filter(|recipe| recipe.has_main_file(game_spec)).count();
    if own.has_main_file(game_spec) {
        // Beside an agent's main file, any other code may be its own, unless that has a main file too.
        return archives + with_main_file > 1;
    }
    let has_rival_programs = programs.len() > 1 && Program::from_folder(folder).is_err();
    has_rival_programs || archives + folders.len() > 1 || !programs.is_empty() && with_main_file > 0
}

pub struct Prepared {
    pub submission: Submission,
    /// This is `None` if the submission has a fault.
    pub agent: Option<AgentSpec>,
}

/// How a build went. It is kept beside the files, so that each is built once.
#[derive(Default, Serialize, Deserialize)]
struct Built {
    fault: Option<String>,
    log: String,
}

pub struct Builder {
    /// Where the copies are kept. What was handed in is only ever read.
    pub folder: PathBuf,
    pub game_spec: &'static GameSpec,
    pub launcher: Launcher,
    pub build_time: Duration,
    /// Whether a build that failed is tried again.
    pub retries: bool,
    /// Whether other submissions are teams. If so, a folder without a team's scripts is a broken team.
    pub expects_teams: bool,
}

impl Builder {
    /// Only a failure of the hall's own, such as a full disk, is an error.
    pub async fn prepare(&self, path: &Path) -> io::Result<Prepared> {
        let (name, origin) = (
            one_line(label_of(path).trim_end_matches(".tar"), NAME_LIMIT),
            path.to_string_lossy().into_owned(),
        );
        let mut submission = Submission { name, origin, ..Submission::default() };
        let source = path.to_owned();
        let agent = match blocking(move || copy::hash(&source)).await? {
            Ok(hash) if is_packed(path) => self.make(path, &hash, &mut submission).await?.map(|spec| {
                AgentSpec { text: submission.origin.clone(), name: clean_name(&submission.name), ..spec }
            }),
            Ok(hash) => {
                submission.hash = Some(hash);
                AgentSpec::from_path(&submission.origin, path, Some(&self.game_spec.agents))
            }
            Err(why) => Err(why),
        };
        submission.fault = agent.as_ref().err().map(|why| one_line(why, 1000));
        Ok(Prepared { submission, agent: agent.ok().map(|spec| AgentSpec { is_submission: true, ..spec }) })
    }

    async fn make(
        &self,
        path: &Path,
        hash: &str,
        submission: &mut Submission,
    ) -> io::Result<Result<AgentSpec, String>> {
        submission.hash = Some(hash.to_owned());
        let is_sandboxed = self.launcher.sandbox().is_some();
        fs::create_dir_all(&self.folder)?;
        let key = digest(format!("{hash} {} {is_sandboxed} {}", self.game_spec.name, submission.origin));
        let files = self.folder.canonicalize()?.join(&key[..16]);
        let build_record = files.with_extension("json");
        let kept =
            fs::read(&build_record).ok().and_then(|bytes| serde_json::from_slice::<Built>(&bytes).ok());
        let built = match kept.filter(|built| built.fault.is_none() || !self.retries) {
            Some(built) => built,
            None => {
                let built = self.build(path, &files).await?;
                fs::write(&build_record, serde_json::to_vec(&built)?)?;
                built
            }
        };
        submission.log = built.log;
        let found = built.fault.map_or_else(|| Recipe::find(&files, self.game_spec), Err);
        let agent =
            found.and_then(|recipe| recipe.agent(&submission.name, self.game_spec, self.expects_teams));
        // The error names the submission, since the path of its copy would mean nothing to the reader.
        Ok(agent.map_err(|why| why.replace(&*files.to_string_lossy(), &submission.origin)))
    }

    async fn build(&self, path: &Path, files: &Path) -> io::Result<Built> {
        let is_sandboxed = self.launcher.sandbox().is_some();
        let (source, target) = (path.to_owned(), files.to_owned());
        let laid_out = blocking(move || lay_out(&source, &target, is_sandboxed)).await??;
        match laid_out.and_then(|()| Recipe::find(files, self.game_spec)) {
            Ok(Recipe { folder, build: Some(command), .. }) => {
                tracing::info!("building {}", one_line(&label_of(path), NAME_LIMIT));
                build::run(&self.launcher, &folder, &command, self.build_time).await
            }
            found => Ok(Built { fault: found.err(), ..Built::default() }),
        }
    }
}

/// Whether any of `paths` is a team's folder.
pub fn has_teams(paths: &[PathBuf], game_spec: &GameSpec) -> bool {
    paths.iter().any(|path| recipe::has_team(path, game_spec))
}

/// Makes `target` a copy of a folder, or the contents of a zip file, also of one that is alone in a folder.
fn lay_out(source: &Path, target: &Path, is_sandboxed: bool) -> io::Result<Result<(), String>> {
    copy::empty(target)?;
    let lone_zip = || match &handed_in(source).ok()?[..] {
        [zip]
            if has_extension(zip, &["zip"]) && !zip.is_symlink() && Recipe::sources_in(source).is_empty() =>
        {
            Some(zip.clone())
        }
        _ => None,
    };
    let laid_out = match lone_zip() {
        Some(zip) => unzip::unzip(&zip, target),
        None if source.is_dir() => copy::copy(source, target),
        None if has_extension(source, &["zip"]) => unzip::unzip(source, target),
        None => Err(io::Error::other("is an archive of another kind; hand in a zip file or a folder")),
    };
    match laid_out.and_then(|()| copy::fix_links_and_modes(target, is_sandboxed)) {
        Err(error) if matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) => {
            Err(error)
        }
        Err(error) => copy::empty(target).map(|()| Err(error.to_string())),
        Ok(()) => Ok(Ok(())),
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
