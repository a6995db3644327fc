//! Each format through the real programs, with its tables and exports.

use std::collections::HashSet;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{EXAMPLES, Ended, Room, assert_says, eventually};

fn bots(room: &Room, count: usize) {
    room.write("list", (0..count).map(|number| format!("bot:random,name=p{number}\n")).collect::<String>());
}

/// Checks that any two played as often from each seat. Returns the meetings.
#[track_caller]
fn meetings(ended: &Ended) -> HashSet<[String; 2]> {
    let seatings: Vec<[String; 2]> =
        ended.games().iter().map(|game| serde_json::from_value(game["players"].clone()).unwrap()).collect();
    let count =
        |a: &String, b: &String| seatings.iter().filter(|[first, second]| first == a && second == b).count();
    assert!(seatings.iter().all(|[a, b]| count(a, b) == count(b, a)), "{seatings:?}");
    seatings.iter().filter(|[a, b]| a < b).cloned().collect()
}

fn last(ended: &Ended) -> Value {
    ended.events("standings").pop().unwrap()
}

#[test]
fn every_format_plays_every_game_and_its_report_agrees() {
    let path = format!("--game path -f {EXAMPLES}/graph.txt");
    for game in ["-b 3", "--game hex -b 3", "--game chess", &path] {
        for (format, count) in [("gauntlet --top p3", 4), ("swiss", 6), ("knockout --tie-breaks 1", 4)] {
            let room = Room::new();
            bots(&room, 5);
            let played = room.run(&format!("local list 1 {game} --format {format} -j 3 --json")).ok();
            assert_eq!(meetings(&played).len(), count, "{game} {format}");
            assert!(
                !format.contains("p3")
                    || meetings(&played).iter().all(|pair| pair.contains(&"p3".to_owned()))
            );
            assert_eq!(last(&room.run("report --json").ok()), last(&played));
        }
    }
}

#[test]
fn a_knockout_is_drawn_as_a_bracket_and_says_how_a_tie_was_settled() {
    let room = Room::new();
    bots(&room, 3);
    let shown = room.run("local list 1 -b 1 --format knockout --tie-breaks 2 --top p2").ok().stdout;
    let bracket = "\
(1) p2 ─┐
        ├ p2 ─────────────┐
bye ────┘                 │
                          ├ p2 3-3 by seed
(2) p0 ─┐                 │
        ├ p0 3-3 by seed ─┘
(3) p1 ─┘
";
    assert_says(shown, &[bracket, "p2 has a bye", "Round 2, to break ties", "Finished: 12 games"]);
}

#[test]
fn the_standings_state_their_tie_breaks_and_say_something_true_of_a_perfect_score() {
    let room = Room::new();
    room.agent_on_genmove("cid", "echo = resign; continue");
    room.write("list", "bot:random\nbot:mcts,playouts=9\n./cid\n");
    let shown = room.run("local list 10 -b 4 --seed 1 --anchor bot:random --anchor-elo 1000").ok().stdout;
    assert_says(
        &shown,
        &["points  H2H", "head to head (H2H), Sonneborn-Berger (SB)", "bot:random is 1000", "clean sweep"],
    );
    assert!(!shown.contains("inf") && !shown.contains("NaN"));
    let ratings = |flags| last(&room.run(&format!("report --json {flags}")).ok())["places"].take();
    assert_eq!(
        (&ratings("")[1]["rating"]["elo"], &ratings("")[2]["rating"]["bound"]),
        (&json!(1000.0), &json!("below"))
    );
    assert_eq!(ratings("--anchor cid")[0]["rating"]["bound"], "above");
    room.run("report --anchor nobody").fails(2, &["no entrant `nobody`"]);
}

#[test]
fn each_format_resumes_from_the_middle_of_a_round_with_its_pairings_and_an_overruled_result() {
    for (format, count) in [("swiss", 6), ("knockout --tie-breaks 0", 3), ("gauntlet", 3)] {
        let room = Room::new();
        // It wins each game that it is let finish, and waits in its fourth.
        room.agent(
            "ann",
            "[ $(grep -c clear_board ann.heard) = 4 ] && [ ! -e waiting ] && { : > waiting; sleep 60; }",
        );
        room.agent("bob", "[ $command = genmove ] && { echo = resign; continue; }");
        room.write("list", "./ann\n./bob\n./bob\n./bob\n");
        let command = format!("local list 1 -b 3 -t 60 --format {format} --json");
        let first = room.start(&command);
        room.await_file("waiting");
        eventually("three stored games", || room.run("report --json").ok().games().len() >= 3);
        first.kill();
        room.run("ctl overrule 1 --winner bob --reason why");
        let resumed = room.run(&command).ok();
        assert_says(resumed.stderr, &["Resuming"]);
        let report = room.run("report --json").ok();
        assert_eq!((meetings(&report).len(), report.games().len()), (count, 2 * count), "{format}");
    }
}

#[test]
fn over_the_network_each_format_copes_with_a_withdrawal_and_a_latecomer() {
    for (format, takes_late) in [("swiss", true), ("gauntlet", true), ("knockout", false)] {
        let room = Room::new();
        room.agent_that_waits("ann");
        room.write("club.toml", format!("[[event]]\nname = 'cup'\nboardsize = 2\ntime = 60\nentrants = 4\nformat = '{format}'\ntop = 'ann'"));
        let (mut server, port) = room.serve("--config club.toml");
        let _clients = ["bot:random --name bob", "bot:random --name cid", "bot:random --name dan", "./ann"]
            .map(|words| room.client(port, words));
        room.await_file("ann.waiting");
        let mut late = room.client(port, "bot:random --name eve");
        late.await_line(if takes_late { "Joined" } else { "no place for another" });
        room.run("ctl withdraw cid").ok();
        room.write("go", "");
        server.await_event("standings");
        let met = meetings(&room.run("report --json").ok());
        assert_eq!(met.iter().flatten().any(|name| name == "eve"), takes_late, "{format}");
    }
}

#[test]
fn a_ladder_plays_whoever_is_there_until_it_is_stopped_and_then_resumes() {
    let room = Room::new();
    let (mut server, port) = room.serve("2 1 -b 2 --format ladder --absence 0.2");
    let [_ann, _bob, cid] =
        ["ann", "bob", "cid"].map(|name| room.client(port, &format!("bot:random --name {name}")));
    for pair in [r#"["ann","cid"]"#, r#"["bob","ann"]"#, r#"["cid","bob"]"#] {
        server.await_line(&format!(r#""players":{pair}"#));
    }
    cid.kill();
    let count = |name: &str| room.run("report --json").ok().standings()[name].iter().take(3).sum::<u64>();
    let (left_at, others) = (count("cid"), count("ann"));
    eventually("the others to play on", || count("ann") > others + 40);
    assert!(count("cid") <= left_at + 8);
    server.signal(Signal::INT);
    let played = server.end().ok().games().len();
    let (mut server, _) = room.serve_on(port, "2 1 -b 2 --format ladder --absence 0.2");
    assert!(server.await_event("game")["id"].as_u64() > Some(played as u64));
}

const STRONG_AND_WEAK: &str = "bot:mcts,playouts=30\nbot:random\n";

#[test]
fn a_test_stops_after_whole_pairs_at_the_same_point_whatever_the_jobs() {
    let decide = |flags: &str| {
        let room = Room::new();
        room.write("list", STRONG_AND_WEAK);
        let ended = room.run(&format!("local list 100000 -b 4 --seed 1 --json {flags}")).ok();
        meetings(&ended);
        assert!(ended.games().len() < 2000);
        last(&ended)["match"]["sprt"].take()
    };
    let trial = decide("--sprt 0,40 -j 1");
    assert_eq!((&trial["accepted"], &decide("--sprt 0,40 -j 7")), (&json!("H1"), &trial));
    assert_eq!(decide("--sprt -10,40 --top bot:random --sprt-model logistic")["accepted"], "H0");
}

#[test]
fn a_test_goes_on_where_it_was_after_a_crash() {
    let room = Room::new();
    room.agent(
        "ann",
        "[ $(grep -c clear_board ann.heard) = 6 ] && [ ! -e waiting ] && { : > waiting; sleep 60; }",
    );
    room.agent_on_genmove("bob", "echo = resign; continue");
    room.write("list", "./ann\n./bob\n");
    let command = "local list 1000 -b 2 -t 60 --sprt 0,50";
    let first = room.start(command);
    room.await_file("waiting");
    first.kill();
    let pairs = (1..100).find(|pairs| {
        room.run(&format!("stats --pairs 0,0,0,0,{pairs} --sprt 0,50")).ok().stdout.contains("accepted")
    });
    assert_says(
        room.run(command).ok().stdout,
        &["Resuming", &format!("after {} pairs; H1", pairs.unwrap()), "every game won"],
    );
}

#[test]
fn pairs_that_never_diverge_are_told_apart() {
    let room = Room::new();
    room.agent("ann", "");
    room.agent_once("bob", "echo = resign; continue");
    room.write("list", "./ann\n./bob\n");
    let duel = last(&room.run("local list 3 -b 3 --json").ok())["match"].take();
    assert_eq!(
        (&duel["all"]["pairs"], &duel["divergent"]["pairs"]),
        (&json!([0, 0, 3, 0, 0]), &json!([0, 0, 1, 0, 0]))
    );
}

#[test]
fn stats_works_from_counts_and_never_prints_a_non_number() {
    let room = Room::new();
    assert_eq!(
        room.run("stats --pairs 34,54,63,64,75").ok().stdout,
        "Elo 55.58 +/- 27.65, normalised 57.94 +/- 28.28, LOS 100.00%\n"
    );
    let figures = |flags: &str, keys: &[&str]| {
        let figures: Value =
            serde_json::from_str(&room.run(&format!("stats {flags} --json")).ok().stdout).unwrap();
        keys.iter().map(|key| format!("{:.2}", figures[key].as_f64().unwrap())).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        figures("--pairs 332,433,498,333,334", &["elo", "elo_error", "nelo", "los"]),
        "-8.64 10.33 -9.17 0.05"
    );
    assert_eq!(figures("--pairs 365,16618,36229,16974,390 --sprt 0,2", &["llr"]), "2.25");
    for (pairs, words) in [
        ("0,0,0,0,20", "above +317"),
        ("9,0,0,0,0", "every game lost"),
        ("0,0,9,0,0", "Elo 0.00 (all"),
        ("0,0,0,1,1", "too few"),
    ] {
        assert_says(
            room.run(&format!("stats --pairs {pairs} --sprt -1,5")).ok().stdout,
            &[words, "undecided"],
        );
    }
    for pairs in ["1,2,3,4", "0,0,0,0,0", "-1,2,3,4,5"] {
        room.run(&format!("stats --pairs {pairs}")).fails(2, &["five counts"]);
    }
}

#[test]
fn settings_that_do_not_go_together_are_named() {
    let room = Room::new();
    bots(&room, 3);
    for (flags, words) in [
        ("--sprt 0,5", "there are 3 entrants"),
        ("--sprt 5,0", "the lower first"),
        ("--sprt 0,5 --format swiss", "the format is swiss"),
        ("--rounds 3", "--format swiss"),
        ("--tie-breaks 3 --format ladder", "--format knockout"),
    ] {
        room.run(&format!("local list 1 {flags}")).fails(2, &[words]);
    }
    // A server cannot know who will come, so it only says so.
    let (server, port) = room.serve("2 1 -b 1 --format gauntlet --top p7");
    let _clients = ["a", "b"].map(|name| room.client(port, &format!("bot:random --name {name}")));
    assert_says(server.end().ok().stderr, &["p7, who did not enter"]);
}

#[test]
fn a_dry_run_sizes_an_event_and_touches_nothing() {
    let room = Room::new();
    room.agent("ann", "");
    room.write("list", "./ann\n".repeat(150));
    let plan = |command: &str| {
        let plan = room
            .run(&format!("{command} -b 10 -t 1 --grace 0 --dry-run --json"))
            .ok()
            .events("plan")
            .remove(0);
        ["games", "most_games", "seconds"].map(|key| plan[key].as_f64().unwrap() as u64)
    };
    assert_eq!(plan("local list 1 -j 10"), [22_350, 22_350, 223_500]);
    assert_eq!(plan("serve 150 1 --format swiss"), [1500, 1500, 2000]);
    assert_eq!(plan("serve 150 1 --format knockout --tie-breaks 1"), [298, 596, 3200]);
    assert_eq!(plan("serve 150 2 --format gauntlet"), [596, 596, 59_600]);
    assert_says(
        room.run("serve 8 5 --clock 60+1 --game chess --dry-run").ok().stdout,
        &["280 games, up to 4 at once", "about 6 h 15 min"],
    );
    assert_says(
        room.run(&format!("serve --config {EXAMPLES}/club.toml --dry-run")).ok().stdout,
        &["practice: ", "contest: "],
    );
    assert!(!room.path("matchhall-data").exists() && !room.path("ann.pids").exists());
}

#[test]
fn a_spreadsheet_gets_accents_and_no_formula() {
    let room = Room::new();
    let names = ["=SUM(A1)", "Zoë, \"Z\"", "a;@b"];
    room.write(
        "list.toml",
        names.map(|name| format!("[[entrant]]\nagent = 'bot:random'\nname = '{name}'\n")).concat(),
    );
    room.run("local list.toml 1 -b 1").ok();
    let read = |flags: &str, column: usize| {
        room.run(&format!("export csv {flags} -o out.csv")).ok();
        let text = room.read("out.csv");
        assert!(text.starts_with('\u{feff}') && text.ends_with("\r\n"));
        let rows: Vec<_> =
            csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '@'])));
        (rows.len(), rows.iter().map(|row| row[column].to_owned()).collect::<HashSet<_>>())
    };
    let written = HashSet::from(["'=SUM(A1)", "Zoë, \"Z\"", "a;'@b"].map(String::from));
    assert_eq!((read("", 2), read("--standings", 1)), ((6, written.clone()), (3, written)));
}

#[test]
fn a_name_that_is_nobodys_stops_a_local_event_before_any_game() {
    let room = Room::new();
    room.write("list", "bot:random,name=a\nbot:random,name=b\n");
    for flag in ["--top", "--anchor"] {
        room.run(&format!("local list 1 -b 3 {flag} B")).fails(2, &[flag, "`B` is none", "a, b"]);
    }
    room.run("report").fails(2, &["holds no events"]);
}
