//! An event that is over while its page stays up. Its runner takes corrections, and has void games played again.

use std::sync::atomic::Ordering;

use super::{
    Amended, Amendment, Answer, EventCommand, EventEnd, EventRunner, OrganiserCommand, Replay, State, Status,
};
use crate::agent::{ChangedPrograms, NamedFile};
use crate::net::wire::Message;
use crate::tournament::EventId;
use crate::util::text::one_line;

/// How an event that runs once goes on after its last game.
#[derive(Clone)]
pub struct Stay {
    /// What is printed after the last tables.
    pub notice: Option<String>,
    /// Whether the entrants belong to this process. Any others are sent home.
    pub keeps_entrants: bool,
}

impl EventRunner {
    /// Returns `None` once there is something to play again, which `next_event` then names.
    pub(super) async fn stay(&mut self, stay: &Stay, last: EventId) -> Option<EventEnd> {
        if stay.keeps_entrants {
            self.entrants.stop_idle_agents();
        } else {
            self.entrants.dismiss_all(&Message::Bye);
        }
        if let Some(notice) = &stay.notice {
            self.notice(notice.clone()).await;
        }
        self.is_over.store(true, Ordering::Relaxed);
        while self.next_event.is_none() {
            match self.commands.recv().await.unwrap_or(EventCommand::Abort) {
                EventCommand::Drain | EventCommand::Abort => return Some(EventEnd::Finished),
                EventCommand::Join(request) => {
                    request.contact.dismiss(Message::Error { text: "the event is over".to_owned() })
                }
                EventCommand::Amend(amendment, answer) => {
                    drop(answer.send(self.amend(&amendment, stay).await))
                }
                EventCommand::OrganiserCommand(command, answer) => {
                    drop(answer.send(self.obey_when_over(command, stay, last).await))
                }
                EventCommand::Describe(status) => drop(status.send(self.status_when_over())),
                // The page lists only the events that are still to be played, so `Report` gets no answer.
                _ => {}
            }
        }
        self.is_over.store(false, Ordering::Relaxed);
        None
    }

    async fn amend(&mut self, amendment: &Amendment, stay: &Stay) -> Amended {
        let corrected = match amendment.store(&self.context.store).await {
            Ok(corrected) => corrected,
            Err(answer) => return answer,
        };
        let mut replay = Replay::when(stay.when());
        if corrected.reopens() {
            match self.files_changed_since(corrected.event).await {
                Some(files) => replay = Replay::after_accepting(&files),
                None => self.next_event = Some(corrected.event),
            }
        }
        amendment.done(&corrected, replay)
    }

    /// Names the files that are no longer those that `event` was played with. No program may be running.
    pub(super) async fn files_changed_since(&mut self, event: EventId) -> Option<String> {
        self.settings.programs.files.iter_mut().for_each(NamedFile::look_again);
        let checked = self.settings.programs.clone().check(&self.context.store, event).await;
        let ChangedPrograms { names, .. } = checked.err()?.downcast().ok()?;
        Some(one_line(&names.join(", "), 200))
    }

    async fn obey_when_over(&mut self, command: OrganiserCommand, stay: &Stay, last: EventId) -> Answer {
        let (store, fingerprint) = (self.context.store.clone(), self.settings.fingerprint.clone());
        let over = format!("{} is over, and has no game to play", self.settings.subject());
        match command {
            OrganiserCommand::Start => {
                let reopened = store.with(move |store| store.reopened_event(&fingerprint)).await;
                let event = reopened.map_err(|error| error.to_string())?.ok_or(over)?.id;
                (self.next_event, self.is_told_to_resume) = (Some(event), true);
                Ok(format!("the games that event {event} lacks are played {}", stay.when()))
            }
            OrganiserCommand::Withdraw { name } => self.withdraw_from(last, name).await,
            _ => Err(over),
        }
    }

    /// Withdraws an entrant from an event that is not being played.
    pub(super) async fn withdraw_from(&self, event: EventId, name: String) -> Answer {
        match (Amendment::Withdraw { event, name }).store(&self.context.store).await {
            Err(Amended::Refused(why) | Amended::Question(why)) => Err(why),
            Err(Amended::Done(done)) => Ok(done),
            Ok(_) => Ok(String::new()),
        }
    }

    fn status_when_over(&self) -> Status {
        Status {
            id: None,
            name: self.settings.title.clone(),
            game: self.settings.plan.game_spec.name.to_owned(),
            title: self.settings.plan.title().to_owned(),
            state: State::Finished,
            awaits: None,
            missing: Vec::new(),
            played: 0,
            total: 0,
            in_play: 0,
            is_resting: false,
            admits: false,
            entrants: Vec::new(),
        }
    }
}

impl Stay {
    fn when(&self) -> &'static str {
        if self.keeps_entrants { "now" } else { "once the players have joined again" }
    }
}
