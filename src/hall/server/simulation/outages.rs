//! Events of every format, with the default waits, in a room that is cut off and a server that restarts.

use std::collections::HashSet;
use std::time::Duration;

use super::{MINUTE, Scenario, World, for_each_seed};
use crate::games::khex;
use crate::hall::event::EventEnd;
use crate::store::Store;
use crate::tournament::format::System;
use crate::util::random::Random;
use crate::util::{digest, lock};

const TICK: Duration = Duration::from_millis(100);
const SECOND: usize = 10;
const SYSTEMS: [System; 5] =
    [System::RoundRobin, System::Gauntlet, System::Swiss, System::Knockout, System::Ladder];
/// The longest cut, and the longest time between two returns. It is within the five minutes that the last one gets.
const LONGEST_DELAY: usize = 240 * SECOND;

fn scenario(system: System, entrants: usize) -> Scenario {
    let (reconnect, absence) = (Duration::from_secs(15), Duration::from_secs(20));
    Scenario { game_spec: &khex::SPEC, system, entrants, games: 1, tick: TICK, reconnect, absence }
}

/// Half of the delays are as short as a switch's restart.
fn delay(random: &mut Random) -> usize {
    let longest = if random.below(2) == 0 { 40 * SECOND } else { LONGEST_DELAY };
    random.below(longest)
}

impl World<'_> {
    fn run_until_games(&mut self, games: usize) {
        while lock(&self.heard).games.len() < games && self.run_for(1) {}
    }

    /// Those who have not left for good, in a random order.
    fn stayers(&self, random: &mut Random) -> Vec<String> {
        let mut stayers: Vec<_> = self.clients.iter().map(|(name, _)| name.clone()).collect();
        stayers.retain(|name| !self.killed.contains(&digest(name)));
        random.shuffle(&mut stayers);
        stayers
    }

    /// One link stays up. The others go silent, and some are reset as well.
    fn cut_off_the_room(&mut self, random: &mut Random) {
        let room = self.stayers(random).split_off(1);
        for (name, cut) in self.clients.iter().filter(|(name, _)| room.contains(name)) {
            self.sim.partition(name.as_str(), "server");
            if random.below(4) == 0 {
                cut.notify_waiters();
            }
        }
        self.run_for(delay(random));
        room.iter().for_each(|name| self.sim.repair(name.as_str(), "server"));
    }

    fn restart_with_slow_returns(&mut self, random: &mut Random) {
        let room = self.stayers(random);
        self.sim.crash("server");
        room.iter().for_each(|name| self.sim.crash(name.as_str()));
        self.sim.bounce("server");
        for name in room {
            self.run_for(delay(random));
            self.sim.bounce(name);
        }
    }
}

fn play_an_event(seed: u64) {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(!seed));
    let (system, entrants) = (SYSTEMS[seed as usize % SYSTEMS.len()], 4 + random.below(3));
    let mut world = World::new(seed, folder.path(), scenario(system, entrants));
    world.run_until_games(1);
    for _ in 0..2 {
        if !world.run_for(5 * SECOND + random.below(10 * SECOND)) {
            break;
        }
        match random.below(5) {
            0 if world.killed.is_empty() => {
                let leaver = world.stayers(&mut random).remove(0);
                world.sim.crash(leaver.as_str());
                world.killed.insert(digest(leaver));
            }
            0..=2 => world.cut_off_the_room(&mut random),
            _ => world.restart_with_slow_returns(&mut random),
        }
    }
    if system == System::Ladder {
        let so_far = lock(&world.heard).games.len();
        world.run_until_games(so_far + 10);
    } else {
        world.run_for(usize::MAX);
    }

    let (store, heard) = (Store::open_to_read(folder.path()).unwrap(), lock(&world.heard));
    assert_eq!(heard.close, (system != System::Ladder).then_some(EventEnd::Finished), "{:#?}", heard.notices);
    let (event, mut fixtures) = (store.event(1).unwrap().unwrap(), HashSet::new());
    let has_left = |id: usize| world.killed.contains(event.entrants[id].key.as_ref().unwrap());
    // Not even a forfeit that is made void later is announced.
    for game in &heard.games {
        let mut losers = game.outcome.forfeits().map(|(seat, _)| game.fixture.players[seat]);
        assert!(losers.all(&has_left), "{game:?}\n{:#?}", heard.notices);
    }
    let count_once = |game: crate::tournament::Summary| {
        assert!(fixtures.insert(game.fixture), "{game:?}");
        anyhow::Ok(())
    };
    store.each_summary(event.id, None, count_once).unwrap();
    assert!(system != System::RoundRobin || fixtures.len() == entrants * (entrants - 1));
}

#[test]
fn in_every_format_nobody_forfeits_who_is_back_in_time_and_a_lone_leaver_does_not_stop_the_event() {
    for_each_seed("0..10", play_an_event);
}

#[test]
fn the_return_of_an_entrant_who_has_no_games_starts_the_wait_for_the_last_one_again() {
    play_an_event(683);
}

#[test]
fn a_room_that_never_comes_back_ends_unfinished_with_no_forfeit_although_one_link_is_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::new(1, folder.path(), Scenario { games: 100, ..scenario(System::RoundRobin, 4) });
    world.run_until_games(1);
    for client in ["client1", "client2", "client3"] {
        world.sim.partition(client, "server");
    }
    let cut = world.sim.elapsed();
    world.run_for(usize::MAX);
    let (heard, waited) = (lock(&world.heard), world.sim.elapsed() - cut);
    assert!(
        matches!(&heard.close, Some(EventEnd::Failed(why)) if why.ends_with("did not come back within 600 s"))
    );
    assert!((10 * MINUTE..11 * MINUTE).contains(&waited), "{waited:?}");
    assert!(heard.games.iter().all(|game| game.outcome.forfeits().next().is_none()));
}
