//! The path game's messages, and where a move ends when it comes without a line end.

use std::sync::Arc;
use std::time::Duration;

use smallvec::smallvec;

use super::rules;
use super::rules::{ADVERSARY, Graph, Label, Node, PLAYER};
use crate::game::protocol::{Conversation, Expect, GameStep, Prompt, Prompts, Protocol, Text};
use crate::game::{Seat, SeatView};

/// The first line that a program reads in each leg.
pub const ROLES: [&str; 2] = ["player", "adversary"];
pub const GAME_OVER: &str = "$";
/// The silence that ends a legal move which is also the start of another.
const AFTER_A_MOVE: Duration = Duration::from_millis(100);
/// The silence that ends what is only the start of a move, and so has probably been split.
const AFTER_A_START: Duration = Duration::from_millis(600);

pub fn role(text: &str) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| ROLES[seat] == text)
}

/// Gathers a graph that may come a line at a time.
#[derive(Default)]
pub struct GraphText(String);

impl GraphText {
    /// Returns the whole text once its closing `#` has come.
    pub fn push(&mut self, text: &str) -> Option<String> {
        // Beyond the limit the text is left incomplete, so reading it fails.
        if self.0.len() <= (rules::FILE_LIMIT_MIB as usize) << 20 {
            self.0.push_str(text);
            self.0.push('\n');
        }
        text.ends_with('#').then(|| {
            self.0.pop();
            std::mem::take(&mut self.0)
        })
    }
}

pub static PATH: Protocol = Protocol::new("path", |_, _| Box::new(Path));

struct Path;

impl Conversation for Path {
    /// The player gets the graph as its first turn, so that it never thinks on the adversary's start-up.
    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        let (role, graph) =
            (Prompt::new(ROLES[seat_view.seat()], Expect::Nothing), || Text::Shared(seat_view.briefing()));
        match (step, seat_view.seat()) {
            (GameStep::NewGame, PLAYER) => smallvec![role],
            (GameStep::NewGame, _) => smallvec![role, Prompt::new(graph(), Expect::Nothing)],
            (GameStep::Turn { .. }, _) => {
                smallvec![Prompt::new(seat_view.news().map_or_else(graph, Text::from), Expect::Success)]
            }
            (GameStep::GameOver(_), _) => smallvec![Prompt::new(GAME_OVER, Expect::Nothing)],
            (GameStep::Greet | GameStep::Boot | GameStep::Again | GameStep::Moved, _) => Prompts::new(),
        }
    }

    fn tells_time(&self) -> bool {
        false
    }

    fn reply_form(&self) -> &'static str {
        "a move"
    }
}

/// Follows one side of a leg closely enough to tell whether its text could still grow into a move.
pub struct MoveEnds {
    graph: Arc<Graph>,
    seat: Seat,
    position: Node,
}

impl MoveEnds {
    pub fn new(graph: Arc<Graph>, seat: Seat) -> Self {
        Self { position: graph.start, graph, seat }
    }

    /// How long a silence must be to end `text`. It is zero if no more can usefully follow.
    pub fn silence_to_end(&self, text: &str) -> Duration {
        let words: Vec<_> = rules::words(text).take(3).collect();
        let is_open = text.ends_with(|c: char| c.is_ascii_digit());
        let (from, last) = match (self.seat, &words[..]) {
            (PLAYER, [last]) => (Some(self.position), last),
            (ADVERSARY, [first, last]) => (self.graph.node(first), last),
            (ADVERSARY, [first]) => {
                let may_grow = self.graph.node(first).is_some()
                    || is_open && starts_any(first, self.graph.labels(), |&label| label);
                return if may_grow { AFTER_A_START } else { Duration::ZERO };
            }
            (_, []) => return AFTER_A_START,
            _ => return Duration::ZERO,
        };
        let Some(from) = from else { return Duration::ZERO };
        if !is_open || !starts_any(last, self.graph.neighbours(from), |&(node, _)| self.graph.label(node)) {
            return Duration::ZERO;
        }
        let is_move = self.graph.node(last).and_then(|to| self.graph.edge(from, to)).is_some();
        if is_move { AFTER_A_MOVE } else { AFTER_A_START }
    }

    /// Takes note of the side's move.
    pub fn follow(&mut self, text: &str) {
        if self.seat == PLAYER
            && let Some((node, _)) = self.graph.read_step(self.position, text)
        {
            self.position = node;
        }
    }
}

/// Whether more digits after `word` can spell one of the labels of `sorted`.
fn starts_any<T>(word: &str, sorted: &[T], label_of: impl Fn(&T) -> Label) -> bool {
    let (Some(start @ 1..), Some(largest)) = (rules::label(word), sorted.last().map(&label_of)) else {
        return false;
    };
    let longer = std::iter::successors(Some((start, 1)), |&(least, span): &(Label, Label)| {
        Some((least.checked_mul(10)?, span * 10))
    });
    longer.skip(1).take_while(|&(least, _)| least <= largest).any(|(least, span)| {
        let place = sorted.partition_point(|item| label_of(item) < least);
        sorted.get(place).is_some_and(|item| label_of(item) - least < span)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_ends_at_once_unless_it_can_grow_into_another() {
        let graph = Arc::new(Graph::new(5, 163, &[[5, 8], [5, 84], [5, 163], [84, 163], [8, 9]]).unwrap());
        let silence_to_end = |seat, text| MoveEnds::new(graph.clone(), seat).silence_to_end(text);
        for (seat, text) in [
            (PLAYER, "84"),
            (PLAYER, "8 "),
            (PLAYER, "9"),
            (PLAYER, "x"),
            (ADVERSARY, "84 163"),
            (ADVERSARY, "7"),
        ] {
            assert_eq!(silence_to_end(seat, text), Duration::ZERO, "{text}");
        }
        assert_eq!(
            (silence_to_end(PLAYER, "8"), silence_to_end(ADVERSARY, "5 8")),
            (AFTER_A_MOVE, AFTER_A_MOVE)
        );
        for (seat, text) in [
            (PLAYER, "1"),
            (PLAYER, "16"),
            (ADVERSARY, "16"),
            (ADVERSARY, "84"),
            (ADVERSARY, "84 "),
            (ADVERSARY, "84 1"),
        ] {
            assert_eq!(silence_to_end(seat, text), AFTER_A_START, "{text}");
        }
        let mut ends = MoveEnds::new(graph, PLAYER);
        ends.follow("163");
        assert_eq!((ends.silence_to_end("16"), ends.silence_to_end("8")), (Duration::ZERO, AFTER_A_START));
    }
}
