//! Lets the bot play itself, and turns the quiet positions of a game into samples.

use std::time::Duration;

use cozy_chess::{Board, Color, Move};

use crate::games::chess::bots::hard::Hard;
use crate::games::chess::bots::hard::evaluation::endings::{is_dead_draw, mating_score};
use crate::games::chess::bots::hard::evaluation::weights::Weights;
use crate::games::chess::bots::hard::exchange::Step;
use crate::games::chess::bots::player::{Limits, Player, TimeLimit, Turn};
use crate::sample::{Sample, expected_points};
use crate::util::random::Random;

const LIMITS: Limits = Limits { depth: u64::MAX, nodes: 600, time: TimeLimit::Move(Duration::from_secs(1)) };
/// A game starts with up to this many random plies, and at least half as many.
const RANDOM_PLIES: usize = 8;
const PLY_LIMIT: usize = 240;
/// A game is won once a search finds a lead of this many centipawns.
const WINNING_LEAD: i32 = 900;
/// A game is drawn after this many plies without a capture or a pawn move.
const IDLE_PLIES: u8 = 40;
/// A position's target is this share of the next one's, and for the rest its own search's score. One game's result
/// says little about an early position, and the scores of the next moves say more.
const FUTURE_SHARE: f32 = 0.92;

struct Searched {
    board: Board,
    /// What the search expected for White.
    points: f32,
    /// The evaluation is meant for such a position.
    is_quiet: bool,
}

pub fn play(weights: &Weights, random: &mut Random) -> Vec<Sample> {
    let (searched, mut target) = play_game(weights, random);
    let mut samples = Vec::new();
    for Searched { board, points, is_quiet } in searched.into_iter().rev() {
        target = FUTURE_SHARE * target + (1.0 - FUTURE_SHARE) * points;
        samples.extend(is_quiet.then(|| Sample::new(&board, target)));
    }
    samples
}

/// Returns the positions, and White's points.
fn play_game(weights: &Weights, random: &mut Random) -> (Vec<Searched>, f32) {
    let (mut board, mut bot) = (Board::default(), Hard::new(weights.clone()));
    let (mut earlier, mut searched) = (Vec::<Board>::new(), Vec::new());
    let random_plies = RANDOM_PLIES - random.below(RANDOM_PLIES / 2 + 1);
    for ply in 0..PLY_LIMIT {
        let (moves, is_in_check) = (legal_moves(&board), !board.checkers().is_empty());
        let sign = if board.side_to_move() == Color::White { 1 } else { -1 };
        let Some(&(mut mv)) = random.pick(&moves) else {
            return (searched, if is_in_check { f32::from(sign < 0) } else { 0.5 });
        };
        let repeats = earlier.iter().filter(|old| old.hash() == board.hash()).count();
        if repeats >= 2 || board.halfmove_clock() >= IDLE_PLIES || is_dead_draw(&board) {
            break;
        }
        if ply >= random_plies {
            let turn = Turn { board: &board, earlier: &earlier, moves: &moves, limits: LIMITS };
            let found = bot.choose(&turn, random, &Duration::ZERO);
            let lead = sign * found.score;
            if lead.abs() >= WINNING_LEAD {
                return (searched, f32::from(lead > 0));
            }
            mv = found.mv;
            let is_quiet = !is_in_check && Step::new(&board, mv).is_quiet && mating_score(&board).is_none();
            searched.push(Searched { board: board.clone(), points: expected_points(lead as f32), is_quiet });
        }
        earlier.push(board.clone());
        board.play(mv);
        if board.halfmove_clock() == 0 {
            earlier.clear();
        }
    }
    (searched, 0.5)
}

fn legal_moves(board: &Board) -> Vec<Move> {
    let mut legal = Vec::new();
    board.generate_moves(|moves| {
        legal.extend(moves);
        false
    });
    legal
}
