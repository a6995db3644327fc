//! One socket, as messages in and out.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::bytes::{Buf, Bytes, BytesMut};
use tokio_util::codec::FramedRead;

use super::noise::{FRAME_LIMIT, Noise};
use super::wire::{Handshake, Message};
use crate::util::lines::{Line, LineCodec};

/// The most bytes that may wait for a peer that does not read.
const UNSENT_LIMIT: usize = 4 << 20;
/// A shorter message is copied and not shared, so that short messages go out in one write.
const SHARED_FROM: usize = 4096;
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
    /// These buffers, which other connections may share, are sent before `unsent`.
    shared: VecDeque<Bytes>,
    unsent: BytesMut,
    unflushed: bool,
    is_encrypted: bool,
}

impl Connection {
    pub fn new(stream: impl Stream, line_limit: usize) -> Self {
        let lines =
            FramedRead::with_capacity(Box::new(stream) as Box<dyn Stream>, LineCodec::new(line_limit), 2048);
        Self {
            lines,
            shared: VecDeque::new(),
            unsent: BytesMut::new(),
            unflushed: false,
            is_encrypted: false,
        }
    }

    /// A connection on a stream that is encrypted already.
    pub fn over_tls(stream: impl Stream, line_limit: usize) -> Self {
        Self { is_encrypted: true, ..Self::new(stream, line_limit) }
    }

    pub fn is_encrypted(&self) -> bool {
        self.is_encrypted
    }

    /// Sends what is queued as it is, and encrypts all that follows. `noise` has finished its handshake.
    pub async fn encrypt(&mut self, noise: Noise) -> io::Result<()> {
        self.flush().await?;
        // Neither end sends before it has the other's answer, so any bytes here were injected by someone else.
        self.lines.read_buffer_mut().clear();
        let stream = std::mem::replace(self.lines.get_mut(), Box::new(tokio::io::empty()));
        *self.lines.get_mut() = Box::new(noise.wrap(stream)?);
        self.is_encrypted = true;
        Ok(())
    }

    pub async fn flush(&mut self) -> io::Result<()> {
        poll_fn(|context| self.poll_send(context)).await
    }

    /// Queues bytes. They go out while the connection is being read.
    pub fn queue(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
    }

    /// Queues bytes like `queue`, but does not copy a long message.
    pub fn share(&mut self, bytes: &Bytes) {
        if bytes.len() < SHARED_FROM {
            return self.queue(bytes);
        }
        let earlier = Some(self.unsent.split().freeze()).filter(|earlier| !earlier.is_empty());
        self.shared.extend(earlier.into_iter().chain([bytes.clone()]));
    }

    fn backlog(&self) -> usize {
        self.unsent.len() + self.shared.iter().map(Bytes::len).sum::<usize>()
    }

    /// Whether the peer is keeping up with what is sent.
    pub fn has_room(&self) -> bool {
        self.backlog() < UNSENT_LIMIT / 2
    }

    pub async fn next_line(&mut self) -> Result<String, Lost> {
        Ok(poll_fn(|context| self.poll_line(context)).await?.text().into_owned())
    }

    /// The server's answer to the client's first line.
    pub async fn next_answer(&mut self) -> Result<String, Lost> {
        match self.next_line().await? {
            // Our first line was slow to arrive, so the server sent the older client's `name` command.
            line if line == "name" => self.next_line().await,
            line => Ok(line),
        }
    }

    pub async fn next_handshake(&mut self) -> Result<Handshake, Lost> {
        let message = Handshake::decode(&self.next_line().await?);
        message.ok_or_else(|| Lost::Violation("expected a message of the handshake".to_owned()))
    }

    /// Sends what is queued, and reads a line.
    pub fn poll_line(&mut self, context: &mut Context<'_>) -> Poll<Result<Line, Lost>> {
        // After a failed write there may still be a last message to read, so the read reports the failure.
        if let Poll::Ready(Err(_)) = self.poll_send(context) {
            self.shared.clear();
            self.unsent.clear();
        }
        if self.backlog() > UNSENT_LIMIT {
            return Poll::Ready(Err(Lost::Violation("what is sent is not being read".to_owned())));
        }
        let line = ready!(self.lines.poll_next_unpin(context)).ok_or(Lost::Closed)??;
        Poll::Ready(match line {
            line if line.cut => {
                Err(Lost::Violation(format!("a line was longer than {} bytes", self.lines.decoder().limit())))
            }
            line if !line.ended => Err(Lost::Closed),
            line => Ok(line),
        })
    }

    fn poll_send(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.shared.is_empty() || !self.unsent.is_empty() {
            let next: &mut dyn Buf = match self.shared.front_mut() {
                Some(shared) => shared,
                None => &mut self.unsent,
            };
            // An encrypted stream copies all that it is given, so a long message goes to it in parts.
            let part = &next.chunk()[..next.remaining().min(FRAME_LIMIT)];
            match ready!(Pin::new(self.lines.get_mut()).poll_write(context, part))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => next.advance(written),
            }
            self.shared.pop_front_if(|shared| shared.is_empty());
            self.unflushed = true;
        }
        if self.unflushed {
            ready!(Pin::new(self.lines.get_mut()).poll_flush(context))?;
            self.unflushed = false;
        }
        Poll::Ready(Ok(()))
    }

    /// Sends what is queued and lets the peer close first, because a TCP reset could discard the last message.
    pub async fn close(mut self) {
        let closing = async {
            self.flush().await?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn shared_and_copied_lines_arrive_whole_and_in_order_through_a_narrow_stream() {
        let (near, far) = tokio::io::duplex(100);
        let [mut near, mut far] = [near, far].map(|stream| Connection::new(stream, 1 << 20));
        let lines =
            [1, SHARED_FROM, 3 * SHARED_FROM, 2, 3, SHARED_FROM + 1, 4].map(|length| "x".repeat(length));
        lines.iter().for_each(|line| near.share(&format!("{line}\n").into()));
        for line in lines {
            tokio::select! {
                _ = near.next_line() => panic!("nothing was sent this way"),
                heard = far.next_line() => assert_eq!(heard.unwrap(), line),
            }
        }
    }
}
