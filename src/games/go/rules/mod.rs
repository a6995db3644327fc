//! The rules of Go: play, then each side's list of dead stones, and a clean-up if the lists differ.

mod book;
mod count;
mod drawing;
mod knowledge;
mod terms;
mod trial;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use self::count::result_of;
use self::count::{Basis, Count};
pub use self::knowledge::{CAPTURING, CLEANING_UP, NAMING_DEAD};
pub use self::terms::{Komi, Terms};
use super::board::{Move, MoveError, Point, Position, names};
use crate::game::{Books, Game, Length, Rules, Ruling, Seat, Status};
use crate::util::short_text::ShortText;
use crate::util::text::quote;

/// The first word of a list of dead stones.
pub const DEAD: &str = "dead";

/// The moves of each side in a clean-up, for each point of the board. A player whose stones stay on the board places
/// at most one on a point. Each of its passes is answered by a stone that lives, or by one that makes it place
/// another. So it needs at most three moves a point, however long its opponent delays.
const CLEAN_UP_MOVES: usize = 4;
/// The least time for a list of dead stones, and for a move of the clean-up. A dispute then runs nobody out of time.
const TIME_FOR_LIST: Duration = Duration::from_secs(10);
const TIME_IN_CLEAN_UP: Duration = Duration::from_secs(1);

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    Ok(Arc::new(Go::new(definition.parse()?)))
}

#[derive(Clone)]
pub struct Go {
    pub terms: Terms,
    position: Position,
    mover: Seat,
    moves: Vec<ShortText>,
    phase: Phase,
    /// The stones that each side has called dead, as far as they are still on the board.
    lists: [BTreeSet<Point>; 2],
    /// The passes in a row, and the moves that are left, in this phase.
    passes: usize,
    moves_left: usize,
}

#[derive(Clone)]
enum Phase {
    Play,
    /// It holds the first list once that is given. Both sides give one, so the colours still alternate afterwards.
    NamingDead(Option<BTreeSet<Point>>),
    CleanUp,
    Over(Box<Count>),
}

impl Go {
    pub fn new(terms: Terms) -> Self {
        Self {
            position: Position::new(terms.size, &terms.handicap),
            mover: if terms.handicap.is_empty() { Seat::First } else { Seat::Second },
            moves: Vec::new(),
            phase: Phase::Play,
            lists: Default::default(),
            passes: 0,
            moves_left: 2 * terms.max_moves,
            terms,
        }
    }

    pub fn count(&self) -> Option<&Count> {
        if let Phase::Over(count) = &self.phase { Some(count) } else { None }
    }

    /// The points that the count gives to `colour`, apart from those with its own stones.
    pub fn territory(&self, colour: Seat) -> impl Iterator<Item = Point> {
        self.terms.size.points().filter(move |&point| {
            self.count().is_some_and(|count| count.area.owner(point) == Some(colour))
                && self.position.board().colour_at(point) != Some(colour)
        })
    }

    /// How many of its opponent's stones `colour` has called dead and has not captured.
    fn left_to_capture(&self, colour: Seat) -> usize {
        let is_opponents = |stone: &&Point| self.position.board().colour_at(**stone) == Some(colour.other());
        self.lists[colour as usize].iter().filter(is_opponents).count()
    }

    fn clean_up_moves(&self) -> usize {
        2 * CLEAN_UP_MOVES * self.terms.size.area()
    }

    fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        self.position.check(self.mover, Move::parse(text)?)
    }

    fn expected_move(&self) -> String {
        format!("expected pass or a legal point from A1 to {}", self.terms.size.last_point())
    }

    fn make_move(&mut self, step: Move) {
        self.position.play(self.mover, step);
        self.moves.push(ShortText::of(step));
        for list in &mut self.lists {
            list.retain(|&stone| self.position.board().colour_at(stone).is_some());
        }
        self.passes = if step == Move::Pass { self.passes + 1 } else { 0 };
        self.moves_left = self.moves_left.saturating_sub(1);
        if self.passes < 2 && self.moves_left > 0 {
            return;
        }
        self.phase = match self.phase {
            Phase::CleanUp => {
                let left =
                    Seat::BOTH.map(|seat| if self.passes < 2 { 0 } else { self.left_to_capture(seat) });
                self.counted(BTreeSet::new(), Basis::CleanUp { left })
            }
            _ => Phase::NamingDead(None),
        };
    }

    fn read_stone(&self, word: &str) -> Option<Point> {
        Point::parse(word).filter(|&point| self.position.board().colour_at(point).is_some())
    }

    /// One stone stands for its whole chain, and a word that is no stone is skipped.
    fn read_dead(&self, text: &str) -> BTreeSet<Point> {
        let mut dead = BTreeSet::new();
        for stone in text.split_whitespace().filter_map(|word| self.read_stone(word)) {
            if !dead.contains(&stone) {
                dead.extend(self.position.board().chain(stone));
            }
        }
        dead
    }

    fn take_list(&mut self, dead: BTreeSet<Point>) {
        self.lists[self.mover as usize].clone_from(&dead);
        self.phase = match &self.phase {
            Phase::NamingDead(Some(first)) if *first == dead => {
                self.counted(dead, if self.passes < 2 { Basis::MoveLimit } else { Basis::Passes })
            }
            Phase::NamingDead(Some(_)) => {
                (self.passes, self.moves_left) = (0, self.clean_up_moves());
                Phase::CleanUp
            }
            _ => Phase::NamingDead(Some(dead)),
        };
    }

    fn counted(&self, dead: BTreeSet<Point>, basis: Basis) -> Phase {
        Phase::Over(Box::new(Count::new(self.position.board(), &self.terms, dead, basis)))
    }
}

pub fn list_of(dead: &BTreeSet<Point>) -> String {
    format!("{DEAD} {}", names(dead)).trim_end().to_owned()
}

impl Rules for Go {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn start_trial(&self, number: usize) -> Option<Box<dyn Game>> {
        (number == 0).then(|| Box::new(self.scoring_trial()) as _)
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(self)
    }

    fn length(&self) -> Length {
        Length { turns: (2 * self.terms.max_moves + 2 + self.clean_up_moves()) as u32, is_bound: true }
    }
}

impl Game for Go {
    fn status(&self) -> Status {
        self.count().map_or(Status::ToMove(self.mover), |count| Status::Over(count.ending()))
    }

    fn play(&mut self, text: &str) -> Ruling {
        if text.eq_ignore_ascii_case("resign") {
            return Ruling::resigned();
        }
        let ruling = if let Phase::NamingDead(_) = self.phase {
            let dead = self.read_dead(text);
            let list = list_of(&dead);
            self.take_list(dead);
            Ruling::Declared(list.into())
        } else {
            match self.read_move(text) {
                Ok(step) => {
                    self.make_move(step);
                    Ruling::Stood(ShortText::of(step))
                }
                Err(error) => {
                    let cause = format!("answered {}, which {error}; {}", quote(text), self.expected_move());
                    return Ruling::Lost(error.reason(), cause.into());
                }
            }
        };
        self.mover = self.mover.other();
        ruling
    }

    fn assured_time(&self) -> Option<Duration> {
        match self.phase {
            // To list the dead stones of a game that was cut short, GNU Go first plays all the rest of it.
            Phase::NamingDead(_) if self.passes < 2 => {
                Some(TIME_FOR_LIST + Duration::from_secs(self.terms.size.area() as u64))
            }
            Phase::NamingDead(_) => Some(TIME_FOR_LIST),
            Phase::CleanUp => Some(TIME_IN_CLEAN_UP),
            Phase::Play | Phase::Over(_) => None,
        }
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        if !matches!(self.phase, Phase::NamingDead(_)) {
            let explain = |error| format!("it {error}; {}", self.expected_move());
            return self.read_move(text).map(|step| step.to_string()).map_err(explain);
        }
        let mut words = text.split_whitespace();
        if !words.next().is_some_and(|first| first.eq_ignore_ascii_case(DEAD)) {
            return Err(format!(
                "play has ended; expected `{DEAD}`, followed by the dead stones if there are any"
            ));
        }
        match words.find(|word| self.read_stone(word).is_none()) {
            Some(word) => Err(format!("there is no stone at {}", quote(word))),
            None => Ok(list_of(&self.read_dead(text))),
        }
    }
}
