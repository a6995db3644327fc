//! The organiser's routes: what `matchhall ctl` does.

use anyhow::bail;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use clap::Parser;
use serde::Deserialize;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::{ApiError, ApiResult, Shared};
use crate::hall::server::Tls;
use crate::hall::server::control::{Command, Reply, Request};
use crate::store::{EventId, Store};
use crate::util::text::count;
use crate::web::state::WebState;
use crate::web::views::Caller;

#[derive(Deserialize)]
pub struct ControlBody {
    /// What would follow `matchhall ctl`.
    words: Vec<String>,
    event: Option<String>,
    event_id: Option<EventId>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, disable_help_subcommand = true)]
struct Words {
    #[command(subcommand)]
    command: Command,
}

pub(super) fn require_organiser(caller: &Caller) -> Result<(), ApiError> {
    let why = "this needs the organiser's token, which is in organiser.token in the data folder";
    caller.is_organiser().then_some(()).ok_or_else(|| ApiError(StatusCode::UNAUTHORIZED, why.to_owned()))
}

pub async fn command(
    State(web): Shared,
    caller: Caller,
    Json(ControlBody { words, event, event_id }): Json<ControlBody>,
) -> ApiResult<Reply> {
    require_organiser(&caller)?;
    let Words { command } = Words::try_parse_from(words).map_err(|error| {
        ApiError::bad_request(
            error.to_string().split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
        )
    })?;
    ask(&web, Request::new(command, event, event_id).map_err(ApiError::bad_request)?).await
}

pub(super) async fn ask(web: &WebState, request: Request) -> ApiResult<Reply> {
    let not_hosting =
        || ApiError(StatusCode::CONFLICT, "nothing was done, since the server is stopping".to_owned());
    let (reply, replied) = oneshot::channel();
    let control = web.context.control.as_ref().ok_or_else(not_hosting)?;
    control.send((request, reply)).await.map_err(|_| not_hosting())?;
    let reply = replied.await.map_err(|_| not_hosting())?;
    web.forget_statuses().await;
    match reply {
        Reply::Error(why) => Err(ApiError(StatusCode::CONFLICT, why)),
        reply => Ok(Json(reply)),
    }
}

/// A request cannot choose the path. The backup goes into the data folder, and is named by the time.
pub async fn backup(State(web): Shared, caller: Caller) -> ApiResult<Reply> {
    require_organiser(&caller)?;
    let folder = web.context.folder.clone();
    let copy = folder.join("backups").join(jiff::Timestamp::now().strftime("%Y-%m-%dT%H-%M-%SZ").to_string());
    let done = format!("the backup is in {}; it can be given to --data", copy.display());
    let back_up = move || {
        let missing = Store::back_up(&folder, &copy)?;
        Tls::back_up(&folder, &copy)?;
        if let Some(first) = missing.first() {
            let (files, copy) = (count(missing.len(), "uploaded file"), copy.display());
            bail!(
                "the backup in {copy} lacks {files}, such as uploads/{first}, which the data folder has lost"
            );
        }
        Ok(())
    };
    match spawn_blocking(back_up).await.map_err(anyhow::Error::from).flatten() {
        Ok(()) => Ok(Json(Reply::Done(done))),
        Err(error) => Err(ApiError(StatusCode::CONFLICT, error.to_string())),
    }
}
