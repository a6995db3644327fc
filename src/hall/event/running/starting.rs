//! Starts the games that can be played now, and awards those that cannot.

use std::time::SystemTime;

use super::RunningEvent;
use crate::game::{Ending, Exit, Reason, Seat, Tally};
use crate::hall::event::entrants::Presence;
use crate::hall::event::{EventRunner, versions_of};
use crate::hall::referee::{Absent, Agent};
use crate::net::wire::Message;
use crate::tournament::{EntrantId, Fixture, Record, Summary};
use crate::util::text::seconds;

impl RunningEvent<'_> {
    pub(super) fn start_games(&mut self) {
        self.runner.reservations.recall(&self.runner.entrants, |id| !self.schedule.is_done_with(id));
        while self.ending.is_none()
            && !self.runner.is_paused
            && !self.runner.is_closed
            && self.in_play.len() < self.runner.settings.jobs
            && self.store_writer.is_keeping_up()
            && let Some(fixture) = self.schedule.start()
        {
            let (entrants, seats) = (&self.runner.entrants, fixture.players.len());
            let absentees =
                fixture.players.seated().filter_map(|(seat, id)| Some((seat, self.absence_of(id)?)));
            let absentees: Vec<_> = absentees.collect();
            if self.is_replay && fixture.players.iter().any(|&id| entrants.presence(id) == Presence::Absent) {
                self.schedule.finish(fixture);
                // A tie that lacks a game is never decided, so nothing can be paired after it.
                self.has_more_to_pair = false;
            } else if seats - absentees.len() >= seats.min(2) {
                self.start_game(fixture, absentees);
            } else {
                self.award_walkover(fixture, absentees);
            }
        }
    }

    /// Why an entrant cannot play, if it cannot.
    fn absence_of(&self, id: EntrantId) -> Option<Exit> {
        let EventRunner { settings, entrants, .. } = &*self.runner;
        let awaited = |state| format!("{state}; expected it back within {}", seconds(settings.absence));
        let (reason, words) = match entrants.presence(id) {
            Presence::Here if entrants.contact(id).is_some() => return None,
            Presence::Withdrawn => (Reason::Adjudicated, "was withdrawn by the organiser".to_owned()),
            _ if entrants.is_connected(id) => {
                (Reason::Timeout, awaited("still owed a reply from an earlier game"))
            }
            _ => (Reason::Disconnect, awaited("was not connected")),
        };
        Some(Exit { reason, words })
    }

    fn start_game(&mut self, fixture: Fixture, absentees: Vec<(Seat, Exit)>) {
        let (EventRunner { settings, context, entrants, .. }, plan) = (&*self.runner, &self.plan);
        let seated = fixture.players.map(|id| entrants.entrant(id));
        let mut referee =
            context.referee(self.id, plan, &self.rules, &self.in_play.referee_pool, fixture, &seated);
        referee.verbose_output = settings.verbose.then(|| context.verbose_output());
        let deals = plan.counts_deals().then(|| context.store.clone());
        let (thread, mut agents) = (context.threads.choose(), Vec::new());
        for (seat, id) in fixture.players.seated() {
            if let Some((_, exit)) = absentees.iter().find(|(absent, _)| *absent == seat) {
                agents.push(Err(Absent(exit.clone())));
            } else if let Some(contact) = self.runner.entrants.contact(id).cloned() {
                let (opponent, seat) = (self.opponents(fixture, seat), plan.seat_name(seat).to_owned());
                contact.follow(&thread);
                contact.tell(Message::Game { id: referee.live.game.id, opponent, seat });
                let new = || Agent::new(contact.clone(), plan.game_spec, &plan.agent_settings, plan.control);
                agents.push(Ok(self.runner.entrants.take_idle(&contact).unwrap_or_else(new)));
            }
        }
        self.in_play.start(thread, referee, deals, agents);
    }

    /// If all are absent, the last seat does not lose. Everyone has that seat equally often.
    fn award_walkover(&mut self, fixture: Fixture, mut exits: Vec<(Seat, Exit)>) {
        let (EventRunner { context, entrants, .. }, seats) = (&*self.runner, fixture.players.len());
        exits.truncate((seats - 1).max(1));
        let names = fixture.players.map(|id| entrants.name(id));
        let tally = Tally { exits, ..Tally::of(&names) };
        let outcome = Ending::drawn(Reason::Rules, "unplayed").outcome(tally);
        let (id, efforts) = (context.store.next_game_id(), vec![Default::default(); seats]);
        let versions = versions_of(&fixture.players.map(|id| entrants.entrant(id)));
        self.accept(Record {
            summary: Summary {
                id,
                fixture,
                outcome,
                efforts,
                line: None,
                versions,
                own_limits: Default::default(),
            },
            started: SystemTime::now(),
            plays: Vec::new(),
            asked: Vec::new(),
            evidence: vec![Default::default(); seats],
        });
    }
}
