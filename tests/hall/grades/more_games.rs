//! The marks that more games could change, and the games that are played for just those.

use std::collections::BTreeSet;
use std::fs;

use rustix::process::Signal;

use super::{lines, set_winners};
use crate::support::{Ended, Room, agent_text, assert_says};

const BOTS: &str = "submissions = 'in'\nno_sandbox = true\n\
                    [[entrant]]\nname = 'novice'\nagent = './bot'\n[[entrant]]\nname = 'expert'\nagent = './bot 2'\n";
const GRADES: &str = "[grades]\nroster = 'class.csv'\n\
                      [[grades.part]]\nagainst = 'novice'\nat_least = '50%'\nmarks = 3\n\
                      [[grades.part]]\nagainst = 'expert'\nat_least = '50%'\nmarks = 2\n";

/// The bots are entrants 0 and 1, and lose every game but half of those between the novice and Bob, who is entrant 3.
/// So only Bob's mark is in doubt. Every agent waits while the file `hold` exists.
fn course() -> Room {
    let room = Room::new();
    let [hold, waiting] = ["hold", "waiting"].map(|name| room.path(name).display().to_string());
    let hook = format!("while [ $command = genmove ] && [ -e {hold} ]; do : > {waiting}; sleep 0.02; done");
    for name in ["ann", "bob", "cid"] {
        room.script(&format!("in/{name}/run"), &agent_text(name, &hook));
    }
    room.agent("bot", "");
    room.write("class.csv", "name\nann\nbob\ncid\n");
    room.write("course.toml", format!("{BOTS}{GRADES}"));
    room.run("local course.toml --more 1").fails(2, &["without it first"]);
    room.run("local course.toml 2 -b 2 -t 80 --seed 1").ok();
    set_winners(&room, "iif(first + second = 3 AND first * second = 0, 0, second > first)", "true");
    room
}

fn export(room: &Room) -> Ended {
    room.run("export grades course.toml").ok()
}

fn tables(played: &Ended) -> BTreeSet<String> {
    let table = |game: &serde_json::Value| {
        let names = game["players"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        Vec::from_iter(BTreeSet::from_iter(names)).join(" ")
    };
    played.games().iter().map(table).collect()
}

/// Lets the challenger of follow-up `event` lose all its games there.
fn lose_all(room: &Room, event: u32) {
    set_winners(room, "first = 0", &format!("id IN (SELECT id FROM games WHERE event = {event})"));
}

#[test]
fn only_the_unsettled_student_plays_on_and_only_that_mark_changes() {
    let room = course();
    let before = export(&room);
    assert_says(
        &before.stderr,
        &[
            "1 mark could change",
            "`bob` has 5, and could get from 2 to 5",
            "matchhall local course.toml --more 5",
        ],
    );
    assert_says(room.run("local course.toml --more 5 --dry-run").ok().stdout, &["10 games"]);
    let played = room.run("local course.toml --more 5 --json").ok();
    assert_eq!((played.games().len(), tables(&played)), (10, ["bob novice".to_owned()].into()));
    lose_all(&room, 2);

    let after = export(&room);
    assert_says(lines(&after)[2], &["bob,2,", "Won 2, drew 0 and lost 12 against novice"]);
    assert_eq!([1, 3].map(|row| lines(&after)[row]), [1, 3].map(|row| lines(&before)[row]));
    assert_says(&after.stderr, &["read event 1 ", "further games of 1 student"]);
    assert!(!after.stderr.contains("could change") && !after.stderr.contains("--event-id"), "{after:?}");
    assert_says(room.run("local course.toml --more 5").ok().stderr, &["no mark from event 1 needs more"]);

    assert_says(room.run("report").ok().stdout, &["Event 1"]);
    room.run("export grades course.toml --event-id 2").fails(2, &["further games of event 1"]);
    room.run("export feedback -o out").ok();
    assert_says(room.read("out/bob.html"), &["10 more games", "of your 26 games", "The last position"]);
    assert!(!room.read("out/novice.html").contains("more games"));

    // Games against the novice alone would bias a mark that counts all games.
    room.write("course.toml", format!("{BOTS}[grades]\nroster = 'class.csv'\nrule = 'score'"));
    assert_says(lines(&export(&room))[2], &["Won 10, drew 0 and lost 6"]);
}

#[test]
fn a_game_between_two_students_counts_only_for_the_one_who_needed_it() {
    let room = course();
    // Cid has won all 16 games, Bob 10 and Ann 8, so Cid's mark is the surest.
    room.write(
        "course.toml",
        format!("{BOTS}[grades]\nroster = 'class.csv'\nrule = 'score'\ntolerance = 20"),
    );
    let before = export(&room);
    assert_says(&before.stderr, &["2 marks could change", "`ann` has 50, and could get from 28 to 72"]);
    let played = room.run("local course.toml --more 1 --json").ok();
    assert_eq!((played.games().len(), tables(&played).len()), (14, 7));
    let after = export(&room);
    assert_eq!(lines(&after)[3], lines(&before)[3]);
    assert_says(lines(&after)[1], &["Won 12, drew 0 and lost 12"]);
}

#[test]
fn further_games_resume_get_new_seeds_and_last_until_their_student_hands_in_again() {
    let room = course();
    let bobs = |room: &Room| lines(&export(room))[2].to_owned();
    let before = bobs(&room);
    room.write("hold", "");
    let hall = room.start("local course.toml --more 1");
    room.await_file("waiting");
    hall.signal(Signal::INT);
    hall.end();
    fs::remove_file(room.path("hold")).unwrap();
    assert_eq!(bobs(&room), before);
    assert_says(export(&room).stderr, &["event 2 are unfinished"]);
    room.run("local course.toml --more 1").ok();
    room.run("local course.toml --more 1").ok();
    let database = rusqlite::Connection::open(room.path("matchhall-data/matchhall.db")).unwrap();
    let query = "SELECT count(*), count(DISTINCT plan ->> '$.seed') FROM events";
    assert_eq!(database.query_row(query, [], |row| <(u32, u32)>::try_from(row)).unwrap(), (3, 3));
    let pooled = bobs(&room);
    assert_says(&pooled, &["Won 4, drew 0 and lost 4 against novice"]);

    let hand_in = |name: &str| {
        room.write(&format!("in/{name}/notes"), "better");
        room.run("local course.toml --more 1").fails(2, &[&format!("the submission of {name} has changed")]);
        room.run("local course.toml 2 -b 2 -t 80 --seed 1").ok();
    };
    hand_in("ann");
    assert_eq!(bobs(&room), pooled);
    hand_in("bob");
    assert_says(bobs(&room), &["Won 2, drew 0 and lost 2 against novice"]);
}

#[test]
fn further_games_belong_to_their_own_event_and_its_programs() {
    let room = course();
    room.run("local course.toml --more 1").ok();
    room.run("local course.toml 1 -b 2 --fresh").ok();
    assert!(!export(&room).stderr.contains("further games"));
    room.agent("bot", ": stronger");
    room.run("local course.toml --more 1").fails(2, &["a file of the staff's has changed"]);
    room.write("course.toml", format!("{}{GRADES}", BOTS.replace("bot 2", "bot 3")));
    room.run("local course.toml --more 1").fails(2, &["the entrants or their commands have changed"]);
    room.run("local in --more 1").fails(2, &["course's TOML file"]);
}
