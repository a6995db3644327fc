//! The routes, and what holds for all of them.

mod control;
mod reading;
mod tables;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::assets;
use super::state::WebState;
use super::views::Reader;
use crate::store::StoreError;

const BODY_LIMIT: usize = 8 * 1024;
const JSON: &str = "application/json";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Shared = State<Arc<WebState>>;
type Answer = Result<Json<Value>, Refusal>;

/// A status, and a sentence on why.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn missing(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("there is no {what}"))
    }

    pub fn wrong(why: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, why.to_string())
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::warn!("the page cannot read the store: {error}");
        Self(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the stored games cannot be read; the server's log says why".to_owned(),
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

/// Tokens come in a header and never in a cookie, so another site cannot have a browser send one.
fn bearer(headers: &HeaderMap) -> Option<&str> {
    headers.get(header::AUTHORIZATION)?.to_str().ok()?.strip_prefix("Bearer ").map(str::trim)
}

impl FromRequestParts<Arc<WebState>> for Reader {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, hall: &Arc<WebState>) -> Result<Self, Refusal> {
        Ok(Self::new(&hall.premises.passes, bearer(&parts.headers)))
    }
}

pub fn router(hall: Arc<WebState>) -> Router {
    let public = Router::new()
        .route("/api/hall", get(reading::hall))
        .route("/api/events", get(reading::events))
        .route("/api/events/{id}", get(reading::event))
        .route("/api/events/{id}/crosstable", get(reading::crosstable))
        .route("/api/events/{id}/entrants/{entrant}", get(reading::entrant))
        .route("/api/games", get(reading::games))
        .route("/api/games/{id}", get(reading::game))
        .layer(from_fn_with_state(hall.clone(), share_answers));
    let files = assets::files().into_iter().fold(Router::new(), |router, file| {
        router.route(
            &format!("/{}", file.name.replace("index.html", "")),
            get(([(header::CONTENT_TYPE, file.content_type)], file.text)),
        )
    });
    public
        .merge(files)
        .route("/api/games/{id}/record", get(reading::record))
        .route("/api/stream", get(stream))
        .route("/api/control", post(control::command))
        .route("/api/backup", post(control::backup))
        .route("/api/tables", post(tables::open))
        .route("/api/tables/{id}", get(tables::look))
        .route("/api/tables/{id}/join", post(tables::join))
        .route("/api/tables/{id}/moves", post(tables::play))
        .route("/health", get(health))
        .route("/healthz", get(health))
        .route(
            "/metrics",
            get(async |State(hall): Shared| {
                ([(header::CONTENT_TYPE, OPEN_METRICS)], hall.premises.metrics.render())
            }),
        )
        .fallback(async || Refusal::missing("such page; Matchhall's own is at /"))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(axum::middleware::from_fn(guard))
        .with_state(hall)
}

async fn health(State(hall): Shared) -> (StatusCode, &'static str) {
    match hall.premises.metrics.is_healthy() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "games cannot be stored\n"),
    }
}

async fn stream(State(hall): Shared) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/event-stream")], Body::from_stream(hall.news.subscribe()))
}

/// A browser says where a request comes from. Other programs do not, and nobody can make them send one.
fn is_from_another_site(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => site != "same-origin",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) != text("host"),
        (None, None) => false,
    }
}

async fn guard(request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api");
    let mut response = if request.method() == Method::POST && is_from_another_site(request.headers()) {
        Refusal(StatusCode::FORBIDDEN, "this request comes from another site".to_owned()).into_response()
    } else {
        next.run(request).await
    };
    // The framework words its own refusals as plain text.
    if is_api
        && response.status().is_client_error()
        && response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != JSON)
    {
        let (status, text) = (
            response.status(),
            axum::body::to_bytes(response.into_body(), BODY_LIMIT).await.unwrap_or_default(),
        );
        let why =
            if text.is_empty() { status.to_string() } else { String::from_utf8_lossy(&text).into_owned() };
        response = Refusal(status, why).into_response();
    }
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Viewers who ask because of the same message, which they name with `at`, get the same answer.
async fn share_answers(State(hall): Shared, request: Request, next: Next) -> Response {
    let names_message =
        request.uri().query().is_some_and(|query| query.split('&').any(|pair| pair.starts_with("at=")));
    if !names_message || request.method() != Method::GET || bearer(request.headers()).is_some() {
        return next.run(request).await;
    }
    let address = request.uri().to_string();
    let answer = match hall.news.answer(&address) {
        Some(answer) => answer,
        None => match next.run(request).await {
            refusal if refusal.status() != StatusCode::OK => return refusal,
            response => {
                let answer = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
                hall.news.keep_answer(&address, &answer);
                answer
            }
        },
    };
    ([(header::CONTENT_TYPE, JSON)], answer).into_response()
}
