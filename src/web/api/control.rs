//! The organiser's routes: what `matchhall ctl` does.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use clap::Parser;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::{Answer, Refusal, Shared};
use crate::hall::server::Tls;
use crate::hall::server::control::{Command, Reply, Request};
use crate::store::Store;
use crate::web::views::Reader;

#[derive(Deserialize)]
pub struct ControlBody {
    /// What would follow `matchhall ctl`.
    words: Vec<String>,
    event: Option<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, disable_help_subcommand = true)]
struct Words {
    #[command(subcommand)]
    command: Command,
}

fn admit(reader: &Reader) -> Result<(), Refusal> {
    let why = "this needs the organiser's token, which is in organiser.token in the data folder";
    reader.is_organiser().then_some(()).ok_or_else(|| Refusal(StatusCode::UNAUTHORIZED, why.to_owned()))
}

pub async fn command(
    State(hall): Shared,
    reader: Reader,
    Json(ControlBody { words, event }): Json<ControlBody>,
) -> Answer {
    admit(&reader)?;
    let Words { command } = Words::try_parse_from(words).map_err(|error| {
        Refusal::wrong(
            error.to_string().split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
        )
    })?;
    let over = || Refusal(StatusCode::CONFLICT, "no event is being hosted".to_owned());
    let (reply, replied) = oneshot::channel();
    let control = hall.premises.control.as_ref().ok_or_else(over)?;
    control.send((Request { event, command }, reply)).await.map_err(|_| over())?;
    let reply = replied.await.map_err(|_| over())?;
    hall.forget_statuses().await;
    match reply {
        Reply::Error(why) => Err(Refusal(StatusCode::CONFLICT, why)),
        reply => Ok(Json(json!(reply))),
    }
}

/// The page chooses no path: a backup goes into the data folder, under its time.
pub async fn backup(State(hall): Shared, reader: Reader) -> Answer {
    admit(&reader)?;
    let folder = hall.premises.folder.clone();
    let copy = folder.join("backups").join(jiff::Timestamp::now().strftime("%Y-%m-%dT%H-%M-%SZ").to_string());
    let done = format!("the backup is in {}; it can be given to --data", copy.display());
    let back_up = move || {
        Store::open_to_read(&folder)?.back_up(&copy)?;
        anyhow::Ok(Tls::back_up(&folder, &copy)?)
    };
    match spawn_blocking(back_up).await.map_err(anyhow::Error::from).flatten() {
        Ok(()) => Ok(Json(json!({"done": done}))),
        Err(error) => Err(Refusal(StatusCode::CONFLICT, error.to_string())),
    }
}
