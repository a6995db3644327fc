//! Finds, in one quick pass, what a line has in common with an earlier one. Any answer unpacks rightly, so this may change.

/// The most steps that make one line.
pub const STEP_LIMIT: usize = 64;
const SHORTEST_COPY: usize = 3;
/// How far ahead in the earlier line a match is looked for. A list of the latest moves loses a few at its start each time.
const LONGEST_SHIFT: usize = 16;

/// Takes `new` bytes from the packed value, passes over `skipped` bytes of the earlier line, and copies its next `copied`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub new: usize,
    pub skipped: usize,
    pub copied: usize,
}

/// Adds to `steps` those that make `line` from `earlier`.
pub fn find_steps(line: &[u8], earlier: &[u8], steps: &mut Vec<Step>) {
    let last_step = steps.len() + STEP_LIMIT - 1;
    // Each has a place in `line` and one in `earlier`: where the comparison is, and where the last step ended.
    let (mut at, mut done) = ((0, 0), (0, 0));
    loop {
        let copied = common_start(&line[at.0..], &earlier[at.1..]);
        let end = (at.0 + copied, at.1 + copied);
        if copied >= SHORTEST_COPY {
            steps.push(Step { new: at.0 - done.0, skipped: at.1 - done.1, copied });
            done = end;
        }
        if end.0 == line.len() || end.1 == earlier.len() || steps.len() == last_step {
            break;
        }
        let (new, skipped) = past_difference(&line[end.0..], &earlier[end.1..]);
        at = (end.0 + new, end.1 + skipped);
    }
    if done.0 < line.len() {
        steps.push(Step { new: line.len() - done.0, skipped: 0, copied: 0 });
    }
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    let mut same = 0;
    for (one, other) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
        let differing = u64::from_le_bytes(*one) ^ u64::from_le_bytes(*other);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
    }
    same + one[same..].iter().zip(&other[same..]).take_while(|(one, other)| one == other).count()
}

/// Guesses how many bytes of each to pass over until they agree again. Their first bytes differ.
fn past_difference(line: &[u8], earlier: &[u8]) -> (usize, usize) {
    let next = line[1..].first_chunk::<4>();
    if next.is_some() && next == earlier[1..].first_chunk() {
        return (1, 1);
    }
    if let Some(start) = line.first_chunk::<8>()
        && let Some(shift) = earlier.array_windows().take(LONGEST_SHIFT).position(|window| window == start)
    {
        return (0, shift);
    }
    let word =
        |text: &[u8]| text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'-').count();
    match (word(line), word(earlier)) {
        (0, 0) => (1, 1),
        words => words,
    }
}
