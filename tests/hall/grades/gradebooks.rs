//! The files of Moodle and Canvas in any language, and the rules of their importers.

use super::{grade, lines, play, sql};
use crate::support::{Room, assert_says};

const GERMAN: &str = "ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
    \"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"\n\
    Teilnehmer/in71,Ann Lee,Abgegeben,,\"15,00\",Ja,-,\nTeilnehmer/in72,Ann Lee,Abgegeben,,\"15,00\",Ja,-,\n";
const CANVAS: &str = "Student,ID,SIS Login ID,Section,Notes,Essay (4710),Hex (4711),Final Score\n\
    \x20   Points Possible,,,,,\"10,00\",\"15,00\",(read only)\n\"Lée, Ann\",71,al,A,,\"9,00\",,\"90,00\"\n\
    \"Kim, Bob\",72,bk,A,,,EX,\n";

/// The first scores half of the points, and the second none.
fn moodle_class() -> Room {
    let room = Room::new();
    play(&room, &["Ann Lee_71_assignsubmission_file_", "Bo Wu_72_assignsubmission_file_"]);
    room
}

#[test]
fn a_worksheet_in_another_language_is_filled_in_its_own_columns_and_with_its_decimal_mark() {
    let room = moodle_class();
    let graded = grade(&room, format!("Term 1\n{GERMAN}"), "rule = 'score'");
    assert_eq!(
        lines(&graded),
        [
            GERMAN.lines().next().unwrap().replace('"', "").as_str(),
            "Teilnehmer/in71,Ann Lee,Abgegeben,\"7,5\",\"15,00\",Ja,-,\"Won 2, drew 0 and lost 2\"",
            "Teilnehmer/in72,Ann Lee,Abgegeben,0,\"15,00\",Ja,-,\"Won 0, drew 0 and lost 4\"",
        ]
    );
    assert_says(&graded.stderr, &["under `Bewertung`, out of 15"]);
    assert_eq!(grade(&room, &graded.stdout, "rule = 'score'").ok().stdout, graded.stdout);

    // It has a number beside an empty cell before the grade, a workflow, and no column for comments.
    let japanese = "ID,名前,電話,学年,ステータス,評点,最大評点,ワークフロー,変更可,最終更新 (提出),最終更新 (評定)\n\
                    参加者71,Ann Lee,,2,提出済み,,15.00,未評定,No,2027年 3月 1日(月曜日) 9:05,-\n";
    let graded = grade(&room, japanese, "rule = 'score'");
    assert_says(lines(&graded)[1], &["Ann Lee,,2,提出済み,7.5,15.00,"]);
    assert_says(&graded.stderr, &["cannot be changed", "will not import the new column"]);
}

#[test]
fn a_students_online_text_is_kept_whatever_it_looks_like() {
    let room = moodle_class();
    let text =
        format!("<p>My \"\"agent\"\"\n{}\ntoken\n{}</p>", "c3,".repeat(15), "a = 1; b = 2;\n".repeat(9));
    let worksheet = format!(
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Online text,\
         Last modified (grade),Feedback comments\nParticipant 71,Ann Lee,Submitted,,20.00,Yes,-,\"{text}\",-,\n\
         Participant 72,Ann Lee,Submitted,,20.00,Yes,-,,-,\n"
    );
    let graded = grade(&room, &worksheet, "rule = 'score'").ok();
    assert_says(
        graded.stdout.replace('\r', ""),
        &[&format!("Submitted,10,20.00,Yes,-,\"{text}\",-,\"Won 2")],
    );
    for open in ["name,note\nann,\"x\nbob,y\n", "name,note\nann,\"x\nbob,\"y\ncid,z\n"] {
        grade(&room, open, "rule = 'score'").fails(2, &["line 2", "quote"]);
    }
}

#[test]
fn nothing_is_written_where_the_column_or_the_maximum_is_not_certain() {
    let room = moodle_class();
    let trimmed = "ID,Name,Notiz,Bewertung,Geändert\nTeilnehmer/in71,Ann Lee,,,-\n";
    let gradebook =
        "Vorname,Nachname,Aufgabe: Hex (Punkte),Kurs gesamt (Punkte),Geladen\nAnn,Lee,-,-,1803859200\n";
    let with_total = format!("{GERMAN}Summe,,,,,,,\n");
    let scale = GERMAN.replace("15,00", "gut\nschlecht");
    for (roster, keys, words) in [
        (trimmed, "", &["not certain", "`Notiz`, `Bewertung`"][..]),
        (&with_total, "", &["not certain", "`Bewertung`"]),
        ("Name,Bewertung,ID,Geändert\nAnn Lee,,Teilnehmer/in71,-\n", "", &["Choose from `Bewertung`"]),
        (trimmed, "column = 'Bewertung'", &["no maximum", "`highest`"]),
        (gradebook, "", &["`Aufgabe: Hex (Punkte)`, `Kurs gesamt (Punkte)`"]),
        (gradebook, "column = 'Aufgabe: Hex (Punkte)'", &["`highest`"]),
        (GERMAN, "column = 'Grade'", &["no column `Grade`", "Choose from `Bewertung`"]),
        (GERMAN, "highest = 100", &["skips a mark above the worksheet's 15"]),
        (&scale, "", &["scale"]),
    ] {
        grade(&room, roster, &format!("rule = 'score'\n{keys}")).fails(2, words);
    }
    let named = grade(&room, trimmed, "rule = 'score'\ncolumn = 'Bewertung'\nhighest = 8\ncomments = ''");
    assert_eq!(lines(&named)[1], "Teilnehmer/in71,Ann Lee,,4,-");
    let plain = grade(&room, "id,name,notes,year\nst71,Ann Lee,,2027\n", "rule = 'score'\ncomments = ''");
    assert_eq!(lines(&plain), ["id,name,notes,year,Grade", "st71,Ann Lee,,2027,50"]);
}

#[test]
fn moodle_gets_no_markup_no_backslash_and_no_mark_above_its_maximum() {
    let room = moodle_class();
    sql(
        &room,
        r#"INSERT INTO submissions (event, origin, name, fault, log)
           VALUES (1, 'in/cid', 'Cid_73_assignsubmission_file_', 'failed in <module> at "\"', '')"#,
    );
    let worksheet =
        format!("{GERMAN}Teilnehmer/in73,Cid,Abgegeben,,\"15,00\",Ja,-,\n").replace("15,00", "7,55");
    let graded = grade(&room, worksheet, "rule = 'rank'\nbroken = -1");
    assert_says(lines(&graded)[1], &["\"7,55\",\"7,55\""]);
    assert_says(lines(&graded)[3], &[r#"failed in &lt;module&gt; at ""&#92;"""#]);
    assert_says(&graded.stderr, &["line 4", "Moodle will skip it"]);
}

#[test]
fn canvas_gets_marks_in_the_named_assignment_and_no_other_new_one() {
    let room = Room::new();
    play(&room, &["leeann_71_9034_agent", "kimbob_72_9035_agent"]);
    let by = |keys: &str| grade(&room, CANVAS, &format!("rule = 'score'\n{keys}"));
    by("").fails(2, &["not certain", "Choose from `Essay (4710)`, `Hex (4711)`"]);
    by("column = 'Hexx'").fails(2, &["no maximum", "`Hex (4711)`"]);
    by("column = 'Final Score'").fails(2, &["works `Final Score` out itself"]);
    let graded = by("column = 'hex'").ok();
    let expected = CANVAS.replace("\"9,00\",,", "\"9,00\",\"7,5\",");
    assert_eq!(graded.stdout.replace('\r', ""), expected);
    assert_says(graded.stderr, &["line 4", "keeps its EX"]);
    assert_says(lines(&by("column = 'Hex'\ncomments = 'Notes'"))[2], &["A,\"Won 2, drew 0 and lost 2\""]);
    let twice = CANVAS.replace("Essay", "Hex");
    grade(&room, twice, "rule = 'score'\ncolumn = 'Hex'").fails(2, &["`Hex (4710)`, `Hex (4711)`"]);
}

#[test]
fn a_plain_list_with_an_empty_column_or_a_maximum_is_not_guessed_at() {
    let room = Room::new();
    play(&room, &["Ann Lee", "Bo Wu"]);
    let roster = "Nachname;Vorname;Punkte;Maximum\nLee;Ann;;20,00\nWu;Bo;;20,00\n";
    let by = |keys: &str| grade(&room, roster, &format!("rule = 'score'\ncomments = ''\n{keys}"));
    by("").fails(2, &["not certain", "Choose from `Punkte`"]);
    by("highest = 20").fails(2, &["Choose from `Punkte`"]);
    by("column = 'Punkte'").fails(2, &["`Maximum` has 20", "`highest`"]);
    assert_eq!(lines(&by("column = 'Punkte'\nhighest = 20"))[1], "Lee;Ann;10;20,00");
}

#[test]
fn an_earlier_exports_comment_is_replaced_and_the_lecturers_stays() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    let mut roster = "name,Feedback comments\nann,Good work\nbob,No submission was found\n".to_owned();
    let parts = "highest = 5\n[[grades.part]]\nname = 'Cup'\nrule = 'rank'\nmarks = 1\n\
                 [[grades.part]]\nname = 'Bot'\nagainst = 'random'\nat_least = '50%'\nmarks = 2";
    for keys in [parts, parts, "rule = 'score'\nat_least = '50%'", "against = 'random'", "rule = 'score'"] {
        roster = grade(&room, &roster, keys).ok().stdout;
    }
    let rows: Vec<_> = roster.lines().skip(1).collect();
    assert_eq!(
        rows,
        ["ann,\"Good work. Won 2, drew 0 and lost 2\",50", "bob,\"Won 0, drew 0 and lost 4\",0"]
    );
}
