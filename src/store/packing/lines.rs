//! Packs any text by writing each line as a change to the last line of its kind. It knows no game and no protocol.
//!
//! The packed text is its length, and then these for each line:
//!
//! 1. Twice the number of the line's shape, plus 1 if its time differs from the last. Shapes count from 1, and 0 is a new one.
//! 2. For a new shape: twice its kind, plus 1 if the line starts with a time; the number of its steps; and the steps.
//! 3. The change of the time in milliseconds, if there is one.
//! 4. The new text of each step.
//!
//! A dialogue soon uses the same shapes again, so most lines take one byte more than their new text.

use std::io::Write;
use std::ops::Range;

use memchr::memchr_iter;

use super::bytes::{Reader, Writer, unzigzag, zigzag};
use super::difference::{STEP_LIMIT, Step, find_steps};

/// The longest text that may be packed, and so the most that a damaged value can unpack to.
pub const TEXT_LIMIT: usize = 16 << 20;
/// The kinds of line that are remembered at once.
const KINDS: usize = 32;
/// The packer finds shapes again through a table with 2 to the power of this places.
const TABLE_BITS: u32 = 9;

/// How a line is made from the last one of its `kind`.
struct Shape {
    kind: usize,
    has_time: bool,
    /// Where its steps are, among those of all shapes.
    steps: Range<usize>,
}

/// `text` is at most `TEXT_LIMIT` long.
pub fn write(packed: &mut Writer, text: &[u8]) {
    packed.size(text.len());
    if text.is_empty() {
        return;
    }
    let (mut kinds, mut shapes) = (Kinds::default(), Shapes::new());
    let (mut start, mut last_time) = (0, 0);
    for end in memchr_iter(b'\n', text).chain([text.len()]) {
        let whole = &text[std::mem::replace(&mut start, end + 1)..end];
        let (time, line) = split_time(whole).map_or((None, whole), |(time, line)| (Some(time), line));
        let later = time.map_or(0, |time| time - std::mem::replace(&mut last_time, time));
        let (kind, earlier) = kinds.replace(line);
        let first_step = shapes.steps.len();
        find_steps(line, earlier, &mut shapes.steps);
        let (number, steps) = shapes.find_or_add(kind, time.is_some(), first_step);
        packed.size(2 * number + usize::from(later != 0));
        if number == 0 {
            packed.size(2 * kind + usize::from(time.is_some()));
            packed.size(steps.len());
            for step in steps {
                [step.new, step.skipped, step.copied].into_iter().for_each(|size| packed.size(size));
            }
        }
        if later != 0 {
            packed.number(zigzag(later));
        }
        let mut at = 0;
        for step in steps {
            packed.text(&line[at..at + step.new]);
            at += step.new + step.copied;
        }
    }
}

/// Splits off a time such as `12.345 `, in milliseconds, but only one that `read` would write in the same way.
fn split_time(line: &[u8]) -> Option<(i64, &[u8])> {
    let (mut time, mut digits) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = line.get(digits).filter(|_| digits < 10) {
        (time, digits) = (10 * time + i64::from(digit - b'0'), digits + 1);
    }
    let [b'.', a @ b'0'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', b' ', rest @ ..] = &line[digits..] else {
        return None;
    };
    let time = [a, b, c].into_iter().fold(time, |time, digit| 10 * time + i64::from(digit - b'0'));
    (digits == 1 || (digits > 1 && line[0] != b'0')).then_some((time, rest))
}

/// The last line of each kind. Lines are of one kind if they start alike.
#[derive(Default)]
struct Kinds<'a> {
    starts: [u64; KINDS],
    lines: [&'a [u8]; KINDS],
    added: usize,
}

impl<'a> Kinds<'a> {
    /// Returns the kind of `line`, and the line whose place it takes.
    fn replace(&mut self, line: &'a [u8]) -> (usize, &'a [u8]) {
        // In a short line, such as `< = a1`, even the first few bytes hold what changes.
        let start = match (line.first_chunk(), line) {
            (Some(start), _) if line.len() >= 12 => u64::from_le_bytes(*start),
            (_, &[a, b, c, ..]) => u32::from_le_bytes([a, b, c, 0]).into(),
            _ => 1,
        };
        let kind = self.starts.iter().position(|&known| known == start).unwrap_or_else(|| {
            let oldest = self.added % KINDS;
            (self.starts[oldest], self.added) = (start, self.added + 1);
            oldest
        });
        (kind, std::mem::replace(&mut self.lines[kind], line))
    }
}

struct Shapes {
    shapes: Vec<Shape>,
    steps: Vec<Step>,
    /// The number of the latest shape with each hash, or 0.
    table: [u32; 1 << TABLE_BITS],
}

impl Shapes {
    fn new() -> Self {
        Self { shapes: Vec::with_capacity(64), steps: Vec::with_capacity(256), table: [0; _] }
    }

    /// Takes the shape whose steps were added last, from `first_step` on. Returns its number, or 0 if it is new, and its steps.
    fn find_or_add(&mut self, kind: usize, has_time: bool, first_step: usize) -> (usize, &[Step]) {
        let mix = |hash: u64, more: usize| (hash ^ more as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let steps = &self.steps[first_step..];
        let sizes = steps.iter().map(|step| step.new ^ (step.skipped << 8) ^ (step.copied << 16));
        let place = &mut self.table[(sizes.fold(mix(0, kind + 1), mix) >> (u64::BITS - TABLE_BITS)) as usize];
        if let Some(known) = self.shapes.get((*place as usize).wrapping_sub(1))
            && (known.kind, known.has_time) == (kind, has_time)
            && self.steps[known.steps.clone()] == *steps
        {
            self.steps.truncate(first_step);
            return (*place as usize, &self.steps[known.steps.clone()]);
        }
        self.shapes.push(Shape { kind, has_time, steps: first_step..self.steps.len() });
        *place = self.shapes.len() as u32;
        (0, &self.steps[first_step..])
    }
}

/// Returns `None` if `packed` is damaged.
pub fn read(packed: &mut Reader<'_>) -> Option<Vec<u8>> {
    let length = packed.size().filter(|&length| length <= TEXT_LIMIT)?;
    let (mut text, mut shapes, mut steps) = (Vec::with_capacity(length), Vec::new(), Vec::new());
    let (mut lines, mut time) = ([const { 0..0 }; KINDS], 0_u64);
    if length == 0 {
        return Some(text);
    }
    loop {
        let head = packed.size()?;
        let shape = match (head / 2).checked_sub(1) {
            Some(known) => shapes.get(known)?,
            None => {
                shapes.push(read_shape(packed, &mut steps)?);
                shapes.last()?
            }
        };
        if head % 2 == 1 {
            time = time.checked_add_signed(unzigzag(packed.number()?))?;
        }
        if shape.has_time {
            write!(text, "{}.{:03} ", time / 1000, time % 1000).ok()?;
        }
        let (start, mut earlier) = (text.len(), lines.get(shape.kind)?.clone());
        for step in &steps[shape.steps.clone()] {
            if text.len() + step.new + step.copied > length || step.skipped + step.copied > earlier.len() {
                return None;
            }
            packed.text(step.new, &mut text)?;
            earlier.start += step.skipped + step.copied;
            text.extend_from_within(earlier.start - step.copied..earlier.start);
        }
        lines[shape.kind] = start..text.len();
        if text.len() >= length {
            return (text.len() == length).then_some(text);
        }
        text.push(b'\n');
    }
}

fn read_shape(packed: &mut Reader<'_>, steps: &mut Vec<Step>) -> Option<Shape> {
    let (head, first_step) = (packed.size()?, steps.len());
    for _ in 0..packed.size().filter(|&count| count <= STEP_LIMIT)? {
        let mut size = || packed.size().filter(|&size| size <= TEXT_LIMIT);
        steps.push(Step { new: size()?, skipped: size()?, copied: size()? });
    }
    Some(Shape { kind: head / 2, has_time: head % 2 == 1, steps: first_step..steps.len() })
}
