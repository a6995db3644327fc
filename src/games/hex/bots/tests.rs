//! The plain Hex bots, over GTP and against searches too simple to be wrong.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::mcts::{Bridges, Mcts};
use super::minimax::{self, WIN};
use crate::game::bot::{Bot, Response, Timer};
use crate::game::clock::Limit;
use crate::game::{BotSpec, BotType, Seat};
use crate::games::hex::board::{Board, Cell, Size};
use crate::util::random::{BotSeed, Random};

pub fn make(kinds: &'static [BotType], spec: &str, size: usize) -> Box<dyn Bot> {
    let limit = Limit::PerMove { time: Duration::from_secs(1) };
    let mut bot = BotSpec::parse(spec, kinds).unwrap().make(BotSeed::default(), limit);
    assert_eq!(ask(&mut *bot, &format!("boardsize {size}")), "");
    bot
}

/// The text of a success, or a whole refusal.
pub fn ask_timed(bot: &mut dyn Bot, command: &str, timer: &dyn Timer) -> String {
    let reply = match bot.hear(command) {
        Response::Say(reply) => reply,
        _ => bot.think(timer),
    };
    reply.trim_start_matches("= ").trim_end().to_owned()
}

pub fn ask(bot: &mut dyn Bot, command: &str) -> String {
    ask_timed(bot, command, &Duration::ZERO)
}

/// A timer that gains 10 ms each time that it is read.
#[derive(Default)]
pub struct Ticking(AtomicU64);

impl Ticking {
    pub fn total(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed))
    }
}

impl Timer for Ticking {
    fn spent(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(10, Ordering::Relaxed))
    }
}

/// The reply to the last of `commands`, which `;` separates.
fn last_reply(spec: &str, size: usize, commands: &str) -> String {
    let mut bot = make(super::BOTS, spec, size);
    commands.split(';').fold(String::new(), |earlier, command| {
        assert!(!earlier.starts_with('?'), "{earlier} before {command}");
        ask(&mut *bot, command)
    })
}

fn with(board: &Board, cell: Cell, seat: Seat) -> Board {
    let mut board = board.clone();
    board.place(cell, seat);
    board
}

/// A board with `empty` cells left and about as many stones of each colour. The game may be over.
fn random_board(size: usize, empty: usize, random: &mut Random) -> Board {
    let mut board = Board::new(Size::try_from(size as i64).unwrap());
    let mut cells: Vec<_> = board.empty_cells().collect();
    random.shuffle(&mut cells);
    cells.into_iter().skip(empty).for_each(|cell| board.place(cell, Seat::BOTH[random.below(2)]));
    board
}

fn plain_distance(board: &Board, seat: Seat) -> i32 {
    let size = board.size().get();
    let along = |cell: Cell| [cell.row(), cell.column()][seat];
    let passable = || board.size().cells().filter(|&cell| board.owner(cell) != Some(seat.other()));
    // With a border, so that every cell has six neighbours.
    let mut costs = vec![vec![WIN; size + 2]; size + 2];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for cell in passable() {
            let (x, y) = (cell.column() + 1, cell.row() + 1);
            let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1), (x - 1, y + 1), (x + 1, y - 1)];
            let before =
                if along(cell) == 0 { 0 } else { around.iter().map(|&(x, y)| costs[x][y]).min().unwrap() };
            let cost = before + i32::from(board.owner(cell).is_none());
            if cost < costs[x][y] {
                (costs[x][y], has_changed) = (cost, true);
            }
        }
    }
    let ends = passable().filter(|&cell| along(cell) == size - 1);
    ends.map(|cell| costs[cell.column() + 1][cell.row() + 1]).min().unwrap()
}

fn plain_minimax(board: &Board, me: Seat, mover: Seat, ply: usize, depth: usize) -> i32 {
    if board.is_won_by(me) {
        return WIN - ply as i32;
    }
    if board.is_won_by(me.other()) {
        return ply as i32 - WIN;
    }
    if ply == depth {
        return plain_distance(board, me.other()) - plain_distance(board, me);
    }
    let values = board
        .empty_cells()
        .map(|cell| plain_minimax(&with(board, cell, mover), me, mover.other(), ply + 1, depth));
    if mover == me { values.max() } else { values.min() }.unwrap()
}

fn wins_moving_first(board: &Board, seat: Seat) -> bool {
    !board.is_won_by(seat.other())
        && board.empty_cells().any(|cell| !wins_moving_first(&with(board, cell, seat), seat.other()))
}

#[test]
fn minimax_has_the_value_of_a_plain_minimax_and_plays_a_move_that_keeps_it() {
    let mut random = Random::new(1);
    // Each case is a size, empty cells, depth and number of boards. The large ones cover each bitboard width.
    let small = [(1, 1, 4, 1), (2, 4, 9, 1), (3, 9, 4, 1), (3, 6, 5, 20), (4, 9, 4, 12), (5, 14, 3, 12)];
    let large =
        [(5, 16, 2, 60), (6, 22, 1, 100), (8, 26, 2, 5), (11, 60, 1, 8), (16, 110, 1, 2), (26, 300, 0, 5)];
    for (size, empty, depth, boards) in small.into_iter().chain(large) {
        for _ in 0..boards {
            let (board, seat) = (random_board(size, empty, &mut random), Seat::BOTH[random.below(2)]);
            let value = plain_minimax(&board, seat, seat, 0, depth);
            assert_eq!(
                minimax::value(&board, seat, depth, &|| false),
                Some(value),
                "{seat:?}, {depth}\n{board}"
            );
            let cell = minimax::best_move(&board, seat, depth, &mut random, &|| false);
            if let Some(cell) = cell.filter(|_| depth > 0 && value > -WIN / 2) {
                assert_eq!(plain_minimax(&with(&board, cell, seat), seat, seat.other(), 1, depth), value);
            }
        }
    }
}

#[test]
fn minimax_opens_in_the_centre() {
    assert_eq!(last_reply("minimax", 5, "genmove black"), "c3");
    assert_eq!(last_reply("minimax", 7, "genmove white"), "d4");
}

#[test]
fn value_tells_ratings_and_how_soon_a_game_is_won() {
    assert_eq!(last_reply("minimax,depth=0", 3, "play black b2;value white"), "-1");
    assert_eq!(last_reply("minimax,depth=3", 3, "play black b2;value black"), "9997");
    assert_eq!(last_reply("minimax", 3, "play black b2;value white"), "-9996");
    assert_eq!(last_reply("minimax", 1, "play black a1;value black"), "10000");
}

#[test]
fn value_is_refused_when_there_is_no_time_for_it() {
    let reply = ask_timed(&mut *make(super::BOTS, "minimax", 11), "value black", &Duration::MAX);
    assert!(reply.starts_with("? no time"), "{reply}");
}

#[test]
fn mcts_opens_with_a_winning_move_on_small_boards() {
    for (size, winning) in
        [(3, "c1 a2 b2 c2 a3"), (4, "d1 c2 b3 a4"), (5, "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5")]
    {
        for threads in [1, 2] {
            let reply = last_reply(&format!("mcts,playouts=10000,threads={threads}"), size, "genmove black");
            assert!(winning.split(' ').any(|cell| cell == reply), "{reply} on size {size}");
        }
    }
}

#[test]
fn what_mcts_proves_is_what_trying_every_game_shows() {
    let mut random = Random::new(2);
    for _ in 0..150 {
        let (board, seat) = (random_board(4, 8, &mut random), Seat::BOTH[random.below(2)]);
        let Some(result) =
            Mcts::new(1, Bridges::Saved).search(&board, seat, u64::MAX, &mut random, &|| false)
        else {
            continue;
        };
        assert!([0.0, 1.0].contains(&result.win_rate));
        assert_eq!(result.win_rate == 1.0, wins_moving_first(&board, seat), "{seat:?}\n{board}");
        assert_eq!(result.win_rate == 0.0, wins_moving_first(&with(&board, result.cell, seat), seat.other()));
    }
}

fn game_against_itself(spec: &str, size: usize) -> Vec<String> {
    let mut bot = make(super::BOTS, spec, size);
    let colours = ["black", "white"].into_iter().cycle().take(size * size + 1);
    colours.map(|colour| ask(&mut *bot, &format!("genmove {colour}"))).collect()
}

#[test]
fn every_bot_fills_a_board_with_legal_moves_and_then_resigns() {
    for spec in [
        "random",
        "minimax,depth=2",
        "minimax,depth=0",
        "mcts,playouts=60",
        "mcts,playouts=0,threads=3",
        "expert,playouts=20",
        "expert,playouts=0,threads=3",
    ] {
        for size in [1, 2, 5, 9] {
            let mut moves = game_against_itself(spec, size);
            assert_eq!(moves.pop().unwrap(), "resign");
            let mut cells: Vec<_> =
                Size::try_from(size as i64).unwrap().cells().map(|cell| cell.to_string()).collect();
            cells.sort();
            moves.sort();
            assert_eq!(moves, cells, "{spec}");
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_game() {
    for spec in ["random", "minimax,depth=2", "mcts,playouts=200"] {
        let game = |seed| game_against_itself(&format!("{spec},seed={seed}"), 6);
        assert_eq!(game(1), game(1), "{spec}");
        assert!((2..6).any(|seed| game(seed) != game(1)), "{spec}");
    }
}

#[test]
fn a_search_ends_within_its_time_on_boards_of_every_width() {
    for spec in ["minimax,depth=99", "mcts", "mcts,threads=2", "expert", "expert,threads=2"] {
        for size in [8, 11, 16, 26] {
            let (mut bot, timer) = (make(super::BOTS, spec, size), Ticking::default());
            ask(&mut *bot, "set_time 0.2");
            let reply = ask_timed(&mut *bot, "genmove white", &timer);
            assert!(Size::try_from(size as i64).unwrap().parse_cell(&reply).is_ok(), "{reply}");
            assert!(timer.total() <= Duration::from_millis(200), "{spec} on size {size}");
        }
    }
}

#[test]
fn a_good_first_stone_is_swapped_and_a_poor_one_is_not() {
    for name in ["minimax", "mcts,playouts=3000", "expert"] {
        let answer = |swap, cell| {
            last_reply(&format!("{name},swap={swap}"), 5, &format!("play black {cell};genmove white"))
        };
        assert_eq!(answer(1, "c3"), "swap-pieces");
        assert_eq!(answer(2, "c3"), "swap-sides");
        assert!(!answer(0, "c3").starts_with("swap"));
        assert!(!answer(1, "a1").starts_with("swap"));
    }
}

#[test]
fn there_is_one_swap_in_a_game() {
    let reply =
        |commands: &str| last_reply("minimax,swap=2", 5, &format!("play black c3;{commands};genmove white"));
    assert!(!reply("play white swap-sides").starts_with("swap"));
    assert!(!reply("genmove white").starts_with("swap"));
    assert_eq!(reply("play white swap-sides;clear_board;play black c3"), "swap-sides");
}

#[test]
fn swapping_pieces_mirrors_the_stone_and_gives_it_to_white() {
    let swapped = "play black b1;play white swap-pieces";
    assert_eq!(last_reply("random", 2, &format!("{swapped};play black a2")), "? a2 is taken");
    assert_eq!(last_reply("minimax", 2, &format!("{swapped};play white b1;value white")), "10000");
}

#[test]
fn a_first_stone_that_may_be_swapped_is_a_weak_one() {
    for spec in ["minimax,swap=1", "mcts,swap=2", "expert,swap=1"] {
        assert!(last_reply(spec, 7, "genmove black").starts_with(['a', 'g']), "{spec}");
    }
}

#[test]
fn bad_commands_are_refused() {
    let plays = ["play", "play black", "play red a1", "play black d1", "play black é", "play b a1;play w a1"];
    let swaps = ["play white swap-sides", "play black a1;play black swap-pieces"];
    let others = ["genmove", "boardsize 27", "set_time -1", "value black", "occupied"];
    for commands in [&plays[..], &swaps, &others].concat() {
        assert!(last_reply("mcts", 3, commands).starts_with('?'), "{commands}");
    }
}
