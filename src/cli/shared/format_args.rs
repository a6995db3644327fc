//! The flags and keys that choose an event's format. `Format` itself is stored in another shape.

use serde::Deserialize;

use crate::games::keys::parsed_type;
use crate::tournament::format::{Anchor, Format, Model, SprtOptions, System};
use crate::util::in_range::InRange;

parsed_type!(Hypotheses([f64; 2]) = parse_hypotheses);
parsed_type!(Points(Vec<f64>) = parse_points);
parsed_type!(Risk(f64) = parse_risk);

#[derive(clap::Args, Deserialize)]
#[command(next_help_heading = "The format")]
pub struct FormatArgs {
    /// Who plays whom
    #[arg(long, value_enum, default_value_t)]
    format: System,
    /// How many rounds a Swiss has [default: two more than a knockout would take, or fewer in a small field]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    rounds: Option<InRange<1, 100>>,
    /// The most extra sets of games after a tie in a knockout, before the better seed goes on [default: 3]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    tie_breaks: Option<InRange<0, 100>>,
    /// An entrant to put first: a gauntlet's challenger, a knockout's top seed, the one that --sprt tests. May be repeated
    #[arg(long, value_name = "NAME")]
    top: Vec<String>,
    /// What each place in a game is worth, best first, such as 3,1,0 [default: evenly from 1 down to 0]
    #[arg(long, value_name = "FIRST,SECOND,...", allow_hyphen_values = true)]
    points: Vec<Points>,
    #[command(flatten)]
    #[serde(flatten)]
    anchor: Anchor,
    #[command(flatten)]
    #[serde(flatten)]
    sprt: SprtArgs,
}

#[derive(clap::Args, Deserialize)]
pub struct SprtArgs {
    /// Test whether the first of two is ELO1 stronger rather than ELO0; a match stops once that is decided
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Hypotheses>,
    /// The risk of accepting ELO1 although ELO0 holds [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt", allow_negative_numbers = true)]
    alpha: Option<Risk>,
    /// The risk of the opposite error [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt", allow_negative_numbers = true)]
    beta: Option<Risk>,
    /// The kind of Elo in --sprt [default: normalised]
    #[arg(long, value_name = "MODEL", requires = "sprt")]
    sprt_model: Option<Model>,
}

impl FormatArgs {
    pub fn format(&self) -> Format {
        Format {
            system: self.format,
            rounds: self.rounds.map(InRange::get),
            tie_breaks: self.tie_breaks.map(InRange::get),
            top: self.top.clone(),
            points: self.points.iter().flat_map(|points| points.0.clone()).collect(),
            anchor: self.anchor.clone(),
            sprt: self.sprt.options(),
            ..Format::default()
        }
    }
}

impl SprtArgs {
    pub fn options(&self) -> SprtOptions {
        let [alpha, beta] = [&self.alpha, &self.beta].map(|risk| risk.as_ref().map(|risk| risk.0));
        SprtOptions { hypotheses: self.sprt.as_ref().map(|elo| elo.0), alpha, beta, model: self.sprt_model }
    }
}

fn parse_hypotheses(text: &str) -> Result<[f64; 2], &'static str> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 200.0);
    match text.split_once(',').map(|(low, high)| (elo(low), elo(high))) {
        Some((Some(low), Some(high))) if low < high => Ok([low, high]),
        _ => Err("expected two numbers from -200 to 200, the lower first, such as 0,5"),
    }
}

fn parse_points(text: &str) -> Result<Vec<f64>, &'static str> {
    let worth = |text: &str| {
        text.trim().parse().ok().filter(|worth: &f64| *worth == 0.0 || (1e-3..=1e6).contains(&worth.abs()))
    };
    let points: Option<_> = text.split(',').map(worth).collect();
    points.ok_or("expected a number for each place, best first, such as 3,1,0; each is 0 or has a size from 0.001 to 1000000")
}

fn parse_risk(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&risk| risk > 0.0 && risk < 0.5)
        .ok_or("expected a number between 0 and 0.5, such as 0.05")
}
