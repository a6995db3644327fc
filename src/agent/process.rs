//! A child process: one task watches over it, and a pipe talks to it.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::process::Stdio;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use futures::future::{MaybeDone, maybe_done};
use futures::{FutureExt, StreamExt};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::oneshot;
use tokio::time::{Instant, Sleep, sleep, sleep_until, timeout};
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::confine::{ProcessControl, Registered};
use super::connection::{AGENT_LINE_LIMIT, AgentError, STDERR_LIMIT};
use super::timeout::Pipe;
use crate::util::capped_log::CappedLog;
use crate::util::lines::LineCodec;
use crate::util::movable::Movable;
use crate::util::short_text::ShortText;
use crate::util::{lock, os};

/// How long an agent has to exit after its input is closed, and then after it is asked to stop.
const EXIT_WAITS: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(400)];
/// How long to wait for the exit after a pipe has closed, or for the last output after an exit.
const CLOSING_WAIT: Duration = Duration::from_millis(250);
/// Another thread may see an exit before this one has seen the last output. Any timer makes this thread look first.
const AFTER_EXIT: Duration = Duration::from_millis(1);
/// While an agent has input to read, the pause before the next look is this fraction of the wait so far.
const READ_POLLS: u32 = 64;
/// The shortest and the longest of those pauses.
const READ_PAUSES: [Duration; 2] = [Duration::from_micros(100), Duration::from_millis(20)];
/// A log is read at most this many times in this period, so an agent that floods it cannot keep the hall busy.
const LOG_READ_LIMIT: (u32, Duration) = (64, Duration::from_millis(10));

/// Kills the whole group however its owner ends, even by a panic or the runtime's shutdown.
struct ProcessGroup(Box<dyn ChildWrapper>, Registered);

impl ProcessGroup {
    async fn leader_exit(&mut self) -> Exit {
        let status = self.0.inner_mut().wait().await;
        self.1.set_leader(None);
        let is_success = status.as_ref().is_ok_and(|status| status.success());
        Exit { how: status.map_or_else(|error| format!("was lost: {error}"), os::describe_exit), is_success }
    }

    async fn stop_gently(&mut self) {
        if timeout(EXIT_WAITS[0], self.leader_exit()).await.is_err() {
            os::ask_to_stop(&*self.0);
            let _killed_next = timeout(EXIT_WAITS[1], self.leader_exit()).await;
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _already_gone = self.0.start_kill();
    }
}

#[derive(Clone)]
pub struct Exit {
    /// The words follow the process's name.
    pub how: String,
    pub is_success: bool,
}

/// What an agent has written besides its replies.
#[derive(Clone)]
pub struct Log {
    text: Arc<Mutex<CappedLog>>,
    /// Another log, which gets all that this one does.
    copy: Option<Box<Log>>,
    /// The standard error of its latest process, while that is being copied.
    stderr: Arc<Mutex<Weak<Mutex<ChildStderr>>>>,
}

impl Log {
    pub fn new() -> Self {
        Self::copied_to(None)
    }

    pub fn copied_to(other: Option<&Self>) -> Self {
        let text = Arc::new(Mutex::new(CappedLog::new(STDERR_LIMIT)));
        Self { text, copy: other.cloned().map(Box::new), stderr: Arc::default() }
    }

    pub fn push(&self, text: &(impl AsRef<[u8]> + ?Sized)) {
        lock(&self.text).push(text.as_ref());
        self.copy.iter().for_each(|copy| copy.push(text.as_ref()));
    }

    /// What it holds so far.
    pub fn text(&self) -> String {
        lock(&self.text).text()
    }

    pub async fn take(&self) -> String {
        // Lets the copying task read what the agent wrote just before its last reply.
        tokio::task::yield_now().await;
        // That task may be behind, and the end of a traceback must not be missing from its game.
        if let Some(stderr) = lock(&self.stderr).upgrade() {
            let stderr = lock(&stderr);
            self.push(&os::read_waiting(&stderr));
        }
        lock(&self.text).take()
    }

    async fn copy_from(self, stream: Arc<Mutex<impl AsyncRead + Unpin>>) {
        let (mut buffer, mut reads, mut began) = (Vec::new(), 0, Instant::now());
        while self.copy_once(&stream, &mut buffer).await.is_ok_and(|size| size > 0) {
            // Only an agent that has something to say gets a full-sized buffer.
            buffer.clear();
            buffer.reserve(64 * 1024);
            reads += 1;
            if reads == LOG_READ_LIMIT.0 {
                if began.elapsed() < LOG_READ_LIMIT.1 {
                    sleep_until(began + LOG_READ_LIMIT.1).await;
                }
                (reads, began) = (0, Instant::now());
            }
            tokio::task::yield_now().await;
        }
    }

    /// The stream stays locked until what was read is in the log, so that `take` keeps the order.
    async fn copy_once(
        &self,
        stream: &Mutex<impl AsyncRead + Unpin>,
        buffer: &mut Vec<u8>,
    ) -> io::Result<usize> {
        poll_fn(|context| {
            let mut stream = lock(stream);
            let read = pin!(stream.read_buf(buffer)).poll(context);
            read.map_ok(|size| {
                self.push(buffer);
                size
            })
        })
        .await
    }
}

/// A handle on a running process and its descendants. Dropping it stops them all.
pub struct Child {
    pub process_control: ProcessControl,
    pub log: Log,
    /// Looked at during every wait for a line, which is cheapest with this kind of channel.
    exit: MaybeDone<oneshot::Receiver<Exit>>,
    after_exit: Option<Pin<Box<Sleep>>>,
    is_gone: CancellationToken,
    _stop_when_dropped: oneshot::Sender<()>,
}

impl Child {
    /// Starts a process whose standard error is logged, and returns its other two streams.
    pub fn spawn(
        mut command: Command,
        log: &Log,
        tasks: &TaskTracker,
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let registered = Registered::new(&mut command);
        let mut command = CommandWrap::from(command);
        os::confine(&mut command);
        let child = command.spawn()?;
        registered.set_leader(child.id());
        let process_control = ProcessControl::new(&registered);
        let mut group = ProcessGroup(child, registered);
        let streams = (group.0.stdin().take(), group.0.stdout().take(), group.0.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = streams else {
            return Err(io::Error::other("its pipes are missing"));
        };
        let ((exited, exit), is_gone) = (oneshot::channel(), CancellationToken::new());
        let gone_when_dropped = is_gone.clone().drop_guard();
        let (_stop_when_dropped, stop) = oneshot::channel();
        let stderr = Arc::new(Mutex::new(stderr));
        *lock(&log.stderr) = Arc::downgrade(&stderr);
        let mut logging = tokio::spawn(log.clone().copy_from(stderr));
        tasks.spawn(async move {
            tokio::select! {
                how = group.leader_exit() => {
                    drop(group);
                    let _a_daemon_may_hold_the_pipe = timeout(CLOSING_WAIT, &mut logging).await;
                    let _unless_dropped = exited.send(how);
                }
                _ = stop => group.stop_gently().await,
            }
            logging.abort();
            drop(gone_when_dropped);
        });
        let (log, exit) = (log.clone(), maybe_done(exit));
        Ok((
            Self { process_control, log, exit, after_exit: None, is_gone, _stop_when_dropped },
            stdin,
            stdout,
        ))
    }

    pub async fn exit(&mut self) -> Exit {
        (&mut self.exit).await;
        self.after_exit.get_or_insert_with(|| Box::pin(sleep(AFTER_EXIT))).await;
        let exit = Pin::new(&mut self.exit).output_mut().and_then(|exit| exit.clone().ok());
        exit.unwrap_or_else(|| Exit { how: "was stopped".to_owned(), is_success: false })
    }

    pub async fn exited(&mut self) -> AgentError {
        let Exit { how, .. } = self.exit().await;
        AgentError::Exited(
            self.process_control.excess().map_or(how.clone(), |excess| format!("{excess}, and {how}")),
        )
    }

    /// Explains a closed stream by the exit that usually follows it, or else by `symptom`.
    pub async fn explain(&mut self, symptom: &str) -> AgentError {
        // Without the box, this would enlarge the future of every line that is sent and received.
        Box::pin(timeout(2 * CLOSING_WAIT, self.exited()))
            .await
            .unwrap_or_else(|_| AgentError::Exited(symptom.to_owned()))
    }

    /// Adds a stream to the log, for as long as the process lives.
    pub fn log_too(&self, stream: ChildStdout) {
        let stream = Arc::new(Mutex::new(stream));
        let (copying, is_gone) = (self.log.clone().copy_from(stream), self.is_gone.clone());
        tokio::spawn(async move {
            tokio::select! { biased; () = copying => {}, () = is_gone.cancelled() => {} }
        });
    }
}

/// An agent on standard input and output.
pub struct ProcessPipe {
    stdin: ChildStdin,
    stdout: FramedRead<Movable<ChildStdout>, LineCodec>,
    child: Child,
    outgoing: Vec<u8>,
    /// Dropped when the agent first reads or writes, to let the next process start.
    starting: Option<oneshot::Sender<()>>,
}

impl ProcessPipe {
    pub fn new(
        (child, stdin, stdout): (Child, ChildStdin, ChildStdout),
        starting: oneshot::Sender<()>,
    ) -> Self {
        let stdout = FramedRead::new(Movable::new(stdout, os::reopen_pipe), LineCodec::new(AGENT_LINE_LIMIT));
        Self { stdin, stdout, child, outgoing: Vec::new(), starting: Some(starting) }
    }
}

impl Pipe for ProcessPipe {
    async fn send(&mut self, text: &str) -> Result<(), AgentError> {
        self.outgoing.extend_from_slice(text.as_bytes());
        self.outgoing.push(b'\n');
        let written = self.stdin.write_all(&self.outgoing).await;
        self.outgoing.clear();
        self.outgoing.shrink_to(AGENT_LINE_LIMIT);
        match written {
            Ok(()) => Ok(()),
            Err(_) => Err(self.child.explain("closed its standard input").await),
        }
    }

    async fn receive(&mut self) -> Result<ShortText, AgentError> {
        let line = tokio::select! {
            biased;
            line = self.stdout.next() => line,
            exit = self.child.exited() => return Err(exit),
        };
        self.starting = None;
        let Some(Ok(line)) = line else { return Err(self.child.explain("closed its standard output").await) };
        // GTP ends each reply with a blank line, which is not worth a call of its own.
        if self.stdout.read_buffer()[..] == *b"\n" {
            self.stdout.read_buffer_mut().clear();
        }
        Ok(line.text().into())
    }

    fn needs_a_read(&self) -> bool {
        self.stdout.read_buffer().is_empty()
    }

    async fn ready(&mut self) -> Result<(), AgentError> {
        // No event tells that a pipe has emptied, so this polls. It is used only between games.
        let began = Instant::now();
        while os::has_unread_input(&self.stdin) {
            let pause = (began.elapsed() / READ_POLLS).clamp(READ_PAUSES[0], READ_PAUSES[1]);
            tokio::select! { () = sleep(pause) => {}, exit = self.child.exited() => return Err(exit) }
        }
        self.starting = None;
        Ok(())
    }

    fn send_last_line(&mut self, text: &str) {
        let _its_input_is_closed_next = self.stdin.write(format!("{text}\n").as_bytes()).now_or_never();
    }

    fn unfinished_line(&self) -> Option<String> {
        let rest = self.stdout.read_buffer();
        (!rest.is_empty() && !rest.contains(&b'\n')).then(|| String::from_utf8_lossy(rest).into_owned())
    }

    fn process_control(&mut self) -> Option<&mut ProcessControl> {
        Some(&mut self.child.process_control)
    }

    async fn take_stderr(&mut self) -> String {
        self.child.log.take().await
    }
}
