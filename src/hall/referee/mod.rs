//! One game between two seats, whatever is behind each.

mod agent;
mod arbiter;
mod blame;
mod failure;
mod running;
mod transcript;
mod turns;

use std::sync::Arc;
use std::time::Duration;

pub use agent::Agent;
pub use arbiter::{Arbiter, Bench, Proof, appoint};
use async_trait::async_trait;
pub use transcript::{Commentary, Transcript};

use crate::base::chance::{Luck, hash_of};
use crate::catalog::Plan;
use crate::clock::{Clock, TimeControl};
use crate::dialects::Cue;
use crate::gallery::Exhibit;
use crate::games::{Deal, Ending, Estimate, Game, Reason, Rules, Seat, Sight};
use crate::link::LinkReport;
use crate::pulse::Pulse;
use crate::tournament::{DealNumber, Effort, Play, PlayKind, Record, Summary};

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

    /// Whether it may still be taking in `Cue::Moved` while its opponent thinks, and the other way round.
    fn can_overlap(&self) -> bool {
        false
    }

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
    pub rules: Arc<dyn Rules>,
    pub deal: Deal,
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
        let rules = rules[fixture.setup(rules.len())].clone();
        Self {
            exhibit,
            seed: plan.seed,
            game: plan.start(&*rules, fixture.deal(plan.seed)),
            rules,
            deal: plan.deal(fixture, &[]),
            arbiter: Arbiter::new(plan, bench.clone(), pulse.clone()),
            opening: plan.opening(fixture.round).map(|opening| opening.moves.clone()).unwrap_or_default(),
            control: plan.control,
            pulse: pulse.clone(),
            commentary: None,
        }
    }

    /// Deals a game of chance anew. The deal goes into its record, unless a referee program's answers will.
    pub fn deal(&mut self, number: DealNumber) {
        self.deal = self.deal.after(number.own, number.pair);
        self.game = self.rules.deal(self.deal);
        if self.game.question(None).is_none() {
            self.exhibit.game.note(Play {
                kind: PlayKind::Start,
                deal: Some(Box::new(self.deal)),
                ..Play::default()
            });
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
}
