//! Guesses at the whole board that fit what a seat knows, and blind games played on from them.

use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bits;
use crate::games::hex::bots::fast_random::Dice;
use crate::games::hex::bots::grid::{Grid, Position};
use crate::games::hex::bots::routes::Surveyor;

/// How often a guess is started afresh because its rival had already won.
const GUESSES: usize = 8;
/// An imagined rival makes up to this share of its moves off its shortest routes, in percent.
const MOST_STRAYING: usize = 70;
/// An imagined player takes the most central of this many cells, drawn from those it would play.
const DRAWS: usize = 2;

/// What the seat that is to move knows.
#[derive(Clone, Copy)]
pub struct Knowledge<const W: usize> {
    pub seat: Seat,
    /// Its own stones, and the ones it ran into.
    pub stones: Position<W>,
    /// How many more the rival has.
    pub hidden: usize,
}

impl<const W: usize> Knowledge<W> {
    pub fn new(seat: Seat, stones: Position<W>) -> Self {
        let rival_moves = stones[seat].len() + usize::from(seat == Seat::Second);
        Self { seat, stones, hidden: rival_moves.saturating_sub(stones[seat.other()].len()) }
    }
}

/// A whole board, with what each seat has seen of it.
#[derive(Clone, Copy)]
pub struct World<const W: usize> {
    pub stones: Position<W>,
    /// For each seat, the other's stones that it has run into.
    seen: [Bits<W>; 2],
    /// For each seat, the percentage of its moves that stray.
    straying: [usize; 2],
}

impl<const W: usize> World<W> {
    fn view(&self, seat: Seat) -> Position<W> {
        let mut view = self.stones;
        view[seat.other()] = self.seen[seat];
        view
    }

    /// Tries a cell, and returns whether it was free.
    fn attempt(&mut self, seat: Seat, spot: usize) -> bool {
        let is_free = !self.stones[seat.other()].contains(spot);
        let learnt = if is_free { &mut self.stones[seat] } else { &mut self.seen[seat] };
        *learnt = learnt.with(spot);
        is_free
    }
}

/// How a blind game ended.
pub struct Finish {
    pub winner: Seat,
    pub moves: usize,
}

/// Plays both seats as racers: each follows a shortest route past the stones that it has seen.
pub struct Imagination<const W: usize> {
    surveyor: Surveyor<W>,
    remoteness: Vec<usize>,
}

impl<const W: usize> Imagination<W> {
    pub fn new(grid: Grid<W>) -> Self {
        let remoteness = grid.all.spots().map(|spot| grid.remoteness(spot)).collect();
        Self { surveyor: Surveyor::new(grid), remoteness }
    }

    /// Lets an imagined rival place the hidden stones, without winning.
    pub fn guess(&mut self, knowledge: Knowledge<W>, dice: &mut Dice) -> World<W> {
        let (seat, rival) = (knowledge.seat, knowledge.seat.other());
        let mut known = World { stones: knowledge.stones, seen: [Bits::NONE; 2], straying: [0; 2] };
        known.seen[seat] = knowledge.stones[rival];
        // Starting afresh, and not just taking the move back, is what makes a long game count as
        // evidence of a rival that strays or was held up.
        for _ in 0..GUESSES {
            let mut world = known;
            world.straying[rival] = dice.below(MOST_STRAYING);
            if (0..knowledge.hidden).all(|_| !self.moves_and_wins(&mut world, rival, dice)) {
                return world;
            }
        }
        known.straying[rival] = MOST_STRAYING;
        for _ in 0..knowledge.hidden {
            let grid = &self.surveyor.grid;
            let harmless = grid.empty(known.stones) - grid.winning_cells(rival, known.stones);
            let Some(spot) = self.draw(harmless, dice) else { break };
            known.attempt(rival, spot);
        }
        known
    }

    /// Plays `world` to its end, starting with `seat`'s try at `spot`.
    pub fn play_out(&mut self, mut world: World<W>, seat: Seat, spot: usize, dice: &mut Dice) -> Finish {
        let mut has_won = match world.attempt(seat, spot) {
            true => self.surveyor.grid.joins(seat, world.stones[seat]),
            false => self.moves_and_wins(&mut world, seat, dice),
        };
        let (mut mover, mut moves) = (seat, 1);
        while !has_won {
            (mover, moves) = (mover.other(), moves + 1);
            has_won = self.moves_and_wins(&mut world, mover, dice);
        }
        Finish { winner: mover, moves }
    }

    /// Makes one move for `seat`, with as many tries as it takes.
    fn moves_and_wins(&mut self, world: &mut World<W>, seat: Seat, dice: &mut Dice) -> bool {
        let strays = dice.below(100) < world.straying[seat];
        loop {
            let view = world.view(seat);
            let Some(routes) = self.surveyor.routes(seat, view) else { return false };
            let cells =
                if strays && routes.length > 1 { self.surveyor.grid.empty(view) } else { routes.cells };
            // Routes with no empty cell are complete.
            let Some(spot) = self.draw(cells, dice) else { return true };
            if world.attempt(seat, spot) {
                return routes.length == 1;
            }
        }
    }

    fn draw(&self, cells: Bits<W>, dice: &mut Dice) -> Option<usize> {
        let count = cells.len();
        (0..DRAWS)
            .filter_map(|_| cells.spots().nth(dice.below(count)))
            .min_by_key(|&spot| self.remoteness[spot])
    }
}
