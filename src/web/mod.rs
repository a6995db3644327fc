//! The web page and its JSON API. They have their own thread, with a lower priority than the games,
//! and their own connection to the store, so that no viewer can delay a game.

mod api;
mod assets;
mod browser_play;
mod event_cache;
mod history;
mod listing;
mod publisher;
mod replay;
pub mod site;
mod state;
mod stream;
mod views;

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

pub use self::browser_play::{BrowserPlay, PlayLimits};
use self::state::WebState;
pub use self::state::{JoinAddress, WebContext};
use crate::net::listener;
use crate::util::os::lower_thread_priority;

const USUAL_PORTS: std::ops::Range<u16> = 8080..8180;
const CONNECTION_LIMIT: usize = 2048;
const HEAD_LIMIT: usize = 16 * 1024;
const LONGEST_HEAD: Duration = Duration::from_secs(10);
/// This frees the connection of a viewer that has stopped reading. A browser that still reads connects again.
const LONGEST_CONNECTION: Duration = Duration::from_secs(660);
/// How long the page stays up after the end, so that its viewers get the final standings.
const CLOSING_DELAY: Duration = Duration::from_millis(1500);

/// Listens on the first free one of the usual ports, or else on any.
pub fn listen_anywhere(address: Option<IpAddr>) -> io::Result<TcpListener> {
    let usual = USUAL_PORTS.into_iter().find_map(|port| listener::listen(address, port).ok());
    usual.map_or_else(|| listener::listen(address, 0), Ok)
}

/// The page is served until this is dropped.
pub struct Web {
    state: Arc<WebState>,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Drop for Web {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _panic_was_already_printed = thread.join();
        }
    }
}

impl Web {
    pub fn start(listener: TcpListener, context: WebContext) -> anyhow::Result<Self> {
        let (listener, web) = (listener.into_std()?, Arc::new(WebState::open(context)?));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let (stop_sender, stop) = oneshot::channel();
        let (router, published) = (api::router(web.clone()), web.clone());
        let thread = std::thread::Builder::new().name("web".to_owned()).spawn(move || {
            lower_thread_priority(10);
            runtime.block_on(async {
                tokio::select! {
                    () = listener::serve_each(&listener, CONNECTION_LIMIT, |stream| serve(stream, router.clone())) => {}
                    () = publisher::publish_changes(&published) => {}
                    _ = stop => {}
                }
            });
        })?;
        Ok(Self { state: web, thread: Some((stop_sender, thread)) })
    }

    pub async fn wait_for_viewers(&self) {
        if self.state.stream.has_viewers() {
            sleep(CLOSING_DELAY).await;
        }
    }
}

async fn serve(stream: TcpStream, router: Router) -> Option<()> {
    let peer = stream.peer_addr().ok()?.ip();
    stream.set_nodelay(true).ok()?;
    let service = tower_layer::Layer::layer(&Extension(peer), router);
    let exchange = http1::Builder::new()
        .keep_alive(false)
        .max_buf_size(HEAD_LIMIT)
        .timer(TokioTimer::new())
        .header_read_timeout(LONGEST_HEAD)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
    timeout(LONGEST_CONNECTION, exchange).await.ok()?.ok()
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;
    use tokio::time::Instant;

    use super::*;

    #[tokio::test]
    async fn a_connection_has_ten_seconds_to_ask_and_eleven_minutes_in_all() {
        for (request, seconds) in [("GET / HT", 10), ("GET / HTTP/1.1\r\n\r\n", 660)] {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let mut viewer = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
            viewer.write_all(request.as_bytes()).await.unwrap();
            let (stream, _) = listener.accept().await.unwrap();
            stream.readable().await.unwrap();
            tokio::time::pause();
            let began = Instant::now();
            serve(stream, Router::new().fallback(std::future::pending::<()>)).await;
            assert_eq!(began.elapsed().as_secs_f64().round(), f64::from(seconds));
            tokio::time::resume();
        }
    }
}
