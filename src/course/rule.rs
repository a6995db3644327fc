//! The rules by which results become a share of the marks.

use super::contender::{Results, Role};
use crate::agent::BOT_PREFIX;
use crate::report::ranking::{mean_name, number};
use crate::tournament::{EntrantId, Score};
use crate::util::text::{count, one_line, quote};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Rank,
    Score,
    Bots,
}

/// Finds the entrants that `against` names, by name, by agent or else by kind of bot. Submissions are left out.
pub fn reference_entrants(results: &Results<'_>, against: &[String]) -> Result<Vec<EntrantId>, String> {
    let event = results.event;
    let own = || results.participants.iter().filter(|contender| contender.submission.is_none());
    let mut found = Vec::new();
    for wanted in against {
        let is_meant = |&id: &EntrantId| {
            let entrant = &event.entrants[id];
            [&entrant.name, &entrant.given_name, &entrant.origin]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        let is_of_that_kind = |&id: &EntrantId| {
            let bot =
                event.entrants[id].origin.strip_prefix(BOT_PREFIX).and_then(|spec| spec.split(',').next());
            bot == Some(wanted.trim_start_matches(BOT_PREFIX))
        };
        let ids = || own().filter_map(|contender| contender.entrant);
        let mut meant: Vec<_> = ids().filter(is_meant).collect();
        if meant.is_empty() {
            meant.extend(ids().filter(is_of_that_kind));
        }
        if meant.is_empty() {
            let mut others: Vec<_> = own().collect();
            others.sort_by_key(|contender| contender.side == Role::Class);
            let names: Vec<_> = others.iter().map(|contender| contender.name.as_str()).collect();
            let choice = if names.is_empty() {
                "submissions alone".to_owned()
            } else {
                one_line(&names.join(", "), 200)
            };
            return Err(format!(
                "`against` names {}, who is not in event {}; it has {choice}",
                quote(wanted),
                event.id
            ));
        }
        found.extend(meant);
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// Applies a rule to one event's results.
pub struct Judge<'a> {
    rule: Rule,
    results: &'a Results<'a>,
    reference_entrants: &'a [EntrantId],
    /// The students who have a result, best first, each with its place among all entrants.
    students: Vec<(EntrantId, usize)>,
    /// Each entrant's mean with the sign that makes more better, in an event that is ranked by it.
    merits: Vec<Option<f64>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        rule: Rule,
        results: &'a Results<'a>,
        reference_entrants: &'a [EntrantId],
        is_student: impl Fn(EntrantId) -> bool,
    ) -> Self {
        let places = results.ranking.places.iter().map(|place| (place.entrant, place.place));
        let students = places.filter(|&(id, _)| is_student(id) && results.standings.total(id).played() > 0);
        let (standings, scoring) = (&results.standings, results.event.plan.scoring());
        let merit = |id| Some(scoring.merit(standings.row(id).mean_score.filter(|_| scoring.is_by_mean())?));
        let merits = (0..standings.names().len()).map(merit).collect();
        Self { rule, results, reference_entrants, students: students.collect(), merits }
    }

    /// A share of the marks from 0 to 1, with its reason. It is `None` if no result counts under the rule.
    pub fn share(&self, id: EntrantId) -> Option<(f64, String)> {
        let standings = &self.results.standings;
        let words = |Score { wins, draws, losses }| format!("Won {wins}, drew {draws} and lost {losses}");
        let (scoring, row) = (standings.scheme().scoring, standings.row(id));
        let total = match row.mean_score.filter(|_| scoring.is_by_mean()) {
            Some(mean) => format!(
                "The {} was {} over {}",
                mean_name(scoring),
                number(mean),
                count(standings.total(id).played(), "game")
            ),
            None => words(standings.total(id)),
        };
        match self.rule {
            Rule::Rank => {
                let (_, own) = self.students.iter().find(|(entrant, _)| *entrant == id)?;
                let (better, all) =
                    (self.students.partition_point(|(_, place)| place < own), self.students.len());
                let share = 1.0 - better as f64 / (all - 1).max(1) as f64;
                Some((share, format!("Rank {} of {all}. {total}", better + 1)))
            }
            Rule::Score if scoring.is_by_mean() => Some((self.share_of_range(id)?, total)),
            Rule::Score => Some((standings.share(id)?, total)),
            Rule::Bots if scoring.is_by_mean() => {
                let own = self.merits[id]?;
                let bots = || self.reference_entrants.iter().filter_map(|&bot| self.merits[bot]);
                let (beaten, level) =
                    (bots().filter(|&bot| bot < own).count(), bots().filter(|&bot| bot == own).count());
                let share = (bots().count() > 0)
                    .then(|| (beaten as f64 + level as f64 / 2.0) / bots().count() as f64)?;
                Some((share, format!("{total}, which beats {beaten} of {}", count(bots().count(), "bot"))))
            }
            Rule::Bots => {
                let scores = self.reference_entrants.iter().map(|&bot| standings.against(id, bot));
                let score = scores.fold(Score::default(), |sum, score| Score {
                    wins: sum.wins + score.wins,
                    draws: sum.draws + score.draws,
                    losses: sum.losses + score.losses,
                });
                Some((score.rate()?, format!("{} against the bots", words(score))))
            }
        }
    }

    /// Where an entrant's mean lies between the worst and the best of the event. If all are equal, only exits count.
    fn share_of_range(&self, id: EntrantId) -> Option<f64> {
        let (own, standings) = (self.merits[id]?, &self.results.standings);
        let [worst, best] =
            [f64::min, f64::max].map(|extreme| self.merits.iter().flatten().copied().fold(own, extreme));
        let left_early = standings.exits(id) as f64 / standings.total(id).played() as f64;
        Some(if worst < best { (own - worst) / (best - worst) } else { 1.0 - left_early })
    }

    /// The bots in `against` that an entrant has not played.
    pub fn unmet(&self, id: EntrantId) -> impl Iterator<Item = &str> {
        let standings = &self.results.standings;
        let is_unmet = move |&&bot: &&EntrantId| match standings.scheme().scoring.is_by_mean() {
            true => self.merits[bot].is_none(),
            false => standings.against(id, bot).played() == 0,
        };
        let unmet = self.reference_entrants.iter().filter(is_unmet);
        unmet.filter(|_| self.rule == Rule::Bots).map(|&bot| standings.names()[bot].as_str())
    }
}
