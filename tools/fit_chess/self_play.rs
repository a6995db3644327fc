//! Lets the bot play itself.

use std::sync::Arc;
use std::time::Duration;

use cozy_chess::{Board, Color, Move};

use crate::games::chess::bots::hard::Hard;
use crate::games::chess::bots::hard::evaluation::endings::is_dead_draw;
use crate::games::chess::bots::hard::evaluation::network::Network;
use crate::games::chess::bots::player::{Limits, Player, TimeLimit, Turn};
use crate::record::Game;
use crate::util::random::Random;

/// The depth of the searches is raised and lowered so that they take about this many nodes.
const USUAL_NODES: u64 = 400;
const LIMITS: Limits =
    Limits { depth: 4, nodes: 3 * USUAL_NODES, time: TimeLimit::Move(Duration::from_secs(1)) };
/// A game starts with up to this many random plies, and at least half as many.
const RANDOM_PLIES: usize = 8;
const PLY_LIMIT: usize = 240;
/// A game is won once a search finds a lead of this many centipawns.
const WINNING_LEAD: i32 = 900;
/// A game is drawn after this many plies without a capture or a pawn move.
const IDLE_PLIES: u8 = 40;

pub fn play(network: &Arc<Network>, random: &mut Random) -> Game {
    let (mut board, mut bot, mut limits) = (Board::default(), Hard::new(network.clone()), LIMITS);
    let (mut earlier, mut played) = (Vec::<Board>::new(), Vec::new());
    let random_plies = RANDOM_PLIES - random.below(RANDOM_PLIES / 2 + 1);
    for ply in 0..PLY_LIMIT {
        let (moves, is_in_check) = (legal_moves(&board), !board.checkers().is_empty());
        let sign = if board.side_to_move() == Color::White { 1 } else { -1 };
        let Some(&(mut mv)) = random.pick(&moves) else {
            return Game { moves: played, points: if is_in_check { f32::from(sign < 0) } else { 0.5 } };
        };
        let repeats = earlier.iter().filter(|old| old.hash() == board.hash()).count();
        if repeats >= 2 || board.halfmove_clock() >= IDLE_PLIES || is_dead_draw(&board) {
            break;
        }
        let mut score = None;
        if ply >= random_plies {
            let found = bot.choose(
                &Turn { board: &board, earlier: &earlier, moves: &moves, limits },
                random,
                &Duration::ZERO,
            );
            let lead = sign * found.score;
            if lead.abs() >= WINNING_LEAD {
                return Game { moves: played, points: f32::from(lead > 0) };
            }
            (mv, score) = (found.mv, Some(lead));
            let is_cheap = found.nodes < USUAL_NODES / 2 && !is_in_check;
            let is_dear = found.nodes > USUAL_NODES * 2;
            limits.depth = (limits.depth + u64::from(is_cheap) - u64::from(is_dear)).clamp(3, 12);
        }
        played.push((mv, score));
        earlier.push(board.clone());
        board.play(mv);
        if board.halfmove_clock() == 0 {
            earlier.clear();
        }
    }
    Game { moves: played, points: 0.5 }
}

fn legal_moves(board: &Board) -> Vec<Move> {
    let mut legal = Vec::new();
    board.generate_moves(|moves| {
        legal.extend(moves);
        false
    });
    legal
}
