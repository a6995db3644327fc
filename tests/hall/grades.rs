//! Grades, feedback pages and aliases.

mod class_list;

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Ended, Room, Web, agent_text, assert_says, eventually, get};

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
    sql(room, &format!("UPDATE games SET reason = 'rules', winner = {winner}"));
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

fn marks(ended: &Ended) -> Vec<&str> {
    lines(ended).into_iter().skip(1).map(|line| line.rsplit(',').next().unwrap()).collect()
}

fn files(room: &Room, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(room.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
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
    let added = grade(&room, canvas, "rule = 'rank'\nhighest = 5\ncomments = ''");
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

#[test]
fn no_lone_game_takes_the_place_of_a_tournament() {
    let room = Room::new();
    play(&room, &["ann", "bob"]);
    let marked = grade(&room, "name\nann\nbob\n", "rule = 'score'").ok().stdout;
    let reported = room.run("report --json").ok().stdout;
    room.run("referee ./player bot:random -b 2").ok();
    room.run("demo --no-web").ok();
    room.run("play bot:random -b 1").ok();
    room.write("graph", "Starting node: 1\nEnding node: 2\n1 2\n");
    let mut table = room.start("path -f graph -p 0 --bind 127.0.0.1");
    table.await_line("Waiting for the player");
    table.kill();
    let (server, _, web) = room.host("play --web");
    assert_eq!(
        web.post("tables", json!({"size": 1, "seat": 1, "opponent": {"kind": "bot", "name": "random"}})).0,
        200
    );
    eventually("the casual game", || room.run("report --event-id 6").stdout.contains("1 game"));
    assert_eq!(web.get("hall")["default_event"], 1);
    server.kill();

    let report = room.run("report --json").ok();
    assert_eq!(report.stdout, reported);
    assert_says(report.stderr, &["add --event-id"]);
    assert_eq!(room.run("export grades course.toml").ok().stdout, marked);
    for format in ["grades course.toml", "feedback -o out", "site -o site", "csv", "csv --standings", "sgf"] {
        assert_says(
            room.run(&format!("export {format}")).ok().stderr,
            &["read event 1 (local: ", "3 entrants"],
        );
    }
    assert_says(room.read("site/data/events-1.js"), &["ann", "bob"]);
    assert_says(room.run("export sgf --event-id 2").ok().stderr, &["read event 2 (referee"]);
}

#[test]
fn grades_come_from_the_courses_own_event_and_feedback_from_the_last_with_submissions() {
    let room = Room::new();
    room.write("class.csv", "name\nann\nbob\n");
    let grades = "[grades]\nroster = 'class.csv'\nrule = 'score'\n";
    let bot = "[[entrant]]\nagent = 'bot:random'\n";
    for course in ["first", "second", "unplayed"] {
        room.write(&format!("{course}.toml"), format!("submissions = '{course}/in'\n{bot}{grades}"));
        for name in ["ann", "bob"] {
            room.script(&format!("{course}/in/{name}/run"), &agent_text(name, ""));
        }
    }
    let tables = "[[entrant]]\nagent = 'first/in/ann'\n[[entrant]]\nagent = 'first/in/bob'\nsetup = ['x']\n";
    room.write("listed.toml", format!("{tables}{grades}"));
    room.write("bare.toml", grades);
    room.write("lone", "first/in/ann\nbot:random\n");
    room.run("referee first/in/ann bot:random -b 2").ok();
    room.run("export grades bare.toml").fails(2, &["no tournament", "--event-id"]);
    for entrants in ["listed.toml", "first.toml", "second.toml", "first/in", "lone"] {
        room.run(&format!("local {entrants} 1 -b 2 --no-sandbox")).ok();
    }
    for (export, event) in [
        ("grades listed.toml", 2),
        ("grades first.toml", 3),
        ("grades second.toml", 4),
        ("grades bare.toml", 5),
        ("feedback -o out", 5),
        ("csv", 6),
    ] {
        assert_says(room.run(&format!("export {export}")).ok().stderr, &[&format!("read event {event} ")]);
    }
    room.run("export grades unplayed.toml").fails(2, &["played from unplayed.toml"]);
}

#[test]
fn an_unfinished_event_gives_no_marks_and_replaces_no_export_unless_it_is_named() {
    let room = Room::new();
    let [hold, waiting] = ["hold", "waiting"].map(|name| room.path(name).display().to_string());
    let hook = format!("while [ $command = genmove ] && [ -e {hold} ]; do : > {waiting}; sleep 0.02; done");
    for name in ["ann", "bob"] {
        room.script(&format!("in/{name}/run"), &agent_text(name, &hook));
    }
    room.write("class.csv", "name\nann\nbob\n");
    room.write("course.toml", "submissions = 'in'\n[grades]\nroster = 'class.csv'\nrule = 'score'\n");
    let event = "local course.toml 1 -b 2 -t 80 --no-sandbox";
    let interrupt = || {
        room.write("hold", "");
        let hall = room.start(event);
        room.await_file("waiting");
        hall.signal(Signal::INT);
        hall.end();
        [&hold, &waiting].iter().for_each(|file| fs::remove_file(file).unwrap());
    };
    let marking = ["grades course.toml -o marks.csv", "feedback -o out"];
    let public = ["site -o site", "sgf", "csv", "csv --standings", "csv --event local"];
    let export = |what: &str| room.run(&format!("export {what}"));

    interrupt();
    marking.iter().for_each(|what| export(what).fails(2, &["event 1 (local) is unfinished", "--event-id 1"]));
    assert!(!room.path("marks.csv").exists() && !room.path("out").exists());
    public.iter().for_each(|what| assert_says(export(what).ok().stderr, &["event 1 is unfinished"]));

    room.run(event).ok();
    let all = || marking.iter().chain(&public);
    all().for_each(|what| assert!(!export(what).ok().stderr.contains("unfinished")));
    let written = || ["marks.csv", "out/ann.html", "site/data/games.js"].map(|file| room.read(file));
    let before = written();

    interrupt();
    all().for_each(|what| {
        export(what).fails(2, &["event 2 (local) is unfinished", "--event-id 1", "--event-id 2"])
    });
    assert_eq!(written(), before);
    assert_says(room.run("report").ok().stdout, &["Event 2", "so far"]);
    for what in marking.iter().chain(&public[..4]) {
        assert_says(export(&format!("{what} --event-id 2")).ok().stderr, &["event 2 is unfinished"]);
    }
}

#[test]
fn one_shard_gives_no_marks() {
    let room = Room::new();
    room.write("list", "bot:random\nbot:mcts,playouts=3\n");
    room.run("local list 2 -b 2 --shard 1/2").ok();
    room.run("export feedback -o out").fails(2, &["only one shard", "matchhall merge"]);
}

#[test]
fn a_folder_that_has_had_aliases_shows_real_names_only_when_asked() {
    let room = Room::new();
    ["annika", "bobby"].iter().for_each(|name| room.agent(name, ""));
    room.write("list", "./annika\n./bobby\n");
    room.write("class.csv", "name,alias\nannika,Falcon\n");
    room.run("local list 1 -b 2 --aliases class.csv").ok();
    room.run("ctl backup copy").ok();
    room.run("local list 1 -b 2 --aliases class.csv --shard 1/1 --data shard").ok();
    room.run("merge shard --data merged").ok();
    for command in [
        "export site -o site",
        "export sgf",
        "export csv",
        "export feedback -o site",
        "export csv --data copy",
        "export csv --data merged",
        "play --web --web-port 0",
        "serve 2 1 -p 0 --web-port 0",
    ] {
        room.run(command).fails(2, &["--aliases FILE", "--real-names"]);
    }
    assert!(!room.path("site").exists());
    assert_anonymous(&room.run("export csv --aliases class.csv").ok().stdout);
    assert_says(room.run("export csv --real-names").ok().stdout, &["annika"]);
    assert_says(room.run("report").ok().stdout, &["annika"]);
    let (_server, _, web) = room.host("play --web --real-names");
    assert_says(web.get("events/1"), &["annika"]);
}

/// Annika plays on, Bobby forfeits with words of his own, and Cedric's submission did not build.
fn play_submissions(room: &Room) {
    room.agent_on_genmove("annika", "echo 'annika-log <script>' >&2");
    room.agent_on_genmove("bobby", "echo bobby-log >&2; echo '= bobby-says'; continue");
    room.write("list", "./annika\n./bobby\nbot:random\n");
    room.run("local list 1 -b 3 --anchor annika").ok();
    sql(
        room,
        "INSERT INTO submissions VALUES (1, './annika', 'Annika A', 'aaaa', NULL, 'annika-build'),
         (1, './bobby', 'bobby', 'bbbb', NULL, ''), (1, './cedric', '../cedric', NULL, 'did not build', 'cedric-build')",
    );
}

#[test]
fn a_broken_submission_gets_its_row_and_everyone_a_page_of_their_own_logs() {
    let room = Room::new();
    play_submissions(&room);
    let graded = grade(&room, "name\nCedric\nannika a\nbobby\n", "rule = 'rank'\nlowest = 10\nbroken = 5");
    assert_eq!(lines(&graded)[1], "Cedric,5,The submission could not play: it did not build");
    assert_says(graded.stdout, &["annika a,100,", "bobby,10,", "Forfeited 4 games"]);

    room.run("export feedback -o out").ok();
    room.write("out/stale.html", room.read("out/bobby.html"));
    room.run("export feedback -o out").ok();
    assert_eq!(files(&room, "out"), ["Annika A.html", "___cedric.html", "bobby.html"]);
    let pages: Vec<_> = files(&room, "out").iter().map(|file| room.read(&format!("out/{file}"))).collect();
    let secrets: [&[_]; 3] = [
        &["annika-log &lt;script&gt;", "annika-build", "aaaa"],
        &["cedric-build", "did not build"],
        &["bobby-log", "bobby-says"],
    ];
    for (owner, page) in pages.iter().enumerate() {
        for (whose, secrets) in secrets.iter().enumerate() {
            assert!(
                secrets.iter().all(|secret| page.contains(secret) == (whose == owner)),
                "{secrets:?} {page}"
            );
        }
        assert!(!page.contains("<script"));
    }
    assert_says(&pages[0], &["bobby broke the protocol"]);
}

#[test]
fn a_page_has_every_reason_for_a_forfeit_and_the_logs_of_only_some() {
    let room = Room::new();
    room.agent_on_genmove(
        "loud",
        "yes 'a long line of chatter' | head -n 3000 >&2; echo \"= oops$$\"; continue",
    );
    room.write("list", "./loud\nbot:random\n");
    let games = room.run("local list 15 -b 3 --json").ok().games();
    room.run("export feedback -o out").ok();
    let page = room.read("out/loud.html");
    for game in &games {
        assert_says(&page, &[game["detail"].as_str().unwrap().split(';').next().unwrap()]);
    }
    assert_eq!((games.len(), page.matches("<details").count()), (30, 20));
    assert!(page.len() < 450_000, "{}", page.len());
}

#[track_caller]
fn assert_anonymous(text: &str) {
    assert!(!["annika", "bobby"].iter().any(|name| text.to_lowercase().contains(name)), "{text}");
}

#[test]
fn under_aliases_no_public_file_or_answer_has_a_real_name() {
    let room = Room::new();
    play_submissions(&room);
    room.run("ctl overrule 1 --winner draw --reason 'Bobby copied Annika'").ok();
    room.run("ctl void 2 --reason 'ask annika'").ok();
    room.write("class.csv", "name;token;alias\nANNIKA;s3cret;Falcon\nbobby;other;\n");
    room.run("export site -o site --aliases class.csv").ok();
    let site: String =
        files(&room, "site/data").iter().map(|file| room.read(&format!("site/data/{file}"))).collect();
    assert_anonymous(&site);
    assert_says(&site, &["Falcon", "Entrant ", "bot:random", "broke the protocol"]);
    for format in ["sgf", "csv", "csv --standings"] {
        assert_anonymous(&room.run(&format!("export {format} --aliases class.csv")).ok().stdout);
    }
    room.run("export feedback -o out --aliases class.csv --event-id 1").ok();
    assert!(!room.read("out/bobby.html").to_lowercase().contains("annika"));
    assert!(!room.read("out/Annika A.html").to_lowercase().contains("bobby"));
    assert_says(room.read("out/Annika A.html"), &["you are <b>Falcon</b>"]);

    let (_server, _, web) = room.host("play --web --aliases class.csv");
    let listed = web.get("games")["games"].as_array().unwrap().clone();
    assert_eq!(listed.len(), 5);
    let games = listed
        .iter()
        .map(|game| &game["id"])
        .flat_map(|id| [format!("games/{id}"), format!("games/{id}/record")]);
    let routes =
        ["events", "events/1", "events/1/crosstable", "events/1/entrants/0", "events/1/entrants/1", "games"];
    games
        .chain(routes.map(String::from))
        .for_each(|route| assert_anonymous(&get(web.port, &format!("/api/{route}"))));
    assert_says(web.bearing(&room.token()).get("games/1"), &["Bobby copied Annika"]);
}

#[test]
fn a_hosted_event_shows_aliases_and_lends_an_agent_by_its_alias_alone() {
    let room = Room::new();
    room.agent_that_waits("annika");
    room.agent("bobby", "");
    room.write("aliases.csv", "name,alias\nannika,Falcon\n");
    let (_server, port, web) = room.host("serve 2 1 -p 0 -b 3 -t 80 --aliases aliases.csv");
    let _annika = room.client(port, "./annika");
    let first = |web: &Web| web.get("hall")["hosting"][0]["entrants"][0].clone();
    eventually("annika to be free", || first(&web)["is_free"] == true);
    let own = first(&web.bearing(&room.token()));
    assert_eq!([&first(&web)["name"], &own["name"], &own["alias"]], ["Falcon", "annika", "Falcon"]);
    let challenge =
        |name| web.post("tables", json!({"name": "bobby", "opponent": {"kind": "agent", "name": name}})).0;
    assert_eq!(["annika", "Falcon"].map(challenge), [409, 200]);
    eventually("the casual game", || web.get("games")["games"][0]["players"][1] == "Falcon");
    assert_anonymous(&web.get("games").to_string());

    let _bobby = room.client(port, "./bobby");
    room.await_file("annika.waiting");
    let live = web.get("games?live=true");
    assert_says(&live, &["Falcon", "Entrant "]);
    assert_anonymous(&format!("{live}{}", web.get("hall")));
    room.write("go", "");
}
