//! Carries out the commands to an event that has started.

use super::RunningEvent;
use crate::hall::event::entrants::{Presence, WITHDRAWN};
use crate::hall::event::{Answer, EventCommand, EventEnd, EventRunner, OrganiserCommand, State, Status};
use crate::store::Change;
use crate::util::text::count;

/// The most opponents to come that a status names for an entrant, and the largest field for which it names any.
const UPCOMING_LIMIT: usize = 5;
const UPCOMING_FIELD: usize = 256;

impl RunningEvent<'_> {
    pub(super) async fn obey(&mut self, order: EventCommand) {
        match order {
            EventCommand::Join(request) => self.admit(*request).await,
            EventCommand::Leave(contact) => {
                if let Some(id) = self.runner.entrants.find(&contact) {
                    if self.runner.entrants.is_hosted(id) {
                        self.runner.entrants.make_dormant(id);
                    }
                    self.note_if_away(id).await;
                }
            }
            EventCommand::OrganiserCommand(command, answer) => {
                drop(answer.send(self.take_command(command).await))
            }
            EventCommand::Report(status) | EventCommand::Describe(status) => drop(status.send(self.status())),
            EventCommand::Reserve(name, answer) => {
                let EventRunner { entrants, reservations, .. } = &mut *self.runner;
                let id = entrants.named(&name).ok().filter(|&id| self.schedule.is_done_with(id));
                drop(answer.send(id.and_then(|id| reservations.reserve(entrants, id, &self.plan))));
                self.review_attendance();
            }
            EventCommand::Revise(settings) => {
                self.runner.is_closed &= settings.is_arena_ladder();
                self.runner.settings = *settings;
                self.renew_referee().await;
                self.admit_house().await;
            }
            EventCommand::SetClosed(is_closed) => {
                self.runner.is_closed = is_closed;
                self.review_attendance();
            }
            EventCommand::SetOwners(owners) => self.follow_owners(&owners),
            EventCommand::StartFinal { entrants, submissions, answer } => {
                drop(answer.send(self.resume_final(entrants, submissions).await))
            }
            EventCommand::Amend(amendment, answer) => drop(answer.send(self.amend(*amendment).await)),
            EventCommand::SetFinalAside(answer) => {
                self.abort().await;
                self.runner.skips_unfinished = !self.runner.is_stopping;
                drop(answer.send(Ok(false)));
            }
            EventCommand::Drain => self.drain().await,
            EventCommand::Abort => self.abort().await,
        }
    }

    pub(super) async fn take_command(&mut self, command: OrganiserCommand) -> Answer {
        let done = self.obey_organiser(command).await?;
        self.runner.notice(format!("On the organiser's word, {done}.")).await;
        Ok(done)
    }

    async fn abort(&mut self) {
        self.in_play.abandon().await;
        self.ending = Some(EventEnd::Aborted);
    }

    async fn drain(&mut self) {
        self.runner.is_stopping = true;
        // An always-on event that is just finishing must not go on to the next.
        if self.ending.is_none() || self.runner.settings.always_on.is_some() {
            self.ending = Some(EventEnd::Drained);
        }
        if self.in_play.len() > 0 {
            let games = count(self.in_play.len(), "game");
            self.runner
                .notice(format!("Stopping once {games} in play can be stored. Ctrl-C again stops at once."))
                .await;
        }
    }

    async fn obey_organiser(&mut self, obey_organiser: OrganiserCommand) -> Answer {
        let (title, entrants) = (self.runner.settings.subject(), &mut self.runner.entrants);
        let now = self.runner.context.hall_clock.now();
        let done = match obey_organiser {
            OrganiserCommand::Start => return Err(format!("{title} has already started")),
            OrganiserCommand::Pause | OrganiserCommand::Resume => {
                let is_paused = matches!(obey_organiser, OrganiserCommand::Pause);
                self.runner.obey_pause(is_paused, "starts no more games").await
            }
            OrganiserCommand::Proceed => self.proceed().await?,
            OrganiserCommand::Withdraw { name } => {
                let id = entrants.named(&name)?;
                if entrants.presence(id) == Presence::Withdrawn {
                    return Err(format!("{name} is withdrawn already"));
                }
                entrants.set_presence(id, Presence::Withdrawn);
                entrants.dismiss(id, WITHDRAWN);
                self.kicked.insert(id, now);
                self.store_writer.submit(Change::Withdrawn(id));
                self.standings().withdraw(id);
                format!("{name} is withdrawn, and loses its remaining games")
            }
            OrganiserCommand::Kick { name } => {
                let id = entrants.client_named(&name)?;
                let outcome = if entrants.is_connected(id) { "is disconnected" } else { "was not connected" };
                entrants.dismiss(id, "the organiser has disconnected you");
                self.kicked.insert(id, now);
                format!("{name} {outcome}")
            }
        };
        self.review_attendance();
        Ok(done)
    }

    fn status(&self) -> Status {
        let state = match self.ending {
            _ if self.store_writer.is_stalled() => State::Stalled,
            Some(_) => State::Stopping,
            None if self.runner.is_closed && self.in_play.len() == 0 && self.store_writer.is_done() => {
                State::Finished
            }
            None if self.runner.is_paused => State::Paused,
            None => State::Running,
        };
        let played = self.standings().games();
        let mut entrants = self.runner.entrants.statuses(|id| {
            self.schedule.is_done_with(id) && self.runner.reservations.can_reserve(&self.runner.entrants, id)
        });
        if entrants.len() <= UPCOMING_FIELD {
            for (id, entrant) in entrants.iter_mut().enumerate() {
                entrant.upcoming = self.schedule.upcoming(id, UPCOMING_LIMIT);
            }
        }
        Status {
            id: Some(self.id),
            name: self.runner.settings.title.clone(),
            game: self.plan.game_spec.name.to_owned(),
            title: self.plan.title().to_owned(),
            state,
            awaits: None,
            missing: self.missing().into_iter().map(|id| self.runner.entrants.name(id).to_owned()).collect(),
            played,
            total: self.total(),
            in_play: self.in_play.len(),
            is_resting: self.runner.settings.is_arena_ladder()
                && state == State::Running
                && self.in_play.len() == 0
                && self.store_writer.is_done(),
            admits: self.has_room(false) || self.runner.settings.repeats(),
            entrants,
        }
    }
}
