//! Fits the Bradley-Terry model by maximum likelihood. Strengths are in natural-log odds.

const NEWTON_LIMIT: usize = 60;
const SETTLED: f64 = 1e-8;
/// Far from the answer, a whole step of Newton's method can overshoot.
const LONGEST_STEP: f64 = 2.0;
/// Only differences of strength matter, and this little pull towards zero pins the rest.
const RIDGE: f64 = 1e-9;

/// All the games of one seating.
#[derive(Clone, Copy)]
pub struct Bout {
    pub players: [usize; 2],
    pub games: f64,
    /// The first seat's, with a draw as half.
    pub points: f64,
    /// What is already known of the first seat's lead.
    pub known: f64,
}

pub struct Model {
    pub players: usize,
    pub bouts: Vec<Bout>,
    /// Whether moving first is worth something. If so, that is the value after the players'.
    pub has_advantage: bool,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Several sums at once, which the compiler may not arrange by itself for floats.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// How sharply the likelihood falls off around some values.
pub struct Curvature<'a> {
    pub model: &'a Model,
    /// One for each bout: the variance of its points, if there were no draws.
    pub weights: Vec<f64>,
    pub diagonal: Vec<f64>,
    /// What the advantage has without any bout.
    prior: f64,
}

impl Model {
    fn lead(&self, bout: &Bout, values: &[f64]) -> f64 {
        values[bout.players[0]] - values[bout.players[1]] + values[self.players]
    }

    /// Adds `amount` along the direction in which a bout's lead grows.
    fn spread(&self, bout: &Bout, amount: f64, values: &mut [f64]) {
        values[bout.players[0]] += amount;
        values[bout.players[1]] -= amount;
        values[self.players] += if self.has_advantage { amount } else { 0.0 };
    }

    /// The slope of the log-likelihood at `values`, and its curvature. One imagined draw between equals
    /// keeps the advantage finite when the first seat wins everything.
    pub fn slope(&self, values: &[f64]) -> (Vec<f64>, Curvature<'_>) {
        let (mut slope, mut diagonal) = (vec![0.0; values.len()], vec![RIDGE; values.len()]);
        let between_equals = expected(values[self.players]);
        let prior = between_equals * (1.0 - between_equals);
        (slope[self.players], diagonal[self.players]) = (0.5 - between_equals, prior);
        let weigh = |bout: &Bout| {
            let share = expected(self.lead(bout, values) + bout.known);
            let weight = bout.games * share * (1.0 - share);
            self.spread(bout, bout.points - bout.games * share, &mut slope);
            bout.players
                .into_iter()
                .chain(self.has_advantage.then_some(self.players))
                .for_each(|at| diagonal[at] += weight);
            weight
        };
        let weights = self.bouts.iter().map(weigh).collect();
        (slope, Curvature { model: self, weights, diagonal, prior })
    }

    /// Each player's strength, and then the advantage. Every player must both have scored and have
    /// dropped a point, by some chain, against all that it is linked with.
    pub fn fit(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.players + 1];
        for _ in 0..NEWTON_LIMIT {
            let (slope, curvature) = self.slope(&values);
            let step = curvature.solve(slope);
            let longest = self.bouts.iter().map(|bout| self.lead(bout, &step).abs()).fold(0.0, f64::max);
            let scale = (LONGEST_STEP / longest).min(1.0);
            values.iter_mut().zip(step).for_each(|(value, step)| *value += scale * step);
            if longest < SETTLED {
                break;
            }
        }
        values
    }
}

impl Curvature<'_> {
    fn times(&self, direction: &[f64]) -> Vec<f64> {
        let mut product: Vec<_> = direction.iter().map(|part| RIDGE * part).collect();
        product[self.model.players] = self.prior * direction[self.model.players];
        for (bout, weight) in self.model.bouts.iter().zip(&self.weights) {
            self.model.spread(bout, weight * self.model.lead(bout, direction), &mut product);
        }
        product
    }

    /// Newton's step, by conjugate gradients. They need no matrix, so a large sparse field is cheap.
    fn solve(&self, mut residue: Vec<f64>) -> Vec<f64> {
        let scaled = |residue: &[f64]| {
            residue.iter().zip(&self.diagonal).map(|(part, own)| part / own).collect::<Vec<_>>()
        };
        let (mut step, mut direction) = (vec![0.0; residue.len()], scaled(&residue));
        let mut size = dot(&residue, &direction);
        let small_enough = (size * 1e-6).max(1e-20);
        for _ in 0..2 * residue.len() {
            if size <= small_enough {
                break;
            }
            let bent = self.times(&direction);
            let length = size / dot(&direction, &bent);
            for at in 0..step.len() {
                step[at] += length * direction[at];
                residue[at] -= length * bent[at];
            }
            let (next, last_size) = (scaled(&residue), size);
            size = dot(&residue, &next);
            direction.iter_mut().zip(next).for_each(|(part, next)| *part = next + size / last_size * *part);
        }
        step
    }
}
