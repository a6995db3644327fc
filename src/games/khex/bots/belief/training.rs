//! Trains the networks by self-play, and writes the files under `weights`:
//!
//!     MATCHHALL_TRAIN=5,7,11 cargo test --release --lib belief::training -- --nocapture
//!
//! Each network starts from the file of the one before it. The method is policy gradient: a try becomes likelier if its
//! game went better than expected. A bonus for entropy keeps the play mixed, so that no fixed line beats it.

use std::fs;
use std::path::{Path, PathBuf};

use super::network::{FILE_SCALE, Network, OUTPUT, PLACES, Place, Row, SIDES, WIDTH, add, route_rows};
use super::policy::{Policy, Style, draw, fraction};
use super::route_marks::RouteMarks;
use super::world::World;
use crate::game::Seat;
use crate::games::hex::board::Size;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Grid;
use crate::games::hex::bots::routes::RouteFinder;
use crate::util::fast_random::FastRandom;

/// The words of a bitboard for the largest of the `SIDES`.
const WORDS: usize = 2;
const ZERO: Row = [0.0; WIDTH];
/// In one game out of this many, one seat has some noise, and may be a direct player.
const MIXED_GAMES: usize = 3;
const DIRECT_PERCENT: usize = 30;
/// How much of a try's result is taken from the rest of its game, and not from the next position's expected result.
const LAMBDA: f32 = 0.9;

/// Each pair has a value for the first update and one for the last.
struct Schedule {
    updates: usize,
    games_per_update: usize,
    rate: (f32, f32),
    entropy_bonus: (f32, f32),
}

/// The schedule for each of the `SIDES`.
const SCHEDULES: [Schedule; 3] = [
    Schedule { updates: 10_000, games_per_update: 128, rate: (0.01, 0.001), entropy_bonus: (0.05, 0.012) },
    Schedule { updates: 8_000, games_per_update: 64, rate: (0.008, 0.0007), entropy_bonus: (0.025, 0.008) },
    Schedule { updates: 12_000, games_per_update: 64, rate: (0.008, 0.0005), entropy_bonus: (0.01, 0.003) },
];

/// One try of a game.
struct Step {
    seat: Seat,
    index: usize,
    was_free: bool,
    /// The position's entry in the table of expected results.
    situation: usize,
    /// It is `None` if the network did not choose the try.
    choice: Option<Choice>,
}

/// What the network was given, and what it made of it.
struct Choice {
    sums: Vec<Row>,
    routes: [RouteMarks; 2],
    stage_rows: [usize; 5],
    chances: Vec<f32>,
}

/// Plays a game, and returns its tries. The last of them wins.
fn play(policy: &mut Policy<WORDS>, styles: [Style; 2], rng: &mut FastRandom) -> Vec<Step> {
    let [black, white] = Seat::BOTH.map(|seat| policy.view(seat, styles[seat], [Bitboard::NONE; 2]));
    let (mut world, mut finder, mut steps) =
        (World::new(black, white), RouteFinder::new(policy.grid), Vec::new());
    loop {
        let (seat, view) = (world.mover, &world.views[world.mover]);
        let stones = Seat::BOTH.map(|seat| world.views[seat].stones[seat]);
        let lengths = Seat::BOTH.map(|seat| finder.distance(seat, stones).unwrap());
        let chances = policy.weigh(view).to_vec();
        let index = draw(&chances, rng);
        let unseen_detour = lengths[seat] - policy.routes[0].length;
        let situation = situation(seat, styles, lengths, unseen_detour);
        let choice = (view.style == Style::LEARNED && policy.routes[0].length > 1).then(|| Choice {
            sums: view.sums.clone(),
            routes: policy.routes.clone(),
            stage_rows: policy.stage_rows(view),
            chances,
        });
        let has_won = world.attempt(policy, index);
        steps.push(Step { seat, index, was_free: world.mover != seat, situation, choice });
        if has_won {
            return steps;
        }
    }
}

const SITUATIONS: usize = 2 * 2 * 2 * 16 * 16 * 4;

/// Sums up a position by its true shortest routes, and by how much shorter the mover believes its own to be.
fn situation(mover: Seat, styles: [Style; 2], lengths: [usize; 2], unseen_detour: usize) -> usize {
    let [black, white] = styles.map(|style| usize::from(style == Style::LEARNED));
    let digits =
        [(mover as usize, 2), (black, 2), (white, 2), (lengths[0], 16), (lengths[1], 16), (unseen_detour, 4)];
    digits.into_iter().fold(0, |number, (digit, base)| number * base + digit.min(base - 1))
}

/// Returns how much better than expected each try did for its seat. `expected` has Black's chance in each situation,
/// and learns from this game.
fn advantages(steps: &[Step], expected: &mut [f32]) -> Vec<f32> {
    let result = f32::from(steps.last().unwrap().seat == Seat::First);
    let (mut outcome, mut advantages) = (result, vec![0.0; steps.len()]);
    for (step, advantage) in steps.iter().zip(&mut advantages).rev() {
        let chance = &mut expected[step.situation];
        *advantage = (outcome - *chance) * [1.0, -1.0][step.seat];
        outcome = LAMBDA * outcome + (1.0 - LAMBDA) * *chance;
        *chance += 0.005 * (result - *chance);
    }
    advantages
}

/// Adds to `gradient` what one seat's tries in a game teach.
fn learn(
    network: &Network,
    places: &[Place],
    tries: impl DoubleEndedIterator<Item = (Step, f32)>,
    entropy_bonus: f32,
    gradient: &mut [Row],
) {
    // Going backwards, this has each cell's gradient over all later tries, which is what a stone's rows took part in.
    let mut later = vec![ZERO; places.len()];
    for (step, advantage) in tries.rev() {
        for (place, slope) in places.iter().zip(&later) {
            add(&mut gradient[place.stone_row(places[step.index], step.was_free)], slope);
        }
        let Some(choice) = step.choice else { continue };
        let (stage, mut stage_slope) = (network.sum_of(&choice.stage_rows), ZERO);
        for (index, score_slope) in score_slopes(&choice.chances, step.index, advantage, entropy_bonus) {
            let rows = route_rows(&choice.routes, index);
            let hidden = network.hidden(choice.sums[index], &stage, rows);
            let mut slope = ZERO;
            for unit in 0..WIDTH {
                slope[unit] = f32::from(hidden[unit] > 0.0) * score_slope * network.rows[OUTPUT][unit];
            }
            add(&mut gradient[OUTPUT], &hidden.map(|value| value * score_slope));
            rows.into_iter().for_each(|row| add(&mut gradient[row], &slope));
            add(&mut stage_slope, &slope);
            add(&mut later[index], &slope);
        }
        choice.stage_rows.into_iter().for_each(|row| add(&mut gradient[row], &stage_slope));
    }
    places.iter().zip(&later).for_each(|(place, slope)| add(&mut gradient[place.own_row], slope));
}

/// The gradient for the score of each cell whose chance is large enough to matter.
fn score_slopes(chances: &[f32], chosen: usize, advantage: f32, entropy_bonus: f32) -> Vec<(usize, f32)> {
    let likely = (0..chances.len()).filter(|&index| chances[index] > 2e-4 || index == chosen);
    let mut slopes = Vec::from_iter(likely.map(|index| (index, libm::logf(chances[index]))));
    let entropy: f32 = slopes.iter().map(|&(index, log)| -chances[index] * log).sum();
    for (index, slope) in &mut slopes {
        let chance = chances[*index];
        *slope =
            advantage * (f32::from(*index == chosen) - chance) - entropy_bonus * chance * (*slope + entropy);
    }
    slopes
}

fn train(network: &mut Network, schedule: &Schedule, rng: &mut FastRandom) {
    let grid = Grid::new(size(network.side));
    let mut expected = vec![0.5; SITUATIONS];
    // The optimiser is Adam, with the running mean of each weight's gradient and of its square.
    let mut moments = vec![(0.0_f32, 1.0_f32); network.rows.len() * WIDTH];
    for update in 0..schedule.updates {
        let progress = update as f32 / schedule.updates as f32;
        let [rate, entropy_bonus] = [schedule.rate, schedule.entropy_bonus]
            .map(|(first, last)| first * libm::powf(last / first, progress));
        let (mut policy, mut gradient) = (Policy::new(grid, network), vec![ZERO; network.rows.len()]);
        for _ in 0..schedule.games_per_update {
            let mut styles = [Style::LEARNED; 2];
            if rng.below(MIXED_GAMES) == 0 {
                styles[rng.below(2)] = Style::with_any_noise(DIRECT_PERCENT, rng);
            }
            let steps = play(&mut policy, styles, rng);
            let advantages = advantages(&steps, &mut expected);
            let (black, white): (Vec<_>, _) =
                steps.into_iter().zip(advantages).partition(|(step, _)| step.seat == Seat::First);
            for (seat, tries) in Seat::BOTH.into_iter().zip([black, white]) {
                if styles[seat] == Style::LEARNED {
                    learn(network, &policy.places[seat], tries.into_iter(), entropy_bonus, &mut gradient);
                }
            }
        }
        let weights = network.rows.as_flattened_mut().iter_mut();
        for ((weight, slope), (mean, square)) in weights.zip(gradient.as_flattened()).zip(&mut moments) {
            // The small constants keep the numbers of an unused row from becoming subnormal, which is slow.
            *mean += 0.2 * (slope - *mean) + 1e-20;
            *square += 0.01 * (slope * slope - *square) + 1e-6;
            *weight += rate * *mean / square.sqrt();
        }
    }
}

fn size(side: usize) -> Size {
    Size::try_from(side as i64).unwrap()
}

fn untrained(side: usize, rng: &mut FastRandom) -> Network {
    let mut rows = vec![ZERO; PLACES + (side * side).div_ceil(2)];
    rows.as_flattened_mut().fill_with(|| 0.3 * (fraction(rng) - 0.5));
    rows[OUTPUT] = std::array::from_fn(|unit| if unit % 2 == 0 { 0.4 } else { -0.4 });
    Network { side, rows }
}

/// Makes a network for `side` that plays as `smaller` would there.
fn enlarged(smaller: &Network, side: usize) -> Network {
    let places = Place::all(size(side), Seat::First, smaller.side);
    let place_rows = places[..(side * side).div_ceil(2)].iter().map(|place| smaller.rows[place.own_row]);
    Network { side, rows: smaller.rows[..PLACES].iter().copied().chain(place_rows).collect() }
}

fn file(side: usize) -> PathBuf {
    Path::new(file!()).with_file_name(format!("weights/{side}.bin"))
}

/// The games out of 400 that `network` wins against a direct player, with each colour in turn.
fn wins_against_direct(network: &Network, rng: &mut FastRandom) -> usize {
    let mut policy = Policy::new(Grid::new(size(network.side)), network);
    let wins = |&seat: &Seat| {
        let mut styles = [Style { is_direct: true, ..Style::LEARNED }; 2];
        styles[seat] = Style::LEARNED;
        play(&mut policy, styles, rng).last().unwrap().seat == seat
    };
    Seat::BOTH.into_iter().cycle().take(400).filter(wins).count()
}

fn write_network(side: usize) {
    let number = SIDES.iter().position(|&each| each == side).expect("a side is 5, 7 or 11");
    let rng = &mut FastRandom::new(side as u64);
    let mut network = match SIDES[..number].last() {
        Some(&smaller) => enlarged(&Network::read(smaller, &fs::read(file(smaller)).unwrap()), side),
        None => untrained(side, rng),
    };
    train(&mut network, &SCHEDULES[number], rng);
    let weights = network.rows.as_flattened().iter().map(|weight| (weight * FILE_SCALE).round() as i16);
    fs::write(file(side), Vec::from_iter(weights.flat_map(i16::to_le_bytes))).unwrap();
    println!("{side}x{side}: it wins {} of 400 against a direct player", wins_against_direct(&network, rng));
}

#[test]
fn self_play_improves_a_network() {
    if let Ok(sides) = std::env::var("MATCHHALL_TRAIN") {
        sides.split(',').for_each(|side| write_network(side.parse().expect("a side is a number")));
    }
    let rng = &mut FastRandom::new(1);
    let mut network = untrained(4, rng);
    let before = wins_against_direct(&network, rng);
    let schedule =
        Schedule { updates: 100, games_per_update: 16, rate: (0.05, 0.02), entropy_bonus: (0.02, 0.02) };
    train(&mut network, &schedule, rng);
    let after = wins_against_direct(&network, rng);
    assert!(before < 60 && after > 140, "it won {before} games, and then {after}");
}
