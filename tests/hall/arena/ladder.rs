//! An arena's ladder places each new version, and then rests.

use serde_json::{Value, json};

use crate::support::{Process, Room, Web, eventually};

const TOKEN: &str = "mh0123456789abcdef0123456789abcdef";
/// Plays the cells of a board of size 3 in order.
const AGENT: &str = r#"while read -r command argument; do
    case $command in
        clear_board) set -- a1 b1 c1 a2 b2 c2 a3 b3 c3; echo "=" ;;
        genmove | occupied) echo "= $1"; shift ;;
        *) echo "=" ;;
    esac
done
"#;

/// An arena with two house players and the member `ann`. `top` starts its config.
pub fn arena(top: &str) -> Room {
    let room = Room::uncapped();
    room.write("members.csv", format!("name,token\nann,{TOKEN}\n"));
    let house =
        ["one", "two"].map(|name| format!("[[event.entrant]]\nname = '{name}'\nagent = 'bot:random'\n"));
    // The margins, and so the number of games, depend on how often Black happens to win.
    let event =
        "name = 'term'\nuploads = true\nseed = 1\nboardsize = 3\nmain = 'agent.sh'\nrun = 'sh agent.sh'";
    room.write("hall.toml", format!("roster = 'members.csv'\n{top}\n[[event]]\n{event}\n{}", house.concat()));
    room
}

/// Returns the page as `ann` uses it.
pub fn host(room: &Room, more: &str) -> (Process, Web) {
    let (server, _, web) = room.host(&format!("serve --config hall.toml -p 0 {more}"));
    eventually("the event", || web.get("hall")["hosting"][0].is_object());
    (server, web.bearing(TOKEN))
}

/// Uploads a working agent, waits until it has a result, and returns its receipt.
pub fn upload(room: &Room, web: &Web, comment: &str) -> Value {
    room.write("agent.sh", format!("# {comment}\n{AGENT}"));
    let link = format!("http://127.0.0.1:{}/#/member/{TOKEN}", web.port);
    Process::start(room.command(crate::support::CLIENT, &format!("submit {link} agent.sh"))).end().ok();
    eventually("a result", || games_of_latest(web) > 0);
    latest(web)
}

fn latest(web: &Web) -> Value {
    web.get("submissions")["submissions"].as_array().unwrap().last().unwrap().clone()
}

fn games_of_latest(web: &Web) -> u64 {
    let results = &latest(web)["results"];
    ["wins", "draws", "losses"].iter().map(|key| results[key].as_u64().unwrap()).sum()
}

/// Waits until the ladder rests, and returns the games that count.
pub fn await_rest(room: &Room) -> u64 {
    let mut status = Value::Null;
    eventually("the ladder to rest", || {
        status = room.status()[0].take();
        status["is_resting"] == true && status["played"] != 0
    });
    status["played"].as_u64().unwrap()
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_ladder_rests_once_settled_and_wakes_for_each_new_version_and_for_a_void_game() {
    let room = arena("");
    let (_server, web) = host(&room, "");
    assert!((48..=100).contains(&await_rest(&room)));
    for comment in ["first", "second"] {
        upload(&room, &web, comment);
        await_rest(&room);
        assert!((46..=100).contains(&games_of_latest(&web)), "{}", latest(&web));
    }
    let before = await_rest(&room);
    room.run("ctl void 1").ok();
    eventually("the void game to be played again", || await_rest(&room) >= before);

    let standings = &web.get("events/1")["standings"];
    assert_eq!(standings.as_array().unwrap().len(), 3);
    for place in standings.as_array().unwrap() {
        assert!(place["rating"]["error"].is_f64() && place["rating"]["bound"] == json!(null), "{place}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_settled_ladder_stays_at_rest_after_a_restart() {
    let room = arena("");
    let (server, _) = host(&room, "");
    let played = await_rest(&room);
    server.kill();
    let _again = host(&room, "");
    // The last fit before the restart was a few games old, and may have been kinder by one set.
    assert!((played..=played + 2).contains(&await_rest(&room)));
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_entrant_that_loses_every_game_widens_nobodys_margin() {
    let room = arena("");
    room.script("quitter", "#!/bin/sh\n");
    room.write("hall.toml", room.read("hall.toml") + "[[event.entrant]]\nagent = './quitter'\n");
    let (_server, web) = host(&room, "");
    await_rest(&room);
    eventually("margins that suit the field", || {
        let standings = web.get("events/1")["standings"].take();
        let is_within = |place: usize, most| {
            standings[place]["rating"]["error"].as_f64().is_some_and(|error| (40.0..most).contains(&error))
        };
        is_within(0, 110.0) && is_within(1, 110.0) && is_within(2, 170.0)
    });
}
