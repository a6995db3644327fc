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
    recorder: Arc<Recorder>,
    agent: Agent,
}

/// A game that has been played, from the agent's side.
struct Played {
    seat: Seat,
    outcome: Outcome,
    behaviour: Behaviour,
    stderr: Vec<String>,
    /// The process had played an earlier game.
    is_reused: bool,
}

impl Played {
    /// A forfeit that nobody wins is a loss on time to an opponent who could not win.
    fn is_forfeit(&self) -> bool {
        self.outcome.reason.is_forfeit() && self.outcome.winner != Some(self.seat)
    }

    /// No position is hopeless before the first move, so such a resignation is a sign of state left from another game.
    fn is_given_up_unplayed(&self) -> bool {
        let has_resigned = self.outcome.reason == Reason::Resign && self.outcome.winner != Some(self.seat);
        has_resigned && self.seat == Seat::First && self.behaviour.moves == 0
    }

    fn has_opponent_resigned(&self) -> bool {
        self.outcome.reason == Reason::Resign
            && self.outcome.winner == Some(self.seat)
            && !self.behaviour.was_cut_short
    }

    fn finding(self) -> Finding {
        diagnose(self.behaviour, self.seat, self.outcome.reason, self.outcome.detail, self.stderr)
    }
}

impl<'a> TrialGames<'a> {
    pub fn new(checker: &'a Checker, spec: &'a AgentSpec, limit: Limit) -> Self {
        let (plan, recorder) = (&checker.plan, Arc::new(Recorder::new(checker.factory(spec, limit))));
        let agent =
            Agent::new(recorder.clone(), plan.game_spec, &plan.agent_settings, checker.control(limit));
        Self { checker, spec, limit, plays_itself: false, recorder, agent }
    }

    /// The same agent, with a process that has played nothing.
    fn new_copy(&self) -> Self {
        Self { plays_itself: self.plays_itself, ..Self::new(self.checker, self.spec, self.limit) }
    }

    pub async fn play_all(mut self) -> CheckReport {
        let mut report = CheckReport { limit: Some(self.limit), ..self.checker.blank_report() };
        let fault = self.first_fault(&mut report).await;
        report.fault = fault.unwrap_or_else(|Void(why)| Some(Finding::void(why)));
        if report.is_fit() && report.moves == 0 {
            report.notes.push("It made no move in any game, so little could be tried".to_owned());
        } else if report.is_fit() {
            report.passed.extend([Trial::Commands, Trial::NextGame, Trial::TimeLimit]);
        }
        let has_exited = self.recorder.with(|recording| recording.has_exited);
        if report.is_fit() && has_exited && self.agent.protocol().plays_again {
            report.notes.push("It exits between games, and has to be started again".to_owned());
        }
        let warnings = self.recorder.with(|recording| std::mem::take(&mut recording.warnings));
        report.notes.extend(warnings.iter().map(|warning| format!("It {warning}")));
        report
    }

    async fn first_fault(&mut self, report: &mut CheckReport) -> Result<Option<Finding>, Void> {
        let (hall_clock, mut has_refused) = (&self.checker.hall_clock, false);
        let began = hall_clock.now();
        for number in 0..MOST_GAMES {
            if number >= LEAST_GAMES && hall_clock.now() - began > EXTRA_GAMES_UNTIL {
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

    /// Returns the game from the agent's side, or from its copy's side if the copy has forfeited.
    async fn play(&mut self, number: u32) -> Result<Played, Void> {
        let Checker { plan, hall_clock, opponent, .. } = self.checker;
        let seat = Seat::BOTH[number as usize % 2];
        let (referee, starts) =
            (self.referee(number, seat), self.recorder.with(|recording| recording.starts));
        let (mut copy, live) = (self.new_copy(), referee.live.game.clone());
        let mut own = Candidate::new(&mut self.agent, &self.recorder, live.clone(), hall_clock.clone());
        let mut other = Candidate::new(&mut copy.agent, &copy.recorder, live, hall_clock.clone());
        let factory = self.checker.factory(opponent, self.limit);
        let mut bot = Agent::new(factory, plan.game_spec, &plan.agent_settings, referee.control);
        let mut players: [&mut dyn Player; 2] =
            [&mut own, if self.plays_itself { &mut other } else { &mut bot }];
        players.rotate_left(seat as usize);
        let outcome = referee.play(players).await?.summary.outcome;
        let (seat, behaviour, recorder, starts) =
            match self.plays_itself && outcome.forfeited_by() == Some(seat.other()) {
                true => (seat.other(), other.behaviour, &copy.recorder, 0),
                false => (seat, own.behaviour, &self.recorder, starts),
            };
        let (stderr, is_reused) =
            recorder.with(|recording| (recording.stderr.clone(), recording.starts == starts));
        Ok(Played { seat, outcome, behaviour, stderr, is_reused: is_reused && recorder.reuses_agents() })
    }

    fn referee(&self, number: u32, seat: Seat) -> Referee {
        let Checker { plan, rules, referee_pool, hall_clock, verbose_output, .. } = self.checker;
        let fixture = Fixture { players: [[0, 1], [1, 0]][seat], round: number / 2 };
        let opponent = if self.plays_itself { "the agent's copy" } else { "its opponent" };
        let names = fixture.players.map(|id| ["the agent", opponent][id].to_owned());
        let live = LiveGame::new(u64::from(number) + 1, 0, fixture, names, plan.is_hidden());
        let referee = Referee::new(LiveGames::default().show(live), plan, rules, referee_pool, hall_clock);
        let collision = (seat == Seat::Second)
            .then(|| rules[fixture.setup(rules.len())].start_with_collision())
            .flatten();
        let (control, verbose_output) = (self.checker.control(self.limit), verbose_output.clone());
        Referee { game: collision.unwrap_or(referee.game), control, verbose_output, ..referee }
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
