//! A socket or a pipe that follows its reader from thread to thread.
//!
//! A stream is watched by the runtime that opened it. If its reader were on another thread, each line would wake both,
//! and a reply that had arrived could be seen later than the timer that ends the wait for it.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread::{ThreadId, current};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

thread_local!(static THIS_THREAD: ThreadId = current().id());

pub struct Movable<S> {
    stream: S,
    thread: ThreadId,
    /// Gives the same stream, watched by the current runtime. If it fails, the old runtime goes on watching.
    reopen: fn(&S) -> Option<S>,
}

impl<S> Movable<S> {
    pub fn new(stream: S, reopen: fn(&S) -> Option<S>) -> Self {
        Self { stream, thread: current().id(), reopen }
    }

    #[cold]
    fn move_here(&mut self, context: &Context<'_>) {
        self.thread = current().id();
        if let Some(stream) = (self.reopen)(&self.stream) {
            self.stream = stream;
            // The old stream has taken the task's wakers with it.
            context.waker().wake_by_ref();
        }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Movable<S> {
    /// It moves only once all has been read that the old runtime knows of, since the new one knows of nothing at first.
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if read.is_pending() && THIS_THREAD.with(|thread| *thread != self.thread) {
            self.move_here(context);
        }
        read
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Movable<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use futures::FutureExt;
    use tokio::io::AsyncReadExt;
    use tokio::net::TcpStream;
    use tokio::runtime::Builder;

    use super::*;
    use crate::util::os;

    #[test]
    fn a_socket_is_read_on_another_thread_while_the_one_that_opened_it_stands_still() {
        let [first, second] = [(); 2].map(|()| Builder::new_current_thread().enable_all().build().unwrap());
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let stream = first.block_on(TcpStream::connect(listener.local_addr().unwrap())).unwrap();
        let mut far = listener.accept().unwrap().0;
        far.write_all(b"a").unwrap();
        first.block_on(stream.readable()).unwrap();
        let mut near = Movable::new(stream, os::reopen_socket);
        let read = async move {
            assert_eq!(near.read_u8().now_or_never().unwrap().unwrap(), b'a');
            assert!(near.read_u8().now_or_never().is_none());
            far.write_all(b"b").unwrap();
            tokio::time::timeout(Duration::from_secs(60), near.read_u8()).await.unwrap().unwrap()
        };
        assert_eq!(std::thread::spawn(move || second.block_on(read)).join().unwrap(), b'b');
    }
}
