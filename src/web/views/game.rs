//! One game, live or stored. This file decides who may see what of a hidden game.

use serde::Serialize;

use super::Caller;
use super::game_row::{GameRow, HiddenUntil};
use crate::game::clock::OwnLimits;
use crate::game::{Outcome, Seat, Viewer};
use crate::games::told::Told;
use crate::hall::live_games::LiveGame;
use crate::report::game::GameDetails;
use crate::report::json;
use crate::store::{CorrectedResult, Correction, Store, StoreError, to_millis};
use crate::tournament::{GameId, Play, Summary};
use crate::util::lock;
use crate::web::event_cache::EventCache;
use crate::web::replay::{Audience, Chart, Contest, OpenGame, Replay};

/// What `?view=` calls a seat.
pub fn view_name(seat: Seat) -> String {
    seat.name().to_lowercase()
}

/// One game in full. Whatever the caller may not see is left out.
#[derive(Serialize)]
pub struct GameView {
    #[serde(flatten)]
    row: GameRow,
    limit: String,
    /// Whether its event has a module that draws the board.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_board_module: bool,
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
    transcripts: Option<Vec<Option<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<Vec<Option<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<RecordFile>,
    /// Under aliases, the organiser needs this id for `ctl` and `report`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_id: Option<GameId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contest: Option<Contest>,
    /// Whether a server has a chart of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_chart: bool,
    #[serde(skip)]
    pub open_game: Option<OpenGame>,
    /// Only an exported site has this and `told` here. A server has a route for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told: Option<Told>,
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
    plays.iter().filter(|play| play.kind.stood()).map(|play| play.text.to_string()).collect()
}

/// Under aliases, the words of a forfeit could name someone, so `public` has none. This gives an owner those of
/// its own forfeits from `stored`.
fn with_own_forfeits(mut public: Summary, stored: &Summary, is_own: impl Fn(Seat) -> bool) -> Summary {
    let outcome = &stored.outcome;
    for (seat, exit) in outcome.forfeits().filter(|&(seat, _)| is_own(seat)) {
        public.outcome.seats[seat].exit = Some(exit.clone());
        if outcome.seats.iter().filter(|result| result.exit.is_some()).count() == 1 {
            public.outcome.detail.clone_from(&outcome.detail);
        }
    }
    public
}

impl GameView {
    fn new(cache: &EventCache, row: GameRow, own_limits: &OwnLimits) -> Self {
        let (moves, replay, turn_ms, corrections, transcripts, stderr, record, stored_id) =
            Default::default();
        let limit = cache.event.plan.limits_in_words(own_limits);
        let has_board_module = cache.event.plan.board_module().is_some();
        Self {
            row,
            limit,
            has_board_module,
            moves,
            replay,
            turn_ms,
            corrections,
            transcripts,
            stderr,
            record,
            stored_id,
            contest: None,
            has_chart: false,
            open_game: None,
            chart: None,
            told: None,
        }
    }

    /// `viewer` is `None` for a caller who may see no more than the public.
    pub fn live(
        store: &Store,
        cache: &EventCache,
        game: &LiveGame,
        viewer: Option<Viewer>,
        caller: &Caller,
    ) -> Result<Self, StoreError> {
        let contest = Contest::of(store, cache, (game.id, game.fixture), None, caller)?;
        let view = Self { contest, ..Self::new(cache, GameRow::live(cache, game), &game.own_limits()) };
        let viewer = viewer.or((!game.is_hidden).then_some(Viewer::Referee));
        if viewer.is_none() && !cache.rules(game.fixture.round).has_public_board() {
            return Ok(view);
        }
        // An owner gets a transcript only after the game, because it could be used to help the agent. They are read
        // before the plays, so that they hold nothing of a simultaneous turn that begins meanwhile.
        let transcripts = caller
            .is_organiser()
            .then(|| Vec::from_iter(game.transcripts.iter().map(|log| lock(log).text())));
        let (progress, audience) = (game.progress(), viewer.map_or(Audience::Public, Audience::Viewer));
        let replay = Replay::new(cache, game.fixture, &progress.own_limits, &progress.plays, audience);
        let may_see_moves = viewer == Some(Viewer::Referee) || !game.is_hidden;
        let open_plays = &progress.plays[..progress.plays.len() - replay.sealed_plays];
        let unless_sealed = |text| (!replay.is_in_simultaneous_turn()).then_some(text);
        Ok(Self {
            moves: may_see_moves.then(|| moves_that_stood(open_plays)),
            turn_ms: Some(progress.turn_began.elapsed().as_millis() as u64),
            transcripts: transcripts.map(|texts| texts.into_iter().map(unless_sealed).collect()),
            replay: Some(replay),
            ..view
        })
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
        let for_caller = |game: &Summary| match caller.is_organiser() {
            true => Summary { id: public_id, ..game.clone() },
            false => with_own_forfeits(public_names.public_summary(game), game, may_read_logs),
        };
        let correction = |Correction { result, reason, .. }: &Correction| {
            let winner = match result {
                CorrectedResult::Void => None,
                CorrectedResult::Result(seats) => {
                    let winner = Outcome { seats: seats.clone(), ..corrected.outcome.clone() }.winner();
                    Some(winner.map(|seat| players[seat].to_owned()))
                }
            };
            let is_withheld = public_names.has_aliases && !caller.is_organiser();
            let reason = if is_withheld { "the organiser has the reason" } else { reason };
            CorrectionView { void: winner.is_none(), winner, reason: reason.to_owned() }
        };
        let void = corrections.iter().any(|correction| correction.result == CorrectedResult::Void);
        let hidden_until = if caller.is_organiser() {
            None
        } else if void && event.plan.is_hidden() && !event.is_finished {
            Some(HiddenUntil::Event)
        } else {
            cache.awaits_its_set(fixture).then_some(HiddenUntil::Set)
        };
        let shows_original = corrected.outcome != record.summary.outcome && hidden_until.is_none();
        let summary = for_caller(&corrected);

        let own_limits = corrected.own_limits.clone();
        let mut view = Self::new(cache, GameRow::finished(cache, summary.clone(), hidden_until), &own_limits);
        view.row.started_ms = Some(to_millis(started));
        view.corrections = Some(Corrections {
            void,
            original: shows_original.then(|| for_caller(&record.summary).outcome.detail),
            corrections: corrections.iter().map(correction).collect(),
        });
        let evidence = Vec::from_iter(
            Seat::all(players.len()).map(|seat| may_read_logs(seat).then(|| &record.evidence[seat])),
        );
        if evidence.iter().any(Option::is_some) {
            view.transcripts = Some(evidence.iter().map(|&side| Some(side?.transcript.clone())).collect());
            view.stderr = Some(evidence.iter().map(|&side| Some(side?.stderr.clone())).collect());
        }
        if hidden_until.is_some() {
            return Ok(Some(view));
        }

        view.contest =
            Contest::of(store, cache, (id, fixture), (!void).then_some(&corrected.outcome), caller)?;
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
        view.replay = Some(
            Replay::new(cache, fixture, &own_limits, plays, audience)
                .with_all_time(&corrected.efforts)
                .ended(),
        );
        view.has_chart = plan.game_spec.analyser.is_some() && plan.seats() == 2;
        let shows_settings = view.transcripts.is_some();
        view.open_game =
            Some(OpenGame { event: event.id, fixture, own_limits, plays: record.plays, shows_settings });
        Ok(Some(view))
    }
}
