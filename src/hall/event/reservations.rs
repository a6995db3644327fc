//! Reserves an entrant that has nothing to play for a game in a browser, until its event needs it again.

use std::future::pending;
use std::sync::Arc;

use futures::future::select_all;
use tokio_util::sync::CancellationToken;

use super::Reservation;
use super::entrants::Entrants;
use crate::games::Plan;
use crate::net::Contact;
use crate::tournament::EntrantId;

struct Reserved {
    contact: Arc<dyn Contact>,
    recall: CancellationToken,
    returned: CancellationToken,
}

#[derive(Default)]
pub struct Reservations(Vec<Reserved>);

impl Reservations {
    fn find(&self, entrants: &Entrants, id: EntrantId) -> Option<&Reserved> {
        let contact = entrants.contact(id)?;
        self.0
            .iter()
            .find(|reserved| Arc::ptr_eq(&reserved.contact, contact) && !reserved.returned.is_cancelled())
    }

    pub fn has(&self, entrants: &Entrants, id: EntrantId) -> bool {
        self.find(entrants, id).is_some()
    }

    pub fn can_reserve(&self, entrants: &Entrants, id: EntrantId) -> bool {
        entrants.contact(id).is_some_and(|contact| contact.is_present() && contact.can_be_reserved())
            && !self.has(entrants, id)
    }

    pub fn reserve(&mut self, entrants: &mut Entrants, id: EntrantId, plan: &Plan) -> Option<Reservation> {
        let contact = entrants.contact(id).filter(|_| self.can_reserve(entrants, id))?.clone();
        // An agent that waits for its next game takes up the client's slot.
        while entrants.take_idle(&contact).is_some() {}
        let (recall, returned) = (CancellationToken::new(), CancellationToken::new());
        self.0.retain(|reserved| !reserved.returned.is_cancelled());
        self.0.push(Reserved {
            contact: contact.clone(),
            recall: recall.clone(),
            returned: returned.clone(),
        });
        Some(Reservation {
            contact,
            plan: plan.clone(),
            recall,
            _returned_when_dropped: returned.drop_guard(),
        })
    }

    pub fn recall(&self, entrants: &Entrants, is_needed: impl Fn(EntrantId) -> bool) {
        for reserved in
            self.0.iter().filter(|reserved| entrants.find(&reserved.contact).is_some_and(&is_needed))
        {
            reserved.recall.cancel();
        }
    }

    /// Waits until an entrant is back. Cancel safe.
    pub async fn next_return(&mut self) {
        if self.0.is_empty() {
            return pending().await;
        }
        let (_, place, _) =
            select_all(self.0.iter().map(|reserved| Box::pin(reserved.returned.cancelled()))).await;
        self.0.swap_remove(place);
    }
}
