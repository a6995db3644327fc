//! Fits an event to the number of files that this process may have open.

use crate::util::os::{MORE_FILES, open_file_limit};

/// The files kept for the store, the page, the logs, and an agent that is being started.
const OUR_OWN: usize = 32;
/// An agent takes three pipes, a handle on the process, and a socket or a control group.
const FOR_AN_AGENT: usize = 5;

/// How many local agents can run at once. Warns if that is too few for `playing` of them.
pub fn room_for_agents(playing: usize) -> usize {
    warn_if_short(playing * FOR_AN_AGENT, &format!("{playing} agents in play at once"));
    open_file_limit().saturating_sub(OUR_OWN) / FOR_AN_AGENT
}

pub fn expect_clients(clients: usize) {
    warn_if_short(clients, &format!("{clients} clients"));
}

fn warn_if_short(files: usize, users: &str) {
    let (needed, limit) = (OUR_OWN + files, open_file_limit());
    if needed > limit {
        tracing::warn!("{users} need up to {needed} open files, and the limit is {limit}; {MORE_FILES}");
    }
}
