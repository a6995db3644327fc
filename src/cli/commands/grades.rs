//! `matchhall export grades` and `export feedback`: the files that they read and write.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::shared::list_file::LIST_LIMIT_MIB;
use crate::cli::shared::stored_choice::StoredChoice;
use crate::cli::shared::toml_file::Document;
use crate::course::{Aliases, Feedback, Grades, Grading, Results, is_feedback};
use crate::report::print;
use crate::store::{Store, StoredEvent};
use crate::util::exit::Usage;
use crate::util::files::read_text;
use crate::util::text::count;

/// The grades by the `[grades]` table of `file`, which are to go to `output`.
pub fn grades(file: &Path, shelf: &StoredChoice, output: Option<&Path>) -> Result<Vec<u8>> {
    let text = read_text(file, LIST_LIMIT_MIB).map_err(Usage)?;
    let document = Document::parse(file, &text).map_err(Usage)?;
    let grading: Grading = document.table("grades").map_err(Usage)?.ok_or_else(|| {
        Usage(format!("{} has no [grades] table; add one with a `roster` and a `rule`", file.display()))
    })?;
    let output = output.and_then(|output| output.canonicalize().ok());
    if let Some(input) =
        [file, &grading.roster].iter().find(|input| output.is_some() && input.canonicalize().ok() == output)
    {
        return Err(
            Usage(format!("the grades would replace {}; give another file to -o", input.display())).into()
        );
    }
    let shelf = shelf.or_in(document.path("data"));
    let (store, event) = shelf.open_or(|store| {
        let none = format!(
            "{} has no tournament that was played from {}; play it first, or choose an event with --event-id",
            shelf.folder().display(),
            file.display()
        );
        Ok(Some(own_event(store, &document)?.ok_or(Usage(none))?))
    })?;
    let Grades { csv, warnings, summary } =
        grading.apply(&Results::read(&store, &event, drop)?).map_err(Usage)?;
    warn_if_unfinished(&event);
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!("{}", shelf.describe(&store, &event)?);
    tracing::info!("{summary}");
    Ok(csv)
}

/// The latest of the tournaments that fit a course's file best, by the events, the folder or the agents that it names.
fn own_event(store: &Store, course: &Document<'_>) -> Result<Option<StoredEvent>> {
    let (names, folder) = (course.texts("event", "name"), course.path("submissions"));
    let agents = [course.texts("entrant", "agent"), course.texts("entrant", "command")].concat();
    let mut best = None;
    for (id, fingerprint) in store.tournaments()? {
        let Some(event) = store.event(id)? else { continue };
        if fingerprint.strip_prefix("event:").is_some_and(|name| names.contains(&name)) {
            return Ok(Some(event));
        }
        let submissions = store.submissions(id)?;
        // An entrant's settings are stored as JSON after its agent.
        let has = |agent: &&str| {
            let mut rests =
                event.entrants.iter().filter_map(|entrant| entrant.origin.strip_prefix(agent.trim()));
            rests.any(|rest| rest.is_empty() || rest.starts_with(" {"))
        };
        let has_agents = agents.iter().all(has);
        let fit = match &folder {
            Some(folder) => submissions.first().and_then(|one| likeness(&one.origin, folder)),
            None if agents.is_empty() => Some(!submissions.is_empty()),
            None => has_agents.then_some(submissions.is_empty() && event.entrants.len() == agents.len()),
        };
        let fit = fit.map(|is_exact| (is_exact, has_agents));
        if fit > best.as_ref().map(|(fit, _)| *fit) {
            best = fit.map(|fit| (fit, event));
        }
    }
    Ok(best.map(|(_, event)| event))
}

/// Whether a submission came from this very `folder`, or only from one of its name that cannot be found from
/// here, as after a run on a cluster. `None` if it came from another.
fn likeness(origin: &str, folder: &Path) -> Option<bool> {
    let home = Path::new(origin).parent()?;
    match Path::new(".").join(home).canonicalize() {
        Ok(home) => (folder.canonicalize().ok()? == home).then_some(true),
        Err(_) => (home.file_name() == folder.file_name()).then_some(false),
    }
}

pub fn write_feedback(shelf: &StoredChoice, aliases: Option<Aliases>, folder: &Path) -> Result<()> {
    let (store, event) = shelf.open_with_submissions()?;
    let aliases = aliases.map(|aliases| aliases.for_folder(shelf.folder())).transpose().map_err(Usage)?;
    let (earlier, feedback) = (earlier_pages(folder)?, Feedback::read(&store, &event, aliases.as_ref())?);
    fs::create_dir_all(folder)
        .map_err(|error| Usage(format!("cannot make {}: {error}", folder.display())))?;
    // They may be another event's, and would be handed out with the rest.
    for path in earlier {
        fs::remove_file(&path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    let mut written = 0;
    for page in feedback.pages() {
        let (path, html) = page.map(|(name, html)| (folder.join(name), html))?;
        fs::write(&path, html).with_context(|| format!("cannot write {}", path.display()))?;
        written += 1;
    }
    warn_if_unfinished(&event);
    tracing::info!("{}", shelf.describe(&store, &event)?);
    let pages = count(written, "page");
    print(&format!(
        "Wrote {pages} to {}. Each holds its entrant's logs, so hand it to that one alone.\n",
        folder.display()
    ));
    Ok(())
}

/// The feedback pages in `folder`, which must hold nothing else but hidden files.
fn earlier_pages(folder: &Path) -> Result<Vec<PathBuf>, Usage> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    let is_page = |path: &PathBuf| {
        let mut start = Vec::new();
        let is_read = path.is_file()
            && File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
        is_read && is_feedback(&String::from_utf8_lossy(&start))
    };
    match paths.iter().all(is_page) {
        true => Ok(paths),
        false => Err(Usage(format!("{} holds other files; give a new or empty folder", folder.display()))),
    }
}

fn warn_if_unfinished(event: &StoredEvent) {
    if !event.is_finished {
        tracing::warn!(
            "event {} is unfinished, so these results may change; the command that began it resumes it",
            event.id
        );
    }
}
