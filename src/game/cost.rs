//! The exact cost of a game that is judged by cost.

use std::cmp::Ordering;

use serde::Serialize;

/// A number of any size, as a plain decimal with no sign and no needless zero at either end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cost(pub String);

impl Cost {
    /// The cost in at most about `width` characters: in full, to two places, or as `5.90e20`.
    pub fn brief(&self, width: usize) -> String {
        let whole = self.0.find('.').unwrap_or(self.0.len());
        let leading =
            |digits: usize| self.0.get(..digits).and_then(|text| text.parse::<f64>().ok()).unwrap_or(0.0);
        if self.0.len() <= width {
            self.0.clone()
        } else if whole + 3 <= width.min(15) {
            format!("{:.2}", leading(self.0.len()))
        } else {
            let digits = whole.min(15);
            let rounded = format!("{:.2e}", leading(digits));
            let (mantissa, exponent) = rounded.split_once('e').unwrap_or_default();
            format!("{mantissa}e{}", exponent.parse().unwrap_or(0) + whole - digits)
        }
    }
}

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let whole_digits = |cost: &Self| cost.0.find('.').unwrap_or(cost.0.len());
        (whole_digits(self), &self.0).cmp(&(whole_digits(other), &other.0))
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_cost_is_shown_briefly() {
        let brief = |text: &str| Cost(text.to_owned()).brief(9);
        assert_eq!([brief("123456789"), brief("10.828427124746")], ["123456789", "10.83"]);
        assert_eq!([brief("590295810358705651781"), brief(&"9".repeat(400))], ["5.90e20", "1.00e400"]);
    }

    #[test]
    fn costs_compare_as_numbers() {
        let costs = ["0", "9", "9.05", "9.5", "10", "10.25", "100"].map(|text| Cost(text.to_owned()));
        assert!(costs.is_sorted_by(|a, b| a < b));
    }
}
