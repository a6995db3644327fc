//! A class as Canvas, Moodle, Gradescope and GitHub Classroom give it out, from the download to the marks.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::course::{submissions, zip};
use crate::support::{Room, agent_text, assert_says};

/// Each submission lists its files with their first lines as it is built, and a bot gives everyone a game.
const COURSE: &str = r#"
main = "agent.sh"
build = "find . -type f | LC_ALL=C sort | while read -r file; do echo \"$file=$(head -n 1 \"$file\")\"; done"
boardsize = 2
[[entrant]]
agent = "bot:random"
"#;
/// A submission that played gets 1, and a broken one gets 0.
const GRADES: &str = r#"
[grades]
roster = "class.csv"
rule = "score"
column = "Mark"
comments = ""
lowest = 1
highest = 1.01
decimals = 0
"#;

fn agent(version: &str) -> String {
    format!("#{version}\n{}", agent_text("same", ""))
}

fn zipped(room: &Room, files: &[(&str, &[u8])]) -> Vec<u8> {
    zip(room, "scratch.zip", files);
    fs::read(room.path("scratch.zip")).unwrap()
}

/// Writes `files` both as the folder `class` and as `class.zip`.
fn download(room: &Room, files: &[(&str, &[u8])]) {
    files.iter().for_each(|(name, bytes)| room.write(&format!("class/{name}"), bytes));
    zip(room, "class.zip", files);
}

fn play(room: &Room, download: &str) -> HashMap<String, Value> {
    room.write("course.toml", format!("submissions = '{download}'{COURSE}{GRADES}"));
    submissions(&room.run("local course.toml --json --no-sandbox").ok())
}

/// Plays the zip file and then the folder, which must come to the same.
fn play_both(room: &Room) -> HashMap<String, Value> {
    let facts = |all: &HashMap<String, Value>| -> HashMap<_, _> {
        let of = |one: &Value| ["hash", "fault", "log", "is_late", "handed_in"].map(|key| one[key].clone());
        all.iter().map(|(name, one)| (name.clone(), of(one))).collect()
    };
    let (packed, unpacked) = (play(room, "class.zip"), play(room, "class"));
    assert_eq!(facts(&packed), facts(&unpacked));
    unpacked
}

fn names(all: &HashMap<String, Value>) -> Vec<&str> {
    let mut names: Vec<_> = all.keys().map(String::as_str).collect();
    names.sort_unstable();
    names
}

/// The files that a submission was built from.
fn files(submission: &Value) -> Vec<&str> {
    submission["log"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix("./")).collect()
}

/// Each row's mark, for a roster whose last column is `Mark`.
fn marks(room: &Room, roster: &str) -> Vec<String> {
    room.write("class.csv", roster);
    let graded = room.run("export grades course.toml").ok();
    graded.stdout.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn canvas_files_are_grouped_by_student_and_get_their_names_back() {
    let room = Room::new();
    let [old, new] = ["old", "new"].map(agent);
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let reader = agent("reads book-1.txt and book-2.txt");
    let packed = zipped(&room, &[("hex/agent.sh", new), ("hex/board.sh", b"board")]);
    download(
        &room,
        &[
            ("leeann_71_9034_agent.sh", new),
            ("leeann_71_9035_board.sh", b"board"),
            ("roedee_74_999_agent.sh", old),
            ("roedee_LATE_74_9040_agent-1.sh", new),
            ("roedee_LATE_74_9041_my-notes-1.txt", b"notes"),
            ("cher_75_9050_agent.sh", reader.as_bytes()),
            ("cher_75_9051_book-1.txt", b"one"),
            ("cher_75_9052_book-2-1.txt", b"two"),
            ("smith-jonesmary_76_9060_hex-2.zip", &packed),
            ("kimbob_77_9070_My Bot (1).sh", new),
            ("kimbob_78_text.html", b"see my e-mail"),
        ],
    );
    let all = play_both(&room);
    assert_eq!(names(&all), ["cher", "kimbob (77)", "kimbob (78)", "leeann", "roedee", "smith-jonesmary"]);
    assert_eq!(files(&all["leeann"]), ["agent.sh=#new", "board.sh=board"]);
    assert_eq!(files(&all["smith-jonesmary"]), files(&all["leeann"]));
    assert_eq!(files(&all["roedee"]), ["agent.sh=#new", "my-notes.txt=notes"]);
    assert_eq!(files(&all["cher"])[1..], ["book-1.txt=one", "book-2.txt=two"]);
    assert_eq!(files(&all["kimbob (77)"]), ["agent.sh=#new"]);
    assert_says(&all["kimbob (78)"]["fault"], &["no file called agent.sh, but has text.html"]);
    assert_says(&all["roedee"]["log"], &["agent-1.sh is used as agent.sh", "agent.sh is left out"]);
    assert!(all.iter().all(|(name, one)| one["is_late"] == (name == "roedee") && one["handed_in"].is_null()));
    assert_eq!(submissions(&room.run("report --json").ok()), all);

    // Ann Lee has left the course, and another Ann Lee has handed in nothing.
    let roster =
        "Student,ID,Mark\n\"Kim, Bob\",78,\n\"Kim, Bob\",77,\n\"Lee, Ann\",99,\nCher,75,\n\"Roe, Dee\",74,\n";
    assert_eq!(marks(&room, roster), ["0", "1", "", "1", "1"]);
    assert_eq!(marks(&room, "Name,Mark\nAnn Lee,\nMary Smith-Jones,\nCher,\nAl Wu,\n"), ["1", "1", "1", ""]);
}

#[test]
fn a_student_who_hands_in_again_keeps_their_name_and_origin() {
    let room = Room::new();
    let [first, second] = [("leeann_71_9034_agent.sh", "old"), ("leeann_LATE_71_9099_agent-1.sh", "new")]
        .map(|(name, version)| {
            zip(&room, "class.zip", &[(name, agent(version).as_bytes())]);
            play(&room, "class.zip").remove("leeann").unwrap()
        });
    assert_eq!(first["origin"], second["origin"]);
    assert_ne!(first["hash"], second["hash"]);
    assert_eq!(files(&second), ["agent.sh=#new"]);
}

#[test]
fn moodles_download_is_read_with_or_without_its_folders() {
    for separator in ["/", "_/", "_"] {
        let (room, agent) = (Room::new(), agent("new"));
        let packed = zipped(&room, &[("agent.sh", agent.as_bytes())]);
        let contents: [(&str, &str, &[u8]); 6] = [
            ("Ann Lee_71_assignsubmission_file", "agent.sh", agent.as_bytes()),
            ("Ann Lee_71_assignsubmission_file", "my_board.sh", b"board"),
            ("Ann Lee_71_assignsubmission_onlinetext", "onlinetext.html", b""),
            ("Ann Lee_72_assignsubmission_file", "report.pdf", b""),
            ("Zoë O'Neil_73_assignsubmission_file", "hex.zip", &packed),
            ("Bo_74_assignsubmission_onlinetext", "onlinetext.html", b""),
        ];
        let named = contents.map(|(student, file, bytes)| (format!("{student}{separator}{file}"), bytes));
        download(&room, &named.each_ref().map(|(name, bytes)| (name.as_str(), *bytes)));
        let all = play_both(&room);
        assert_eq!(names(&all), ["Ann Lee (71)", "Ann Lee (72)", "Zoë O'Neil"]);
        assert_eq!(files(&all["Ann Lee (71)"]), ["agent.sh=#new", "my_board.sh=board"]);
        let roster = "Identifier,Full name,Mark\nParticipant 72,Ann Lee,\nParticipant 71,Ann Lee,\nParticipant 73,Z,\n";
        assert_eq!(marks(&room, roster), ["0", "1", "1"]);
    }
}

#[test]
fn gradescopes_metadata_gives_the_students_and_the_times() {
    let metadata = "---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: al1@example.org
  :created_at: 2027-03-01 17:34:00.000000000 -08:00
  :results:
    output: |-
      submission_12:
        :submitters: []
  :history:
  - :created_at: 2027-02-01 09:00:00.000000000 Z
...
submission_12:
  :submitters:
  - :name: \"Zo\\u00EB O'Neil\"
    :sid: 1002
    :email: zo@example.org
  - :name: Bob Kim
    :sid:
    :email: BK@example.org
  :created_at: 2027-03-02 08:00:00.000000000 Z
submission_13:
  :submitters:
  - :name: Ann Lee
    :sid: '1004'
    :email: al2@example.org
";
    let (room, agent) = (Room::new(), agent("new"));
    download(
        &room,
        &[
            ("assignment_5_export/submission_metadata.yml", metadata.as_bytes()),
            ("assignment_5_export/submission_11/agent.sh", agent.as_bytes()),
            ("assignment_5_export/submission_12/hex/agent.sh", agent.as_bytes()),
        ],
    );
    let all = play_both(&room);
    assert_eq!(names(&all), ["Ann Lee (007)", "Ann Lee (1004)", "Bob Kim, Zoë O'Neil"]);
    assert_eq!(all["Ann Lee (007)"]["handed_in"], "2027-03-02T01:34:00Z");
    assert_eq!(all["Ann Lee (007)"]["origin"], "class/al1@example.org");
    assert_says(&all["Ann Lee (1004)"]["fault"], &["holds no files"]);
    assert_eq!(submissions(&room.run("report --json").ok()), all);
    let by_email =
        "Name,Email,Mark\nA,al2@example.org,\nA,al1@example.org,\nB,bk@example.org,\nZ,zo@example.org,\n";
    assert_eq!(marks(&room, by_email), ["0", "1", "1", "1"]);
    let by_id =
        "Student,ID,SIS User ID,Mark\n\"Lee, Ann\",1,1004,\n\"Lee, Ann\",2,007,\n\"Kim, Bob\",3,1003,\n";
    assert_eq!(marks(&room, by_id), ["0", "1", "1"]);

    room.write("class/assignment_5_export/submission_metadata.yml", "submission_11: [");
    room.run("local course.toml --no-sandbox")
        .fails(2, &["submission_metadata.yml has a mistake", "export the"]);
}

#[test]
fn a_clone_from_github_classroom_is_named_without_the_assignment() {
    let (room, agent) = (Room::new(), agent("new"));
    download(
        &room,
        &[
            ("hex-2-ann-lee/.git/HEAD", b""),
            ("hex-2-ann-lee/agent.sh", agent.as_bytes()),
            ("hex-2-annlee/.git/HEAD", b""),
            ("hex-2-annlee/README.md", b""),
        ],
    );
    assert_eq!(names(&play_both(&room)), ["ann-lee", "annlee"]);
    assert_eq!(marks(&room, "identifier,github_username,Mark\nA,annlee,\nB,ann-lee,\n"), ["0", "1"]);

    room.write("hex-2-submissions/hex-2-ann-lee/.git/HEAD", "");
    room.write("hex-2-submissions/hex-2-ann-lee/agent.sh", &agent);
    assert_eq!(names(&play(&room, "hex-2-submissions")), ["ann-lee"]);
}

#[test]
fn check_and_local_name_a_class_alike_without_a_course_file() {
    let (room, agent) = (Room::new(), agent("new"));
    let agent = agent.as_bytes();
    download(
        &room,
        &[("ann_71_9034_agent.sh", agent), ("ann_71_9035_util.sh", b""), ("bob_72_9036_bot-1.sh", agent)],
    );
    ["ann", "bob"].iter().for_each(|name| room.write(&format!("plain/{name}.sh"), agent));
    for class in ["class", "class.zip", "plain"] {
        assert_eq!(
            room.run(&format!("local {class} 1 -b 2 --json --no-sandbox")).ok().names(),
            ["ann", "bob"]
        );
        let checked = room.run(&format!("check {class} --json --no-sandbox")).ok().events("check");
        let mut names: Vec<_> = checked.iter().map(|one| one["name"].as_str().unwrap()).collect();
        names.sort_unstable();
        assert_eq!(names, ["ann", "bob"], "{class}");
    }
    room.write("own/agent.sh", agent);
    ["run_1_100_log.txt", "run_2_100_log.txt"].iter().for_each(|name| room.write(&format!("own/{name}"), ""));
    assert_eq!(room.run("check own --json --no-sandbox").ok().events("checked").len(), 0);
}

#[test]
fn what_tools_leave_behind_is_no_part_of_a_submission() {
    let (room, agent) = (Room::new(), agent("new"));
    let cluttered: [(&str, &[u8]); 7] = [
        ("hex/agent.sh", agent.as_bytes()),
        ("hex/.ipynb_checkpoints/agent.sh", b""),
        ("env/pyvenv.cfg", b""),
        ("env/lib/site-packages/agent.sh", b""),
        ("hex/pyvenv.cfg", b""),
        ("hex/bin/activate", b""),
        ("hex/node_modules/pad/index.js", b""),
    ];
    cluttered.iter().for_each(|(name, bytes)| room.write(&format!("class/folder/{name}"), bytes));
    zip(&room, "class/zip.zip", &[&cluttered[..], &[("link env/bin/python", b"/usr/bin/python3")]].concat());
    let needed: [(&str, &[u8]); 4] = [
        ("agent.sh", agent.as_bytes()),
        ("search.js", b""),
        ("node_modules/pad/index.js", b""),
        ("link node_modules/.bin/pad", b"../pad/index.js"),
    ];
    zip(&room, "class/javascript.zip", &needed);
    room.write("class/venv/pyvenv.cfg", "");
    let all = play(&room, "class");
    assert_eq!(names(&all), ["folder", "javascript", "zip"]);
    assert_eq!([files(&all["folder"]), files(&all["zip"])], [["agent.sh=#new"]; 2]);
    assert_eq!(files(&all["javascript"]), ["agent.sh=#new", "node_modules/pad/index.js=", "search.js="]);
}

#[test]
fn a_zip_file_inside_another_is_unpacked_only_if_the_work_must_be_in_it() {
    let (room, agent) = (Room::new(), agent("new"));
    let inner = zipped(&room, &[("agent.sh", agent.as_bytes())]);
    let wrap = |times| {
        (0..times)
            .fold(inner.clone(), |bytes, _| zipped(&room, &[("in/it.zip", &bytes), ("report.pdf", b"")]))
    };
    room.write("class/nested.zip", wrap(3));
    room.write("class/endless.zip", wrap(4));
    zip(&room, "class/data.zip", &[("agent.sh", agent.as_bytes()), ("book.zip", b"book")]);
    zip(&room, "class/two.zip", &[("a.zip", &inner), ("b.zip", &inner)]);
    zip(&room, "class/torn.zip", &[("work.zip", &inner[..inner.len() / 2])]);
    zip(&room, "class/rar.zip", &[("work.rar", b"")]);
    let all = play(&room, "class");
    assert_eq!(files(&all["nested"]), ["agent.sh=#new"]);
    assert_eq!(files(&all["data"]), ["agent.sh=#new", "book.zip=book"]);
    assert_says(&all["endless"]["fault"], &["more than 3 deep", "hand in one zip file"]);
    assert_says(&all["two"]["fault"], &["several archives (a.zip and b.zip) and no agent.sh"]);
    assert_says(
        &all["torn"]["fault"],
        &["holds work.zip, which is a zip file that cannot be read", "make a new zip"],
    );
    assert_says(&all["rar"]["fault"], &["holds work.rar", "hand in a zip file"]);
}

#[test]
fn damage_to_one_students_part_of_a_download_costs_nobody_else() {
    let (room, agent) = (Room::new(), agent("new"));
    let mut bytes = zipped(
        &room,
        &[
            ("Ann_1_assignsubmission_file/agent.sh", agent.as_bytes()),
            ("Bob_2_assignsubmission_file/agent.sh", agent.as_bytes()),
            ("Cy_3_assignsubmission_file/../../../escaped", b""),
        ],
    );
    // This is inside the first file's contents.
    bytes[120] ^= 0xff;
    room.write("class.zip", &bytes);
    let all = play(&room, "class.zip");
    assert_says(&all["Ann"]["fault"], &["cannot be read", "agent.sh"]);
    assert!(all["Bob"]["fault"].is_null());
    assert_says(&all["Cy"]["fault"], &["points outside its folder"]);

    room.write("class.zip", &bytes[..bytes.len() / 2]);
    room.run("local course.toml --no-sandbox")
        .fails(2, &["class.zip is a zip file that cannot", "download it again"]);
}

#[test]
fn a_later_canvas_file_wins_under_another_name_and_late_shows_that_short_numbers_are_canvass() {
    let room = Room::new();
    let [old, new] = ["old", "new"].map(agent);
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let (packed, data) = (zipped(&room, &[("hex/agent.sh", new)]), zipped(&room, &[("book.txt", b"")]));
    download(
        &room,
        &[
            ("ann_1_10_agent.sh", old),
            ("ann_1_20_work.zip", &packed),
            ("bob_2_11_agent.sh", old),
            ("bob_LATE_2_12_agent-1.sh", new),
            ("cid_3_13_agent.sh", old),
            ("cid_3_23_agent (1).sh", new),
            ("dee_4_14_agent.sh", new),
            ("dee_4_15_agent.zip", &data),
        ],
    );
    let all = play_both(&room);
    assert_eq!(names(&all), ["ann", "bob", "cid", "dee"]);
    for (name, one) in &all {
        assert_eq!(
            (files(one)[0], &one["is_late"]),
            ("agent.sh=#new", &Value::from(name == "bob")),
            "{name}"
        );
    }
    assert_says(&all["ann"]["log"], &["agent.sh is left out, since work.zip was handed in later"]);
}

#[test]
fn a_student_with_the_name_of_one_of_the_staffs_bots_gets_their_own_mark() {
    let (room, agent) = (Room::new(), agent("new"));
    room.write("hex-submissions/hex-five/.git/HEAD", "");
    room.write("hex-submissions/hex-five/agent.sh", &agent);
    room.agent("bot", "");
    let bot = "[[entrant]]\nname = 'five'\nagent = './bot'\n";
    room.write("course.toml", format!("submissions = 'hex-submissions'{COURSE}{bot}{GRADES}"));
    room.run("local course.toml --no-sandbox").ok();
    assert_eq!(marks(&room, "identifier,github_username,Mark\nA,five,\n"), ["1"]);
}
