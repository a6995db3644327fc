//! One socket, as messages in and out.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::FramedRead;

use crate::base::lines::LineCodec;
use crate::wire::Message;

/// The most bytes that may wait for a peer that does not read.
const UNSENT_LIMIT: usize = 4 << 20;
const LONGEST_CLOSE: Duration = Duration::from_secs(2);

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for T {}

/// Why a connection can no longer be used.
#[derive(Debug, thiserror::Error)]
pub enum Lost {
    #[error("the connection was closed")]
    Closed,
    #[error("the connection failed: {0}")]
    Failed(#[from] io::Error),
    #[error("nothing came over the connection for {} s", .0.as_secs())]
    Dead(Duration),
    /// The peer broke the protocol, and is told so.
    #[error("{0}")]
    Violation(String),
}

pub struct Connection {
    lines: FramedRead<Box<dyn Stream>, LineCodec>,
    unsent: BytesMut,
    unflushed: bool,
}

impl Connection {
    pub fn new(stream: impl Stream, line_limit: usize) -> Self {
        let lines =
            FramedRead::with_capacity(Box::new(stream) as Box<dyn Stream>, LineCodec::new(line_limit), 2048);
        Self { lines, unsent: BytesMut::new(), unflushed: false }
    }

    /// Queues bytes. They go out while the connection is being read.
    pub fn queue(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
    }

    /// Whether the peer is keeping up with what is sent.
    pub fn has_room(&self) -> bool {
        self.unsent.len() < UNSENT_LIMIT / 2
    }

    pub async fn next_line(&mut self) -> Result<String, Lost> {
        poll_fn(|context| self.poll_line(context)).await
    }

    /// Sends what is queued, and reads a line.
    pub fn poll_line(&mut self, context: &mut Context<'_>) -> Poll<Result<String, Lost>> {
        // After a failed write there may still be last words to read, so the read reports it.
        if let Poll::Ready(Err(_)) = self.poll_send(context) {
            self.unsent.clear();
        }
        if self.unsent.len() > UNSENT_LIMIT {
            return Poll::Ready(Err(Lost::Violation("what is sent is not being read".to_owned())));
        }
        let line = ready!(self.lines.poll_next_unpin(context)).ok_or(Lost::Closed)??;
        Poll::Ready(match line {
            line if line.cut => {
                Err(Lost::Violation(format!("a line was longer than {} bytes", self.lines.decoder().limit())))
            }
            line if !line.ended => Err(Lost::Closed),
            line => Ok(line.text),
        })
    }

    fn poll_send(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(self.lines.get_mut()).poll_write(context, &self.unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => self.unsent.advance(written),
            }
            self.unflushed = true;
        }
        if self.unflushed {
            ready!(Pin::new(self.lines.get_mut()).poll_flush(context))?;
            self.unflushed = false;
        }
        Poll::Ready(Ok(()))
    }

    /// Sends what is queued and lets the peer close first: a reset could destroy the last words.
    pub async fn close(mut self) {
        let closing = async {
            poll_fn(|context| self.poll_send(context)).await?;
            self.lines.get_mut().shutdown().await?;
            tokio::io::copy(self.lines.get_mut(), &mut tokio::io::sink()).await
        };
        let _gone_either_way = timeout(LONGEST_CLOSE, closing).await;
    }

    pub async fn refuse(mut self, text: String) {
        self.queue(&Message::Error { text }.encode());
        self.close().await;
    }
}

pub fn decode(line: &str) -> Result<Message, Lost> {
    Message::decode(line).map_err(|error| Lost::Violation(format!("a line is no message: {error}")))
}
