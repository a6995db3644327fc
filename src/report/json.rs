//! The JSON Lines that `--json` prints. Scripts depend on these: add to them, never change them.

use serde::Serialize;

use super::game::Dossier;
use crate::catalog::Plan;
use crate::games::{Cost, Reason};
use crate::store::{Correction, Verdict};
use crate::tournament::{GameId, Play, Record, Standings, Summary};
use crate::wire::StandingsRow;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Line<'a> {
    Listening {
        /// For agents. A command that runs them itself has none.
        port: Option<u16>,
        web_port: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pin: Option<&'a str>,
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
    Game(Game<'a>),
    Standings {
        rows: Vec<StandingsRow>,
    },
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
    corrections: Vec<Amendment<'a>>,
}

#[derive(Serialize)]
struct Original<'a> {
    winner: Option<&'a str>,
    reason: Reason,
    detail: &'a str,
}

#[derive(Serialize)]
struct Amendment<'a> {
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
            evidence: None,
        }
    }

    pub fn in_full(
        plan: &'a Plan,
        Dossier { record, standing, corrections }: &'a Dossier,
        names: &'a [String],
    ) -> Self {
        let Record { summary, plays, evidence, .. } = record;
        let Self { winner, reason, detail, players, .. } = Self::new(plan, summary, &[], names);
        let amendment = |Correction { verdict, reason, .. }: &'a Correction| match verdict {
            Verdict::Void => Amendment { void: true, winner: None, reason },
            Verdict::Winner(seat) => {
                Amendment { void: false, winner: seat.map(|seat| players[seat]), reason }
            }
        };
        let evidence = FullEvidence {
            plays,
            transcripts: evidence.each_ref().map(|side| side.transcript.as_str()),
            stderr: evidence.each_ref().map(|side| side.stderr.as_str()),
            flags: evidence.each_ref().map(|side| side.flag.as_deref()),
            original: (!corrections.is_empty()).then_some(Original { winner, reason, detail }),
            corrections: corrections.iter().map(amendment).collect(),
        };
        Self { evidence: Some(Box::new(evidence)), ..Self::new(plan, standing, plays, names) }
    }
}

impl Line<'_> {
    pub fn standings(standings: &Standings) -> Self {
        Self::Standings { rows: standings.rows() }
    }

    /// The line, with its end.
    pub fn encode(&self) -> String {
        self.encode_for(None)
    }

    /// The same, saying which event of an always-on server it is about.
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
