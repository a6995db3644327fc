//! The chess bots, asked over UCI.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::BOTS;
use crate::game::BotSpec;
use crate::game::bot::{Bot, Response, Timer};
use crate::game::clock::Limit;
use crate::games::chess::rules::{ChessEnd, Position, STARTPOS};
use crate::util::random::BotSeed;

const MIDDLE_GAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ - 0 9";

fn make(spec: &str) -> Box<dyn Bot> {
    BotSpec::parse(spec, BOTS)
        .unwrap()
        .make(BotSeed::default(), Limit::PerMove { time: Duration::from_secs(1) })
}

fn ask(bot: &mut dyn Bot, commands: &str, timer: &dyn Timer) -> String {
    assert_eq!(bot.hear(commands), Response::Think);
    bot.think(timer)
}

fn answer(spec: &str, position: &str) -> String {
    ask(&mut *make(spec), &format!("position {position}\ngo movetime 1000"), &Duration::ZERO)
}

fn best_move(reply: &str) -> &str {
    reply.rsplit(' ').next().unwrap()
}

fn number_after(key: &str, reply: &str) -> i64 {
    reply.split_whitespace().skip_while(|&word| word != key).nth(1).unwrap().parse().unwrap()
}

/// The first look at this timer comes after `wait`, and each takes `step`.
struct Ticking {
    wait: Duration,
    step: Duration,
    looks: AtomicU32,
}

impl Ticking {
    fn new(wait_ms: u64, step_ms: u64) -> Self {
        let [wait, step] = [wait_ms, step_ms].map(Duration::from_millis);
        Self { wait, step, looks: AtomicU32::new(0) }
    }

    /// The time of the last look.
    fn shown(&self) -> Duration {
        self.wait + self.step * self.looks.load(Ordering::Relaxed)
    }
}

impl Timer for Ticking {
    fn spent(&self) -> Duration {
        self.looks.fetch_add(1, Ordering::Relaxed);
        self.shown()
    }
}

#[test]
fn a_search_finds_a_mate_that_starts_with_a_sacrifice() {
    for spec in ["hard,depth=5", "medium,depth=5"] {
        let reply = answer(spec, "fen 4r2k/6pp/7N/8/8/1Q6/PP6/K5R1 w - - 0 1");
        assert!(reply.contains("score mate 2") && reply.ends_with("bestmove b3g8"), "{spec}: {reply}");
    }
}

#[test]
fn quiescence_sees_that_a_pawn_is_guarded() {
    for spec in ["easy", "hard,depth=1"] {
        assert!(!answer(spec, "fen 4k3/8/4p3/3p4/8/8/8/3QK3 w - -").ends_with("d1d5"));
        assert!(answer(spec, "fen 4k3/8/8/3r4/8/8/8/3QK3 w - -").ends_with("d1d5"));
    }
}

#[test]
fn a_position_is_the_same_whether_its_moves_come_at_once_or_by_and_by() {
    let mut bot = make("easy");
    for moves in ["e2e4", "f2f3", "f2f3 e7e5", "f2f3 e7e5 g2g4"] {
        bot.hear(&format!("position startpos moves {moves}\ngo movetime 1000"));
    }
    assert!(bot.think(&Duration::ZERO).ends_with("bestmove d8h4"));
}

#[test]
fn a_position_that_cannot_be_read_or_has_no_move_gets_none() {
    for position in ["fen x", "startpos moves e2e5", "", "startpos moves f2f3 e7e5 g2g4 d8h4"] {
        assert_eq!([answer("easy", position), answer("hard", position)], ["bestmove 0000"; 2]);
    }
}

#[test]
fn hard_mates_with_basic_material_against_its_own_defence() {
    for (fen, nodes) in [
        ("8/8/8/4k3/8/8/8/KQ6 w - - 0 1", 2000),
        ("8/8/8/4k3/8/8/8/KR6 w - - 0 1", 3000),
        ("kbb5/8/8/8/4K3/8/8/8 b - - 0 1", 5000),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", 30_000),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", 10_000),
    ] {
        let (mut position, mut command) = (Position::read(fen).unwrap(), format!("position fen {fen} moves"));
        let mut bots = [(); 2].map(|()| make(&format!("hard,nodes={nodes}")));
        while position.finish().is_none() {
            let reply = ask(&mut *bots[position.mover()], &format!("{command}\ngo"), &Duration::ZERO);
            position.play(position.read_uci(best_move(&reply)).unwrap());
            command.extend([" ", best_move(&reply)]);
        }
        assert_eq!(position.finish(), Some(ChessEnd::Checkmate), "{command}");
    }
}

#[test]
fn hard_takes_a_third_repetition_when_it_is_losing_and_knows_that_a_second_is_no_draw() {
    let start = "fen 7k/8/8/8/8/8/1R6/K7 w - - 0 1 moves b2c2 h8g7 c2b2";
    let twice = answer("hard,depth=4", start);
    assert!(number_after("cp", &twice) < -500, "{twice}");
    let thrice = answer("hard,depth=4", &format!("{start} g7h8 b2c2 h8g7 c2b2"));
    assert!(thrice.contains("score cp 0 ") && thrice.ends_with("g7h8"), "{thrice}");
}

#[test]
fn hard_heeds_the_fifty_move_rule_unless_the_last_move_mates() {
    let reply = answer("hard,depth=4", "fen 8/8/8/4k3/8/8/7P/KQ6 w - - 99 80");
    assert!(best_move(&reply).starts_with("h2"), "{reply}");
    let reply = answer("hard,depth=4", "fen 7k/8/6K1/8/8/8/8/R7 w - - 99 80");
    assert!(reply.contains("mate 1") && reply.ends_with("a1a8"), "{reply}");
}

#[test]
fn hard_sees_no_lead_in_endings_that_cannot_be_won() {
    for fen in ["8/8/8/4k3/8/8/8/KNN5 w", "7k/8/8/7P/8/8/8/KB6 w", "8/8/3bk3/8/8/8/8/KR6 w"] {
        let reply = answer("hard,depth=4", &format!("fen {fen} - -"));
        assert!(number_after("cp", &reply).abs() < 100, "{fen}: {reply}");
    }
}

#[test]
fn hard_promotes_to_a_knight_or_castles_when_that_mates() {
    assert!(answer("hard,depth=2", "fen 6nb/5Ppk/7p/5K2/8/8/8/8 w - -").ends_with("f7f8n"));
    for (is_chess960, castling) in [(false, "e1c1"), (true, "e1a1")] {
        let commands = format!(
            "setoption name UCI_Chess960 value {is_chess960}\nposition fen 8/8/8/8/8/8/R7/R3K2k w Q -\ngo depth 1"
        );
        let reply = ask(&mut *make("hard"), &commands, &Duration::ZERO);
        assert!(reply.contains("mate 1") && reply.ends_with(castling), "{reply}");
    }
}

#[test]
fn hard_keeps_to_its_depth_and_nodes_and_always_has_a_legal_move() {
    let position = Position::read(MIDDLE_GAME).unwrap();
    for (spec, limit, key, most) in [
        ("hard,depth=3", "", "depth", 3),
        ("hard,depth=3", "depth 2", "depth", 2),
        ("hard,depth=0", "depth 2", "depth", 0),
        ("hard,nodes=500", "nodes 900", "nodes", 500),
        ("hard", "nodes 1", "nodes", 1),
        ("hard,nodes=50", "wtime 9223372036854775807 winc 9223372036854775807 movestogo 0", "nodes", 50),
    ] {
        let reply =
            ask(&mut *make(spec), &format!("position fen {MIDDLE_GAME}\ngo {limit}"), &Duration::ZERO);
        assert_eq!(number_after(key, &reply), most, "{spec}, {limit}");
        assert!(position.read_uci(best_move(&reply)).is_ok(), "{reply}");
    }
    let unwanted = ask(&mut *make("hard"), "go movetime 100000", &Duration::MAX);
    assert!(number_after("nodes", &unwanted) <= 128, "{unwanted}");
    assert!(Position::read(STARTPOS).unwrap().read_uci(best_move(&unwanted)).is_ok(), "{unwanted}");
}

#[test]
fn hard_uses_a_fair_share_of_its_time_and_stops_early_on_a_machine_that_keeps_it_waiting() {
    for (limit, wait, step, least, most) in [
        ("movetime 100", 0, 1, 90, 95),
        ("movetime 100", 20, 1, 60, 75),
        ("wtime 60000 btime 1", 0, 50, 1000, 6500),
        ("wtime 1000 winc 5000", 0, 10, 200, 550),
        ("wtime 1000 movestogo 1", 0, 10, 200, 550),
        ("wtime 20", 0, 1, 0, 3),
    ] {
        let timer = Ticking::new(wait, step);
        ask(&mut *make("hard"), &format!("position fen {MIDDLE_GAME}\ngo {limit}"), &timer);
        assert!((least..=most).contains(&timer.shown().as_millis()), "{limit}: {:?}", timer.shown());
    }
}

#[test]
fn hard_still_looks_ahead_when_it_gets_a_core_only_after_its_time() {
    let reply = ask(
        &mut *make("hard"),
        &format!("position fen {MIDDLE_GAME}\ngo movetime 50"),
        &Duration::from_secs(1),
    );
    assert!(number_after("depth", &reply) >= 3 && number_after("nodes", &reply) < 3000, "{reply}");
}

#[test]
fn hard_remembers_its_searches_until_a_new_game() {
    let (mut bot, search) = (make("hard,depth=7"), format!("position fen {MIDDLE_GAME}\ngo"));
    let [first, again, anew] = ["", "", "ucinewgame\n"]
        .map(|before| number_after("nodes", &ask(&mut *bot, &format!("{before}{search}"), &Duration::ZERO)));
    assert!(again < first && again < anew, "{first}, {again}, {anew}");
}

#[test]
fn each_option_of_hard_changes_its_search_and_a_value_out_of_range_does_not() {
    let Response::Say(identity) = make("hard").hear("uci") else { panic!("no reply to uci") };
    let search = |setting: &str| {
        let commands = format!("setoption name {setting}\nposition fen {MIDDLE_GAME}\ngo depth 11");
        ask(&mut *make("hard"), &commands, &Duration::ZERO)
    };
    let (usual, options) =
        (search("None value 1"), Vec::from_iter(identity.lines().filter(|line| line.contains("spin"))));
    assert!(options.len() > 10, "{identity}");
    for option in options {
        let (name, [min, max]) =
            (option.split(' ').nth(2).unwrap(), ["min", "max"].map(|key| number_after(key, option)));
        assert!([min, max].iter().any(|value| search(&format!("{name} value {value}")) != usual), "{name}");
        assert_eq!(search(&format!("{name} value {}", min - 1)), usual, "{name}");
    }
}
