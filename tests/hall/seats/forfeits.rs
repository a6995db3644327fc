//! What a forfeit at a large table costs, and whom.

use serde_json::json;

use super::{agent, by_score, heard_by_referee, means, pot, room_of_three};
use crate::support::{assert_says, eventually, is_alive};

#[test]
fn the_referee_is_told_of_a_forfeit_and_the_others_keep_their_moves_and_play_on() {
    for (on_go, reason) in
        [("exit 3", "crash"), ("echo 7", "illegal"), (":", "timeout"), ("echo resign", "resign")]
    {
        let room = room_of_three();
        agent(&room, "bob", on_go);
        let game = room
            .run(&format!("referee ./ann ./bob ./cy {} -t 1 --json", by_score(&room, 3)))
            .ok()
            .only_game();
        assert_eq!(
            json!([game["places"], game["scores"], game["winner"], game["reason"]]),
            json!([[1, 3, 2], [-6.0, -8.0, -8.0], "ann", reason])
        );
        assert_eq!(heard_by_referee(&room, "forfeit"), [json!({"type": "forfeit", "seat": 1})]);
        assert_eq!(heard_by_referee(&room, "moves")[0]["moves"], json!(["2", null, "1"]));
        assert_eq!(room.read("ann.heard").matches("go ").count(), 2);
        assert_says(room.run("report --game-id 1").ok().stdout, &["bids [4, 0, 2]"]);
    }
}

#[test]
fn a_process_that_has_run_out_of_time_is_stopped_while_the_others_play_on() {
    let room = room_of_three();
    agent(&room, "bob", "while :; do sleep 0.01; done");
    agent(
        &room,
        "cy",
        "if ! mkdir once 2> /dev/null; then : > waiting; until [ -e go ]; do sleep 0.01; done; fi; echo 1",
    );
    let hall = room.start(&format!("referee ./ann ./bob ./cy {} -t 3 --json", by_score(&room, 3)));
    room.await_file("waiting");
    eventually("bob's process to end", || !is_alive(room.pids("bob")[0]));
    room.write("go", "");
    assert_eq!(hall.end().ok().only_game()["places"], json!([1, 3, 2]));
}

#[test]
fn all_who_fail_are_last_and_if_all_fail_nobody_wins() {
    let room = room_of_three();
    let play = |game: &str| room.run(&format!("referee ./ann ./bob ./cy {game} --json")).ok().only_game();
    agent(&room, "ann", "exit 1");
    agent(&room, "bob", "echo 9");
    let game = play(&pot(&room, json!({"seats": 3})));
    assert_eq!(json!([game["places"], game["winner"]]), json!([[2, 2, 1], "cy"]));
    assert_eq!(game["forfeits"][1]["reason"], "illegal");
    agent(&room, "cy", "exit 1");
    let game = play(&by_score(&room, 3));
    assert_eq!((&game["winner"], game["forfeits"].as_array().unwrap().len()), (&json!(null), 3));
}

#[test]
fn a_referee_that_does_not_name_its_seats_hears_of_no_forfeit() {
    let room = room_of_three();
    agent(&room, "bob", "exit 1");
    let game = room.run(&format!("referee ./ann ./bob {} --json", pot(&room, json!({})))).ok().only_game();
    assert_eq!((&game["winner"], heard_by_referee(&room, "forfeit").len()), (&json!("ann"), 0));
}

#[test]
fn a_crash_pays_no_better_than_playing_on_although_the_referee_scores_it_best() {
    for (hello, worst) in
        [(json!({"seats": 3, "ranking": "score"}), -10.0), (json!({"seats": 1, "worst": -20}), -20.0)]
    {
        let room = room_of_three();
        agent(&room, "bob", "exit 1");
        let ended = room.run(&format!("local list 1 {} --json", pot(&room, hello))).ok();
        assert_eq!(means(&ended), [("ann".into(), -6.0), ("cy".into(), -8.0), ("bob".into(), worst)]);
    }
}

#[test]
fn a_forfeit_stands_even_if_the_referee_fails_when_it_is_told() {
    let room = room_of_three();
    agent(&room, "bob", "exit 1");
    let game = by_score(&room, 3);
    room.write("pot.py", room.read("pot.py").replace("out.add(", "no_such_name("));
    let ended = room.run(&format!("referee ./ann ./bob ./cy {game} --json")).ok();
    assert_eq!(
        json!([ended.only_game()["places"], ended.only_game()["reason"]]),
        json!([[1, 3, 1], "crash"])
    );
    assert_says(ended.stderr, &["ends at a forfeit", "no_such_name"]);
    room.run("report --game-id 1").ok();
}
