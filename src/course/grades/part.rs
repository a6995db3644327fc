//! The keys that say what a mark, or one part of it, is given for.

use super::keys::{Mark, parse_mark, parse_percent};
use crate::games::keys::{KeyError, Keys, Settings, parsed_type};

parsed_type!(pub(super) Worth(f64) = parse_worth);
parsed_type!(pub(super) DrawValue(f64) = parse_draw);
parsed_type!(pub(super) Threshold(Level) = parse_level);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Rank,
    Score,
    Bots,
    Mean,
}

/// A result that must be reached.
#[derive(Clone, Debug)]
pub(super) struct Level {
    pub value: f64,
    /// It is a share from 0 to 1, written as `8 of 10` or `80%`. Otherwise it is a mean.
    is_share: bool,
    pub text: String,
}

#[derive(clap::Args, serde::Deserialize)]
pub(super) struct Measure {
    #[arg(long)]
    rule: Option<Rule>,
    #[arg(long)]
    pub against: Vec<String>,
    #[arg(long, conflicts_with_all = ["at_most", "to"])]
    pub at_least: Option<Threshold>,
    #[arg(long, conflicts_with = "to")]
    pub at_most: Option<Threshold>,
    /// The mean that earns nothing. A forfeit counts as this at best.
    #[arg(long)]
    pub from: Option<Mark>,
    /// The mean that earns all the marks.
    #[arg(long)]
    pub to: Option<Mark>,
    #[arg(long)]
    draw: Option<DrawValue>,
}

/// A `[[grades.part]]` table.
#[derive(clap::Args, serde::Deserialize)]
pub struct Part {
    #[arg(long)]
    pub(super) marks: Worth,
    #[arg(long)]
    pub(super) name: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(super) measure: Measure,
}

impl Settings for Part {
    fn check(&self, keys: &Keys<'_>) -> Result<(), KeyError> {
        if !self.measure.is_given() {
            return refuse("rule", "is missing from this part; give a `rule`, or the bots as `against`");
        } else if !self.measure.against.is_empty() && matches!(self.measure.rule(), Rule::Rank | Rule::Score)
        {
            return refuse(
                "against",
                "does not go with this rule, which counts all games; leave one of them out",
            );
        }
        self.measure.check(keys)
    }
}

impl Measure {
    pub fn is_given(&self) -> bool {
        self.rule.is_some() || !self.against.is_empty()
    }

    pub fn rule(&self) -> Rule {
        self.rule.unwrap_or(Rule::Bots)
    }

    /// Whether it gives all its marks or none.
    pub fn is_threshold(&self) -> bool {
        self.at_least.is_some() || self.at_most.is_some()
    }

    /// Whether a lower mean earns more.
    pub fn is_lower_better(&self) -> bool {
        self.at_most.is_some()
            || self.from.as_ref().zip(self.to.as_ref()).is_some_and(|(from, to)| to.0 < from.0)
    }

    fn meets_threshold(&self, mean: f64) -> bool {
        self.at_least.as_ref().is_some_and(|least| mean >= least.0.value)
            || self.at_most.as_ref().is_some_and(|most| mean <= most.0.value)
    }

    /// What a draw is worth, where a win is worth 1. To beat a bot in 8 of 10 games is to win them.
    pub fn draw(&self) -> f64 {
        self.draw.as_ref().map_or(if self.is_threshold() { 0.0 } else { 0.5 }, |draw| draw.0)
    }

    pub fn check(&self, keys: &Keys<'_>) -> Result<(), KeyError> {
        let thresholds = [("at_least", &self.at_least), ("at_most", &self.at_most)];
        let written_as = |is_share: bool| {
            thresholds.iter().find(|(_, level)| level.as_ref().is_some_and(|it| it.0.is_share == is_share))
        };
        let of_mean =
            [("from", self.from.is_some()), ("to", self.to.is_some()), ("at_most", self.at_most.is_some())];
        if self.rule == Some(Rule::Bots) {
            keys.check_needs(&["rule"], "against")?;
        }
        if self.draw.is_some() && self.rule() != Rule::Bots {
            return refuse("draw", "is only for the rule `bots`");
        } else if self.rule() != Rule::Mean {
            return match (of_mean.iter().find(|(_, is_given)| *is_given), written_as(false)) {
                (Some((key, _)), _) => refuse(key, "is only for the rule `mean`"),
                (_, Some((key, _))) => {
                    refuse(key, r#"must be a share of the games, such as "8 of 10" or "80%""#)
                }
                _ => Ok(()),
            };
        }
        match (written_as(true), &self.from, &self.to) {
            (Some((key, _)), ..) => refuse(key, "must be a number, since the rule is `mean`"),
            (_, Some(from), Some(to)) if from.0 == to.0 => refuse("to", "must differ from `from`"),
            (_, Some(_), Some(_)) => Ok(()),
            (_, Some(from), _) if self.meets_threshold(from.0) => {
                refuse("from", "is what a forfeit counts as, so it must fall short of the threshold")
            }
            _ if self.is_threshold() => Ok(()),
            _ => refuse("rule", "is `mean`, which needs `from` and `to`, or `at_least`, or `at_most`"),
        }
    }
}

pub(super) fn refuse(key: &str, why: &str) -> Result<(), KeyError> {
    Err(KeyError { key: key.to_owned(), why: why.to_owned() })
}

fn parse_worth(text: &str) -> Result<f64, &'static str> {
    parse_mark(text).ok().filter(|&marks| marks > 0.0).ok_or("expected a number above 0, such as 3 or 2.5")
}

fn parse_draw(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|draw| (0.0..=1.0).contains(draw)).ok_or("expected a number from 0 to 1")
}

fn parse_level(text: &str) -> Result<Level, &'static str> {
    let fraction =
        text.split_once("out of").or_else(|| text.split_once("of")).or_else(|| text.split_once('/'));
    let share =
        |(some, all): (&str, &str)| Some(parse_mark(some.trim()).ok()? / parse_worth(all.trim()).ok()?);
    let (value, is_share) = match fraction {
        Some(fraction) => (share(fraction).filter(|share| (0.0..=1.0).contains(share)), true),
        None if text.ends_with('%') => (parse_percent(text).ok().map(|percent| percent / 100.0), true),
        None => (parse_mark(text).ok(), false),
    };
    let value = value.ok_or(r#"expected a share such as "8 of 10" or "80%", or a number for a mean"#)?;
    Ok(Level { value, is_share, text: text.to_owned() })
}
