//! Runs games and events: the referee of one game, the runner of an event, the server, and `check`.
pub mod check;
pub mod event;
pub mod live_games;
pub mod metrics;
pub mod referee;
pub mod server;
