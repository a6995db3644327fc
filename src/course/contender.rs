//! Everyone who took part in an event or tried to, with what came of it.

use crate::agent::BOT_PREFIX;
use crate::store::{Entrant, Store, StoreError, StoredEvent, StoredResult};
use crate::tournament::{EntrantId, Ranking, Standings, Submission, Summary};

/// An entrant, a submission that could not become one, or both in one.
pub struct Participant {
    /// The name that is looked up in the class list.
    pub name: String,
    pub entrant: Option<EntrantId>,
    pub submission: Option<Submission>,
    pub side: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Class,
    /// The organiser entered it by name. It is a student's only if it has a row in the class list.
    Organiser,
    /// A built-in player that stands for nobody.
    Bot,
}

impl Participant {
    pub fn fault(&self) -> Option<&str> {
        self.submission.as_ref()?.fault.as_deref()
    }
}

/// Whether an entrant is a built-in player that has not been given another name.
pub fn is_plain_bot(name: &str, origin: &str) -> bool {
    name.starts_with(BOT_PREFIX) && origin.starts_with(BOT_PREFIX)
}

/// An event's results, as corrected.
pub struct Results<'a> {
    pub event: &'a StoredEvent,
    pub(super) standings: Standings,
    pub(super) ranking: Ranking,
    pub(super) participants: Vec<Participant>,
}

impl<'a> Results<'a> {
    /// Computes the standings, and passes each game to `keep`.
    pub fn read(
        store: &Store,
        event: &'a StoredEvent,
        mut keep: impl FnMut(Summary),
    ) -> Result<Self, StoreError> {
        let standings = store.standings_and_results(event, |_, result| {
            if let StoredResult::Game(game) = result {
                keep(game);
            }
            Ok::<_, StoreError>(())
        })?;
        let participants = participants(&event.entrants, store.submissions(event.id)?);
        Ok(Self { event, ranking: Ranking::of(&standings), standings, participants })
    }
}

fn participants(entrants: &[Entrant], mut submissions: Vec<Submission>) -> Vec<Participant> {
    let (has_submissions, mut participants) = (!submissions.is_empty(), Vec::new());
    for (id, Entrant { given_name, origin, .. }) in entrants.iter().enumerate() {
        let own = submissions.iter().position(|handed| handed.origin == *origin && handed.fault.is_none());
        let submission = own.map(|at| submissions.remove(at));
        let side = match submission {
            Some(_) => Role::Class,
            None if is_plain_bot(given_name, origin) => Role::Bot,
            None if has_submissions && origin.starts_with(BOT_PREFIX) => Role::Bot,
            None if has_submissions || origin.starts_with(BOT_PREFIX) => Role::Organiser,
            None => Role::Class,
        };
        let name = submission.as_ref().map_or(given_name, |handed| &handed.name).clone();
        participants.push(Participant { name, entrant: Some(id), submission, side });
    }
    participants.extend(submissions.into_iter().map(|handed| Participant {
        name: handed.name.clone(),
        entrant: None,
        submission: Some(handed),
        side: Role::Class,
    }));
    participants
}
