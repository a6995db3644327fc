//! One thread's principal-variation search. Values are the mover's gain from a position on, so they do not depend
//! on the way to it.

use std::cmp::Reverse;

use super::NONE;
use super::control::Round;
use super::grid::{Grid, LINES, Play};
use super::lists::{List, Lists};
use super::node::{CorrectedResult, Node, Window};
use super::ordering::{Candidate, Sorter};
use super::table::{Entry, Hint, PROVEN};
use crate::games::crossword::engine::lexicon::ones;
use crate::games::crossword::engine::{Action, Move, POINT};

/// How many nodes pass between two questions whether to stop.
const POLL: u64 = 32;
/// With fewer tiles left, a position is too little work to keep other threads away from.
const SHARED_TILES: u32 = 6;

pub struct Searcher<'a> {
    grid: Grid<'a>,
    lists: Lists,
    sorter: Sorter,
    /// The numbers of the lines that the layout has.
    lines: Vec<usize>,
    own: Vec<(usize, List)>,
    spare: Vec<Vec<Candidate>>,

    pub nodes: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(grid: Grid<'a>) -> Self {
        Self {
            lines: (0..LINES).filter(|&line| grid.open[line] != 0).collect(),
            grid,
            lists: Lists::new(),
            sorter: Sorter::new(),
            own: Vec::new(),
            spare: Vec::new(),

            nodes: 0,
        }
    }

    /// The value and the best line, unless the round ends first.
    pub fn solve(&mut self, round: &Round<'_>, root: &Node) -> Option<(CorrectedResult, Vec<Move>)> {
        let mut line = Some(Vec::new());
        let verdict = self.search(round, root, &Play::default(), [NONE, -NONE], &mut line)?;
        Some((verdict, self.moves(&mut line?)))
    }

    /// Of a line that is given backwards.
    fn moves(&mut self, line: &mut Vec<Play>) -> Vec<Move> {
        let Some(play) = line.pop() else { return Vec::new() };
        let (mark, mut first) = (self.grid.lay(&play), Move::PASS);
        if play.used != 0 {
            let action = Action::Place(self.grid.placement(&play));
            first = Move { action, score: play.score, equity: play.score.saturating_mul(POINT) };
        }
        let moves = [first].into_iter().chain(self.moves(line)).collect();
        self.grid.take_back(&play, mark);
        moves
    }

    /// Searches the node that `last` leads to, and fills in the `line` if there is one. The play is laid only if
    /// the table does not have the answer.
    fn search(
        &mut self,
        round: &Round<'_>,
        node: &Node,
        last: &Play,
        [alpha, beta]: [i32; 2],
        line: &mut Option<Vec<Play>>,
    ) -> Option<CorrectedResult> {
        if node.depth == 0 {
            return Some(CorrectedResult { value: self.standstill(node), is_proven: false });
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) && round.is_over_after(POLL) {
            return None;
        }
        let (key, mut hint) = (node.key(), Hint::NONE);
        if let Some(Entry { value, is_floor, is_ceiling, depth, best }) = round.table.get(key) {
            let is_enough = is_floor && value >= beta || is_ceiling && value <= alpha;
            if is_enough && depth >= node.depth && line.is_none() {
                return Some(CorrectedResult { value, is_proven: depth == PROVEN });
            }
            hint = best;
        }
        let best = CorrectedResult { value: NONE, is_proven: true };
        let mut window = Window { alpha, beta, best, hint, has_searched: false, line: line.take() };
        let mark = self.grid.lay(last);
        let finished = self.expand(round, node, &mut window);
        self.grid.take_back(last, mark);
        finished?;
        let Window { best: CorrectedResult { value, is_proven }, hint: best, .. } = window;
        let depth = if is_proven { PROVEN } else { node.depth };
        round.table.put(key, Entry { value, is_floor: value > alpha, is_ceiling: value < beta, depth, best });
        *line = window.line;
        Some(window.best)
    }

    /// What the mover gains if the game ends with no more plays. It also stands for a line cut off at the horizon.
    fn standstill(&self, node: &Node) -> i32 {
        let value = |player: usize| self.grid.hands[player].value(node.racks[player]);
        value(1 - node.mover) - value(node.mover)
    }

    fn expand(&mut self, round: &Round<'_>, node: &Node, window: &mut Window) -> Option<()> {
        let (first, pass) = (window.hint, Play::default());
        let ending = CorrectedResult { value: self.standstill(node), is_proven: true };
        if node.pass_ends && window.take(ending, &pass, Hint::NONE, None) {
            return Some(());
        }
        self.lists.make_room();
        // What was best before is likely to settle the node again, with no need to list the rest.
        if let Some(play) = self.recall(node, first) {
            let (verdict, line) = self.try_play(round, &node.after(&play), &play, window)?;
            window.has_searched = true;
            if window.take(verdict, &play, first, line) {
                return Some(());
            }
        }

        if self.go_out(node, window) {
            return Some(());
        }
        if node.depth == 1 && window.line.is_none() {
            self.estimate(node, window);
            return Some(());
        }
        let mut candidates = self.spare.pop().unwrap_or_default();
        self.sorter.look_ahead(&self.grid, &mut self.lists, &self.lines, node);
        let rest = self.sorter.list(&self.grid, &self.lists, &self.own, node, window.alpha, &mut candidates);
        window.best.value = window.best.value.max(rest);
        if window.has_searched {
            candidates.retain(|candidate| candidate.hint != first);
        }
        let finished = self.try_each(round, node, window, &mut candidates);
        candidates.clear();
        self.spare.push(candidates);
        finished
    }

    fn recall(&mut self, node: &Node, hint: Hint) -> Option<Play> {
        if hint.line() >= LINES {
            return (hint == Hint::PASS && !node.pass_ends).then(Play::default);
        }
        let list = self.lists.get(&self.grid, node.mover, node.racks[node.mover], hint.line());
        self.lists.split(&list).1.get(hint.place()).copied()
    }

    /// The last ply needs only the best merit of each line.
    fn estimate(&self, node: &Node, window: &mut Window) {
        let merit = self.own.iter().map(|(_, list)| list.merit).max().unwrap_or(NONE);
        if merit > NONE || !node.pass_ends {
            let value = window.best.value.max(self.standstill(node) + merit.max(0));
            window.best = CorrectedResult { value, is_proven: false };
        }
    }

    /// Gathers the mover's lists, unless a play that goes out settles the node first.
    fn go_out(&mut self, node: &Node, window: &mut Window) -> bool {
        let (mover, rack) = (node.mover, node.racks[node.mover]);
        let bonus = 2 * self.grid.hands[1 - mover].value(node.racks[1 - mover]);
        let mut settles = |lists: &Lists, list: &List| {
            let verdict = CorrectedResult { value: list.best_out + bonus, is_proven: true };
            list.best_out > NONE && window.take(verdict, &lists.all(list)[0], Hint::NONE, None)
        };
        self.own.clear();
        // The lists that are known come first, since they may spare making the others.
        let mut unknown = 0u64;
        for &line in &self.lines {
            match self.lists.known(&self.grid, mover, rack, line) {
                Some(list) if settles(&self.lists, list) => return true,
                Some(list) if list.merit > NONE => self.own.push((line, *list)),
                Some(_) => {}
                None => unknown |= 1 << line,
            }
        }
        ones(unknown).any(|line| {
            let list = self.lists.get(&self.grid, mover, rack, line);
            self.own.push((line, list));
            settles(&self.lists, &list)
        })
    }

    fn try_each(
        &mut self,
        round: &Round<'_>,
        node: &Node,
        window: &mut Window,
        candidates: &mut Vec<Candidate>,
    ) -> Option<()> {
        // Most nodes are settled by their first play, so the rest are not sorted until that has failed.
        if let Some(best) = (0..candidates.len()).max_by_key(|&at| candidates[at].promise) {
            candidates.swap(0, best);
        }
        let (fresh, mut next) = (candidates.len(), 0);
        while next < candidates.len() {
            if next == 1 {
                candidates[1..].sort_unstable_by_key(|candidate| Reverse(candidate.promise));
            }
            let candidate @ Candidate { play, hint, ceiling, .. } = candidates[next];
            next += 1;
            if ceiling <= window.alpha {
                window.best.value = window.best.value.max(ceiling);
                continue;
            }
            let child = node.after(&play);
            let is_shared =
                round.is_shared && window.has_searched && child.depth > 1 && child.tiles() >= SHARED_TILES;
            if is_shared && next <= fresh && round.table.is_busy(child.key()) {
                // Another thread is at it, and will have the answer in the table by the time that this one is back.
                candidates.push(candidate);
                continue;
            }
            is_shared.then(|| round.table.set_busy(child.key(), true));
            let tried = self.try_play(round, &child, &play, window);
            is_shared.then(|| round.table.set_busy(child.key(), false));
            let (verdict, line) = tried?;
            window.has_searched = true;
            let is_settled = window.take(verdict, &play, hint, line);
            self.sorter.learn(node, &play, is_settled);
            if is_settled {
                break;
            }
        }
        Some(())
    }

    fn try_play(
        &mut self,
        round: &Round<'_>,
        child: &Node,
        play: &Play,
        window: &Window,
    ) -> Option<(CorrectedResult, Option<Vec<Play>>)> {
        let mut ask = |beta: i32, mut line| {
            let reply =
                self.search(round, child, play, [play.score - beta, play.score - window.alpha], &mut line)?;
            Some((CorrectedResult { value: play.score - reply.value, ..reply }, line))
        };
        if window.line.is_none() || window.has_searched {
            let scouted = ask(window.alpha + 1, None)?;
            if window.line.is_none() || scouted.0.value <= window.alpha {
                return Some(scouted);
            }
        }
        ask(window.beta, Some(Vec::new()))
    }
}
