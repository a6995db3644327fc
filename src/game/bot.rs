//! Built-in players. A bot speaks its game's protocol like any agent, so it knows no more than one.

use std::time::Duration;

pub trait Bot: Send + Sync {
    /// Takes what an agent would be sent, without its last line end. This must be quick.
    fn hear(&mut self, text: &str) -> Response;

    /// Works out the reply that `Response::Think` promised.
    fn think(&mut self, timer: &dyn Timer) -> String;
}

#[derive(Debug, PartialEq, Eq)]
pub enum Response {
    Silence,
    Say(String),
    /// The reply takes work: call `think`, on a thread that may block.
    Think,
}

/// Bots read no clock themselves, so that tests can control their time.
pub trait Timer: Sync {
    /// The time since the bot was asked. It jumps to `Duration::MAX` once the reply is not wanted.
    fn spent(&self) -> Duration;
}

/// A timer that always shows the same time.
impl Timer for Duration {
    fn spent(&self) -> Duration {
        *self
    }
}
