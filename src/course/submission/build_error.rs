//! Picks from a failed build's log the one line that a student can act on.

use std::path::Path;

use crate::util::text::one_line;

/// A build may end its log with a line that starts like this, to say in its own words what is wrong.
const PROBLEM: &str = "Problem: ";
const LINE_LIMIT: usize = 200;
const PROBLEM_LIMIT: usize = 400;

/// The fault of a build that ended as `how` says. `own_file` gives the short name of a file that the student wrote.
pub fn explain(log: &str, how: &str, own_file: impl Fn(&Path) -> Option<String>) -> String {
    let lines: Vec<_> = log.trim_end().lines().collect();
    if let Some(problem) = lines.last().and_then(|line| line.strip_prefix(PROBLEM)) {
        return format!("has a problem: {}", one_line(problem, PROBLEM_LIMIT));
    } else if let Some(error) = python_error(&lines, own_file) {
        return format!("could not be built: {}", one_line(&error, PROBLEM_LIMIT));
    }
    let line = compiler_error(&lines).map(|line| format!(" ({})", one_line(&line, LINE_LIMIT)));
    format!("could not be built: it {how}{}", line.unwrap_or_default())
}

/// The file and the line's number in a traceback's `File "agent.py", line 3, in move`.
fn python_frame(line: &str) -> Option<(&Path, &str)> {
    let (file, rest) = line.trim_start().strip_prefix("File \"")?.split_once("\", line ")?;
    Some((Path::new(file), rest.split(',').next()?))
}

/// The last exception, after the innermost place in the student's own files that led to it.
fn python_error(lines: &[&str], own_file: impl Fn(&Path) -> Option<String>) -> Option<String> {
    let is_at_margin = |line: &&&str| line.starts_with(|c: char| !c.is_whitespace());
    let (above, below) = lines.split_at(lines.iter().rposition(|line| python_frame(line).is_some())? + 1);
    let exception = below.iter().find(is_at_margin)?;
    let mut frames =
        above.iter().rev().take_while(|line| !is_at_margin(line)).filter_map(|line| python_frame(line));
    let place = frames.find_map(|(file, number)| Some(format!("{} line {number}: ", own_file(file)?)));
    Some(format!("{}{exception}", place.unwrap_or_default()))
}

/// The first line that reports an error, or else the last line.
fn compiler_error(lines: &[&str]) -> Option<String> {
    let first_with = |words: &[&str]| {
        lines.iter().position(|line| words.iter().any(|word| line.to_lowercase().contains(word)))
    };
    let at = first_with(&["error:", "error[", "undefined reference"]).or_else(|| first_with(&["error"]));
    let mut from_there = lines.iter().skip(at.or(lines.len().checked_sub(1))?).map(|line| line.trim());
    let line = from_there.next()?;
    // Rust's compiler gives the place on the next line.
    Some(match from_there.next().and_then(|next| next.strip_prefix("--> ")) {
        Some(place) => format!("{place}: {line}"),
        None => line.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_error_is_preferred_to_the_lines_around_it() {
        for (log, line) in [
            (
                "cc -Werror a.c\na.c:3:1: error: expected ';'\nmake: *** Error 1",
                "a.c:3:1: error: expected ';'",
            ),
            (
                "a.c: undefined reference to `f'\ncollect2: error: ld returned 1",
                "a.c: undefined reference to `f'",
            ),
            ("error[E0425]: no `x`\n --> main.rs:2:5\nerror: aborting", "main.rs:2:5: error[E0425]: no `x`"),
            ("first\nsh: 1: gradle: not found\n\n", "sh: 1: gradle: not found"),
        ] {
            assert_eq!(explain(log, "failed", |_| None), format!("could not be built: it failed ({line})"));
        }
        assert_eq!(explain("", "failed", |_| None), "could not be built: it failed");
    }
}
