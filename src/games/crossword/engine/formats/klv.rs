//! KLV and KLV2 files, which hold a DAWG of leaves and then their values in alphabetical order.

use super::builder::Builder;
use super::graph::Graph;
use crate::games::crossword::engine::{Alphabet, Equity, Leaves, POINT, RACK_SIZE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// An `i16`, in 256ths of a point.
    Klv,
    /// An `f32`, in points.
    Klv2,
}

const KLV_STEPS: f64 = 256.0;

impl Version {
    fn width(self) -> usize {
        if self == Self::Klv { 2 } else { 4 }
    }
}

pub fn read(bytes: &[u8], alphabet: &Alphabet) -> Result<Leaves, String> {
    let parts = counted(bytes).and_then(|(nodes, rest)| rest.split_at_checked(nodes.checked_mul(4)?));
    let (nodes, (count, values)) = parts
        .and_then(|(nodes, rest)| Some((nodes, counted(rest)?)))
        .ok_or("it is cut short, or is no KLV: it ends before its values begin")?;
    let fits = |version: &Version| count.checked_mul(version.width()) == Some(values.len());
    let version = [Version::Klv2, Version::Klv].into_iter().find(fits).ok_or_else(|| {
        format!("it is cut short or damaged: {} bytes are not its {count} values", values.len())
    })?;
    let mut values = values.chunks_exact(version.width()).map(|value| match *value {
        [a, b] => f64::from(i16::from_le_bytes([a, b])) / KLV_STEPS,
        _ => value.try_into().map_or(f32::NAN, f32::from_le_bytes).into(),
    });
    let mut leaves = Leaves::new(alphabet);
    let miscounted = || format!("it is damaged: its {count} values are not one for each of its leaves");
    Graph::read(nodes, alphabet)?.each_word(0, 0, &mut |leave| {
        let points = values.next().ok_or_else(miscounted)?;
        if !points.is_finite() || !leave.is_sorted() {
            let leave = alphabet.spell(leave);
            return Err(format!("it is damaged: {leave} is out of order, or its value is no number"));
        } else if leave.len() < RACK_SIZE {
            leaves.set(leave.iter().copied().collect(), (points * f64::from(POINT)).round() as Equity);
        }
        Ok(())
    })?;
    if values.next().is_some() { Err(miscounted()) } else { Ok(leaves) }
}

fn counted(bytes: &[u8]) -> Option<(usize, &[u8])> {
    bytes.split_first_chunk().map(|(count, rest)| (u32::from_le_bytes(*count) as usize, rest))
}

/// Writes every leave that the tiles allow. A KLV clamps values to 128 points either way.
pub fn write(leaves: &Leaves, alphabet: &Alphabet, version: Version) -> Vec<u8> {
    let (mut builder, mut values) = (Builder::new(), Vec::new());
    alphabet.each_rack(RACK_SIZE - 1, &mut |leave| {
        builder.add(&leave);
        let points = f64::from(leaves.value(leave)) / f64::from(POINT);
        match version {
            Version::Klv => values.extend(((points * KLV_STEPS).round() as i16).to_le_bytes()),
            Version::Klv2 => values.extend((points as f32).to_le_bytes()),
        }
    });
    // As in a KWG, the second root is a GADDAG's, and is empty.
    builder.end_graph();
    builder.end_graph();
    let nodes =
        builder.finish().expect("what may follow in a leave depends only on its last tiles and length");
    let count = |bytes: &[u8], width: usize| ((bytes.len() / width) as u32).to_le_bytes();
    [&count(&nodes, 4)[..], &nodes, &count(&values, version.width()), &values].concat()
}
