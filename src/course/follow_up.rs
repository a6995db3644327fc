//! Further games for the students whose marks are unsettled: which to play, and for whom each counts.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::contender::{Participant, Results};
use crate::games::Plan;
use crate::store::{Entrant, Store, StoreError, StoredEvent};
use crate::tournament::format::{FollowUp, Format, System};
use crate::tournament::{EntrantId, Players, Summary};
use crate::util::random::derive_seed;

/// A student who needs more games.
#[derive(Clone)]
pub struct Unsettled {
    pub student: EntrantId,
    /// In order of entry. It is empty if all the student's games count.
    pub opponents: Vec<EntrantId>,
}

/// The games of one follow-up that count for one student. Their players have their numbers in the course's event.
pub struct FurtherGames {
    /// It is empty if the student met all its opponents again.
    opponents: Vec<EntrantId>,
    pub games: Vec<Rc<Summary>>,
}

impl FurtherGames {
    /// Whether all of `opponents` were met. More games against only the weakest would flatter a student.
    pub fn covers(&self, opponents: &[EntrantId]) -> bool {
        self.opponents.is_empty()
            || !opponents.is_empty() && opponents.iter().all(|id| self.opponents.contains(id))
    }
}

/// Whether a table has any of `opponents`, where none means anyone.
pub fn has_any(table: &[EntrantId], opponents: &[EntrantId]) -> bool {
    opponents.is_empty() || table.iter().any(|id| opponents.contains(id))
}

/// The follow-ups of a course's event, and of the earlier events whose games it has kept.
#[derive(Default)]
pub struct FollowUps {
    by_student: HashMap<EntrantId, Vec<FurtherGames>>,
    pub finished: Vec<StoredEvent>,
    pub unfinished: Vec<StoredEvent>,
}

impl FollowUps {
    pub fn read(
        store: &Store,
        course: &StoredEvent,
        participants: &[Participant],
    ) -> Result<Self, StoreError> {
        let mut all = Self::default();
        for id in store.follow_ups()? {
            let Some(event) = store.event(id)? else { continue };
            let Some(follow_up) = event.plan.format.follow_up.clone() else { continue };
            if !event.is_finished {
                all.unfinished.extend((follow_up.event == course.id).then_some(event));
            } else if follow_up.event == course.id || store.have_common_games(follow_up.event, course.id)? {
                let numbers = numbers_in(course, participants, &event, &follow_up, store)?;
                all.add(store, event, &follow_up, &numbers)?;
            }
        }
        Ok(all)
    }

    fn add(
        &mut self,
        store: &Store,
        event: StoredEvent,
        follow_up: &FollowUp,
        numbers: &[Option<EntrantId>],
    ) -> Result<(), StoreError> {
        let renumber =
            |ids: &[EntrantId]| ids.iter().map(|&id| *numbers.get(id)?).collect::<Option<Vec<_>>>();
        let students = numbers.iter().zip(&*follow_up.opponents).filter_map(|(&student, opponents)| {
            Some((student?, FurtherGames { opponents: renumber(opponents)?, games: Vec::new() }))
        });
        let mut students: HashMap<_, _> = students.collect();
        store.each_summary(event.id, None, |mut game| {
            let Some(players) = renumber(&game.fixture.players) else { return Ok(()) };
            game.fixture.players = players.iter().copied().collect();
            let game = Rc::new(game);
            for id in &players {
                let own = students.get_mut(id).filter(|own| has_any(&players, &own.opponents));
                own.into_iter().for_each(|own| own.games.push(game.clone()));
            }
            Ok::<_, StoreError>(())
        })?;
        students.into_iter().for_each(|(id, games)| self.by_student.entry(id).or_default().push(games));
        self.finished.push(event);
        Ok(())
    }

    pub fn of(&self, student: EntrantId) -> &[FurtherGames] {
        self.by_student.get(&student).map_or(&[], Vec::as_slice)
    }

    pub fn students(&self) -> usize {
        self.by_student.len()
    }
}

/// The number in `course` of each entrant of a follow-up, unless its submission has changed since.
fn numbers_in(
    course: &StoredEvent,
    participants: &[Participant],
    event: &StoredEvent,
    follow_up: &FollowUp,
    store: &Store,
) -> Result<Vec<Option<EntrantId>>, StoreError> {
    let then: HashMap<_, _> =
        store.submissions(follow_up.event)?.into_iter().map(|one| (one.origin, one.hash)).collect();
    let unchanged = participants.iter().filter_map(|one| {
        let (id, hash) = (one.entrant?, one.submission.as_ref().map(|submission| &submission.hash));
        let entrant = &course.entrants[id];
        (then.get(&entrant.origin) == hash).then_some(((&entrant.name, &entrant.origin), id))
    });
    let unchanged: HashMap<_, _> = unchanged.collect();
    Ok(event
        .entrants
        .iter()
        .map(|entrant| unchanged.get(&(&entrant.name, &entrant.origin)).copied())
        .collect())
}

impl Results<'_> {
    /// The plan of a follow-up in which each student plays `games` more sets at each table that its mark depends on.
    /// With it come its entrants. It is `None` if no table can play.
    pub fn follow_up(&self, unsettled: &[Unsettled], games: u32) -> Option<(Plan, Vec<Entrant>)> {
        let event = self.event;
        let tables_of = |Unsettled { student, opponents }: &Unsettled| -> Vec<Players> {
            let tables = self.games[*student].iter().map(|game| game.fixture.players.sorted());
            let can_play = |table: &Players| !table.iter().any(|id| event.withdrawn.contains(id));
            tables.filter(|table| has_any(table, opponents) && can_play(table)).collect()
        };
        let tables: BTreeSet<_> = unsettled.iter().flat_map(tables_of).collect();
        let mut others: BTreeSet<_> = tables.iter().flat_map(|table| table.iter().copied()).collect();
        others.extend(unsettled.iter().flat_map(|one| &one.opponents));
        let students = || unsettled.iter().map(|one| one.student);
        others.retain(|&id| !students().any(|student| student == id));
        let entrants: Vec<_> = students().chain(others).collect();
        let numbers: HashMap<_, _> = entrants.iter().copied().zip(0..).collect();
        let renumber = |ids: &[EntrantId]| ids.iter().map(|id| numbers[id]).collect::<Vec<_>>();
        let follow_up = FollowUp {
            event: event.id,
            opponents: unsettled.iter().map(|one| renumber(&one.opponents)).collect(),
            tables: tables.iter().map(|table| renumber(table)).collect(),
        };
        let format = Format {
            system: System::Gauntlet,
            top: students().map(|id| event.entrants[id].name.clone()).collect(),
            points: event.plan.format.points.clone(),
            follow_up: Some(follow_up),
            ..Format::default()
        };
        // Each follow-up has a seed and openings of its own, so that it repeats no game.
        let earlier = &self.follow_ups.finished;
        let seed =
            derive_seed(&[event.plan.seed, event.id as u64, earlier.last().map_or(0, |last| last.id as u64)])
                >> 32;
        let mut plan = Plan { games, seed, format, ..event.plan.clone() };
        let rounds =
            event.plan.rounds() as usize + earlier.iter().map(|it| it.plan.rounds() as usize).sum::<usize>();
        plan.book.iter_mut().for_each(|book| book.skip(rounds));
        (!tables.is_empty()).then(|| (plan, entrants.iter().map(|&id| event.entrants[id].clone()).collect()))
    }
}
