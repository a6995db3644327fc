//! Puts a mark's comment into a cell that may hold the lecturer's words, or the comment of an earlier export.

/// The sentences that a comment is made of. `#` stands for a number, and `*` for any text.
const SENTENCES: [&str; 18] = [
    "Won #, drew # and lost #",
    "Won #, drew # and lost # against *",
    "Won #, drew # and lost #, which is #% (*",
    "*: Rank # of #",
    "Rank # of #",
    "The mean * was # over # game*",
    "Won #, drew # and lost #: # of # mark*",
    "That is # of #, which counts as # of #",
    "Forfeited # game in all",
    "Forfeited # games in all",
    "Left # game* unfinished, and the mean counts only if all are finished*",
    "Handed in late, which costs # of # marks",
    "Handed in # day* late, which costs # of # marks",
    "No submission was found",
    "The submission is in doubt",
    "No game counts yet",
    "No game got a score*",
    "Excused",
];
/// A reason follows it, which may have several sentences.
pub const BROKEN: &str = "The submission could not play: it ";
/// A longer sentence is taken for the lecturer's.
const SENTENCE_LIMIT: usize = 1000;
const STOPS: [char; 3] = ['.', '!', '?'];

/// The lecturer's sentences in `cell`, and then the `comment`.
pub fn merge(cell: &str, comment: &str) -> String {
    let mut rest = cell.split(BROKEN).next().unwrap_or_default();
    let mut kept = String::new();
    while !rest.is_empty() {
        let mut ends = rest.match_indices([' ', '\n']).map(|(at, _)| at);
        let end = ends.find(|&at| rest[..at].ends_with(STOPS) || rest[at..].starts_with('\n'));
        let (sentence, after) = rest.split_at(end.map_or(rest.len(), |at| at + 1));
        let words = sentence.trim().trim_end_matches('.');
        // A part's name may have a full stop of its own, as in `1. Novice`.
        if !is_ours(words) && !comment.split(". ").any(|own| own == words) {
            kept += sentence;
        }
        rest = after;
    }
    match kept.trim() {
        "" => comment.to_owned(),
        kept if kept.ends_with(comment) => kept.to_owned(),
        kept if kept.ends_with(STOPS) => format!("{kept} {comment}"),
        kept => format!("{kept}. {comment}"),
    }
}

fn is_ours(sentence: &str) -> bool {
    // A part's sentence may start with its name.
    let is_part = sentence.ends_with(" mark") || sentence.ends_with(" marks");
    let unnamed = sentence.split_once(": ").filter(|_| is_part).map(|(_, rest)| rest);
    let has_shape =
        |text: &str| text.len() <= SENTENCE_LIMIT && SENTENCES.iter().any(|shape| fits(text, shape));
    has_shape(sentence) || unnamed.is_some_and(has_shape)
}

fn fits(text: &str, shape: &str) -> bool {
    let Some(at) = shape.find(['#', '*']) else { return text == shape };
    let (Some(text), rest) = (text.strip_prefix(&shape[..at]), &shape[at + 1..]) else { return false };
    if shape[at..].starts_with('#') {
        let after = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
        return after.len() < text.len() && fits(after, rest);
    }
    (0..=text.len()).filter_map(|from| text.get(from..)).any(|after| fits(after, rest))
}
