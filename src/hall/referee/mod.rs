//! Plays one game between two players, whether each is a program or a person.

mod agent;
mod exchange;
mod fault;
mod program;
mod program_failure;
mod running_agent;
mod timeout_message;
mod transcript;
mod turns;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::agent::Agent;
pub use self::fault::{Fault, Void};
pub use self::program::{Proof, RefereePool, RefereeProgram, set_referee_program};
use self::timeout_message::ending_after_timeout;
pub use self::transcript::{Transcript, VerboseOutput};
use super::live_games::LiveGameGuard;
use crate::agent::connection::AgentReport;
use crate::game::clock::{Clock, TimeControl};
use crate::game::protocol::GameStep;
use crate::game::{Deal, Ending, Game, Reason, Rules, Seat, SeatView};
use crate::games::Plan;
use crate::tournament::{DealNumber, Effort, Play, PlayKind, Record, Summary};
use crate::util::hall_clock::HallClock;
use crate::util::random::{BotSeed, hash_of};

/// An agent or a person in a seat.
#[async_trait]
pub trait Player: Send {
    async fn prepare(
        &mut self,
        seat_view: SeatView<'_>,
        bot_seed: BotSeed,
        transcript: &mut Transcript,
    ) -> Result<(), Fault>;

    /// Answers `GameStep::Turn` or `GameStep::Again` with a try at a move, which the rules have yet to judge.
    async fn choose(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Play, Fault>;

    /// Takes in `GameStep::Moved` or `GameStep::GameOver`.
    async fn inform(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault>;

    /// Whether it may still be taking in `GameStep::Moved` while its opponent thinks, and the other way round.
    fn can_overlap(&self) -> bool {
        false
    }

    /// Ends its part in the game.
    async fn leave(&mut self, forfeited: bool) -> AgentReport;
}

/// A game that is ready to be played.
pub struct Referee {
    /// Says which game this is, and takes its record as it goes.
    pub live: LiveGameGuard,
    /// The event's seed.
    pub seed: u64,
    pub game: Box<dyn Game>,
    pub rules: Arc<dyn Rules>,
    pub deal: Deal,
    pub referee_program: RefereeProgram,
    /// Played before either seat is asked.
    pub opening: Vec<String>,
    pub control: TimeControl,
    pub hall_clock: HallClock,
    /// Who is shown every line and position.
    pub verbose_output: Option<VerboseOutput>,
}

struct Side<'a> {
    player: &'a mut dyn Player,
    clock: Clock,
    transcript: Transcript,
    effort: Effort,
}

impl Referee {
    /// Sets up the game of `live`'s fixture. `rules` has an item for each of the plan's setups.
    pub fn new(
        live: LiveGameGuard,
        plan: &Plan,
        rules: &[Arc<dyn Rules>],
        pool: &RefereePool,
        hall_clock: &HallClock,
    ) -> Self {
        let fixture = live.game.fixture;
        let rules = rules[fixture.setup(rules.len())].clone();
        let deal = plan.deal(fixture, &[]);
        Self {
            live,
            seed: plan.seed,
            game: plan.start(&*rules, deal),
            rules,
            deal,
            referee_program: RefereeProgram::new(plan, pool.clone(), hall_clock.clone()),
            opening: plan.opening(fixture.round).map(|opening| opening.moves.clone()).unwrap_or_default(),
            control: plan.control,
            hall_clock: hall_clock.clone(),
            verbose_output: None,
        }
    }

    /// Deals a game of chance again, and records the deal. A custom game needs no such record, because its
    /// referee program's answers are recorded.
    pub fn deal(&mut self, number: DealNumber) {
        self.deal = self.deal.after(number.own, number.pair);
        self.game = self.rules.deal(self.deal);
        if self.game.question(None).is_none() {
            self.live.game.note(Play {
                kind: PlayKind::Start,
                deal: Some(Box::new(self.deal)),
                ..Play::default()
            });
        }
    }

    pub async fn play(mut self, [first, second]: [&mut dyn Player; 2]) -> Result<Record, Void> {
        let live = self.live.game.clone();
        self.referee_program.echo = self.echo("referee");
        if let answer @ Some(_) = self.referee_program.start(&mut *self.game).await.map_err(Void)? {
            live.note(Play { kind: PlayKind::Start, answer, ..Play::default() });
        }
        for text in std::mem::take(&mut self.opening) {
            self.game.play(&text);
            live.note(Play { text, book: true, ..Play::default() });
        }
        let mut sides = [self.side(Seat::First, first), self.side(Seat::Second, second)];
        let ending = match self.run(&mut sides).await {
            Ok(ending) => ending,
            Err((seat, Fault::Player(Reason::Timeout, cause))) => {
                ending_after_timeout(&*self.game, seat, cause)
            }
            Err((seat, Fault::Player(reason, cause))) => Ending::lost(seat, reason, cause),
            Err((seat, Fault::OpponentResigned)) => Ending::lost(seat.other(), Reason::Resign, "resigned"),
            Err((seat, Fault::Hall(Void(why)))) => return Err(Void(format!("{} {why}", live.names[seat]))),
        };
        let outcome = ending.outcome(live.names.each_ref().map(String::as_str), self.game.cost());
        let finish_side = async |seat, mut side: Side<'_>| {
            let forfeited = outcome.forfeited_by() == Some(seat);
            let seat_view = SeatView::new(&*self.game, seat);
            let over = GameStep::GameOver { winner: outcome.winner };
            let _the_result_stands = side.player.inform(over, seat_view, &mut side.transcript).await;
            let report = side.player.leave(forfeited).await;
            (Effort { usage: report.usage, ..side.effort }, side.transcript.close(report))
        };

        let [first, second] = sides;
        let (first, second) =
            tokio::join!(finish_side(Seat::First, first), finish_side(Seat::Second, second));
        let (efforts, evidence) = ([first.0, second.0], [first.1, second.1]);
        self.live.keep_until_stored();
        let plays = live.progress().plays;
        let line = Some(hash_of(plays.iter().map(|play| play.text.as_str())));
        let summary = Summary { id: live.id, fixture: live.fixture, outcome, efforts, line };
        Ok(Record { summary, started: live.started, plays, evidence })
    }

    /// Who hears each line to and from `name`, and under what label.
    fn echo(&self, name: &str) -> Option<(VerboseOutput, String)> {
        let output = self.verbose_output.clone().filter(|to| to.wants_lines);
        output.map(|to| (to, format!("[{}] {name}", self.live.game.id)))
    }

    fn side<'a>(&self, seat: Seat, player: &'a mut dyn Player) -> Side<'a> {
        let live = &self.live.game;
        let echo = self.echo(&live.names[seat]);
        Side {
            player,
            clock: Clock::new(self.control),
            transcript: Transcript::writing_to(live.transcripts[seat].clone(), self.hall_clock.clone(), echo),
            effort: Effort::default(),
        }
    }
}
