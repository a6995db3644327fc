//! Starts an event's games, decides whether each result counts, and has it stored and announced.

use std::sync::Arc;
use std::time::SystemTime;

use super::RunningEvent;
use crate::game::{Ending, Reason, Seat};
use crate::hall::event::entrants::Presence;
use crate::hall::event::games_in_play::Finished;
use crate::hall::event::store_writer::{Progress, stall_notice};
use crate::hall::event::{Announcement, EventRunner};
use crate::hall::referee::{Agent, Referee, Void};
use crate::net::Contact;
use crate::net::wire::{GameResult, Message};
use crate::store::Change;
use crate::tournament::{Fixture, PlayKind, Record, Summary};
use crate::util::hall_clock::Moment;
use crate::util::text::seconds;

impl RunningEvent<'_> {
    pub(super) fn start_games(&mut self) {
        self.runner.reservations.recall(&self.runner.entrants, |id| !self.schedule.is_done_with(id));
        while self.ending.is_none()
            && !self.runner.is_paused
            && self.in_play.len() < self.runner.settings.jobs
            && self.store_writer.is_keeping_up()
            && let Some(fixture) = self.schedule.start()
        {
            let entrants = &self.runner.entrants;
            let absentee = Seat::BOTH
                .into_iter()
                .find(|&seat| entrants.presence(fixture.players[seat]) != Presence::Here);
            match (absentee, fixture.players.map(|id| entrants.contact(id).cloned())) {
                (None, [Some(first), Some(second)]) => self.start_game(fixture, [first, second]),
                (Some(seat), _)
                    if self.is_replay && entrants.presence(fixture.players[seat]) == Presence::Absent =>
                {
                    self.schedule.finish(fixture)
                }
                (absentee, _) => self.award_walkover(fixture, absentee.unwrap_or(Seat::First)),
            }
        }
    }

    fn start_game(&mut self, fixture: Fixture, contacts: [Arc<dyn Contact>; 2]) {
        let (EventRunner { settings, context, entrants, .. }, plan) = (&mut *self.runner, &self.plan);
        let names = fixture.players.map(|id| entrants.name(id).to_owned());
        let verbose_output = settings.verbose.then(|| context.verbose_output());
        let referee = Referee {
            verbose_output,
            ..context.referee(self.id, plan, &self.rules, &self.in_play.referee_pool, fixture, names)
        };
        let live = &referee.live.game;
        let agents = Seat::BOTH.map(|seat| {
            let (contact, opponent) =
                (&contacts[seat], self.public_names[fixture.players[seat.other()]].clone());
            contact.tell(Message::Game {
                id: live.id,
                opponent,
                seat: plan.game_spec.seats[seat].to_owned(),
            });
            entrants.take_idle(contact).unwrap_or_else(|| {
                Agent::new(contact.clone(), plan.game_spec, &plan.agent_settings, plan.control)
            })
        });
        self.in_play.start(referee, plan.game_spec.deals_secrets.then(|| context.store.clone()), agents);
    }

    fn award_walkover(&mut self, fixture: Fixture, loser: Seat) {
        let (EventRunner { settings, context, entrants, .. }, id) = (&*self.runner, fixture.players[loser]);
        let awaited = |state| format!("{state}; expected it back within {}", seconds(settings.absence));
        let (reason, why) = match entrants.presence(id) {
            Presence::Withdrawn => (Reason::Adjudicated, "was withdrawn by the organiser".to_owned()),
            _ if entrants.is_connected(id) => {
                (Reason::Timeout, awaited("still owed a reply from an earlier game"))
            }
            _ => (Reason::Disconnect, awaited("was not connected")),
        };
        let outcome =
            Ending::lost(loser, reason, why).outcome(fixture.players.map(|id| entrants.name(id)), None);
        let summary = Summary {
            id: context.store.next_game_id(),
            fixture,
            outcome,
            efforts: Default::default(),
            line: None,
        };
        self.accept(Record {
            summary,
            started: SystemTime::now(),
            plays: Vec::new(),
            evidence: Default::default(),
        });
    }

    fn accept(&mut self, record: Record) {
        let entrants = &self.runner.entrants;
        self.forfeits.note(&record.summary, |id| matches!(entrants.presence(id), Presence::Away(_)));
        if record.summary.outcome.forfeited_by().is_none() {
            self.voids.remove(&record.summary.fixture);
        }
        self.schedule.finish(record.summary.fixture);
        self.store_writer.submit(Change::Played(Box::new(record)));
    }

    pub(super) async fn collect(&mut self, Finished { fixture, started, result }: Finished) {
        let mut voids = self.voids.get(&fixture).copied().unwrap_or(0);
        for id in fixture.players {
            self.note_if_away(id).await;
        }
        let void = match result {
            Ok((record, agents)) => {
                for (id, agent) in fixture.players.into_iter().zip(agents) {
                    self.take_back(id, agent).await;
                }
                if matches!(record.summary.outcome.reason, Reason::Disconnect | Reason::Timeout) {
                    self.watch_for_outage().await;
                }
                // However often the room is cut off, that is no reason to give a game up.
                if record.summary.outcome.reason == Reason::Disconnect && self.was_cut_off(&record, started) {
                    voids = 0;
                }
                match self.excuse(&record, started).filter(|_| voids < Void::LIMIT) {
                    Some(excuse) => {
                        let id = record.summary.id;
                        self.store_writer
                            .submit(Change::Void(Box::new(record), format!("by the hall, since {excuse}")));
                        Void(format!("{excuse}; its record is game {id}"))
                    }
                    None => return self.accept(record),
                }
            }
            Err(void) => void,
        };
        let names = fixture.players.map(|id| self.runner.entrants.name(id));
        let next = if voids < Void::LIMIT { "will be played again" } else { "is set aside" };
        self.runner.notice(void.notice(names, next)).await;
        self.runner.context.metrics.count_void(&self.runner.settings.title);
        if voids < Void::LIMIT {
            self.voids.insert(fixture, voids + 1);
            self.schedule.void(fixture);
        } else {
            self.set_aside.push((fixture, self.in_play.referee_pool.proof()));
            self.schedule.finish(fixture);
        }
    }

    /// A game that a referee program failed in gets another try if the program has since shown that it works,
    /// because the failure can then be put down to a move.
    pub(super) fn retry_games_set_aside(&mut self) {
        let proof = self.in_play.referee_pool.proof();
        for (fixture, _) in self.set_aside.extract_if(.., |(_, known)| *known < proof) {
            self.schedule.reopen(fixture);
        }
    }

    /// Whether the loser went missing in an outage during this game, and has not been given up. A timeout counts
    /// only if the loser is still silent: one that is back had its clock held.
    fn was_cut_off(&self, Record { summary, .. }: &Record, started: Moment) -> bool {
        let Some(id) = summary.outcome.forfeited_by().map(|seat| summary.fixture.players[seat]) else {
            return false;
        };
        let is_in_doubt = match self.runner.entrants.presence(id) {
            Presence::Here => summary.outcome.reason == Reason::Disconnect,
            Presence::Away(_) | Presence::Dormant => true,
            Presence::Absent | Presence::Withdrawn => false,
        };
        is_in_doubt && self.in_outage_at.get(&id).is_some_and(|&at| at >= started)
    }

    /// Why a forfeit should not count, if it should not.
    fn excuse(&self, record: &Record, started: Moment) -> Option<String> {
        let outcome = &record.summary.outcome;
        let kicked =
            outcome.forfeited_by().and_then(|seat| self.kicked.get(&record.summary.fixture.players[seat]));
        match outcome.reason {
            Reason::Disconnect if kicked.is_some_and(|&at| at >= started) => {
                Some("the organiser disconnected a player".to_owned())
            }
            Reason::Disconnect | Reason::Timeout if self.was_cut_off(record, started) => {
                Some("the room was cut off".to_owned())
            }
            Reason::Disconnect if record.plays.iter().all(|play| play.kind == PlayKind::Start) => {
                Some(outcome.detail.clone())
            }
            _ => None,
        }
    }

    pub(super) async fn publish(&mut self, progress: Progress) {
        match progress {
            Progress::Stored(changes) => {
                for change in changes {
                    if let Change::Played(record) | Change::Void(record, _) = &change {
                        self.runner.context.live_games.remove(record.summary.id);
                    }
                    match change {
                        Change::Played(record) => self.publish_game(record).await,
                        Change::Voided(games, _) => self.publish_correction(games, true).await,
                        _ => {}
                    }
                }
                self.curtail_if_decided().await;
            }
            Progress::Stalled(why) => self.runner.notice(stall_notice(&why)).await,
            Progress::Recovered => {
                self.runner.notice("Games can be stored again, and the event goes on.".into()).await
            }
        }
    }

    async fn publish_game(&mut self, mut record: Box<Record>) {
        self.standings().add(&record.summary);
        (self.last_announced, self.has_changed) = (Some(record.summary.id), true);
        self.runner.context.metrics.count_game(&self.runner.settings.title, &record);
        self.tell_result(&record.summary);
        // The queue to the console should not hold what only the store needs.
        for evidence in &mut record.evidence {
            (evidence.transcript, evidence.stderr) = Default::default();
        }
        self.announce(Announcement::Game(record)).await;
    }

    fn tell_result(&self, Summary { id, fixture, outcome, .. }: &Summary) {
        for seat in Seat::BOTH {
            let result = match outcome.winner {
                Some(winner) if winner == seat => "win",
                Some(_) => "loss",
                None if outcome.cost.is_some() => "played",
                None => "draw",
            };
            let other = fixture.players[seat.other()];
            let opponent = self.public_names[other].clone();
            let subject = outcome.subject(fixture.players.map(|id| self.runner.entrants.name(id)));
            let about_opponent =
                subject.filter(|&(about, _)| about != seat).map(|(_, words)| format!("{opponent} {words}"));
            let result = GameResult {
                id: *id,
                opponent,
                seat: self.plan.game_spec.seats[seat].to_owned(),
                result: result.to_owned(),
                reason: outcome.reason.to_string(),
                detail: about_opponent.unwrap_or_else(|| outcome.detail.clone()),
            };
            self.runner.entrants.tell(fixture.players[seat], Message::Result(Box::new(result)));
        }
    }
}
