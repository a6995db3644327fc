//! What a course exports from an event, and the events that these tests share.

mod aliases;
mod class_list;
mod event_choice;
mod feedback;
mod forfeits;
mod gradebooks;
mod marks;
mod more_games;
mod parts;
mod slips;

use std::fs;

use crate::support::{Ended, Room};

/// Plays `names`, each of whom beats all after it, and a bot that beats the first two alone.
fn play(room: &Room, names: &[&str]) {
    let entrant = |name| format!("[[entrant]]\nname = '{name}'\nagent = './player'\n");
    room.agent("player", "");
    room.write(
        "list.toml",
        names.iter().map(entrant).collect::<String>() + "[[entrant]]\nagent = 'bot:random'",
    );
    room.run("local list.toml 1 -b 2").ok();
    let bot = names.len();
    let winner = format!(
        "iif(max(first, second) = {bot}, (min(first, second) < 2) = (second = {bot}), first > second)"
    );
    set_winners(room, &winner, "true");
}

/// `winner` is SQL for the winning seat of each game that meets `condition`, given its entrants `first` and `second`.
fn set_winners(room: &Room, winner: &str, condition: &str) {
    let games = "SELECT id, round, a.entrant AS first, b.entrant AS second FROM games
                 JOIN seats AS a ON a.game = id AND a.seat = 0 JOIN seats AS b ON b.game = id AND b.seat = 1";
    let places = format!(
        "UPDATE seats SET place = 1 + (seat != ({winner})), exit_reason = NULL, exit_words = NULL
         FROM ({games}) WHERE id = game AND {condition}"
    );
    sql(room, &format!("{places}; UPDATE games SET reason = 'rules' WHERE {condition}"));
}

/// Annika plays on, Bobby forfeits with words of his own, and Cedric's submission did not build.
fn play_submissions(room: &Room) {
    room.agent_on_genmove("annika", "echo 'annika-log <script>' >&2");
    room.agent_on_genmove("bobby", "echo bobby-log >&2; echo '= bobby-says'; continue");
    room.write("list", "./annika\n./bobby\nbot:random\n");
    room.run("local list 1 -b 3 --anchor annika").ok();
    sql(
        room,
        "INSERT INTO submissions (event, origin, name, hash, fault, log)
         VALUES (1, './annika', 'Annika A', 'aaaa', NULL, 'annika-build'),
         (1, './bobby', 'bobby', 'bbbb', NULL, ''), (1, './cedric', '../cedric', NULL, 'did not build', 'cedric-build')",
    );
}

fn sql(room: &Room, statements: &str) {
    let database = rusqlite::Connection::open(room.path("matchhall-data/matchhall.db")).unwrap();
    database.execute_batch(statements).unwrap();
}

fn grade(room: &Room, roster: impl AsRef<[u8]>, keys: &str) -> Ended {
    room.write("class.csv", roster);
    room.write("course.toml", format!("[grades]\nroster = 'class.csv'\n{keys}"));
    room.run("export grades course.toml")
}

fn lines(ended: &Ended) -> Vec<&str> {
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.stdout.trim_start_matches('\u{feff}').lines().collect()
}

fn files(room: &Room, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(room.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
