//! The numbers that steer the search. Each is a UCI option, so that `matchhall tune` can change it.

use std::ops::Index;

use crate::games::chess::bots::player::NumberOption;

macro_rules! parameters {
    ($($(#[$about:meta])* $name:ident = $default:literal in $min:literal..=$max:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Parameter {
            $($(#[$about])* $name,)*
        }

        pub const OPTIONS: &[NumberOption] =
            &[$(NumberOption { name: stringify!($name), default: $default, min: $min, max: $max },)*];
    };
}

parameters! {
    /// How far from the last score, in centipawns, the first window of an iteration reaches.
    AspirationWindow = 18 in 4..=100,
    /// A position is not searched if it stands this far above beta for each ply of depth.
    CutoffMargin = 45 in 20..=250,
    /// Only its captures are searched if it stands this far below alpha for each ply.
    HopelessMargin = 200 in 50..=1000,
    /// The search after a pass is one ply shorter for each such lead over beta.
    NullMoveMargin = 180 in 50..=500,
    /// Quiet moves are skipped if the position stands this far below alpha, plus `FutilityPerPly`.
    FutilityBase = 67 in 0..=400,
    FutilityPerPly = 72 in 20..=300,
    /// The moves that are tried before late quiet ones are skipped, besides those that the depth adds.
    LateMoves = 8 in 1..=16,
    /// A quiet move is skipped if its history is this far below 0, for each ply of depth.
    BadHistory = 6000 in 1000..=50000,
    /// The material that a quiet move may lose, for each ply of depth.
    QuietLoss = 39 in 0..=200,
    /// The same for a capture.
    CaptureLoss = 98 in 0..=300,
    /// The reduction of every late move, in hundredths of a ply.
    ReductionBase = 55 in 0..=200,
    /// The hundredths of a ply that are added for each unit of ln(depth) × ln(moves tried).
    ReductionGrowth = 52 in 10..=100,
    /// A history of this much takes one ply off a reduction.
    HistoryPerPly = 9456 in 2000..=30000,
    /// What a cutoff adds to a move's history, for each ply of depth.
    HistoryBonus = 374 in 30..=600,
    /// A capture is skipped if it would still leave the position this far below alpha, for each ply of depth.
    CaptureMargin = 100 in 0..=500,
}

pub struct Parameters([i32; OPTIONS.len()]);

impl Parameters {
    pub fn new() -> Self {
        Self(std::array::from_fn(|place| OPTIONS[place].default))
    }

    pub fn set(&mut self, place: usize, value: i32) {
        self.0[place] = value;
    }
}

impl Index<Parameter> for Parameters {
    type Output = i32;

    fn index(&self, parameter: Parameter) -> &i32 {
        &self.0[parameter as usize]
    }
}
