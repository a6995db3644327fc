//! A client's session, as the place where an entrant's agents come from.

use std::sync::Arc;

use async_trait::async_trait;

use super::remote::RemoteLink;
use super::session::{Order, Session};
use crate::base::chance::Luck;
use crate::base::lock;
use crate::dialects::Wishes;
use crate::link::{Link, LinkError, Source};
use crate::wire::Message;

#[async_trait]
impl Source for Arc<Session> {
    async fn start(&self, _luck: Luck) -> Result<Box<dyn Link>, LinkError> {
        Ok(Box::new(RemoteLink::open(self.clone()).await?))
    }

    fn wishes(&self) -> Wishes {
        self.wishes.clone()
    }

    fn warn(&self, remark: String) {
        self.tell(Message::Notice { text: format!("your agent {remark}") });
    }

    fn can_be_lent(&self) -> bool {
        self.is_relay
    }

    fn is_present(&self) -> bool {
        self.is_connected()
    }

    fn is_answering(&self) -> bool {
        self.is_connected() && !self.is_in_outage()
    }

    fn hold_waits(&self, is_held: bool) {
        if !is_held {
            self.pulse.release();
        } else if self.is_in_outage() && !self.has_ended() {
            // The time that the outage took to show is given back too.
            self.pulse.hold_at(lock(&self.health).lose());
        }
    }

    fn end_waits(&self) {
        self.pulse.release();
        if self.is_in_outage() {
            self.end(None);
        }
    }

    fn tell(&self, news: Message) {
        let _too_far_behind_for_news = self.orders.try_send(Order::Send(news));
    }

    fn dismiss(&self, last: Message) {
        self.end(Some(last));
    }
}
