//! Games, live and stored. This file decides who may see what of a hidden game.

use serde::Serialize;

use super::Caller;
use crate::game::{Cost, Opening, Reason, Seat, Viewer};
use crate::hall::live_games::LiveGame;
use crate::report::game::GameDetails;
use crate::report::json;
use crate::store::{CorrectedResult, Correction, EventId, Store, StoreError, to_millis};
use crate::tournament::{EntrantId, Fixture, GameId, Play, Summary};
use crate::util::lock;
use crate::web::event_cache::EventCache;
use crate::web::replay::{Audience, Replay};

/// A game in a list. It has every key of the game's `--json` line except `moves`, and all of it is public.
#[derive(Serialize)]
#[serde(tag = "event", rename = "game")]
pub struct GameRow {
    pub id: GameId,
    live: bool,
    pub players: [String; 2],
    pub winner: Option<String>,
    #[serde(flatten)]
    pub result: Option<GameResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    started_ms: Option<i64>,
    event_id: EventId,
    event_name: String,
    entrants: [EntrantId; 2],
    game: &'static str,
    title: String,
    seats: [&'static str; 2],
    is_hidden: bool,
}

#[derive(Serialize)]
pub struct GameResult {
    pub reason: Reason,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Opening>,
}

impl GameRow {
    pub fn stored(cache: &EventCache, summary: &Summary) -> Self {
        Self::finished(cache, cache.public_names.public_summary(summary))
    }

    pub fn live(cache: &EventCache, game: &LiveGame) -> Self {
        // A late entrant may be playing before the store has it.
        let alias =
            |id: usize| cache.public_names.names.get(id).map_or("a newcomer", String::as_str).to_owned();
        let players =
            if cache.public_names.has_aliases { game.fixture.players.map(alias) } else { game.names.clone() };
        let row = Self::unfinished(cache, cache.public_names.game_id(game.id), game.fixture, players);
        Self { started_ms: Some(to_millis(game.started)), ..row }
    }

    fn unfinished(cache: &EventCache, id: GameId, fixture: Fixture, players: [String; 2]) -> Self {
        let event = &cache.event;
        Self {
            id,
            live: true,
            players,
            winner: None,
            result: None,
            started_ms: None,
            event_id: event.id,
            event_name: event.title.clone(),
            entrants: fixture.players.map(|id| cache.public_names.number(id)),
            game: event.plan.game_spec.name,
            title: event.plan.title().to_owned(),
            seats: event.plan.game_spec.seats,
            is_hidden: event.plan.is_hidden(),
        }
    }

    /// The summary must already have the public id, and a detail that the caller may read.
    fn finished(cache: &EventCache, Summary { id, fixture, outcome, .. }: Summary) -> Self {
        let (plan, players) =
            (&cache.event.plan, fixture.players.map(|id| cache.public_names.names[id].clone()));
        let winner = outcome.winner.map(|seat| players[seat].clone());
        let result = GameResult {
            reason: outcome.reason,
            detail: outcome.detail,
            cost: outcome.cost,
            setup: plan.setup_title(fixture.round).map(String::from),
            opening: plan.opening(fixture.round).cloned(),
        };
        Self { live: false, winner, result: Some(result), ..Self::unfinished(cache, id, fixture, players) }
    }
}

/// One game in full. Whatever the caller may not see is left out.
#[derive(Serialize)]
pub struct GameView {
    #[serde(flatten)]
    row: GameRow,
    limit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
    #[serde(flatten)]
    replay: Option<Replay>,
    /// How long the present turn of a live game has lasted.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_ms: Option<u64>,
    #[serde(flatten)]
    corrections: Option<Corrections>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcripts: Option<[Option<String>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<[Option<String>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<RecordFile>,
    /// Under aliases, the organiser needs this id for `ctl` and `report`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_id: Option<GameId>,
}

#[derive(Serialize)]
struct Corrections {
    void: bool,
    /// The detail of the result as it was played, if that has been overruled.
    original: Option<String>,
    corrections: Vec<CorrectionView>,
}

#[derive(Serialize)]
struct CorrectionView {
    void: bool,
    /// It is absent if the game is void, and null for a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<Option<String>>,
    reason: String,
}

#[derive(Serialize)]
pub struct RecordFile {
    pub name: String,
    pub text: String,
}

fn moves_that_stood(plays: &[Play]) -> Vec<String> {
    plays.iter().filter(|play| play.kind.stood()).map(|play| play.text.clone()).collect()
}

impl GameView {
    fn new(cache: &EventCache, row: GameRow) -> Self {
        let (moves, replay, turn_ms, corrections, transcripts, stderr, record, stored_id) =
            Default::default();
        let limit = cache.event.plan.control.limit.to_string();
        Self { row, limit, moves, replay, turn_ms, corrections, transcripts, stderr, record, stored_id }
    }

    /// `viewer` is `None` for a caller who may see no more than the public.
    pub fn live(cache: &EventCache, game: &LiveGame, viewer: Option<Viewer>, caller: &Caller) -> Self {
        let view = Self::new(cache, GameRow::live(cache, game));
        let viewer = viewer.or((!game.is_hidden).then_some(Viewer::Referee));
        if viewer.is_none() && !cache.rules(game.fixture.round).has_public_board() {
            return view;
        }
        let (progress, audience) = (game.progress(), viewer.map_or(Audience::Public, Audience::Viewer));
        let may_see_moves = viewer == Some(Viewer::Referee) || !game.is_hidden;
        let transcripts = || game.transcripts.each_ref().map(|log| Some(lock(log).text()));
        Self {
            moves: may_see_moves.then(|| moves_that_stood(&progress.plays)),
            replay: Some(Replay::new(cache, game.fixture, &progress.plays, audience)),
            turn_ms: Some(progress.turn_began.elapsed().as_millis() as u64),
            // An owner gets a transcript only after the game, because it could be used to help the agent.
            transcripts: caller.is_organiser().then(transcripts),
            ..view
        }
    }

    pub fn stored(
        store: &Store,
        cache: &EventCache,
        id: GameId,
        viewer: Viewer,
        caller: &Caller,
    ) -> Result<Option<Self>, StoreError> {
        let Some((_, record)) = store.record(id)? else { return Ok(None) };
        let GameDetails { record, corrected, corrections } = GameDetails::new(record, store.corrections(id)?);
        let (event, public_names, fixture) = (&cache.event, &cache.public_names, corrected.fixture);
        let players = fixture.players.map(|id| public_names.names[id].as_str());
        let (public_id, started) = (public_names.game_id(id), public_names.started(store, event, id)?);
        let may_read_logs = |seat: Seat| caller.may_read_logs_of(&event.entrants[fixture.players[seat]]);
        // Under aliases, a detail could name someone. The organiser may read it, and so may the owner of
        // an entrant that forfeited.
        let for_caller = |game: &Summary| {
            let is_trusted = caller.is_organiser() || game.outcome.forfeited_by().is_some_and(may_read_logs);
            if is_trusted {
                Summary { id: public_id, ..game.clone() }
            } else {
                public_names.public_summary(game)
            }
        };
        let correction = |Correction { result, reason, .. }: &Correction| {
            let winner = match result {
                CorrectedResult::Void => None,
                CorrectedResult::Winner(seat) => Some(seat.map(|seat| players[seat].to_owned())),
            };
            let is_withheld = public_names.has_aliases && !caller.is_organiser();
            let reason = if is_withheld { "the organiser has the reason" } else { reason };
            CorrectionView { void: winner.is_none(), winner, reason: reason.to_owned() }
        };
        let void = corrections.iter().any(|correction| correction.result == CorrectedResult::Void);
        // A void game is played again, and an agent may well make the same moves.
        let stays_hidden = void && event.plan.is_hidden() && !event.is_finished && !caller.is_organiser();
        let shows_original = corrected.outcome != record.summary.outcome && !stays_hidden;
        let mut summary = for_caller(&corrected);
        if stays_hidden {
            summary.outcome.detail =
                "It is to be played again, so it stays hidden until its event is over".to_owned();
        }

        let mut view = Self::new(cache, GameRow::finished(cache, summary.clone()));
        view.row.started_ms = Some(to_millis(started));
        view.corrections = Some(Corrections {
            void,
            original: shows_original.then(|| for_caller(&record.summary).outcome.detail),
            corrections: corrections.iter().map(correction).collect(),
        });
        let evidence = Seat::BOTH.map(|seat| may_read_logs(seat).then(|| &record.evidence[seat]));
        if evidence.iter().any(Option::is_some) {
            view.transcripts = Some(evidence.map(|side| Some(side?.transcript.clone())));
            view.stderr = Some(evidence.map(|side| Some(side?.stderr.clone())));
        }
        if stays_hidden {
            return Ok(Some(view));
        }

        let (plan, plays) = (&event.plan, &record.plays);
        let sheet = plan.scoresheet(&event.title, &summary, players, started, plays);
        let (extension, text) = match plan.game_spec.notation {
            Some(notation) => (notation.name, (notation.write)(&sheet)),
            None => (
                "json",
                json::Line::Game(json::Game::new(plan, &summary, plays, &public_names.names)).encode(),
            ),
        };
        let audience = if viewer == Viewer::Referee { Audience::Review } else { Audience::Viewer(viewer) };
        view.record = Some(RecordFile { name: format!("game-{public_id}.{extension}"), text });
        view.moves = Some(moves_that_stood(plays));
        view.replay = Some(Replay::new(cache, fixture, plays, audience).ended());
        Ok(Some(view))
    }
}
