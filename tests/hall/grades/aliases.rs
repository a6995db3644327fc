//! Aliases keep real names out of all that is public.

use serde_json::json;

use super::{files, play_submissions};
use crate::support::{Room, Web, assert_says, eventually, get};

#[track_caller]
fn assert_anonymous(text: &str) {
    assert!(!["annika", "bobby"].iter().any(|name| text.to_lowercase().contains(name)), "{text}");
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
