//! Tells whether a file that was handed in later is a new version of an earlier one with another name.

use std::path::Path;

use crate::course::names::is_number;
use crate::course::submission::layout::is_archive;
use crate::course::submission::recipe::is_code;
use crate::course::submission::unzip::Zip;

/// The limit on a zip file's list of its files.
const LIST_LIMIT_MIB: usize = 8;

/// The name of a program or an archive without the ` (1)` that a browser adds to a second copy.
pub fn without_copy_number(name: &str) -> String {
    let original = name.rsplit_once('(').and_then(|(stem, rest)| {
        let (number, ending) = rest.split_once(')')?;
        let is_added = is_number(number) && (ending.is_empty() || ending.starts_with('.'));
        (is_added && !stem.trim().is_empty()).then(|| format!("{}{ending}", stem.trim_end()))
    });
    original
        .filter(|name| is_code(name.as_ref()) || is_archive(name.as_ref()))
        .unwrap_or_else(|| name.to_owned())
}

/// Whether `archive` holds a new version of the program among the `earlier` files, rather than data for it.
/// It does not if the `main` file is among the `later` ones.
pub fn replaces(archive: &Path, earlier: &[String], later: &[String], main: Option<&Path>) -> bool {
    let is_main = |name: &String| main.is_some_and(|main| main.ends_with(name));
    let has_main = earlier.iter().any(is_main);
    let mut programs =
        earlier.iter().filter(|name| if has_main { is_main(name) } else { is_code(name.as_ref()) });
    let members = Zip::open(archive, LIST_LIMIT_MIB).and_then(|zip| zip.members()).ok();
    let inside = || members.iter().flatten().map(|member| Path::new(&member.name));
    // One that cannot be read is reported as broken, so that the old program does not play in its place.
    let may_have_code = members.is_none() || inside().any(is_code);
    let stem = |file: &Path| file.file_stem().map(|stem| stem.to_ascii_lowercase());
    !later.iter().any(is_main)
        && programs.any(|program| {
            inside().any(|file| file.ends_with(program))
                || may_have_code && stem(archive) == stem(program.as_ref())
        })
}
