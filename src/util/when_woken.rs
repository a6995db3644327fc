//! Spares a busy task from polling, each time that it wakes, something that is seldom ready.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

#[derive(Default)]
pub struct WhenWoken(Option<Arc<Signal>>);

struct Signal {
    is_waiting: AtomicBool,
    task: Waker,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.is_waiting.store(false, Ordering::SeqCst);
        self.task.wake_by_ref();
    }
}

impl WhenWoken {
    /// Calls `poll`, unless that was pending the last time and has not woken this task since.
    pub fn poll<T>(
        &mut self,
        context: &Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        self.0.take_if(|signal| !signal.task.will_wake(context.waker()));
        let new = || Arc::new(Signal { is_waiting: false.into(), task: context.waker().clone() });
        let signal = self.0.get_or_insert_with(new);
        if signal.is_waiting.load(Ordering::SeqCst) || signal.is_waiting.swap(true, Ordering::SeqCst) {
            return Poll::Pending;
        }
        let result = poll(&mut Context::from_waker(&signal.clone().into()));
        if result.is_ready() {
            signal.is_waiting.store(false, Ordering::SeqCst);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use super::*;

    #[tokio::test]
    async fn it_polls_again_only_after_a_wake_or_a_result() {
        let (sender, mut queue) = tokio::sync::mpsc::channel(4);
        let (mut when_woken, mut polls, mut heard) = (WhenWoken::default(), 0, Vec::new());
        for step in 0..10 {
            if step == 5 {
                [1, 2].into_iter().for_each(|number| sender.try_send(number).unwrap());
            }
            let once = poll_fn(|context| {
                Poll::Ready(when_woken.poll(context, |context| {
                    polls += 1;
                    queue.poll_recv(context)
                }))
            });
            if let Poll::Ready(number) = once.await {
                heard.extend(number);
            }
        }
        assert_eq!((polls, heard), (4, vec![1, 2]));
    }
}
