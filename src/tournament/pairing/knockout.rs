//! A knockout. Entrants are seeded in their order, and the best seeds get the byes.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::Pairing;
use crate::tournament::{EntrantId, Standings};

/// One place in the bracket.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tie {
    /// A player is `None` if it is not known yet, or if the other has a bye.
    pub players: [Option<EntrantId>; 2],
    pub half_points: [u64; 2],
    pub winner: Option<EntrantId>,
    pub is_bye: bool,
    /// How many rounds have been scheduled for it, including tie-breaks.
    rounds: u32,
}

/// The seeds from the top of the bracket down. The best two can meet only in the final.
fn seeds(places: usize) -> Vec<EntrantId> {
    let mut seeds = vec![0];
    while seeds.len() < places {
        let last = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    seeds
}

fn most_rounds(standings: &Standings) -> u32 {
    let scheme = standings.scheme();
    scheme.rounds + scheme.format.tie_breaks() * scheme.setups as u32
}

/// Every stage up to the final, as far as it is known.
pub fn bracket(standings: &Standings) -> Vec<Vec<Tie>> {
    let mut paired = HashMap::<_, ([Option<EntrantId>; 2], u32)>::new();
    for pairing in standings.pairings() {
        let players = [Some(pairing.first), pairing.second];
        paired.entry((pairing.stage as usize, pairing.position)).or_insert((players, 0)).1 +=
            pairing.rounds.len() as u32;
    }
    let entrants = standings.names().len();
    let mut field: Vec<_> =
        seeds(entrants.next_power_of_two()).into_iter().map(|id| (id < entrants).then_some(id)).collect();
    let mut stages = Vec::new();
    while field.len() > 1 {
        let stage = stages.len();
        let tie = |(position, &players): (usize, &[Option<EntrantId>; 2])| {
            let rounds = paired.get(&(stage, position)).map_or(0, |&(_, rounds)| rounds);
            let tie = with_result(
                Tie { players, is_bye: stage == 0 && players[1].is_none(), rounds, ..Tie::default() },
                standings,
            );
            // Once the next stage is paired, that decides who went on, even if a result is corrected later.
            let went_on =
                paired.get(&(stage + 1, position / 2)).and_then(|(players, _)| players[position % 2]);
            Tie { winner: went_on.or(tie.winner), ..tie }
        };
        let ties: Vec<_> = field.as_chunks().0.iter().enumerate().map(tie).collect();
        field = ties.iter().map(|tie| tie.winner).collect();
        stages.push(ties);
    }
    stages
}

fn with_result(tie: Tie, standings: &Standings) -> Tie {
    let [Some(a), Some(b)] = tie.players else {
        return Tie { winner: tie.players[0].filter(|_| tie.is_bye), ..tie };
    };
    let score = standings.against(a, b);

    let is_played = tie.rounds > 0 && score.played() >= standings.scheme().results_in(tie.rounds);
    let winner = match score.wins.cmp(&score.losses) {
        _ if !is_played => None,
        Ordering::Greater => Some(a),
        Ordering::Less => Some(b),
        Ordering::Equal => {
            (tie.rounds >= most_rounds(standings) || standings.is_closed()).then_some(a.min(b))
        }
    };
    Tie { half_points: [score.half_points(), score.reversed().half_points()], winner, ..tie }
}

/// Schedules tie-breaks for the ties that are level, or else pairs the next stage.
pub fn pair_stage(standings: &Standings) -> Vec<Pairing> {
    let (bracket, scheme) = (bracket(standings), standings.scheme());
    let is_open = |tie: &Tie| tie.winner.is_none() || tie.rounds == 0;
    let Some(stage) = bracket.iter().position(|ties| ties.iter().any(is_open)) else { return Vec::new() };
    let pairing = |(position, tie): (usize, &Tie)| {
        let start = stage as u32 * most_rounds(standings) + tie.rounds;
        let rounds = start..start + if tie.rounds == 0 { scheme.rounds } else { scheme.setups as u32 };
        Some(Pairing {
            stage: stage as u32,
            position,
            first: tie.players[0]?,
            second: tie.players[1],
            rounds,
        })
    };
    bracket[stage].iter().enumerate().filter(|(_, tie)| is_open(tie)).filter_map(pairing).collect()
}
