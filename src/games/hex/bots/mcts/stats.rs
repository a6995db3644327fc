//! The results of each move of one position, and the choice of which to try next.

/// This is a power of two above every cell's index.
const INDEX_LIMIT: usize = 1024;
/// The most games that a move's RAVE results can weigh against its own.
const RAVE_WEIGHT: f32 = 400.0;
const EXPLORATION: f32 = 0.02;
/// Every move starts with this many games, half of them won, so that one result does not decide its rate.
const PRIOR_GAMES: f32 = 8.0;
/// A move that saves a bridge starts with this many extra wins.
const PRIOR_WINS: f32 = 8.0;
/// An `f32` stops counting at 2^24, so the counts are halved well before that.
const MOST_GAMES: f32 = (1 << 22) as f32;

/// Four columns with an entry for every cell of the board, taken or not. That lets the compiler
/// turn each pass over them into vector instructions.
pub struct MoveStats {
    /// Games and wins with the move made at once, then with it made at any later time (RAVE).
    columns: Box<[f32]>,
    pub games: f32,
}

impl MoveStats {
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

    pub fn games_of(&self, index: usize) -> f32 {
        self.columns[index]
    }

    /// The wins of a move that has not been ruled out.
    pub fn wins_of(&self, index: usize) -> f32 {
        self.columns[self.area() + index]
    }

    pub fn add_prior_wins(&mut self, index: usize) {
        let [.., later_games, later_wins] = self.columns();
        later_games[index] += PRIOR_WINS;
        later_wins[index] += PRIOR_WINS;
    }

    /// Keeps `most_promising` from the move while any other is left.
    pub fn rule_out(&mut self, index: usize) {
        self.columns()[1][index] = f32::NEG_INFINITY;
    }

    pub fn most_promising(&mut self) -> usize {
        // The whole part of the logarithm will do, and is the same on every platform.
        let exploration = EXPLORATION * ((self.games as u32 + 2).ilog2() as f32).sqrt();
        let [games, wins, later_games, later_wins] = self.columns();
        let (mut best, mut index) = (i32::MIN, 0);
        while index < games.len() {
            let own_weight = 1.0 + later_games[index] * (1.0 / RAVE_WEIGHT);
            let rate = (wins[index] * own_weight + later_wins[index])
                / (games[index] * own_weight + later_games[index]);
            let score = rate + exploration / (games[index] + 1.0).sqrt();
            // Positive floats sort as their bits do, so the lowest bits can carry the index.
            best = best.max(score.to_bits() as i32 & -(INDEX_LIMIT as i32) | index as i32);
            index += 1;
        }
        best as usize % INDEX_LIMIT
    }

    /// Counts a game that began with `index`, and ended with the mover's `mark` on some of `marks`.
    pub fn update(&mut self, index: usize, won: bool, marks: &[u8], mark: u8) {
        let win = f32::from(won);
        let [games, wins, later_games, later_wins] = self.columns();
        games[index] += 1.0;
        wins[index] += win;
        let (marks, mut index) = (&marks[..games.len()], 0);
        while index < marks.len() {
            let taken = if marks[index] == mark { 1.0 } else { 0.0 };
            later_games[index] += taken;
            later_wins[index] += taken * win;
            index += 1;
        }
        self.games += 1.0;
        if self.games >= MOST_GAMES {
            self.games /= 2.0;
            self.columns.iter_mut().for_each(|count| *count /= 2.0);
        }
    }
}
