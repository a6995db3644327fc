//! Who was winning after each turn of a finished game, and where the game turned.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::OpenGame;
use crate::game::{Deal, Seat, Status, Tally};
use crate::games::analysis::{Analyser, Analysis, Evaluation, PlayedGame, PlayedTurn};
use crate::tournament::{Play, PlayKind};
use crate::util::random::hash_of;
use crate::web::event_cache::EventCache;

/// The most turns that a chart has.
const TURN_LIMIT: usize = 4000;
/// A smaller change in the chances is no turning point.
const LEAST_SWING: f64 = 0.1;

#[derive(Clone, Serialize)]
pub struct Chart {
    source: &'static str,
    points: Vec<Point>,
    /// The turn after which the game had turned.
    turning_point: Option<usize>,
    /// It is kept as text, which takes a tenth of the memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<Box<RawValue>>,
}

#[derive(Clone, Serialize)]
struct Point {
    /// How many turns are over.
    turn: usize,
    /// The first seat's chance to win.
    chance: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

/// All that a chart is made from, so that another thread can make it.
pub struct ChartJob {
    analyser: Analyser,
    title: String,
    definition: String,
    turns: Vec<PlayedTurn>,
    deal: Deal,
    plays: Vec<Play>,
    /// The first seat's points, if the rules ended the game.
    result: Option<f64>,
}

impl ChartJob {
    /// Returns `None` for a game without an analyser.
    pub fn new(cache: &EventCache, OpenGame { fixture, plays, .. }: &OpenGame) -> Option<Self> {
        let plan = &cache.event.plan;
        let analyser = plan.game_spec.analyser.filter(|_| plan.seats() == 2)?;
        let ((mut game, after_start), mut turns) =
            (plan.restart(cache.rules(fixture.round), *fixture, plays), Vec::new());
        for play in after_start {
            let Some(seat) = play.seat_in(&*game).filter(|_| turns.len() < TURN_LIMIT) else { break };
            play.repeat(&mut *game);
            if !matches!(play.kind, PlayKind::Refused | PlayKind::Exit) {
                turns.push(PlayedTurn { seat, text: play.text.to_string(), estimate: play.score });
            }
        }
        let result = match game.status() {
            Status::Over(ending) => {
                let winner = ending.outcome(Tally::of(&["", ""])).winner();
                Some(winner.map_or(0.5, |seat| f64::from(seat == Seat::First)))
            }
            Status::ToMove(_) => None,
        };
        let (setup, deal) = (plan.setup(fixture.round), plan.deal(*fixture, plays));
        let (title, definition) = (setup.title.clone(), setup.definition.clone());
        Some(Self { analyser, title, definition, turns, deal, plays: plays.clone(), result })
    }

    /// Whether an exported site has the chart of a game that so many others follow.
    pub fn is_exported(&self, later_games: u64) -> bool {
        later_games < self.analyser.exported
    }

    pub fn searches(&self) -> bool {
        self.analyser.searches
    }

    /// The same moves always give the same chart.
    pub fn run(&self, wait_if_busy: &(dyn Fn() + Sync)) -> Chart {
        let (turns, seed) = (&self.turns[..], hash_of(self.turns.iter().map(|turn| turn.text.as_str())));
        let Self { title, definition, deal, plays, .. } = self;
        let Analysis { evaluations: mut all, review } = (self.analyser.analyse)(&PlayedGame {
            title,
            definition,
            turns,
            deal: *deal,
            plays,
            seed,
            wait_if_busy,
        });
        all.resize_with(turns.len() + 1, || None);
        if let Some(chance) = self.result {
            all[turns.len()] = Some(Evaluation { chance, label: None });
        }
        let point = |(turn, evaluation): (usize, Option<Evaluation>)| {
            let Evaluation { chance, label } = evaluation?;
            Some(Point { turn, chance: (chance * 1000.0).round() / 1000.0, label })
        };
        let points: Vec<_> = all.into_iter().enumerate().filter_map(point).collect();
        let review = review.and_then(|review| to_raw_value(&review).ok());
        Chart { source: self.analyser.source, turning_point: turning_point(&points), points, review }
    }
}

/// The largest swing towards whoever leads at the end, since the other side last led. In a level game, it is the
/// largest of all.
fn turning_point(points: &[Point]) -> Option<usize> {
    let lead = points.last()?.chance - 0.5;
    let since = points.iter().rposition(|point| (point.chance - 0.5) * lead < 0.0).unwrap_or(0);
    let swings = points[since..].windows(2).map(|pair| {
        let swing = pair[1].chance - pair[0].chance;
        (if lead == 0.0 { swing.abs() } else { swing * lead.signum() }, pair[1].turn)
    });
    swings.filter(|&(swing, _)| swing >= LEAST_SWING).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, turn)| turn)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turning_point_is_the_largest_swing_that_lasted() {
        let of = |chances: &[f64]| {
            let points =
                chances.iter().enumerate().map(|(turn, &chance)| Point { turn, chance, label: None });
            turning_point(&Vec::from_iter(points))
        };
        assert_eq!(of(&[0.5, 0.1, 0.95, 0.4, 0.8, 0.9, 1.0]), Some(4));
        assert_eq!(of(&[0.5, 0.45, 0.1, 0.0]), Some(2));
        assert_eq!(of(&[0.5, 0.7, 0.9, 0.5, 0.5]), Some(3));
        assert_eq!([of(&[0.5, 0.55, 0.6]), of(&[1.0]), of(&[])], [None; 3]);
    }
}
