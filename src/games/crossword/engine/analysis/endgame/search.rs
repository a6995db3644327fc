//! One thread's principal-variation search. Values are the mover's gain from a position on, so they do not depend
//! on the way to it.

use super::NONE;
use super::control::SearchControl;
use super::grid::Grid;
use super::lists::{MoveList, MoveListCache};
use super::node::{Effort, Evaluation, Node, NodeState};
use super::ordering::{Candidate, MoveOrderer, value_of_passes};
use super::play::{LINES, Play};
use super::table::{Entry, HashMove, Key, PROVEN};
use crate::games::crossword::engine::Ruleset;
use crate::games::crossword::engine::lexicon::set_bits;

/// The search checks whether it must stop once in this many nodes.
const POLL: u64 = 32;
/// A position with fewer tiles is too little work to be worth telling other threads about.
const SHARED_TILES: u32 = 4;

/// A line of play, backwards.
pub(super) type Line = Option<Vec<Play>>;

/// It is aligned so that what one thread writes is not in a cache line that another reads.
#[repr(align(128))]
pub struct Searcher<'a> {
    pub grid: Grid<'a>,
    pub(super) lists: MoveListCache,
    pub(super) orderer: MoveOrderer,
    spare: Vec<Vec<Candidate>>,
    /// With several threads, the large positions that this one is in the middle of, the outermost first.
    path: Vec<(Key, Effort, [i32; 2])>,
    /// The place on the path of a position that another thread has finished, and its result.
    overtaken: Option<(usize, Evaluation)>,
    /// With several threads, the value that the first move which this one is in must beat.
    pub(super) root_alpha: Option<i32>,
    pub(super) is_helper: bool,
    pub nodes: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(rules: [&'a Ruleset; 2]) -> Self {
        Self {
            grid: Grid::new(rules),
            lists: MoveListCache::new(),
            orderer: MoveOrderer::new(),
            spare: Vec::new(),
            path: Vec::new(),
            overtaken: None,
            root_alpha: None,
            is_helper: false,
            nodes: 0,
        }
    }

    /// Makes the searcher for another thread. Its grid has yet to be loaded.
    pub fn helper(&self) -> Self {
        let mut helper = Self::new(self.grid.hands.each_ref().map(|hand| hand.rules));
        (helper.is_helper, helper.orderer.history) = (true, self.orderer.history.clone());
        helper
    }

    /// Searches the node that `last` leads to, and fills in the `line` if there is one. The play is laid only if
    /// the table does not have the answer.
    pub fn search(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        last: &Play,
        window @ [alpha, beta]: [i32; 2],
        line: &mut Line,
    ) -> Option<Evaluation> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) && (control.is_over_after(POLL) || self.is_overtaken(control)) {
            return None;
        }
        let (key, mut hash_move) = (node.key(), HashMove::NONE);
        if node.uses_table {
            for entry in control.table.get(key) {
                if let Some(evaluation) = entry.answer(node.effort, window).filter(|_| line.is_none()) {
                    return Some(evaluation);
                }
                if hash_move == HashMove::NONE || entry.is_lower_bound && !entry.is_proven() {
                    hash_move = entry.best;
                }
            }
        }
        let mut state = NodeState::new(window, hash_move, line.take());
        let (mark, level) = (self.grid.make_move(last), self.path.len());
        if control.is_shared && node.uses_table && state.line.is_none() && node.tiles() >= SHARED_TILES {
            self.path.push((key, node.effort, window));
        }
        let finished = self.expand(control, node, &mut state);
        self.grid.unmake_move(last, mark);
        let is_on_path = self.path.len() > level;
        self.path.truncate(level);
        if finished.is_none() {
            return self.overtaken.take_if(|found| is_on_path && found.0 == level).map(|found| found.1);
        }
        let NodeState { best: Evaluation { value, is_proven }, hash_move: best, .. } = state;
        if node.uses_table && (state.searched > 0 || node.rack().count_ones() > 2) {
            let effort = if is_proven { PROVEN } else { node.effort };
            let entry =
                Entry { value, is_lower_bound: value > alpha, is_upper_bound: value < beta, effort, best };
            control.table.put(key, entry);
        }
        *line = state.line;
        Some(state.best)
    }

    /// Whether another thread has found a better first move, or has finished a position that this one is still in, so
    /// that this one should go back there.
    fn is_overtaken(&mut self, control: &SearchControl<'_>) -> bool {
        if self.root_alpha.is_some_and(|alpha| control.has_better_than(alpha)) {
            return true;
        }
        self.overtaken = self.path.iter().enumerate().find_map(|(level, &(key, effort, window))| {
            Some((level, control.table.get(key).find_map(|entry| entry.answer(effort, window))?))
        });
        self.overtaken.is_some()
    }

    /// The value of a move that ends the game.
    #[inline]
    pub(super) fn ending(&self, node: &Node, play: &Play) -> Option<Evaluation> {
        let value = if play.used == node.rack() {
            play.score + 2 * self.grid.hands[1 - node.mover].value(node.their_rack())
        } else if play.used == 0 && node.pass_ends {
            value_of_passes(&self.grid, node)
        } else {
            return None;
        };
        Some(Evaluation { value, is_proven: true })
    }

    fn expand(&mut self, control: &SearchControl<'_>, node: &Node, state: &mut NodeState) -> Option<()> {
        let pass = Play::default();
        if self.ending(node, &pass).is_some_and(|ending| state.take(ending, &pass, None)) {
            return Some(());
        }
        self.lists.make_room();
        // The hash move often causes a cutoff, which saves listing the other plays.
        let first = self.find(node, state.hash_move);
        if let Some(play) = &first
            && self.try_play(control, node, play, 0, state)?
        {
            return Some(());
        }
        if self.go_out(node, state) {
            return Some(());
        }
        let mut candidates = self.spare.pop().unwrap_or_default();
        self.orderer.list(&self.grid, &mut self.lists, node, state, &mut candidates);
        if let Some(play) = first {
            candidates.retain(|candidate| candidate.play != play);
        }
        let finished = self.try_each(control, node, state, &mut candidates);
        candidates.clear();
        self.spare.push(candidates);
        finished
    }

    /// Finds the move, if it is legal here and does not end the game.
    fn find(&mut self, node: &Node, wanted: HashMove) -> Option<Play> {
        if wanted.line() >= LINES {
            return (wanted == HashMove::PASS && !node.pass_ends).then(Play::default);
        }
        let list = self.lists.get(&self.grid, node.mover, node.rack(), wanted.line());
        self.lists.others(&list).iter().find(|play| play.tag == wanted.tag()).copied()
    }

    /// Gathers the mover's lists. Returns true as soon as a play that goes out causes a cutoff.
    pub(super) fn go_out(&mut self, node: &Node, state: &mut NodeState) -> bool {
        let (mover, rack, own) = (node.mover, node.rack(), &mut self.orderer.own);
        let bonus = 2 * self.grid.hands[1 - mover].value(node.their_rack());
        own.clear();
        let mut causes_cutoff = |lists: &MoveListCache, list: &MoveList| {
            if list.best_gain > NONE {
                own.push(*list);
            }
            let evaluation = Evaluation { value: list.best_out + bonus, is_proven: true };
            list.best_out > NONE
                && evaluation.value > state.best.value.min(state.alpha)
                && state.take(evaluation, &lists.outs(list)[0], None)
        };
        // Cached lists are tried first, since a cutoff saves making the others.
        let mut unknown = 0u64;
        for &line in &self.grid.numbers {
            match self.lists.known(&self.grid, mover, rack, line) {
                Some(list) if causes_cutoff(&self.lists, list) => return true,
                Some(_) => {}
                None => unknown |= 1 << line,
            }
        }
        set_bits(unknown).any(|line| {
            let list = self.lists.get(&self.grid, mover, rack, line);
            causes_cutoff(&self.lists, &list)
        })
    }
}
