//! The marks that each rule gives, and the rows of a class list that get them.

use std::fs;

use serde_json::json;

use super::{grade, lines, play};
use crate::support::{Ended, Room, assert_says};

fn marks(ended: &Ended) -> Vec<&str> {
    lines(ended).into_iter().skip(1).map(|line| line.rsplit(',').next().unwrap()).collect()
}

#[test]
fn each_rule_gives_its_marks_and_a_correction_counts() {
    let room = Room::new();
    play(&room, &["ann", "bob", "cid", "dee"]);
    let by =
        |keys: &str| grade(&room, "name\ndee\ncid\nbob\nann\nrandom\n", &format!("comments = ''\n{keys}"));
    // Bob and Cid are tied, and the bot is ahead of them.
    assert_eq!(marks(&by("rule = 'rank'\nlowest = 40")), ["40", "80", "80", "100", ""]);
    assert_eq!(marks(&by("rule = 'score'\nhighest = 10\nmissing = -1")), ["2.5", "5", "5", "7.5", "-1"]);
    assert_eq!(marks(&by("rule = 'bots'\nagainst = ['bot:random']")), ["100", "100", "0", "0", ""]);
    let games = room.run("report --json").ok().games();
    let game = games.iter().find(|game| game["players"] == json!(["ann", "bot:random"])).unwrap();
    room.run(&format!("ctl overrule {} --winner ann --reason fair", game["id"])).ok();
    assert_eq!(marks(&by("rule = 'bots'\nagainst = ['random']"))[3], "50");
    room.run(&format!("ctl void {} --reason again", game["id"])).ok();
    by("rule = 'bots'\nagainst = ['random']").fails(2, &["event 1 (local) is unfinished", "--event-id 1"]);
    let unfinished = room.run("export grades course.toml --event-id 1");
    assert_eq!(marks(&unfinished)[3], "0");
    assert_says(unfinished.stderr, &["event 1 is unfinished"]);
}

#[test]
fn a_roster_keeps_all_that_it_had_but_its_tokens() {
    let room = Room::new();
    play(&room, &["zoe\u{308} a", "BOB"]);
    let roster = "Term 1\nNr;Token;Name;Notiz\n007;s3cret;Zoë A;\"a;b\"\n;;;\n008;s3cret2;Bob\n";
    let utf16: Vec<_> = format!("\u{feff}{roster}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        lines(&grade(&room, utf16, "rule = 'score'\nhighest = 5")),
        [
            "Term 1",
            "Nr;Name;Notiz;Grade;Feedback comments",
            "007;Zoë A;\"a;b\";2,5;Won 2, drew 0 and lost 2",
            ";;;;",
            "008;Bob;;0;Won 0, drew 0 and lost 4"
        ]
    );
    let open_quote = grade(&room, "name,token\n\"bob,s3cret\nann,s3cret\n", "rule = 'rank'");
    open_quote.fails(2, &["class.csv line 2", "quote"]);
    assert!(!open_quote.stderr.contains("s3cret"));
}

#[test]
fn downloads_from_moodle_and_canvas_find_their_rows_even_among_namesakes() {
    let room = Room::new();
    play(&room, &["Ann Lee_72_assignsubmission_file_", "Bo Wu_9_assignsubmission_file_"]);
    let worksheet = "Identifier,Full name,Maximum Grade,Grade\nParticipant 71,Ann Lee,20.00,\n\
                     Participant 72,Ann Lee,20.00,\nParticipant 9,Bo Wu,20.00,3\n";
    assert_eq!(marks(&grade(&room, worksheet, "rule = 'rank'\ncomments = ''")), ["", "20", "0"]);
    let gradebook = "First name,Last name,ID number\nBo,Wu,01\nAnn,Lee,02\nAnn,Other,03\n";
    assert_eq!(marks(&grade(&room, gradebook, "rule = 'rank'\ncomments = ''")), ["0", "100", ""]);

    let room = Room::new();
    play(&room, &["leeann_LATE_72_9034_agent", "wubo_9_9035_agent"]);
    let canvas = "Student,ID,Hex (4711)\n,,Manual Posting\n    Points Possible,,30.00\n\"Wu, Bo\",9,\n\"Lee, Ann\",72,\n";
    let graded = grade(&room, canvas, "rule = 'rank'\ncolumn = 'Hex'\ncomments = ''");
    assert_eq!(marks(&graded), ["Manual Posting", "30.00", "0", "30"]);
    let added = grade(&room, canvas, "rule = 'rank'\ncolumn = 'Contest'\nhighest = 5");
    assert_eq!(marks(&added), ["", "5", "0", "5"]);
    assert!(!added.stderr.contains("WARN"), "{added:?}");
}

#[test]
fn teams_share_a_mark_and_every_doubt_is_named() {
    let room = Room::new();
    play(&room, &["red", "blue", "Blue", "stray"]);
    let rows = "ann,Red\nbob,red\ncid,BLUE\ndee,green\n";
    let teams = grade(&room, format!("student,team\n{rows}"), "rule = 'rank'\ncomments = ''");
    assert_eq!(marks(&teams), ["100", "100", "", ""]);
    assert_says(
        teams.stderr,
        &[
            "line 4: `BLUE` is ambiguous",
            "`blue` or `Blue`",
            "line 5: `green` has no entrant",
            "`stray` has no row",
        ],
    );
    let namesakes = grade(&room, "id,name\n1,red\n2,red\n3,stray\n", "rule = 'rank'\ncomments = ''");
    assert_eq!(marks(&namesakes), ["", "", "0"]);
    assert_says(namesakes.stderr, &["line 3: `red` is ambiguous", "teams = true"]);
    let crossed = "author,reviewer\nred,stray\nstray,red\n";
    grade(&room, crossed, "rule = 'rank'").fails(2, &["`author` and `reviewer`", "`key`"]);
    assert_eq!(marks(&grade(&room, crossed, "rule = 'rank'\nkey = 'Reviewer'\ncomments = ''")), ["0", "100"]);
}

#[test]
fn a_slip_in_the_table_or_the_command_is_explained() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    for (keys, words) in [
        ("", "`rule` is missing"),
        ("rule = 'elo'", "line 3: `rule` cannot be `elo`"),
        ("rule = 'bots'", "`against` is missing"),
        ("rule = 'bots'\nagainst = ['mcts']", "`mcts`, who is not in event 1; it has bot:random"),
        ("rule = 'rank'\nhigest = 3", "did you mean `highest`"),
        ("rule = 'rank'\nhighest = nan", "expected a number"),
        ("rule = 'rank'\nkey = 'mail'", "expected a column `mail`, and found name, id"),
        ("rule = 'rank'\nkey = 'id'", "no row has the name of an entrant"),
        ("rule = 'rank'\ncolumn = 'name'", "holds the names"),
    ] {
        grade(&room, "name,id\nann,1\n", keys).fails(2, &[words]);
    }
    grade(&room, "", "rule = 'rank'").fails(2, &["class.csv is empty"]);
    for (arguments, words) in [
        ("grades course.toml -o ./class.csv", "would replace class.csv"),
        ("grades list.toml", "no [grades] table"),
        ("grades", "course.toml"),
        ("feedback out", "-o"),
        ("feedback -o .", "holds other files"),
        ("site -o site --aliases list.toml", "expected a column `alias`"),
    ] {
        room.run(&format!("export {arguments}")).fails(2, &[words]);
    }
}

#[test]
fn a_servers_config_can_hold_the_table() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    fs::rename(room.path("matchhall-data"), room.path("kept")).unwrap();
    room.write("class.csv", "name,token\nann,t1\nbob,t2\n");
    let config = "data = 'kept'\n[[event]]\nname = 'cup'\nentrants = 2\n[grades]\nroster = 'class.csv'\nrule = 'rank'\n";
    room.write("club.toml", config);
    room.run("serve --config club.toml --dry-run").ok();
    room.run("export grades club.toml -o out.csv").ok();
    assert_says(room.read("out.csv"), &["ann,100,\"Rank 1 of 2."]);
    room.write("club.toml", config.replace("rank", "rnak"));
    room.run("serve --config club.toml --dry-run").fails(2, &["line 7"]);
}
