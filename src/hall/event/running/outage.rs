//! Tells "an entrant has left" from "the room is cut off", and says how long the missing are waited for.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::tournament::EntrantId;
use crate::util::hall_clock::Moment;

/// If nobody comes back for this long, the room is taken to be empty. No fair wait is longer, either.
pub const LONGEST_OUTAGE: Duration = Duration::from_secs(600);
/// The last to come back after an outage get this many times `--absence`: five minutes by default.
const ABSENCES_FOR_THE_LAST: u32 = 15;
/// Connections that were lost within this time of each other were lost together.
const TOGETHER: Duration = Duration::from_secs(10);

/// What is known of an entrant that has been neither withdrawn nor given up.
#[derive(Clone, Copy)]
pub struct EntrantState {
    pub id: EntrantId,
    pub has_games: bool,
    pub is_answering: bool,
}

#[derive(Default)]
pub struct OutageDetector {
    /// When each entrant was last seen to answer.
    last_seen: Vec<Option<Moment>>,
    outage: Option<Outage>,
}

/// It lasts until everyone who went missing in it is back or has been given up.
pub struct Outage {
    pub missing: BTreeSet<EntrantId>,
    /// So many are missing that no wait runs out.
    pub is_general: bool,
    began: Moment,
    /// When somebody last came back, or the wait was started again for another reason.
    pub waiting_since: Moment,
}

fn is_most(missing: usize, all: usize) -> bool {
    missing >= 2 && 2 * missing >= all
}

impl OutageDetector {
    pub fn outage(&self) -> Option<&Outage> {
        self.outage.as_ref()
    }

    /// The outage in which this entrant is missing, if it is.
    pub fn outage_of(&self, id: EntrantId) -> Option<&Outage> {
        self.outage().filter(|outage| outage.missing.contains(&id))
    }

    pub fn restart_wait(&mut self, now: Moment) {
        self.outage.iter_mut().for_each(|outage| outage.waiting_since = now);
    }

    pub fn observe(&mut self, field: &[EntrantState], now: Moment) {
        self.last_seen.resize(field.last().map_or(0, |last| last.id + 1).max(self.last_seen.len()), None);
        let began = self.outage().map(|outage| outage.began);
        let is_anyone_back = field.iter().any(|one| one.is_answering && self.last_seen[one.id] < began);
        field.iter().filter(|one| one.is_answering).for_each(|one| self.last_seen[one.id] = Some(now));
        let playing = || field.iter().filter(|one| one.has_games);
        let missing: BTreeSet<_> = playing().filter(|one| !one.is_answering).map(|one| one.id).collect();
        let is_nobody_here = !missing.is_empty() && field.iter().all(|one| !one.is_answering);
        let is_general = is_most(missing.len(), playing().count()) || is_nobody_here;
        // Near the end, few have games. If the others vanish with one of those, it has not simply left.
        let was_just_here = |id: EntrantId| self.last_seen[id].is_some_and(|seen| now - seen < TOGETHER);
        let just_here = || field.iter().filter(|one| was_just_here(one.id));
        let is_sudden = is_most(just_here().filter(|one| !one.is_answering).count(), just_here().count());

        let mut outage = self.outage.take().unwrap_or(Outage {
            missing: BTreeSet::new(),
            is_general,
            began: now,
            waiting_since: now,
        });
        if is_anyone_back || !outage.missing.is_subset(&missing) || outage.is_general != is_general {
            outage.waiting_since = now;
        }
        let is_in_it =
            |&id: &EntrantId| is_general || is_sudden && was_just_here(id) || outage.missing.contains(&id);
        let missing: BTreeSet<_> = missing.into_iter().filter(is_in_it).collect();
        self.outage = (!missing.is_empty()).then_some(Outage { missing, is_general, ..outage });
    }
}

impl Outage {
    /// How long the last of the missing get after the latest return. It grows with the time that the others took.
    pub fn wait_for_the_last(&self, absence: Duration) -> Duration {
        let others_took = self.waiting_since - self.began;
        absence.saturating_mul(ABSENCES_FOR_THE_LAST).max(2 * others_took).min(LONGEST_OUTAGE).max(absence)
    }

    /// When the wait for the missing runs out, if it does.
    pub fn deadline(&self, absence: Duration) -> Option<Moment> {
        (!self.is_general).then(|| self.waiting_since + self.wait_for_the_last(absence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABSENCE: Duration = Duration::from_secs(20);

    fn at(seconds: u64) -> Moment {
        Moment::default() + Duration::from_secs(seconds)
    }

    /// `+` answers and `-` does not. `y` and `n` are the same for an entrant that has no games.
    fn observe(detector: &mut OutageDetector, seconds: u64, field: &str) -> Option<Option<Moment>> {
        let attendee = |(id, mark)| EntrantState {
            id,
            has_games: "+-".contains(mark),
            is_answering: "+y".contains(mark),
        };
        detector.observe(&field.chars().enumerate().map(attendee).collect::<Vec<_>>(), at(seconds));
        detector.outage().map(|outage| outage.deadline(ABSENCE))
    }

    #[test]
    fn no_wait_runs_out_while_two_and_half_of_those_with_games_are_missing() {
        for (field, is_outage) in [
            ("+-", false),
            ("--", true),
            ("+--", true),
            ("++--", true),
            ("+++--", false),
            ("+-nnn", false),
            ("+--yyy", true),
        ] {
            assert_eq!(
                observe(&mut OutageDetector::default(), 0, field),
                is_outage.then_some(None),
                "{field}"
            );
        }
    }

    #[test]
    fn the_last_to_come_back_gets_five_minutes_or_twice_what_the_others_took() {
        for (others_took, deadline) in [(1, 301), (200, 600), (500, 1100)] {
            let mut detector = OutageDetector::default();
            observe(&mut detector, 0, "----");
            assert_eq!(observe(&mut detector, others_took, "+++-"), Some(Some(at(deadline))));
            assert_eq!(observe(&mut detector, others_took + 1, "++++"), None);
        }
    }

    #[test]
    fn one_who_vanishes_with_those_who_have_finished_gets_the_long_wait_but_one_who_leaves_later_does_not() {
        for (leaves_at, deadline) in [(2, Some(Some(at(302)))), (60, None)] {
            let mut detector = OutageDetector::default();
            observe(&mut detector, 0, "++yyy");
            observe(&mut detector, leaves_at - 1, "++nnn");
            assert_eq!(observe(&mut detector, leaves_at, "+-nnn"), deadline);
        }
    }
}
