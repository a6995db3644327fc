//! The expert's proofs against trying every game, and its play over GTP.

use std::collections::HashMap;
use std::time::Duration;

use super::connections::{Connections, Until};
use super::fill_in::Filled;
use super::knowledge::{Knowledge, Proof};
use super::model::MODEL;
use super::search::{Effort, Search};
use super::shape::Shape;
use super::tree::Limits;
use crate::game::Seat;
use crate::games::hex::board::Size;
use crate::games::hex::bots::BOTS;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::{Grid, Position, after};
use crate::games::hex::bots::tests::{Ticking, ask, ask_timed, make};
use crate::util::random::Random;

const W: usize = 2;

fn size(side: usize) -> Size {
    Size::try_from(side as i64).unwrap()
}

/// Finds the winner by trying every game.
struct Truth {
    grid: Grid<W>,
    known: HashMap<(Position<W>, Seat), Seat>,
}

impl Truth {
    fn winner(&mut self, position: Position<W>, mover: Seat) -> Seat {
        if let Some(&winner) = self.known.get(&(position, mover)) {
            return winner;
        }
        let (grid, other) = (self.grid, mover.other());
        let can_win = grid.joins(mover, position[mover])
            || !grid.winning_cells(mover, position).is_empty()
            || grid.joins(mover, grid.all - position[other]) && {
                let threats = grid.winning_cells(other, position);
                let moves = if threats.is_empty() { grid.empty(position) } else { threats };
                moves.indices().any(|cell| self.wins_with(position, mover, cell))
            };
        *self.known.entry((position, mover)).or_insert(if can_win { mover } else { other })
    }

    fn wins_with(&mut self, position: Position<W>, mover: Seat, cell: usize) -> bool {
        self.winner(after(position, mover, cell), mover.other()) == mover
    }

    /// The position in which the opponent of `seat` has every empty cell but `cells`.
    fn leaving(&self, mut position: Position<W>, seat: Seat, cells: Bitboard<W>) -> Position<W> {
        let others = self.grid.empty(position) - cells;
        position[seat.other()] |= others;
        position
    }

    fn assert_proves(&mut self, position: Position<W>, mover: Seat, proof: Proof<W>) {
        let position = self.leaving(position, proof.winner, proof.cells);
        assert_eq!(self.winner(position, mover), proof.winner, "{position:?} {proof:?}");
        if proof.winner == mover {
            match proof.key {
                Some(key) => assert!(self.wins_with(position, mover, key), "{position:?} {proof:?}"),
                None => assert_eq!(self.winner(position, mover.other()), mover, "{position:?} {proof:?}"),
            }
        }
    }
}

/// Checks positions on boards from 1x1 to 9x9 that have few empty cells, and that either seat could still win.
fn for_small_positions(seed: u64, mut check: impl FnMut(&Shape<W>, &mut Truth, Position<W>, Seat)) {
    let (mut random, mut connections) = (Random::new(seed), Connections::new());
    // Each case is a side, empty cells and a number of positions. Knowledge alone decides nearly all such positions,
    // so the hard cases take only those that it does not.
    let easy = [(1, 1, 2), (2, 4, 2), (3, 8, 20), (4, 11, 60), (5, 11, 60), (6, 11, 60), (9, 11, 20)];
    let hard = [(4, 13, 4), (5, 13, 6), (6, 13, 6)];
    let cases = easy.map(|case| (case, false)).into_iter().chain(hard.map(|case| (case, true)));
    for ((side, empty, count), is_hard) in cases {
        let shape = Shape::new(size(side));
        let mut cells: Vec<_> = (0..side * side).collect();
        let turns = (0..20_000).map(|number| {
            random.shuffle(&mut cells);
            let stones = |seat| cells[empty..].iter().copied().skip(seat).step_by(2).collect();
            ([0, 1].map(stones), Seat::BOTH[number % 2])
        });
        let is_wanted = |&(position, mover): &(Position<W>, Seat)| {
            Seat::BOTH.iter().all(|&seat| !shape.grid.joins(seat, position[seat]))
                && !(is_hard
                    && Knowledge::new(&shape, &mut connections, position, mover, &|| false).proof.is_some())
        };
        for (position, mover) in turns.filter(is_wanted).take(count) {
            check(&shape, &mut Truth { grid: shape.grid, known: HashMap::new() }, position, mover);
        }
    }
}

#[test]
fn filling_in_changes_no_winner() {
    let mut filled_cells = 0;
    for_small_positions(1, |shape, truth, position, _| {
        let filled = Filled::new(shape, position).position;
        filled_cells += (shape.grid.empty(position) - shape.grid.empty(filled)).len();
        for mover in Seat::BOTH {
            assert_eq!(truth.winner(filled, mover), truth.winner(position, mover), "{position:?}");
        }
    });
    assert!(filled_cells > 300, "{filled_cells}");
}

#[test]
fn a_threat_wins_within_its_carrier_and_against_every_move_outside_the_must_play_region() {
    let (mut connections, mut count) = (Connections::new(), 0);
    for_small_positions(2, |shape, truth, position, seat| {
        let threats = connections.threats(shape, position, seat, Until::FullConnection, &|| false);
        for &carrier in &threats.carriers {
            assert_eq!(truth.winner(truth.leaving(position, seat, carrier), seat), seat, "{position:?}");
            count += 1;
        }
        let empty = shape.grid.empty(position);
        let position = truth.leaving(position, seat, threats.needed_cells(empty));
        for cell in (shape.grid.empty(position) - threats.must_play).indices() {
            assert!(!truth.wins_with(position, seat.other(), cell), "{position:?} {cell}");
        }
    });
    assert!(count > 150, "{count}");
}

#[test]
fn knowledge_proves_only_what_is_true_and_leaves_a_winning_move_open() {
    let (mut connections, mut counts) = (Connections::new(), [0; 2]);
    for_small_positions(3, |shape, truth, position, mover| {
        let knowledge = Knowledge::new(shape, &mut connections, position, mover, &|| false);
        counts[usize::from(knowledge.proof.is_some())] += 1;
        match knowledge.proof {
            Some(proof) => truth.assert_proves(position, mover, proof),
            None => assert_eq!(
                knowledge.open.indices().any(|cell| truth.wins_with(position, mover, cell)),
                truth.winner(position, mover) == mover,
                "{position:?}"
            ),
        }
    });
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

fn to_the_end() -> Effort<'static> {
    Effort { trees: 1, threads: 1, playouts: None, needs_value: true, stop: &|| false }
}

#[test]
fn the_solver_finds_the_true_winner_who_then_wins_whatever_the_loser_does() {
    let mut random = Random::new(4);
    for_small_positions(4, |shape, truth, mut position, mut mover| {
        let (mut search, winner) = (Search::new(shape.grid.size), truth.winner(position, mover));
        while !shape.grid.joins(winner, position[winner]) {
            let (mut cell, win_rate) =
                search.run(&MODEL, position, mover, to_the_end(), &mut random).unwrap();
            let (tree, empty) = (&search.trees[0], shape.grid.empty(position));
            truth.assert_proves(tree.turn.position, mover, tree.root.proof().unwrap());
            assert!(empty.contains(cell) && win_rate == f32::from(mover == winner), "{position:?}");
            if mover != winner && random.below(2) == 0 {
                cell = empty.indices().nth(random.below(empty.len())).unwrap();
            }
            (position, mover) = (after(position, mover, cell), mover.other());
            assert_eq!(truth.winner(position, mover), winner, "{position:?}");
        }
    });
}

/// These proofs are deep, where those of nearly full boards mostly need no search.
#[test]
fn the_solver_knows_which_first_moves_win_on_small_boards() {
    for (side, winning) in [(4, "d1 c2 b3 a4"), (5, "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5")] {
        for (index, cell) in size(side).cells().enumerate().take(side * side / 2 + 1) {
            let (mut search, position) =
                (Search::<W>::new(size(side)), [Bitboard::NONE.with(index), Bitboard::NONE]);
            let (_, win_rate) =
                search.run(&MODEL, position, Seat::Second, to_the_end(), &mut Random::new(5)).unwrap();
            assert_eq!(win_rate, f32::from(!winning.contains(&cell.to_string())), "{cell} on {side}x{side}");
        }
    }
}

#[test]
fn a_tree_is_kept_for_the_next_move_and_stops_growing_at_its_limit() {
    let (mut search, mut random) = (Search::<W>::new(size(9)), Random::new(6));
    let effort = |playouts| Effort { playouts: Some(playouts), ..to_the_end() };
    let (cell, _) = search.run(&MODEL, [Bitboard::NONE; 2], Seat::First, effort(300), &mut random).unwrap();
    let position = after([Bitboard::NONE; 2], Seat::First, cell);
    search.run(&MODEL, position, Seat::Second, effort(0), &mut random);
    let tree = &mut search.trees[0];
    let (visits, bytes) = (tree.root.visits, tree.root.tree_bytes());
    assert!(visits > 10, "{visits}");
    tree.grow(&search.shape, &MODEL, Limits { playouts: 500, bytes, stop: &|| false }, 1);
    assert_eq!((tree.root.visits, tree.root.tree_bytes()), (visits + 500, bytes));
}

#[test]
fn a_seed_gives_the_same_moves_on_several_threads() {
    let moves = |seed| {
        let mut bot = make(BOTS, &format!("expert,playouts=300,threads=3,seed={seed}"), 7);
        ["black", "white"]
            .repeat(6)
            .iter()
            .map(|colour| ask(&mut *bot, &format!("genmove {colour}")))
            .collect::<Vec<_>>()
    };
    assert_eq!(moves(1), moves(1));
    assert!((2..6).any(|seed| moves(seed) != moves(1)));
}

#[test]
fn the_number_of_cores_changes_no_search_of_so_many_playouts() {
    let result = |threads| {
        let effort = Effort { trees: 3, threads, playouts: Some(300), ..to_the_end() };
        Search::<W>::new(size(8)).run(&MODEL, [Bitboard::NONE; 2], Seat::First, effort, &mut Random::new(7))
    };
    assert_eq!([result(2), result(3)], [result(1); 2]);
}

#[test]
fn a_short_time_keeps_a_margin_for_a_busy_system() {
    let (mut bot, timer) = (make(BOTS, "expert", 26), Ticking::default());
    ask(&mut *bot, "set_time 0.05");
    assert!(size(26).parse_cell(&ask_timed(&mut *bot, "genmove black", &timer)).is_ok());
    assert_eq!(timer.total(), Duration::from_millis(40));
}

#[test]
fn with_no_time_at_all_it_still_wins_or_blocks_at_once() {
    for colour in ["black", "white"] {
        let mut bot = make(BOTS, "expert,threads=4", 13);
        for row in 1..13 {
            ask(&mut *bot, &format!("play black a{row}"));
        }
        assert_eq!(ask_timed(&mut *bot, &format!("genmove {colour}"), &Duration::MAX), "a13");
    }
}
