//! The JSON Lines that `--json` prints. Scripts depend on these: add to them, never change them.

use serde::Serialize;

use crate::games::{Cost, Reason};
use crate::tournament::{GameId, Play, Record, Standings, Summary};
use crate::wire::StandingsRow;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Line<'a> {
    Listening { port: u16, web_port: Option<u16> },
    Joined { name: &'a str, awaited: usize },
    Left { name: &'a str, awaited: usize },
    Game(Game<'a>),
    Standings { rows: Vec<StandingsRow> },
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
    /// Only in the report of one game.
    #[serde(flatten)]
    evidence: Option<FullEvidence<'a>>,
}

#[derive(Serialize)]
struct FullEvidence<'a> {
    plays: &'a [Play],
    transcripts: [&'a str; 2],
    stderr: [&'a str; 2],
    flags: [Option<&'a str>; 2],
}

impl<'a> Game<'a> {
    pub fn new(
        Summary { id, fixture, outcome }: &'a Summary,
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
            evidence: None,
        }
    }

    pub fn in_full(Record { summary, plays, evidence, .. }: &'a Record, names: &'a [String]) -> Self {
        let evidence = FullEvidence {
            plays,
            transcripts: evidence.each_ref().map(|side| side.transcript.as_str()),
            stderr: evidence.each_ref().map(|side| side.stderr.as_str()),
            flags: evidence.each_ref().map(|side| side.flag.as_deref()),
        };
        Self { evidence: Some(evidence), ..Self::new(summary, plays, names) }
    }
}

impl Line<'_> {
    pub fn standings(standings: &Standings) -> Self {
        Self::Standings { rows: standings.rows() }
    }

    /// The line, with its end.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("lines have only string keys") + "\n"
    }
}
