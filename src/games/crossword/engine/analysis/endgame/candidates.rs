//! Tries the listed moves of one position in turn, and leaves to other threads those that they are searching.

use std::cmp::Reverse;

use super::NONE;
use super::control::SearchControl;
use super::node::{Effort, Evaluation, Node, NodeState};
use super::ordering::Candidate;
use super::play::Play;
use super::search::{Line, Searcher};

/// A move that keeps fewer tiles is too little work to be worth telling other threads about.
const SHARED_RACK: u32 = 3;
/// At the last ply, a move whose forecast is this far below alpha is valued by that forecast, and not played out.
const HOPELESS_MARGIN: i32 = 50;

impl Searcher<'_> {
    pub(super) fn try_each(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        state: &mut NodeState,
        candidates: &mut [Candidate],
    ) -> Option<()> {
        // The first play causes a cutoff at most nodes, so the rest are sorted only after it has failed.
        if let Some(best) = (0..candidates.len()).max_by_key(|&at| candidates[at].priority) {
            candidates.swap(0, best);
        }
        let (mut rank, mut postponed) = (state.searched, Vec::new());
        for next in 0..candidates.len() {
            if node.effort.depth == 0 && rank >> node.effort.breadth > 0 {
                state.best.is_proven = false;
                break;
            } else if next == 1 {
                candidates[1..].sort_unstable_by_key(|candidate| Reverse(candidate.priority));
            }
            // A sole candidate has no forecast.
            let is_last_ply = node.effort.depth == 1 && node.effort.for_rank(rank).breadth == 0;
            if is_last_ply
                && state.line.is_none()
                && candidates.len() > 1
                && candidates[next].priority + HOPELESS_MARGIN < state.alpha
            {
                state.best =
                    Evaluation { value: state.best.value.max(candidates[next].priority), is_proven: false };
                break;
            }
            // A move that another thread has finished may raise alpha or cause a cutoff, so it is taken up at once.
            if let Some((play, rank, _)) = postponed.pop_if(|(_, _, key)| !control.table.is_busy(*key))
                && self.try_play(control, node, &play, rank, state)?
            {
                return Some(());
            }
            let Candidate { play, upper_bound, .. } = candidates[next];
            if upper_bound <= state.alpha {
                state.best.value = state.best.value.max(upper_bound);
                continue;
            }
            let is_large = state.line.is_some() || (node.rack() ^ play.used).count_ones() >= SHARED_RACK;
            let is_shared = control.is_shared && state.searched > 0 && is_large;
            let shared = is_shared.then(|| node.after(&play).key());
            if let Some(key) = shared.filter(|&key| control.table.is_busy(key)) {
                // Another thread is searching it. Try it later, when its result should be in the table.
                postponed.push((play, rank, key));
            } else {
                shared.inspect(|&key| control.table.set_busy(key, true));
                let is_cutoff = self.try_play(control, node, &play, rank, state);
                shared.inspect(|&key| control.table.set_busy(key, false));
                if is_cutoff? {
                    return Some(());
                }
            }
            rank += u32::from(self.ending(node, &play).is_none());
        }
        for (play, rank, _) in postponed {
            if self.try_play(control, node, &play, rank, state)? {
                break;
            }
        }
        Some(())
    }

    /// Returns whether the play causes a cutoff. The search of a first move starts again whenever another thread finds a
    /// better one, since it is far less work to show that a move does not beat that.
    pub(super) fn try_play(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        play: &Play,
        rank: u32,
        state: &mut NodeState,
    ) -> Option<bool> {
        if let Some(ending) = self.ending(node, play) {
            return Some(state.take(ending, play, None));
        } else if !(state.is_root && control.is_shared) {
            return self.search_play(control, node, play, rank, state);
        }
        loop {
            control.share_best(state);
            self.root_alpha = Some(state.alpha);
            let is_cutoff = self.search_play(control, node, play, rank, state);
            self.root_alpha = None;
            if is_cutoff.is_some() || !control.has_better_than(state.alpha) {
                return is_cutoff;
            }
        }
    }

    /// A play that looks better than the best so far is searched again, with the whole effort and then with the whole
    /// window.
    #[inline]
    fn search_play(
        &mut self,
        control: &SearchControl<'_>,
        node: &Node,
        play: &Play,
        rank: u32,
        state: &mut NodeState,
    ) -> Option<bool> {
        let (child, alpha, mut line) = (node.after(play), state.alpha, None);
        let mut ask = |effort: Effort, beta: i32, line: &mut Line| {
            let window = [play.score - beta, play.score - alpha];
            let reply = self.search(control, &Node { effort, ..child }, play, window, line)?;
            Some(Evaluation { value: play.score - reply.value, ..reply })
        };
        let (reduced, mut evaluation) =
            (child.effort.for_rank(rank), Evaluation { value: -NONE, is_proven: false });
        // A first move may have a value to beat that another thread has found.
        let has_rival = state.searched > 0 || state.is_root && control.is_shared && alpha > NONE;
        if state.line.is_none() || has_rival {
            evaluation = ask(reduced, alpha + 1, &mut None)?;
            if evaluation.value > alpha && !evaluation.is_proven && !reduced.covers(child.effort) {
                evaluation = ask(child.effort, alpha + 1, &mut None)?;
            }
        }
        if state.line.is_some() && evaluation.value > alpha {
            line = Some(Vec::new());
            evaluation = ask(child.effort, state.beta, &mut line)?;
        }
        state.searched += 1;
        let is_cutoff = state.take(evaluation, play, line);
        if !node.effort.is_play_out() {
            self.orderer.history.update(node.mover, play, is_cutoff);
        }
        Some(is_cutoff)
    }
}
