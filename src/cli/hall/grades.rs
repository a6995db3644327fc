//! `matchhall export grades` and `export feedback`: the files that they read and write.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::keys::Document;
use super::shelf::Shelf;
use crate::agent::files::read_text;
use crate::agent::list::LIST_LIMIT_MIB;
use crate::base::text::count;
use crate::cli::Usage;
use crate::report::export::course::{Aliases, Feedback, Grades, Grading, Results, is_feedback};
use crate::report::print;
use crate::store::StoredEvent;

/// The grades by the `[grades]` table of `file`, which are to go to `output`.
pub fn grades(file: &Path, shelf: &Shelf, output: Option<&Path>) -> Result<Vec<u8>> {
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
    let (store, event) = shelf.or_in(document.path("data")).open()?;
    let Grades { csv, warnings, summary } =
        grading.apply(&Results::read(&store, &event, drop)?).map_err(Usage)?;
    warn_if_unfinished(&event);
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!("{summary}");
    Ok(csv)
}

pub fn write_feedback(shelf: &Shelf, aliases: Option<&Aliases>, folder: &Path) -> Result<()> {
    let (store, event) = shelf.open()?;
    let (earlier, feedback) = (earlier_pages(folder)?, Feedback::read(&store, &event, aliases)?);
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
