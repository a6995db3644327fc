//! What all games share: the traits for rules, protocols, drawings and bots, and seats, results and clocks.

mod agent_settings;
pub mod book;
pub mod bot;
mod bot_spec;
pub mod clock;
mod cost;
mod deal;
mod drawing;
mod ending;
mod estimate;
pub mod opening;
mod options;
pub mod protocol;
pub mod referee_program;
mod result;
mod rules;
mod scoring;
mod seat;
mod seat_view;
mod setup;

pub use self::agent_settings::AgentSettings;
pub use self::bot_spec::{BotSpec, BotType};
pub use self::cost::Cost;
pub use self::deal::Deal;
pub use self::drawing::{Drawing, Viewer};
pub use self::ending::{Cause, Ending, Tally};
pub use self::estimate::{Estimate, Score};
pub use self::opening::{BookError, Books, Opening};
pub use self::options::{Options, OptionsReader, Purpose, SetupContext};
pub use self::referee_program::{Greeting, RefereedByProgram};
pub use self::result::{Exit, Finish, Outcome, Reason, SeatResult, places};
pub use self::rules::{Game, Length, Rules, Ruling, Status};
pub use self::scoring::Scoring;
pub use self::seat::Seat;
pub use self::seat_view::{Knowledge, SeatView};
pub use self::setup::{Files, Hints, ReadBytes, Setup};
