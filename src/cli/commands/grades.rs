//! `matchhall export grades` and `export feedback`: the files that they read and write.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::shared::list_file::LIST_LIMIT_MIB;
use crate::cli::shared::stored_choice::{Reading, StoredChoice};
use crate::cli::shared::toml_file::Document;
use crate::course::{AliasArgs, Feedback, Grades, Grading, Results, is_feedback};
use crate::report::print;
use crate::store::{EventId, Store};
use crate::util::exit::UsageError;
use crate::util::files::read_text;
use crate::util::text::count;

/// Computes the grades by the `[grades]` table of `file`. It refuses an `output` that is one of its inputs.
pub fn grades(file: &Path, choice: &StoredChoice, output: Option<&Path>) -> Result<Vec<u8>> {
    let text = read_text(file, LIST_LIMIT_MIB).map_err(UsageError)?;
    let document = Document::parse(file, &text).map_err(UsageError)?;
    let grading: Grading = document.table("grades").map_err(UsageError)?.ok_or_else(|| {
        UsageError(format!("{} has no [grades] table; add one with a `roster` and a `rule`", file.display()))
    })?;
    let output = output.and_then(|output| output.canonicalize().ok());
    if let Some(input) =
        [file, &grading.roster].iter().find(|input| output.is_some() && input.canonicalize().ok() == output)
    {
        bail!(UsageError(format!("the grades would replace {}; give another file to -o", input.display())));
    }
    let choice = choice.or_in(document.path("data"));
    let (store, event) = choice.open_among(Reading::Assessment, |store| {
        let none = format!(
            "{} has no tournament that was played from {}; play it first, or choose an event with --event-id",
            choice.folder().display(),
            file.display()
        );
        let events = course_events(store, &document)?;
        if events.is_empty() { Err(UsageError(none).into()) } else { Ok(events) }
    })?;
    let Grades { csv, warnings, summary } =
        grading.apply(&Results::read(&store, &event, drop)?).map_err(UsageError)?;
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    choice.announce(&store, &event)?;
    tracing::info!("{summary}");
    Ok(csv)
}

/// The tournaments that fit a course's file, by the events, the folder or the agents that it names.
/// The best fit comes first, and of equal fits the latest.
fn course_events(store: &Store, course: &Document<'_>) -> Result<Vec<EventId>> {
    let (names, folder) = (course.texts("event", "name"), course.path("submissions"));
    let agents = [course.texts("entrant", "agent"), course.texts("entrant", "command")].concat();
    let tournaments = store.tournaments()?;
    let is_named =
        |fingerprint: &str| fingerprint.strip_prefix("event:").is_some_and(|name| names.contains(&name));
    let named: Vec<_> =
        tournaments.iter().filter(|(_, fingerprint)| is_named(fingerprint)).map(|&(id, _)| id).collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let mut fitting = Vec::new();
    for (id, _) in tournaments {
        let Some(event) = store.event(id)? else { continue };
        let submissions = store.submissions(id)?;
        // An entrant's settings are stored as JSON after its agent.
        let has = |agent: &&str| {
            let mut rests =
                event.entrants.iter().filter_map(|entrant| entrant.origin.strip_prefix(agent.trim()));
            rests.any(|rest| rest.is_empty() || rest.starts_with(" {"))
        };
        let has_agents = agents.iter().all(has);
        let fit = match &folder {
            Some(folder) => submissions.first().and_then(|one| is_exactly_from(&one.origin, folder)),
            None if agents.is_empty() => Some(!submissions.is_empty()),
            None => has_agents.then_some(submissions.is_empty() && event.entrants.len() == agents.len()),
        };
        fitting.extend(fit.map(|is_exact| (Reverse((is_exact, has_agents)), id)));
    }
    fitting.sort_by_key(|&(fit, _)| fit);
    Ok(fitting.into_iter().map(|(_, id)| id).collect())
}

/// Whether a submission came from this very `folder`, or only from one of its name that cannot be found from
/// here, as after a run on a cluster. `None` if it came from another.
fn is_exactly_from(origin: &str, folder: &Path) -> Option<bool> {
    let home = Path::new(origin).parent()?;
    match Path::new(".").join(home).canonicalize() {
        Ok(home) => (folder.canonicalize().ok()? == home).then_some(true),
        Err(_) => (home.file_name() == folder.file_name()).then_some(false),
    }
}

pub fn write_feedback(choice: &StoredChoice, aliases: &AliasArgs, folder: &Path) -> Result<()> {
    let (store, event) = choice.open_with_submissions(Reading::Assessment)?;
    let aliases = aliases.for_public(choice.folder()).map_err(UsageError)?;
    let (earlier, feedback) = (earlier_pages(folder)?, Feedback::read(&store, &event, aliases.as_ref())?);
    make_folder(folder)?;
    // Earlier pages may be from another event, and would be handed out with the new ones.
    for path in earlier {
        fs::remove_file(&path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    let mut written = 0;
    for page in feedback.pages() {
        let (path, html) = page.map(|(name, html)| (folder.join(name), html))?;
        fs::write(&path, html).with_context(|| format!("cannot write {}", path.display()))?;
        written += 1;
    }
    choice.announce(&store, &event)?;
    let pages = count(written, "page");
    print(&format!(
        "Wrote {pages} to {}. Each holds its entrant's logs, so hand it to that one alone.\n",
        folder.display()
    ));
    Ok(())
}

pub fn make_folder(folder: &Path) -> Result<(), UsageError> {
    fs::create_dir_all(folder)
        .map_err(|error| UsageError(format!("cannot make {}: {error}", folder.display())))
}

/// The feedback pages in `folder`, which must hold nothing else but hidden files.
fn earlier_pages(folder: &Path) -> Result<Vec<PathBuf>, UsageError> {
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
        false => {
            Err(UsageError(format!("{} holds other files; give a new or empty folder", folder.display())))
        }
    }
}
