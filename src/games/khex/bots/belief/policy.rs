//! How a simulated player chooses a try: a chance for each cell, from only the stones that it knows.

use super::network::{Network, Place, Row, route_rows, stage_rows};
use super::route_marks::{RouteMarker, RouteMarks, is_on_shortest_route};
use crate::game::Seat;
use crate::games::hex::bots::grid::{Grid, Position, after};
use crate::util::fast_random::FastRandom;

/// An opponent has any one of these as its noise. None is 0, so that every game has an explanation.
const NOISES: [f32; 8] = [0.01, 0.01, 0.03, 0.03, 0.1, 0.1, 0.3, 0.8];

/// A kind of player.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    /// It follows a shortest route, and gives no thought to hidden stones. Others follow the network.
    pub is_direct: bool,
    /// How strongly it prefers the centre, among the cells of its shortest routes.
    pub centre_pull: f32,
    /// The share of its tries that are made at random.
    pub noise: f32,
}

impl Style {
    pub const LEARNED: Self = Self { is_direct: false, centre_pull: 6.0, noise: 0.0 };

    /// Draws one of the kinds of opponent that the bot expects. Most agents head straight through the centre.
    pub fn any_opponent(rng: &mut FastRandom) -> Self {
        Self { centre_pull: 15.0, ..Self::with_any_noise(60, rng) }
    }

    pub fn with_any_noise(direct_percent: usize, rng: &mut FastRandom) -> Self {
        let is_direct = rng.below(100) < direct_percent;
        Self { is_direct, noise: NOISES[rng.below(NOISES.len())], ..Self::LEARNED }
    }
}

/// What one seat knows.
#[derive(Clone)]
pub struct View<const W: usize> {
    pub seat: Seat,
    pub style: Style,
    /// Its own stones, and the ones that it ran into.
    pub stones: Position<W>,
    /// For each cell, the sum of the network's rows for its place and for these stones. A direct player needs none.
    pub sums: Vec<Row>,
}

pub struct Policy<'a, const W: usize> {
    pub grid: Grid<W>,
    network: &'a Network,
    pub places: [Vec<Place>; 2],
    centre_distances: Vec<f32>,
    marker: RouteMarker<W>,
    /// The routes of the last view that was weighed: its seat's, and then its opponent's.
    pub routes: [RouteMarks; 2],
    chances: Vec<f32>,
}

impl<'a, const W: usize> Policy<'a, W> {
    pub fn new(grid: Grid<W>, network: &'a Network) -> Self {
        let area = grid.size.area();
        Self {
            grid,
            network,
            places: Seat::BOTH.map(|seat| Place::all(grid.size, seat, network.side)),
            centre_distances: (0..area).map(|index| grid.centre_distance(index) as f32).collect(),
            marker: RouteMarker::default(),
            routes: Default::default(),
            chances: vec![0.0; area],
        }
    }

    pub fn view(&self, seat: Seat, style: Style, stones: Position<W>) -> View<W> {
        let places = if style.is_direct { &[][..] } else { &self.places[seat] };
        let sums = places.iter().map(|place| self.network.rows[place.own_row]).collect();
        let mut view = View { seat, style, stones, sums };
        for owner in Seat::BOTH {
            stones[owner].indices().for_each(|index| self.show(&mut view, owner, index));
        }
        view
    }

    /// Adds a stone to a view.
    pub fn show(&self, view: &mut View<W>, owner: Seat, index: usize) {
        view.stones = after(view.stones, owner, index);
        let places = &self.places[view.seat];
        self.network.add_stone(&mut view.sums, places, places[index], owner == view.seat);
    }

    /// Returns the chance of each cell to be the next try. The stones in the view must not end the game.
    pub fn weigh(&mut self, view: &View<W>) -> &[f32] {
        /// The score of a cell that is known to be taken, or is otherwise out of the question.
        const NEVER: f32 = f32::MIN;
        let (seat, unknown) = (view.seat, self.grid.empty(view.stones));
        self.marker.mark(&self.grid, seat, view.stones, &mut self.routes[0]);
        let area = self.chances.len() as f32;
        self.chances.fill(NEVER);
        // Every player tries the cells that would win at once.
        if view.style.is_direct || self.routes[0].length == 1 {
            for index in unknown.indices().filter(|&index| is_on_shortest_route(self.routes[0].marks[index]))
            {
                self.chances[index] = -view.style.centre_pull * self.centre_distances[index] / area;
            }
        } else {
            self.marker.mark(&self.grid, seat.other(), view.stones, &mut self.routes[1]);
            let stage = self.network.sum_of(&self.stage_rows(view));
            for index in (0..view.sums.len()).filter(|&index| unknown.contains(index)) {
                let hidden = self.network.hidden(view.sums[index], &stage, route_rows(&self.routes, index));
                self.chances[index] = self.network.score(&hidden);
            }
        }
        scores_to_chances(&mut self.chances, 1.0 - view.style.noise);
        if view.style.noise > 0.0 {
            let share = view.style.noise / unknown.len() as f32;
            unknown.indices().for_each(|index| self.chances[index] += share);
        }
        &self.chances
    }

    /// This needs the routes of `view`.
    pub fn stage_rows(&self, View { seat, stones, .. }: &View<W>) -> [usize; 5] {
        stage_rows(*seat, stones[*seat].len(), stones[seat.other()].len(), &self.routes)
    }
}

/// Raises 2 to each score, and scales the results so that they add up to `total`.
fn scores_to_chances(scores: &mut [f32], total: f32) {
    /// A score that is this far below the best has no chance.
    const RANGE: f32 = 30.0;
    let best = scores.iter().fold(f32::MIN, |best, &score| if score > best { score } else { best });
    let mut sum = 0.0;
    for score in scores.iter_mut() {
        // Writing the score into a float's exponent gives the power within 7%, and the same on every machine.
        let bits = (*score - best + 127.0) * (1 << 23) as f32;
        *score = if *score - best > -RANGE { f32::from_bits(bits as u32) } else { 0.0 };
        sum += *score;
    }
    let scale = total / sum;
    scores.iter_mut().for_each(|score| *score *= scale);
}

/// A number above 0 and below 1.
pub fn fraction(rng: &mut FastRandom) -> f32 {
    (rng.below(1 << 23) as f32 + 0.5) / (1 << 23) as f32
}

/// Draws an index by `chances`, which add up to 1.
pub fn draw(chances: &[f32], rng: &mut FastRandom) -> usize {
    let mut left = fraction(rng);
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    // Rounding may leave the sum a little below 1.
    drawn.or_else(|| chances.iter().rposition(|&chance| chance > 0.0)).unwrap_or(0)
}
