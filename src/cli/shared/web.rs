//! Opens the web page for a command, and says where it is.

use std::io::IsTerminal;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, watch};

use super::context::CommandContext;
use super::ports::{listen, reachable_at};
use crate::course::{AliasArgs, Aliases};
use crate::games::Plan;
use crate::hall::server::control::Asking;
use crate::hall::server::{Directory, PageTokens, TOKEN_FILE};
use crate::report::{json, print};
use crate::util::exit::UsageError;
use crate::web;
use crate::web::{BrowserPlay, JoinAddress, PlayLimits, Web, WebContext};

#[derive(clap::Args, Clone, serde::Deserialize)]
pub struct WebArgs {
    /// The web page's port; 0 picks a free one [default for a server: 8080, or the next free]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub web_port: Option<u16>,
    /// Open no web port
    #[arg(long)]
    pub no_web: bool,
    /// Let nobody play in the browser
    #[arg(long)]
    pub no_web_play: bool,
    /// Keep the page up after the last game, until Ctrl-C
    #[arg(long)]
    pub stay: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub aliases: AliasArgs,
}

/// A web port that is open, and has yet to be served.
pub struct Page {
    pub listener: TcpListener,
    pub address: SocketAddr,
    pub page_tokens: PageTokens,
    pub play_limits: Option<PlayLimits>,
    /// A game with a referee program that visitors may play, although no event of it is hosted.
    pub own_plan: Option<Plan>,
    pub stays: bool,
    pub aliases: Option<Arc<Aliases>>,
}

/// What the page shows and steers, besides the stored games.
#[derive(Default)]
pub struct Hosted {
    pub directory: Option<watch::Receiver<Directory>>,
    pub control: Option<mpsc::Sender<Asking>>,
    pub join_address: Option<JoinAddress>,
}

impl WebArgs {
    /// Opens the web port if one was given, or if the command `has_one_anyway`.
    pub fn open(
        &self,
        address: Option<IpAddr>,
        has_one_anyway: bool,
        context: &CommandContext,
    ) -> Result<Option<Page>> {
        if self.no_web || !(self.web_port.is_some() || has_one_anyway || self.stay) {
            // Reading the aliases makes the data folder remember them, for later pages and exports.
            self.aliases.read(&context.folder).map_err(UsageError)?;
            return Ok(None);
        }
        let aliases = self.aliases.for_public(&context.folder).map_err(UsageError)?.map(Arc::new);
        let listener = match self.web_port {
            Some(port) => listen(address, port, "--web-port")?,
            None => web::listen_anywhere(address)?,
        };
        let bound = listener.local_addr()?;
        let page_tokens = PageTokens::open(&context.folder)
            .with_context(|| format!("cannot write {}", context.folder.join(TOKEN_FILE).display()))?;
        let address = SocketAddr::new(reachable_at(bound)[0], bound.port());
        Ok(Some(Page {
            listener,
            address,
            page_tokens,
            stays: self.stay,
            aliases,
            own_plan: None,
            play_limits: (!self.no_web_play).then_some(PlayLimits::BESIDE_EVENTS),
        }))
    }
}

impl Page {
    /// The token is shown only on a terminal, which keeps it out of logs.
    pub fn directions(&self, context: &CommandContext) -> String {
        let address = self.address;
        // The page is not encrypted, so the organiser's token is kept off the network where that is possible.
        let is_on_loopback_too = self.listener.local_addr().is_ok_and(|bound| bound.ip().is_unspecified());
        let own = if is_on_loopback_too {
            SocketAddr::from((Ipv4Addr::LOCALHOST, address.port()))
        } else {
            address
        };
        let organiser = if std::io::stdout().is_terminal() {
            format!("http://{own}/#/enter/{}", self.page_tokens.organiser())
        } else {
            format!(
                "http://{own}/#/organiser, with the token in {}",
                context.folder.join(TOKEN_FILE).display()
            )
        };
        format!("The page: http://{address}/\nFor the organiser alone: {organiser}\n")
    }

    /// Serves the page and says where it is, for a command that has no other port.
    pub fn serve_alone(self, context: &mut CommandContext, hosted: Hosted) -> Result<()> {
        let listening = json::Line::Listening { port: None, web_port: Some(self.address.port()), pin: None };
        let text = if context.contexts.as_json { listening.encode() } else { self.directions(context) };
        self.serve(context, hosted).map(|()| print(&text))
    }

    pub fn serve(self, context: &mut CommandContext, hosted: Hosted) -> Result<()> {
        let contexts = &context.contexts;
        let directory = hosted.directory.unwrap_or_else(|| watch::channel(Directory::default()).1);
        let web_context = WebContext {
            folder: context.folder.clone(),
            page_tokens: self.page_tokens,
            aliases: self.aliases,
            metrics: contexts.metrics.clone(),
            live_games: contexts.live_games.clone(),
            directory: directory.clone(),
            control: hosted.control,
            join_address: hosted.join_address,
            browser_play: self.play_limits.map(|play_limits| {
                BrowserPlay::new(
                    play_limits,
                    contexts.without_console(),
                    &context.launcher,
                    directory,
                    self.own_plan,
                )
            }),
        };
        context.web = Some(Web::start(self.listener, web_context)?);
        context.stays_at = self.stays.then_some(self.address);
        Ok(())
    }
}
