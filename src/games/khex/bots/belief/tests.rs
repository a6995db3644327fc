//! The parts of `bot:belief`, against slow ways of finding the same answers.

use std::time::Duration;

use super::Budget;
use super::guesses::{self, Guess, Try};
use super::network::Network;
use super::policy::{Policy, Style, draw};
use super::route_marks::{RouteMarker, RouteMarks, is_on_shortest_route};
use super::world::World;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Grid;
use crate::games::hex::bots::routes::RouteFinder;
use crate::util::fast_random::FastRandom;

fn policy<const W: usize>(side: i64) -> Policy<'static, W> {
    let size = side.try_into().unwrap();
    Policy::new(Grid::new(size), Network::for_size(size))
}

fn new_world<const W: usize>(policy: &Policy<W>, rng: &mut FastRandom) -> World<W> {
    let [black, white] =
        Seat::BOTH.map(|seat| policy.view(seat, Style::any_opponent(rng), [Bitboard::NONE; 2]));
    World::new(black, white)
}

/// Plays a game, and calls `check` before each try with the mover's tries so far.
fn check_game<const W: usize>(side: i64, mut check: impl FnMut(&mut Policy<W>, &World<W>, &[Try])) {
    let (mut policy, rng) = (policy(side), &mut FastRandom::new(side as u64));
    let (mut world, mut tries) = (new_world(&policy, rng), [Vec::new(), Vec::new()]);
    loop {
        let seat = world.mover;
        check(&mut policy, &world, &tries[seat]);
        let index = draw(policy.weigh(&world.views[seat]), rng);
        if world.attempt(&policy, index) {
            return;
        }
        tries[seat].push(Try { index, was_free: world.mover != seat });
    }
}

fn guess<const W: usize>(policy: &mut Policy<W>, seat: Seat, tries: &[Try], count: u64) -> Vec<Guess<W>> {
    let mut budget = Budget::new(count, Duration::from_secs(1), &Duration::ZERO);
    guesses::make(policy, seat, tries, &mut FastRandom::new(1), &mut budget)
}

#[test]
fn the_marks_show_the_shortest_routes() {
    for side in 1..=9 {
        check_game::<2>(side, |policy, world, _| {
            let (stones, mut found) = (world.views[world.mover].stones, RouteMarks::default());
            for seat in Seat::BOTH {
                RouteMarker::default().mark(&policy.grid, seat, stones, &mut found);
                let routes = RouteFinder::new(policy.grid).routes(seat, stones).unwrap();
                let marked =
                    policy.grid.all.indices().filter(|&index| is_on_shortest_route(found.marks[index]));
                assert_eq!((found.length, marked.collect()), (routes.length, routes.cells));
            }
        });
    }
}

#[test]
fn only_unknown_cells_have_a_chance_on_boards_of_any_size() {
    for side in [1, 2, 3, 5, 6, 8, 9, 12, 26] {
        check_game::<11>(side, |policy, world, _| {
            let view = &world.views[world.mover];
            let unknown = policy.grid.empty(view.stones);
            let chances = policy.weigh(view);
            for total in [chances.iter().sum::<f32>(), unknown.indices().map(|index| chances[index]).sum()] {
                assert!((total - 1.0).abs() < 1e-3, "{total} on side {side}");
            }
        });
    }
}

#[test]
fn every_guess_fits_what_the_seat_knows() {
    for side in 3..=8 {
        check_game::<1>(side, |policy, world, tries| {
            let (seat, opponent) = (world.mover, world.mover.other());
            let (known, guesses) = (world.views[seat].stones, guess(policy, seat, tries, 12));
            assert!(!guesses.is_empty());
            for Guess { stones, .. } in guesses {
                assert_eq!(stones[opponent].len(), world.views[opponent].stones[opponent].len());
                assert_eq!(stones[opponent] & (known[seat] | known[opponent]), known[opponent]);
                assert!((stones[seat] - known[seat]).is_empty());
                assert!(!policy.grid.joins(opponent, stones[opponent]));
            }
        });
    }
}

/// Lets any opponent play against White's `tries`, and returns its stones if they all had their results.
fn game_that_fits(policy: &mut Policy<1>, tries: &[Try], rng: &mut FastRandom) -> Option<Bitboard<1>> {
    let (mut world, mut tries) = (new_world(policy, rng), tries.iter());
    loop {
        let black = &world.views[Seat::First];
        let index = match world.mover {
            Seat::First => draw(policy.weigh(black), rng),
            _ => match tries.next() {
                None => return Some(black.stones[Seat::First]),
                Some(known) if known.was_free == black.stones[Seat::First].contains(known.index) => {
                    return None;
                }
                Some(known) => known.index,
            },
        };
        if world.attempt(policy, index) {
            return None;
        }
    }
}

#[test]
fn a_cell_is_guessed_as_often_as_it_is_taken_in_games_that_fit_the_tries() {
    let tries =
        [(5, true), (9, false), (6, true), (10, true)].map(|(index, was_free)| Try { index, was_free });
    let (mut policy, rng) = (policy(4), &mut FastRandom::new(2));
    let games = std::iter::repeat_with(|| game_that_fits(&mut policy, &tries, rng));
    let games = Vec::from_iter(games.flatten().take(1000));
    let guesses = guess(&mut policy, Seat::Second, &tries, 4000);
    let guesses = Vec::from_iter(guesses.iter().map(|guess| guess.stones[Seat::First]));
    for index in 0..16 {
        let [taken, guessed] = [&games, &guesses]
            .map(|all| all.iter().filter(|stones| stones.contains(index)).count() as f32 / all.len() as f32);
        assert!((taken - guessed).abs() < 0.06, "cell {index}: {taken} and {guessed}");
    }
}

#[test]
fn tries_that_no_game_can_give_have_no_guesses() {
    let tries = [0, 1].map(|index| Try { index, was_free: false });
    for seat in Seat::BOTH {
        assert!(guess(&mut policy::<1>(5), seat, &tries, 20).is_empty());
    }
}
