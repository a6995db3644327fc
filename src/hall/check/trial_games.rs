//! One agent's games at one time limit, until it has shown a fault or has shown enough.

use std::sync::Arc;
use std::time::Duration;

use super::Checker;
use super::advice::{LEFTOVER, diagnose};
use super::candidate::{Behaviour, Candidate, Task};
use super::findings::{CheckReport, Finding, Trial};
use super::recorder::Recorder;
use crate::agent::AgentSpec;
use crate::agent::connection::AgentFactory;
use crate::game::clock::Limit;
use crate::game::{Outcome, Reason, Seat};
use crate::hall::live_games::{LiveGame, LiveGames};
use crate::hall::referee::{Agent, Player, Referee, Void};
use crate::tournament::Fixture;

/// Every agent plays once from each seat. A quick one plays more games, because state that it fails to reset
/// may take several games to do harm.
const LEAST_GAMES: u32 = 2;
const MOST_GAMES: u32 = 6;
const EXTRA_GAMES_UNTIL: Duration = Duration::from_secs(3);
/// How many new processes must get through a game before its fault is put down to an earlier game.
const CONTROL_RUNS: u32 = 3;

pub struct TrialGames<'a> {
    checker: &'a Checker,
    spec: &'a AgentSpec,
    limit: Limit,
    /// Its opponent is a second process of its own, because `bot:random` cannot play this game.
    plays_itself: bool,
    has_given_up_at_collision: bool,
    recorder: Arc<Recorder>,
    agent: Agent,
}

/// A game that has been played, from the agent's side.
struct Played {
    seat: Seat,
    name: String,
    outcome: Outcome,
    behaviour: Behaviour,
    stderr: Vec<String>,
    /// The process had played an earlier game.
    is_reused: bool,
}

impl Played {
    /// A forfeit that is no seat's is a loss on time to an opponent who could not win.
    fn is_forfeit(&self) -> bool {
        let mut forfeits = self.outcome.forfeits().map(|(seat, _)| seat).peekable();
        self.outcome.reason.is_forfeit() && forfeits.peek().is_none()
            || forfeits.any(|seat| seat == self.seat)
    }

    fn has_resigned(&self, seat: Seat) -> bool {
        self.outcome.seats[seat].exit.as_ref().is_some_and(|exit| exit.reason == Reason::Resign)
    }

    /// No position is hopeless before the first move, so such a resignation is a sign of state left from another game.
    fn is_given_up_unplayed(&self) -> bool {
        self.has_resigned(self.seat) && self.seat == Seat::First && self.behaviour.moves == 0
    }

    fn is_given_up_at_collision(&self) -> bool {
        self.has_resigned(self.seat) && self.behaviour.task == Task::Retry
    }

    fn has_opponent_resigned(&self) -> bool {
        let mut opponents = Seat::all(self.outcome.seats.len()).filter(|&seat| seat != self.seat);
        let was_made_to = self.behaviour.was_cut_short && self.outcome.seats.len() == 2;
        opponents.any(|seat| self.has_resigned(seat)) && !was_made_to
    }

    fn finding(self) -> Finding {
        let (reason, detail) = match &self.outcome.seats[self.seat].exit {
            Some(exit) => (exit.reason, format!("{} {}", self.name, exit.words)),
            None => (self.outcome.reason, self.outcome.detail),
        };
        diagnose(self.behaviour, self.seat, reason, detail, self.stderr)
    }
}

impl<'a> TrialGames<'a> {
    pub fn new(checker: &'a Checker, spec: &'a AgentSpec, limit: Limit) -> Self {
        let (plan, recorder) = (&checker.plan, Arc::new(Recorder::new(checker.factory(spec, limit))));
        let agent =
            Agent::new(recorder.clone(), plan.game_spec, &plan.agent_settings, checker.control(limit));
        Self { checker, spec, limit, plays_itself: false, has_given_up_at_collision: false, recorder, agent }
    }

    /// The same agent, with a process that has played nothing.
    fn new_copy(&self) -> Self {
        Self { plays_itself: self.plays_itself, ..Self::new(self.checker, self.spec, self.limit) }
    }

    pub async fn play_all(mut self) -> CheckReport {
        let mut report = CheckReport { limit: Some(self.limit), ..self.checker.blank_report() };
        let fault = self.first_fault(&mut report).await;
        report.fault = fault.unwrap_or_else(|Void(why)| Some(Finding::void(why)));
        if let Some(fault) = report.fault.as_mut().filter(|fault| fault.trial == Some(Trial::Startup))
            && let Some(first) = self.agent.protocol().start_advice
        {
            fault.advice = format!("{first}. {}", fault.advice);
        }
        if report.is_fit() && report.moves == 0 {
            report.notes.push("It made no move in any game, so little could be tried".to_owned());
        } else if report.is_fit() {
            report.passed.extend([Trial::Commands, Trial::NextGame, Trial::TimeLimit]);
        }
        if report.is_fit() && self.has_given_up_at_collision && !report.passed.contains(&Trial::Collisions) {
            report.notes.push("It resigns after a collision, where it could try another cell".to_owned());
        }
        let has_exited = self.recorder.with(|recording| recording.has_exited);
        if report.is_fit() && has_exited && self.agent.protocol().plays_again {
            report.notes.push("It exits between games, and has to be started again".to_owned());
        }
        let warnings = self.recorder.with(|recording| std::mem::take(&mut recording.warnings));
        report.notes.extend(warnings.iter().map(|warning| format!("It {warning}")));
        report.name = self.recorder.with(|recording| recording.name.take()).unwrap_or_default();
        report
    }

    async fn first_fault(&mut self, report: &mut CheckReport) -> Result<Option<Finding>, Void> {
        let (hall_clock, mut has_refused) = (&self.checker.hall_clock, false);
        let began = hall_clock.now();
        let seats = self.checker.plan.seats() as u32;
        let trials = (0..).map_while(|number| self.checker.rules.first()?.start_trial(number)).count() as u32;
        for number in 0..MOST_GAMES.max(seats) {
            if number >= trials + LEAST_GAMES.max(seats) && hall_clock.now() - began > EXTRA_GAMES_UNTIL {
                break;
            }
            let mut played = self.play(number).await?;
            // `bot:random` resigns only if it has no list of moves to choose from.
            if !self.plays_itself && played.has_opponent_resigned() {
                self.plays_itself = true;
                played = self.play(number).await?;
            }
            has_refused |= played.behaviour.has_refused;
            played.behaviour.has_refused = has_refused;
            count_game(report, &played);
            self.has_given_up_at_collision |= played.is_given_up_at_collision();
            let is_suspect = played.is_reused && (played.is_forfeit() || played.is_given_up_unplayed());
            // A late reply has its own explanation, and replays of a slow agent's game would take long.
            if is_suspect && played.behaviour.came_after.is_none() && self.passes_when_new(number).await? {
                let advice = LEFTOVER.to_owned();
                return Ok(Some(Finding { trial: Some(Trial::NextGame), advice, ..played.finding() }));
            } else if played.is_forfeit() {
                return Ok(Some(played.finding()));
            }
        }
        Ok(None)
    }

    /// Whether processes that have played nothing before get through this game.
    async fn passes_when_new(&self, number: u32) -> Result<bool, Void> {
        let began = self.checker.hall_clock.now();
        for _ in 0..CONTROL_RUNS {
            let played = self.new_copy().play(number).await?;
            if played.is_forfeit() || played.is_given_up_unplayed() {
                return Ok(false);
            } else if self.checker.hall_clock.now() - began > EXTRA_GAMES_UNTIL {
                break;
            }
        }
        Ok(true)
    }

    /// Returns the game from the agent's side, or from a copy's side if only a copy has forfeited.
    async fn play(&mut self, number: u32) -> Result<Played, Void> {
        let Checker { plan, hall_clock, opponent, .. } = self.checker;
        let (referee, starts) = (self.referee(number), self.recorder.with(|recording| recording.starts));
        let (live, others) = (referee.live.game.clone(), plan.seats() - 1);
        let is_trial = referee.rules.start_trial(number as usize).is_some();
        let bot = || {
            Agent::new(
                self.checker.factory(opponent, self.limit),
                plan.game_spec,
                &plan.agent_settings,
                referee.control,
            )
        };
        let mut bots: Vec<_> =
            std::iter::repeat_with(bot).take(if self.plays_itself { 0 } else { others }).collect();
        let mut copies: Vec<_> =
            std::iter::repeat_with(|| self.new_copy()).take(others - bots.len()).collect();
        let mut candidates: Vec<_> = std::iter::once((&mut self.agent, &self.recorder))
            .chain(copies.iter_mut().map(|copy| (&mut copy.agent, &copy.recorder)))
            .map(|(agent, recorder)| {
                Candidate::new(agent, recorder, live.clone(), hall_clock.clone(), is_trial)
            })
            .collect();
        let mut players: Vec<_> = candidates.iter_mut().map(|one| one as &mut dyn Player).collect();
        players.extend(bots.iter_mut().map(|bot| bot as &mut dyn Player));
        players.rotate_right(number as usize % plan.seats());
        let outcome = referee.play(&mut players).await?.summary.outcome;
        let failed = outcome.forfeits().map(|(seat, _)| live.fixture.players[seat]);
        let id = failed.filter(|&id| id < candidates.len()).min().unwrap_or(0);
        let (seat, Candidate { behaviour, recorder, .. }) =
            (live.fixture.players.seat_of(id).unwrap_or(Seat::First), candidates.swap_remove(id));
        let (stderr, is_kept) =
            recorder.with(|recording| (recording.stderr.clone(), id == 0 && recording.starts == starts));
        let (name, is_reused) = (live.names[seat].clone(), is_kept && recorder.reuses_agents());
        Ok(Played { seat, name, outcome, behaviour, stderr, is_reused })
    }

    /// The agent is entrant 0, and moves on by one seat in each game.
    fn referee(&self, number: u32) -> Referee {
        let Checker { plan, rules, referee_pool, hall_clock, verbose_output, .. } = self.checker;
        let mut fixture =
            Fixture { players: (0..plan.seats()).collect(), round: number / plan.seats() as u32 };
        fixture.players.rotate_right(number as usize % plan.seats());
        let opponent = if self.plays_itself { "the agent's copy" } else { "its opponent" };
        let names = fixture.players.map(|id| if id == 0 { "the agent" } else { opponent }.to_owned());
        let live = LiveGame::new(u64::from(number) + 1, 0, fixture, names, plan.is_hidden());
        let mut referee =
            Referee::new(LiveGames::default().show(live), plan, rules, referee_pool, hall_clock);
        if fixture.players.seat_of(0) == Some(Seat::Second)
            && let Some(collision) = rules[fixture.setup(rules.len())].start_with_collision()
        {
            referee.game = collision;
        }
        if let Some(trial) = referee.rules.start_trial(number as usize) {
            (referee.game, referee.opening) = (trial, Vec::new());
        }
        (referee.control, referee.verbose_output) =
            (self.checker.control(self.limit), verbose_output.clone());
        referee
    }
}

fn count_game(report: &mut CheckReport, played @ Played { seat, behaviour, .. }: &Played) {
    report.games += 1;
    report.moves += behaviour.moves;
    report.slowest_move = report.slowest_move.max(behaviour.slowest_move);
    let shown = [
        (Trial::Startup, behaviour.task != Task::Start || behaviour.has_answered),
        (Trial::of_seat(*seat), behaviour.moves > 0 && !played.is_forfeit()),
        (Trial::Collisions, behaviour.has_survived_collision),
    ];
    report.passed.extend(shown.into_iter().filter_map(|(trial, is_shown)| is_shown.then_some(trial)));
}
