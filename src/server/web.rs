//! The web port: a health route and Prometheus metrics.

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::time::timeout;

use crate::metrics::Metrics;
use crate::net::door;

const USUAL_PORTS: std::ops::Range<u16> = 8080..8180;
const CONNECTION_LIMIT: usize = 128;
const REQUEST_LIMIT: usize = 16 * 1024;
const LONGEST_EXCHANGE: Duration = Duration::from_secs(10);
const PLAIN: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Listens on the first free one of the usual ports, or else on any.
pub fn listen_anywhere(address: Option<IpAddr>) -> io::Result<TcpListener> {
    USUAL_PORTS
        .into_iter()
        .find_map(|port| door::listen(address, port).ok())
        .map_or_else(|| door::listen(address, 0), Ok)
}

pub async fn run(listener: TcpListener, metrics: Metrics) {
    door::serve_each(&listener, CONNECTION_LIMIT, |stream| {
        let metrics = metrics.clone();
        let service =
            service_fn(move |request| std::future::ready(Ok::<_, Infallible>(respond(&request, &metrics))));
        let exchange = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(REQUEST_LIMIT)
            .serve_connection(TokioIo::new(stream), service);
        timeout(LONGEST_EXCHANGE, exchange)
    })
    .await;
}

fn respond(request: &Request<Incoming>, metrics: &Metrics) -> Response<Full<Bytes>> {
    let (status, kind, text) = match request.uri().path() {
        "/health" | "/healthz" if metrics.is_healthy() => (StatusCode::OK, PLAIN, "ok\n".to_owned()),
        "/health" | "/healthz" => {
            (StatusCode::SERVICE_UNAVAILABLE, PLAIN, "games cannot be stored\n".to_owned())
        }
        "/metrics" => (StatusCode::OK, OPEN_METRICS, metrics.render()),
        _ => (StatusCode::NOT_FOUND, PLAIN, "This is Matchhall. Try /health or /metrics.\n".to_owned()),
    };
    let mut response = Response::new(Full::from(text));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
