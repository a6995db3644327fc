//! Which plays are worth searching, and in what order. Both come from what the opponent could play now: what a
//! play leaves untouched is still there after it.

use std::cmp::Reverse;

use super::NONE;
use super::grid::{Grid, LINES, Play};
use super::hand::PARTS;
use super::lists::{List, Lists};
use super::node::Node;
use super::table::Hint;
use crate::util::random::mix;

/// How many of the opponent's ways out are looked at, and of its other plays.
const OUTS: usize = 8;
const OTHERS: usize = 4;
const HISTORY: usize = 1 << 14;
const ALWAYS: i16 = 1024;
/// In points of promise: the cost of each tile kept with no way out, the worth of having one, and the worth of having
/// always settled its node. They change only the order.
const KEPT_TILE: i32 = 6;
const WAY_OUT: i32 = 10;
const GOOD_RECORD: i32 = 24;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub play: Play,
    pub hint: Hint,
    /// It cannot gain more.
    pub ceiling: i32,
    pub promise: i32,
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

    /// The score of the best that tiles on these squares leave as it is.
    #[inline]
    fn after(&self, line: usize, squares: u32) -> Option<i32> {
        self.0.iter().find(|(_, footprint)| footprint[line] & squares == 0).map(|&(score, _)| score)
    }
}

/// Room to work in.
pub struct Sorter {
    outs: Threats,
    others: Threats,
    plays: [Vec<Play>; 2],
    /// By a hash of each play, how often it has settled a node of late, from `-ALWAYS` to `ALWAYS`.
    history: Vec<i16>,
}

#[inline]
fn slot(node: &Node, play: &Play) -> usize {
    let place = u64::from(play.squares) << 16 | u64::from(play.line) << 8 | u64::from(play.used) << 1;
    let tiles = u64::from(play.tiles[0].letter()) << 40;
    (mix(place | tiles | node.mover as u64) as usize) % HISTORY
}

impl Sorter {
    pub fn new() -> Self {
        let (outs, others, plays) = Default::default();
        Self { outs, others, plays, history: vec![0; HISTORY] }
    }

    pub fn learn(&mut self, node: &Node, play: &Play, has_settled: bool) {
        let rate = &mut self.history[slot(node, play)];
        *rate += (if has_settled { ALWAYS } else { -ALWAYS } - *rate) / 6;
    }

    /// Finds what the opponent threatens. At the horizon there is no time for it.
    pub fn look_ahead(&mut self, grid: &Grid<'_>, lists: &mut Lists, lines: &[usize], node: &Node) {
        let (opponent, [outs, others]) = (1 - node.mover, &mut self.plays);
        for &line in lines.iter().filter(|_| node.depth > 1) {
            let list = lists.get(grid, opponent, node.racks[opponent], line);
            let (going_out, staying) = lists.split(&list);
            let mut covered = u32::MAX;
            for play in going_out {
                // A play is no harder to block than a better one on fewer squares.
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
        lists: &Lists,
        own: &[(usize, List)],
        node: &Node,
        alpha: i32,
        candidates: &mut Vec<Candidate>,
    ) -> i32 {
        let (hand, rack) = (&grid.hands[node.mover], node.racks[node.mover]);
        let mut rest = NONE;
        let mut offer = |play: Play, hint| {
            let (line, kept) = (usize::from(play.line), hand.value(rack ^ play.used));
            let ceiling =
                self.outs.after(line, play.squares).map_or(-NONE, |out| play.score - out - 2 * kept);
            if ceiling > alpha {
                candidates.push(Candidate { play, hint, ceiling, promise: 0 });
            } else {
                rest = rest.max(ceiling);
            }
        };
        if !node.pass_ends {
            offer(Play::default(), Hint::PASS);
        }
        let mut hopeless = NONE;
        for (line, list) in own.iter().filter(|(_, list)| list.merit > NONE) {
            let ceiling =
                self.outs.after(*line, u32::MAX).map(|out| list.escape - out - 2 * hand.value(rack));
            match ceiling.filter(|&ceiling| ceiling <= alpha) {
                Some(ceiling) => hopeless = hopeless.max(ceiling),
                None => {
                    (0..)
                        .zip(lists.split(list).1)
                        .for_each(|(place, play)| offer(*play, Hint::new(*line, place)));
                }
            }
        }
        if candidates.len() > 1 {
            self.rank(grid, lists, own, node, candidates);
        }
        rest.max(hopeless)
    }

    /// Guesses how each play turns out after the opponent's best reply and the mover's next play.
    fn rank(
        &self,
        grid: &Grid<'_>,
        lists: &Lists,
        own: &[(usize, List)],
        node: &Node,
        candidates: &mut [Candidate],
    ) {
        let (hand, rack) = (&grid.hands[node.mover], node.racks[node.mover]);
        let theirs = grid.hands[1 - node.mover].value(node.racks[1 - node.mover]);
        // By the tiles that a play keeps, the best score with just those.
        let mut follow_ups = [NONE; PARTS];
        for play in own.iter().flat_map(|(_, list)| lists.all(list)) {
            let best = &mut follow_ups[usize::from(hand.as_rack(play.used)) % PARTS];
            *best = play.score.max(*best);
        }
        for Candidate { play, ceiling, promise, .. } in candidates {
            let (kept, reply) = (rack ^ play.used, self.others.after(play.line.into(), play.squares));
            let future = match follow_ups[usize::from(kept) % PARTS] {
                NONE => -hand.value(kept) - KEPT_TILE * kept.count_ones() as i32,
                out => out + theirs + WAY_OUT,
            };
            let record = i32::from(self.history[slot(node, play)]) * GOOD_RECORD / i32::from(ALWAYS);
            *promise = (play.score - reply.unwrap_or(0) + future).min(*ceiling) + record;
        }
    }
}
