//! Lists and searches the moves of the position that is to be solved.

use std::cmp::Reverse;

use super::control::SearchControl;
use super::node::{Effort, Node, NodeState};
use super::ordering::Candidate;
use super::play::Play;
use super::search::Searcher;
use super::table::HashMove;
use super::{ANY_GAIN, NONE};

impl Searcher<'_> {
    /// Lists every move: those that end the game, the best first, and then the others, the most promising first.
    pub fn root_moves(&mut self, root: &Node) -> Vec<Candidate> {
        let (mut state, mut moves) = (NodeState::new(ANY_GAIN, HashMove::NONE, Some(Vec::new())), Vec::new());
        self.lists.make_room();
        self.go_out(root, &mut state);
        let every_move = Node { effort: Effort { depth: 1, breadth: 0 }, ..*root };
        state.alpha = NONE;
        self.orderer.list(&self.grid, &mut self.lists, &every_move, &mut state, &mut moves);
        let mut endings = Vec::from_iter(root.pass_ends.then(Play::default));
        for &line in &self.grid.numbers {
            let list = self.lists.get(&self.grid, root.mover, root.rack(), line);
            endings.extend(self.lists.outs(&list));
        }
        moves.extend(endings.into_iter().filter_map(|play| {
            let value = self.ending(root, &play)?.value;
            Some(Candidate { play, upper_bound: value, priority: value - NONE / 2 })
        }));
        moves.sort_by_key(|candidate| Reverse(candidate.priority));
        moves
    }

    /// Searches these moves in their order. The state holds the best so far, even if this is stopped and gives `None`.
    pub fn choose(
        &mut self,
        control: &SearchControl<'_>,
        root: &Node,
        moves: &[Candidate],
        expected: Option<i32>,
        state: &mut NodeState,
    ) -> Option<()> {
        if let Some(expected) = expected.filter(|_| self.is_helper) {
            self.refute_from_last(control, root, moves, expected)?;
        }
        state.is_root = true;
        let ranked = (0..).zip(moves).map(|(rank, &candidate)| Candidate { priority: -rank, ..candidate });
        self.try_each(control, root, state, &mut Vec::from_iter(ranked))
    }

    /// Puts into the table that the later moves are no better than the best, which is `expected` to gain this much. These
    /// searches have little in common, whereas threads that all start on the first move repeat much of each other's work.
    fn refute_from_last(
        &mut self,
        control: &SearchControl<'_>,
        root: &Node,
        moves: &[Candidate],
        expected: i32,
    ) -> Option<()> {
        let is_open =
            |other: &&Candidate| other.upper_bound > expected && self.ending(root, &other.play).is_none();
        let plays: Vec<_> = moves.iter().filter(is_open).map(|other| other.play).collect();
        for (rank, play) in plays.iter().enumerate().skip(1).rev() {
            let (child, alpha) = (root.after(play), control.best_value().unwrap_or(expected));
            if !control.table.is_busy(child.key()) {
                let child = Node { effort: child.effort.for_rank(rank as u32), ..child };
                control.table.set_busy(child.key(), true);
                let reply = self.search(
                    control,
                    &child,
                    play,
                    [play.score - alpha - 1, play.score - alpha],
                    &mut None,
                );
                control.table.set_busy(child.key(), false);
                reply?;
            }
        }
        Some(())
    }
}
