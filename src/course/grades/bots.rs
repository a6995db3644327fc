//! Finds the entrants that `against` names, and checks that they played properly.

use std::collections::BTreeMap;

use super::keys::Grading;
use super::part::Rule;
use crate::agent::BOT_PREFIX;
use crate::course::contender::{Results, Role};
use crate::tournament::EntrantId;
use crate::util::text::{count, one_line, quote};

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

/// A warning for each bot that forfeited a game. It fails if marks depend on a bot that forfeited most of its games.
pub fn check_forfeits(grading: &Grading, results: &Results<'_>) -> Result<Vec<String>, String> {
    let mut bots = BTreeMap::<_, bool>::new();
    for (measure, _) in grading.measures() {
        for bot in reference_entrants(results, &measure.against)? {
            *bots.entry(bot).or_default() |= matches!(measure.rule(), Rule::Bots | Rule::Mean);
        }
    }
    let mut warnings = Vec::new();
    for (bot, decides_marks) in bots {
        // A further game is kept with the student for whom it was played.
        let games = (0..results.event.entrants.len()).flat_map(|id| results.all_games(id));
        let exits: BTreeMap<_, _> = games
            .filter_map(|game| Some((game.id, game.outcome.forfeit(game.fixture.players.seat_of(bot)?))))
            .collect();
        let forfeits: Vec<_> = exits.iter().filter_map(|(game, exit)| Some((game, (*exit)?))).collect();
        let Some((game, exit)) = forfeits.first() else { continue };
        let words = format!(
            "{}, which `against` names, forfeited {} of its {}; in game {game} it {}",
            quote(&results.event.entrants[bot].name),
            forfeits.len(),
            count(exits.len(), "game"),
            one_line(&exit.words, 300)
        );
        if decides_marks && 2 * forfeits.len() > exits.len() {
            return Err(format!("{words}. Marks against it would mean nothing, so mend it and play again"));
        }
        warnings.push(words);
    }
    Ok(warnings)
}
