//! Gradient ascent by Adam.

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;

pub struct Optimiser {
    /// The running means of each parameter's gradient, and of its square.
    means: Vec<(f32, f32)>,
    steps: i32,
    /// Parameters whose gradients are smaller than this take smaller steps.
    noise: f32,
    /// Each step pulls a parameter towards zero by this share of the rate.
    decay: f32,
    /// The largest parameter that the file can hold.
    largest: f32,
}

impl Optimiser {
    pub fn new(count: usize, noise: f32, decay: f32, scale: f32) -> Self {
        Self { means: vec![(0.0, 0.0); count], steps: 0, noise, decay, largest: f32::from(i8::MAX) / scale }
    }

    pub fn step(&mut self, parameters: &mut [f32], gradients: &[f32], rate: f32) {
        self.steps += 1;
        let (mean_share, square_share) = (1.0 - MOMENTUM.powi(self.steps), 1.0 - MEMORY.powi(self.steps));
        for ((parameter, (mean, square)), gradient) in
            parameters.iter_mut().zip(&mut self.means).zip(gradients)
        {
            *mean += (gradient - *mean) * (1.0 - MOMENTUM);
            *square += (gradient * gradient - *square) * (1.0 - MEMORY);
            let step =
                *mean / mean_share / ((*square / square_share).sqrt() + self.noise) - self.decay * *parameter;
            *parameter = (*parameter + rate * step).clamp(-self.largest, self.largest);
        }
    }
}
