//! The feedback page that each entrant gets.

use super::{files, grade, lines, play_submissions};
use crate::support::{Room, assert_says};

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
