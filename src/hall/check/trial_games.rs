//! One agent's games at one time limit, until it has shown a fault or has shown enough.

use std::sync::Arc;
use std::time::Duration;

use super::Checker;
use super::advice::{LEFTOVER, diagnose};
use super::candidate::{Candidate, Conduct, Task};
use super::findings::{CheckReport, Finding, Trial};
use super::recorder::Recorder;
use crate::agent::AgentSpec;
use crate::agent::connection::AgentFactory;
use crate::game::clock::Limit;
use crate::game::protocol::Protocol;
use crate::game::{AgentSettings, Outcome, Reason, Seat};
use crate::hall::live_games::{LiveGame, LiveGames};
use crate::hall::referee::{Agent, Player, Referee, Void};
use crate::tournament::Fixture;

/// Every agent plays once from each seat. A quick one plays on, since what it forgets to forget
/// may take several games to do harm.
const LEAST_GAMES: u32 = 2;
const MOST_GAMES: u32 = 6;
const EXTRA_GAMES_UNTIL: Duration = Duration::from_secs(3);
/// How many new processes must get through a game before its fault is put down to an earlier game.
const WITNESSES: u32 = 3;
const NAMES: [&str; 2] = ["the agent", "its opponent"];

pub struct TrialGames<'a> {
    checker: &'a Checker,
    spec: &'a AgentSpec,
    limit: Limit,
    dialect: &'static Protocol,
    agent_settings: AgentSettings,
    tap: Arc<Recorder>,
    agent: Agent,
}

/// A game that has been played, from the agent's side.
struct Played {
    seat: Seat,
    outcome: Outcome,
    conduct: Conduct,
}

impl Played {
    /// A forfeit that nobody wins is a loss on time to an opponent who could not win.
    fn is_forfeit(&self) -> bool {
        self.outcome.reason.is_forfeit() && self.outcome.winner != Some(self.seat)
    }

    /// Nobody can be lost before the first move.
    fn is_given_up_unplayed(&self) -> bool {
        let has_resigned = self.outcome.reason == Reason::Resign && self.outcome.winner != Some(self.seat);
        has_resigned && self.seat == Seat::First && self.conduct.moves == 0
    }
}

impl<'a> TrialGames<'a> {
    pub fn new(checker: &'a Checker, spec: &'a AgentSpec, limit: Limit) -> Self {
        let (plan, tap) = (&checker.plan, Arc::new(Recorder::new(checker.source(spec, limit))));
        let agent = Agent::new(tap.clone(), plan.game_spec, &plan.agent_settings, checker.control(limit));
        let agent_settings = tap.agent_settings().over(&plan.agent_settings);
        Self {
            checker,
            spec,
            limit,
            dialect: plan.game_spec.protocol(&agent_settings),
            agent_settings,
            tap,
            agent,
        }
    }

    pub async fn hold(mut self) -> CheckReport {
        let mut verdict = CheckReport { limit: Some(self.limit), ..self.checker.blank_verdict() };
        let fault = self.first_fault(&mut verdict).await;
        verdict.fault = fault.unwrap_or_else(|Void(why)| Some(Finding::void(why)));
        if verdict.is_fit() && verdict.moves == 0 {
            verdict.notes.push("It made no move in any game, so little could be tried".to_owned());
        } else if verdict.is_fit() {
            verdict.passed.extend([Trial::Commands, Trial::NextGame, Trial::TimeLimit]);
        }
        if verdict.is_fit() && self.lives() > 1 && self.tap.reuses_agents() && self.dialect.plays_again {
            verdict.notes.push("It exits between games, and has to be started again".to_owned());
        }
        let remarks = self.tap.with(|recording| std::mem::take(&mut recording.remarks));
        verdict.notes.extend(remarks.iter().map(|remark| format!("It {remark}")));
        verdict
    }

    async fn first_fault(&mut self, verdict: &mut CheckReport) -> Result<Option<Finding>, Void> {
        let (hall_clock, mut has_refused) = (&self.checker.hall_clock, false);
        let began = hall_clock.now();
        for number in 0..MOST_GAMES {
            if number >= LEAST_GAMES && hall_clock.now() - began > EXTRA_GAMES_UNTIL {
                break;
            }
            let lives = self.lives();
            let mut played = self.play(number).await?;
            has_refused |= played.conduct.has_refused;
            played.conduct.has_refused = has_refused;
            credit(verdict, &played);
            let is_used = lives == self.lives() && self.tap.reuses_agents();
            let is_suspect = is_used && (played.is_forfeit() || played.is_given_up_unplayed());
            // A late reply has its own explanation, and replays of a slow agent's game would take long.
            if is_suspect && played.conduct.came_after.is_none() && self.is_easy_when_new(number).await? {
                let advice = LEFTOVER.to_owned();
                return Ok(Some(Finding { trial: Some(Trial::NextGame), advice, ..self.finding(played) }));
            } else if played.is_forfeit() {
                return Ok(Some(self.finding(played)));
            }
        }
        Ok(None)
    }

    fn lives(&self) -> u32 {
        self.tap.with(|recording| recording.lives)
    }

    fn finding(&self, Played { seat, outcome, conduct }: Played) -> Finding {
        let stderr = self.tap.with(|recording| recording.stderr.clone());
        diagnose(conduct, seat, outcome.reason, outcome.detail, stderr)
    }

    /// Whether processes that have played nothing before get through this game.
    async fn is_easy_when_new(&self, number: u32) -> Result<bool, Void> {
        let began = self.checker.hall_clock.now();
        for _ in 0..WITNESSES {
            let played = Self::new(self.checker, self.spec, self.limit).play(number).await?;
            if played.is_forfeit() || played.is_given_up_unplayed() {
                return Ok(false);
            } else if self.checker.hall_clock.now() - began > EXTRA_GAMES_UNTIL {
                break;
            }
        }
        Ok(true)
    }

    async fn play(&mut self, number: u32) -> Result<Played, Void> {
        let Checker { plan, hall_clock, opponent, .. } = self.checker;
        let seat = Seat::BOTH[number as usize % 2];
        let table = self.table(number, seat);
        let reader = (self.dialect.open)(&self.agent_settings, self.limit);
        let live = table.live.game.clone();
        let mut candidate = Candidate::new(&mut self.agent, &self.tap, reader, live, hall_clock.clone());
        let source = self.checker.source(opponent, self.limit);
        let mut opponent = Agent::new(source, plan.game_spec, &plan.agent_settings, table.control);
        let mut players: [&mut dyn Player; 2] = [&mut candidate, &mut opponent];
        players.rotate_left(seat as usize);
        let outcome = table.play(players).await?.summary.outcome;
        Ok(Played { seat, outcome, conduct: candidate.conduct })
    }

    fn table(&self, number: u32, seat: Seat) -> Referee {
        let Checker { plan, rules, bench, hall_clock, verbose_output, .. } = self.checker;
        let fixture = Fixture { players: [[0, 1], [1, 0]][seat], round: number / 2 };
        let names = fixture.players.map(|id| NAMES[id].to_owned());
        let live = LiveGame::new(u64::from(number) + 1, 0, fixture, names, plan.is_hidden());
        let table = Referee::new(LiveGames::default().show(live), plan, rules, bench, hall_clock);
        let ambush =
            (seat == Seat::Second).then(|| rules[fixture.setup(rules.len())].start_with_ambush()).flatten();
        let (control, verbose_output) = (self.checker.control(self.limit), verbose_output.clone());
        Referee { game: ambush.unwrap_or(table.game), control, verbose_output, ..table }
    }
}

fn credit(verdict: &mut CheckReport, played @ Played { seat, conduct, .. }: &Played) {
    verdict.games += 1;
    verdict.moves += conduct.moves;
    verdict.slowest_move = verdict.slowest_move.max(conduct.slowest_move);
    let shown = [
        (Trial::Startup, conduct.task != Task::Start || conduct.has_answered),
        (Trial::of_seat(*seat), conduct.moves > 0 && !played.is_forfeit()),
        (Trial::Collisions, conduct.has_survived_collision),
    ];
    verdict.passed.extend(shown.into_iter().filter_map(|(trial, is_shown)| is_shown.then_some(trial)));
}
