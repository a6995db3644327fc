//! The minimax player: alpha-beta with cuts that leave the value exactly that of a plain minimax.

use super::bitboard::{Bitboard, with_words};
use super::grid::{Grid, Position, after};
use super::routes::{RouteFinder, Routes};
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell};
use crate::util::random::Random;

/// The value of a game that is won, less one for each ply that it takes. No rating comes near.
pub const WIN: i32 = 10_000;
const NODES_PER_TIME_CHECK: u32 = 64;

/// The position's value for `seat`, who is to move, or `None` if `stop` came first.
pub fn value(board: &Board, seat: Seat, depth: usize, stop: &dyn Fn() -> bool) -> Option<i32> {
    with_words!(board.size(), W => {
        let grid = Grid::<W>::new(board.size());
        Search::new(grid, stop).value(grid.position(board), seat, Window::whole(depth))
    })
}

/// The best move of the deepest search that ends before `stop`, or `None` if the game is over.
pub fn best_move(
    board: &Board,
    seat: Seat,
    depth: usize,
    random: &mut Random,
    stop: &dyn Fn() -> bool,
) -> Option<Cell> {
    with_words!(board.size(), W => {
        let grid = Grid::<W>::new(board.size());
        grid.cell(Search::new(grid, stop).deepen(grid.position(board), seat, depth, random)?)
    })
}

/// The depth and bounds of a node. For a value outside `alpha..beta`, a bound is enough.
#[derive(Clone, Copy)]
struct Window {
    ply: usize,
    plies_left: usize,
    alpha: i32,
    beta: i32,
}

impl Window {
    fn whole(depth: usize) -> Self {
        Self { ply: 0, plies_left: depth, alpha: -WIN, beta: WIN }
    }

    fn for_reply(self) -> Self {
        Self { ply: self.ply + 1, plies_left: self.plies_left - 1, alpha: -self.beta, beta: -self.alpha }
    }

    fn win_in(self, plies: usize) -> i32 {
        WIN - (self.ply + plies) as i32
    }
}

struct Search<'a, const W: usize> {
    finder: RouteFinder<W>,
    /// For each ply, the move that last caused a cut.
    killers: Vec<Bitboard<W>>,
    nodes: u32,
    stop: &'a dyn Fn() -> bool,
}

impl<'a, const W: usize> Search<'a, W> {
    fn new(grid: Grid<W>, stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            finder: RouteFinder::new(grid),
            killers: vec![Bitboard::NONE; grid.size.area()],
            nodes: 0,
            stop,
        }
    }

    fn deepen(
        &mut self,
        position: Position<W>,
        seat: Seat,
        depth: usize,
        random: &mut Random,
    ) -> Option<usize> {
        let moves = self.moves_by_preference(position, seat, random)?;
        let mut best = *moves.first()?;
        for depth in 1..=depth.clamp(1, moves.len()) {
            let Some((index, value)) = self.first_best(position, seat, &moves, depth) else { break };
            // Every move loses, so keep the shallower search's choice, which makes the opponent find the win.
            if value < -WIN / 2 {
                break;
            }
            best = index;
            if value > WIN / 2 {
                break;
            }
        }
        Some(best)
    }

    /// The order that breaks ties: cells on both seats' shortest routes, then on one's, each from
    /// the centre outwards.
    fn moves_by_preference(
        &mut self,
        position: Position<W>,
        seat: Seat,
        random: &mut Random,
    ) -> Option<Vec<usize>> {
        let both = [self.finder.routes(seat, position)?, self.finder.routes(seat.other(), position)?];
        let grid = self.finder.grid;
        let mut moves: Vec<_> = grid.empty(position).indices().collect();
        random.shuffle(&mut moves);
        moves.sort_by_cached_key(|&index| {
            (both.iter().filter(|routes| !routes.cells.contains(index)).count(), grid.centre_distance(index))
        });
        Some(moves)
    }

    fn first_best(
        &mut self,
        position: Position<W>,
        seat: Seat,
        moves: &[usize],
        depth: usize,
    ) -> Option<(usize, i32)> {
        let (mut window, mut best) = (Window::whole(depth), None);
        for &index in moves {
            let value = -self.value(after(position, seat, index), seat.other(), window.for_reply())?;
            if value > window.alpha {
                (window.alpha, best) = (value, Some((index, value)));
            }
        }
        best
    }

    /// The value for `seat`, who is to move, or `None` if the search must stop.
    fn value(&mut self, position: Position<W>, seat: Seat, mut window: Window) -> Option<i32> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(NODES_PER_TIME_CHECK) && (self.stop)() {
            return None;
        }
        let Some(mine) = self.finder.routes(seat, position) else { return Some(-window.win_in(0)) };
        let Some(theirs) = self.finder.routes(seat.other(), position) else {
            return Some(window.win_in(0));
        };
        let rating = theirs.length as i32 - mine.length as i32;
        match window.plies_left {
            0 => return Some(rating),
            _ if mine.length == 1 => return Some(window.win_in(1)),
            1 => return Some(self.last_ply(position, seat, &mine, &theirs)),
            _ => {}
        }
        // No move does worse than to lose to the reply, or better than to win with the next.
        window.alpha = window.alpha.max(-window.win_in(2));
        window.beta = window.beta.min(window.win_in(3));
        let mut untried =
            if theirs.length == 1 { theirs.bottlenecks } else { self.finder.grid.empty(position) };
        let killer = self.killers[window.ply];
        for class in
            [killer, theirs.bottlenecks, mine.cells & theirs.cells, mine.cells, theirs.cells, untried]
        {
            for index in (class & untried).indices() {
                if window.alpha >= window.beta {
                    return Some(window.alpha);
                }
                // Unless this move takes a bottleneck, the opponent's last reply shortens its route by one.
                let at_most = rating - 1 + i32::from(mine.cells.contains(index));
                if window.plies_left == 2 && at_most <= window.alpha && !theirs.bottlenecks.contains(index) {
                    continue;
                }
                let value = -self.value(after(position, seat, index), seat.other(), window.for_reply())?;
                window.alpha = window.alpha.max(value);
                if value >= window.beta {
                    self.killers[window.ply] = Bitboard::NONE.with(index);
                }
            }
            untried = untried - class;
        }
        Some(window.alpha)
    }

    /// Returns the best rating after one more move that cannot win. A move on a shortest route gains exactly one, and
    /// only a move on one of the opponent's bottlenecks can gain more.
    fn last_ply(&mut self, position: Position<W>, seat: Seat, mine: &Routes<W>, theirs: &Routes<W>) -> i32 {
        let shut = theirs.bottlenecks.indices().filter_map(|bottleneck| {
            let detour = self.finder.distance(seat.other(), after(position, seat, bottleneck))?;
            Some(detour + usize::from(mine.cells.contains(bottleneck)))
        });
        shut.fold(theirs.length + 1, usize::max) as i32 - mine.length as i32
    }
}
