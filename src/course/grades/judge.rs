//! The rules by which results become a share of the marks.

use std::collections::HashSet;

use super::bots::reference_entrants;
use super::estimate::Estimate;
use super::own_mean::OwnMean;
use super::part::{Measure, Rule};
use crate::course::contender::Results;
use crate::report::ranking::{mean_name, number};
use crate::tournament::{EntrantId, Score, Standings};
use crate::util::text::{count, list, one_line};

/// Figures that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// Applies one measure to an event's results. A student's own figure includes the further games that were played
/// for that student. It is compared only with figures from the event itself, so those games change no other mark.
pub struct Judge<'a> {
    pub measure: &'a Measure,
    results: &'a Results<'a>,
    bots: Vec<EntrantId>,
    /// What the comments call the bots.
    bots_title: String,
    /// The students who have a result, best first, each with its place among all entrants.
    students: Vec<(EntrantId, usize)>,
    /// What each entrant is ranked by: its share of the points, or its mean with the sign that makes more better.
    merits: Vec<Option<f64>>,
}

impl<'a> Judge<'a> {
    /// With `names_bots`, the comments say which bots count, since other parts of the mark may have others.
    pub fn new(
        measure: &'a Measure,
        results: &'a Results<'a>,
        students: &HashSet<EntrantId>,
        names_bots: bool,
    ) -> Result<Self, String> {
        let (standings, bots) = (&results.standings, reference_entrants(results, &measure.against)?);
        if measure.rule() == Rule::Mean && !results.has_scores {
            let (id, game) = (results.event.id, results.event.plan.title());
            return Err(format!(
                "the rule `mean` needs scores, and {game} gave none in event {id}; the rule `score` counts wins"
            ));
        }
        let names: Vec<_> = bots.iter().map(|&bot| standings.names()[bot].as_str()).collect();
        let bots_title =
            if names_bots || bots.len() == 1 { one_line(&list(&names), 200) } else { "the bots".to_owned() };
        let places = results.ranking.places.iter().map(|place| (place.entrant, place.place));
        let students = places.filter(|(id, _)| students.contains(id) && standings.total(*id).played() > 0);
        let merits = (0..standings.names().len()).map(|id| Some(merit(standings, id)?.value)).collect();
        Ok(Self { measure, results, bots, bots_title, students: students.collect(), merits })
    }

    /// The opponents whose games count. It is empty if all games do.
    pub fn opponents(&self) -> &[EntrantId] {
        let scheme = self.results.standings.scheme();
        let counts_only_bots = match self.measure.rule() {
            Rule::Rank | Rule::Score => false,
            Rule::Bots => !scheme.scoring.is_by_mean() || self.measure.is_threshold(),
            Rule::Mean => true,
        };
        if counts_only_bots && scheme.seats > 1 { &self.bots } else { &[] }
    }

    /// A share of the marks from 0 to 1, with its reason. It is `None` if no result counts.
    pub fn share(&self, id: EntrantId) -> Option<(Estimate, String)> {
        let (measure, own) = (self.measure, self.results.own_standings(id, self.opponents()));
        let is_by_mean = own.scheme().scoring.is_by_mean();
        let (figure, words) = match measure.rule() {
            Rule::Rank => self.rank(id, &own)?,
            Rule::Score if is_by_mean => (self.share_of_range(id, &own)?, total_words(&own, id)),
            Rule::Score => (merit(&own, id)?, total_words(&own, id)),
            Rule::Bots if self.opponents().is_empty() => self.means_beaten(id, &own)?,
            Rule::Bots => self.against_bots(id, &own)?,
            Rule::Mean => match OwnMean::of(self.results, measure, id, self.opponents())? {
                OwnMean::Unknown { exits } => {
                    let games = count(exits, "game");
                    let words =
                        format!("Left {games} unfinished, and the mean counts only if all are finished");
                    return Some((Estimate::exact(0.0), words));
                }
                OwnMean::Known { mean, stand_in } => {
                    let mut words = mean_words(&own, id, mean.value);
                    if !self.opponents().is_empty() {
                        words += &format!(" against {}", self.bots_title);
                    }
                    if let Some(score) = stand_in {
                        words += &format!(", where a forfeit or resignation counts as {}", number(score));
                    }
                    (mean, words)
                }
            },
        };
        let words = match measure.rule() != Rule::Mean && measure.is_threshold() {
            true => format!("{words}, which is {}%", number(100.0 * figure.value)),
            false => words,
        };
        Some(match (&measure.at_least, &measure.at_most, measure.from.as_ref().zip(measure.to.as_ref())) {
            (Some(least), ..) => (
                figure.map(|figure| f64::from(figure >= least.0.value - ROUNDING)),
                format!("{words} (at least {} is needed)", least.0.text),
            ),
            (_, Some(most), _) => (
                figure.map(|figure| f64::from(figure <= most.0.value + ROUNDING)),
                format!("{words} (at most {} is allowed)", most.0.text),
            ),
            (.., Some((from, to))) => (
                figure.map(|mean| ((mean - from.0) / (to.0 - from.0)).clamp(0.0, 1.0)),
                format!("{words} ({} earns nothing, and {} earns all)", number(from.0), number(to.0)),
            ),
            _ => (figure, words),
        })
    }

    fn rank(&self, id: EntrantId, own: &Standings) -> Option<(Estimate, String)> {
        let (standings, all) = (&self.results.standings, self.students.len());
        let (_, place) = self.students.iter().find(|(entrant, _)| *entrant == id)?;
        let placed_better = self.students.partition_point(|(_, other)| other < place) as f64;
        let others = || self.students.iter().filter(|(other, _)| *other != id);
        let above = |merit: f64| {
            others().filter(|(other, _)| self.merits[*other].is_some_and(|it| it > merit + ROUNDING)).count()
                as f64
        };
        // Where the pairings follow the results, only those games can decide the places.
        let is_open = !standings.scheme().format.is_paired_in_stages();
        let better = match merit(own, id).filter(|_| is_open).map(|merit| (merit.value, merit.map(above))) {
            Some((merit, better))
                if self.merits[id].is_none_or(|before| (merit - before).abs() > ROUNDING) =>
            {
                better
            }
            // The standings have broken any tie.
            Some((_, Estimate { low, high, .. })) => {
                Estimate { value: placed_better, low: low.min(placed_better), high: high.max(placed_better) }
            }
            None => Estimate::exact(placed_better),
        };
        let total = total_words(if is_open { own } else { standings }, id);
        let share = better.map(|better| 1.0 - better / (all - 1).max(1) as f64);
        Some((share, format!("Rank {} of {all}. {total}", better.value + 1.0)))
    }

    /// Where an entrant's mean lies between the worst and the best of the event. If all are equal, only exits count.
    fn share_of_range(&self, id: EntrantId, own: &Standings) -> Option<Estimate> {
        let merit = merit(own, id)?;
        let [worst, best] =
            [f64::min, f64::max].map(|extreme| self.merits.iter().flatten().copied().reduce(extreme));
        Some(match worst.zip(best).filter(|(worst, best)| worst < best) {
            Some((worst, best)) => merit.map(|merit| ((merit - worst) / (best - worst)).clamp(0.0, 1.0)),
            None => Estimate::exact(1.0 - own.exits(id) as f64 / own.total(id).played() as f64),
        })
    }

    fn means_beaten(&self, id: EntrantId, own: &Standings) -> Option<(Estimate, String)> {
        let bots: Vec<_> = self.bots.iter().filter_map(|&bot| self.merits[bot]).collect();
        let merit = merit(own, id).filter(|_| !bots.is_empty() && own.scheme().scoring.is_by_mean())?;
        let beaten = |merit: f64| bots.iter().filter(|&&bot| bot < merit).count();
        let level = |merit: f64| bots.iter().filter(|&&bot| bot == merit).count();
        let points = |merit| beaten(merit) as f64 + self.measure.draw() * level(merit) as f64;
        let (total, all) = (total_words(own, id), count(bots.len(), "bot"));
        let ties =
            Some(level(merit.value)).filter(|&ties| ties > 0).map(|ties| format!(" and ties with {ties}"));
        let words =
            format!("{total}, which beats {} of {all}{}", beaten(merit.value), ties.unwrap_or_default());
        Some((merit.map(|merit| points(merit) / bots.len() as f64), words))
    }

    fn against_bots(&self, id: EntrantId, own: &Standings) -> Option<(Estimate, String)> {
        let scores = self.bots.iter().map(|&bot| own.against(id, bot));
        let score = scores.fold(Score::default(), |sum, score| Score {
            wins: sum.wins + score.wins,
            draws: sum.draws + score.draws,
            losses: sum.losses + score.losses,
        });
        let games = Some(score.played()).filter(|&games| games > 0)?;
        let share = (score.wins as f64 + self.measure.draw() * score.draws as f64) / games as f64;
        Some((
            Estimate::of_share(share, games),
            format!("{} against {}", score_words(score), self.bots_title),
        ))
    }

    /// The bots in `against` that an entrant has not played.
    pub fn unmet(&self, id: EntrantId) -> impl Iterator<Item = &str> {
        let standings = &self.results.standings;
        let is_unmet = move |&&bot: &&EntrantId| match self.opponents() {
            [] => self.measure.rule() == Rule::Bots && self.merits[bot].is_none(),
            _ => standings.against(id, bot).played() == 0,
        };
        self.bots.iter().filter(is_unmet).map(|&bot| standings.names()[bot].as_str())
    }
}

fn mean(standings: &Standings, id: EntrantId) -> Option<Estimate> {
    let row = standings.row(id);
    Some(Estimate::of_mean(row.mean_score?, row.mean_margin))
}

fn merit(standings: &Standings, id: EntrantId) -> Option<Estimate> {
    let scoring = standings.scheme().scoring;
    match scoring.is_by_mean() {
        true => Some(mean(standings, id)?.map(|mean| scoring.merit(mean))),
        false => Some(Estimate::of_share(standings.share(id)?, standings.total(id).played())),
    }
}

fn score_words(Score { wins, draws, losses }: Score) -> String {
    format!("Won {wins}, drew {draws} and lost {losses}")
}

fn mean_words(standings: &Standings, id: EntrantId, mean: f64) -> String {
    let (name, games) = (mean_name(standings.scheme().scoring), standings.total(id).played());
    format!("The {name} was {} over {}", number(mean), count(games, "game"))
}

fn total_words(standings: &Standings, id: EntrantId) -> String {
    match mean(standings, id).filter(|_| standings.scheme().scoring.is_by_mean()) {
        Some(mean) => mean_words(standings, id, mean.value),
        None => score_words(standings.total(id)),
    }
}
