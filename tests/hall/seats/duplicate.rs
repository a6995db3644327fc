//! Duplicate play, in which all games of a set have one deal.

use std::collections::BTreeSet;

use serde_json::json;

use super::{agent, pot, room_of_three};
use crate::support::Room;

fn command(room: &Room) -> String {
    format!(
        "local list 1 -j 1 -t 60 --json {}",
        pot(room, json!({"seats": 3, "ranking": "score", "duplicate": true}))
    )
}

/// The deal of each game that counts.
fn counted_deals(room: &Room) -> Vec<String> {
    let deal = |game: &serde_json::Value| {
        let replay = room.run(&format!("report --game-id {}", game["id"])).ok().stdout;
        replay.split("deal ").nth(1).unwrap().split(' ').next().unwrap().to_owned()
    };
    room.run("report --json").ok().games().iter().map(deal).collect()
}

#[track_caller]
fn one_deal_of_six_games(room: &Room) -> String {
    let deals = counted_deals(room);
    assert_eq!((deals.len(), BTreeSet::from_iter(&deals).len()), (6, 1), "{deals:?}");
    deals[0].clone()
}

#[test]
fn every_game_of_a_set_has_the_same_deal_and_new_processes() {
    let room = room_of_three();
    room.run(&command(&room)).ok();
    one_deal_of_six_games(&room);
    assert_eq!(room.pids("ann").len(), 6);
}

#[test]
fn a_game_that_is_cut_off_has_its_whole_set_played_again_with_a_new_deal() {
    let room = room_of_three();
    agent(&room, "cy", "if [ $(wc -l < cy.pids) = 4 ]; then : > waiting; read -r never; fi; echo 1");
    let mut hall = room.start(&command(&room));
    (0..3).for_each(|_| drop(hall.await_event("game")));
    room.await_file("waiting");
    hall.kill();
    let old = counted_deals(&room);
    room.run(&command(&room)).ok();
    assert_eq!(old.len(), 3);
    assert_ne!(one_deal_of_six_games(&room), old[0]);
}

#[test]
fn a_game_that_the_organiser_voids_has_its_whole_set_played_again() {
    let room = room_of_three();
    room.run(&command(&room)).ok();
    let old = one_deal_of_six_games(&room);
    room.run("ctl void 2").ok();
    assert_eq!(room.run(&command(&room)).ok().games().len(), 6);
    assert_ne!(one_deal_of_six_games(&room), old);
}
