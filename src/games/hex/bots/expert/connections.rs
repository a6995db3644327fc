//! Finds one seat's virtual connections, by Anshelevich's H-search.
//!
//! A full connection joins two ends even if the opponent moves first. A half connection does so if the seat moves
//! first, at its key. The carrier is the set of empty cells that a connection needs. To be quick, this search keeps
//! only connections of which one end is a group, and takes those with the smallest carriers first.

use super::carriers::Carriers;
use super::groups::{SIDES, liberties};
use super::shape::Shape;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;

/// The most pairs of ends in one search, and the most connections that it queues.
const MOST_PAIRS: usize = 4096;
const MOST_QUEUED: usize = 16_384;
const STEPS_BETWEEN_STOP_CHECKS: usize = 512;
const NONE: u16 = u16::MAX;

/// The connections that were found between the seat's two sides.
pub struct Threats<const W: usize> {
    /// The key of the first one, unless that was a full connection.
    pub key: Option<usize>,
    /// The opponent loses unless it plays on one of these cells.
    pub must_play: Bitboard<W>,
    /// Each of these carriers made `must_play` smaller.
    pub carriers: Vec<Bitboard<W>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    FirstThreat,
    FullConnection,
}

/// A connection, as one of its ends sees it. An end is a group's number, or a cell's index plus the number of groups.
#[derive(Clone, Copy)]
struct Link<const W: usize> {
    /// The carrier, together with an end that is an empty cell.
    cells: Bitboard<W>,
    end: u16,
    /// It is `NONE` in a full connection.
    key: u16,
}

#[derive(Clone, Default)]
struct Links<const W: usize> {
    to_groups: Vec<Link<W>>,
    to_cells: Vec<Link<W>>,
    halves_to_groups: Vec<Link<W>>,
}

/// Connections that are yet to be joined to others, smallest first.
#[derive(Default)]
struct Queue<const W: usize> {
    /// A group, a link from it, and the next entry of the same size.
    entries: Vec<(u16, Link<W>, u16)>,
    first_of_size: Vec<u16>,
    smallest: usize,
}

impl<const W: usize> Queue<W> {
    #[inline]
    fn push(&mut self, group: u16, link: Link<W>) {
        if self.entries.len() < MOST_QUEUED {
            let size = link.cells.len();
            let next = std::mem::replace(&mut self.first_of_size[size], self.entries.len() as u16);
            self.entries.push((group, link, next));
            self.smallest = self.smallest.min(size);
        }
    }

    fn pop(&mut self) -> Option<(u16, Link<W>)> {
        self.smallest += self.first_of_size[self.smallest..].iter().position(|&first| first != NONE)?;
        let (group, link, next) = self.entries[usize::from(self.first_of_size[self.smallest])];
        self.first_of_size[self.smallest] = next;
        Some((group, link))
    }
}

/// Every connection that has been found so far.
struct Found<const W: usize> {
    groups: usize,
    ends: usize,
    /// For each group and end, the place of their carriers in `pairs`.
    places: Vec<u16>,
    pairs: Vec<Carriers<W>>,
    pairs_in_use: usize,
    queue: Queue<W>,
    threats: Threats<W>,
}

impl<const W: usize> Found<W> {
    #[inline]
    fn place_of(&mut self, group: u16, end: u16) -> Option<usize> {
        let (low, high) = (usize::from(group.min(end)), usize::from(group.max(end)));
        let place = &mut self.places[low * self.ends + high];
        if *place == NONE {
            if self.pairs_in_use == MOST_PAIRS {
                return None;
            }
            if self.pairs_in_use == self.pairs.len() {
                self.pairs.push(Carriers::EMPTY);
            }
            let cell = high.checked_sub(self.groups);
            self.pairs[self.pairs_in_use]
                .reset(cell.map_or(Bitboard::NONE, |cell| Bitboard::NONE.with(cell)));
            *place = self.pairs_in_use as u16;
            self.pairs_in_use += 1;
        }
        Some(usize::from(*place))
    }

    /// Takes a new connection from `group`.
    fn offer(&mut self, group: u16, link: Link<W>) {
        if usize::from(group.max(link.end)) < SIDES {
            return self.threats.add(link);
        }
        let is_from_side = usize::from(group.min(link.end)) < SIDES;
        let Some(place) = self.place_of(group, link.end) else { return };
        let (pair, queue) = (&mut self.pairs[place], &mut self.queue);
        let is_wanted = if link.key == NONE {
            pair.wants_full(link.cells)
        } else {
            let is_kept =
                pair.add_half(link.cells, |cells| queue.push(group, Link { cells, key: NONE, ..link }));
            is_kept && is_from_side && usize::from(link.end) < self.groups
        };
        if is_wanted {
            queue.push(group, link);
        }
    }

    /// Joins `link`, which leads from `from` to some middle, to each of the links `onward` from that middle.
    #[inline]
    fn join(&mut self, from: u16, link: Link<W>, onward: &[Link<W>]) {
        for next in onward.iter().filter(|next| !next.cells.intersects(link.cells) && next.end != from) {
            let (cells, key) = (link.cells | next.cells, link.key.min(next.key));
            self.offer(from.min(next.end), Link { cells, end: from.max(next.end), key });
        }
    }
}

impl<const W: usize> Threats<W> {
    fn none(empty: Bitboard<W>) -> Self {
        Self { key: None, must_play: empty, carriers: Vec::new() }
    }

    fn add(&mut self, link: Link<W>) {
        if link.key == NONE {
            *self = Self { key: None, must_play: Bitboard::NONE, carriers: vec![link.cells] };
        } else if self.carriers.is_empty() || !(self.must_play - link.cells).is_empty() {
            self.key = self.key.or(Some(link.key.into()));
            self.must_play = self.must_play & link.cells;
            self.carriers.push(link.cells);
        }
    }

    /// The cells that the seat needs in order to win against every move outside `must_play`.
    pub fn needed_cells(&self, empty: Bitboard<W>) -> Bitboard<W> {
        let mut needed = self.carriers.clone();
        for index in (0..needed.len()).rev() {
            let carrier = needed.swap_remove(index);
            if needed.is_empty()
                || needed.iter().fold(empty, |shared, &other| shared & other) != self.must_play
            {
                needed.push(carrier);
            }
        }
        needed.into_iter().fold(Bitboard::NONE, |union, carrier| union | carrier)
    }
}

/// The memory of the search, which is used again for each position.
pub struct Connections<const W: usize> {
    found: Found<W>,
    links: Vec<Links<W>>,
}

impl<const W: usize> Connections<W> {
    pub fn new() -> Self {
        let found = Found {
            groups: 0,
            ends: 0,
            places: Vec::new(),
            pairs: Vec::new(),
            pairs_in_use: 0,
            queue: Queue::default(),
            threats: Threats::none(Bitboard::NONE),
        };
        Self { found, links: Vec::new() }
    }

    /// Neither seat may have joined its sides. A search that is stopped finds less, but all that it finds is true.
    pub fn threats(
        &mut self,
        shape: &Shape<W>,
        position: Position<W>,
        seat: Seat,
        until: Until,
        stop: &dyn Fn() -> bool,
    ) -> &Threats<W> {
        let empty = shape.grid.empty(position);
        self.start(&liberties(shape, position, seat), shape.adjacent.len(), empty);
        for step in 1.. {
            let threats = &self.found.threats;
            let is_enough = until == Until::FirstThreat || threats.must_play.is_empty();
            if is_enough && !threats.carriers.is_empty() || step % STEPS_BETWEEN_STOP_CHECKS == 0 && stop() {
                break;
            }
            let Some((group, link)) = self.found.queue.pop() else { break };
            let Some(place) = self.found.place_of(group, link.end) else { continue };
            let pair = &mut self.found.pairs[place];
            if link.key != NONE {
                if pair.has_half(link.cells) {
                    self.extend_half(group.min(link.end), Link { end: group.max(link.end), ..link });
                }
            } else if pair.add_full(link.cells) {
                match usize::from(link.end).checked_sub(self.found.groups) {
                    Some(cell) => self.extend_from_cell(shape, empty, group, link, cell),
                    None => self.extend_between_groups(group, link),
                }
            }
        }
        &self.found.threats
    }

    fn start(&mut self, groups: &[Bitboard<W>], area: usize, empty: Bitboard<W>) {
        let found = &mut self.found;
        (found.groups, found.ends, found.pairs_in_use) = (groups.len(), groups.len() + area, 0);
        found.threats = Threats::none(empty);
        found.places.clear();
        found.places.resize(found.groups * found.ends, NONE);
        found.queue.entries.clear();
        found.queue.first_of_size.clear();
        found.queue.first_of_size.resize(area + 1, NONE);
        found.queue.smallest = 0;
        self.links.resize_with(found.ends.max(self.links.len()), Links::default);
        for links in &mut self.links {
            links.to_groups.clear();
            links.to_cells.clear();
            links.halves_to_groups.clear();
        }
        for (group, liberties) in groups.iter().enumerate() {
            for cell in liberties.indices() {
                let link =
                    Link { cells: Bitboard::NONE.with(cell), end: (groups.len() + cell) as u16, key: NONE };
                found.queue.push(group as u16, link);
            }
        }
    }

    /// Uses a new half connection from a side to a group of stones.
    fn extend_half(&mut self, side: u16, link: Link<W>) {
        let middle = &mut self.links[usize::from(link.end)];
        self.found.join(side, link, &middle.to_groups);
        self.found.join(side, link, &middle.to_cells);
        middle.halves_to_groups.push(Link { end: side, ..link });
    }

    /// Uses a new full connection between two groups.
    fn extend_between_groups(&mut self, group: u16, link: Link<W>) {
        for (middle, end) in [(group, link.end), (link.end, group)] {
            let links = &mut self.links[usize::from(middle)];
            if usize::from(middle) >= SIDES {
                for onward in [&links.to_groups, &links.to_cells, &links.halves_to_groups] {
                    self.found.join(end, link, onward);
                }
                links.to_groups.push(Link { end, ..link });
            }
        }
    }

    /// Uses a new full connection from a group to an empty cell, which becomes the key of half connections.
    fn extend_from_cell(
        &mut self,
        shape: &Shape<W>,
        empty: Bitboard<W>,
        group: u16,
        link: Link<W>,
        cell: usize,
    ) {
        let (found, key) = (&mut self.found, cell as u16);
        let (free, first_cell) = (empty - link.cells, found.groups);
        for next in (shape.adjacent[cell] & free).indices() {
            found.offer(group, Link { cells: link.cells.with(next), end: (first_cell + next) as u16, key });
        }
        for &(next, bridge) in shape.bridges[cell].iter().filter(|(_, bridge)| (*bridge - free).is_empty()) {
            found.offer(group, Link { cells: link.cells | bridge, end: (first_cell + next) as u16, key });
        }
        let at_cell = &mut self.links[usize::from(link.end)].to_groups;
        found.join(group, Link { cells: link.cells.without(cell), key, ..link }, at_cell);
        at_cell.push(Link { end: group, ..link });
        if usize::from(group) >= SIDES {
            let links = &mut self.links[usize::from(group)];
            found.join(link.end, link, &links.to_groups);
            found.join(link.end, link, &links.halves_to_groups);
            links.to_cells.push(link);
        }
    }
}
