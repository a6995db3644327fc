//! Marks that are made of parts, and penalties for late work.

use super::{grade, lines, play, set_winners, sql};
use crate::support::{Ended, Room, assert_says};

const PARTS: &str = "[[grades.part]]\nagainst = 'random'\nat_least = '8 of 10'\nmarks = 3\n\
                     [[grades.part]]\nname = 'Contest'\nrule = 'score'\nmarks = 4\n";

fn column(ended: &Ended, column: usize) -> Vec<String> {
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let rows = csv::Reader::from_reader(ended.stdout.as_bytes()).into_records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

#[test]
fn parts_add_up_are_scaled_to_the_highest_mark_and_are_explained() {
    let room = Room::new();
    play(&room, &["ann", "bob", "cid", "dee"]);
    let by = |keys: &str| grade(&room, "name\nann\nbob\ncid\ndee\n", keys);
    let graded = by(PARTS);
    assert_eq!(column(&graded, 1), ["3", "2", "5", "4"]);
    assert_eq!(
        column(&graded, 2)[2],
        "Won 2, drew 0 and lost 0 against bot:random, which is 100% (at least 8 of 10 is needed): 3 of 3 marks. \
         Contest: Won 4, drew 0 and lost 4: 2 of 4 marks"
    );
    let scaled = by(&format!("highest = 14\n{PARTS}"));
    assert_eq!(column(&scaled, 1), ["6", "4", "10", "8"]);
    assert_says(&column(&scaled, 2)[2], &["That is 5 of 7, which counts as 10 of 14"]);
}

#[test]
fn a_threshold_is_met_exactly_and_counts_draws_only_if_told_to() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    set_winners(&room, "0", "true");
    let mark =
        |keys: &str| column(&grade(&room, "name\nann\n", &format!("against = 'random'\n{keys}")), 1).concat();
    assert_eq!(
        ["'5 of 10'", "'1/2'", "'50%'", "'51%'"].map(|level| mark(&format!("at_least = {level}"))),
        ["100", "100", "100", "0"]
    );
    sql(&room, "UPDATE seats SET place = 1");
    assert_eq!(["", "at_least = '1%'", "at_least = '100%'\ndraw = 1"].map(mark), ["50", "0", "100"]);
}

#[test]
fn a_mean_score_is_marked_on_a_fixed_scale_over_all_games_or_those_against_a_bot() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    let by = |keys: &str| grade(&room, "name\nann\nbob\n", &format!("rule = 'mean'\n{keys}"));
    by("at_least = 3").fails(2, &["needs scores"]);
    // Ann scores 10 against Bob and 30 against the bot. Bob scores 20 and 40.
    sql(
        &room,
        "UPDATE seats SET score = 10 * (entrant + 1) + 20 * (game IN (SELECT game FROM seats WHERE entrant = 2))",
    );
    for (keys, marks) in [
        ("from = 0\nto = 25", ["80", "100"]),
        ("from = 40\nto = 0", ["50", "25"]),
        ("from = 0\nto = 50\nagainst = 'random'", ["60", "80"]),
        ("at_least = 30", ["0", "100"]),
        ("at_most = 20", ["100", "0"]),
    ] {
        assert_eq!(column(&by(keys), 1), marks, "{keys}");
    }
    assert_eq!(
        column(&by("at_least = 30"), 2)[0],
        "The mean score was 20 over 4 games (at least 30 is needed)"
    );
}

#[test]
fn a_slip_in_a_part_is_named_with_its_line() {
    let room = Room::new();
    for (keys, words) in [
        (
            "[[grades.part]]\nmarks = 1\nagainst = 'a'\natleast = '80%'",
            "line 6: there is no key `atleast` here; did you mean `at_least`?",
        ),
        ("[[grades.parts]]\nmarks = 1", "did you mean `part`?"),
        ("[grades.part]\nmarks = 1", "expected [[grades.part]]"),
        ("[[grades.part]]\nrule = 'rank'", "line 3: `marks` is missing"),
        ("[[grades.part]]\nmarks = 0\nrule = 'rank'", "above 0"),
        ("[[grades.part]]\nmarks = 1", "`rule` is missing from this part"),
        ("[[grades.part]]\nmarks = 1\nagainst = 'a'\nat_least = 8", "line 6: `at_least` must be a share"),
        ("[[grades.part]]\nmarks = 1\nagainst = 'a'\nat_least = '11 of 10'", "8 of 10"),
        ("[[grades.part]]\nmarks = 1\nrule = 'mean'\nfrom = 1", "needs `from` and `to`"),
        (
            "[[grades.part]]\nmarks = 1\nrule = 'rank'\nlate_penalty = 5",
            "line 6: `late_penalty` belongs under [grades]",
        ),
        ("rule = 'rank'\n[[grades.part]]\nmarks = 1\nrule = 'rank'", "belong in each [[grades.part]]"),
        ("rule = 'rank'\ndeadline = 2027-03-01", "does nothing without"),
        ("rule = 'rank'\nlate_penalty = 5\ndeadline = '01/03/2027'", "expected a time"),
        ("rule = 'rank'\nlate_penalty = 120", "from 0 to 100"),
    ] {
        grade(&room, "name\nann\n", keys).fails(2, &[words]);
    }
}

/// All three get full marks but for any penalty.
fn level_class() -> Room {
    let room = Room::new();
    play(&room, &["ann", "bob", "cid"]);
    set_winners(&room, "0", "true");
    room
}

#[test]
fn late_work_loses_marks_by_the_download_or_the_deadline_unless_it_is_excused() {
    let room = level_class();
    // Ann's came on the stroke of noon on 1 March 2027 in UTC, and Bob's a day and a second later.
    sql(
        &room,
        "UPDATE entrants SET origin = name;
         INSERT INTO submissions (event, origin, name, log, is_late, handed_in_ms)
         VALUES (1, 'ann', 'ann', '', 0, 1803902400000), (1, 'bob', 'bob', '', 0, 1803988801000),
                (1, 'cid', 'cid', '', 1, NULL)",
    );
    let by = |keys: &str| {
        grade(&room, "name,mail\nann,a@x\nbob,b@x\ncid,c@x\n", &format!("rule = 'rank'\n{keys}"))
    };
    let daily = "late_per_day = 10\ndeadline = 2027-03-01T13:00:00+01:00";
    for (keys, marks) in [
        (String::new(), ["100", "100", "100"]),
        ("late_penalty = '25%'".to_owned(), ["100", "100", "75"]),
        (daily.to_owned(), ["100", "80", "90"]),
        (format!("{daily}\nlate_penalty = 85"), ["100", "0", "5"]),
        (format!("{daily}\nexcused = ['B@x']\ndays_late = {{ Cid = 3 }}"), ["100", "100", "70"]),
    ] {
        assert_eq!(column(&by(&keys), 2), marks, "{keys}");
    }
    let graded = by(daily);
    assert_says(lines(&graded)[2], &["Handed in 2 days late, which costs 20 of 100 marks"]);
    assert_says(&graded.stderr, &["`cid` is late by an unknown time", "`deadline` is not applied to `cid`"]);
    by("late_penalty = 5\nexcused = ['bobby']")
        .fails(2, &["`excused` names `bobby`, who is not in class.csv"]);
}

#[test]
fn a_worksheet_says_who_is_late_and_its_extensions_hold() {
    let room = level_class();
    let worksheet = "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (submission),\
        Last modified (grade),Feedback comments\n\
        Participant 1,ann,Submitted for grading,Lab - 2 pm,,10.00,Yes,\"Monday, 1 March 2027, 9:05 AM\",-,\n\
        Participant 2,bob,Submitted for grading - 1 day 2 hours late,B,,10.00,Yes,\"Wednesday, 3 March 2027, 1:59 AM\",-,\n\
        Participant 3,cid,\"Submitted for grading - Extension granted until: Friday, 5 March 2027, 11:59 PM\",C,,10.00,Yes,\
        \"Thursday, 4 March 2027, 3:00 PM\",-,\n";
    let by = |roster: &str, keys: &str| {
        column(&grade(&room, roster, &format!("rule = 'rank'\nlate_per_day = 10\n{keys}")), 4)
    };
    assert_eq!(by(worksheet, ""), ["10", "8", "10"]);
    assert_eq!(by(worksheet, "deadline = 2027-02-28"), ["9", "7", "10"]);
    assert_eq!(by(worksheet, "deadline = 2027-03-03"), ["10", "10", "10"]);
    assert_eq!(by(&worksheet.replace("1 day 2 hours late", "3 Tage 1 Stunde später"), ""), ["10", "6", "10"]);
    assert_eq!(by(&worksheet.replace("1 day 2 hours late", "3 päivää myöhässä"), ""), ["10", "9", "10"]);
}
