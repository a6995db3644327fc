//! The waits for missing entrants: holds them in an outage, says who is awaited, and ends them.

use std::collections::BTreeSet;

use super::RunningEvent;
use super::outage::{EntrantState, LONGEST_OUTAGE};
use crate::hall::event::entrants::Presence;
use crate::hall::event::{Answer, EventEnd};
use crate::tournament::{EntrantId, Players, may_be_paired_later};
use crate::util::text::{one_line, seconds};

/// The most characters in a list of names.
const NAMES_WIDTH: usize = 400;

impl RunningEvent<'_> {
    /// The entrants that are still counted on, without the hosted ones, which are never missing.
    fn entrant_states(&self) -> Vec<EntrantState> {
        let (entrants, to_be_drawn) = (&self.runner.entrants, may_be_paired_later(&self.standings()));
        let attendee = |id| {
            let is_answering = match entrants.presence(id) {
                Presence::Here => entrants.contact(id).is_some_and(|contact| contact.is_answering()),
                Presence::Away(_) => false,
                Presence::Dormant | Presence::Absent | Presence::Withdrawn => return None,
            };
            let has_games = !self.schedule.is_done_with(id) || self.has_more_to_pair && to_be_drawn[id];
            Some(EntrantState { id, has_games, is_answering })
        };
        (0..entrants.len()).filter(|&id| !entrants.is_hosted(id)).filter_map(attendee).collect()
    }

    /// Those that have games to play and cannot play them.
    pub(super) fn missing(&self) -> Vec<EntrantId> {
        let is_awaited =
            |id| self.runner.entrants.presence(id) != Presence::Here || self.outages.outage_of(id).is_some();
        let missing = self.entrant_states().into_iter().filter(|one| one.has_games && !one.is_answering);
        missing.map(|one| one.id).filter(|&id| self.can_have_outages() && is_awaited(id)).collect()
    }

    /// Local and hosted agents are never cut off. Void games of a repeating event hold up the next, and nobody forfeits them.
    /// A closed ladder waits for nobody once its last game is over.
    pub(super) fn can_have_outages(&self) -> bool {
        let (settings, entrants) = (&self.runner.settings, &self.runner.entrants);
        settings.has_clients()
            && !(self.is_replay && settings.repeats())
            && !(self.runner.is_closed && self.in_play.len() == 0)
            && (0..entrants.len()).any(|id| !entrants.is_hosted(id))
    }

    /// Looks at who answers. The waits of those who are missing in an outage stand still, even in a game.
    pub(super) async fn watch_for_outage(&mut self) {
        if !self.can_have_outages() || self.ending.is_some() && self.in_play.len() == 0 {
            return;
        }
        let state = |event: &Self| event.outages.outage().map(|it| (it.missing.clone(), it.is_general));
        let (before, now) = (state(self), self.runner.context.hall_clock.now());
        self.outages.observe(&self.entrant_states(), now);
        if self.runner.is_paused {
            self.outages.restart_wait(now);
        }
        let after = state(self);
        let ((were_missing, _), (missing, is_general)) =
            (before.clone().unwrap_or_default(), after.clone().unwrap_or_default());
        for &id in were_missing.union(&missing) {
            match self.runner.entrants.contact(id) {
                // A game that waits must not keep the server from stopping. It is played again later.
                Some(contact) if self.ending.is_some() => contact.end_waits(),
                Some(contact) => contact.hold_waits(missing.contains(&id)),
                None => {}
            }
            self.in_outage_at.insert(id, now);
        }
        if before != after {
            for &id in missing.difference(&were_missing) {
                self.void_forfeits_before_outage(id);
            }
            self.review_attendance();
            self.say_who_is_awaited(&missing, is_general).await;
        }
    }

    async fn say_who_is_awaited(&self, missing: &BTreeSet<EntrantId>, is_general: bool) {
        let Some(outage) = self.outages.outage() else { return };
        let names = self.names(missing.iter().copied());
        let wait = match is_general {
            true => "So many are missing that nobody forfeits".to_owned(),
            false => {
                format!(
                    "The wait ends in {}",
                    seconds(outage.wait_for_the_last(self.runner.settings.absence))
                )
            }
        };
        let notice = format!("Waiting for {names}. {wait}; `matchhall ctl proceed` goes on without them.");
        self.runner.notice(notice).await;
    }

    fn names(&self, entrants: impl Iterator<Item = EntrantId>) -> String {
        one_line(
            &entrants.map(|id| self.runner.entrants.name(id)).collect::<Vec<_>>().join(", "),
            NAMES_WIDTH,
        )
    }

    /// Ends each wait whose time has come.
    pub(super) async fn end_expired_waits(&mut self) {
        self.watch_for_outage().await;
        // The return of an entrant who has no games also moves the deadlines, without changing who is missing.
        self.review_attendance();
        let now = self.runner.context.hall_clock.now();
        for id in 0..self.runner.entrants.len() {
            if matches!(self.runner.entrants.presence(id), Presence::Away(Some(deadline)) if deadline <= now)
            {
                self.give_up_on(id);
                let name = self.runner.entrants.name(id);
                let cost =
                    if self.is_replay { "its void games stay unplayed" } else { "forfeits until it does" };
                self.runner.notice(format!("{name} has not come back, and {cost}.")).await;
            }
        }
        if self.outages.outage().is_some_and(|it| it.is_general && now - it.waiting_since >= LONGEST_OUTAGE) {
            self.outages.restart_wait(now);
            self.end_long_outage().await;
        }
        self.review_attendance();
    }

    fn give_up_on(&mut self, id: EntrantId) {
        if self.outages.outage_of(id).is_some() {
            self.runner.entrants.contact(id).iter().for_each(|contact| contact.end_waits());
        }
        self.runner.entrants.set_presence(id, Presence::Absent);
    }

    /// Nobody has come back for a long time. Nobody forfeits for that, but those who are here must not be kept.
    async fn end_long_outage(&mut self) {
        let (missing, entrants) = (self.missing(), &self.runner.entrants);
        let is_played_on = |players: Players| players.iter().all(|id| !missing.contains(id));
        if self.in_play.fixtures().any(|fixture| is_played_on(fixture.players)) {
            return;
        }
        let could_start_anew =
            self.runner.settings.repeats() && entrants.connected() >= self.plan.scheme().least_entrants();
        if self.is_endless() || self.runner.settings.always_on.is_some() && !could_start_anew {
            for id in missing {
                self.runner.entrants.contact(id).iter().for_each(|contact| contact.end_waits());
                if self.is_endless() {
                    self.runner.entrants.set_presence(id, Presence::Dormant);
                }
            }
        } else {
            let names = self.names(missing.into_iter());
            self.ending = Some(EventEnd::Failed(format!(
                "{names} did not come back within {}",
                seconds(LONGEST_OUTAGE)
            )));
            self.in_play.abandon().await;
            self.runner.skips_unfinished = could_start_anew;
        }
    }

    /// Stops waiting for all who are missing, because the organiser says so.
    pub(super) async fn proceed(&mut self) -> Answer {
        self.watch_for_outage().await;
        let (missing, title) = (self.missing(), self.runner.settings.subject());
        if missing.is_empty() {
            return Err(format!("{title} is not waiting for anyone"));
        }
        let entrants = &self.runner.entrants;
        let is_anyone_hosted = entrants.connected() > entrants.connected_clients();
        if !is_anyone_hosted && self.entrant_states().iter().all(|one| !one.is_answering) {
            return Err(format!(
                "{title} has nobody to go on with; `matchhall ctl stop` ends it without forfeits"
            ));
        }
        for &id in &missing {
            self.give_up_on(id);
            self.runner.entrants.contact(id).iter().for_each(|contact| contact.end_waits());
        }
        Ok(format!("{title} goes on without {}", self.names(missing.into_iter())))
    }
}
