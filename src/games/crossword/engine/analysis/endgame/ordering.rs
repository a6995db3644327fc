//! Move ordering and pruning. Both look at what the opponent could play now, because a play that ours does not touch is
//! still available afterwards.

use std::cmp::Reverse;

use super::NONE;
use super::grid::{Grid, LINES, Play};
use super::hand::PARTS;
use super::lists::{MoveList, MoveListCache};
use super::node::Node;
use super::table::HashMove;
use crate::util::random::mix;

/// This many of the opponent's plays that go out are examined, and `OTHERS` of its other plays.
const OUTS: usize = 8;
const OTHERS: usize = 4;
const HISTORY_SIZE: usize = 1 << 14;
const HISTORY_LIMIT: i16 = 1024;
/// These adjust a play's priority, in points: for each tile kept with no way to go out, for having a way, and for a
/// play that has always caused a cutoff. They affect only the order.
const KEPT_TILE_PENALTY: i32 = 6;
const OUTPLAY_BONUS: i32 = 10;
const HISTORY_BONUS: i32 = 24;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub play: Play,
    pub hash_move: HashMove,
    pub upper_bound: i32,
    pub priority: i32,
}

/// The opponent's best plays of one kind, the best first, each with its score and footprint.
#[derive(Default)]
struct Threats(Vec<(i32, [u32; LINES])>);

impl Threats {
    fn fill(&mut self, grid: &Grid<'_>, plays: &mut Vec<Play>, limit: usize) {
        plays.sort_unstable_by_key(|play| Reverse(play.score));
        self.0.clear();
        self.0.extend(plays.drain(..).take(limit).map(|play| (play.score, grid.footprint(&play))));
    }

    /// Returns the score of the best threat that tiles on these squares do not block.
    #[inline]
    fn after(&self, line: usize, squares: u32) -> Option<i32> {
        self.0.iter().find(|(_, footprint)| footprint[line] & squares == 0).map(|&(score, _)| score)
    }
}

pub struct MoveOrderer {
    outs: Threats,
    others: Threats,
    plays: [Vec<Play>; 2],
    /// How often each play has recently caused a cutoff, from `-HISTORY_LIMIT` to `HISTORY_LIMIT`, by its hash.
    history: Vec<i16>,
}

#[inline]
fn slot(node: &Node, play: &Play) -> usize {
    let place = u64::from(play.squares) << 16 | u64::from(play.line) << 8 | u64::from(play.used) << 1;
    let tiles = u64::from(play.tiles[0].letter()) << 40;
    (mix(place | tiles | node.mover as u64) as usize) % HISTORY_SIZE
}

impl MoveOrderer {
    pub fn new() -> Self {
        let (outs, others, plays) = Default::default();
        Self { outs, others, plays, history: vec![0; HISTORY_SIZE] }
    }

    pub fn update_history(&mut self, node: &Node, play: &Play, caused_cutoff: bool) {
        let rate = &mut self.history[slot(node, play)];
        *rate += (if caused_cutoff { HISTORY_LIMIT } else { -HISTORY_LIMIT } - *rate) / 6;
    }

    /// At the last ply the opponent gets no reply, so there are no threats.
    pub fn find_threats(&mut self, grid: &Grid<'_>, lists: &mut MoveListCache, lines: &[usize], node: &Node) {
        let (opponent, [outs, others]) = (1 - node.mover, &mut self.plays);
        for &line in lines.iter().filter(|_| node.depth > 1) {
            let list = lists.get(grid, opponent, node.racks[opponent], line);
            let (going_out, staying) = lists.split(&list);
            let mut covered = u32::MAX;
            for play in going_out {
                // Skip a play that covers all the squares of a better one, since what blocks that one blocks it too.
                if play.squares & covered != covered {
                    covered = play.squares;
                    outs.push(*play);
                }
            }
            others.extend(staying.first());
        }
        self.outs.fill(grid, outs, OUTS);
        self.others.fill(grid, others, OTHERS);
    }

    /// Lists the pass and the plays that do not go out, if they might gain more than `alpha`. Returns the most
    /// that any of the rest can gain.
    pub fn list(
        &self,
        grid: &Grid<'_>,
        lists: &MoveListCache,
        own: &[(usize, MoveList)],
        node: &Node,
        alpha: i32,
        candidates: &mut Vec<Candidate>,
    ) -> i32 {
        let (hand, rack) = (&grid.hands[node.mover], node.racks[node.mover]);
        let mut rest = NONE;
        let mut offer = |play: Play, hash_move| {
            let (line, kept) = (usize::from(play.line), hand.value(rack ^ play.used));
            let upper_bound =
                self.outs.after(line, play.squares).map_or(-NONE, |out| play.score - out - 2 * kept);
            if upper_bound > alpha {
                candidates.push(Candidate { play, hash_move, upper_bound, priority: 0 });
            } else {
                rest = rest.max(upper_bound);
            }
        };
        if !node.pass_ends {
            offer(Play::default(), HashMove::PASS);
        }
        let mut pruned = NONE;
        for (line, list) in own.iter().filter(|(_, list)| list.best_gain > NONE) {
            let upper_bound =
                self.outs.after(*line, u32::MAX).map(|out| list.doubled_gain - out - 2 * hand.value(rack));
            match upper_bound.filter(|&upper_bound| upper_bound <= alpha) {
                Some(upper_bound) => pruned = pruned.max(upper_bound),
                None => {
                    (0..)
                        .zip(lists.split(list).1)
                        .for_each(|(place, play)| offer(*play, HashMove::new(*line, place)));
                }
            }
        }
        if candidates.len() > 1 {
            self.rank(grid, lists, own, node, candidates);
        }
        rest.max(pruned)
    }

    /// Guesses how each play turns out after the opponent's best reply and the mover's next play.
    fn rank(
        &self,
        grid: &Grid<'_>,
        lists: &MoveListCache,
        own: &[(usize, MoveList)],
        node: &Node,
        candidates: &mut [Candidate],
    ) {
        let (hand, rack) = (&grid.hands[node.mover], node.racks[node.mover]);
        let theirs = grid.hands[1 - node.mover].value(node.racks[1 - node.mover]);
        // This holds the best score that each set of kept tiles could make next.
        let mut follow_ups = [NONE; PARTS];
        for play in own.iter().flat_map(|(_, list)| lists.all(list)) {
            let best = &mut follow_ups[usize::from(hand.part(play.used).as_rack) % PARTS];
            *best = play.score.max(*best);
        }
        for Candidate { play, upper_bound, priority, .. } in candidates {
            let (kept, reply) = (rack ^ play.used, self.others.after(play.line.into(), play.squares));
            let future = match follow_ups[usize::from(kept) % PARTS] {
                NONE => -hand.value(kept) - KEPT_TILE_PENALTY * kept.count_ones() as i32,
                out => out + theirs + OUTPLAY_BONUS,
            };
            let history_bonus =
                i32::from(self.history[slot(node, play)]) * HISTORY_BONUS / i32::from(HISTORY_LIMIT);
            *priority = (play.score - reply.unwrap_or(0) + future).min(*upper_bound) + history_bonus;
        }
    }
}
