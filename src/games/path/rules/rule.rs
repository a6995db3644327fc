//! What the adversary does to an edge, in exact arithmetic.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::graph::UNREACHABLE;
use crate::game::Cost;

/// Under `Rule::Sqrt`, amounts are whole numbers of this many decimal places.
const PLACES_KEPT: u32 = 40;
const PLACES_SHOWN: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// The edge's cost doubles
    #[default]
    Double,
    /// It is multiplied by 1 + √k, with k the hops from its nearer end to the goal
    Sqrt,
}

fn ten_to(power: u32) -> BigUint {
    BigUint::from(10u32).pow(power)
}

/// An edge that has no way to the goal does not matter, so its cost stays as it is.
fn reachable(hops: u32) -> u32 {
    if hops == UNREACHABLE { 0 } else { hops }
}

impl Rule {
    /// The amount that an untouched edge costs.
    pub fn one(self) -> BigUint {
        ten_to(if self == Self::Sqrt { PLACES_KEPT } else { 0 })
    }

    /// Raises the cost of an edge that lies `hops` from the goal.
    pub fn raise(self, amount: &mut BigUint, hops: u32) {
        match self {
            Self::Double => *amount <<= 1,
            Self::Sqrt => {
                *amount += &*amount * (ten_to(2 * PLACES_KEPT) * reachable(hops)).sqrt() / self.one()
            }
        }
    }

    /// About what `raise` multiplies by.
    pub fn factor(self, hops: u32) -> f64 {
        if self == Self::Sqrt { 1.0 + f64::from(reachable(hops)).sqrt() } else { 2.0 }
    }

    pub fn cost(self, amount: &BigUint) -> Cost {
        if self == Self::Double {
            // Most amounts are small, and a machine word is much the quicker to print.
            return Cost(
                u64::try_from(amount).map_or_else(|_| amount.to_string(), |small| small.to_string()),
            );
        }
        let step = ten_to(PLACES_KEPT - PLACES_SHOWN);
        let digits = format!("{:0>1$}", (amount + &step / 2u32) / step, PLACES_SHOWN as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - PLACES_SHOWN as usize);
        Cost(match fraction.trim_end_matches('0') {
            "" => whole.to_owned(),
            fraction => format!("{whole}.{fraction}"),
        })
    }
}
