//! Standings, reports and grades of games with scores, and with more or fewer than two seats.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{Ended, Room, assert_says};

/// Each seat in turn names a digit, which is its score. A seat that is out is passed over.
const REFEREE: &str = r#"#!/bin/sh
next() {
    while [ $turn -lt SEATS ] && [ -n "$(eval echo \$out$turn)" ]; do turn=$((turn + 1)); scores=$scores,0; done
    if [ $turn -lt SEATS ]; then echo "{\"turn\":$turn,\"view\":\"name a digit\"}"
    else echo "{\"scores\":[${scores#,}],\"why\":\"on digits\",\"view\":\"done\"}"; fi
}
while IFS= read -r line; do
    seat=${line#*seat\":}; seat=${seat%%[,\}]*}
    move=${line#*move\":\"}; move=${move%%\"*}
    case $line in
        *'"hello"'*) echo '{"title":"Digits","hidden":false,"seats":SEATS,GREETING}' ;;
        *'"start"'*) turn=0 scores= out0= out1= out2= out3=; next ;;
        *'"forfeit"'*) eval out$seat=1; next ;;
        *) case $move in
            [0-9]) scores=$scores,$move turn=$((turn + 1)); next ;;
            *) echo '{"illegal":"no digit"}' ;;
        esac ;;
    esac
done
"#;
const DIGITS: &str = "--game custom --referee ./referee";
const BY_SCORE: &str = r#""ranking":"score""#;
const BY_WINS: &str = r#""ranking":"wins""#;

/// A room with a referee and a `list` of agents, each of which always gives the same answer.
fn room_with(seats: usize, greeting: &str, agents: &[(&str, &str)]) -> Room {
    let room = Room::new();
    room.script("referee", &REFEREE.replace("SEATS", &seats.to_string()).replace("GREETING", greeting));
    for (name, answer) in agents {
        room.script(
            name,
            &format!("#!/bin/sh\nwhile read -r word rest; do [ $word = go ] && echo {answer}; done\n"),
        );
    }
    room.write("list", agents.iter().map(|(name, _)| format!("./{name}\n")).collect::<String>());
    room
}

fn four(seats: usize, greeting: &str) -> Room {
    room_with(seats, greeting, &[("ann", "2"), ("bob", "8"), ("cid", "5"), ("dee", "3")])
}

fn play(room: &Room, flags: &str) -> Ended {
    room.run(&format!("local list 1 {DIGITS} --seed 1 {flags}")).ok()
}

/// The name and one figure of each entrant, best first.
fn column(ended: &Ended, key: &str) -> Value {
    let standings = ended.events("standings").pop().unwrap();
    standings["places"].as_array().unwrap().iter().map(|place| json!([place["name"], place[key]])).collect()
}

#[test]
fn an_event_is_ranked_by_mean_score_or_by_lowest_cost() {
    let room = four(3, BY_SCORE);
    let ended = play(&room, "--json");
    assert_eq!(column(&ended, "mean_score"), json!([["bob", 8.0], ["cid", 5.0], ["dee", 3.0], ["ann", 2.0]]));
    let game =
        ended.games().into_iter().find(|game| game["players"] == json!(["ann", "bob", "cid"])).unwrap();
    assert_eq!(
        [&game["scores"], &game["places"], &game["winner"]],
        [&json!([2.0, 8.0, 5.0]), &json!([3, 1, 2]), &json!("bob")]
    );
    let report = room.run("report").ok().stdout;
    assert_says(
        report,
        &["3 seats", "24 games", "mean score  margin", "finished ahead", "Places go by mean score."],
    );
    assert_says(
        room.run(&format!("report --game-id {}", game["id"])).ok().stdout,
        &["bob wins", "scores 2, 8, 5; places 3, 1, 2", "cid (Third)"],
    );
    let csv = room.run(&format!("export csv --game-id {}", game["id"])).ok().stdout;
    assert_says(
        csv,
        &[
            "moves,first_score,first_place,second_score,second_place,third,third_seconds,",
            ",2 8 5,2,3,8,1,cid,",
        ],
    );
    assert_says(
        room.run("export csv --standings").ok().stdout,
        &["group,mean_score,mean_margin\n1,bob,", ",8,0\n"],
    );

    let by_cost = play(&four(3, r#""ranking":"cost""#), "--json");
    assert_eq!(column(&by_cost, "place"), json!([["ann", 1], ["dee", 2], ["cid", 3], ["bob", 4]]));
}

#[test]
fn points_set_what_each_place_is_worth_and_belong_to_the_event() {
    let room = four(3, BY_WINS);
    let points = |flags| column(&play(&room, flags), "points");
    assert_eq!(points("--json"), json!([["bob", 18.0], ["cid", 12.0], ["dee", 6.0], ["ann", 0.0]]));
    assert_eq!(
        points("--json --points 5,1"),
        json!([["bob", 90.0], ["cid", 42.0], ["dee", 12.0], ["ann", 0.0]])
    );
    for (points, why) in [
        ("3,2,1,0", "has 3 seats"),
        ("1,3", "must not rise"),
        ("1,1,1", "more than the last"),
        ("3,nan", "such as 3,1,0"),
    ] {
        room.run(&format!("local list 1 {DIGITS} --points {points}")).fails(2, &[why]);
    }
}

#[test]
fn a_dry_run_counts_the_games_of_every_format() {
    let room = four(3, BY_SCORE);
    for (format, games) in [("round-robin", 24), ("gauntlet", 18), ("swiss", 18), ("knockout", 12)] {
        let planned = play(&room, &format!("--format {format} --dry-run --json")).events("plan").remove(0);
        let played = play(&room, &format!("--format {format} --json")).games().len();
        assert_eq!((&planned["games"], played), (&json!(games), games), "{format}");
    }
    assert_says(
        room.run("report").ok().stdout,
        &["Stage 1", "(1) ann has a bye", "Final", "(2) bob 8, (3) cid 5, (1) ann 2 -> bob"],
    );
}

#[test]
fn too_few_entrants_and_a_format_without_opponents_are_refused() {
    four(5, BY_WINS).run(&format!("local list 1 {DIGITS}")).fails(2, &["5 seats", "add 1 bot"]);
    four(1, BY_SCORE).run(&format!("local list 1 {DIGITS} --format swiss")).fails(2, &["one seat"]);
}

#[test]
fn shards_of_whole_sets_merge_to_the_standings_of_the_whole() {
    let room = four(3, BY_SCORE);
    let whole = play(&room, "--json --data whole").events("standings");
    for shard in 1..=2 {
        let games = play(&room, &format!("--json --shard {shard}/2 --data shard-{shard}")).games();
        let table = |game: &Value| {
            game["scores"].as_array().unwrap().iter().filter_map(Value::as_f64).sum::<f64>() as u64
        };
        assert_eq!((games.len(), games.iter().map(table).collect::<HashSet<_>>().len()), (12, 2));
    }
    let partial = room.run("merge shard-1");
    assert_says(partial.stdout, &["Missing: 12 of 24 games", ", set 1, in shard 2/2"]);
    room.run("merge shard-2").ok();
    assert_eq!(room.run("report --json").ok().events("standings"), whole);
}

#[test]
fn a_test_on_scores_stops_a_game_for_one_early() {
    let room = room_with(1, BY_SCORE, &[("ann", "7"), ("bob", "4")]);
    let ended = room.run(&format!("local list 500 {DIGITS} --sprt 0,100 --json")).ok();
    let test = &ended.events("standings")[0]["match"];
    assert_eq!((&test["sprt"]["accepted"], &test["difference"]["lead"]), (&json!("H1"), &json!(3.0)));
    assert!(ended.games().len() < 200 && ended.games().len().is_multiple_of(2));
    assert_says(room.run("report").ok().stdout, &["ann does better by 3 +/- 0 a game", "H1"]);
}

#[test]
fn a_forfeit_counts_with_the_worst_score_and_grades_follow_the_means() {
    let room = room_with(1, BY_SCORE, &[("ann", "oops"), ("bob", "2"), ("cid", "6"), ("dee", "3")]);
    let ended = play(&room, "--json");
    assert_eq!(column(&ended, "place"), json!([["cid", 1], ["dee", 2], ["bob", 3], ["ann", 4]]));
    room.write("class.csv", "name\nann\nbob\ncid\ndee\n");
    let marks = |keys: &str| {
        room.write("course.toml", format!("[grades]\nroster = 'class.csv'\n{keys}"));
        room.run("export grades course.toml --event-id 1").ok().stdout
    };
    let worst = column(&ended, "mean_score")[3][1].as_f64().unwrap();
    let share = |mean: f64| (1000.0 * (mean - worst) / (6.0 - worst)).round() / 10.0;
    assert!(worst <= 2.0);
    assert_says(
        marks("rule = 'score'"),
        &["ann,0,", "cid,100,The mean score was 6", &format!("dee,{},", share(3.0))],
    );
    assert_says(marks("rule = 'bots'\nagainst = ['dee']"), &["bob,0,", "cid,100,"]);
}

#[test]
fn moves_and_logs_stay_hidden_while_someone_has_yet_to_play_the_same_deal() {
    let room = four(1, BY_SCORE);
    let games = play(&room, "--json").games();
    let exported = || {
        room.run("export feedback --event-id 1 -o pages").ok();
        (
            room.run("export csv").ok().stdout.contains(",8,8,1\n"),
            room.read("pages/bob.html").contains("name a digit"),
        )
    };
    assert_eq!(exported(), (true, true));
    let of_ann = games.iter().find(|game| game["players"] == json!(["ann"])).unwrap();
    room.run(&format!("ctl void {} --reason again", of_ann["id"])).ok();
    assert_eq!(exported(), (false, false));
}

#[test]
fn no_name_leaks_through_the_words_of_a_second_forfeit() {
    let room = room_with(3, BY_SCORE, &[("ann", "ann-wrote-this"), ("bob", "bob-wrote-this"), ("cid", "5")]);
    let games = play(&room, "--json").games();
    assert!(games.iter().all(|game| game["forfeits"].as_array().unwrap().len() == 2));
    room.write("aliases.csv", "name,alias\nann,Ant\nbob,Bee\ncid,Cat\n");
    for export in ["feedback -o pages", "site -o site", "csv -o games.csv"] {
        room.run(&format!("export {export} --aliases aliases.csv")).ok();
    }
    let public =
        crate::support::Process::start(room.command("grep", "-rl wrote-this site games.csv pages/cid.html"))
            .end();
    assert_eq!((public.status, public.stdout.as_str()), (Some(1), ""));
    let page = room.read("pages/bob.html");
    assert_says(&page, &["bob-wrote-this", "Ant", "Mean score"]);
    assert!(!page.contains("ann-wrote-this"));
}

#[test]
fn under_aliases_a_table_of_a_knockout_is_listed_by_public_numbers() {
    let room = four(4, BY_SCORE);
    room.write("aliases.csv", "name,alias\nann,Ant\nbob,Bee\ncid,Cat\ndee,Doe\n");
    let flags = "--format knockout --aliases aliases.csv --web-port 0 --stay --json";
    let mut hall = room.start(&format!("local list 1 {DIGITS} {flags}"));
    let port = hall.await_event("listening")["web_port"].as_u64().unwrap() as u16;
    hall.await_event("standings");
    let response = crate::support::get(port, "/api/events/1");
    let event: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    let table = &event["bracket"][0][0];
    assert_eq!((&table["entrants"], &table["went_on"]), (&json!([0, 1, 2, 3]), &json!(["Bee"])));
    for (at, alias) in table["players"].as_array().unwrap().iter().enumerate() {
        let mean = json!({"Ant": 2.0, "Bee": 8.0, "Cat": 5.0, "Doe": 3.0})[alias.as_str().unwrap()].take();
        assert_eq!(table["mean_scores"][at], mean);
    }
}

/// Four entrants who always name the same digit, of whom Dee is the staff's.
fn digits_course(seats: usize, grades: &str) -> Room {
    let room = room_with(seats, BY_SCORE, &[("ann", "2"), ("bob", "8"), ("cid", "5"), ("dee", "5")]);
    let entrant = |name| format!("[[entrant]]\nagent = './{name}'\nname = '{name}'\n");
    let entrants = ["ann", "bob", "cid", "dee"].map(entrant).concat();
    let game = "game = 'custom'\nreferee = './referee'\n";
    room.write(
        "course.toml",
        format!("{game}{entrants}[grades]\nroster = 'class.csv'\nagainst = 'dee'\n{grades}"),
    );
    room.write("class.csv", "name\nann\nbob\ncid\n");
    room.run("local course.toml").ok();
    room
}

#[test]
fn a_mean_from_one_round_is_unsettled_until_another_is_played() {
    let room = digits_course(1, "");
    let before = room.run("export grades course.toml").ok();
    assert_says(before.stdout, &["cid,50,", "beats 0 of 1 bot and ties with 1"]);
    assert_says(before.stderr, &["3 marks could change", "`bob` has 100, and could get from 0 to 100"]);
    assert_eq!(room.run("local course.toml --more 1 --json").ok().games().len(), 3);
    let after = room.run("export grades course.toml").ok();
    assert_says(after.stdout, &["bob,100,\"The mean score was 8 over 2 games"]);
    assert!(!after.stderr.contains("could change"), "{}", after.stderr);
}

#[test]
fn further_games_at_larger_tables_are_those_with_the_student_and_the_bot() {
    // Bob has always finished ahead of Dee, and the others never have, so only his 90% is in doubt.
    let room = digits_course(3, "at_least = '90%'");
    let games = room.run("local course.toml --more 2 --json").ok().games();
    let has = |game: &Value, name| game["players"].as_array().unwrap().contains(&json!(name));
    assert!(!games.is_empty() && games.iter().all(|game| has(game, "bob") && has(game, "dee")));
    let (all, before) = (games.len() * 3 / 2, games.len() / 2);
    assert_says(
        room.run("export grades course.toml").ok().stdout,
        &[&format!("bob,100,\"Won {all}, drew 0"), &format!("ann,0,\"Won 0, drew 0 and lost {before} ")],
    );
}
