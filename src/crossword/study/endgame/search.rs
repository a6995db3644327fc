//! One thread's principal-variation search. Values are the mover's gain from a position on, so they do not depend
//! on the way to it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::grid::{Grid, LINES, Play};
use super::hand::Places;
use super::lists::{List, Lists};
use super::order::{Candidate, Sorter};
use super::table::{Entry, Hint, Key, PROVEN, Table};
use super::{NONE, mix};
use crate::crossword::{Action, Move, POINT};

/// How many nodes pass between two questions whether to stop.
const POLL: u64 = 32;
/// With fewer tiles left, a position is too little work to keep other threads away from.
const SHARED_TILES: u32 = 6;

#[derive(Clone, Copy)]
pub struct Node {
    pub racks: [Places; 2],
    pub mover: usize,
    pub pass_ends: bool,
    /// How many plies are left before the horizon.
    pub depth: u8,
    /// Of the tiles that have been laid.
    pub hash: u64,
}

impl Node {
    fn after(mut self, play: &Play) -> Self {
        self.racks[self.mover] ^= play.used;
        let (mover, depth, hash) = (1 - self.mover, self.depth - 1, self.hash ^ play.hash());
        Self { mover, pass_ends: play.used == 0, depth, hash, ..self }
    }

    fn tiles(&self) -> u32 {
        u16::from_le_bytes(self.racks).count_ones()
    }

    fn key(&self) -> Key {
        let state = [0, 0, 0, 0, self.racks[0], self.racks[1], self.mover as u8, self.pass_ends.into()];
        Key::new(self.hash ^ mix(u64::from_le_bytes(state)), self.tiles())
    }
}

/// A value, or a bound on it if it lies outside the window that was asked about.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub value: i32,
    /// No deeper search can overturn it.
    pub is_proven: bool,
}

/// What the threads that search one depth together have in common.
pub struct Round<'a> {
    pub table: &'a Table,
    pub is_shared: bool,
    pub is_over: AtomicBool,
    /// It is told how many nodes the thread has searched.
    pub should_stop: &'a (dyn Fn(u64) -> bool + Sync),
}

/// The state of the search of one node.
struct Window {
    alpha: i32,
    beta: i32,
    best: Verdict,
    hint: Hint,
    /// Whether a play has been searched, so that the next must prove itself against it.
    has_searched: bool,
    /// On the principal variation, the best line so far, backwards.
    line: Option<Vec<Play>>,
}

impl Window {
    /// Takes a play's verdict and the line after it, and tells whether that settles the node.
    #[inline]
    fn take(&mut self, verdict: Verdict, play: &Play, hint: Hint, line: Option<Vec<Play>>) -> bool {
        let is_settled = verdict.value >= self.beta;
        self.best.is_proven = verdict.is_proven && (is_settled || self.best.is_proven);
        self.best.value = self.best.value.max(verdict.value);
        if verdict.value > self.alpha {
            (self.alpha, self.hint) = (verdict.value, hint);
            if let Some(best) = &mut self.line {
                *best = line.unwrap_or_default();
                best.push(*play);
            }
        }
        is_settled
    }
}

pub struct Searcher<'a> {
    grid: Grid<'a>,
    lists: Lists,
    sorter: Sorter,
    /// The numbers of the lines that the layout has.
    lines: Vec<usize>,
    own: Vec<(usize, List)>,
    spare: Vec<Vec<Candidate>>,
    /// For each depth, the play that last settled a node there.
    killers: [Play; PROVEN as usize],
    pub nodes: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(grid: Grid<'a>) -> Self {
        Self {
            lines: (0..LINES).filter(|&line| grid.open[line] != 0).collect(),
            grid,
            lists: Lists::new(),
            sorter: Sorter::default(),
            own: Vec::new(),
            spare: Vec::new(),
            killers: [Play::default(); PROVEN as usize],
            nodes: 0,
        }
    }

    /// The value and the best line, unless the round ends first.
    pub fn solve(&mut self, round: &Round<'_>, root: &Node) -> Option<(Verdict, Vec<Move>)> {
        let mut line = Some(Vec::new());
        let verdict = self.search(round, root, &Play::default(), [NONE, -NONE], &mut line)?;
        let mut line = line?;
        Some((verdict, self.moves(&mut line)))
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
    ) -> Option<Verdict> {
        if node.depth == 0 {
            return Some(Verdict { value: self.standstill(node), is_proven: false });
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) && (round.is_over.load(Relaxed) || (round.should_stop)(self.nodes))
        {
            return None;
        }
        let (key, mut hint) = (node.key(), Hint::NONE);
        if let Some(Entry { value, is_floor, is_ceiling, depth, best }) = round.table.get(key) {
            let is_enough = is_floor && value >= beta || is_ceiling && value <= alpha;
            if is_enough && depth >= node.depth && line.is_none() {
                return Some(Verdict { value, is_proven: depth == PROVEN });
            }
            hint = best;
        }
        let best = Verdict { value: NONE, is_proven: true };
        let mut window = Window { alpha, beta, best, hint, has_searched: false, line: line.take() };
        let mark = self.grid.lay(last);
        let finished = self.expand(round, node, &mut window);
        self.grid.take_back(last, mark);
        finished?;
        let Window { best: Verdict { value, is_proven }, hint: best, .. } = window;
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
        let ending = Verdict { value: self.standstill(node), is_proven: true };
        if node.pass_ends && window.take(ending, &pass, Hint::NONE, None) {
            return Some(());
        }
        self.lists.make_room();
        if self.go_out(node, window) {
            return Some(());
        }
        let mut candidates = self.spare.pop().unwrap_or_default();
        self.sorter.look_ahead(&self.grid, &mut self.lists, &self.lines, node);
        let rest = self.sorter.list(&self.grid, &self.lists, &self.own, node, window.alpha, &mut candidates);
        window.best.value = window.best.value.max(rest);
        let killer = self.killers[usize::from(node.depth)];
        for candidate in &mut candidates {
            if candidate.hint == first {
                candidate.promise = -NONE;
            } else if candidate.play.squares == killer.squares
                && candidate.play.line == killer.line
                && candidate.play.tiles == killer.tiles
            {
                candidate.promise += 20;
            }
        }
        let finished = self.try_each(round, node, window, &mut candidates);
        candidates.clear();
        self.spare.push(candidates);
        finished
    }

    /// Gathers the mover's lists, unless a play that goes out settles the node first.
    fn go_out(&mut self, node: &Node, window: &mut Window) -> bool {
        let (mover, rack) = (node.mover, node.racks[node.mover]);
        let bonus = 2 * self.grid.hands[1 - mover].value(node.racks[1 - mover]);
        let mut settles = |lists: &Lists, list: &List| {
            let verdict = Verdict { value: list.best_out + bonus, is_proven: true };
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
        crate::crossword::lexicon::ones(unknown).any(|line| {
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
            if window.take(verdict, &play, hint, line) {
                self.killers[usize::from(node.depth)] = play;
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
    ) -> Option<(Verdict, Option<Vec<Play>>)> {
        let mut ask = |beta: i32, mut line| {
            let reply =
                self.search(round, child, play, [play.score - beta, play.score - window.alpha], &mut line)?;
            Some((Verdict { value: play.score - reply.value, ..reply }, line))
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
