//! Chooses the move to play, from the trees of all threads.

use super::features::{Features, Turn};
use super::knowledge::Proof;
use super::network::Network;
use super::shape::Shape;
use super::tree::Tree;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::routes::RouteFinder;

/// Returns a cell and the share of games that it won. `turn` is the real position, with nothing filled in.
pub fn choose<const W: usize>(
    shape: &Shape<W>,
    network: &Network,
    turn: Turn<W>,
    trees: &[Tree<W>],
) -> Option<(usize, f32)> {
    if let Some(cell) = shape.grid.winning_cells(turn.mover, turn.position).first() {
        return Some((cell, 1.0));
    }
    let Some((tree, proof)) = trees.iter().find_map(|tree| Some((tree, tree.root.proof()?))) else {
        return vote(shape, trees);
    };
    if proof.winner == turn.mover {
        return Some((proof.key.or_else(|| on_shortest_route(shape, network, turn, tree, proof))?, 1.0));
    }
    // The move that took longest to refute gives the opponent most chances to go wrong.
    let hardest = tree.root.closed_moves().iter().max_by_key(|next| (next.games + next.wins) as u64);
    let cell = hardest.map(|next| next.cell.into());
    Some((cell.or_else(|| on_shortest_route(shape, network, turn, tree, proof))?, 0.0))
}

fn vote<const W: usize>(shape: &Shape<W>, trees: &[Tree<W>]) -> Option<(usize, f32)> {
    let closed = trees.iter().flat_map(|tree| tree.root.closed_moves());
    let refuted: Bitboard<W> = closed.map(|next| usize::from(next.cell)).collect();
    // A tree whose thread had no time to start may list moves that lose at once.
    let open =
        || trees.iter().filter(|tree| tree.root.knowledge.is_some()).flat_map(|tree| tree.root.open_moves());
    let mut records = vec![(0.0, 0.0); shape.adjacent.len()];
    for next in open() {
        let (games, wins) = &mut records[usize::from(next.cell)];
        (*games, *wins) = (*games + next.games, *wins + next.wins);
    }
    // Wins are added to games, so that the better of two equally visited moves is chosen. Then the prior decides.
    let rank = |&cell: &usize| (!refuted.contains(cell), (records[cell].0 + records[cell].1) as u64);
    let cell = open().rev().map(|next| usize::from(next.cell)).max_by_key(rank)?;
    Some((cell, ((records[cell].1 + 0.5) / (records[cell].0 + 1.0)).clamp(0.01, 0.99)))
}

/// When no move changes the result, the winner shortens its way, and the loser gets in that way.
fn on_shortest_route<const W: usize>(
    shape: &Shape<W>,
    network: &Network,
    turn: Turn<W>,
    tree: &Tree<W>,
    proof: Proof<W>,
) -> Option<usize> {
    let (winner, empty) = (proof.winner, shape.grid.empty(turn.position));
    let mut position = turn.position;
    position[winner.other()] |= empty - proof.cells - tree.turn.position[winner];
    let routes = RouteFinder::new(shape.grid).routes(winner, position);
    let cells: Vec<_> = routes.map_or(empty, |routes| routes.cells).indices().collect();
    let chances = network.judge(&Features::new(shape, turn), &cells).chances;
    chances.into_iter().zip(cells).max_by_key(|(chance, _)| chance.to_bits()).map(|(_, cell)| cell)
}
