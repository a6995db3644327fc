//! Runs the search on several threads. They search the same tree with one table, until one of them finishes.

use super::Solution;
use super::control::SearchControl;
use super::grid::Grid;
use super::node::Node;
use super::search::Searcher;
use super::table::TranspositionTable;
use crate::games::crossword::engine::analysis::{Workers, join};

/// Each thread has its own move lists, and more threads than this would only repeat each other's work.
const THREAD_LIMIT: usize = 16;

pub struct Solver<'a> {
    grid: Grid<'a>,
    searchers: Vec<Searcher<'a>>,
    table: TranspositionTable,
}

impl<'a> Solver<'a> {
    /// It starts with one thread and a small table, which is all that most endgames need.
    pub fn new(grid: Grid<'a>) -> Self {
        Self { searchers: vec![Searcher::new(grid.clone())], grid, table: TranspositionTable::new() }
    }

    pub fn nodes(&self) -> u64 {
        self.searchers.iter().map(|searcher| searcher.nodes).sum()
    }

    /// Returns `None` if it is stopped or reaches the node limit. The table is kept, so starting again costs little.
    pub fn search(&mut self, root: &Node, workers: Workers<'_>, node_limit: u64) -> Option<Solution> {
        while self.nodes() < node_limit && !(workers.should_stop)() {
            if self.nodes() >= self.table.capacity() {
                self.table.grow();
                let threads = workers.threads.clamp(1, THREAD_LIMIT);
                self.searchers.resize_with(threads, || Searcher::new(self.grid.clone()));
            }
            if let Some(solution) = self.run_threads(root, workers, node_limit.min(self.table.capacity())) {
                return Some(solution);
            }
        }
        None
    }

    fn run_threads(&mut self, root: &Node, workers: Workers<'_>, node_limit: u64) -> Option<Solution> {
        let control = SearchControl {
            table: &self.table,
            is_shared: self.searchers.len() > 1,
            nodes: self.nodes().into(),
            node_limit,
            is_finished: false.into(),
            should_stop: workers.should_stop,
        };
        let run = |searcher: &mut Searcher<'_>| searcher.solve(&control, root).inspect(|_| control.finish());
        let (first, others) = self.searchers.split_first_mut()?;
        let (evaluation, line) = std::thread::scope(|scope| {
            let others: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| run(other))).collect();
            others.into_iter().fold(run(first), |found, other| found.or(join(other)))
        })?;
        let (gain, is_exact) = (evaluation.value, evaluation.is_proven);
        Some(Solution { gain, line, depth: root.depth.into(), nodes: self.nodes(), is_exact })
    }
}
