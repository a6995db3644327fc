//! The threads. All search the same tree with one table, keeping out of each other's way, until one has finished.

use super::Solution;
use super::control::Round;
use super::grid::Grid;
use super::node::Node;
use super::search::Searcher;
use super::table::TranspositionTable;
use crate::games::crossword::engine::analysis::Crew;

/// Each has lists of its own, and more would only be in each other's way.
const THREAD_LIMIT: usize = 16;

pub struct Team<'a> {
    grid: Grid<'a>,
    searchers: Vec<Searcher<'a>>,
    table: TranspositionTable,
}

impl<'a> Team<'a> {
    /// It starts with one thread and a small table, which is all that most endgames need.
    pub fn new(grid: Grid<'a>) -> Self {
        Self { searchers: vec![Searcher::new(grid.clone())], grid, table: TranspositionTable::new() }
    }

    pub fn nodes(&self) -> u64 {
        self.searchers.iter().map(|searcher| searcher.nodes).sum()
    }

    /// Gives up if it is stopped, or when its count of nodes reaches the limit. The table keeps what has been
    /// found, so to begin again costs little.
    pub fn search(&mut self, root: &Node, crew: Crew<'_>, node_limit: u64) -> Option<Solution> {
        while self.nodes() < node_limit && !(crew.should_stop)() {
            if self.nodes() >= self.table.room() {
                self.table.grow();
                let threads = crew.threads.clamp(1, THREAD_LIMIT);
                self.searchers.resize_with(threads, || Searcher::new(self.grid.clone()));
            }
            if let Some(solution) = self.race(root, crew, node_limit.min(self.table.room())) {
                return Some(solution);
            }
        }
        None
    }

    fn race(&mut self, root: &Node, crew: Crew<'_>, node_limit: u64) -> Option<Solution> {
        let round = Round::new(&self.table, self.searchers.len() > 1, self.nodes(), node_limit, crew);
        let run = |searcher: &mut Searcher<'_>| searcher.solve(&round, root).inspect(|_| round.win());
        let (first, others) = self.searchers.split_first_mut()?;
        let (verdict, line) = std::thread::scope(|scope| {
            let others: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| run(other))).collect();
            others.into_iter().fold(run(first), |found, other| {
                found.or(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        let (gain, is_exact) = (verdict.value, verdict.is_proven);
        Some(Solution { gain, line, depth: root.depth.into(), nodes: self.nodes(), is_exact })
    }
}
