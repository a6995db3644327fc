//! The two command lines, and what they share: logs, the runtime and exit statuses.

mod abbreviations;
mod client;
#[cfg(feature = "server")]
mod commands;
mod help;
#[cfg(feature = "server")]
mod shared;
mod starter;

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Args, Parser, ValueEnum};
use tracing::level_filters::LevelFilter;

pub use self::client::main as client_main;
#[cfg(feature = "server")]
pub use self::commands::main as hall_main;
use crate::agent::ChangedPrograms;
use crate::net::relay::UnusableAgent;
use crate::util::exit::{UsageError, print_error};

#[derive(Args)]
#[command(next_help_heading = "Logs")]
struct LogArgs {
    /// The form of the logs on standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// How much is logged: off, error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    fn start(&self) {
        let colour = std::io::stderr().is_terminal() && !crate::util::wants_plain_text();
        #[cfg(feature = "server")]
        let writer = || crate::report::LogWriter;
        #[cfg(not(feature = "server"))]
        let writer = std::io::stderr;
        let logs = tracing_subscriber::fmt()
            .with_writer(writer)
            .log_internal_errors(false)
            .with_max_level(self.log_level)
            .with_target(false);
        match self.log_format {
            LogFormat::Text => logs.with_ansi(colour).init(),
            LogFormat::Json => logs.json().flatten_event(true).init(),
        }
    }
}

/// Reads the command line. A wrong value gets one line, without the usage that clap would add.
fn parse<T: Parser>() -> T {
    let flags = abbreviations::with_abbreviations(T::command()).try_get_matches();
    let read =
        |mut flags| T::from_arg_matches_mut(&mut flags).map_err(|error| error.format(&mut T::command()));
    flags.and_then(read).unwrap_or_else(|error| {
        match error.kind() {
            ErrorKind::DisplayHelp => help::show(T::command()),
            ErrorKind::ValueValidation => {}
            _ => error.exit(),
        }
        print_error(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "));
        std::process::exit(2)
    })
}

/// An error with its causes, except those that repeat the text before them.
fn explain(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |said, cause| {
        if said.ends_with(&cause) { said } else { format!("{said}: {cause}") }
    })
}

/// Runs a command to its exit status.
///
/// A move is a few system calls, and handing it between threads would cost more than making it. So the runtime has one
/// thread, and under load `util::threads` gives whole games to others.
fn run(command: impl Future<Output = Result<ExitCode>>) -> ExitCode {
    crate::util::os::raise_open_file_limit();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(command);
        #[cfg(feature = "server")]
        crate::util::threads::stop_all();
        // Drops every task, which kills what is left of the agents, but does not wait for a
        // thread that is reading the terminal.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        result
    });
    result.unwrap_or_else(|error| {
        print_error(&explain(&error));
        let is_bad_input =
            error.is::<UsageError>() || error.is::<UnusableAgent>() || error.is::<ChangedPrograms>();
        ExitCode::from(if is_bad_input { 2 } else { 1 })
    })
}
