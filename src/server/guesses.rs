//! How fast a roster's tokens can be guessed.
//!
//! Only short tokens are held back, so whoever guesses cannot keep out a class whose tokens the hall made.

use std::time::Duration;

use tokio::time::Instant;

/// The most wrong ones in a `PERIOD`, from everyone together.
const GUESS_LIMIT: u32 = 100;
const PERIOD: Duration = Duration::from_secs(10);
/// A token of so many bytes is taken to be beyond guessing.
const SAFE_LENGTH: usize = 32;

#[derive(Default)]
pub struct Guesses {
    wrong: u32,
    /// The end of the period in which they came.
    until: Option<Instant>,
}

impl Guesses {
    /// Whether a client may learn that its `token` is right or wrong.
    pub fn allow(&mut self, token: &str, is_right: bool) -> bool {
        if self.until.take_if(|until| *until <= Instant::now()).is_some() {
            self.wrong = 0;
        }
        let (is_short, has_room) = (token.trim().len() < SAFE_LENGTH, self.wrong < GUESS_LIMIT);
        if is_short && has_room && !is_right {
            self.until.get_or_insert_with(|| Instant::now() + PERIOD);
            self.wrong += 1;
            if self.wrong == GUESS_LIMIT {
                tracing::warn!(
                    "{GUESS_LIMIT} wrong tokens have come; clients with short ones must wait a moment"
                );
            }
        }
        has_room || !is_short
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn each_period_allows_as_many_again() {
        let mut guesses = Guesses::default();
        for _ in 0..2 {
            assert_eq!((0..1000).filter(|_| guesses.allow("short", false)).count(), 100);
            tokio::time::advance(Duration::from_secs(9)).await;
            assert!(!guesses.allow("short", true));
            tokio::time::advance(Duration::from_secs(1)).await;
        }
    }
}
