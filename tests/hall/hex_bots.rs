//! The bots of plain and Kriegspiel Hex, in the hall and as programs.

use crate::support::{Room, assert_says};

#[test]
fn the_searching_bots_beat_random_at_hex() {
    let room = Room::new();
    room.write("list", "bot:random\nbot:minimax\nbot:mcts,playouts=300,threads=2\n");
    let ended = room.run("local list 2 --game hex -b 6 --seed 1 --json").ok();
    assert_eq!(ended.reasons(), ["rules"; 12]);
    assert_eq!(ended.standings()["bot:random"], [0, 0, 8, 0]);
}

#[test]
fn a_bot_swaps_a_good_stone_once_when_the_hall_allows_it() {
    for (rule, bot) in [
        ("pieces", "minimax"),
        ("sides", "minimax"),
        ("sides", "mcts,playouts=500"),
        ("pieces", "expert,playouts=100"),
        ("sides", "expert,playouts=100"),
    ] {
        let arguments = format!("referee bot:minimax,swap=0 bot:{bot} --game hex -b 5 --swap {rule} --json");
        let game = Room::new().run(&format!("{arguments} --seed 1")).ok().only_game();
        assert_eq!(game["moves"][1], format!("swap-{rule}"), "{game}");
        assert_eq!(game["reason"], "rules", "{game}");
    }
}

#[test]
fn bots_that_both_know_the_swap_rule_finish_their_games() {
    for rule in ["pieces", "sides"] {
        let room = Room::new();
        room.write("list", "bot:random\nbot:minimax\nbot:mcts,playouts=100\n");
        let ended = room.run(&format!("local list 3 --game hex -b 3 --swap {rule} --seed 1 --json")).ok();
        assert_eq!(ended.reasons(), ["rules"; 18]);
    }
}

#[test]
fn minimax_tells_its_value_as_a_program() {
    let room = Room::new();
    let mut bot = room.start("bot minimax,depth=3 --game hex");
    bot.type_in("boardsize 3\nplay black b2\nvalue black\nplay white b2\nquit\n");
    assert_says(bot.end().ok().stdout, &["= 9997\n\n? b2 is taken\n\n"]);
}

#[test]
fn expert_beats_a_short_mcts_with_either_colour_and_a_seed_repeats_the_games() {
    let games = || {
        let room = Room::new();
        room.write("list", "bot:expert,playouts=200,threads=2,name=expert\nbot:mcts,playouts=50\n");
        let ended = room.run("local list 1 --game hex -b 7 -t 600 -j 1 --seed 1 --json").ok();
        assert_eq!(ended.standings()["expert"], [2, 0, 0, 0]);
        Vec::from_iter(ended.games().iter().map(|game| game["moves"].clone()))
    };
    assert_eq!(games(), games());
}

#[test]
fn expert_as_a_program_solves_a_small_board_and_answers_on_the_largest() {
    let room = Room::new();
    let mut bot = room.start("bot expert --game hex");
    // After a1, only b2 wins. The proof ends the search, long before the hour is over.
    bot.type_in("boardsize 3\nset_time 3600\nplay black a1\ngenmove white\n");
    bot.type_in("boardsize 26\nset_time 0.05\ngenmove black\nquit\n");
    let output = bot.end().ok().stdout;
    let moves = Vec::from_iter(output.split_whitespace().filter(|&word| word != "="));
    assert!(matches!(moves[..], ["b2", cell] if cell.len() <= 3), "{output}");
}

#[test]
fn belief_as_black_wins_three_by_three_with_hardly_any_time() {
    for white in ["random", "mcts", "belief"] {
        let arguments = format!("referee bot:belief,name=black bot:{white} -b 3 -t 0.05 --grace 30 --json");
        assert_eq!(Room::new().run(&arguments).ok().only_game()["winner"], "black");
    }
}

#[test]
fn every_hex_bot_is_listed_with_its_settings() {
    let list = Room::new().run("bot --list").ok().stdout;
    assert_says(list, &["bot:belief", "bot:expert", "bot:minimax", "depth, swap", "playouts, threads, swap"]);
}
