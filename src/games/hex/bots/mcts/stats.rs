//! How each move of one position has fared, and which to try next.

/// A power of two above every spot.
const SPOTS: usize = 1024;
/// The most games that a move's RAVE results can weigh against its own.
const RAVE_WEIGHT: f32 = 400.0;
const EXPLORATION: f32 = 0.02;
/// Even games that every move starts with, so that one result does not settle its rate.
const PRIOR_GAMES: f32 = 8.0;
/// Wins that a favoured move starts with.
const FAVOUR: f32 = 8.0;
/// An `f32` stops counting at 2^24, so tallies are halved well before.
const MOST_GAMES: f32 = (1 << 22) as f32;

/// Four columns with an entry for every cell of the board, taken or not. That lets the compiler
/// turn each pass over them into vector instructions.
pub struct Tallies {
    /// Games and wins with the move made at once, then with it made at any later time (RAVE).
    columns: Box<[f32]>,
    pub games: f32,
}

impl Tallies {
    pub const BYTES_PER_CELL: usize = 4 * size_of::<f32>();

    pub fn new(area: usize) -> Self {
        let columns = [0.0, 0.0, PRIOR_GAMES, PRIOR_GAMES / 2.0].map(|start| vec![start; area]);
        Self { columns: columns.concat().into(), games: 0.0 }
    }

    fn area(&self) -> usize {
        self.columns.len() / 4
    }

    fn columns(&mut self) -> [&mut [f32]; 4] {
        let area = self.area();
        let (own, later) = self.columns.split_at_mut(2 * area);
        let ((games, wins), (later_games, later_wins)) = (own.split_at_mut(area), later.split_at_mut(area));
        [games, wins, later_games, &mut later_wins[..area]]
    }

    pub fn games_of(&self, spot: usize) -> f32 {
        self.columns[spot]
    }

    /// The wins of a move that has not been ruled out.
    pub fn wins_of(&self, spot: usize) -> f32 {
        self.columns[self.area() + spot]
    }

    pub fn favour(&mut self, spot: usize) {
        let [.., later_games, later_wins] = self.columns();
        later_games[spot] += FAVOUR;
        later_wins[spot] += FAVOUR;
    }

    /// Keeps `most_promising` from the move while any other is left.
    pub fn rule_out(&mut self, spot: usize) {
        self.columns()[1][spot] = f32::NEG_INFINITY;
    }

    pub fn most_promising(&mut self) -> usize {
        // The whole part of the logarithm will do, and is the same on every platform.
        let doubt = EXPLORATION * ((self.games as u32 + 2).ilog2() as f32).sqrt();
        let [games, wins, later_games, later_wins] = self.columns();
        let (mut best, mut spot) = (i32::MIN, 0);
        while spot < games.len() {
            let own_weight = 1.0 + later_games[spot] * (1.0 / RAVE_WEIGHT);
            let rate =
                (wins[spot] * own_weight + later_wins[spot]) / (games[spot] * own_weight + later_games[spot]);
            let promise = rate + doubt / (games[spot] + 1.0).sqrt();
            // Positive floats sort as their bits do, so the spot can ride along in the lowest.
            best = best.max(promise.to_bits() as i32 & -(SPOTS as i32) | spot as i32);
            spot += 1;
        }
        best as usize % SPOTS
    }

    /// Counts a game that began with `spot`, and ended with the mover's `mark` on some of `marks`.
    pub fn learn(&mut self, spot: usize, won: bool, marks: &[u8], mark: u8) {
        let win = f32::from(won);
        let [games, wins, later_games, later_wins] = self.columns();
        games[spot] += 1.0;
        wins[spot] += win;
        let (marks, mut spot) = (&marks[..games.len()], 0);
        while spot < marks.len() {
            let taken = if marks[spot] == mark { 1.0 } else { 0.0 };
            later_games[spot] += taken;
            later_wins[spot] += taken * win;
            spot += 1;
        }
        self.games += 1.0;
        if self.games >= MOST_GAMES {
            self.games /= 2.0;
            self.columns.iter_mut().for_each(|count| *count /= 2.0);
        }
    }
}
