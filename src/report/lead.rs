//! A match between two, as text.

use crate::tournament::{Decision, Lead, Match, SprtState};
use crate::util::text::count;

/// Elo, normalised Elo and the likelihood of superiority.
pub fn figures(lead: Lead) -> String {
    let with_error = |value: f64, error: Option<f64>| match error {
        Some(error) => format!("{value:.2} +/- {error:.2}"),
        None if lead.nelo_error.is_some() => format!("{value:.2} (too few pairs for a margin)"),
        None => format!("{value:.2} (all pairs alike, so no margin)"),
    };
    let elo = match (lead.elo, lead.elo_beyond) {
        (Some(elo), _) => with_error(elo, lead.elo_error),
        (None, Some(beyond)) if lead.los > 0.5 => {
            format!("above {beyond:+.0} with 95% confidence (every game won)")
        }
        (None, Some(beyond)) => format!("below {beyond:+.0} with 95% confidence (every game lost)"),
        (None, None) => return "no figures".to_owned(),
    };
    let normalised = lead
        .nelo
        .zip(lead.nelo_error)
        .map(|(nelo, error)| format!(", normalised {}", with_error(nelo, Some(error))));
    format!("Elo {elo}{}, LOS {:.2}%", normalised.unwrap_or_default(), lead.los * 100.0)
}

pub fn sprt_summary(SprtState { test, counted, llr, bounds: [low, high], accepted }: SprtState) -> String {
    let ([null, alternative], model) = (test.elo, format!("{:?}", test.model).to_lowercase());
    let verdict = match accepted {
        Some(Decision::H0) => format!("H0 ({null} rather than {alternative}) is accepted"),
        Some(Decision::H1) => format!("H1 ({alternative} rather than {null}) is accepted"),
        None => "undecided".to_owned(),
    };
    format!(
        "SPRT {null},{alternative} in {model} Elo: LLR {llr:.2} ({low:.2}, {high:.2}) after {}; {verdict}",
        count(counted, "pair")
    )
}

pub fn of_match(pair_match: &Match, names: &[String]) -> String {
    let line = |label: &str, lead: Lead| {
        format!("  {label}, {} {:?}: {}\n", count(lead.pairs.count(), "pair"), lead.pairs.0, figures(lead))
    };
    let waiting =
        pair_match.awaited().map(|pair| format!(", and waiting for pair {pair}")).unwrap_or_default();
    let test = pair_match.sprt.map(|own| format!("  {}{waiting}\n", sprt_summary(own))).unwrap_or_default();
    let (all, divergent) =
        (line("All", pair_match.all.lead()), line("Divergent", pair_match.divergent.lead()));
    format!("{} against {}, in pairs [LL, LD, WL or DD, WD, WW]\n{all}{divergent}{test}", names[0], names[1])
}
