//! Plays one game between its players, whether each is a program or a person.

mod agent;
mod connection;
mod exchange;
mod exits;
mod fault;
mod ponder;
mod position;
mod program;
mod program_failure;
mod program_setup;
mod running_agent;
mod side;
mod simultaneous;
mod tablebase;
mod timeout_message;
mod transcript;
mod turns;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::join_all;

pub use self::agent::Agent;
pub use self::exits::Absent;
pub use self::fault::{Fault, Void};
pub use self::position::{Difference, PositionTrial, try_position};
pub use self::program::{Proof, RefereePool, RefereeProgram};
pub use self::program_setup::set_referee_program;
pub use self::running_agent::RunningAgent;
use self::side::Side;
pub use self::transcript::{Transcript, VerboseOutput};
use super::live_games::LiveGameGuard;
use crate::agent::connection::AgentReport;
use crate::game::clock::{Clock, Limit, OwnLimits, TimeControl};
use crate::game::protocol::GameStep;
use crate::game::{Deal, Exit, Game, Rules, Scoring, Seat, SeatView, Tablebase, Tally};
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

    /// The player itself, if it is an agent. Calling it directly spares each move the allocation of two futures.
    fn as_agent(&mut self) -> Option<&mut Agent> {
        None
    }

    /// The limit that it has in place of the event's.
    fn own_limit(&self) -> Option<Limit> {
        None
    }

    /// Whether it may still be taking in `GameStep::Moved` while its opponent thinks, and the other way round.
    fn can_overlap(&self) -> bool {
        false
    }

    /// The agent that is asked to think in its opponent's turn, if this is one.
    fn pondering_agent(&mut self) -> Option<&mut RunningAgent> {
        None
    }

    /// How long it had thought in a turn that ended without a move.
    fn unfinished_turn(&self) -> Duration {
        Duration::ZERO
    }

    /// Ends its part in the game. If it `must_restart`, its process plays no other.
    async fn leave(&mut self, must_restart: bool) -> AgentReport;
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
    scoring: Scoring,
    tablebase: Option<Arc<dyn Tablebase>>,
    /// Other games have this one's deal, so no process may remember it.
    is_duplicate: bool,
    /// The seats that the game has gone on without.
    exits: Vec<(Seat, Exit)>,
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
            scoring: plan.scoring(),
            tablebase: plan.tablebase.clone(),
            is_duplicate: plan.is_duplicate(),
            exits: Vec::new(),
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

    pub async fn play(mut self, players: &mut [&mut dyn Player]) -> Result<Record, Void> {
        let live = self.live.game.clone();
        let own_limits: OwnLimits = players.iter().map(|player| player.own_limit()).collect();
        live.note_limits(own_limits.clone());
        self.referee_program.echo = self.echo("referee");
        if let answer @ Some(_) = self.referee_program.start(&mut *self.game).await.map_err(Void)? {
            live.note(Play { kind: PlayKind::Start, answer, ..Play::default() });
        }
        for text in std::mem::take(&mut self.opening) {
            self.game.play(&text);
            live.note(Play { text: text.into(), book: true, ..Play::default() });
        }
        if self.tablebase.is_some() {
            Box::pin(self.ask_tablebase()).await;
        }
        let mut sides: Vec<_> =
            Seat::ALL.into_iter().zip(players).map(|(seat, player)| self.side(seat, *player)).collect();
        let ending = self.run(&mut sides).await?;
        let (game, names) = (&*self.game, Vec::from_iter(live.names.iter().map(String::as_str)));
        let (scoring, exits) = (self.scoring, std::mem::take(&mut self.exits));
        let outcome =
            ending.outcome(Tally { names: &names, scoring, scores: game.scores(), cost: game.cost(), exits });
        let dismissals = join_all(sides.iter_mut().map(|side| {
            side.dismiss(
                outcome.finish(side.seat),
                game,
                self.is_duplicate || outcome.forfeit(side.seat).is_some(),
            )
        }));
        dismissals.await;
        let asked = sides.iter().filter(|side| side.was_asked).map(|side| side.seat).collect();
        let (efforts, evidence) = sides.into_iter().map(Side::close).unzip();
        self.live.keep_until_stored();
        let plays = live.progress().plays;
        let line = Some(hash_of(plays.iter().map(|play| play.text.as_str())));
        let versions = live.versions.clone();
        let summary =
            Summary { id: live.id, fixture: live.fixture, outcome, efforts, line, versions, own_limits };
        Ok(Record { summary, started: live.started, plays, evidence, asked })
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
            seat,
            clock: Clock::new(self.control.with(player.own_limit())),
            player,
            transcript: Transcript::writing_to(live.transcripts[seat].clone(), self.hall_clock.clone(), echo),
            effort: Effort::default(),
            was_asked: false,
            sealed: None,
            report: None,
        }
    }
}
