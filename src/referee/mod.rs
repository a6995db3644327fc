//! One game between two seats, whatever is behind each.

mod agent;
mod arbiter;
mod blame;
mod running;
mod transcript;

use std::sync::Arc;
use std::time::Duration;

pub use agent::Agent;
pub use arbiter::{Arbiter, Bench, appoint};
use async_trait::async_trait;
pub use transcript::{Commentary, Transcript};

use crate::base::chance::{Luck, hash_of};
use crate::base::text::quote;
use crate::catalog::Plan;
use crate::clock::{Clock, TimeControl};
use crate::dialects::Cue;
use crate::gallery::Exhibit;
use crate::games::{Ending, Estimate, Game, Reason, Rules, Ruling, Seat, Sight, Status, Viewer};
use crate::link::LinkReport;
use crate::pulse::Pulse;
use crate::tournament::{Effort, Play, PlayKind, Record, Summary};

/// Whoever sits in a seat.
#[async_trait]
pub trait Player: Send {
    async fn prepare(
        &mut self,
        sight: Sight<'_>,
        luck: Luck,
        transcript: &mut Transcript,
    ) -> Result<(), Fault>;

    /// Answers `Cue::Turn` or `Cue::Again` with a move.
    async fn choose(
        &mut self,
        cue: Cue,
        sight: Sight<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Choice, Fault>;

    /// Takes in `Cue::Moved` or `Cue::GameOver`.
    async fn inform(&mut self, cue: Cue, sight: Sight<'_>, transcript: &mut Transcript) -> Result<(), Fault>;

    /// Gets up from the game, having forfeited it or not.
    async fn leave(&mut self, forfeited: bool) -> LinkReport;
}

/// A try at a move.
pub struct Choice {
    pub text: String,
    pub spent: Duration,
    pub estimate: Option<Estimate>,
}

#[derive(Debug)]
pub enum Fault {
    /// It costs the player the game. The words follow the player's name.
    Player(Reason, String),
    /// The other seat's person has given up out of turn.
    OpponentResigned,
    Hall(Void),
}

/// The hall itself failed, so the game has no result. Any lines after the first are a log.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Void(pub String);

impl Void {
    /// How often one game may be void and played again.
    pub const LIMIT: u32 = 3;

    /// Tells the organiser, and says what comes `next` for the game.
    pub fn notice(&self, [first, second]: [&str; 2], next: &str) -> String {
        let (why, log) = self.0.split_at(self.0.find('\n').unwrap_or(self.0.len()));
        format!("{first} against {second} is void and {next}: {why}.{log}")
    }
}

/// A game that is ready to be played.
pub struct Table {
    /// Says which game this is, and takes its record as it goes.
    pub exhibit: Exhibit,
    /// The event's seed.
    pub seed: u64,
    pub game: Box<dyn Game>,
    pub arbiter: Arbiter,
    /// Played before either seat is asked.
    pub opening: Vec<String>,
    pub control: TimeControl,
    pub pulse: Pulse,
    /// Who is shown every line and position.
    pub commentary: Option<Commentary>,
}

struct Side<'a> {
    player: &'a mut dyn Player,
    clock: Clock,
    transcript: Transcript,
    effort: Effort,
}

impl Table {
    /// Lays the table for `exhibit`'s fixture. `rules` are those of each of the plan's setups.
    pub fn new(
        exhibit: Exhibit,
        plan: &Plan,
        rules: &[Arc<dyn Rules>],
        bench: &Bench,
        pulse: &Pulse,
    ) -> Self {
        let fixture = exhibit.game.fixture;
        Self {
            exhibit,
            seed: plan.seed,
            game: plan.start(&*rules[fixture.setup(rules.len())], fixture.deal(plan.seed)),
            arbiter: Arbiter::new(plan, bench.clone(), pulse.clone()),
            opening: plan.opening(fixture.round).map(|opening| opening.moves.clone()).unwrap_or_default(),
            control: plan.control,
            pulse: pulse.clone(),
            commentary: None,
        }
    }

    pub async fn play(mut self, [first, second]: [&mut dyn Player; 2]) -> Result<Record, Void> {
        let live = self.exhibit.game.clone();
        self.arbiter.echo = self.echo("referee");
        if let answer @ Some(_) = self.arbiter.start(&mut *self.game).await.map_err(Void)? {
            live.note(Play { kind: PlayKind::Start, answer, ..Play::default() });
        }
        for text in std::mem::take(&mut self.opening) {
            self.game.play(&text);
            live.note(Play { text, book: true, ..Play::default() });
        }
        let mut sides = [self.side(Seat::First, first), self.side(Seat::Second, second)];
        let ending = match self.run(&mut sides).await {
            Ok(ending) => ending,
            Err((loser, Fault::Player(reason @ Reason::Timeout, why)))
                if !self.game.can_win(loser.other()) =>
            {
                let why = format!("ran out of time against an opponent who could not win. It {why}");
                Ending::Drawn { seat: Some(loser), reason, why }
            }
            Err((loser, Fault::Player(reason, why))) => Ending::Lost { loser, reason, why },
            Err((seat, Fault::OpponentResigned)) => {
                Ending::Lost { loser: seat.other(), reason: Reason::Resign, why: "resigned".to_owned() }
            }
            Err((seat, Fault::Hall(Void(why)))) => return Err(Void(format!("{} {why}", live.names[seat]))),
        };
        let outcome = ending.outcome(live.names.each_ref().map(String::as_str), self.game.cost());
        let see_off = async |seat, mut side: Side<'_>| {
            let forfeited = outcome.forfeited_by() == Some(seat);
            let sight = Sight::new(&*self.game, seat);
            let over = Cue::GameOver { winner: outcome.winner };
            let _the_result_stands = side.player.inform(over, sight, &mut side.transcript).await;
            let report = side.player.leave(forfeited).await;
            (Effort { usage: report.usage, ..side.effort }, side.transcript.close(report))
        };

        let [first, second] = sides;
        let (first, second) = tokio::join!(see_off(Seat::First, first), see_off(Seat::Second, second));
        let (efforts, evidence) = ([first.0, second.0], [first.1, second.1]);
        self.exhibit.leave_on_show();
        let plays = live.progress().plays;
        let line = Some(hash_of(plays.iter().map(|play| play.text.as_str())));
        let summary = Summary { id: live.id, fixture: live.fixture, outcome, efforts, line };
        Ok(Record { summary, started: live.started, plays, evidence })
    }

    /// Who hears each line to and from `name`, and under what label.
    fn echo(&self, name: &str) -> Option<(Commentary, String)> {
        let listener = self.commentary.clone().filter(|to| to.wants_lines);
        listener.map(|to| (to, format!("[{}] {name}", self.exhibit.game.id)))
    }

    fn side<'a>(&self, seat: Seat, player: &'a mut dyn Player) -> Side<'a> {
        let live = &self.exhibit.game;
        let echo = self.echo(&live.names[seat]);
        Side {
            player,
            clock: Clock::new(self.control),
            transcript: Transcript::writing_to(live.transcripts[seat].clone(), self.pulse.clone(), echo),
            effort: Effort::default(),
        }
    }

    async fn run(&mut self, sides: &mut [Side<'_>; 2]) -> Result<Ending, (Seat, Fault)> {
        let prepare = async |seat, side: &mut Side<'_>| {
            let (sight, luck) =
                (Sight::new(&*self.game, seat), self.exhibit.game.fixture.luck(self.seed, seat));
            let prepared = side.player.prepare(sight, luck, &mut side.transcript).await;
            prepared.map_err(|fault| (seat, fault))
        };
        // Both finish, so that the one who is not at fault is left in step for its next game.
        let [first, second] = sides;
        let (first, second) = tokio::join!(prepare(Seat::First, first), prepare(Seat::Second, second));
        first.and(second)?;
        loop {
            match self.game.status() {
                Status::ToMove(seat) => {
                    let cue = Cue::Turn { clocks: sides.each_ref().map(|side| side.clock.showing()) };
                    self.turn(cue, seat, &mut sides[seat]).await.map_err(|fault| (seat, fault))?;
                }
                Status::Over(ending) => return Ok(ending),
            }
        }
    }

    /// Has the referee program rule on the move `text`.
    async fn consult(&mut self, question: &str, text: &str) -> Result<Arc<str>, Fault> {
        self.arbiter.consult(question, &mut *self.game).await.map_err(|why| match self.game.vet(text) {
            Ok(_) => Fault::Hall(Void(format!("moved, and {why}"))),
            // Or a losing agent could void its game with any move that the referee did not foresee.
            Err(expected) => {
                tracing::warn!("game {} is forfeited by an unlisted move, but {why}", self.exhibit.game.id);
                Fault::Player(Reason::Illegal, format!("played {}; {expected}", quote(text)))
            }
        })
    }

    async fn turn(&mut self, mut cue: Cue, seat: Seat, side: &mut Side<'_>) -> Result<(), Fault> {
        let mut us = 0;
        loop {
            let sight = Sight::new(&*self.game, seat);
            let Choice { text, spent, estimate } =
                side.player.choose(cue, sight, &side.clock, &mut side.transcript).await?;
            side.clock.charge(spent);
            us += spent.as_micros() as u64;
            side.effort.us += spent.as_micros() as u64;
            // The player's stopwatch has stopped, so this is on nobody's clock.
            let answer = match self.game.question(Some(&text)) {
                Some(question) => Some(Box::pin(self.consult(&question, &text)).await?),
                None => None,
            };
            let note = |text, kind| {
                self.exhibit.game.note(Play {
                    text,
                    us: std::mem::take(&mut us),
                    kind,
                    book: false,
                    score: estimate,
                    answer,
                })
            };
            match self.game.play(&text) {
                Ruling::Stood(text) => {
                    self.game.weigh(estimate);
                    break note(text, PlayKind::Stood);
                }
                Ruling::Passed => break note(String::new(), PlayKind::Passed),
                Ruling::Again(Some(text)) => note(text, PlayKind::Refused),
                Ruling::Again(None) => {}
                Ruling::Lost(reason, why) => return Err(Fault::Player(reason, why)),
            }
            cue = Cue::Again;
        }
        side.clock.end_turn();
        side.effort.turns += 1;
        let informed =
            side.player.inform(Cue::Moved, Sight::new(&*self.game, seat), &mut side.transcript).await;
        if let Some(commentary) = &self.commentary {
            commentary.say(self.game.view(Viewer::Referee)).await;
        }
        // A move that ended the game stands, whatever its maker does next.
        if matches!(self.game.status(), Status::Over(_)) { Ok(()) } else { informed }
    }
}
