//! Reserves an entrant that has nothing to play for a game in a browser, until its event needs it again.

use std::future::pending;
use std::sync::Arc;

use futures::future::select_all;
use tokio_util::sync::CancellationToken;

use super::Loan;
use super::entrants::Entrants;
use crate::games::Plan;
use crate::net::Contact;
use crate::tournament::EntrantId;

struct Lent {
    source: Arc<dyn Contact>,
    recall: CancellationToken,
    returned: CancellationToken,
}

#[derive(Default)]
pub struct Loans(Vec<Lent>);

impl Loans {
    fn find(&self, roll: &Entrants, id: EntrantId) -> Option<&Lent> {
        let source = roll.source(id)?;
        self.0.iter().find(|lent| Arc::ptr_eq(&lent.source, source) && !lent.returned.is_cancelled())
    }

    pub fn has(&self, roll: &Entrants, id: EntrantId) -> bool {
        self.find(roll, id).is_some()
    }

    pub fn can_lend(&self, roll: &Entrants, id: EntrantId) -> bool {
        roll.source(id).is_some_and(|source| source.is_present() && source.can_be_lent())
            && !self.has(roll, id)
    }

    pub fn lend(&mut self, roll: &mut Entrants, id: EntrantId, plan: &Plan) -> Option<Loan> {
        let source = roll.source(id).filter(|_| self.can_lend(roll, id))?.clone();
        // An agent that waits for its next game takes up the client's slot.
        while roll.take_idle(&source).is_some() {}
        let (recall, returned) = (CancellationToken::new(), CancellationToken::new());
        self.0.retain(|lent| !lent.returned.is_cancelled());
        self.0.push(Lent { source: source.clone(), recall: recall.clone(), returned: returned.clone() });
        Some(Loan { source, plan: plan.clone(), recall, _returned_when_dropped: returned.drop_guard() })
    }

    pub fn recall(&self, roll: &Entrants, is_needed: impl Fn(EntrantId) -> bool) {
        for lent in self.0.iter().filter(|lent| roll.find(&lent.source).is_some_and(&is_needed)) {
            lent.recall.cancel();
        }
    }

    /// Waits until an entrant is back. Cancel safe.
    pub async fn next_return(&mut self) {
        if self.0.is_empty() {
            return pending().await;
        }
        let (_, place, _) = select_all(self.0.iter().map(|lent| Box::pin(lent.returned.cancelled()))).await;
        self.0.swap_remove(place);
    }
}
