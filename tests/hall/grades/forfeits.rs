//! What a forfeit by a student or by one of the staff's bots does to the marks.

use super::{grade, lines, play, sql};
use crate::support::{Room, assert_says};

const CRASH: &str = "UPDATE seats SET exit_reason = 'crash', exit_words = 'crashed', score = NULL";

#[test]
fn a_bot_that_forfeits_is_warned_of_and_gives_no_marks_if_it_mostly_does() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    let by = |keys| grade(&room, "name\nann\nbob\n", keys);
    let sound = by("against = 'random'").ok();
    assert!(!sound.stderr.contains("forfeited"), "{sound:?}");
    assert_says(sound.stdout, &["lost 2 against bot:random"]);
    sql(&room, &format!("{CRASH} WHERE entrant = 2 AND seat = 0"));
    assert_says(by("against = 'random'").ok().stderr, &["`bot:random`", "forfeited 2 of its 4 games"]);
    sql(&room, &format!("{CRASH} WHERE entrant = 2"));
    by("against = 'random'").fails(2, &["`bot:random`", "forfeited 4 of its 4 games", "it crashed"]);
}

#[test]
fn a_forfeit_never_raises_a_mean_where_wins_count() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    sql(&room, &format!("UPDATE seats SET score = 8; {CRASH} WHERE entrant = 0 AND seat = 0"));
    for (keys, row) in [
        (
            "from = 0\nto = 10",
            "ann,40,\"The mean score was 4 over 4 games, where a forfeit or resignation counts as 0 ",
        ),
        ("from = 9\nto = 10", "ann,0,\"The mean score was 8 "),
        ("from = 20\nto = 0", "ann,30,"),
        ("at_least = 4", "ann,0,\"Left 2 games unfinished"),
        ("at_most = 9", "ann,0,\"Left 2 games unfinished"),
        ("at_least = 4\nfrom = 0", "ann,100,"),
    ] {
        assert_says(lines(&grade(&room, "name\nann\n", &format!("rule = 'mean'\n{keys}")))[1], &[row]);
    }
    grade(&room, "name\nann\n", "rule = 'mean'\nat_least = 4\nfrom = 4").fails(2, &["must fall short"]);
}

#[test]
fn a_forfeit_counts_the_same_whatever_the_others_score() {
    let room = Room::new();
    let referee = r#"#!/bin/sh
while read -r line; do case $line in
    *'"hello"'*) echo '{"title":"Digit","hidden":false,"seats":1,"ranking":"score"}' ;;
    *'"start"'*) echo '{"turn":0,"view":"name a digit"}' ;;
    *) echo '{"scores":[6],"why":"on digits","view":"done"}' ;;
esac; done
"#;
    room.script("referee", referee);
    for name in ["ann", "bob", "cid"] {
        room.script(name, "#!/bin/sh\nwhile read -r word rest; do [ $word = go ] && echo 6; done\n");
    }
    room.write("list", "./ann\n./bob\n./cid\n");
    room.run("local list 2 --game custom --referee ./referee").ok();
    sql(
        &room,
        &format!("{CRASH} WHERE entrant = 0 OR game = (SELECT min(game) FROM seats WHERE entrant = 1)"),
    );
    for others in [6, -50] {
        sql(&room, &format!("UPDATE seats SET score = {others} WHERE entrant = 2"));
        let graded = grade(&room, "name\nann\nbob\n", "rule = 'mean'\nfrom = 0\nto = 10\ncomments = ''");
        assert_eq!(lines(&graded)[1..], ["ann,0", "bob,30"]);
    }
}
