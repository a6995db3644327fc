//! Small tools that know nothing about games or tournaments.

pub mod capped_log;
#[cfg(feature = "server")]
pub mod csv_table;
pub mod exit;
pub mod fast_random;
pub mod files;
#[cfg(all(test, feature = "server"))]
pub mod fuzz;
pub mod hall_clock;
pub mod in_range;
pub mod lines;
pub mod movable;
pub mod os;
pub mod random;
pub mod resource_usage;
pub mod short_text;
pub mod text;
#[cfg(feature = "server")]
pub mod text_table;
#[cfg(feature = "server")]
pub mod threads;
pub mod when_woken;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents stay usable even if a holder has panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 128 bits from the system's source of randomness, in hexadecimal.
pub fn secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

/// The SHA-256 hash of `bytes`, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

/// Whether the user or the terminal has asked for no colour and no redrawing.
pub fn wants_plain_text() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}
