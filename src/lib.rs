//! Matchhall is a tournament server for game-playing programs.
//!
//! This library is the body of two programs, `matchhall` and `matchhall-client`. Their command
//! lines, JSON output and line protocol are the interface; docs/architecture.md maps the inside.

// The client shares modules with the server, and uses only a part of them.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

// Ground floor first: each module imports only from lower floors, which come earlier in this list.
mod base;
mod os;

#[cfg(feature = "server")]
mod crossword;

mod clock;
mod format;
mod games;

mod dialects;

mod wire;

mod bots;
#[cfg(feature = "server")]
mod tournament;

#[cfg(feature = "server")]
mod notations;

mod catalog;
mod pulse;

#[cfg(feature = "server")]
mod gallery;
mod link;
#[cfg(feature = "server")]
mod metrics;

mod agent;
mod net;
#[cfg(feature = "server")]
mod store;

#[cfg(feature = "server")]
mod referee;
mod relay;

#[cfg(feature = "server")]
mod director;
#[cfg(feature = "server")]
mod examiner;

#[cfg(feature = "server")]
mod report;
#[cfg(feature = "server")]
mod server;

#[cfg(feature = "server")]
mod web;

mod cli;
#[cfg(all(test, feature = "server"))]
mod fuzz;

pub use cli::client_main;
#[cfg(feature = "server")]
pub use cli::hall_main;
