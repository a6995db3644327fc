//! One thread's principal-variation search. Values are the mover's gain from a position on, so they do not depend
//! on the way to it.

use std::cmp::Reverse;

use super::NONE;
use super::control::SearchControl;
use super::grid::{Grid, LINES, Play};
use super::lists::{MoveList, MoveListCache};
use super::node::{Evaluation, Node, NodeState};
use super::ordering::{Candidate, MoveOrderer};
use super::table::{Entry, HashMove, PROVEN};
use crate::games::crossword::engine::lexicon::set_bits;
use crate::games::crossword::engine::{Action, Move, POINT};

/// The search checks whether it must stop once in this many nodes.
const POLL: u64 = 32;
/// A position with fewer tiles is too little work to be worth marking as busy for other threads.
const SHARED_TILES: u32 = 6;

pub struct Searcher<'a> {
    grid: Grid<'a>,
    lists: MoveListCache,
    orderer: MoveOrderer,
    /// The numbers of the lines that the layout has.
    lines: Vec<usize>,
    own: Vec<(usize, MoveList)>,
    spare: Vec<Vec<Candidate>>,

    pub nodes: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(grid: Grid<'a>) -> Self {
        Self {
            lines: (0..LINES).filter(|&line| grid.open[line] != 0).collect(),
            grid,
            lists: MoveListCache::new(),
            orderer: MoveOrderer::new(),
            own: Vec::new(),
            spare: Vec::new(),

            nodes: 0,
        }
    }

    /// Returns the value and the best line, or `None` if the search is stopped first.
    pub fn solve(&mut self, control: &SearchControl<'_>, root: &Node) -> Option<(Evaluation, Vec<Move>)> {
        let mut line = Some(Vec::new());
        let evaluation = self.search(control, root, &Play::default(), [NONE, -NONE], &mut line)?;
        Some((evaluation, self.moves(&mut line?)))
    }

    /// Converts a line, which is stored backwards, into moves.
    fn moves(&mut self, line: &mut Vec<Play>) -> Vec<Move> {
        let Some(play) = line.pop() else { return Vec::new() };
        let (mark, mut first) = (self.grid.make_move(&play), Move::PASS);
        if play.used != 0 {
            let action = Action::Place(self.grid.placement(&play));
            first = Move { action, score: play.score, equity: play.score.saturating_mul(POINT) };
        }
        let moves = [first].into_iter().chain(self.moves(line)).collect();
        self.grid.unmake_move(&play, mark);
        moves
    }

    /// Searches the node that `last` leads to, and fills in the `line` if there is one. The play is laid only if
    /// the table does not have the answer.
    fn search(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        last: &Play,
        [alpha, beta]: [i32; 2],
        line: &mut Option<Vec<Play>>,
    ) -> Option<Evaluation> {
        if node.depth == 0 {
            return Some(Evaluation { value: self.static_value(node), is_proven: false });
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) && control.is_over_after(POLL) {
            return None;
        }
        let (key, mut hash_move) = (node.key(), HashMove::NONE);
        if let Some(Entry { value, is_lower_bound, is_upper_bound, depth, best }) = control.table.get(key) {
            let is_enough = is_lower_bound && value >= beta || is_upper_bound && value <= alpha;
            if is_enough && depth >= node.depth && line.is_none() {
                return Some(Evaluation { value, is_proven: depth == PROVEN });
            }
            hash_move = best;
        }
        let best = Evaluation { value: NONE, is_proven: true };
        let mut window = NodeState { alpha, beta, best, hash_move, has_searched: false, line: line.take() };
        let mark = self.grid.make_move(last);
        let finished = self.expand(control, node, &mut window);
        self.grid.unmake_move(last, mark);
        finished?;
        let NodeState { best: Evaluation { value, is_proven }, hash_move: best, .. } = window;
        let depth = if is_proven { PROVEN } else { node.depth };
        let entry = Entry { value, is_lower_bound: value > alpha, is_upper_bound: value < beta, depth, best };
        control.table.put(key, entry);
        *line = window.line;
        Some(window.best)
    }

    /// What the mover gains if the game ends with no more plays. It also stands for a line cut off at the horizon.
    fn static_value(&self, node: &Node) -> i32 {
        let value = |player: usize| self.grid.hands[player].value(node.racks[player]);
        value(1 - node.mover) - value(node.mover)
    }

    fn expand(&mut self, control: &SearchControl<'_>, node: &Node, window: &mut NodeState) -> Option<()> {
        let (first, pass) = (window.hash_move, Play::default());
        let ending = Evaluation { value: self.static_value(node), is_proven: true };
        if node.pass_ends && window.take(ending, &pass, HashMove::NONE, None) {
            return Some(());
        }
        self.lists.make_room();
        // The hash move often causes a cutoff, which saves listing the other plays.
        if let Some(play) = self.find_hash_move(node, first) {
            let (evaluation, line) = self.try_play(control, &node.after(&play), &play, window)?;
            window.has_searched = true;
            if window.take(evaluation, &play, first, line) {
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
        self.orderer.find_threats(&self.grid, &mut self.lists, &self.lines, node);
        let rest = self.orderer.list(&self.grid, &self.lists, &self.own, node, window.alpha, &mut candidates);
        window.best.value = window.best.value.max(rest);
        if window.has_searched {
            candidates.retain(|candidate| candidate.hash_move != first);
        }
        let finished = self.try_each(control, node, window, &mut candidates);
        candidates.clear();
        self.spare.push(candidates);
        finished
    }

    fn find_hash_move(&mut self, node: &Node, hash_move: HashMove) -> Option<Play> {
        if hash_move.line() >= LINES {
            return (hash_move == HashMove::PASS && !node.pass_ends).then(Play::default);
        }
        let list = self.lists.get(&self.grid, node.mover, node.racks[node.mover], hash_move.line());
        self.lists.split(&list).1.get(hash_move.place()).copied()
    }

    /// The last ply needs only the best gain of each line.
    fn estimate(&self, node: &Node, window: &mut NodeState) {
        let best_gain = self.own.iter().map(|(_, list)| list.best_gain).max().unwrap_or(NONE);
        if best_gain > NONE || !node.pass_ends {
            let value = window.best.value.max(self.static_value(node) + best_gain.max(0));
            window.best = Evaluation { value, is_proven: false };
        }
    }

    /// Gathers the mover's lists. Returns true as soon as a play that goes out causes a cutoff.
    fn go_out(&mut self, node: &Node, window: &mut NodeState) -> bool {
        let (mover, rack) = (node.mover, node.racks[node.mover]);
        let bonus = 2 * self.grid.hands[1 - mover].value(node.racks[1 - mover]);
        let mut causes_cutoff = |lists: &MoveListCache, list: &MoveList| {
            let evaluation = Evaluation { value: list.best_out + bonus, is_proven: true };
            list.best_out > NONE && window.take(evaluation, &lists.all(list)[0], HashMove::NONE, None)
        };
        self.own.clear();
        // Cached lists are tried first, since a cutoff saves making the others.
        let mut unknown = 0u64;
        for &line in &self.lines {
            match self.lists.known(&self.grid, mover, rack, line) {
                Some(list) if causes_cutoff(&self.lists, list) => return true,
                Some(list) if list.best_gain > NONE => self.own.push((line, *list)),
                Some(_) => {}
                None => unknown |= 1 << line,
            }
        }
        set_bits(unknown).any(|line| {
            let list = self.lists.get(&self.grid, mover, rack, line);
            self.own.push((line, list));
            causes_cutoff(&self.lists, &list)
        })
    }

    fn try_each(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        window: &mut NodeState,
        candidates: &mut Vec<Candidate>,
    ) -> Option<()> {
        // The first play causes a cutoff at most nodes, so the rest are sorted only after it has failed.
        if let Some(best) = (0..candidates.len()).max_by_key(|&at| candidates[at].priority) {
            candidates.swap(0, best);
        }
        let (fresh, mut next) = (candidates.len(), 0);
        while next < candidates.len() {
            if next == 1 {
                candidates[1..].sort_unstable_by_key(|candidate| Reverse(candidate.priority));
            }
            let candidate @ Candidate { play, hash_move, upper_bound, .. } = candidates[next];
            next += 1;
            if upper_bound <= window.alpha {
                window.best.value = window.best.value.max(upper_bound);
                continue;
            }
            let child = node.after(&play);
            let is_shared =
                control.is_shared && window.has_searched && child.depth > 1 && child.tiles() >= SHARED_TILES;
            if is_shared && next <= fresh && control.table.is_busy(child.key()) {
                // Another thread is searching it. Try it last, when its result should be in the table.
                candidates.push(candidate);
                continue;
            }
            is_shared.then(|| control.table.set_busy(child.key(), true));
            let tried = self.try_play(control, &child, &play, window);
            is_shared.then(|| control.table.set_busy(child.key(), false));
            let (evaluation, line) = tried?;
            window.has_searched = true;
            let is_cutoff = window.take(evaluation, &play, hash_move, line);
            self.orderer.update_history(node, &play, is_cutoff);
            if is_cutoff {
                break;
            }
        }
        Some(())
    }

    fn try_play(
        &mut self,
        control: &SearchControl<'_>,
        child: &Node,
        play: &Play,
        window: &NodeState,
    ) -> Option<(Evaluation, Option<Vec<Play>>)> {
        let mut ask = |beta: i32, mut line| {
            let reply =
                self.search(control, child, play, [play.score - beta, play.score - window.alpha], &mut line)?;
            Some((Evaluation { value: play.score - reply.value, ..reply }, line))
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
