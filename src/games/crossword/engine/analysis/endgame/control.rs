//! What the threads have in common while they run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::table::TranspositionTable;
use crate::games::crossword::engine::analysis::Crew;

pub struct Round<'a> {
    pub table: &'a TranspositionTable,
    pub is_shared: bool,
    nodes: AtomicU64,
    node_limit: u64,
    is_won: AtomicBool,
    should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Round<'a> {
    /// `nodes` have been searched in earlier rounds.
    pub fn new(
        table: &'a TranspositionTable,
        is_shared: bool,
        nodes: u64,
        node_limit: u64,
        crew: Crew<'a>,
    ) -> Self {
        let (nodes, is_won, should_stop) = (nodes.into(), false.into(), crew.should_stop);
        Self { table, is_shared, nodes, node_limit, is_won, should_stop }
    }

    /// One thread has finished, so the others can stop.
    pub fn win(&self) {
        self.is_won.store(true, Relaxed);
    }

    pub fn is_over_after(&self, more_nodes: u64) -> bool {
        self.nodes.fetch_add(more_nodes, Relaxed) + more_nodes >= self.node_limit
            || self.is_won.load(Relaxed)
            || (self.should_stop)()
    }
}
