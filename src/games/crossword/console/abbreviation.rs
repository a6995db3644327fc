//! Commands and options may be abbreviated, as MAGPIE allows.

use crate::util::text::quote;

/// Finds the one entry that `word` abbreviates. The second tier is searched only if the first has no match.
pub fn complete<T: Copy>(
    word: &str,
    noun: &str,
    tiers: [&[(&'static str, T)]; 2],
) -> Result<(&'static str, T), String> {
    let (word, all) = (word.to_lowercase(), tiers.concat());
    let starting = |tier: &[(&'static str, T)]| {
        Vec::from_iter(tier.iter().copied().filter(|(name, _)| name.starts_with(&word)))
    };
    let names =
        |entries: &[(&'static str, T)]| entries.iter().map(|entry| entry.0).collect::<Vec<_>>().join(", ");
    let exact = all.iter().find(|(name, _)| *name == word).map(|&entry| vec![entry]);
    match exact.or_else(|| tiers.map(starting).into_iter().find(|found| !found.is_empty())).as_deref() {
        Some(&[entry]) => Ok(entry),
        Some(_) => Err(format!("the {noun} {} could be any of {}", quote(&word), names(&starting(&all)))),
        None => Err(format!("there is no {noun} {}; there are {}", quote(&word), names(&all))),
    }
}
