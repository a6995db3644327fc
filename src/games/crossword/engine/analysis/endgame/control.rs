//! The state that the threads share during one search.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::table::TranspositionTable;
use crate::games::crossword::engine::analysis::StopCheck;

pub struct SearchControl<'a> {
    pub table: &'a TranspositionTable,
    pub is_shared: bool,
    /// This includes the nodes of earlier searches.
    pub nodes: AtomicU64,
    pub node_limit: u64,
    pub is_finished: AtomicBool,
    pub should_stop: StopCheck<'a>,
}

impl SearchControl<'_> {
    /// One thread has finished, so the others can stop.
    pub fn finish(&self) {
        self.is_finished.store(true, Relaxed);
    }

    pub fn is_over_after(&self, more_nodes: u64) -> bool {
        self.nodes.fetch_add(more_nodes, Relaxed) + more_nodes >= self.node_limit
            || self.is_finished.load(Relaxed)
            || (self.should_stop)()
    }
}
