//! Numbers on the command line.

use super::{DUEL, room};
use crate::support::{assert_says, graphs};

#[test]
fn a_number_beyond_its_range_is_refused_with_the_range() {
    let room = room();
    for (command, most, words) in [
        ("local two # --dry-run", 10_000_000u64, "to 10000000"),
        ("local two 1 --dry-run -j #", 10_000, "to 10000"),
        ("serve # 1 --dry-run", 10_000, "to 10000"),
        ("local two 1 -b #", 26, "to 26"),
        ("local two 1 -t #", 365 * 24 * 3600, "up to a year"),
        ("local two 1 --format swiss --rounds #", 100, "1..=100"),
        ("local two 1 --format knockout --tie-breaks #", 100, "0..=100"),
        ("local two 1 --sprt 0,#", 200, "-200 to 200"),
        ("local two 1 --anchor-elo #", 32_767, "32767"),
        ("local two 1 --shard 1/#", 10_000, "at most 10000"),
        ("local two 1 --game path --max-turns #", 1_000_000, "1..=1000000"),
        ("local two 1 --game path --settle #", 5, "0 to 5"),
        ("local two 1 --game crossword --bingo #", 1000, "0..=1000"),
        ("local two 1 --sandbox --memory #", (1 << 24) - 1, "0..=16777215"),
        ("local two 1 --sandbox --files #", (1 << 24) - 1, "1..=16777215"),
        ("local two 1 --sandbox --processes #", (1 << 20) - 1, "0..=1048575"),
        ("graph --nodes #", 2_000_000, "to 2000000"),
        ("graph --edges #", 2_000_000, "to 2000000"),
        ("stats --pairs 1,1,1,1,#", 1_000_000_000_000, "expected five"),
        ("ctl prune --older-than #", 3660, "0 to 3660"),
        ("crossword gen -bb #", 1000, "to 1000"),
        ("crossword gen -plies #", 100, "to 100"),
        ("crossword gen -eplies #", 100, "to 100"),
        ("crossword gen -threads #", 512, "to 512"),
        ("crossword gen -numplays #", 10_000_000, "to 10000000"),
        ("crossword gen -iterations #", 1 << 50, "to 1125899906842624"),
        ("crossword autoplay games #", 1 << 40, "to 1099511627776"),
        ("crossword leavegen # 0", 1_000_000, "to 1000000"),
    ] {
        room.run(&command.replace('#', &(most + 1).to_string())).fails(2, &[words]);
        room.run(&command.replace('#', &"9".repeat(99))).fails(2, &[]);
    }
    room.client(1, "bot:random --slots 1025").end().fails(2, &["1..=1024"]);
}

#[test]
fn the_largest_event_is_sized_without_being_laid_out() {
    assert_says(room().run("serve 10000 10000000 -j 10000 -b 26 --dry-run").ok().stdout, &["10000 entrants"]);
}

#[test]
fn a_flag_is_repeated_only_so_often() {
    let room = room();
    room.write("line", graphs::line(2));
    for (game, flags, words) in [
        ("hex", "--setup x ".repeat(65), "more set-up commands than the limit of 64"),
        ("hex", format!("--setup {}", "x".repeat(1001)), "1 to 1000 bytes"),
        ("chess", "--option a=b ".repeat(65), "more options than the limit of 64"),
        ("chess", format!("--option a={}", "x".repeat(999)), "1 to 1000 bytes"),
        ("path", "-f line ".repeat(201), "1 to 200 times"),
    ] {
        room.run(&format!("{DUEL} --game {game} {flags}")).fails(2, &[words]);
    }
}

#[test]
fn a_bot_takes_a_boundless_setting_for_the_most_that_it_can_do() {
    let room = room();
    room.write("words.txt", "at\nta\n");
    room.write("line", graphs::line(4));
    for (bot, game) in [
        ("mcts,threads=#", "hex -b 3"),
        ("expert,threads=#,playouts=#", "hex -b 3"),
        ("minimax,depth=#", "hex -b 2"),
        ("search,positions=#", "path -f line"),
        ("sim,iterations=1,plies=#", "crossword --lexicon words.txt"),
    ] {
        let bot = bot.replace('#', &u64::MAX.to_string());
        let ended = room.run(&format!("referee bot:{bot} bot:random --game {game} -t 1 --grace 60 --json"));
        assert_eq!(ended.ok().games()[0]["reason"], "rules", "{bot}");
    }
}

#[test]
fn a_corrections_reason_is_cut() {
    let room = room();
    room.run("local two 1 -b 2").ok();
    room.run(&format!("ctl overrule 1 --winner draw --reason {}", "x".repeat(100_000))).ok();
    assert_says(room.run("report --game-id 1").ok().stdout, &[&format!("({}...)", "x".repeat(500))]);
}

#[test]
#[ignore = "plays 16,000 moves"]
fn a_cell_of_an_export_is_cut() {
    let room = room();
    room.write("line", graphs::line(4000));
    room.run(&format!("{DUEL} --game path -f line")).ok();
    let export = room.run("export csv").ok().stdout;
    let rows = csv::Reader::from_reader(export.as_bytes()).into_records();
    assert_eq!(rows.filter_map(|row| row.unwrap().iter().map(str::len).max()).max(), Some(32_000));
}

#[test]
fn a_merge_names_only_the_first_missing_games() {
    let room = room();
    room.run("local two 10000 -b 1 --shard 1/10000 --data shard").ok();
    let merged = room.run("merge shard --json").events("merged").remove(0);
    assert_eq!(merged["missing_games"].as_array().unwrap().len(), 1000);
    assert_eq!(room.run("merge shard").stdout.matches(", pair ").count(), 10);
}
