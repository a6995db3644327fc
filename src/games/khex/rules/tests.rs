//! The rules of Kriegspiel Hex, and what each seat learns.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::game::{Drawing, Viewer};
use crate::util::random::Random;

fn game(size: i64, moves: &str) -> Khex {
    let mut game = Khex::new(size.try_into().unwrap());
    for text in moves.split_whitespace() {
        game.play(text);
    }
    game
}

/// A plain search over coordinates that shares nothing with the bitboard.
fn connected(stones: &HashMap<(i64, i64), Seat>, seat: Seat, size: i64) -> bool {
    let along = |&(x, y): &(i64, i64)| if seat == Seat::First { y } else { x };
    let mut open: Vec<_> = stones.keys().copied().filter(|at| along(at) == 0).collect();
    let mut seen = HashSet::new();
    while let Some((x, y)) = open.pop() {
        if stones.get(&(x, y)) == Some(&seat) && seen.insert((x, y)) {
            open.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), (x - 1, y + 1), (x + 1, y - 1)]);
        }
    }
    seen.iter().any(|at| along(at) == size - 1)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn random_games_on_every_size_agree_with_an_independent_winner_check(seed: u64) {
        let mut random = Random::new(seed);
        for size in 1..=26 {
            let (mut game, mut stones) = (game(size, ""), HashMap::new());
            while let Status::ToMove(seat) = game.status() {
                let [x, y] = [(); 2].map(|()| random.below(size as usize) as i64);
                let text = format!("{}{}", char::from(b'a' + x as u8), y + 1);
                let ruling = game.play(&text);
                let before = stones.len();
                stones.entry((x, y)).or_insert(seat);
                if stones.len() == before {
                    prop_assert!(matches!(ruling, Ruling::Again(_)));
                    prop_assert_eq!(game.status(), Status::ToMove(seat));
                } else {
                    prop_assert_eq!(ruling, Ruling::Stood(text.into()));
                    prop_assert_eq!(game.winner, connected(&stones, seat, size).then_some(seat));
                }
            }
        }
    }

    #[test]
    fn after_a_forced_collision_no_seat_runs_out_of_cells_that_it_has_not_tried(seed: u64) {
        let mut random = Random::new(seed);
        for size in [2, 3, 4, 5].repeat(50) {
            let mut game = game(size, "").start_with_collision().unwrap();
            let cells = (0..size as u8).flat_map(|x| (1..=size).map(move |y| format!("{}{y}", char::from(b'a' + x))));
            let (mut untried, mut has_white_tried) = ([(); 2].map(|()| Vec::from_iter(cells.clone())), false);
            while let Status::ToMove(seat) = game.status() {
                prop_assert!(!untried[seat].is_empty(), "{}", game.view(Viewer::Referee));
                let choice = random.below(untried[seat].len());
                let ruling = game.play(&untried[seat].swap_remove(choice));
                if seat == Seat::Second && !std::mem::replace(&mut has_white_tried, true) {
                    prop_assert!(matches!(ruling, Ruling::Again(Some(_))));
                }
            }
        }
    }
}

#[test]
fn a_seat_sees_its_own_stones_and_those_it_ran_into() {
    let game = game(3, "b2 b2 a1 c3 c1");
    let board = |viewer| game.view(viewer).lines().take(4).collect::<Vec<_>>().join("\n");
    assert_eq!(board(Viewer::Seat(Seat::First)), "   a b c\n 1 . . .\n  2 . @ .\n   3 . . @");
    assert_eq!(board(Viewer::Seat(Seat::Second)), "   a b c\n 1 O . O\n  2 . @ .\n   3 . . .");
    assert_eq!(board(Viewer::Referee), "   a b c\n 1 O . O\n  2 . @ .\n   3 . . @");
}

#[test]
fn validating_a_move_reveals_no_hidden_stone() {
    assert_eq!(game(3, "b2").validate_move(Seat::Second, "b2"), Ok("b2".to_owned()));
    assert_eq!(game(3, "b2 b2").validate_move(Seat::Second, "b2"), Err("b2 is taken".to_owned()));
}

#[test]
fn a_cell_off_the_board_is_illegal_and_other_text_breaks_the_protocol() {
    let reason = |text| match game(9, "").play(text) {
        Ruling::Lost(reason, _) => Some(reason),
        _ => None,
    };
    for text in ["a0", "z99", "j1", "a10", "a99999999999999999999"] {
        assert_eq!(reason(text), Some(Reason::Illegal), "{text}");
    }
    for text in ["", "a", "1a", "a+1", "é1", "a1 b2", "pass"] {
        assert_eq!(reason(text), Some(Reason::Protocol), "{text}");
    }
    assert_eq!(reason("RESIGN"), Some(Reason::Resign));
    assert_eq!(reason("I9"), None);
}

#[test]
fn a_move_may_take_twenty_tries_for_each_cell_and_no_more() {
    assert_eq!(game(2, &"a1 ".repeat(80)).play("b1"), Ruling::Stood("b1".into()));
    assert!(matches!(game(2, &"a1 ".repeat(81)).play("b1"), Ruling::Lost(Reason::Protocol, _)));
}
