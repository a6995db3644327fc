//! Says how to reach a server, and runs it.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::context::CommandContext;
use super::ports::reachable_at;
use super::web::{Hosted, Page};
use crate::hall::event::{AliasesOf, EventContext, EventEnd, EventSettings};
use crate::hall::server::control::{Command, Control, Request};
use crate::hall::server::{Server, ServerConfig, ServerContext, ServerPort};
use crate::report::{Style, json, print};
use crate::web::Invitation;

pub const REQUEST_LIMIT: usize = 32;

/// A server that is ready to run.
pub struct Host {
    pub entrance: ServerPort,
    pub web: Option<Page>,
    pub config: ServerConfig,
    pub reread: Arc<dyn Fn() -> Result<ServerConfig> + Send + Sync>,
    /// What the first signal does. A second stops the server.
    pub on_signal: Command,
}

impl Host {
    pub async fn run(self, stage: &mut CommandContext) -> Result<EventEnd> {
        let (asking, requests) = mpsc::channel(REQUEST_LIMIT);
        let control = Control::open(&stage.folder)
            .await
            .inspect_err(|error| tracing::warn!("ctl will not work: {error}"));
        let _control =
            control.map(|control| AbortOnDropHandle::new(tokio::spawn(control.run(asking.clone()))));
        let invitation = Some(self.say_where(stage)?);
        let contexts = stage.contexts.clone();
        let aliases = self.web.as_ref().and_then(|page| page.aliases.clone()).map(|aliases| -> AliasesOf {
            Arc::new(move |entrants| {
                aliases.of_all(entrants.iter().map(|entrant| (&entrant.name, &entrant.origin)))
            })
        });
        let premises = ServerContext {
            archive: contexts.archive.clone(),
            hall_clock: contexts.hall_clock.clone(),
            page: self.web.as_ref().map(|page| (page.address.port(), page.passes.clone())),
            reread: self.reread,
            venue_for: Box::new(move |terms: &EventSettings| EventContext {
                aliases: aliases.clone(),
                ..contexts.open(Style::Server, terms.standing.map(|_| terms.title.clone()))
            }),
        };
        let server = Server::new(premises);
        if let Some(page) = self.web {
            page.serve(
                stage,
                Hosted { directory: Some(server.directory()), control: Some(asking.clone()), invitation },
            )?;
        }
        let server = server.run(self.config, self.entrance, requests);
        let stop = async |is_second| {
            let command = if is_second { Command::Stop } else { self.on_signal.clone() };
            drop(asking.send((Request { event: None, command }, oneshot::channel().0)).await);
        };
        stage.run_until_stopped(server, stop).await
    }

    fn say_where(&self, stage: &CommandContext) -> Result<Invitation> {
        let (address, web_port) =
            (self.entrance.listener.local_addr()?, self.web.as_ref().map(|page| page.address.port()));
        let (port, pin) = (address.port(), self.entrance.tls.as_ref().map(|tls| tls.pin.as_str()));
        let invitation = Invitation { hosts: reachable_at(address), port, pin: pin.map(str::to_owned) };
        if stage.contexts.as_json {
            print(&json::Line::Listening { port: Some(port), web_port, pin }.encode());
            return Ok(invitation);
        }
        let (ServerConfig { events, roster }, hosts) = (&self.config, &invitation.hosts);
        let mut text = match &events[..] {
            [EventSettings { standing: None, start, .. }] => {
                format!("Listening on port {port}, for {} agents. To join:\n", start.quorum.unwrap_or(0))
            }
            _ => format!("Listening on port {port}. To join:\n"),
        };
        let token = if roster.is_some() { " --token TOKEN" } else { "" };
        let pin = pin.map(|pin| format!(" --pin {pin}")).unwrap_or_default();
        for (terms, host) in events.iter().flat_map(|terms| hosts.iter().map(move |host| (terms, host))) {
            let event = if events.len() > 1 { format!(" --event {}", terms.title) } else { String::new() };
            text += &format!("  matchhall-client {host} {port} ./agent{event}{token}{pin}\n");
        }
        text.extend(self.web.as_ref().map(|page| page.directions(stage)));
        print(&text);
        Ok(invitation)
    }
}
