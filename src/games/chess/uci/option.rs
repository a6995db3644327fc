//! An option that a UCI engine offers, and whether a value fits it.

use crate::util::text::quote;

pub struct Offered {
    name: String,
    /// What follows `type`, such as `spin default 1 min 1 max 8`.
    form: String,
}

impl Offered {
    /// Reads an `option` line.
    pub fn read(line: &str) -> Option<Self> {
        let (name, form) = line.strip_prefix("option name ")?.split_once(" type ")?;
        Some(Self { name: name.trim().to_owned(), form: form.trim().to_owned() })
    }

    /// What it takes, if that is not `value`. Engines mostly ignore such a value without a word.
    fn objection(&self, value: &str) -> Option<String> {
        let number = |key| self.form.split(' ').skip_while(|&word| word != key).nth(1)?.parse::<f64>().ok();
        let (fits, takes) = match self.form.split(' ').next()? {
            "spin" => {
                let (least, most) = (number("min")?, number("max")?);
                (
                    value.parse().is_ok_and(|value| (least..=most).contains(&value)),
                    format!("{least} to {most}"),
                )
            }
            "check" => (matches!(value, "true" | "false"), "true or false".to_owned()),
            "combo" => {
                let choices: Vec<_> = self.form.split(" var ").skip(1).collect();
                (choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)), choices.join(" or "))
            }
            _ => return None,
        };
        (!fits).then_some(takes)
    }
}

/// The command for a wish of the form `NAME=VALUE`, or why there is none.
pub fn command(wish: &str, offered: &[Offered]) -> Result<String, String> {
    let (wanted, value) =
        wish.split_once('=').map_or((wish, None), |(name, value)| (name, Some(value.trim())));
    let option = offered.iter().find(|option| option.name.eq_ignore_ascii_case(wanted.trim()));
    let option = option.ok_or_else(|| format!("has no option {}, and plays without it", quote(wanted)))?;
    match option.objection(value.unwrap_or_default()) {
        Some(takes) => {
            Err(format!("cannot take {}, and plays without it; it takes {}", quote(wish), quote(&takes)))
        }
        None => Ok(format!(
            "setoption name {}{}",
            option.name,
            value.map(|value| format!(" value {value}")).unwrap_or_default()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_must_fit_the_options_form() {
        let forms = [
            "A type spin default 1 min -2 max 8",
            "B type check default true",
            "C type combo default x var x var y z",
            "D type button",
        ];
        let offered = forms.map(|form| Offered::read(&format!("option name {form}")).unwrap());
        for (wish, set) in
            [("a=-2", "A value -2"), ("B = false", "B value false"), ("C=Y Z", "C value Y Z"), ("D", "D")]
        {
            assert_eq!(command(wish, &offered), Ok(format!("setoption name {set}")));
        }
        for (wish, why) in [
            ("A=9", "-2 to 8"),
            ("A=x", "-2 to 8"),
            ("B=1", "true or false"),
            ("C=y", "x or y z"),
            ("E=1", "no option"),
        ] {
            assert!(command(wish, &offered).unwrap_err().contains(why), "{wish}");
        }
    }
}
