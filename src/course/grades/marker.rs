//! Adds the parts of one student's mark up, takes any penalty off, and explains the result.

use std::collections::HashSet;

use super::comment::BROKEN;
use super::estimate::Estimate;
use super::judge::Judge;
use super::keys::Grading;
use super::late::Penalty;
use super::part::Part;
use crate::course::contender::{Participant, Results};
use crate::course::follow_up::Unsettled;
use crate::report::ranking::number;
use crate::tournament::EntrantId;
use crate::util::text::{count, one_line};

pub const REASON_LIMIT: usize = 500;

/// What one row is given.
#[derive(Default)]
pub struct Entry {
    pub mark: Option<Estimate>,
    pub comment: String,
    pub warnings: Vec<String>,
    /// The games that are needed, if more could change the mark.
    pub unsettled: Option<Unsettled>,
}

impl Entry {
    pub fn doubtful(mark: Option<f64>, comment: &str, warning: String) -> Self {
        let (mark, comment) = (mark.map(Estimate::exact), comment.to_owned());
        Self { mark, comment, warnings: vec![warning], unsettled: None }
    }
}

pub struct Marker<'a> {
    grading: &'a Grading,
    results: &'a Results<'a>,
    parts: Vec<(Judge<'a>, Option<&'a Part>)>,
    highest: f64,
}

/// What one part adds to a mark.
struct Earned<'a> {
    judge: &'a Judge<'a>,
    /// From 0 to the part's marks, or to 1 if the mark has no parts.
    marks: Estimate,
    words: String,
}

impl<'a> Marker<'a> {
    pub fn new(
        grading: &'a Grading,
        results: &'a Results<'a>,
        students: &HashSet<EntrantId>,
        highest: f64,
    ) -> Result<Self, String> {
        let parts = grading.measures().into_iter().map(|(measure, part)| {
            Ok::<_, String>((Judge::new(measure, results, students, part.is_some())?, part))
        });
        Ok(Self { grading, results, parts: parts.collect::<Result<_, _>>()?, highest })
    }

    pub fn mark(&self, one: &Participant, penalty: Option<Penalty>) -> Entry {
        if let Some(fault) = one.fault() {
            let comment = format!("{BROKEN}{}", one_line(fault, REASON_LIMIT));
            return Entry { mark: Some(Estimate::exact(self.grading.broken.0)), comment, ..Entry::default() };
        }
        let Some((id, earned)) = one.entrant.and_then(|id| Some((id, self.earned(id)?))) else {
            let scope = if self.parts.len() > 1 { " for one of the parts" } else { "" };
            let warning = format!("has no game that counts{scope}, and so no mark");
            return Entry::doubtful(None, "No game counts yet", warning);
        };
        let sum = earned.iter().fold(Estimate::exact(0.0), |sum, part| sum.plus(part.marks));
        let mut mark = sum.map(|sum| self.grading.lowest.0 + sum * self.scale());
        let mut sentences: Vec<_> = earned.iter().map(|part| part.words.clone()).collect();
        sentences.extend(self.sum_words(sum.value, mark.value));
        let forfeits = self.results.forfeits(id);
        sentences.extend((forfeits > 0).then(|| format!("Forfeited {} in all", count(forfeits, "game"))));
        let mut warnings = Vec::from_iter(self.warning(id));
        if let Some(Penalty { percent, words, warning }) = penalty {
            let cost = self.highest * percent / 100.0;
            mark = mark.map(|mark| (mark - cost).max(mark.min(0.0)));
            sentences.push(format!(
                "{words}, which costs {} of {} marks",
                number(cost),
                number(self.highest)
            ));
            warnings.extend(warning);
        }
        Entry {
            mark: Some(mark),
            comment: sentences.join(". "),
            warnings,
            unsettled: self.unsettled(id, &earned),
        }
    }

    /// What one of the parts' marks is worth in the gradebook.
    fn scale(&self) -> f64 {
        (self.highest - self.grading.lowest.0) / self.grading.sum_of_parts().unwrap_or(1.0)
    }

    fn earned(&self, id: EntrantId) -> Option<Vec<Earned<'_>>> {
        let earned = self.parts.iter().map(|(judge, part)| {
            let (share, words) = judge.share(id)?;
            let Some(part) = part else { return Some(Earned { judge, marks: share, words }) };
            let (marks, worth) = (share.map(|share| share * part.marks.0), part.marks.0);
            let name = part.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let unit = if worth == 1.0 { "mark" } else { "marks" };
            let words = format!("{name}{words}: {} of {} {unit}", number(marks.value), number(worth));
            Some(Earned { judge, marks, words })
        });
        earned.collect()
    }

    /// How the parts' sum becomes the mark, if they are not the same.
    fn sum_words(&self, sum: f64, mark: f64) -> Option<String> {
        let all =
            self.grading.sum_of_parts().filter(|&all| all != self.highest || self.grading.lowest.0 != 0.0)?;
        let [sum, all, mark, highest] = [sum, all, mark, self.highest].map(number);
        Some(format!("That is {sum} of {all}, which counts as {mark} of {highest}"))
    }

    fn warning(&self, id: EntrantId) -> Option<String> {
        if self.results.event.withdrawn.contains(&id) {
            return Some("was withdrawn, and is marked with its remaining games as lost".to_owned());
        }
        let mut unmet: Vec<_> = self.parts.iter().flat_map(|(judge, _)| judge.unmet(id)).collect();
        unmet.sort_unstable();
        unmet.dedup();
        (!unmet.is_empty()).then(|| format!("is marked without a game against {}", unmet.join(", ")))
    }

    /// A threshold is in doubt while it could go either way. The other parts always move a little, so they are in
    /// doubt only while together they could move by more than the tolerance.
    fn unsettled(&self, id: EntrantId, earned: &[Earned<'_>]) -> Option<Unsettled> {
        let standings = &self.results.standings;
        if self.results.event.withdrawn.contains(&id) || standings.exits(id) >= standings.total(id).played() {
            return None;
        }
        let is_threshold = |part: &Earned<'_>| part.judge.measure.is_threshold();
        let gradual = earned.iter().filter(|part| !is_threshold(part));
        let reach = gradual.fold(Estimate::exact(0.0), |sum, part| sum.plus(part.marks)).reach();
        let moves_far = reach * self.scale().abs() > self.highest.abs() * self.grading.tolerance.0 / 100.0;
        let open = earned.iter().filter(|part| !part.marks.is_exact() && (is_threshold(part) || moves_far));
        let needs: Vec<_> = open.map(|part| part.judge.opponents()).collect();
        let mut opponents =
            if needs.iter().any(|some| some.is_empty()) { Vec::new() } else { needs.concat() };
        opponents.sort_unstable();
        opponents.dedup();
        (!needs.is_empty()).then_some(Unsettled { student: id, opponents })
    }
}
