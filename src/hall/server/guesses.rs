//! How fast a roster's tokens can be guessed.
//!
//! Only short tokens are held back, so whoever guesses cannot keep out a class whose tokens the hall made.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::Instant;

use crate::net::lookup::Token;

/// The most wrong ones in a `PERIOD`, from everyone together.
const GUESS_LIMIT: u32 = 100;
const PERIOD: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Guesses {
    wrong: u32,
    /// The end of the period in which they came.
    until: Option<Instant>,
    /// The roster's tokens that have been proved in that period.
    forgiven: HashSet<Token>,
    has_warned: bool,
}

impl Guesses {
    /// Whether a client may learn that its token is right or wrong.
    pub fn allow(&mut self, is_short: bool, is_right: bool) -> bool {
        if self.until.is_some_and(|until| until <= Instant::now()) {
            *self = Self::default();
        }
        let is_allowed = !is_short || self.wrong < GUESS_LIMIT;
        if !is_allowed && !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "{GUESS_LIMIT} tokens were wrong or are not yet proved; clients with short ones must wait a moment"
            );
        } else if is_allowed && is_short && !is_right {
            self.until.get_or_insert_with(|| Instant::now() + PERIOD);
            self.wrong += 1;
        }
        is_allowed
    }

    /// Takes back the guess of a client that has gone on to prove `token`. That works once a period for
    /// each token, since an entrant could look up a guess and then prove its own token.
    pub fn forgive(&mut self, token: &Token) {
        if token.is_short && self.forgiven.insert(token.clone()) {
            self.wrong = self.wrong.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn each_period_allows_as_many_again() {
        let mut guesses = Guesses::default();
        for _ in 0..2 {
            assert_eq!((0..1000).filter(|_| guesses.allow(true, false)).count(), 100);
            tokio::time::advance(Duration::from_secs(9)).await;
            assert!(!guesses.allow(true, true));
            tokio::time::advance(Duration::from_secs(1)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_class_uses_up_no_guesses_and_one_token_buys_only_one() {
        let admitted = |token: fn(usize) -> String| {
            let mut guesses = Guesses::default();
            let admit = |&number: &usize| {
                guesses.allow(true, false).then(|| guesses.forgive(&Token::new(&token(number)))).is_some()
            };
            (0..1000).filter(admit).count()
        };
        assert_eq!((admitted(|number| number.to_string()), admitted(|_| "own".to_owned())), (1000, 101));
    }
}
