//! The ways in which one name is written in a class list and on a folder.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::tournament::Platform;
use crate::util::text::clean_name;

pub const FORMS: usize = 5;
/// No name has more words than this.
const WORD_LIMIT: usize = 8;

/// A name from its most exact form to its loosest. Two names are alike if any form of theirs is the same.
pub fn forms(name: &str) -> [String; FORMS] {
    let exact = name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect::<String>();
    let lower = exact.to_lowercase();
    // Entrants' names are shortened, and a folder may be named after the part of an email address before the @.
    let local = lower.split('@').next().unwrap_or_default();
    let short = clean_name(local).unwrap_or_default();
    let plain: String = local.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let mut words: Vec<_> =
        plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // Numbers are never joined or reordered, or `1-12` and `11-2` would be the same name.
    if words.iter().filter(|word| word.contains(char::is_numeric)).count() > 1 {
        return [exact, lower, short, words.join(" "), String::new()];
    }
    let joined = words.concat();
    words.sort_unstable();
    [exact, lower, short, joined, words.join(" ")]
}

/// The ways in which Canvas may write a name: the family name first, whichever words it has, and no spaces.
pub fn family_name_first(name: &str) -> impl Iterator<Item = String> {
    let words: Vec<_> = name.split_whitespace().take(WORD_LIMIT).collect();
    (1..words.len()).map(move |at| joined_form(&[&words[at..], &words[..at]].concat().join(" ")))
}

/// A name without accents, spaces and punctuation.
pub fn joined_form(name: &str) -> String {
    let [_, _, _, joined, _] = forms(name);
    joined
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The student's part of a Canvas name, without the mark for late work.
pub fn without_late(owner: &str) -> &str {
    ["_LATE", "_late"].iter().find_map(|late| owner.strip_suffix(late)).unwrap_or(owner)
}

/// What a platform puts into the name of a download.
#[derive(Debug, PartialEq, Eq)]
pub struct Download<'a> {
    pub platform: Platform,
    pub owner: &'a str,
    /// The owner's number on that platform.
    pub id: &'a str,
}

impl<'a> Download<'a> {
    /// Reads Moodle's `Ann Lee_71_assignsubmission_file_`, or Canvas's `leeann_LATE_71_9034_agent` and `leeann_71_*`.
    pub fn parse(name: &'a str) -> Option<Self> {
        name.match_indices('_').find_map(|(at, _)| {
            let (owner, (id, rest)) = (&name[..at], name[at + 1..].split_once('_')?);
            let next = rest.split('_').next()?;
            if !is_number(id) {
                None
            } else if next.starts_with("assign") && "assignsubmission".starts_with(next) {
                Some(Self { platform: Platform::Moodle, owner, id })
            } else {
                let is_canvas = is_number(next) && next != rest || rest == "*";
                is_canvas.then_some(Self { platform: Platform::Canvas, owner: without_late(owner), id })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(a: &str, b: &str) -> bool {
        forms(a).iter().zip(forms(b)).any(|(a, b)| *a == b && !b.is_empty())
    }

    #[test]
    fn a_name_is_known_again_however_a_folder_spells_it() {
        for folder in ["zoe\u{308} o'neil", "O-Neil_Zoe", "zoeoneil", "Zoë\u{a0}O’Neil"] {
            assert!(are_alike(folder, "Zoë O'Neil"), "{folder}");
        }
        assert!(are_alike("al42", "AL42@example.org") && are_alike("team_7", "Team 7"));
        for (a, b) in [("ann", "anna"), ("007", "7"), ("1-12", "11-2"), ("t 1 2", "t 2 1"), ("?", "!")] {
            assert!(!are_alike(a, b), "{a} {b}");
        }
    }

    #[test]
    fn a_download_gives_its_owner_and_number() {
        let parse = |name| Download::parse(name).map(|it| (it.platform, it.owner, it.id));
        assert_eq!(parse("Ann_Lee_71_assignsubmission_file_"), Some((Platform::Moodle, "Ann_Lee", "71")));
        assert_eq!(parse("leeann_LATE_71_9034_my_1_2_agent"), Some((Platform::Canvas, "leeann", "71")));
        assert_eq!(["ann", "team_7", "team_7_final", "ann_2026_1"].map(parse), [None; 4]);
    }
}
