//! The JSON Lines that `--json` prints. Scripts depend on these: add to them, never change them.

use serde::Serialize;

use super::game::GameDetails;
use crate::game::{Cost, Opening, Reason};
use crate::games::Plan;
use crate::store::{CorrectedResult, Correction};
use crate::tournament::format::System;
use crate::tournament::{
    EntrantId, GameId, Lead, Match, Place, Play, Ranking, Rating, Record, SprtState, Standings, StandingsRow,
    Submission, Summary, Tie, TieBreak,
};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Line<'a> {
    Listening {
        /// The port for clients. A command that runs the agents itself has none.
        port: Option<u16>,
        web_port: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pin: Option<&'a str>,
    },
    Changed {
        file: &'a str,
        after_games: u64,
    },
    Correction {
        id: GameId,
        void: bool,
    },
    Joined {
        name: &'a str,
        awaited: usize,
    },
    Left {
        name: &'a str,
        awaited: usize,
    },
    Submission(&'a Submission),
    Usage {
        rows: Vec<UsageRow<'a>>,
    },
    Game(Game<'a>),
    Standings {
        rows: Vec<StandingsRow>,
        /// The same rows, with all that ranks them.
        places: &'a [Place],
        #[serde(flatten)]
        analysis: Box<Analysis<'a>>,
    },
    Pairings {
        /// Rounds count from 1.
        round: u32,
        /// One name alone has a bye.
        pairs: Vec<Vec<&'a str>>,
    },
}

/// What an entrant used over all its games. It differs from run to run, so it is no part of the standings.
#[derive(Serialize)]
pub struct UsageRow<'a> {
    pub name: &'a str,
    pub thinking_seconds: f64,
    /// These two are known of programs that the hall ran itself.
    pub cpu_seconds: Option<f64>,
    pub peak_mib: Option<f64>,
}

/// The figures that are derived from the standings.
#[derive(Serialize)]
pub struct Analysis<'a> {
    format: System,
    tie_breaks: &'static [TieBreak],
    advantage: Option<Rating>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pair_match: Option<MatchFigures<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bracket: Vec<Vec<BracketTie<'a>>>,
}

#[derive(Serialize)]
struct MatchFigures<'a> {
    players: &'a [String],
    all: Lead,
    divergent: Lead,
    sprt: Option<SprtState>,
}

#[derive(Serialize)]
struct BracketTie<'a> {
    entrants: [Option<EntrantId>; 2],
    players: [Option<&'a str>; 2],
    points: [f64; 2],
    winner: Option<&'a str>,
    is_bye: bool,
    /// The entrants' numbers are shuffled, so the page must not show them as seeds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hides_seeds: bool,
}

impl<'a> Analysis<'a> {
    pub fn hiding_seeds(mut self, hides_seeds: bool) -> Self {
        self.bracket.iter_mut().flatten().for_each(|tie| tie.hides_seeds = hides_seeds);
        self
    }

    pub fn new(standings: &'a Standings, ranking: &Ranking) -> Self {
        let name = |id: Option<EntrantId>| Some(standings.names()[id?].as_str());
        let tie = |tie: &Tie| BracketTie {
            entrants: tie.players,
            players: tie.players.map(name),
            points: tie.half_points.map(|halves| halves as f64 / 2.0),
            winner: name(tie.winner),
            is_bye: tie.is_bye,
            hides_seeds: false,
        };
        let pair_match = |pair_match: &Match| MatchFigures {
            players: standings.names(),
            all: pair_match.all.lead(),
            divergent: pair_match.divergent.lead(),
            sprt: pair_match.sprt,
        };
        Self {
            format: standings.scheme().format.system,
            tie_breaks: ranking.tie_breaks,
            advantage: ranking.ratings.advantage,
            pair_match: standings.as_match().map(pair_match),
            bracket: ranking.bracket.iter().map(|ties| ties.iter().map(tie).collect()).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Game<'a> {
    id: GameId,
    players: [&'a str; 2],
    winner: Option<&'a str>,
    reason: Reason,
    detail: &'a str,
    moves: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<&'a Cost>,
    /// Which graph or board, in an event with several.
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<&'a Opening>,
    /// Only in the report of one game.
    #[serde(flatten)]
    evidence: Option<Box<FullEvidence<'a>>>,
}

#[derive(Serialize)]
struct FullEvidence<'a> {
    plays: &'a [Play],
    transcripts: [&'a str; 2],
    stderr: [&'a str; 2],
    flags: [Option<&'a str>; 2],
    /// The result as it was played, if it has been corrected.
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Original<'a>>,
    corrections: Vec<CorrectionEntry<'a>>,
}

#[derive(Serialize)]
struct Original<'a> {
    winner: Option<&'a str>,
    reason: Reason,
    detail: &'a str,
}

#[derive(Serialize)]
struct CorrectionEntry<'a> {
    void: bool,
    winner: Option<&'a str>,
    reason: &'a str,
}

impl<'a> Game<'a> {
    pub fn new(
        plan: &'a Plan,
        Summary { id, fixture, outcome, .. }: &'a Summary,
        plays: &'a [Play],
        names: &'a [String],
    ) -> Self {
        let players = fixture.players.map(|id| names[id].as_str());
        Self {
            id: *id,
            players,
            winner: outcome.winner.map(|seat| players[seat]),
            reason: outcome.reason,
            detail: &outcome.detail,
            moves: plays.iter().filter(|play| play.kind.stood()).map(|play| play.text.as_str()).collect(),
            cost: outcome.cost.as_ref(),
            setup: plan.setup_title(fixture.round),
            opening: plan.opening(fixture.round),
            evidence: None,
        }
    }

    pub fn in_full(
        plan: &'a Plan,
        GameDetails { record, corrected, corrections }: &'a GameDetails,
        names: &'a [String],
    ) -> Self {
        let Record { summary, plays, evidence, .. } = record;
        let Self { winner, reason, detail, players, .. } = Self::new(plan, summary, &[], names);
        let correction_entry = |Correction { result, reason, .. }: &'a Correction| match result {
            CorrectedResult::Void => CorrectionEntry { void: true, winner: None, reason },
            CorrectedResult::Winner(seat) => {
                CorrectionEntry { void: false, winner: seat.map(|seat| players[seat]), reason }
            }
        };
        let evidence = FullEvidence {
            // A first entry that records the deal was written by the hall, and is no move.
            plays: &plays[usize::from(plays.first().is_some_and(|play| play.deal.is_some()))..],
            transcripts: evidence.each_ref().map(|side| side.transcript.as_str()),
            stderr: evidence.each_ref().map(|side| side.stderr.as_str()),
            flags: evidence.each_ref().map(|side| side.flag.as_deref()),
            original: (!corrections.is_empty()).then_some(Original { winner, reason, detail }),
            corrections: corrections.iter().map(correction_entry).collect(),
        };
        Self { evidence: Some(Box::new(evidence)), ..Self::new(plan, corrected, plays, names) }
    }
}

impl<'a> Line<'a> {
    pub fn standings(standings: &'a Standings, ranking: &'a Ranking) -> Self {
        let (places, analysis) = (&ranking.places, Box::new(Analysis::new(standings, ranking)));
        Self::Standings { rows: places.iter().map(|place| place.row.clone()).collect(), places, analysis }
    }

    /// The line, with its end.
    pub fn encode(&self) -> String {
        self.encode_for(None)
    }

    /// Like [`Self::encode`], and names the event of an always-on server that the line is about.
    pub fn encode_for(&self, event_name: Option<&str>) -> String {
        #[derive(Serialize)]
        struct Named<'a> {
            #[serde(flatten)]
            line: &'a Line<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            event_name: Option<&'a str>,
        }
        serde_json::to_string(&Named { line: self, event_name }).expect("lines have only string keys") + "\n"
    }
}
