//! Tells an agent again what one seat of a stored game was told, and takes its answer to the last request.

use std::time::Duration;

use super::{Agent, Fault, Player, Transcript};
use crate::game::clock::Clock;
use crate::game::protocol::GameStep;
use crate::games::told::{Request, Told};
use crate::tournament::{Play, PlayKind};
use crate::util::random::BotSeed;

/// The most tries in a row that repeat an earlier one. The rules of a game allow no more.
const REPEAT_LIMIT: usize = 15_000;

/// The first earlier request that the agent answered otherwise than the seat did.
pub struct Difference {
    pub turn: usize,
    pub now: String,
    pub then: String,
}

pub struct PositionTrial {
    /// The turn of the last request that was made. Only a fault stops a trial early.
    pub turn: usize,
    pub answer: Result<Play, Fault>,
    pub difference: Option<Difference>,
    pub stderr: String,
}

/// All requests of `told` must be one seat's. If `is_direct`, only the last is made.
pub async fn try_position(
    agent: &mut Agent,
    told: &Told,
    is_direct: bool,
    transcript: &mut Transcript,
) -> Option<PositionTrial> {
    let mut run = Run { agent, told, transcript, turn: 0, difference: None, tried: Vec::new() };
    let (last, earlier) = told.requests.split_last()?;
    let mut answer = run.ask_all(earlier, last, is_direct).await;
    if matches!(answer, Ok(None)) {
        run.agent.leave(true).await;
        run.transcript.note("the agent chose another move, and is started again in the last position").await;
        answer = run.ask_all(earlier, last, true).await;
    }
    let stderr = run.agent.leave(true).await.stderr;
    Some(PositionTrial { turn: run.turn, answer: answer.transpose()?, difference: run.difference, stderr })
}

struct Run<'a> {
    agent: &'a mut Agent,
    told: &'a Told,
    transcript: &'a mut Transcript,
    turn: usize,
    difference: Option<Difference>,
    /// The agent's answers so far.
    tried: Vec<String>,
}

impl Run<'_> {
    /// Returns no play if the agent has left the game's course, and a new start can put it in the last position.
    async fn ask_all(
        &mut self,
        earlier: &[Request],
        last: &Request,
        is_direct: bool,
    ) -> Result<Option<Play>, Fault> {
        let (told, mut clock) = (self.told, Clock::new(self.told.control_of(last.seat)));
        let start = told.game_at(earlier.first().unwrap_or(last));
        self.agent.prepare(start.seat_view(), BotSeed::default(), self.transcript).await?;
        for request in earlier {
            if !is_direct {
                let now = self.ask(request, request.tries > 0, &clock).await?.text.to_string();
                let Some(then) = &request.answer else { continue };
                if self.difference.is_none() && then.kind != PlayKind::Passed && !is_same(&now, &then.text) {
                    self.difference = Some(Difference { turn: request.turn, now, then: then.text.clone() });
                    if self.agent.protocol().tells_whole_position {
                        return Ok(None);
                    }
                }
                if then.kind != PlayKind::Refused {
                    let game = told.game_at(request);
                    self.agent.inform(GameStep::Moved, game.seat_view(), self.transcript).await?;
                }
            }
            request.answer.iter().for_each(|answer| answer.charge(&mut clock));
        }
        self.ask(last, last.tries > 0 && !is_direct, &clock).await.map(Some)
    }

    async fn ask(&mut self, request: &Request, is_again: bool, clock: &Clock) -> Result<Play, Fault> {
        let (game, mut clock) = (self.told.game_at(request), clock.clone());
        let (own_time, other_time) = (clock.shown_time(), Duration::from_micros(request.other_us));
        let (other_increment, moves_to_go) = (self.told.next_increment(request.seat), clock.moves_to_go());
        let turn = GameStep::Turn { own_time, other_time, other_increment, moves_to_go };
        let step = if is_again { GameStep::Again } else { turn };
        self.turn = request.turn;
        let mut play = self.agent.choose(step, game.seat_view(), &clock, self.transcript).await?;
        let mut us = play.us;
        for _ in 0..if self.agent.protocol().retries_repeats { REPEAT_LIMIT } else { 0 } {
            if !self.tried.iter().any(|tried| tried.eq_ignore_ascii_case(&play.text)) {
                self.tried.push(play.text.to_string());
                break;
            }
            clock.charge(Duration::from_micros(play.us));
            play = self.agent.choose(GameStep::Again, game.seat_view(), &clock, self.transcript).await?;
            us += play.us;
        }
        Ok(Play { us, ..play })
    }
}

/// A record has each move in the game's own spelling, which may have another case, spacing or order of words.
fn is_same(answer: &str, recorded: &str) -> bool {
    let words = |text: &str| {
        let mut words = Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        words.sort();
        words
    };
    words(answer) == words(recorded)
}
