//! Someone with the class list tries to work out who is who from all that is public.
//!
//! Each clue is an order of the aliases, which is the alphabet's if something leaks.

use std::collections::BTreeMap;
use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::files;
use crate::support::{Room, Web, agent_text, assert_says, eventually};

/// In the order of their owners' names.
const ALIASES: [&str; 16] = [
    "Kite", "Wren", "Crow", "Swan", "Dove", "Tern", "Auk", "Rook", "Lark", "Emu", "Owl", "Gull", "Jay",
    "Ibis", "Pipit", "Heron",
];

/// All play alike, so everyone ties. `HOOK` runs in each, with its name for `WHO`.
fn class(size: usize, hook: &str) -> Room {
    let (room, names) = (Room::new(), (0..size).map(|place| format!("student{place:02}")));
    names.clone().for_each(|name| room.script(&name, &agent_text(&name, &hook.replace("WHO", &name))));
    room.write("list", names.clone().map(|name| format!("./{name}\n")).collect::<String>());
    let rows: String = names.zip(ALIASES).map(|(name, alias)| format!("{name},{alias}\n")).collect();
    room.write("aliases.csv", format!("name,alias\n{rows}"));
    room
}

/// The places in the class list of those whom `text` names, in the order in which it first does.
fn mentioned(text: &str) -> Vec<usize> {
    let mut found: Vec<_> =
        (0..ALIASES.len()).filter_map(|place| Some((text.find(ALIASES[place])?, place))).collect();
    found.sort();
    found.into_iter().map(|(_, place)| place).collect()
}

/// By chance, 11 of 15 are right less than once in fifty million tries.
#[track_caller]
fn assert_useless(clue: &str, guess: &[usize], truth: &[usize]) {
    assert!(guess.len() >= 15, "{clue} names too few: {guess:?}");
    for guess in [guess.to_vec(), guess.iter().rev().copied().collect()] {
        let right = guess.iter().zip(truth).filter(|(guess, truth)| guess == truth).count();
        assert!(right < 11, "{clue} gives the class away: {guess:?}");
    }
}

/// A game's players are in the order of the list in the first game of each pair. So if `games` come in or against
/// the order of play, counting each one's first seats in those games gives its place in the list.
#[track_caller]
fn assert_shuffled(clue: &str, games: impl IntoIterator<Item = String>) {
    let mut first_seats = BTreeMap::new();
    for game in games {
        if let [first, second] = mentioned(&game)[..] {
            first_seats.entry((first.min(second), first.max(second))).or_insert(first);
        }
    }
    let telling = first_seats.iter().filter(|((earlier, _), first)| earlier == *first).count();
    assert_eq!(first_seats.len(), 120, "{clue}");
    assert!((25..=95).contains(&telling), "{clue}: the earlier in the list moves first in {telling} of 120");
}

fn site_answer(room: &Room, file: &str) -> Value {
    let script = room.read(&format!("site/data/{file}"));
    let quoted = script.split_once("JSON.parse(").unwrap().1.trim_end().strip_suffix("));").unwrap();
    serde_json::from_str(&serde_json::from_str::<String>(quoted).unwrap()).unwrap()
}

fn all_games(web: &Web, query: &str) -> Vec<Value> {
    let (mut games, mut before) = (Vec::new(), String::new());
    loop {
        let page = web.get(&format!("games?limit=100{query}{before}"));
        games.extend_from_slice(page["games"].as_array().unwrap());
        match page["next"].as_u64() {
            Some(next) => before = format!("&before={next}"),
            None => return games,
        }
    }
}

#[test]
fn no_number_order_file_name_or_time_follows_the_class_list() {
    let (room, alphabet) = (class(16, ""), Vec::from_iter(0..16));
    room.run("local list 1 -b 2 -j 1 --seed 1").ok();
    let export = |what: &str| room.run(&format!("export {what} --aliases aliases.csv")).ok().stdout;
    room.run("export sgf -o records/").ok();
    for what in ["site -o site", "sgf -o records/", "feedback -o feedback"] {
        export(what);
    }
    let (_server, _, web) = room.host("play --web --aliases aliases.csv");

    let numbered: String =
        (0..16).map(|id| web.get(&format!("events/1/entrants/{id}"))["name"].to_string()).collect();
    let filed: String = (0..16)
        .map(|id| site_answer(&room, &format!("events-1-entrants-{id}.js"))["name"].to_string())
        .collect();
    assert_eq!(numbered, filed);
    for (clue, text) in [
        ("the numbers", numbered),
        ("the standings", web.get("events/1")["standings"].to_string()),
        ("the crosstable", web.get("events/1/crosstable").to_string()),
        ("the site's standings", room.read("site/data/events-1.js")),
        ("the site's crosstable", room.read("site/data/events-1-crosstable.js")),
        ("the standings as CSV", export("csv --standings")),
    ] {
        assert_useless(clue, &mentioned(&text), &alphabet);
    }
    let page = room.read("feedback/student15.html");
    assert_useless("a feedback page", &mentioned(page.split_once("Your opponents").unwrap().1), &alphabet);
    assert!(!page.contains("#1<"));

    let listed = all_games(&web, "");
    let players = |game: &Value| game["players"].to_string();
    let mut by_id = listed.clone();
    by_id.sort_by_key(|game| game["id"].as_u64());
    assert_eq!((listed.len(), &json!(listed)), (240, &site_answer(&room, "games.js")["games"]));
    assert_shuffled("the list of games", listed.iter().map(players));
    assert_shuffled("the games' ids", by_id.iter().map(players));
    assert_shuffled("the CSV", export("csv").lines().map(String::from));
    assert_shuffled("the SGF", export("sgf").split("(;FF").map(String::from));
    let mut records = files(&room, "records");
    assert_eq!(records.len(), 240);
    let record = |file: &String| room.read(&format!("records/{file}"));
    assert_shuffled("the files' names", records.iter().map(record));
    let modified = |file: String| fs::metadata(room.path(&file)).unwrap().modified().unwrap();
    records.sort_by_key(|file| modified(format!("records/{file}")));
    assert_shuffled("the files' times", records.iter().map(record));
    by_id.sort_by_key(|game| modified(format!("site/data/games-{}.js", game["id"])));
    assert_shuffled("the site's times", by_id.iter().map(players));
    let started = |game: &Value| site_answer(&room, &format!("games-{}.js", game["id"]))["started_ms"].take();
    assert!(listed.iter().all(|game| started(game) == web.get("events")["events"][0]["started_ms"]));

    // The public numbers and ids still lead where they should, and the stored ids lead only the organiser.
    let (name, own) = (web.get("events/1/entrants/3")["name"].take(), all_games(&web, "&event=1&entrant=3"));
    assert!(own.len() == 30 && own.iter().all(|game| game["players"].as_array().unwrap().contains(&name)));
    assert_eq!(web.get(&format!("games/{}", own[0]["id"]))["players"], own[0]["players"]);
    assert_eq!(web.try_get("games/1").0, 404);
    let first = web.bearing(&room.token()).get("games/1");
    assert_eq!((&first["stored_id"], &first["players"]), (&json!(1), &json!(["Kite", "Wren"])));
}

#[test]
fn replaying_the_event_with_its_seed_and_the_right_aliases_gives_other_numbers() {
    let [real, replayed] = [(); 2].map(|()| {
        let room = class(16, "");
        room.write("aliases.csv", room.read("aliases.csv").replace("Heron", ""));
        room.run("local list 1 -b 1 --format gauntlet --top student15 --seed 1").ok();
        room.run("export csv --standings --aliases aliases.csv").ok().stdout
    });
    assert_useless("a replay", &mentioned(&replayed), &mentioned(&real));
    let neutral = |standings: &str| standings.split_once("Entrant ").unwrap().1[..6].to_owned();
    assert_ne!(neutral(&real), neutral(&replayed));
}

#[test]
fn a_watcher_sees_whole_rounds_and_never_who_plays_first() {
    // Each has six games in a round, and the last in the list stops in its second and in its eighth.
    let hook = "if [ WHO$command = student03clear_board ]; then n=$(grep -c clear_board WHO.heard); \
                case $n in 2 | 8) : > at-$n; until [ -e go-$n ]; do sleep 0.02; done ;; esac; fi";
    let room = class(4, hook);
    let (server, _, web) = room.host("local list 2 -b 2 -j 1 -t 80 --startup 80 --aliases aliases.csv");
    for (stop, shown) in [(2, 0), (8, 12)] {
        room.await_file(&format!("at-{stop}"));
        let stored = || room.run("report --json").ok().games().len();
        eventually("a game of the round to be stored", || stored() > shown);
        let games = all_games(&web, "");
        assert!(games.len() == shown && games.iter().all(|game| game["live"] == false), "{games:?}");
        eventually("the status", || web.get("hall")["hosting"][0]["state"] == "running");
        let (event, hosted) = (web.get("events/1"), web.get("hall")["hosting"][0].take());
        assert_eq!([&event["played"], &hosted["played"], &hosted["in_play"]], [shown, shown, 0]);
        assert_says(&event["notes"], &["a whole round at a time"]);
        assert_eq!(mentioned(&hosted["entrants"].to_string()), [2, 0, 3, 1]);
        assert_eq!(room.run("export csv --aliases aliases.csv").ok().stdout.lines().count(), 1 + shown);
        let mut stream = web.watch();
        let mut heard = String::new();
        eventually("the stream", || {
            heard += &stream.read();
            heard.contains(&format!(r#""played":{shown},"state":"running""#))
        });
        assert!(!heard.split(r#""live":["#).skip(1).any(|rest| !rest.starts_with(']')), "{heard}");
        if stop == 2 {
            room.write("go-2", "");
        }
    }
    server.signal(Signal::INT);
    server.end();
}

#[test]
fn a_bracket_tells_no_seed_and_one_with_byes_is_not_shown() {
    let knockout = |size| {
        let room = class(size, "");
        room.run("local list 1 -b 1 --format knockout --tie-breaks 0").ok();
        // The second seed wins the final.
        super::set_winners(&room, "first < second", "round = (SELECT max(round) FROM games)");
        let exported = room.run("export site -o site --aliases aliases.csv").ok();
        (site_answer(&room, "events-1.js"), site_answer(&room, "games.js"), exported.stderr)
    };
    let (event, ..) = knockout(16);
    let stages = event["bracket"].as_array().unwrap();
    let seats = |stage: &Value, key| -> Vec<Value> {
        stage.as_array().unwrap().iter().map(|tie| tie[key].clone()).collect()
    };
    let seeds = [0, 15, 7, 8, 3, 12, 4, 11, 1, 14, 6, 9, 2, 13, 5, 10];
    let guess = mentioned(&json!(seats(&stages[0], "players")).to_string());
    assert_ne!(guess, seeds);
    for pair in stages.windows(2) {
        assert_eq!(
            json!(seats(&pair[0], "winner").chunks(2).collect::<Vec<_>>()),
            json!(seats(&pair[1], "players"))
        );
    }
    assert_eq!([&stages[3][0]["winner"], &event["standings"][0]["name"]], ["Wren", "Wren"]);

    let (event, games, said) = knockout(5);
    assert_eq!((&event["bracket"], &games["games"]), (&Value::Null, &json!([])));
    let places: Vec<_> = event["standings"].as_array().unwrap().iter().map(|row| &row["place"]).collect();
    assert_eq!((json!(places), &event["standings"][0]["name"]), (json!([1, 2, 3, 3, 3]), &json!("Wren")));
    assert_says(said, &["only its final places"]);
}

#[test]
fn a_servers_games_are_watched_as_they_come_and_a_newcomer_changes_nobodys_number() {
    let room = class(3, "");
    room.agent_that_waits("student02");
    room.write(
        "club.toml",
        "[[event]]\nname = 'cup'\nentrants = 2\nboardsize = 2\ntime = 80\nformat = 'ladder'\n",
    );
    let (_server, port, web) = room.host("serve --config club.toml -p 0 --aliases aliases.csv");
    let _first = [room.client(port, "./student00"), room.client(port, "./student01")];
    eventually("some games", || web.try_get("events/1").1["played"].as_u64() > Some(2));
    let name = |id: usize| web.get(&format!("events/1/entrants/{id}"))["name"].take();
    let before = [name(0), name(1)];
    let _late = room.client(port, "./student02");
    room.await_file("student02.waiting");
    eventually("the newcomer", || web.try_get("events/1/entrants/2").0 == 200);
    assert_eq!(([name(0), name(1)], name(2)), (before, json!("Crow")));
    let games = all_games(&web, "&event=1&entrant=2");
    assert_eq!((games.len(), &games[0]["live"]), (1, &json!(true)));
    let live = web.get(&format!("games/{}", games[0]["id"]));
    assert_eq!(
        json!([0, 1].map(|seat| name(live["entrants"][seat].as_u64().unwrap() as usize))),
        live["players"]
    );
    let page = web.get("games?live=false&limit=1");
    let next = web.get(&format!("games?live=false&limit=1&before={}", page["next"]));
    let stored = |page: &Value| {
        web.bearing(&room.token()).get(&format!("games/{}", page["games"][0]["id"]))["stored_id"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(stored(&page), stored(&next) + 1);
    room.write("go", "");
}

#[test]
fn those_who_are_waited_for_go_by_their_aliases() {
    let room =
        class(3, "if [ $command = genmove ]; then : > playing; until [ -e go ]; do sleep 0.02; done; fi");
    let (_server, port, web) = room.host("serve 3 1 -p 0 -b 2 -t 80 --aliases aliases.csv");
    let clients = [0, 1, 2].map(|place| room.client(port, &format!("./student0{place}")));
    room.await_file("playing");
    drop(clients);
    eventually("all to be missing", || {
        web.get("hall")["hosting"][0]["missing"] == json!(["Crow", "Kite", "Wren"])
    });
    assert!(!web.get("hall").to_string().contains("student"));
    room.write("go", "");
}
