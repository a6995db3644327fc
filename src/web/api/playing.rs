//! The routes for playing in a browser. A person's key to a seat comes as the bearer token.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Refusal, Shared, bearer};
use crate::game::Viewer;
use crate::hall::event::{EventCommand, EventHandle};
use crate::util::text::quote;
use crate::web::browser_play::{BrowserGame, BrowserPlay, Opponent, Wish};
use crate::web::state::WebState;
use crate::web::views::{Reader, merged};

impl WebState {
    fn browser_play(&self) -> Result<&BrowserPlay, Refusal> {
        let why = "the organiser has turned off playing in the browser";
        self.premises.browser_play.as_ref().ok_or_else(|| Refusal(StatusCode::FORBIDDEN, why.to_owned()))
    }

    /// Under aliases, an entrant answers to its alias alone, and plays under it.
    async fn real_name(&self, handle: &EventHandle, shown: &str) -> Option<String> {
        if self.premises.aliases.is_none() {
            return Some(shown.to_owned());
        } else if self.hides_list() {
            // Who is free first would tell whose games came first.
            return None;
        }
        let status = handle.ask(EventCommand::Report).await?;
        let id = self.aliases_in(&status)?.iter().position(|alias| alias == shown)?;
        Some(status.entrants.get(id)?.name.clone())
    }

    fn sitting(&self, id: &str) -> Result<Arc<BrowserGame>, Refusal> {
        self.browser_play()?
            .find(id)
            .ok_or_else(|| Refusal::missing("such table; the server may have been restarted"))
    }
}

fn conflict(why: String) -> Refusal {
    Refusal(StatusCode::CONFLICT, why)
}

pub async fn open(
    State(hall): Shared,
    Extension(address): Extension<IpAddr>,
    Json(wish): Json<Wish>,
) -> Answer {
    let (browser_play, crowded) = (hall.browser_play()?, |why| Refusal(StatusCode::TOO_MANY_REQUESTS, why));
    browser_play.has_room_for(address).map_err(crowded)?;
    let loan = match &wish.opponent {
        Opponent::Agent { event, name } => {
            let handle =
                hall.premises.directory.borrow().event(event.as_deref()).cloned().map_err(Refusal::wrong)?;
            let loan = match hall.real_name(&handle, name).await {
                Some(name) => handle.ask(|answer| EventCommand::Lend(name, answer)).await.flatten(),
                None => None,
            };
            hall.forget_statuses().await;
            Some(loan.ok_or_else(|| conflict(format!("{} is not free to play now", quote(name))))?)
        }
        _ => None,
    };
    let game = browser_play.arrange(wish, loan).map_err(Refusal::wrong)?;
    let (id, key) = browser_play.open(game, address).map_err(crowded)?;
    Ok(Json(json!({"table": id, "key": key})))
}

pub async fn look(State(hall): Shared, Path(id): Path<String>, headers: HeaderMap) -> Answer {
    let sitting = hall.sitting(&id)?;
    let seat = bearer(&headers).and_then(|key| sitting.recognise(key));
    let mut look = sitting.look();
    if hall.premises.aliases.is_some() && look.game_id.is_some() {
        // The reason may hold the path of an agent.
        look.failure = look.failure.map(|_| "the game was broken off".to_owned());
    }
    look.game_id = look.game_id.map(|id| hall.public_game_id(id));
    let game = look.game_id.filter(|_| look.failure.is_none()).map(|id| {
        hall.game(id, seat.map_or(Viewer::Referee, Viewer::Seat), seat.is_some(), &Reader::Public).ok()
    });
    Ok(Json(merged(json!(look), json!({"you": seat, "game": game}))))
}

#[derive(Deserialize)]
pub struct Guest {
    #[serde(default)]
    name: String,
}

pub async fn join(State(hall): Shared, Path(id): Path<String>, Json(Guest { name }): Json<Guest>) -> Answer {
    let key =
        hall.sitting(&id)?.seat_guest(&name).ok_or_else(|| conflict("both seats are taken".to_owned()))?;
    Ok(Json(json!({"table": id, "key": key})))
}

#[derive(Deserialize)]
pub struct Move {
    #[serde(rename = "move")]
    text: String,
}

pub async fn play(
    State(hall): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(Move { text }): Json<Move>,
) -> Answer {
    let sitting = hall.sitting(&id)?;
    let seat = bearer(&headers).and_then(|key| sitting.recognise(key));
    let seat =
        seat.ok_or_else(|| Refusal(StatusCode::UNAUTHORIZED, "you have no seat at this table".to_owned()))?;
    sitting.offer(seat, &text).await.map_err(conflict)?;
    look(State(hall), Path(id), headers).await
}
