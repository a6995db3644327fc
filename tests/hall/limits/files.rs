//! The files that an organiser brings: their size, what they hold, and how deep that is nested.

use std::os::unix::fs::symlink;

use super::{MIB, nested, numbered, room, sparse};
use crate::support::{Room, assert_says, graphs};

const CONFIG: &str = "serve --config file.toml --bind 127.0.0.1 -p 0 --no-web";
const ENTRANTS: &str = "local file.toml 1 --dry-run";
const CHESS_BOOK: &str = "local two 1 --dry-run --game chess --openings file.toml";
const HEX_BOOK: &str = "local two 1 --dry-run --game hex --openings file.toml";

/// Checks that each command refuses each text as its file.
#[track_caller]
fn assert_refused<const N: usize>(room: &Room, cases: [(&str, String, &str); N]) {
    for (command, text, words) in cases {
        room.write("file.toml", text);
        room.run(command).fails(2, &["file.toml", words]);
    }
}

#[test]
fn a_file_beyond_its_size_is_refused_even_if_it_has_no_end() {
    let room = room();
    room.run("local two 1 -b 1").ok();
    room.write("course.toml", "[grades]\nroster = 'big'\nrule = 'rank'\n");
    symlink("big", room.path("big.toml")).unwrap();
    for (command, mib) in [
        ("local big 1", 4),
        ("local big.toml 1", 4),
        ("export grades big", 4),
        ("serve --config big --bind 127.0.0.1 -p 0", 1),
        ("roster big", 16),
        ("export grades course.toml", 16),
        ("export site -o site --aliases big", 16),
        ("graph big", 64),
        ("local two 1 --game chess --openings big", 1024),
        ("local two 1 --game crossword --lexicon big", 128),
        ("crossword gen -lex big", 128),
        ("crossword convert csv2klv big out", 256),
        ("crossword gen -ld big", 1),
        ("crossword gen -bdn big", 1),
        ("crossword load big", 1),
        ("crossword -infile big", 256),
    ] {
        let words = format!("is larger than the limit of {mib} MiB");
        for size in [mib * MIB + 1, 100_000 * MIB] {
            sparse(&room, "big", size);
            room.run(command).fails(2, &[&words]);
        }
        if mib <= 64 && !command.starts_with("crossword") {
            std::fs::remove_file(room.path("big")).unwrap();
            symlink("/dev/zero", room.path("big")).unwrap();
            room.run(command).fails(2, &[&words]);
            std::fs::remove_file(room.path("big")).unwrap();
        }
    }
    room.client(1, "bot:random --token-file /dev/zero").end().fails(2, &["limit of 1 MiB"]);
}

#[test]
fn a_data_folders_small_files_are_not_read_beyond_their_size() {
    let room = room();
    for file in ["control.json", "organiser.token"] {
        sparse(&room, &format!("matchhall-data/{file}"), 100_000 * MIB);
    }
    assert_says(room.run("ctl status").stderr, &["no server"]);
    let _server = room.host("serve 2 1 -p 0");
    assert_eq!(room.token().len(), 32);
}

#[test]
fn a_file_that_holds_too_many_is_refused_before_they_are_looked_at() {
    let (event, entrant) = ("[[event]]\nname = 'e#'\n", "[[entrant]]\nagent = 'bot:random'\n");
    assert_refused(
        &room(),
        [
            (CONFIG, numbered(event, 65), "more [[event]] tables than the limit of 64"),
            (CONFIG, numbered(event, 35_000), "more [[event]] tables than the limit of 64"),
            (ENTRANTS, entrant.repeat(10_001), "more [[entrant]] tables than the limit of 10000"),
            ("roster file.toml", "a\n".repeat(100_001), "more lines than the limit of 100000"),
            ("roster file.toml", "a\n".repeat(8 * MIB), "more lines than the limit of 100000"),
            ("roster file.toml", ",".repeat(2_000_001), "more cells than the limit of 2000000"),
            ("roster file.toml", ",".repeat(16 * MIB), "more cells than the limit of 2000000"),
        ],
    );
}

#[test]
fn a_list_has_ten_thousand_entrants_and_a_class_a_thousand_columns() {
    let room = room();
    room.write("list", "bot:random\n".repeat(10_000));
    room.run("local list 1 --dry-run").ok();
    for entrants in [10_001, 300_000] {
        room.write("list", "bot:random\n".repeat(entrants));
        room.run("local list 1 --dry-run").fails(2, &["limit", " 10000"]);
    }
    room.write("list", "./gone\n".repeat(60));
    assert_says(room.run("local list 1").stderr, &["list line 50:", "and 10 more"]);
    room.run("local two 1 -b 1").ok();
    room.write("wide.csv", format!("alias{}\nann\n", ",x".repeat(1000)));
    room.run("export site -o site --aliases wide.csv").fails(2, &["more columns than the limit of 1000"]);
}

#[test]
fn toml_nests_eighty_deep() {
    let room = room();
    let tables = format!("x = {}1{}", "{a = ".repeat(50_000), "}".repeat(50_000));
    for text in [
        format!("x = {}", nested(81)),
        format!("x = {}", nested(100_000)),
        tables,
        "a.".repeat(100_000) + "a = 1",
    ] {
        assert_refused(&room, [(CONFIG, text, "the limit is 80 levels")]);
    }
    assert_refused(&room, [(ENTRANTS, format!("x = {}", nested(80)), "there is no key `x`")]);
}

#[test]
fn the_deepest_toml_leaves_a_server_that_reloads_it_running() {
    let room = room();
    room.write("file.toml", "[[event]]\nname = 'cup'\n");
    let _server = room.serve("--config file.toml");
    let level = format!("{{{}a = ", "a.".repeat(78));
    room.write("file.toml", format!("x = {}1{}", level.repeat(79), "}".repeat(79)));
    assert_says(room.run("ctl reload").stderr, &["file.toml line 1"]);
    assert_eq!(room.status().as_array().unwrap().len(), 1);
}

#[test]
fn an_opening_nests_as_deep_as_its_size_allows() {
    let room = room();
    let game = |depth: usize| format!("1. d4 *\n1. e4 {}{{a}}{} e5 *", "(".repeat(depth), ")".repeat(depth));
    room.write("file.toml", game(500_000));
    assert_says(room.run(CHESS_BOOK).ok().stdout, &["2 openings"]);
    assert_refused(
        &room,
        [
            (CHESS_BOOK, game(MIB / 2), "line 2: this opening is longer than 1 MiB"),
            (CHESS_BOOK, format!("1. e4 {{{}", " ".repeat(MIB)), "is a bracket left open?"),
            (CHESS_BOOK, format!("8/8/8/8/8/8/8/8 w - - {}", "a ".repeat(MIB)), "longer than 1 MiB"),
            (HEX_BOOK, "1. ".repeat(MIB), "line 1: this opening is longer than 1 MiB"),
        ],
    );
}

#[test]
fn a_node_number_has_128_bits() {
    let graph = format!("{}1 {}0\n", graphs::line(2), u128::MAX);
    assert_refused(&room(), [("graph file.toml", graph, "line 6: expected an edge")]);
}

#[test]
#[ignore = "reads tens of megabytes, slowly in a debug build"]
fn a_large_graph_or_book_is_refused_in_little_more_memory_than_its_text() {
    assert_refused(
        &room(),
        [
            ("graph file.toml", graphs::line(2_000_001), "more edges than the limit of 2000000"),
            ("graph file.toml", "a ".repeat(16 * MIB), "expected a line such as `Starting node"),
        ],
    );
    let room = Room::capped(512);
    room.write("two", "bot:random\nbot:random\n");
    assert_refused(
        &room,
        [
            (HEX_BOOK, "a1\n".repeat(10_000_001), "more openings than the limit of 10000000"),
            (CHESS_BOOK, "*\n".repeat(32 * MIB), "more openings than the limit of 10000000"),
        ],
    );
}
