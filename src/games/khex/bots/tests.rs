//! The Kriegspiel Hex bots, over GTP.

use std::collections::BTreeSet;
use std::time::Duration;

use super::BOTS;
use crate::game::Seat;
use crate::game::bot::{Bot, Timer};
use crate::games::hex::board::Board;
use crate::games::hex::bots::tests::{Ticking, ask, ask_timed, make};

/// Makes one move on the true `board`, with as many tries as it takes.
fn make_move(bot: &mut dyn Bot, board: &mut Board, seat: Seat, timer: &dyn Timer) {
    let mut command = ["genmove black", "genmove white"][seat];
    loop {
        let cell = board.size().parse_cell(&ask_timed(bot, command, timer)).unwrap();
        if board.owner(cell).is_none() {
            board.place(cell, seat);
            ask(bot, "valid");
            return;
        }
        command = "occupied";
    }
}

#[test]
fn a_bot_never_tries_a_cell_twice() {
    for spec in ["random", "mcts,playouts=50", "belief,playouts=50"] {
        let mut bot = make(BOTS, spec, 3);
        let mut tries = vec![ask(&mut *bot, "genmove white")];
        tries.extend((0..8).map(|_| ask(&mut *bot, "occupied")));
        tries.sort();
        tries.dedup();
        assert_eq!(tries.len(), 9, "{spec}");
        assert_eq!(ask(&mut *bot, "occupied"), "resign");
    }
}

#[test]
fn mcts_opens_with_a_winning_move_on_small_boards() {
    for (size, winning) in [(3, "c1 a2 b2 c2 a3"), (4, "d1 c2 b3 a4")] {
        let reply = ask(&mut *make(BOTS, "mcts", size), "genmove black");
        assert!(winning.contains(&reply), "{reply} on size {size}");
    }
}

#[test]
fn commands_out_of_place_are_refused() {
    for command in ["valid", "occupied", "boardsize 27", "genmove", "dance", "play black a1"] {
        assert!(ask(&mut *make(BOTS, "random", 3), command).starts_with('?'), "{command}");
    }
}

/// Replays a game in which White took its `choices` among the empty cells, then goes on in every
/// way that White can. Returns the number of games.
fn exhaust_white(spec: &str, choices: &[usize]) -> usize {
    let (mut bot, mut board) = (make(BOTS, spec, 3), Board::new("3".parse().unwrap()));
    // The time is always up, so the result does not depend on the machine's speed.
    make_move(&mut *bot, &mut board, Seat::First, &Duration::MAX);
    for &choice in choices {
        let cell = board.empty_cells().nth(choice).unwrap();
        board.place(cell, Seat::Second);
        assert!(!board.is_won_by(Seat::Second), "{spec} lost:\n{board}");
        make_move(&mut *bot, &mut board, Seat::First, &Duration::MAX);
    }
    if board.is_won_by(Seat::First) {
        return 1;
    }
    (0..board.empty_cells().count()).map(|choice| exhaust_white(spec, &[choices, &[choice]].concat())).sum()
}

#[test]
fn belief_as_black_wins_three_by_three_whatever_white_does() {
    assert!(exhaust_white("belief", &[]) >= 8 * 6);
}

/// Plays a game with all the time that the bots want, and returns its board.
fn play_game(specs: [&str; 2], size: usize, seed: usize) -> Board {
    let mut bots = specs.map(|spec| make(BOTS, &format!("{spec},seed={seed}"), size));
    let (mut board, mut mover) = (Board::new(size.to_string().parse().unwrap()), Seat::First);
    while !board.is_won_by(mover.other()) {
        make_move(&mut *bots[mover], &mut board, mover, &Duration::ZERO);
        mover = mover.other();
    }
    board
}

/// How many of `games` the first of `specs` wins, with each colour in turn.
fn wins([ours, theirs]: [&str; 2], size: usize, games: usize) -> usize {
    let is_won = |&(seed, seat): &(usize, Seat)| {
        play_game(Seat::BOTH.map(|each| if each == seat { ours } else { theirs }), size, seed).is_won_by(seat)
    };
    (0..games).zip(Seat::BOTH.into_iter().cycle()).filter(is_won).count()
}

#[test]
fn belief_beats_random_with_either_colour() {
    assert_eq!(wins(["belief,playouts=100", "random"], 6, 6), 6);
}

#[test]
fn belief_beats_mcts_with_each_of_its_networks_and_no_search() {
    for size in [5, 7, 11] {
        let won = wins(["belief,playouts=0", "mcts,playouts=200"], size, 20);
        assert!(won >= 15, "{won} on size {size}");
    }
}

#[test]
fn belief_plays_the_same_game_with_the_same_seed() {
    let game = |seed| play_game(["belief,playouts=100"; 2], 5, seed);
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn belief_has_no_fixed_opening() {
    for command in ["genmove black", "genmove white"] {
        let opening = |seed| ask(&mut *make(BOTS, &format!("belief,playouts=100,seed={seed}"), 5), command);
        let openings = BTreeSet::from_iter((0..16).map(opening));
        assert!(openings.len() >= 4, "{openings:?}");
    }
}

#[test]
fn all_the_tries_of_a_move_fit_its_time() {
    let (mut bot, mut spent) = (make(BOTS, "belief", 7), Duration::ZERO);
    ask(&mut *bot, "set_time 10");
    for command in ["genmove white", "valid"].repeat(4) {
        ask_timed(&mut *bot, command, &Duration::MAX);
    }
    for command in ["genmove white", "occupied", "occupied", "occupied"] {
        let timer = Ticking::default();
        ask_timed(&mut *bot, command, &timer);
        spent += timer.total();
    }
    assert!((7..10).contains(&spent.as_secs()), "{spent:?}");
}

#[test]
fn a_try_leaves_time_for_another_on_boards_of_every_width() {
    for spec in ["mcts", "belief"] {
        for size in [4, 8, 11, 16, 26] {
            let timer = Ticking::default();
            assert!(!ask_timed(&mut *make(BOTS, spec, size), "genmove white", &timer).starts_with('?'));
            assert!(timer.total() < Duration::from_millis(700), "{spec} on size {size}");
        }
    }
}
