//! Leave values as text: `?AE,27.5` on each line.

use std::fmt::Write;

use crate::games::crossword::engine::sheet::Row;
use crate::games::crossword::engine::{Alphabet, Equity, Leaves, POINT, RACK_SIZE, Rack, sheet};
use crate::util::text::quote;

/// `Leaves` clamps values to this.
const POINT_LIMIT: f64 = 2000.0;

pub fn read(text: &str, alphabet: &Alphabet) -> Result<Leaves, String> {
    let (mut leaves, mut rows) = (Leaves::new(alphabet), sheet::rows(text).peekable());
    rows.next_if(is_heading);
    if rows.peek().is_none() {
        return Err("it holds no leave; expected lines such as ?AE,27.5".to_owned());
    }
    // This holds the line on which each leave was first given, or 0.
    let mut lines = vec![0_u32; leaves.ranks().of_size(RACK_SIZE).start];
    for row in rows {
        let at = |why| format!("line {}: {why}", row.number);
        let (leave, value) = entry(&row, alphabet).map_err(at)?;
        match &mut lines[leaves.ranks().of(leave)] {
            first @ 0 => *first = row.number as u32,
            _ if leaves.value(leave) == value => {}
            first => {
                let leave = alphabet.spell(&leave);
                return Err(at(format!("{leave} has another value on line {first}; keep one of the two")));
            }
        }
        leaves.set(leave, value);
    }
    Ok(leaves)
}

fn is_heading(row: &Row<'_>) -> bool {
    matches!(row.cells[..], [first, second] if !second.contains(|c: char| c.is_ascii_digit())
        && ["leave", "leaves", "rack", "tiles"].contains(&&*first.to_lowercase()))
}

fn entry(row: &Row<'_>, alphabet: &Alphabet) -> Result<(Rack, Equity), String> {
    let [tiles, value] = row.cells[..] else {
        return Err(format!("expected a leave and its value, such as ?AE,27.5, not {}", quote(row.text)));
    };
    let leave = Rack::parse(tiles, alphabet)?;
    if leave.is_full() {
        return Err(format!(
            "{} is a full rack, and a leave has at most {} tiles",
            quote(tiles),
            RACK_SIZE - 1
        ));
    }
    let points =
        sheet::number(value).filter(|points: &f64| points.abs() <= POINT_LIMIT).ok_or_else(|| {
            format!("expected a value from -{POINT_LIMIT} to {POINT_LIMIT}, not {}", quote(value))
        })?;
    Ok((leave, (points * f64::from(POINT)).round() as Equity))
}

/// Writes every leave that the tiles allow, in alphabetical order.
pub fn write(leaves: &Leaves, alphabet: &Alphabet) -> String {
    let mut text = String::new();
    alphabet.each_rack(RACK_SIZE - 1, &mut |leave| {
        let points = f64::from(leaves.value(leave)) / f64::from(POINT);
        let _infallible = writeln!(text, "{},{points}", alphabet.spell(&leave));
    });
    text
}
