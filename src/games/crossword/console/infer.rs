//! `infer`: what a player kept.

use std::collections::BTreeMap;

use super::context;
use super::context::{Job, points};
use super::moves::player_number;
use super::settings::number;
use crate::games::crossword::engine::analysis::infer::{Explanation, Findings, Inference, Seen};
use crate::games::crossword::engine::{Alphabet, Player, RACK_SIZE, Rack};
use crate::util::text::quote;

pub fn run(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let (players, table) = job.sit_down()?;
    let wrong = |text: &str, what: &str, why| format!("{} cannot be {what}: {why}", quote(text));
    let (mover, seen) = match *arguments {
        [player, count] => (
            player_number(player)?,
            Seen::Exchanged(
                number(count, 1..=RACK_SIZE).map_err(|why| wrong(count, "the number exchanged", why))?,
            ),
        ),
        [player, tiles, score] => {
            let score = number(score, 0..=100_000).map_err(|why| wrong(score, "the score", why))?;
            (
                player_number(player)?,
                Seen::Played { tiles: played_tiles(tiles, &table.rules.alphabet)?, score },
            )
        }
        _ => {
            return Err(
                "expected infer PLAYER TILES SCORE, or infer PLAYER COUNT after an exchange".to_owned()
            );
        }
    };
    let (mut position, player) = (table.position, &players[mover]);
    position.mover = mover;
    position.board.recheck(&player.rules);
    let (inference, mut findings) =
        (Inference::new(position, player, seen, job.settings.margin)?, Findings::default());
    job.in_batches(inference.jobs(), "parts", &[], |batch| {
        let before = findings.racks.checked_div(job.settings.print_every);
        inference.run(batch, job.crew(), &mut findings);
        if findings.racks.checked_div(job.settings.print_every) != before {
            job.say(&format!("info infercurrrack {}\n", findings.racks))?;
        }
        Ok(true)
    })?;
    let summary = Summary::new(&findings, player);
    let mut text = if job.settings.is_readable {
        summary.readable(job.settings.plays)
    } else {
        summary.lines(job.settings.plays)
    };
    if (job.should_stop)() {
        text += "info stopped: only some of the racks were tried\n";
    }
    job.say(&text)
}

/// As in a move, a blank may be written as its letter in lower case, unless all of them are.
fn played_tiles(text: &str, alphabet: &Alphabet) -> Result<Rack, String> {
    let (rack, tiles) = (Rack::parse(text, alphabet)?, alphabet.read(text)?);
    Ok(if tiles.iter().all(|tile| tile.is_blank()) {
        rack
    } else {
        tiles.iter().map(|tile| tile.origin()).collect()
    })
}

struct Summary<'a> {
    findings: &'a Findings,
    player: &'a Player,
    draws: u64,
    /// The likeliest first.
    leaves: Vec<(Rack, u64)>,
}

impl<'a> Summary<'a> {
    fn new(findings: &'a Findings, player: &'a Player) -> Self {
        let mut draws = BTreeMap::new();
        findings.explanations.iter().for_each(|found| *draws.entry(found.leave).or_default() += found.draws);
        let mut leaves: Vec<(Rack, u64)> = draws.into_iter().collect();
        leaves.sort_by_key(|&(_, draws)| std::cmp::Reverse(draws));
        Self { findings, player, draws: leaves.iter().map(|leave| leave.1).sum(), leaves }
    }

    fn percent(&self, draws: u64) -> String {
        format!("{:.3}", 100.0 * draws as f64 / self.draws.max(1) as f64)
    }

    /// The mean and the deviation of the leave's value.
    fn value(&self) -> [String; 2] {
        let moment = |power| {
            let terms = self
                .leaves
                .iter()
                .map(|&(leave, draws)| f64::from(self.player.leaves.value(leave)).powi(power) * draws as f64);
            terms.fold(0.0, |sum, term| sum + term) / self.draws.max(1) as f64
        };
        [moment(1), (moment(2) - moment(1).powi(2)).max(0.0).sqrt()].map(points)
    }

    /// Each letter that may have been kept or exchanged, with the chances of that.
    fn letters(&self) -> impl Iterator<Item = Vec<String>> {
        let alphabet = &self.player.rules.alphabet;
        alphabet.letters().filter_map(move |letter| {
            let draws = |part: fn(&Explanation) -> Rack| {
                self.findings
                    .explanations
                    .iter()
                    .filter(|found| part(found).contains(&letter))
                    .map(|found| found.draws)
                    .sum()
            };
            let [kept, exchanged]: [u64; 2] = [draws(|found| found.leave), draws(|found| found.exchanged)];
            (kept + exchanged > 0)
                .then(|| vec![alphabet.spell(&[letter]), self.percent(kept), self.percent(exchanged)])
        })
    }

    fn likeliest(&self, count: usize) -> impl Iterator<Item = Vec<String>> {
        self.leaves.iter().take(count).map(|&(leave, draws)| {
            let text =
                if leave.is_empty() { "-".to_owned() } else { self.player.rules.alphabet.spell(&leave) };
            vec![text, self.percent(draws), draws.to_string(), points(self.player.leaves.value(leave))]
        })
    }

    fn lines(&self, count: usize) -> String {
        let ([mean, deviation], Findings { racks, .. }) = (self.value(), self.findings);
        let head = format!(
            "info infertotalracks {racks} infertotaldraws {} inferuniqueleaves {} inferleaveavg {mean} inferleavestdev {deviation}\n",
            self.draws,
            self.leaves.len()
        );
        let letters = self.letters().map(|cells| format!("info infertile {}\n", cells.join(" ")));
        let leaves = self.likeliest(count).map(|cells| format!("info inferleave {}\n", cells.join(" ")));
        [head].into_iter().chain(letters).chain(leaves).collect()
    }

    fn readable(&self, count: usize) -> String {
        let ([mean, deviation], Findings { racks, draws, explanations }) = (self.value(), self.findings);
        if explanations.is_empty() {
            return format!(
                "With each of the {racks} racks there was a better move. Try a wider -equitymargin.\n"
            );
        }
        format!(
            "{} of {racks} racks explain the move, which is {} of {draws} draws.\nThe leave is worth {mean} on average, with a deviation of {deviation}.\n\n{}\n{}",
            explanations.len(),
            self.draws,
            context::table(&["tile", "kept %", "exchanged %"], 1, self.letters()),
            context::table(&["leave", "%", "draws", "value"], 1, self.likeliest(count))
        )
    }
}
